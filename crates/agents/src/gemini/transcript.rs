//! Reads the end of a transcript. A message is written again whenever it changes, so its last row counts.

use sayso_engine::Call;
use serde_json::Value;

use super::{NAME, tools};
use crate::Proposal;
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

/// The calls of the model's last reply, unless their results have gone back to it.
fn open_calls(tail: &str) -> Vec<Value> {
    let last = rows_backwards(tail).find(|row| row["type"] == "gemini" || row["type"] == "user");
    last.and_then(|row| row["toolCalls"].as_array().cloned()).unwrap_or_default()
}

/// After Esc, Gemini takes no new message until the hook has ended.
pub fn is_cancelled(tail: &str) -> bool {
    let calls = open_calls(tail);
    let is_over = |call: &Value| matches!(call["status"].as_str(), Some("cancelled" | "success" | "error"));
    calls.iter().all(is_over) && calls.iter().any(|call| call["status"] == "cancelled")
}

/// Only changes to files, since the hooks of other calls run side by side.
pub fn later_calls(Proposal { call: first, .. }: &Proposal, tail: &str) -> Vec<Call> {
    // A shell call's own folder hides the one that the others start from.
    if first.input.get("dir_path").is_some() {
        return Vec::new();
    }
    let calls = open_calls(tail);
    let later =
        calls.iter().skip_while(|call| call["name"] != first.tool || call["args"] != first.input).skip(1);
    let changes = later.filter_map(|call| {
        let (tool, input) =
            (call["name"].as_str().filter(|tool| ["write_file", "replace"].contains(tool))?, &call["args"]);
        let (action, cwd) = tools::action(tool, input, &first.cwd).ok()?;
        Some(Call { agent: NAME.into(), tool: tool.into(), cwd, action, input: input.clone() })
    });
    changes.collect()
}
