//! Reads Codex's hook payloads.

use std::path::{Path, PathBuf};

use sayso_engine::{Action, Call};
use serde::Deserialize;

use super::{NAME, SETTINGS_FOLDER, tools};
use crate::event::MAX_NAME;
use crate::payload::Arguments;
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

#[derive(Deserialize)]
struct Inner {
    parent_tool_use_id: Option<String>,
}

pub fn read(bytes: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
    let (mut payload, cwd) = Payload::read(bytes, hook)?;
    // In a call `cwd` is the model's own choice. The hook always starts where the session did.
    let is_call = payload.tool_name.is_some() && Path::new(hook.folder).is_absolute();
    let start_folder = if is_call { hook.folder.into() } else { cwd.clone() };
    // A patch in a shell call comes again as a call of its own, and only that one is reported as over.
    let mut repeats = false;
    if payload.tool_name.as_deref() == Some("apply_patch")
        && let Inner { parent_tool_use_id: Some(outer) } = serde_json::from_slice(bytes)?
    {
        (payload.tool_use_id, repeats) = (Some(outer).filter(|id| id.len() <= MAX_NAME), true);
    }
    let happening = match payload.hook_event_name {
        EventName::PreToolUse => proposal(&mut payload, Stage::Gate, cwd, repeats)?,
        EventName::PermissionRequest => proposal(&mut payload, Stage::Permission, cwd, false)?,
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
        EventName::Stop | EventName::SubagentStop => Happening::TurnOver,
        EventName::Interrupt => Happening::Interrupted,
        EventName::SubagentStart => Happening::Finished(Vec::new()),
        EventName::SessionStart => Happening::SessionStarted,
        EventName::SessionEnd => Happening::SessionOver,
    };
    Ok(Event {
        session: payload.session_id,
        turn: Turn { task: payload.turn_id, subagent: payload.agent_id },
        start_folder,
        settings_folder: hook.path(SETTINGS_FOLDER),
        scheduled: Vec::new(),
        happening,
    })
}

fn proposal(
    payload: &mut Payload,
    stage: Stage,
    cwd: PathBuf,
    repeats: bool,
) -> Result<Happening, UnreadablePayload> {
    let (tool, mut input) = payload.take_tool()?;
    // Without it, both events of a call have the same input.
    let described = input.as_object_mut().filter(|_| tool == "Bash" && stage == Stage::Permission);
    let justification =
        described.and_then(|input| Some(input.shift_remove("description")?.as_str()?.to_owned()));
    let action = match (tool.as_str(), stage) {
        // Typed into a running program, which may be a shell. With no first event, it always asks.
        ("write_stdin", Stage::Permission) => {
            Action::Shell { command: Arguments(&input).or_empty("chars")?, unsandboxed: true }
        }
        // Its prompt looks the same whether or not the command is to leave the sandbox.
        ("Bash", Stage::Permission) => {
            Action::Shell { command: Arguments(&input).required("command")?, unsandboxed: true }
        }
        _ => tools::action(&tool, &input)?,
    };
    Ok(Happening::Proposed(Box::new(Proposal {
        agent_id: payload.tool_use_id.take(),
        stage,
        justification,
        repeats,
        guard: Guard::Prompt,
        transcript: payload.transcript_path.take(),
        ..Proposal::plain(Call { agent: NAME.into(), tool, cwd, action, input })
    })))
}
