//! What the agents' answers have in common.

use serde_json::{Value, json};

use crate::Output;

pub fn say(answer: &Value) -> Output {
    Output { stdout: answer.to_string(), ..Output::silent() }
}

/// Exit 2 with a reason on standard error blocks even if stray text spoils the JSON.
pub fn refuse(answer: &Value, why: &str) -> Output {
    Output { code: 2, stdout: answer.to_string(), stderr: why.into() }
}

pub fn add_context(event: &str, note: &str) -> Output {
    say(&json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": note}}))
}

/// An answer to `PreToolUse`.
pub fn before_call(decision: &str, reason: &str) -> Value {
    json!({"hookSpecificOutput":
        {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}})
}

pub fn rewrite(input: &Value) -> Output {
    let mut answer = before_call("allow", "Allowed by Sayso");
    answer["hookSpecificOutput"]["updatedInput"] = input.clone();
    say(&answer)
}

/// An answer to `PermissionRequest`, which ignores exit 2.
pub fn at_prompt(decision: Value) -> Output {
    say(&json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}))
}

/// Stops a prompt, or the end of a turn.
pub fn block(reason: &str) -> Output {
    say(&json!({"decision": "block", "reason": reason}))
}
