//! What a call will do, worked out from the disk after its card has appeared.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_engine::Span;
use serde::{Deserialize, Serialize, Serializer};
use similar::{Algorithm, ChangeTag, DiffOp};
use utoipa::ToSchema;

const CONTEXT_LINES: usize = 3;
/// After this a diff is still whole and true, but may not be the shortest.
const SEARCH_PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Preview {
    pub items: Vec<Forecast>,
    /// Something could not be worked out, or not in time. The call may do more than `items` say.
    pub partial: bool,
    /// For an MCP tool whose definition has come through a relay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<crate::tools::AboutTool>,
    /// For each step, fingerprints of all that it destroys, sends or runs, if those are known.
    /// They never leave the gate, which compares them at release.
    #[serde(skip)]
    pub stakes: Arc<Vec<Option<BTreeSet<u64>>>>,
}

/// One thing that will happen. `span` is the part of the command that does it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Forecast {
    /// A write or an edit, against the file on disk.
    Diff {
        path: String,
        is_new: bool,
        added: usize,
        removed: usize,
        hunks: Vec<Hunk>,
    },
    Delete {
        span: Option<Span>,
        files: Listing,
        unrestorable: Listing,
    },
    /// What a reset, clean or checkout throws away.
    Discard {
        span: Option<Span>,
        files: Listing,
        commits: Listing,
    },
    /// As of the last fetch: a preview never uses the network.
    Push {
        span: Option<Span>,
        destination: String,
        sends: Listing,
        overwrites: Listing,
    },
    /// The script or task that will run.
    Script {
        span: Option<Span>,
        name: String,
        body: String,
        is_cut: bool,
    },
}

/// How many there are, and the first few by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Listing {
    pub count: usize,
    pub first: Vec<String>,
}

/// Changed lines with a few unchanged ones around them. Line numbers start at 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Hunk {
    pub old_start: usize,
    pub new_start: usize,
    /// Each starts with `+`, `-` or a space, and has no line feed at its end.
    #[schema(value_type = Vec<String>)]
    pub lines: Lines,
    /// The positions in `lines` of those that end their file without a line feed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unended: Vec<usize>,
}

/// A list in JSON, and one text in memory: a string for each line would take three times the room.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Lines(Box<str>);

impl Lines {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('\n')
    }
}

impl From<Vec<String>> for Lines {
    fn from(lines: Vec<String>) -> Self {
        Self(lines.join("\n").into())
    }
}

impl Serialize for Lines {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Hunk {
    /// The lines have their `ending`. Those of `old` are shown as in `shown`, which has as many.
    pub fn between(old: &[&str], new: &[&str], shown: &[&str], ending: &str) -> Vec<Self> {
        let deadline = Some(Instant::now() + SEARCH_PATIENCE);
        let changes = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
        let groups = similar::group_diff_ops(changes, CONTEXT_LINES);
        groups.iter().filter_map(|group| hunk(group, shown, new, ending)).collect()
    }

    /// How many lines start with `sign`.
    pub fn count(hunks: &[Self], sign: char) -> usize {
        hunks.iter().flat_map(|hunk| hunk.lines.iter()).filter(|line| line.starts_with(sign)).count()
    }
}

fn hunk(group: &[DiffOp], old: &[&str], new: &[&str], ending: &str) -> Option<Hunk> {
    let (old_start, new_start) = (group.first()?.old_range().start + 1, group.first()?.new_range().start + 1);
    let (mut lines, mut unended) = (Vec::new(), Vec::new());
    for change in group.iter().flat_map(|changes| changes.iter_changes(old, new)) {
        let line = change.value();
        let text = line.strip_suffix(ending).unwrap_or(line);
        unended.extend((!line.ends_with('\n')).then_some(lines.len()));
        let sign = match change.tag() {
            ChangeTag::Insert => '+',
            ChangeTag::Delete => '-',
            ChangeTag::Equal => ' ',
        };
        lines.push(format!("{sign}{text}"));
    }
    Some(Hunk { old_start, new_start, lines: lines.into(), unended })
}
