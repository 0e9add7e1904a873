//! What each of Gemini CLI's tools asks for.

use std::path::{Path, PathBuf};

use sayso_engine::Action;
use serde_json::Value;

use crate::UnreadablePayload;
use crate::payload::{Arguments, folded};

/// Tools that touch nothing but the agent's own state. A subagent's calls are gated one by one.
const BOOKKEEPING: [&str; 16] = [
    "activate_skill",
    "complete_task",
    "enter_plan_mode",
    "get_internal_docs",
    "invoke_agent",
    "list_background_processes",
    "list_mcp_resources",
    "read_background_output",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "write_todos",
];

/// Also returns the folder that the call works in. `root` is the one that Gemini was started in.
pub fn action(tool: &str, input: &Value, root: &Path) -> Result<(Action, PathBuf), UnreadablePayload> {
    let arguments = Arguments(input);
    let action = match tool {
        "run_shell_command" => {
            let action = Action::Shell { command: arguments.required("command")?, unsandboxed: false };
            return Ok((action, folded(root, &arguments.folder("dir_path")?)));
        }
        "read_file" => Action::Read { path: arguments.required("file_path")? },
        "list_directory" | "glob" => Action::List { path: arguments.folder("dir_path")? },
        "write_file" => {
            Action::Write { path: arguments.required("file_path")?, content: arguments.or_empty("content")? }
        }
        "replace" => Action::Edit {
            path: arguments.required("file_path")?,
            old: arguments.or_empty("old_string")?,
            new: arguments.or_empty("new_string")?,
        },
        "google_web_search" => Action::WebSearch { query: arguments.or_empty("query")? },
        "ask_user" | "exit_plan_mode" => Action::Question,
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => Action::Other,
    };
    Ok((action, root.into()))
}
