//! Reads a policy's types from JSON. They go through the file's own reader, so the same is refused
//! in the same words: an unknown key, an empty list or table, and nesting that is too deep.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{Conditions, Document, Rule, render};

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&as_toml(deserializer)?).map_err(Error::custom)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = format!("[[rule]]\n{}", as_toml(deserializer)?);
        let mut document = Document::parse(&text).map_err(Error::custom)?;
        document.rules.pop().ok_or_else(|| Error::custom("this is not a rule"))
    }
}

impl<'de> Deserialize<'de> for Conditions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_toml(deserializer)?.parse().map_err(Error::custom)
    }
}

fn as_toml<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let mut table = Map::<String, Value>::deserialize(deserializer)?;
    // The API's schema lets an optional key be null.
    table.retain(|_, value| !value.is_null());
    Ok(render::pairs(&table).join("\n"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(rule: Value, expected: Result<&str, &str>) {
        match (serde_json::from_value::<Rule>(rule), expected) {
            (Ok(rule), Ok(title)) => assert_eq!(rule.title(), title),
            (Err(error), Err(words)) => assert!(error.to_string().contains(words), "{error}"),
            (found, _) => panic!("{found:?}, not {expected:?}"),
        }
    }

    #[test]
    fn json_is_read_as_the_file_is() {
        check(json!({ "outcome": "allow", "command": ["ls"], "why": null }), Ok("allow command = \"ls\""));
        check(
            json!({ "outcome": "ask", "argument": { "a.b": { "gt": 1.5 } } }),
            Ok("ask argument.\"a.b\".gt = 1.5"),
        );
        check(json!({ "outcome": "allow", "comand": "ls" }), Err("did you mean `command`?"));
        check(json!({ "outcome": "allow", "tool": "Bash", "command": [] }), Err("`command` is empty"));
        check(json!({ "outcome": "allow", "tool": "Bash", "not": {} }), Err("nothing in this"));
        check(json!({ "command": "ls" }), Err("no outcome"));
        let deep = (0..50).fold(json!({ "tool": "Bash" }), |inner, _| json!({ "not": inner }));
        check(json!({ "outcome": "ask", "not": deep }), Err("nested over 40 deep"));
    }
}
