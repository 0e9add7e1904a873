//! What a call will do, worked out from the disk after its card has appeared.

use std::collections::BTreeSet;
use std::sync::Arc;

use sayso_engine::Span;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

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
    pub lines: Vec<String>,
    /// The positions in `lines` of those that end their file without a line feed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unended: Vec<usize>,
}
