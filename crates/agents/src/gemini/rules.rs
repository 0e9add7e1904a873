//! Reads Gemini CLI's policy files, and the lists of tools in its settings.

use std::path::Path;

use sayso_engine::Outcome;
use sayso_engine::policy::Conditions;
use serde_json::{Value, json};

use super::NAME;
use crate::install::native::{self, Translation};
use crate::install::own_file::MARK;
use crate::install::{Draft, NativeRule, entries};

const SHELL: &str = "run_shell_command";
const POWERFUL: [&str; 3] = [SHELL, "write_file", "replace"];
const UNDERSTOOD: [&str; 9] = [
    "toolName",
    "mcpName",
    "commandPrefix",
    "decision",
    "priority",
    "modes",
    "denyMessage",
    "allowRedirection",
    "allowCommandSubstitution",
];
/// The priorities that Gemini gives to the lists in its settings.
const LISTS: [(&str, &str, u32); 2] = [("exclude", "deny", 400), ("allowed", "allow", 300)];

pub fn read(settings_file: &Path, policies: &Path) -> Vec<NativeRule> {
    let disk = Draft::default();
    let (mut written, mut rules) = (Vec::new(), Vec::new());
    let is_users =
        |file: &Path| !disk.read(file).is_ok_and(|text| text.is_some_and(|text| text.contains(MARK)));
    let mut files = entries(policies);
    files.retain(|file| file.extension().is_some_and(|ending| ending == "toml") && is_users(file));
    files.push(settings_file.into());
    for file in &files {
        match disk.value(file) {
            Ok(settings) if file == settings_file => {
                written.extend(listed(&settings).map(|rule| (file, rule)))
            }
            Ok(policy) => written.extend(items(&policy["rule"]).iter().map(|rule| (file, rule.clone()))),
            Err(error) => rules.push(NativeRule::unreadable(file, error.cause())),
        }
    }
    for (file, rule) in &written {
        let named = ["decision", "mcpName", "toolName", "commandPrefix", "commandRegex", "argsPattern"];
        let text = named.iter().map(|key| texts(&rule[key]).join(", ")).filter(|part| !part.is_empty());
        let text = text.collect::<Vec<_>>().join(" ");
        let Some(outcome) = outcome_of(rule) else {
            rules.push(NativeRule::skipped(file, text, "its decision is not one that Gemini CLI has"));
            continue;
        };
        // In Gemini the higher priority wins, and in Sayso the stricter rule.
        let outranks = |other: &Value| {
            other["priority"].as_f64() > rule["priority"].as_f64()
                && may_overlap(rule, other)
                && outcome_of(other).is_some_and(|other| other < outcome)
        };
        let when = if written.iter().any(|(_, other)| outranks(other)) {
            Err("a rule of higher priority makes exceptions to it".into())
        } else {
            translate(rule, outcome)
        };
        rules.push(NativeRule::new(NAME, file, text, outcome, when).because(rule["denyMessage"].as_str()));
    }
    rules
}

/// `tools.allowed` and `tools.exclude`, as the rules that Gemini makes of them.
fn listed(settings: &Value) -> impl Iterator<Item = Value> {
    LISTS.into_iter().flat_map(|(list, decision, priority)| {
        texts(&settings["tools"][list]).into_iter().map(move |entry| {
            let mut rule = json!({"decision": decision, "priority": priority, "toolName": entry});
            match entry.strip_suffix(')').and_then(|entry| entry.split_once('(')) {
                Some((SHELL | "ShellTool", prefix)) => {
                    (rule["toolName"], rule["commandPrefix"]) = (SHELL.into(), prefix.into());
                }
                None if entry == "ShellTool" => rule["toolName"] = SHELL.into(),
                _ => {}
            }
            rule
        })
    })
}

fn outcome_of(rule: &Value) -> Option<Outcome> {
    match rule["decision"].as_str()? {
        "allow" => Some(Outcome::Allow),
        "ask_user" => Some(Outcome::Ask),
        "deny" => Some(Outcome::Deny),
        _ => None,
    }
}

fn translate(rule: &Value, outcome: Outcome) -> Translation {
    if let Some(key) = rule
        .as_object()
        .into_iter()
        .flat_map(|rule| rule.keys())
        .find(|key| !UNDERSTOOD.contains(&key.as_str()))
    {
        return Err(format!("Sayso has no condition like `{key}`"));
    }
    let modes = texts(&rule["modes"]);
    if !modes.is_empty() && !modes.contains(&"default") {
        return Err("it holds only in some of Gemini's modes".into());
    }
    let (tools, servers) = (texts(&rule["toolName"]), texts(&rule["mcpName"]));
    if !rule["commandPrefix"].is_null() {
        let prefixes = texts(&rule["commandPrefix"]);
        if prefixes.is_empty() || !servers.is_empty() || tools.iter().any(|tool| *tool != SHELL) {
            return Err("its `commandPrefix` is not for the shell alone".into());
        }
        return Ok(native::commands(prefixes.into_iter().map(native::prefix).collect::<Result<_, _>>()?));
    }
    if tools.is_empty() && servers.is_empty()
        || !tools.iter().chain(&servers).all(|name| native::is_name(name))
    {
        return Err("it does not name a tool".into());
    }
    let powerful = match servers.as_slice() {
        [] => tools
            .iter()
            .any(|tool| POWERFUL.contains(tool) || tool.trim_start_matches("mcp_").starts_with('*')),
        servers => servers.contains(&"*"),
    };
    let server = servers.into_iter().map(Into::into).collect();
    Ok(Conditions { server, ..native::whole_tools(outcome, &tools, powerful)? })
}

fn may_overlap(one: &Value, other: &Value) -> bool {
    let meet = |key: &str, related: fn(&str, &str) -> bool| {
        let (ones, others) = (texts(&one[key]), texts(&other[key]));
        ones.is_empty()
            || others.is_empty()
            || ones.iter().any(|one| others.iter().any(|other| related(one, other) || related(other, one)))
    };
    let covers = |one: &str, other: &str| {
        one == other || one.split_once('*').is_some_and(|(start, _)| other.starts_with(start))
    };
    meet("toolName", covers)
        && meet("mcpName", covers)
        && meet("commandPrefix", |one, other| one.starts_with(other))
}

/// Most keys take one value or a list.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn texts(value: &Value) -> Vec<&str> {
    items(value).iter().filter_map(Value::as_str).collect()
}
