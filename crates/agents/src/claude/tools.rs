//! What each of Claude Code's tools asks for.

use sayso_engine::Action;
use serde_json::Value;

use crate::UnreadablePayload;
use crate::payload::{Arguments, mcp};

/// Tools that touch nothing but the agent's own state. A subagent's calls are gated one by one.
const BOOKKEEPING: [&str; 23] = [
    "Agent",
    "BashOutput",
    "CronDelete",
    "CronList",
    "EnterPlanMode",
    "KillShell",
    "ListMcpResourcesTool",
    "LSP",
    "ScheduleWakeup",
    "SendMessage",
    "Skill",
    "StructuredOutput",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoWrite",
    "ToolSearch",
];

pub fn action(tool: &str, input: &Value, mcp_server: Option<String>) -> Result<Action, UnreadablePayload> {
    let arguments = Arguments(input);
    let (optional, required) = (|key| arguments.optional(key), |key| arguments.required(key));
    let (or_empty, folder) = (|key| arguments.or_empty(key), || arguments.folder("path"));
    Ok(match tool {
        "Monitor" if input.get("command").is_none() => Action::Other,
        "Bash" | "Monitor" => Action::Shell {
            command: required("command")?,
            unsandboxed: input
                .get("dangerouslyDisableSandbox")
                .is_some_and(|flag| *flag != false && !flag.is_null()),
        },
        "Read" => Action::Read { path: required("file_path")? },
        "Glob" => Action::List { path: folder()? },
        "Grep" => Action::Search {
            pattern: or_empty("pattern")?,
            path: folder()?,
            glob: optional("glob")?,
            prints_lines: !matches!(
                optional("output_mode")?.as_deref(),
                None | Some("files_with_matches" | "count")
            ),
            reads_ignored: false,
        },
        "Write" => Action::Write { path: required("file_path")?, content: or_empty("content")? },
        "Edit" | "MultiEdit" => Action::Edit {
            path: required("file_path")?,
            old: or_empty("old_string")?,
            new: or_empty("new_string")?,
        },
        "NotebookEdit" => Action::Edit {
            path: required("notebook_path")?,
            old: String::new(),
            new: or_empty("new_source")?,
        },
        "WebFetch" => Action::Fetch { url: required("url")? },
        "WebSearch" => Action::WebSearch { query: or_empty("query")? },
        "AskUserQuestion" | "ExitPlanMode" => Action::Question,
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => mcp(tool, mcp_server).unwrap_or(Action::Other),
    })
}
