//! Writes the answers that Gemini CLI understands.

use serde_json::json;

use crate::reply::{refuse, say};
use crate::{Output, Response};

pub fn respond(response: &Response) -> Output {
    match response {
        Response::Defer => Output::silent(),
        Response::Allow => say(&json!({"decision": "allow"})),
        Response::AllowAs(input) => say(&json!({"decision": "allow",
            "hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}})),
        // An `ask` hangs under `-p`, and no hook can tell that from the terminal.
        Response::Deny(why) | Response::Prompt(why) => {
            refuse(&json!({"decision": "deny", "reason": why}), why)
        }
    }
}
