//! Writes the answers that Claude Code understands.

use serde_json::json;

use crate::reply::{add_context, at_prompt, before_call, refuse, rewrite, say};
use crate::{Output, Response, Stage};

pub fn respond(stage: Stage, response: &Response) -> Output {
    match (stage, response) {
        (_, Response::Defer) | (Stage::Permission, Response::Prompt(_)) => Output::silent(),
        (Stage::Gate, Response::Allow) => say(&before_call("allow", "Allowed by Sayso")),
        (Stage::Gate, Response::AllowAs(input)) => rewrite(input),
        (Stage::Gate, Response::Prompt(why)) => say(&before_call("ask", why)),
        (Stage::Gate, Response::Deny(why)) => refuse(&before_call("deny", why), why),
        (Stage::Permission, Response::Allow) => at_prompt(json!({"behavior": "allow"})),
        (Stage::Permission, Response::AllowAs(input)) => {
            at_prompt(json!({"behavior": "allow", "updatedInput": input}))
        }
        (Stage::Permission, Response::Deny(why)) => at_prompt(json!({"behavior": "deny", "message": why})),
    }
}

pub fn add_to_result(succeeded: bool, note: &str) -> Output {
    add_context(if succeeded { "PostToolUse" } else { "PostToolUseFailure" }, note)
}
