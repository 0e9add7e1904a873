//! Modes and rules.
//!
//! A file's text is `read` into a [`Document`], which is `compile`d into a [`Policy`] to [`judge`] by.

mod anchor;
mod argument;
mod command;
mod compile;
mod compiled;
mod condition;
mod context;
mod directory;
mod document;
pub mod edit;
mod json;
mod judge;
mod pattern;
mod problem;
mod read;
mod render;
mod reviews;
mod scene;
mod target;
mod terms;
#[cfg(test)]
mod tests;
mod truth;
mod vocabulary;

pub use compiled::{Place, Policy};
pub use document::{Comparison, Conditions, Document, Rule, Scalar, Server, schema};
pub use judge::judge;
pub use problem::Problem;
pub use read::is_blank;
pub use reviews::Review;
pub use terms::{Terms, is_same_name};
pub(crate) use vocabulary::position;

/// The text that a new policy begins with.
pub const STARTER: &str = include_str!("starter.toml");
