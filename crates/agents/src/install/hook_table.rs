//! Edits the `hooks` table of an agent's JSON settings in place, keeping every other byte.

use std::path::PathBuf;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};

pub const BOM: &str = "\u{feff}";

/// How an agent starts the hook.
#[derive(Debug, Clone)]
pub struct HookCommand {
    pub binary: PathBuf,
    /// Named in the command, so that a project's own environment cannot point the hook elsewhere.
    pub socket: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("it is not valid JSON: {0}")]
    Syntax(#[from] jsonc_parser::errors::ParseError),
    #[error("{0} should be {1}")]
    Shape(String, &'static str),
    #[error("{0} appears twice; merge the two")]
    Repeated(String),
    #[error("the path {0:?} cannot be written in a command")]
    Unquotable(String),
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

/// Adds one group for each event, after taking out any handlers that Sayso installed before.
pub fn add(settings: &str, agent: &str, handlers: &[(&str, Value)]) -> Result<String, SettingsError> {
    edit(&remove(settings, agent)?, |root| {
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
    let command = handler["command"].as_str().unwrap_or_default();
    ["", "'", "\""].iter().any(|quote| command.contains(&format!("/sayso-hook{quote} {agent} --socket ")))
}

/// The agent would read the second of two equal keys, and the editor changes the first.
fn only_once(object: &CstObject, key: &str) -> Result<(), SettingsError> {
    let count =
        object.properties().iter().filter(|field| field.decoded_name().as_deref() == Some(key)).count();
    if count > 1 { Err(SettingsError::Repeated(format!("\"{key}\""))) } else { Ok(()) }
}

fn edit(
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
    Ok(CstRootNode::parse(text.strip_prefix(BOM).unwrap_or(text), &options)?)
}

fn input_value(value: &Value) -> CstInputValue {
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
