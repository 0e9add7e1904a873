//! What each of Codex's tools asks for.

use sayso_engine::Action;
use serde_json::Value;

use crate::UnreadablePayload;
use crate::payload::{Arguments, mcp};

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
        "Bash" => Action::Shell { command: arguments.required("command")?, unsandboxed: false },
        "apply_patch" => Action::patch(&arguments.required("command")?),
        "view_image" => Action::Read { path: arguments.required("path")? },
        _ if BOOKKEEPING.contains(&bare.trim_start_matches("__")) => Action::Bookkeeping,
        _ => mcp(tool, None).unwrap_or(Action::Other),
    })
}
