//! Drives `sayso replay`, with an empty environment and a temporary home. The commands here are text: none is run.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail the test")]

mod judging;
mod learning;
mod reading;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};

use crate::support::Home;

/// On no machine that runs these tests.
const PROJECT: &str = "/home/dev/gone-project";

impl Home {
    fn rows(&self, path: &str, rows: &[Value]) {
        self.write(path, &rows.iter().map(|row| format!("{row}\n")).collect::<String>());
    }

    /// Writes `calls.jsonl`. A session is a list of commands, in which an empty one begins a new task.
    fn sessions(&self, sessions: &[&[&str]]) {
        let mut rows = Vec::new();
        for (session, commands) in sessions.iter().enumerate() {
            for (task, commands) in commands.split(|command| command.is_empty()).enumerate() {
                rows.extend(commands.iter().map(|command| {
                    json!({"session": session, "task": task, "cwd": PROJECT, "tool": "Bash", "input": {"command": command}})
                }));
            }
        }
        self.rows("project/calls.jsonl", &rows);
    }

    /// The report's lines of one type.
    fn found(&self, arguments: &str, kind: &str) -> Vec<Value> {
        self.json(&format!("replay --json {arguments}"))
            .into_iter()
            .filter(|line| line["type"] == kind)
            .collect()
    }

    /// Compares some fields of the last line.
    #[track_caller]
    fn check(&self, arguments: &str, wanted: Value) -> Value {
        let total = self.json(&format!("replay --json {arguments}")).pop().unwrap();
        for (field, value) in wanted.as_object().unwrap() {
            assert_eq!(total[field], *value, "{field} in {total}");
        }
        total
    }
}

/// A row of Claude Code's, at `minute` past some hour.
fn claude(minute: u32, kind: &str, content: Value) -> Value {
    json!({"type": kind, "sessionId": "one", "cwd": PROJECT, "gitBranch": "work", "message": {"content": content},
        "timestamp": format!("2026-01-02T{:02}:{:02}:00Z", minute / 60, minute % 60)})
}

fn claude_runs(minute: u32, command: &str) -> Value {
    let call = json!({"type": "tool_use", "id": format!("call-{minute}"), "name": "Bash", "input": {"command": command}});
    claude(minute, "assistant", json!([call]))
}

/// Refuses the call of that minute.
fn claude_refused(minute: u32) -> Value {
    let result = json!({"type": "tool_result", "tool_use_id": format!("call-{minute}"), "is_error": true,
        "content": "The user doesn't want to proceed with this tool use."});
    claude(minute, "user", json!([result]))
}
