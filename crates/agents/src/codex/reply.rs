//! Writes the answers that Codex understands. It takes any other word or key for a failure of the hook.

use serde_json::json;

use crate::reply::{at_prompt, before_call, refuse, rewrite};
use crate::{Output, Response, Stage};

pub fn respond(stage: Stage, response: &Response) -> Output {
    match (stage, response) {
        (_, Response::Defer) | (Stage::Permission, Response::Prompt(_)) => Output::silent(),
        // The first event can only veto or rewrite.
        (Stage::Gate, Response::Allow) => Output::silent(),
        (Stage::Gate, Response::AllowAs(input)) => rewrite(input),
        (Stage::Gate, Response::Deny(why) | Response::Prompt(why)) => refuse(&before_call("deny", why), why),
        (Stage::Permission, Response::Allow) => at_prompt(json!({"behavior": "allow"})),
        (Stage::Permission, Response::AllowAs(_)) => at_prompt(json!({"behavior": "deny"})),
        (Stage::Permission, Response::Deny(why)) => at_prompt(json!({"behavior": "deny", "message": why})),
    }
}
