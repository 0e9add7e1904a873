//! Writes rules as a person would.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::{Conditions, Rule, Terms};

/// The conditions on one line of TOML.
impl fmt::Display for Conditions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&pairs(self).join(", "))
    }
}

/// As a rule has them, on one line.
impl fmt::Display for Terms {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .write_str(&Vec::from_iter(pairs(self).iter().map(|pair| format!("approval.{pair}"))).join(", "))
    }
}

impl Conditions {
    /// The conditions as lines of TOML.
    pub fn lines(&self) -> String {
        pairs(self).join("\n")
    }
}

impl Rule {
    /// Its name, or else what it says.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{} {}", self.outcome.name(), self.when))
    }
}

/// One `key = value` for each field, with dotted keys in place of tables.
pub fn pairs(table: &impl Serialize) -> Vec<String> {
    let mut pairs = Vec::new();
    collect("", &serde_json::to_value(table).unwrap_or_default(), &mut pairs);
    pairs
}

fn collect(prefix: &str, table: &Value, pairs: &mut Vec<String>) {
    for (name, field) in table.as_object().into_iter().flatten() {
        let path = format!("{prefix}{}", key(name));
        // An empty table is written out, for the reader to refuse.
        if field.as_object().is_some_and(|table| !table.is_empty()) {
            collect(&format!("{path}."), field, pairs);
        } else {
            pairs.push(format!("{path} = {}", value(field)));
        }
    }
}

pub fn key(name: &str) -> String {
    let is_bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'));
    if is_bare && !name.is_empty() { name.to_owned() } else { value(&name.into()) }
}

fn value(field: &Value) -> String {
    match field {
        Value::Object(_) => format!("{{ {} }}", pairs(field).join(", ")),
        Value::Array(list) => match list.as_slice() {
            [only] if !only.is_object() => value(only),
            _ => format!("[{}]", list.iter().map(value).collect::<Vec<_>>().join(", ")),
        },
        // JSON's strings are TOML's, but for this one character, and they stay on one line.
        scalar => scalar.to_string().replace('\u{7f}', "\\u007f"),
    }
}
