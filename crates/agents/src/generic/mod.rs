//! Any other agent or framework, through the JSON call in `docs/agents.md`.

use sayso_engine::{Action, Call};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::payload::{Arguments, Payload, mcp, patch};
use crate::reply::{refuse, say};
use crate::{
    Agent, Event, Finish, Happening, Hook, Output, Proposal, Response, Stage, Turn, UnreadablePayload,
};

const NAME: &str = "generic";

pub struct Generic;

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "lowercase")]
enum EventName {
    #[default]
    Call,
    Ran,
    Failed,
    Prompt,
    Stop,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    event: EventName,
    session: String,
    cwd: Option<String>,
    prompt: Option<String>,
    tool: Option<String>,
    input: Option<Value>,
}

impl Agent for Generic {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Custom agent"
    }

    fn read(&self, bytes: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
        let Message { event, session, cwd, prompt, tool, input } = serde_json::from_slice(bytes)?;
        let (mut payload, cwd) = Payload {
            session_id: session,
            cwd: cwd.map(Into::into),
            tool_name: tool,
            tool_input: input,
            ..Payload::<()>::default()
        }
        .checked(hook)?;
        let happening = match event {
            EventName::Call => {
                let (tool, input) = payload.take_tool()?;
                let action = action(&tool, &input)?;
                let call = Call { agent: NAME.into(), tool, cwd: cwd.clone(), action, input };
                Happening::Proposed(Box::new(Proposal::plain(call)))
            }
            EventName::Ran | EventName::Failed => {
                let (tool, input) = payload.take_tool()?;
                let succeeded = Some(matches!(event, EventName::Ran));
                Happening::Finished(vec![Finish { agent_id: None, tool, input, succeeded }])
            }
            EventName::Prompt => Happening::Prompted(prompt),
            EventName::Stop => Happening::TurnOver,
        };
        let session = payload.session_id;
        Ok(Event {
            session,
            turn: Turn::default(),
            start_folder: cwd,
            settings_folder: None,
            scheduled: Vec::new(),
            happening,
        })
    }

    /// A refusal is worded as the hook words its own, so that a caller meets one form.
    fn respond(&self, _stage: Stage, response: &Response) -> Output {
        match response {
            Response::Allow | Response::Defer => say(&json!({"decision": "allow"})),
            Response::AllowAs(input) => say(&json!({"decision": "allow", "input": input})),
            Response::Deny(why) | Response::Prompt(why) => {
                refuse(&json!({"decision": "block", "reason": why}), why)
            }
        }
    }

    fn add_to_result(&self, _succeeded: bool, note: &str) -> Output {
        say(&json!({"note": note}))
    }

    fn last_said(&self, _transcript_tail: &str) -> Option<String> {
        None
    }
}

fn action(tool: &str, input: &Value) -> Result<Action, UnreadablePayload> {
    let text = |key| Arguments(input).required(key);
    Ok(match tool {
        "shell" => Action::Shell { command: text("command")?, unsandboxed: false },
        "read" => Action::Read { path: text("path")? },
        "write" => Action::Write { path: text("path")?, content: text("content")? },
        "edit" => Action::Edit { path: text("path")?, old: text("old")?, new: text("new")? },
        "patch" => patch(&text("patch")?)?,
        "fetch" => Action::Fetch { url: text("url")? },
        _ => mcp(tool, None).unwrap_or(Action::Other),
    })
}
