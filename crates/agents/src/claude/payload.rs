//! Reads Claude Code's hook payloads. Unknown fields are ignored.

use std::path::PathBuf;

use sayso_engine::Call;
use serde::Deserialize;
use serde_json::Value;

use super::{NAME, SETTINGS_FOLDER, questions, tools, transcript};
use crate::event::{MAX_DEPTH, MAX_NAME};
use crate::{Event, Finish, Guard, Happening, Hook, Proposal, Stage, Turn, UnreadablePayload};

/// The modes in which an `ask` is seen to raise both the terminal prompt and `PermissionRequest`.
const PROMPTING_MODES: [&str; 6] =
    ["default", "manual", "auto", "acceptEdits", "dontAsk", "bypassPermissions"];
/// The modes whose only guard is the prompt that Sayso replaces. Any other, such as `plan`, keeps its say.
const PLAIN_MODES: [&str; 4] = ["default", "manual", "acceptEdits", "bypassPermissions"];

#[derive(Deserialize)]
struct Payload {
    hook_event_name: EventName,
    session_id: String,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    prompt: Option<String>,
    prompt_id: Option<String>,
    agent_id: Option<String>,
    permission_mode: Option<String>,
    tool_name: Option<String>,
    tool_input: Option<Value>,
    tool_use_id: Option<String>,
    mcp_server: Option<McpServer>,
    #[serde(default)]
    tool_calls: Vec<BatchCall>,
    #[serde(default)]
    session_crons: Value,
}

#[derive(Deserialize, Clone, Copy)]
enum EventName {
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    PostToolBatch,
    UserPromptSubmit,
    Stop,
    SubagentStop,
    SessionStart,
    SessionEnd,
}

#[derive(Deserialize)]
struct McpServer {
    name: Option<String>,
}

#[derive(Deserialize)]
struct BatchCall {
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
}

pub fn read(payload: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
    let mut payload: Payload = serde_json::from_slice(payload)?;
    let cwd = payload.cwd.take().unwrap_or_else(|| hook.folder.into());
    if !cwd.is_absolute() {
        return Err(UnreadablePayload::RelativeFolder);
    }
    let lengths = [
        ("cwd", cwd.as_os_str().len()),
        ("session_id", payload.session_id.len()),
        ("prompt_id", payload.prompt_id.as_ref().map_or(0, String::len)),
        ("agent_id", payload.agent_id.as_ref().map_or(0, String::len)),
        ("tool_use_id", payload.tool_use_id.as_ref().map_or(0, String::len)),
    ];
    if let Some((field, _)) = lengths.into_iter().find(|(_, length)| *length > MAX_NAME) {
        return Err(UnreadablePayload::TooLong(field));
    }
    let start_folder = hook.path("CLAUDE_PROJECT_DIR").unwrap_or_else(|| cwd.clone());
    let scheduled = payload.scheduled();
    let happening = match payload.hook_event_name {
        EventName::PreToolUse => payload.proposal(Stage::Gate, cwd, hook)?,
        EventName::PermissionRequest => payload.proposal(Stage::Permission, cwd, hook)?,
        EventName::PostToolUse => payload.finish(true)?,
        EventName::PostToolUseFailure => payload.finish(false)?,
        // Denied calls are listed too, which is the only sign of a "no" at the terminal.
        EventName::PostToolBatch => {
            Happening::Finished(payload.tool_calls.drain(..).map(Finish::from).collect())
        }
        EventName::UserPromptSubmit => {
            Happening::Prompted(payload.prompt.take().filter(|text| !text.starts_with("<task-notification>")))
        }
        EventName::SubagentStop if payload.agent_id.is_none() => {
            return Err(UnreadablePayload::Missing("agent_id"));
        }
        EventName::Stop | EventName::SubagentStop => Happening::TurnOver,
        EventName::SessionStart => Happening::SessionStarted,
        EventName::SessionEnd => Happening::SessionOver,
    };
    Ok(Event {
        session: payload.session_id,
        turn: Turn { task: payload.prompt_id, subagent: payload.agent_id },
        start_folder,
        settings_folder: hook.path(SETTINGS_FOLDER),
        scheduled,
        happening,
    })
}

impl Payload {
    fn scheduled(&self) -> Vec<String> {
        let schedules = matches!(self.tool_name.as_deref(), Some("ScheduleWakeup" | "CronCreate"));
        let entries = self
            .session_crons
            .as_array()
            .into_iter()
            .flatten()
            .chain(self.tool_input.iter().filter(|_| schedules));
        entries.filter_map(|entry| entry["prompt"].as_str()).map(str::to_owned).collect()
    }

    fn take_tool(&mut self) -> Result<(String, Value), UnreadablePayload> {
        let tool = self.tool_name.take().ok_or(UnreadablePayload::Missing("tool_name"))?;
        Ok((tool, self.tool_input.take().ok_or(UnreadablePayload::Missing("tool_input"))?))
    }

    fn proposal(&mut self, stage: Stage, cwd: PathBuf, hook: &Hook) -> Result<Happening, UnreadablePayload> {
        let (tool, input) = self.take_tool()?;
        if depth(&input) > MAX_DEPTH {
            return Err(UnreadablePayload::TooDeep);
        }
        let server = self.mcp_server.take().and_then(|server| server.name);
        let action = tools::action(&tool, &input, server)?;
        let mode = self.permission_mode.as_deref();
        // Under `-p` an `ask` is a plain denial, and only the environment tells the two apart.
        let at_terminal = hook.variable("CLAUDE_CODE_SESSION_ATTENDED") == Some("1")
            && hook.variable("CLAUDE_CODE_ENTRYPOINT") == Some("cli");
        Ok(Happening::Proposed(Box::new(Proposal {
            question: questions::question(&tool, &input),
            transcript: self
                .transcript_path
                .as_ref()
                .map(|path| transcript::file(path, self.agent_id.as_deref())),
            call: Call { agent: NAME.into(), tool, cwd, action, input },
            agent_id: self.tool_use_id.take(),
            stage,
            attended: at_terminal && mode.is_some_and(|mode| PROMPTING_MODES.contains(&mode)),
            guard: match mode {
                Some("auto" | "dontAsk") => Guard::Review,
                Some(mode) if !PLAIN_MODES.contains(&mode) => Guard::Plan,
                _ => Guard::Prompt,
            },
        })))
    }

    fn finish(&mut self, succeeded: bool) -> Result<Happening, UnreadablePayload> {
        let (tool, input) = self.take_tool()?;
        let agent_id = self.tool_use_id.take();
        Ok(Happening::Finished(vec![Finish { agent_id, tool, input, succeeded: Some(succeeded) }]))
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

impl From<BatchCall> for Finish {
    fn from(call: BatchCall) -> Self {
        Self { agent_id: call.tool_use_id, tool: call.tool_name, input: call.tool_input, succeeded: None }
    }
}
