//! The commands and patches that a code-mode script spells out. It is never run, so computed ones are not found.

use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Value, json};

use super::script;

/// What follows a list of commands that are each run in the same way.
const MAPPINGS: [&str; 4] = ["].map(cmd", "].map((cmd", "].map(async cmd", "].map(async (cmd"];
/// A command may hold a bracket, so this many are tried as the start of its list.
const MAX_TRIES: usize = 16;

#[derive(Default)]
pub struct Spelled {
    /// The arguments of each `exec_command`.
    pub commands: Vec<Value>,
    pub patches: Vec<String>,
    /// A command that it computes may leave the sandbox.
    pub may_escalate: bool,
}

impl Spelled {
    pub fn read(text: &str) -> Self {
        let mut spelled = Self { may_escalate: text.contains("require_escalated"), ..Self::default() };
        for (tool, input) in script::calls(text).into_iter().flatten() {
            match (tool.as_str(), input) {
                ("exec_command", input) if input["cmd"].is_string() => spelled.commands.push(input),
                ("apply_patch", Value::String(patch)) => spelled.patches.push(patch),
                _ => {}
            }
        }
        let mapped = MAPPINGS.iter().filter_map(|mapping| list_ending(&text[..=text.find(mapping)?]));
        let escalation = spelled.may_escalate.then_some("require_escalated");
        spelled
            .commands
            .extend(mapped.flatten().map(|cmd| json!({ "cmd": cmd, "sandbox_permissions": escalation })));
        spelled
    }
}

/// The list of strings with which `text` ends.
fn list_ending(text: &str) -> Option<Vec<String>> {
    text.rmatch_indices('[').take(MAX_TRIES).find_map(|(start, _)| {
        let list = &text[start..];
        // The parser recurses, and a list of strings has nothing nested.
        (list.matches('{').count() < MAX_TRIES * 4).then_some(())?;
        let parsed = jsonc_parser::parse_to_ast(list, &CollectOptions::default(), &ParseOptions::default());
        serde_json::from_value(parsed.ok()?.value?.into()).ok()
    })
}
