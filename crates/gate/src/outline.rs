//! Keeps enough of a call in the journal to judge it again under another policy.

use sayso_engine::mask::{mask, mask_json};
use sayso_engine::{Action, Call, PatchedFile};
use sayso_protocol::policy::{Outline, subject_of};
use serde_json::{Map, Value};

const MAX_ARGUMENTS: usize = 32;
const NAME_BYTES: usize = 64;
/// For one argument, and for all of a call's.
const VALUE_BYTES: usize = 512;
const ALL_BYTES: usize = 2048;

/// `kept` is the subject as the journal has it. If that was masked or cut, it is another call.
pub fn of(call: &Call, kept: &str) -> Option<Outline> {
    let mut outline = exact(call, kept)?;
    if matches!(outline.action, Action::Mcp { .. }) && !outline.omitted.is_empty() {
        outline.glimpse = crate::glimpse::of(&call.input);
    }
    Some(outline)
}

fn exact(call: &Call, kept: &str) -> Option<Outline> {
    (kept == call.subject()).then_some(())?;
    let mut action = unwritten(&call.action)?;
    subject_of(&mut action).into_iter().for_each(String::clear);
    // What an agent's own tools write or say is no part of the record.
    let keeps_text = matches!(action, Action::Mcp { .. } | Action::Other);
    let mut outline =
        Outline { action, subject_in: None, arguments: Map::new(), omitted: Vec::new(), glimpse: Map::new() };
    let arguments = call.input.as_object()?;
    if arguments.len() > MAX_ARGUMENTS || !arguments.keys().all(|name| is_plain(name, NAME_BYTES)) {
        outline.omitted.push("*".into());
        return Some(outline);
    }
    let is_short = |value: &Value| match value {
        Value::Bool(_) | Value::Number(_) => true,
        _ => keeps_text && size_within(value, VALUE_BYTES).is_some(),
    };
    // Masked together, since one argument can say that another is a secret.
    let short = arguments.iter().filter(|(_, value)| is_short(value));
    let mut masked: Value = short.map(|(name, value)| (name, value.clone())).collect();
    mask_json(&mut masked);
    let mut room = ALL_BYTES;
    for (name, value) in arguments {
        if outline.subject_in.is_none() && call.action.subject().is_some_and(|subject| value == subject) {
            outline.subject_in = Some(name.clone());
        } else if masked.get(name) == Some(value)
            && let Some(size) = size_within(value, room)
        {
            room -= size;
            outline.arguments.insert(name.clone(), value.clone());
        } else {
            outline.omitted.push(name.clone());
        }
    }
    Some(outline)
}

/// `action` without what it writes. Its paths are all in its subject.
fn unwritten(action: &Action) -> Option<Action> {
    let empty = String::new;
    let if_plain =
        |texts: &[&String]| texts.iter().all(|text| is_plain(text, VALUE_BYTES)).then(|| action.clone());
    Some(match action {
        Action::Write { path, .. } => Action::Write { path: path.clone(), content: empty() },
        Action::Edit { path, .. } => Action::Edit { path: path.clone(), old: empty(), new: empty() },
        Action::Patch { files, readable, .. } => {
            let bare = |PatchedFile { path, change, moved_to, .. }: &PatchedFile| PatchedFile {
                path: path.clone(),
                change: *change,
                moved_to: moved_to.clone(),
                body: empty(),
            };
            Action::Patch { subject: empty(), files: files.iter().map(bare).collect(), readable: *readable }
        }
        Action::Several { actions, .. } => Action::Several {
            subject: empty(),
            actions: actions.iter().map(unwritten).collect::<Option<_>>()?,
        },
        Action::Search { pattern, glob, .. } => if_plain(&[pattern, glob.as_ref().unwrap_or(pattern)])?,
        Action::Mcp { server, tool } => if_plain(&[server, tool])?,
        Action::Shell { .. }
        | Action::Read { .. }
        | Action::List { .. }
        | Action::Fetch { .. }
        | Action::WebSearch { .. }
        | Action::Bookkeeping
        | Action::Question
        | Action::Other => action.clone(),
    })
}

fn is_plain(text: &str, most_bytes: usize) -> bool {
    text.len() <= most_bytes && mask(text) == text
}

/// About how many bytes `value` takes, if no more than `most`. A large one is not walked to its end.
fn size_within(value: &Value, most: usize) -> Option<usize> {
    let add = |size: usize, (name, inner): (&str, &Value)| {
        let size = size + name.len();
        is_plain(name, NAME_BYTES).then_some(())?;
        Some(size + size_within(inner, most.checked_sub(size)?)?)
    };
    let size = match value {
        Value::String(text) => text.len() + 3,
        Value::Array(items) => items.iter().map(|item| ("", item)).try_fold(2, add)?,
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.as_str(), field)).try_fold(2, add)?
        }
        _ => 8,
    };
    (size <= most).then_some(size)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::card::masked;

    fn check(action: Action, input: Value, expected: Value) {
        let call = Call { agent: "claude".into(), tool: "T".into(), cwd: "/".into(), action, input };
        let mut found = json!(exact(&call, &masked(call.subject())));
        found.as_object_mut().map(|outline| outline.shift_remove("action"));
        assert_eq!(found, expected);
    }

    #[test]
    fn an_outline_holds_nothing_long_secret_or_written() {
        let shell = |command: &str| Action::Shell { command: command.into(), unsandboxed: false };
        let mcp = || Action::Mcp { server: "s".into(), tool: "t".into() };
        check(
            shell("ls"),
            json!({"command": "ls", "description": "List", "timeout": 5}),
            json!({"subject_in": "command", "arguments": {"timeout": 5}, "omitted": ["description"]}),
        );
        check(shell("TOKEN=hunter2 ls"), json!({}), Value::Null);
        check(
            Action::Write { path: "a".into(), content: "b".into() },
            json!({"file_path": "a", "content": "b"}),
            json!({"subject_in": "file_path", "omitted": ["content"]}),
        );
        check(
            mcp(),
            json!({"to": ["me"], "body": "x".repeat(600), "auth": {"password": "hunter2"}, "all": vec![1; 9999]}),
            json!({"arguments": {"to": ["me"]}, "omitted": ["body", "auth", "all"]}),
        );
        check(
            mcp(),
            json!({"name": "API_TOKEN", "value": "hunter2"}),
            json!({"arguments": {"name": "API_TOKEN"}, "omitted": ["value"]}),
        );
        check(mcp(), json!({"x".repeat(100): 1}), json!({"omitted": ["*"]}));
    }
}
