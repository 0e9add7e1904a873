//! Reads the end of a transcript.

use serde_json::Value;

use crate::payload::rows_backwards;

/// What the rows of the current turn hold, last first.
pub fn this_turn(tail: &str) -> impl Iterator<Item = Value> {
    rows_backwards(tail)
        .filter_map(|mut row| row.get_mut("payload").map(Value::take))
        .take_while(|item| item["type"] != "task_started")
}

/// The agent's last text in this turn, or else the summary of its reasoning.
pub fn last_said(tail: &str) -> Option<String> {
    let last_text = |blocks: &Value| Some(blocks.as_array()?.last()?["text"].as_str()?.trim().to_owned());
    let mut reasoning = None;
    for item in this_turn(tail) {
        match item["type"].as_str() {
            Some("message") if item["role"] == "assistant" => return last_text(&item["content"]),
            Some("reasoning") => reasoning = reasoning.or_else(|| last_text(&item["summary"])),
            _ => {}
        }
    }
    reasoning
}
