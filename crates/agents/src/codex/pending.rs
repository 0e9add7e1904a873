//! The calls that the model has made and Codex has yet to finish. The transcript has what hooks are not told.

use std::path::Path;

use sayso_engine::{Action, Call, folded};
use serde_json::{Value, json};

use super::transcript::this_turn;
use super::{NAME, script, tools};
use crate::Proposal;

const SHELL: &str = "exec_command";
const PATCH: &str = "apply_patch";
const STILL_RUNNING: &str = "Script running with cell ID";

#[derive(Default)]
struct Pending {
    /// In order.
    calls: Vec<Made>,
    /// A script also makes calls that cannot be read.
    has_unread: bool,
    /// Such a script speaks of leaving the sandbox.
    unread_may_leave: bool,
    /// The turn's settings.
    context: Value,
}

/// A call as the model wrote it.
struct Made {
    tool: String,
    input: Value,
    /// Its hook starts only when the call before it is over.
    waits_its_turn: bool,
}

/// Notes whether a command leaves the sandbox, where the transcript tells. Says whether that changed the call.
pub fn refine(proposal: &mut Proposal, tail: &str) -> bool {
    let Action::Shell { command, unsandboxed } = &mut proposal.call.action else { return false };
    let pending = Pending::read(tail);
    let same = Vec::from_iter(
        pending.calls.iter().filter(|made| made.tool == SHELL && made.input["cmd"] == **command),
    );
    let leaving = same.iter().find(|made| made.leaves_sandbox());
    // Under another policy, a command that is approved and then fails runs again with no sandbox.
    let policy = &pending.context["approval_policy"];
    let is_retried = policy.as_str().is_some_and(|policy| !matches!(policy, "on-request" | "never"));
    let stays = !same.is_empty() && !pending.has_unread && policy == "on-request";
    let before = *unsandboxed;
    if leaving.is_some() || is_retried || (same.is_empty() && pending.unread_may_leave) {
        *unsandboxed = true;
        let given = leaving.and_then(|made| made.input["justification"].as_str());
        proposal.justification = proposal.justification.take().or(given.map(Into::into));
    } else if stays && proposal.justification.is_none() && proposal.call.tool == "Bash" {
        *unsandboxed = false;
    }
    *unsandboxed != before
}

pub fn later_calls(proposal: &Proposal, tail: &str) -> Vec<Call> {
    let pending = Pending::read(tail);
    let root = pending.context["cwd"].as_str().map_or(proposal.call.cwd.as_path(), Path::new);
    let calls = pending.calls.iter().filter_map(|made| Some((made.as_hooked(root)?, made.waits_its_turn)));
    let later = calls.skip_while(|(call, _)| call.input != proposal.call.input).skip(1);
    later.filter_map(|(call, waits)| waits.then_some(call)).collect()
}

impl Pending {
    fn read(tail: &str) -> Self {
        let (mut pending, mut over, mut open) = (Self::default(), Vec::new(), Vec::new());
        for item in this_turn(tail) {
            match item["type"].as_str() {
                Some("function_call_output" | "custom_tool_call_output") => {
                    let output = item["output"][0]["text"].as_str().or(item["output"].as_str());
                    if !output.is_some_and(|text| text.starts_with(STILL_RUNNING)) {
                        over.push(item["call_id"].clone());
                    }
                }
                Some("function_call" | "custom_tool_call") if !over.contains(&item["call_id"]) => {
                    open.push(item)
                }
                None if pending.context.is_null() && !item["approval_policy"].is_null() => {
                    pending.context = item
                }
                _ => {}
            }
        }
        open.iter().rev().for_each(|item| pending.add(item));
        pending
    }

    fn add(&mut self, item: &Value) {
        let tool = item["name"].as_str().unwrap_or_default();
        if let ("exec", Some(code)) = (tool, item["input"].as_str()) {
            let (calls, waits_its_turn) = (script::calls(code), !code.contains("Promise."));
            if calls.contains(&None) {
                self.has_unread = true;
                self.unread_may_leave |= code.contains("require_escalated");
            }
            let made = calls.into_iter().flatten().map(|(tool, input)| Made { tool, input, waits_its_turn });
            return self.calls.extend(made);
        }
        let arguments = item["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
        let input = arguments.unwrap_or_else(|| item["input"].clone());
        self.calls.push(Made { tool: tool.into(), input, waits_its_turn: tool == PATCH });
    }
}

impl Made {
    fn leaves_sandbox(&self) -> bool {
        self.input.get("sandbox_permissions").is_some_and(|asked| !asked.is_null() && asked != "use_default")
    }

    /// As its own event will give it, once refined.
    fn as_hooked(&self, root: &Path) -> Option<Call> {
        let (tool, command) = match self.tool.as_str() {
            SHELL => ("Bash", self.input["cmd"].as_str()?),
            PATCH => (PATCH, self.input.as_str()?),
            _ => return None,
        };
        let input = json!({"command": command});
        let mut action = tools::action(tool, &input).ok()?;
        if let Action::Shell { unsandboxed, .. } = &mut action {
            *unsandboxed = self.leaves_sandbox();
        }
        let cwd = folded(root, self.input["workdir"].as_str().unwrap_or_default());
        Some(Call { agent: NAME.into(), tool: tool.into(), cwd, action, input })
    }
}
