//! Whether a prompt of Codex's may come from a rule that says `prompt`. Its payload does not say why it asks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sayso_engine::{Action, Call, Surroundings};
use serde_json::Value;

use super::{install, rules};
use crate::install::Draft;

/// Errs towards yes: Codex is prompting already, so a wrong yes costs one request, and a wrong no loses a guard.
pub fn may_come_from_rule(call: &Call, surroundings: &Surroundings) -> bool {
    let above = call.cwd.ancestors().chain(surroundings.project.as_deref()).chain([&*surroundings.home]);
    let requirements = install::managed_file(Path::new("/"));
    let folders: BTreeSet<PathBuf> = above
        .map(|folder| folder.join(".codex"))
        .chain(surroundings.agent_folders.iter().cloned())
        .chain(requirements.parent().map(Into::into))
        .collect();
    if let Action::Mcp { server, tool } = &call.action {
        return folders.iter().any(|folder| always_prompts(&folder.join("config.toml"), server, tool));
    }
    let Some(command) = call.input["command"].as_str().filter(|_| call.tool == "Bash") else { return false };
    let command = unquoted(command);
    let written = folders.iter().flat_map(|folder| rules::prompting(&folder.join("rules")));
    written.chain(required(&requirements)).any(|pattern| may_match(&pattern, &command))
}

/// Whether the settings in `file` name this MCP tool, or its server, as one to prompt for.
fn always_prompts(file: &Path, server: &str, tool: &str) -> bool {
    let settings = Draft::default().value(file).unwrap_or_default();
    let server = named(&settings["mcp_servers"], server);
    let own = named(&server["tools"], tool).get("approval_mode");
    own.unwrap_or(&server["default_tools_approval_mode"]) == "prompt"
}

/// A hook sees a name with `_` in place of its punctuation.
fn named<'a>(table: &'a Value, name: &str) -> &'a Value {
    let plain = |name: &str| name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let mut entries = table.as_object().into_iter().flatten();
    entries.find(|(key, _)| plain(key) == plain(name)).map_or(&Value::Null, |(_, entry)| entry)
}

/// The patterns of an administrator's rules, in the form that a rules file gives them.
fn required(file: &Path) -> Vec<Value> {
    let Ok(requirements) = Draft::default().value(file) else { return vec![Value::Null] };
    let listed = requirements["rules"]["prefix_rules"].as_array().into_iter().flatten();
    let pattern = |rule: &Value| {
        let steps = rule["pattern"].as_array().into_iter().flatten();
        steps.map(|step| step.get("token").unwrap_or(&step["any_of"]).clone()).collect()
    };
    listed.filter(|rule| rule["decision"] == "prompt").map(pattern).collect()
}

/// Whether `command` has the pattern's words in order. A pattern that cannot be read matches everything.
fn may_match(pattern: &Value, command: &str) -> bool {
    let mut steps = pattern.as_array().into_iter().flatten();
    let rest = steps.try_fold(command, |rest, step| {
        let choices = step.as_array().map_or(std::slice::from_ref(step), Vec::as_slice);
        let words = choices.iter().map(|choice| unquoted(choice.as_str().unwrap_or_default()));
        words.filter_map(|word| Some(rest.split_once(&word)?.1)).max_by_key(|after| after.len())
    });
    rest.is_some()
}

fn unquoted(text: &str) -> String {
    text.replace("\\\n", "").replace(['\'', '"', '\\'], "")
}
