//! Hides secrets in text that is stored or sent on. Best effort.
//!
//! A mask has the length of what it hides, so spans stay true. Shell syntax, paths and hosts stay readable.

mod shapes;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

/// Even inside a secret these show, in case it was none.
const SYNTAX: &[u8] = b";&|<>()$`\\";

/// `text` with each byte of a secret replaced by `*`.
pub fn mask(text: &str) -> Cow<'_, str> {
    hide(text, secrets(text))
}

/// Masks words that were taken out of `source`, where what stood before them may have shown them to be secret.
pub fn mask_excerpts<'a>(source: &str, excerpts: impl IntoIterator<Item = &'a mut String>) {
    let known = secrets(source);
    for excerpt in excerpts {
        let mut found = secrets(excerpt);
        let endings = known.iter().filter_map(|secret| excerpt.strip_suffix(source.get(secret.clone())?));
        found.extend(endings.map(str::len).min().map(|start| start..excerpt.len()));
        *excerpt = hide(excerpt, found).into_owned();
    }
}

/// Masks every string in `value`, and the whole of what a key names as a secret.
pub fn mask_json(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(masked) = mask(text) {
                *text = masked;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::Object(fields) => {
            let mut labels = ["name", "key"].iter().filter_map(|label| fields.get(*label)?.as_str());
            let holds_secret = labels.any(shapes::names_secret);
            for (key, field) in fields {
                // A number under a plural, as in `max_tokens`, is a count.
                let names_several =
                    key.strip_suffix(['s', 'S']).is_some_and(shapes::names_secret) && !field.is_number();
                if shapes::names_secret(key) || names_several || (holds_secret && key == "value") {
                    mask_whole(field);
                } else {
                    mask_json(field);
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Masks all in `value` that is not a path or an address.
pub fn mask_whole(value: &mut Value) {
    match value {
        Value::String(text) if values::is_location(text.as_bytes()) => mask_json(value),
        Value::String(text) => *text = "*".repeat(text.len()),
        Value::Number(number) => *value = "*".repeat(number.to_string().len()).into(),
        Value::Array(items) => items.iter_mut().for_each(mask_whole),
        Value::Object(fields) => fields.values_mut().for_each(mask_whole),
        Value::Null | Value::Bool(_) => {}
    }
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = shapes::tokens(text.as_bytes());
    found.extend(values::after_leads(text.as_bytes()));
    found
}

fn hide(text: &str, secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        let hidden = bytes[secret].iter_mut();
        hidden
            .filter(|byte| !byte.is_ascii_whitespace() && !SYNTAX.contains(byte))
            .for_each(|byte| *byte = b'*');
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}
