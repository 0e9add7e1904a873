//! Reads the end of a transcript. Its format is not promised, so unknown rows are skipped.

use std::path::{Path, PathBuf};

use crate::payload::rows_backwards;

/// A subagent's rows are in a file of its own, which only its last event names.
pub fn file(session_transcript: &Path, subagent: Option<&str>) -> PathBuf {
    match subagent {
        Some(id) => session_transcript.with_extension("").join(format!("subagents/agent-{id}.jsonl")),
        None => session_transcript.to_owned(),
    }
}

/// The agent's last text since the user's last message.
pub fn last_said(tail: &str) -> Option<String> {
    for row in rows_backwards(tail) {
        let content = &row["message"]["content"];
        let mut blocks = content.as_array().into_iter().flatten();
        match row["type"].as_str() {
            Some("assistant") => {
                if let Some(text) = blocks.rev().find_map(|block| block["text"].as_str()) {
                    return Some(text.trim().to_owned());
                }
            }
            Some("user") if row["isMeta"] != true && !blocks.any(|block| block["type"] == "tool_result") => {
                break;
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROMPT: &str = r#"{"type":"user","message":{"content":"Tidy up."}}"#;
    const TEXT: &str =
        r#"{"type":"assistant","message":{"content":[{"type":"text","text":"I will push."}]}}"#;
    const CALL: &str =
        r#"{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"text":"x"}}]}}"#;
    const RESULT: &str = r#"{"type":"user","message":{"content":[{"type":"tool_result"}]}}"#;

    #[test]
    fn only_text_of_the_current_turn_counts() {
        let check =
            |rows: &[&str], said: Option<&str>| assert_eq!(last_said(&rows.join("\n")).as_deref(), said);
        check(&[PROMPT, TEXT, CALL], Some("I will push."));
        check(
            &["cut off\"}", TEXT, CALL, RESULT, r#"{"type":"new"}"#, "[]", "{\"half"],
            Some("I will push."),
        );
        check(&[TEXT, PROMPT, CALL], None);
    }
}
