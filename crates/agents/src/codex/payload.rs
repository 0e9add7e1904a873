//! Reads Codex's hook payloads.

use std::path::{Path, PathBuf};

use sayso_engine::{Action, Call};
use serde::Deserialize;

use super::{NAME, SETTINGS_FOLDER, tools};
use crate::{Event, Finish, Guard, Happening, Hook, Proposal, Stage, Turn, UnreadablePayload};

type Payload = crate::payload::Payload<EventName>;

#[derive(Deserialize, Clone, Copy)]
enum EventName {
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    UserPromptSubmit,
    Stop,
    Interrupt,
    SubagentStart,
    SubagentStop,
    SessionStart,
    SessionEnd,
}

pub fn read(bytes: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
    let (mut payload, cwd) = Payload::read(bytes, hook)?;
    // In a call `cwd` is the model's own choice. The hook always starts where the session did.
    let is_call = payload.tool_name.is_some() && Path::new(hook.folder).is_absolute();
    let start_folder = if is_call { hook.folder.into() } else { cwd.clone() };
    let happening = match payload.hook_event_name {
        EventName::PreToolUse => proposal(&mut payload, Stage::Gate, cwd)?,
        EventName::PermissionRequest => proposal(&mut payload, Stage::Permission, cwd)?,
        // It does not say how a command exited.
        EventName::PostToolUse => {
            let (tool, input) = payload.take_tool()?;
            let agent_id = payload.tool_use_id.take();
            Happening::Finished(vec![Finish { agent_id, tool, input, succeeded: Some(true) }])
        }
        EventName::UserPromptSubmit => Happening::Prompted(payload.prompt.take()),
        EventName::SubagentStop if payload.agent_id.is_none() => {
            return Err(UnreadablePayload::Missing("agent_id"));
        }
        EventName::Stop | EventName::SubagentStop | EventName::Interrupt => Happening::TurnOver,
        EventName::SubagentStart => Happening::Finished(Vec::new()),
        EventName::SessionStart => Happening::SessionStarted,
        EventName::SessionEnd => Happening::SessionOver,
    };
    Ok(Event {
        session: payload.session_id,
        turn: Turn { task: payload.prompt_id, subagent: payload.agent_id },
        start_folder,
        settings_folder: hook.path(SETTINGS_FOLDER),
        scheduled: Vec::new(),
        happening,
    })
}

fn proposal(payload: &mut Payload, stage: Stage, cwd: PathBuf) -> Result<Happening, UnreadablePayload> {
    let (tool, input) = payload.take_tool()?;
    let mut action = tools::action(&tool, &input)?;
    // Its prompt looks the same whether or not the command is to leave the sandbox.
    if let Action::Shell { unsandboxed, .. } = &mut action {
        *unsandboxed = stage == Stage::Permission;
    }
    Ok(Happening::Proposed(Box::new(Proposal {
        agent_id: payload.tool_use_id.take(),
        stage,
        guard: Guard::Prompt,
        transcript: payload.transcript_path.take(),
        ..Proposal::plain(Call { agent: NAME.into(), tool, cwd, action, input })
    })))
}
