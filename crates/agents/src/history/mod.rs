//! Past sessions, read from whole transcripts a line at a time. No format is promised, so unknown rows are skipped.

mod listed;
mod transcript;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use sayso_engine::Call;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub use self::transcript::{MAX_LINE_BYTES, Transcript};

/// The transcript half of an adapter.
pub trait History: Sync {
    /// Where the user's transcripts are, at any depth.
    fn folders(&self, home: &Path) -> Vec<PathBuf>;

    /// Whether a file with this row is one of this agent's transcripts.
    fn recognises(&self, row: &Value) -> bool;

    fn reader(&self, file: &Path) -> Box<dyn Reader>;
}

pub trait Reader: Send {
    /// Adds what one line says happened.
    fn read(&mut self, line: &[u8], happened: &mut Vec<Past>) -> Result<(), Damaged>;

    /// Adds what was held back for a line that never came.
    fn finish(&mut self, _happened: &mut Vec<Past>) {}
}

/// A line that is not JSON, or a call that lacks what it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Damaged;

#[derive(Debug, Clone, PartialEq)]
pub enum Past {
    /// Comes before a session's other events.
    Session(Session),
    /// A new task began. It may be said twice.
    Task {
        at: Option<String>,
    },
    Call(Box<PastCall>),
    /// The user, or a rule or hook of theirs, kept the call of this id from running.
    Refused {
        id: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    pub agent: &'static str,
    /// For a subagent, the id of the session that started it.
    pub id: String,
    pub is_subagent: bool,
    /// Where it began, if the transcript says.
    pub folder: Option<PathBuf>,
    /// Like every time here, in RFC 3339.
    pub at: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PastCall {
    /// Empty if it has none.
    pub id: String,
    /// Its `cwd` is empty if the session's folder is not known.
    pub call: Call,
    pub at: Option<String>,
    /// The git branch at the time.
    pub branch: Option<String>,
}

impl From<crate::UnreadablePayload> for Damaged {
    fn from(_: crate::UnreadablePayload) -> Self {
        Self
    }
}

/// `None` for a row of another shape, unless `call_mark` shows that it holds a call.
pub(crate) fn row<'a, T: Deserialize<'a>>(line: &'a [u8], call_mark: &str) -> Result<Option<T>, Damaged> {
    let line = str::from_utf8(line).ok().filter(|line| line.starts_with('{')).ok_or(Damaged)?;
    serde_json::from_str(line).map(Some).or_else(|_| {
        let is_other = !line.contains(call_mark) && serde_json::from_str::<IgnoredAny>(line).is_ok();
        is_other.then_some(None).ok_or(Damaged)
    })
}

/// The latest few of something that a transcript may say twice.
#[derive(Default)]
pub(crate) struct Recent(VecDeque<String>);

impl Recent {
    const CAPACITY: usize = 256;

    pub fn add(&mut self, text: String) {
        self.0.truncate(Self::CAPACITY - 1);
        self.0.push_front(text);
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.iter().any(|known| known == text)
    }

    /// Whether it was there.
    pub fn remove(&mut self, text: &str) -> bool {
        self.0.iter().position(|known| known == text).and_then(|at| self.0.remove(at)).is_some()
    }
}
