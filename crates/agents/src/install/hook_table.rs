//! Edits the `hooks` table of an agent's JSON settings in place, keeping every other byte.

use std::path::PathBuf;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use sayso_engine::handwritten;
use serde_json::{Value, json};

use super::SettingsError;

pub const BOM: &str = "\u{feff}";

/// Longer than any deadline, so that the gate always answers before the agent gives up.
pub const WAIT_SECONDS: u32 = 24 * 60 * 60;
pub const NOTICE_SECONDS: u32 = 10;

/// How an agent starts the hook.
#[derive(Debug, Clone)]
pub struct HookCommand {
    pub binary: PathBuf,
    /// Named in the command, so that a project's own environment cannot point the hook elsewhere.
    pub socket: PathBuf,
}

/// One hook in a table.
#[derive(Debug, Clone)]
pub struct Handler {
    pub event: String,
    /// The index of its group among the event's, and its own in the group.
    pub position: (usize, usize),
    pub matcher: Option<String>,
    pub fields: Value,
}

impl Handler {
    pub fn command(&self) -> &str {
        self.fields["command"].as_str().unwrap_or_default()
    }

    pub fn is_ours(&self, agent: &str) -> bool {
        is_our_command(self.command(), agent)
    }
}

impl HookCommand {
    pub(crate) fn line(&self, agent: &str) -> Result<String, SettingsError> {
        let [binary, socket] = [&self.binary, &self.socket].map(|path| {
            quote(path.to_str().ok_or_else(|| SettingsError::Unquotable(path.display().to_string()))?)
        });
        Ok(format!("{} {agent} --socket {}", binary?, socket?))
    }
}

pub fn quote(word: &str) -> Result<String, SettingsError> {
    shlex::try_quote(word).map(Into::into).map_err(|_| SettingsError::Unquotable(word.into()))
}

/// Shell code that runs `line` and passes on a whole answer, else runs `otherwise` and exits with 2.
/// Agents run the tool when a hook prints anything else. It adds no single quote and no backslash.
pub fn fail_closed(line: &str, otherwise: &str) -> String {
    format!(
        r#"sayso_said=$({line}); sayso_code=$?; case $sayso_code$sayso_said in [02]"{{"*"}}") printf %s "$sayso_said"; exit $sayso_code;; esac; {otherwise}; exit 2"#
    )
}

/// A hook that may wait for a person, and that blocks the call if it fails. Claude Code and Codex write it alike.
pub(crate) fn waiting(command: String) -> Value {
    json!({"type": "command", "command": command, "timeout": WAIT_SECONDS, "onFailure": "block", "statusMessage": "Waiting for Sayso"})
}

/// What the model is told when the hook itself cannot answer. It has no character that a shell reads.
pub fn broken_hook(agent: &str) -> String {
    format!(
        "Sayso denied this, because sayso-hook is missing or crashed. Ask the user to reinstall Sayso and run \
         sayso install {agent}, or to remove the sayso-hook entries from your settings."
    )
}

pub fn value(text: &str) -> Result<Value, SettingsError> {
    Ok(parse(text)?.value().and_then(|value| value.to_serde_value()).unwrap_or_default())
}

pub fn handlers(settings: &Value) -> Vec<Handler> {
    let mut found = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for (index, group) in groups.as_array().into_iter().flatten().enumerate() {
            let listed = group["hooks"].as_array().into_iter().flatten().enumerate();
            found.extend(listed.map(|(place, fields)| Handler {
                event: event.clone(),
                position: (index, place),
                matcher: group["matcher"].as_str().map(Into::into),
                fields: fields.clone(),
            }));
        }
    }
    found
}

/// Adds one group for each event, after those that are there.
pub fn add(settings: &str, handlers: &[(&str, Value)]) -> Result<String, SettingsError> {
    edit(settings, |root| {
        let top = root
            .object_value_or_create()
            .ok_or_else(|| SettingsError::Shape("the file".into(), "an object"))?;
        only_once(&top, "hooks")?;
        let table = top
            .object_value_or_create("hooks")
            .ok_or_else(|| SettingsError::Shape("\"hooks\"".into(), "an object"))?;
        for (event, handler) in handlers {
            only_once(&table, event)?;
            let groups = table.array_value_or_create(event);
            let groups = groups.ok_or_else(|| SettingsError::Shape(format!("\"{event}\""), "a list"))?;
            groups.append(input_value(&json!({"hooks": [handler]})));
        }
        Ok(())
    })
}

/// Takes out Sayso's handlers, and each group, event or table that held nothing else.
pub fn remove(settings: &str, agent: &str) -> Result<String, SettingsError> {
    edit(settings, |root| {
        let Some(property) = root.object_value().and_then(|top| top.get("hooks")) else { return Ok(()) };
        let Some(table) = property.object_value() else { return Ok(()) };
        let events = table.properties();
        let mut left = events.len();
        for event in events {
            if event.array_value().is_some_and(|groups| empties(&groups, |group| empties_group(group, agent)))
            {
                event.remove();
                left -= 1;
                if left == 0 {
                    property.remove();
                    break;
                }
            }
        }
        Ok(())
    })
}

/// Makes `section.key` true, unless it is set.
pub fn pin_true(settings: &str, section: &str, key: &str) -> Result<String, SettingsError> {
    edit(settings, |root| {
        let table = root.object_value().and_then(|top| top.object_value_or_create(section));
        let table = table.ok_or_else(|| SettingsError::Shape(format!("\"{section}\""), "an object"))?;
        if table.get(key).is_none() {
            table.append(key, CstInputValue::Bool(true));
        }
        Ok(())
    })
}

fn empties_group(group: &CstNode, agent: &str) -> bool {
    let handlers = group.as_object().and_then(|group| group.array_value("hooks"));
    handlers.is_some_and(|handlers| empties(&handlers, |handler| is_ours(handler, agent)))
}

/// Removes the elements that `goes` picks, and says whether that took the last one.
fn empties(list: &CstArray, goes: impl Fn(&CstNode) -> bool) -> bool {
    let (going, staying): (Vec<_>, Vec<_>) = list.elements().into_iter().partition(goes);
    let emptied = !going.is_empty() && staying.is_empty();
    going.into_iter().for_each(CstNode::remove);
    emptied
}

fn is_ours(handler: &CstNode, agent: &str) -> bool {
    let handler = handler.to_serde_value().unwrap_or_default();
    is_our_command(handler["command"].as_str().unwrap_or_default(), agent)
}

pub fn is_our_command(command: &str, agent: &str) -> bool {
    ["", "'", "\""].iter().any(|quote| command.contains(&format!("/sayso-hook{quote} {agent} --socket ")))
}

/// The agent would read the second of two equal keys, and the editor changes the first.
pub fn only_once(object: &CstObject, key: &str) -> Result<(), SettingsError> {
    let count =
        object.properties().iter().filter(|field| field.decoded_name().as_deref() == Some(key)).count();
    if count > 1 { Err(SettingsError::Repeated(format!("\"{key}\""))) } else { Ok(()) }
}

pub fn edit(
    text: &str,
    change: impl FnOnce(&CstRootNode) -> Result<(), SettingsError>,
) -> Result<String, SettingsError> {
    let root = parse(text)?;
    change(&root)?;
    Ok(format!("{}{root}", if text.starts_with(BOM) { BOM } else { "" }))
}

fn parse(text: &str) -> Result<CstRootNode, SettingsError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let text = text.strip_prefix(BOM).unwrap_or(text);
    CstRootNode::parse(text, &options).map_err(|error| {
        SettingsError::Json(handwritten::syntax_error(&error.to_string(), text, error.range().start))
    })
}

/// What editors take in `text`, and a strict reader of JSON has stopped at with `error`.
pub fn beyond_json(text: &str, error: &serde_json::Error) -> &'static str {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let stop = line.get(error.column().saturating_sub(1)..).and_then(|rest| rest.chars().next());
    stop.and_then(handwritten::lookalike).unwrap_or("a comment or a trailing comma")
}

pub fn input_value(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input_value).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, field)| (key.clone(), input_value(field))).collect(),
        ),
    }
}
