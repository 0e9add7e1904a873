//! What a call would do, before any policy has a say.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Reason;

/// Stands in a target for what cannot be known before the call runs.
pub const UNKNOWN: char = '…';

/// How much harm an effect can do. Ordered from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Read,
    Routine,
    Sensitive,
    Critical,
}

impl Risk {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Routine => "routine",
            Self::Sensitive => "sensitive",
            Self::Critical => "critical",
        }
    }
}

/// A range of UTF-8 bytes in the command as the agent wrote it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// One thing that a call would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    /// Also fixes the effect's kind and risk.
    pub reason: Reason,
    /// The file, program, branch or address concerned. A file is absolute, with links resolved.
    pub target: Option<String>,
    /// Absent for calls that are not shell commands.
    pub span: Option<Span>,
    /// The index in [`Analysis::parts`] of the command that causes this.
    #[serde(skip)]
    pub part: Option<usize>,
}

impl Effect {
    pub fn risk(&self) -> Risk {
        self.reason.risk()
    }
}

/// One simple command of a shell call, with wrappers such as `env` and `timeout` taken off.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub span: Span,
    /// The program, then its arguments. `None` is a word that cannot be known before it runs.
    pub words: Vec<Option<String>>,
    /// `words` in the catalogue's spelling: the program's bare name, with no global flags before
    /// the subcommand. `/usr/bin/git -C api push` is `git push` here.
    pub plain_words: Vec<Option<String>>,
    /// Where it runs, if that can be known.
    pub cwd: Option<PathBuf>,
    /// The part whose body holds this one, as `npm test` holds the commands of its script.
    pub parent: Option<usize>,
}

/// Everything that a call would do. There is always at least one effect, and one for each part.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Analysis {
    pub parts: Vec<Part>,
    pub effects: Vec<Effect>,
}
