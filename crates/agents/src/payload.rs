//! What the agents' hook payloads have in common. Unknown fields are ignored.

use std::path::PathBuf;

use sayso_engine::{Action, MAX_PATCHED_FILES};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::event::{MAX_DEPTH, MAX_NAME};
use crate::{Amendment, Hook, Proposal, UnreadablePayload};

/// `Name` lists one agent's events. Each agent sends some of these fields.
#[derive(Deserialize, Default)]
pub struct Payload<Name> {
    pub hook_event_name: Name,
    pub session_id: String,
    pub cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    pub prompt: Option<String>,
    pub prompt_id: Option<String>,
    pub turn_id: Option<String>,
    pub agent_id: Option<String>,
    pub permission_mode: Option<String>,
    pub tool_name: Option<String>,
    pub tool_input: Option<Value>,
    pub tool_use_id: Option<String>,
}

impl<Name: DeserializeOwned> Payload<Name> {
    /// Also returns the folder that the call's relative paths start from.
    pub fn read(bytes: &[u8], hook: &Hook) -> Result<(Self, PathBuf), UnreadablePayload> {
        serde_json::from_slice::<Self>(bytes)?.checked(hook)
    }

    pub fn checked(mut self, hook: &Hook) -> Result<(Self, PathBuf), UnreadablePayload> {
        let cwd = self.cwd.take().unwrap_or_else(|| hook.folder.into());
        if !cwd.is_absolute() {
            return Err(UnreadablePayload::RelativeFolder);
        }
        let lengths = [
            ("cwd", cwd.as_os_str().len()),
            ("session_id", self.session_id.len()),
            ("prompt_id", self.prompt_id.as_ref().map_or(0, String::len)),
            ("turn_id", self.turn_id.as_ref().map_or(0, String::len)),
            ("agent_id", self.agent_id.as_ref().map_or(0, String::len)),
            ("tool_name", self.tool_name.as_ref().map_or(0, String::len)),
            ("tool_use_id", self.tool_use_id.as_ref().map_or(0, String::len)),
        ];
        match lengths.into_iter().find(|(_, length)| *length > MAX_NAME) {
            Some((field, _)) => Err(UnreadablePayload::TooLong(field)),
            None => Ok((self, cwd)),
        }
    }

    /// The tool's name and its input.
    pub fn take_tool(&mut self) -> Result<(String, Value), UnreadablePayload> {
        let tool = self.tool_name.take().ok_or(UnreadablePayload::Missing("tool_name"))?;
        let input = self.tool_input.take().ok_or(UnreadablePayload::Missing("tool_input"))?;
        if depth(&input) > MAX_DEPTH {
            return Err(UnreadablePayload::TooDeep);
        }
        Ok((tool, input))
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The text arguments of a call.
pub struct Arguments<'a>(pub &'a Value);

impl Arguments<'_> {
    pub fn optional(&self, key: &'static str) -> Result<Option<String>, UnreadablePayload> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(_) => Err(UnreadablePayload::NotText(key)),
        }
    }

    pub fn required(&self, key: &'static str) -> Result<String, UnreadablePayload> {
        self.optional(key)?.ok_or(UnreadablePayload::Missing(key))
    }

    pub fn or_empty(&self, key: &'static str) -> Result<String, UnreadablePayload> {
        self.optional(key).map(Option::unwrap_or_default)
    }

    /// The working folder, unless another is named.
    pub fn folder(&self, key: &'static str) -> Result<String, UnreadablePayload> {
        Ok(self.optional(key)?.filter(|path| !path.is_empty()).unwrap_or_else(|| ".".into()))
    }
}

/// Splits `mcp__server__tool`. Either name may hold `__`, so the payload's server name comes first.
pub fn mcp(tool: &str, server: Option<String>) -> Option<Action> {
    let names = tool.strip_prefix("mcp__")?;
    let after_server =
        server.as_ref().and_then(|server| names.strip_prefix(server.as_str())?.strip_prefix("__"));
    let (first, rest) = names.split_once("__")?;
    Some(Action::Mcp {
        tool: after_server.unwrap_or(rest).into(),
        server: server.unwrap_or_else(|| first.into()),
    })
}

pub fn patch(text: &str) -> Result<Action, UnreadablePayload> {
    match Action::patch(text) {
        Action::Patch { files, .. } if files.len() > MAX_PATCHED_FILES => {
            Err(UnreadablePayload::TooManyFiles)
        }
        patch => Ok(patch),
    }
}

/// A rewrite replaces the whole input, so the rest of it is sent back as it came.
pub fn amended(proposal: &Proposal, amendment: Amendment) -> Value {
    let mut input = proposal.call.input.as_object().cloned().unwrap_or_default();
    if let Amendment::Command(command) = amendment {
        input.insert("command".into(), command.into());
    }
    Value::Object(input)
}

/// The rows of a transcript's end, last first. Its format is not promised, so the unreadable are skipped.
pub fn rows_backwards(tail: &str) -> impl Iterator<Item = Value> {
    tail.lines().rev().filter_map(|line| serde_json::from_str(line).ok())
}
