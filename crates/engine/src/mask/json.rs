//! Hides secrets in JSON, where a key or a neighbour can say what a value is.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::shapes::names_secret;
use super::{mask, values};

/// Masks every string and key in `value`, and the whole of what a key names as a secret.
pub fn mask_json(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(masked) = mask(text) {
                *text = masked;
            }
        }
        Value::Array(items) => mask_list(items),
        Value::Object(fields) => mask_fields(fields),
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
        Value::Object(fields) => {
            fields.values_mut().for_each(mask_whole);
            mask_keys(fields);
        }
        Value::Null | Value::Bool(_) => {}
    }
}

/// A list of texts may be a command's words, or a header's name and value.
fn mask_list(items: &mut [Value]) {
    let Some(words) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else {
        return items.iter_mut().for_each(mask_json);
    };
    let is_header = matches!(words[..], [name, _] if names_secret(name) && name.contains(char::is_uppercase));
    let line = words.join(" ");
    let (line, mut start) = (mask(&line), 0);
    for item in items.iter_mut() {
        let end = start + item.as_str().map_or(0, str::len);
        // Also alone, since the quotes of one word may have misled the reading of the next.
        mask_json(item);
        if let (Some(alone), Some(in_line)) = (item.as_str(), line.as_bytes().get(start..end)) {
            let both = alone.bytes().zip(in_line).map(|(own, other)| if *other == b'*' { b'*' } else { own });
            *item = String::from_utf8_lossy(&Vec::from_iter(both)).into();
        }
        start = end + 1;
    }
    items.iter_mut().skip(1).filter(|_| is_header).for_each(mask_whole);
}

fn mask_fields(fields: &mut Map<String, Value>) {
    // Also as in `Name` and `ParameterValue`.
    let ends_in = |key: &str, ending: &str| {
        key.len()
            .checked_sub(ending.len())
            .and_then(|at| key.get(at..))
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    let labels = fields.iter().filter(|(key, _)| ends_in(key, "name") || ends_in(key, "key"));
    let holds_secret = labels.filter_map(|(_, label)| label.as_str()).any(names_secret);
    for (key, field) in fields.iter_mut() {
        // A number under a plural, as in `max_tokens`, is a count.
        let names_several = key.strip_suffix(['s', 'S']).is_some_and(names_secret) && !field.is_number();
        let is_login = key == "auth" && field.as_str().is_some_and(|text| !values::is_words(text.as_bytes()));
        if names_secret(key) || names_several || is_login || (holds_secret && ends_in(key, "value")) {
            mask_whole(field);
        } else {
            mask_json(field);
        }
    }
    mask_keys(fields);
}

fn mask_keys(fields: &mut Map<String, Value>) {
    if fields.keys().any(|key| matches!(mask(key), Cow::Owned(_))) {
        let numbered = std::mem::take(fields).into_iter().enumerate();
        // The number keeps two keys apart that look alike once masked.
        fields.extend(numbered.map(|(place, (key, field))| match mask(&key) {
            Cow::Owned(masked) => (format!("{masked} ({})", place + 1), field),
            Cow::Borrowed(_) => (key, field),
        }));
    }
}
