//! What each of Codex's tools asks for.

use sayso_engine::Action;
use serde_json::Value;

use crate::UnreadablePayload;
use crate::payload::{Arguments, mcp, patch};

/// A hook sees these before a tool's own name, with or without `__` between.
const NAMESPACES: [&str; 5] = ["collaboration", "clock", "goals", "message_user", "multi_agent_v1"];
/// Tools that touch nothing but the agent's own state. A subagent's calls are gated one by one.
const BOOKKEEPING: [&str; 23] = [
    "close_agent",
    "create_goal",
    "curr_time",
    "followup_task",
    "get_goal",
    "interrupt_agent",
    "list_agent_models",
    "list_agents",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "request_user_input",
    "request_user_input_async",
    "resume_agent",
    "send_input",
    "send_message",
    "send_message_to_user_async",
    "sleep",
    "spawn_agent",
    "tool_search",
    "update_goal",
    "update_plan",
    "wait",
    "wait_agent",
];

/// `tool` and `input` are as a hook sees them.
pub fn action(tool: &str, input: &Value) -> Result<Action, UnreadablePayload> {
    let arguments = Arguments(input);
    let bare = NAMESPACES.iter().find_map(|namespace| tool.strip_prefix(namespace)).unwrap_or(tool);
    Ok(match tool {
        "Bash" => {
            let command = arguments.required("command")?;
            let patch = here_document(&command).map(patch).transpose()?;
            let readable = patch.filter(|patch| matches!(patch, Action::Patch { readable: true, .. }));
            readable.unwrap_or(Action::Shell { command, unsandboxed: false })
        }
        "apply_patch" => patch(&arguments.required("command")?)?,
        "view_image" => Action::Read { path: arguments.required("path")? },
        _ if BOOKKEEPING.contains(&bare.trim_start_matches("__")) => Action::Bookkeeping,
        _ => mcp(tool, None).unwrap_or(Action::Other),
    })
}

/// The patch of a command that is `apply_patch <<'END'` and nothing more.
fn here_document(command: &str) -> Option<&str> {
    let (opening, rest) = command.strip_prefix("apply_patch <<")?.split_once('\n')?;
    let quoted = ['\'', '"'].into_iter().find_map(|quote| opening.strip_prefix(quote)?.strip_suffix(quote));
    let end = quoted.unwrap_or(opening);
    let (body, last) = rest.trim_end_matches('\n').rsplit_once('\n')?;
    let is_plain = end.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && (quoted.is_some() || !body.contains(['$', '`', '\\']));
    (is_plain && last == end && body.lines().all(|line| line != end)).then_some(body)
}
