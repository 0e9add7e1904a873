//! A tool's arguments as the record shows them: short, and with secrets masked.

use sayso_engine::mask::mask_json;
use serde_json::{Map, Value};

const MAX_VALUES: usize = 100;
const KEY_BYTES: usize = 64;
const TEXT_BYTES: usize = 200;
const ALL_TEXT_BYTES: usize = 2048;
/// More than is kept, so that a secret is still recognised where the cut goes through it.
const MASKED_BYTES: usize = 1024;
const CUT: &str = "…";

pub fn of(input: &Value) -> Map<String, Value> {
    let mut glimpse = head(input, &mut { MAX_VALUES });
    mask_json(&mut glimpse);
    shorten(&mut glimpse, &mut { ALL_TEXT_BYTES });
    match glimpse {
        Value::Object(fields) => fields,
        cut => Map::from_iter([(CUT.to_owned(), cut)]),
    }
}

/// An object keeps all its keys or none, since one field can say that another is a secret.
fn head(value: &Value, room: &mut usize) -> Value {
    match value {
        Value::String(text) => text[..text.floor_char_boundary(MASKED_BYTES)].into(),
        Value::Array(items) => {
            let kept = items.len().min(*room / 2);
            *room -= kept;
            let rest = (kept < items.len()).then(|| CUT.into());
            items[..kept].iter().map(|item| head(item, room)).chain(rest).collect()
        }
        Value::Object(fields) if fields.len() > *room || fields.keys().any(|key| key.len() > KEY_BYTES) => {
            CUT.into()
        }
        Value::Object(fields) => {
            *room -= fields.len();
            fields.iter().map(|(key, field)| (key.clone(), head(field, room))).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

fn shorten(value: &mut Value, room: &mut usize) {
    match value {
        Value::String(text) => {
            let kept = text.floor_char_boundary(TEXT_BYTES.min(*room));
            *room -= kept;
            if kept < text.len() {
                text.replace_range(kept.., CUT);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| shorten(item, room)),
        Value::Object(fields) => fields.values_mut().for_each(|field| shorten(field, room)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_glimpse_is_masked_before_it_is_cut() {
        let wide: Value = (0..1000).map(|number| (number.to_string(), number)).collect();
        let padding = " ".repeat(TEXT_BYTES - 5);
        let cases = [
            (
                json!({"to": "me", "login": {"password": "abc"}}),
                json!({"to": "me", "login": {"password": "***"}}),
            ),
            (
                json!({"body": format!("{padding}ghp_{}", "a1".repeat(999))}),
                json!({"body": format!("{padding}*****…")}),
            ),
            (json!({"wide": wide}), json!({"wide": "…"})),
            (wide, json!({"…": "…"})),
        ];
        for (input, glimpse) in cases {
            assert_eq!(Value::Object(of(&input)), glimpse);
        }
        assert!(json!(of(&json!({"rows": vec![vec!["text"; 500]; 500]}))).to_string().len() < 1000);
    }
}
