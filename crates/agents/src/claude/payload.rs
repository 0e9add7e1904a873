//! Reads Claude Code's hook payloads. Unknown fields are ignored.

use std::path::PathBuf;

use sayso_engine::Call;
use serde::Deserialize;
use serde_json::Value;

use super::{NAME, SETTINGS_FOLDER, questions, tools, transcript};
use crate::{Event, Finish, Guard, Happening, Hook, Proposal, Stage, Turn, UnreadablePayload};

/// The modes in which an `ask` is seen to raise both the terminal prompt and `PermissionRequest`.
const PROMPTING_MODES: [&str; 6] =
    ["default", "manual", "auto", "acceptEdits", "dontAsk", "bypassPermissions"];
/// The modes whose only guard is the prompt that Sayso replaces. Any other, such as `plan`, keeps its say.
const PLAIN_MODES: [&str; 4] = ["default", "manual", "acceptEdits", "bypassPermissions"];

type Payload = crate::payload::Payload<EventName>;

/// The fields that only Claude sends.
#[derive(Deserialize)]
struct Own {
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

pub fn read(bytes: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
    let (mut payload, cwd) = Payload::read(bytes, hook)?;
    let start_folder = hook.path("CLAUDE_PROJECT_DIR").unwrap_or_else(|| cwd.clone());
    let scheduled = payload.scheduled(bytes)?;
    let happening = match payload.hook_event_name {
        EventName::PreToolUse => payload.proposal(Stage::Gate, cwd, bytes, hook)?,
        EventName::PermissionRequest => payload.proposal(Stage::Permission, cwd, bytes, hook)?,
        EventName::PostToolUse => payload.finish(true)?,
        EventName::PostToolUseFailure => payload.finish(false)?,
        // Denied calls are listed too, which is the only sign of a "no" at the terminal.
        EventName::PostToolBatch => {
            let own: Own = serde_json::from_slice(bytes)?;
            Happening::Finished(own.tool_calls.into_iter().map(Finish::from).collect())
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
    fn scheduled(&self, bytes: &[u8]) -> Result<Vec<String>, UnreadablePayload> {
        let crons = match self.hook_event_name {
            EventName::Stop | EventName::SubagentStop => serde_json::from_slice::<Own>(bytes)?.session_crons,
            _ => Value::Null,
        };
        let schedules = matches!(self.tool_name.as_deref(), Some("ScheduleWakeup" | "CronCreate"));
        let entries =
            crons.as_array().into_iter().flatten().chain(self.tool_input.iter().filter(|_| schedules));
        Ok(entries.filter_map(|entry| entry["prompt"].as_str()).map(str::to_owned).collect())
    }

    fn proposal(
        &mut self,
        stage: Stage,
        cwd: PathBuf,
        bytes: &[u8],
        hook: &Hook,
    ) -> Result<Happening, UnreadablePayload> {
        let (tool, input) = self.take_tool()?;
        let server = match tool.starts_with("mcp__") {
            true => serde_json::from_slice::<Own>(bytes)?.mcp_server.and_then(|server| server.name),
            false => None,
        };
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
            pass: None,
            justification: None,
            repeats: false,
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

impl From<BatchCall> for Finish {
    fn from(call: BatchCall) -> Self {
        Self { agent_id: call.tool_use_id, tool: call.tool_name, input: call.tool_input, succeeded: None }
    }
}
