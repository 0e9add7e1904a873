//! Reads the end of a transcript. A message is written again whenever it changes, so its last row counts.

use serde_json::Value;

use crate::payload::rows_backwards;

/// The model's rows since the user's last message, last first.
fn this_turn(tail: &str) -> impl Iterator<Item = Value> {
    let is_prompt = |row: &Value| row["type"] == "user" && row["content"][0]["text"].is_string();
    rows_backwards(tail).take_while(move |row| !is_prompt(row)).filter(|row| row["type"] == "gemini")
}

/// The agent's last text in this turn, or its last thought.
pub fn last_said(tail: &str) -> Option<String> {
    this_turn(tail).find_map(|row| {
        let thought =
            row["thoughts"].as_array().and_then(|thoughts| thoughts.last()?["description"].as_str());
        let texts = row["content"].as_str().into_iter().chain(thought);
        texts.map(str::trim).find(|text| !text.is_empty()).map(str::to_owned)
    })
}
