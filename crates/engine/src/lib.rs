//! Sayso's words and its judgement. Pure: no I/O, clock or async. The disk is seen through [`Facts`].

mod analysis;
mod call;
mod catalogue;
mod effect;
mod facts;
pub mod handwritten;
mod highlight;
pub mod languages;
pub mod learning;
pub mod mask;
pub mod mcp;
mod patch;
pub mod policy;
mod question;
mod reason;
pub mod trust;
mod verdict;
pub mod weight;
mod wildcard;

pub use analysis::{
    GitCommand, NamePattern, Removal, Step, Work, analyse, analyse_steps, is_output_file, is_output_folder,
    may_hold_secrets,
};
pub use call::{Action, Call, folded};
pub use catalogue::{Catalogue, Example};
pub use effect::{Analysis, Effect, Part, Risk, Span};
pub use facts::{Branches, Facts, FileKind, Surroundings};
pub use highlight::{Highlight, Syntax, highlight};
pub use patch::{Change, MAX_PATCHED_FILES, PatchedFile};
pub use policy::judge;
pub use question::{Choice, ChoiceOption, Question};
pub use reason::{EffectKind, Reason};
pub use verdict::{Decider, Judged, Mode, Outcome, Override, Verdict};
