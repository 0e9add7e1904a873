//! A tool call, in words that no longer depend on the agent that made it.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::PatchedFile;

/// One tool call of an agent.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The agent's name on the command line, such as `claude`.
    pub agent: String,
    /// The tool's name as the agent gives it, such as `Bash`.
    pub tool: String,
    /// The absolute folder that relative paths start from.
    pub cwd: PathBuf,
    pub action: Action,
    /// The arguments as the agent sent them.
    pub input: serde_json::Value,
}

/// What a call asks for. Paths are as the agent wrote them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Action {
    Shell {
        command: String,
        /// The agent asked to run this outside its own sandbox.
        unsandboxed: bool,
    },
    Read {
        path: String,
    },
    /// Lists file names only.
    List {
        path: String,
    },
    /// A recursive search that, like ripgrep, skips what git ignores. It does read hidden files.
    Search {
        pattern: String,
        path: String,
        glob: Option<String>,
        /// False when only file names or counts are shown.
        prints_lines: bool,
        /// It also reads what git ignores.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        reads_ignored: bool,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Patch {
        /// Every path in it.
        subject: String,
        files: Vec<PatchedFile>,
        /// False if it may do more than `files` say.
        readable: bool,
    },
    /// One tool's work on more than one path or address.
    Several {
        subject: String,
        #[schema(no_recursion)]
        actions: Vec<Action>,
    },
    Fetch {
        url: String,
    },
    WebSearch {
        query: String,
    },
    Mcp {
        server: String,
        tool: String,
    },
    /// To-do lists, subagents and the like, which touch nothing outside the agent.
    Bookkeeping,
    /// A question or a plan that the agent puts to its user.
    Question,
    /// A tool that Sayso does not know.
    Other,
}

impl Call {
    /// The MCP server that it calls, if any.
    pub fn server(&self) -> Option<&str> {
        if let Action::Mcp { server, .. } = &self.action { Some(server) } else { None }
    }

    /// The one string that best tells this call apart: its command, path, address or tool.
    pub fn subject(&self) -> &str {
        self.action.subject().unwrap_or(&self.tool)
    }
}

impl Action {
    /// All of `actions`, which are of one kind. With none, nothing is known of the call.
    pub fn all(mut actions: Vec<Self>) -> Self {
        if actions.len() < 2 {
            return actions.pop().unwrap_or(Self::Other);
        }
        Self::Several {
            subject: Vec::from_iter(actions.iter().filter_map(Self::subject)).join(", "),
            actions,
        }
    }

    /// The command, path, address or query, for an action that has one.
    pub fn subject(&self) -> Option<&str> {
        Some(match self {
            Self::Shell { command, .. } => command,
            Self::Read { path }
            | Self::List { path }
            | Self::Search { path, .. }
            | Self::Write { path, .. }
            | Self::Edit { path, .. } => path,
            Self::Patch { subject, .. } | Self::Several { subject, .. } => subject,
            Self::Fetch { url } => url,
            Self::WebSearch { query } => query,
            Self::Mcp { .. } | Self::Bookkeeping | Self::Question | Self::Other => return None,
        })
    }
}

/// `path` from `folder`, as the agents' own file tools take it: `..` is folded before any link is followed.
pub fn folded(folder: &Path, path: &str) -> PathBuf {
    tidy(&folder.join(path))
}

/// Takes out `.` and `..` without looking at the disk.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for step in path.components() {
        if step == Component::ParentDir {
            tidied.pop();
        } else {
            tidied.push(step);
        }
    }
    tidied
}
