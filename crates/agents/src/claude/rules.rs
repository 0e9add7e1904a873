//! Reads the `permissions` of Claude Code's settings.

use std::path::Path;

use sayso_engine::Outcome;
use sayso_engine::policy::{Comparison, Conditions, Scalar};

use super::NAME;
use crate::install::native::{self, Translation};
use crate::install::{Draft, NativeRule};

const LISTS: [(&str, Outcome); 3] =
    [("deny", Outcome::Deny), ("ask", Outcome::Ask), ("allow", Outcome::Allow)];
const EDITORS: [&str; 3] = ["Edit", "Write", "NotebookEdit"];

pub fn read(file: &Path) -> Vec<NativeRule> {
    let settings = match Draft::default().value(file) {
        Ok(settings) => settings,
        Err(error) => return vec![NativeRule::unreadable(file, error.cause())],
    };
    let mut rules = Vec::new();
    for (list, outcome) in LISTS {
        for entry in settings["permissions"][list].as_array().into_iter().flatten() {
            let when =
                entry.as_str().ok_or("it is not text".into()).and_then(|entry| translate(entry, outcome));
            let text = entry.as_str().map_or_else(|| entry.to_string(), Into::into);
            rules.push(NativeRule::new(NAME, file, format!("{list} {text}"), outcome, when));
        }
    }
    rules
}

fn translate(entry: &str, outcome: Outcome) -> Translation {
    let (tool, detail) = match entry.trim().strip_suffix(')').and_then(|entry| entry.split_once('(')) {
        Some((tool, "*")) => (tool, None),
        Some((tool, detail)) => (tool, Some(detail)),
        None => (entry.trim(), None),
    };
    if !native::is_name(tool) {
        return Err("it does not begin with a tool's name".into());
    }
    match (tool, detail) {
        ("Bash", Some(pattern)) => command(pattern, outcome),
        ("Read" | "Edit", Some(pattern)) => path(tool == "Edit", pattern, outcome),
        ("WebFetch", Some(detail)) => domain(detail, outcome),
        (_, Some(_)) => Err(format!("Sayso has no such condition for {tool}")),
        ("Edit", None) => native::whole_tools(outcome, &EDITORS, true),
        (_, None) => match tool.strip_prefix("mcp__") {
            Some(server) if !server.contains("__") && !server.contains('*') => {
                native::whole_tools(outcome, &[&format!("{tool}__*")], false)
            }
            Some(rest) => native::whole_tools(
                outcome,
                &[tool],
                rest.split("__").next().is_some_and(|server| server.contains('*')),
            ),
            None => {
                let powerful =
                    tool.contains('*') || EDITORS.contains(&tool) || matches!(tool, "Bash" | "Monitor");
                native::whole_tools(outcome, &[tool], powerful)
            }
        },
    }
}

fn command(pattern: &str, outcome: Outcome) -> Translation {
    let pattern = pattern.trim();
    let start = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
    if let Some(start) = start.filter(|start| !start.contains('*')) {
        return Ok(native::commands(vec![native::prefix(start)?]));
    }
    native::prefix(&pattern.replace('*', ""))?;
    if !pattern.contains('*') {
        let exact = Comparison { eq: vec![Scalar::Text(pattern.into())], ..Comparison::default() };
        return Ok(native::with_argument(native::commands(vec![pattern.into()]), "command", exact));
    }
    let words: Vec<&str> = pattern.split_whitespace().take_while(|word| !word.contains('*')).collect();
    let mut scope = native::commands(Vec::from_iter((!words.is_empty()).then(|| words.join(" "))));
    if words.is_empty() {
        if outcome == Outcome::Allow {
            return match pattern
                .strip_suffix('*')
                .filter(|program| native::is_name(program) && !program.contains('*'))
            {
                // Narrower than `ls*`, which also takes in `lsof`.
                Some(program) => Ok(native::commands(vec![program.into()])),
                None => Err("it does not name a program".into()),
            };
        }
        scope.tool_type = vec!["shell".into()];
    }
    let (fixed, rest) = start.map_or((pattern, ""), |start| (start, "( .*)?"));
    let regex = format!("(?s)^{}{rest}$", native::wildcard_regex(fixed, ".*"));
    Ok(native::with_argument(scope, "command", native::matching(regex)))
}

/// Paths are written as in `.gitignore`.
fn path(edits: bool, pattern: &str, outcome: Outcome) -> Translation {
    let bare = pattern.strip_suffix("/**").unwrap_or(pattern).trim_end_matches('/');
    if bare.contains(['*', '?', '[', '\\']) || bare.starts_with('!') {
        return Err("Sayso's paths have no wildcards".into());
    }
    let place = match bare.strip_prefix('/') {
        Some(absolute) if absolute.starts_with('/') => absolute,
        None if !bare.is_empty() => bare,
        _ => return Err("its path is relative to the settings file; begin it with // or ~/".into()),
    };
    let inside = Conditions { directory: vec![place.into()], ..Conditions::default() };
    if outcome == Outcome::Allow {
        return Ok(Conditions { tool_type: vec![if edits { "write" } else { "read" }.into()], ..inside });
    }
    let effect = if edits { vec!["write".into(), "delete".into()] } else { vec!["read".into()] };
    if place.contains('/') || matches!(place, "~" | ".") {
        return Ok(Conditions { effect, ..inside });
    }
    // A bare name counts at any depth.
    let named = native::matching(format!("(^|/){}(/|$)", native::wildcard_regex(place, "")));
    let anywhere = native::with_argument(Conditions::default(), "file_path", named);
    Ok(Conditions { effect, any: vec![inside, anywhere], ..Conditions::default() })
}

fn domain(detail: &str, outcome: Outcome) -> Translation {
    let host =
        detail.strip_prefix("domain:").filter(|host| native::is_name(host)).ok_or("it names no domain")?;
    let regex = match (outcome, host.strip_prefix("*.")) {
        (Outcome::Allow, below) if below.unwrap_or(host).contains('*') => {
            return Err("its wildcard could take in other people's domains".into());
        }
        (Outcome::Allow, _) => {
            format!(r"(?i)^https?://{}(:[0-9]+)?([/?#]|$)", native::wildcard_regex(host, "[a-z0-9.-]+"))
        }
        _ => format!(
            r"(?i)^https?://([^/?#]*@)?{}\.?(:[0-9]*)?([/?#\\]|$)",
            native::wildcard_regex(host, "[^/?#]*")
        ),
    };
    Ok(native::with_argument(
        native::whole_tools(outcome, &["WebFetch"], false)?,
        "url",
        native::matching(regex),
    ))
}
