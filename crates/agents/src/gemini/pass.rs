//! How an approval gets past Gemini's own prompt, which no hook's answer can skip.
//!
//! Gemini applies its policy to a call as the hooks left it. So the gate adds a secret, the pass, to each call
//! that it lets run, and a policy file allows the calls that carry it. Where the hook is skipped, missing or
//! timed out, no call carries it, and Gemini prompts as it always did.

use serde_json::Value;

use crate::install::own_file::MARK;

/// Set in the hook's command.
pub const VARIABLE: &str = "SAYSO_PASS";
const SHELL: &str = "run_shell_command";
/// The other tools that Gemini prompts for. An MCP server would receive the pass, so its tools get none.
const OTHERS: [&str; 4] = ["write_file", "replace", "web_fetch", "activate_skill"];
const KEY: &str = "sayso";

/// `input` with the pass in it, if `tool` needs one.
pub fn added(pass: &str, tool: &str, input: &Value) -> Option<Value> {
    let mut input = input.as_object()?.clone();
    if tool == SHELL {
        // Each part of a command is checked with its folder alone. Gemini folds `..` without looking at the disk.
        let folder = input.get("dir_path").and_then(Value::as_str).filter(|folder| !folder.is_empty());
        let start = folder.map(|folder| format!("{folder}/")).unwrap_or_default();
        input.insert("dir_path".into(), (start + &detour(pass)).into());
    } else if OTHERS.contains(&tool) {
        input.insert(KEY.into(), pass.into());
    } else {
        return None;
    }
    Some(input.into())
}

/// Takes the pass out of a call's input, which then reads as it was proposed.
pub fn strip(pass: &str, input: &mut Value) {
    let Some(input) = input.as_object_mut() else { return };
    if input.get(KEY).is_some_and(|value| value == pass) {
        input.shift_remove(KEY);
    }
    let folder = input.get("dir_path").and_then(Value::as_str).unwrap_or_default();
    match folder.strip_suffix(&detour(pass)).map(|folder| folder.strip_suffix('/')) {
        Some(Some(folder)) => input["dir_path"] = folder.to_owned().into(),
        Some(None) if folder == detour(pass) => drop(input.shift_remove("dir_path")),
        _ => {}
    }
}

fn detour(pass: &str) -> String {
    format!("{KEY}-{pass}/..")
}

/// The lowest priority, so that the user's own rules win. Plan mode keeps its limits.
pub fn policy(pass: &str) -> String {
    let terms = "decision = \"allow\"\npriority = 0\nmodes = [\"default\", \"autoEdit\"]";
    format!(
        r#"# {MARK}
# These rules skip Gemini's prompt only for a call that Sayso's hook has marked as cleared.

[[rule]]
toolName = "{SHELL}"
argsPattern = '\x00"dir_path":"[^\x00]*{KEY}-{pass}/\.\."\x00'
{terms}
allowRedirection = true
allowCommandSubstitution = true

[[rule]]
toolName = {OTHERS:?}
argsPattern = '\x00"{KEY}":"{pass}"\x00'
{terms}
"#
    )
}
