//! The headers in which a modern HTTP request repeats parts of its body. Only the body is judged, so a
//! header that says something else is refused.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use crate::strict::Message;
use crate::tools::Tools;

/// Marks an argument, in a tool's schema, that travels in a header too.
pub const MARK: &str = "x-mcp-header";
pub const VERSION: &str = "mcp-protocol-version";
pub const SESSION: &str = "mcp-session-id";
const ENCODED: (&str, &str) = ("=?base64?", "?=");

/// The headers that go with `message`.
pub fn headers(message: &Message, tools: &Tools) -> HeaderMap {
    let header = |(name, value): (String, Value)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(encode(text(&value)?)).ok()?))
    };
    let version = (VERSION.to_owned(), message.version().into());
    repeated(message, tools).into_iter().chain([version]).filter_map(header).collect()
}

/// With `demands_all`, a missing header is a fault too. Otherwise that is left to the server.
pub fn check(message: &Message, tools: &Tools, headers: &HeaderMap, demands_all: bool) -> Result<(), String> {
    let version = message.version().map(|version| (VERSION.to_owned(), version.into()));
    for (name, value) in repeated(message, tools).into_iter().chain(version) {
        let agrees = |given: &HeaderValue| match (given.to_str().ok().and_then(decode), &value) {
            (Some(given), Value::Number(number)) => given.parse().ok() == number.as_f64(),
            (given, _) => given.is_some() && given == text(&value),
        };
        if !headers.get_all(&name).iter().all(agrees) {
            return Err(format!("the header {name} does not match the body"));
        } else if demands_all && text(&value).is_some() && !headers.contains_key(&name) {
            return Err(format!("the header {name} is missing"));
        }
    }
    Ok(())
}

/// Each header's name, and what the body has for it.
fn repeated(message: &Message, tools: &Tools) -> Vec<(String, Value)> {
    let mut repeated = vec![("mcp-method".to_owned(), message.method.as_deref().into())];
    let naming = match message.method.as_deref() {
        Some("tools/call" | "prompts/get") => Some("name"),
        Some("resources/read") => Some("uri"),
        Some("tasks/get" | "tasks/update" | "tasks/cancel") => Some("taskId"),
        _ => None,
    };
    repeated.extend(naming.map(|key| ("mcp-name".to_owned(), message.params[key].clone())));
    let tool = message.params["name"].as_str().filter(|_| message.is_call());
    if let Some(schema) = tool.and_then(|tool| tools.schema_with_headers(tool)) {
        marked(&schema, &message.params["arguments"], &mut repeated);
    }
    repeated
}

fn marked(schema: &Value, value: &Value, found: &mut Vec<(String, Value)>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(header) = property[MARK].as_str() {
            found.push((format!("mcp-param-{}", header.to_lowercase()), value[name].clone()));
        }
        marked(property, &value[name], found);
    }
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

fn encode(text: String) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && text.trim() == text;
    if is_plain && inside_marks(&text).is_none() {
        return text;
    }
    [ENCODED.0, &STANDARD.encode(text), ENCODED.1].concat()
}

fn decode(header: &str) -> Option<String> {
    let Some(encoded) = inside_marks(header) else { return Some(header.to_owned()) };
    String::from_utf8(STANDARD.decode(encoded).ok()?).ok()
}

fn inside_marks(text: &str) -> Option<&str> {
    text.strip_prefix(ENCODED.0)?.strip_suffix(ENCODED.1)
}
