//! Reads Gemini CLI's hook payloads. They name no task, call or subagent.

use std::path::Path;

use sayso_engine::{Action, Call};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{NAME, OTHER_HOME, pass, paths, tools};
use crate::{Event, Finish, Guard, Happening, Hook, Proposal, Turn, UnreadablePayload};

type Payload = crate::payload::Payload<EventName>;

/// What follows this in a prompt is the content of the files that it mentions.
const MENTIONED: &str = "--- Content from referenced ";
/// Starts what Gemini itself says to keep its model going.
const NUDGE: &str = "System: ";

#[derive(Deserialize, Clone, Copy)]
enum EventName {
    BeforeTool,
    AfterTool,
    BeforeAgent,
    AfterAgent,
    Notification,
    SessionStart,
    SessionEnd,
}

#[derive(Deserialize)]
struct Before {
    mcp_context: Option<McpContext>,
}

#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

#[derive(Deserialize)]
struct Notice {
    notification_type: Option<String>,
}

#[derive(Deserialize)]
struct After {
    tool_response: Option<ToolResponse>,
}

#[derive(Deserialize)]
struct ToolResponse {
    error: Option<IgnoredAny>,
}

pub fn read(bytes: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
    let (mut payload, root) = Payload::read(bytes, hook)?;
    let pass = hook.variable(pass::VARIABLE);
    let happening = match payload.hook_event_name {
        EventName::BeforeTool => proposal(&mut payload, serde_json::from_slice(bytes)?, &root, pass)?,
        EventName::AfterTool => {
            let (tool, input) = take_tool(&mut payload, pass)?;
            let response = serde_json::from_slice(bytes).ok().and_then(|after: After| after.tool_response);
            let succeeded = Some(response.is_none_or(|response| response.error.is_none()));
            Happening::Finished(vec![Finish { agent_id: None, tool, input, succeeded }])
        }
        EventName::BeforeAgent => Happening::Prompted(payload.prompt.as_deref().and_then(typed)),
        EventName::AfterAgent => Happening::TurnOver,
        EventName::Notification => {
            match serde_json::from_slice::<Notice>(bytes)?.notification_type.as_deref() {
                Some("ToolPermission") => Happening::AtTerminal,
                _ => Happening::Finished(Vec::new()),
            }
        }
        EventName::SessionStart => Happening::SessionStarted,
        EventName::SessionEnd => Happening::SessionOver,
    };
    Ok(Event {
        session: payload.session_id,
        turn: Turn::default(),
        start_folder: root,
        settings_folder: hook.path(OTHER_HOME).map(|home| home.join(".gemini")),
        scheduled: Vec::new(),
        happening,
    })
}

/// The part of a prompt that a person typed.
pub fn typed(prompt: &str) -> Option<String> {
    let own = prompt.split(MENTIONED).next()?.trim_end();
    (!own.starts_with(NUDGE)).then(|| own.to_owned())
}

/// The pass comes back after a call, and a resumed model may copy it. It is kept out of the record.
fn take_tool(
    payload: &mut Payload,
    pass: Option<&str>,
) -> Result<(String, serde_json::Value), UnreadablePayload> {
    let (tool, mut input) = payload.take_tool()?;
    if let Some(pass) = pass {
        pass::strip(pass, &mut input);
    }
    Ok((tool, input))
}

fn proposal(
    payload: &mut Payload,
    before: Before,
    root: &Path,
    pass: Option<&str>,
) -> Result<Happening, UnreadablePayload> {
    // Left to Gemini, a call into which the model has copied the pass would skip the prompt.
    let has_pass =
        pass.zip(payload.tool_input.as_ref()).is_some_and(|(pass, input)| input.to_string().contains(pass));
    let (tool, input) = take_tool(payload, pass)?;
    let edited = input["file_path"].as_str().filter(|_| tool == "replace" && input["old_string"] != "");
    if edited.is_some_and(|path| paths::may_be_found_elsewhere(path, root)) {
        return Err(UnreadablePayload::UnclearFile);
    }
    let (action, cwd) = match before.mcp_context {
        Some(McpContext { server_name: server, tool_name: tool }) => {
            (Action::Mcp { server, tool }, root.into())
        }
        None => tools::action(&tool, &input, root)?,
    };
    Ok(Happening::Proposed(Box::new(Proposal {
        transcript: payload.transcript_path.take(),
        pass: pass.map(Into::into),
        guard: if has_pass { Guard::None } else { Guard::Prompt },
        ..Proposal::plain(Call { agent: NAME.into(), tool, cwd, action, input })
    })))
}
