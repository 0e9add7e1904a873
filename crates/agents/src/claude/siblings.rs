//! Finds the other calls of a reply in the transcript, since Claude's hooks show them one at a time.

use sayso_engine::{Call, folded};
use serde_json::Value;

use super::tools;
use crate::Proposal;

pub fn later_calls(proposal: &Proposal, tail: &str) -> Vec<Call> {
    let Some(id) = proposal.agent_id.as_deref() else { return Vec::new() };
    let rows =
        tail.lines().skip_while(|line| !line.contains(id)).filter_map(|line| serde_json::from_str(line).ok());
    let (mut reply, mut calls) = (None, Vec::new());
    for row in rows.filter(|row: &Value| row["type"] == "assistant") {
        let message = &row["message"];
        for block in
            message["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "tool_use")
        {
            if block["id"] == id {
                reply = message["id"].as_str().map(str::to_owned);
            } else if reply.as_ref().is_some_and(|reply| message["id"] == *reply) {
                calls.extend(call(&proposal.call, block));
            }
        }
    }
    calls
}

/// The transcript has what the model wrote. Claude tidies that before the hook sees it.
fn call(first: &Call, block: &Value) -> Option<Call> {
    let (tool, mut input) = (block["name"].as_str()?, block["input"].as_object()?.clone());
    if matches!(tool, "Read" | "Write" | "Edit") {
        let path = input.get_mut("file_path")?;
        *path = folded(&first.cwd, path.as_str()?).to_str()?.into();
    }
    if tool == "Edit" {
        input.entry("replace_all").or_insert(false.into());
    }
    let input = Value::Object(input);
    let action = tools::action(tool, &input, None).ok()?;
    Some(Call { agent: first.agent.clone(), tool: tool.into(), cwd: first.cwd.clone(), action, input })
}
