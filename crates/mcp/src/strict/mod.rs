//! Reads a client's message so that the gate and the server cannot understand it differently.
//! What could be read in two ways is refused. The rest keeps its bytes.

mod keys;
mod numbers;
mod surrogates;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use bytes::Bytes;
use sayso_protocol::ids;
use sayso_protocol::relay::{Round, ToolCall};
use sayso_protocol::socket::MAX_PAYLOAD;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::json::{self, Fields, Id};
use crate::replies::{self, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR};

pub const MAX_MESSAGE: usize = MAX_PAYLOAD;
const MAX_TOOL_NAME: usize = 1024;
const CALL: &str = "tools/call";

/// One message of a client.
#[derive(Debug, Clone)]
pub struct Message {
    /// As the client wrote it, on one line.
    pub bytes: Bytes,
    pub id: Option<Id>,
    /// A response has none.
    pub method: Option<String>,
    /// Null if there are none.
    pub params: Value,
    pub progress_token: Option<Id>,
    /// The request that this message cancels.
    pub cancels: Option<Id>,
    /// For a call with a number that a float would round: a digest of its arguments as written.
    written: Option<String>,
}

#[derive(Debug)]
pub struct Refusal {
    pub id: Option<Id>,
    pub code: i32,
    pub why: String,
}

impl Refusal {
    pub fn oversized(id: Option<Id>) -> Self {
        Self { id, code: INVALID_REQUEST, why: format!("it is larger than {} MiB", MAX_MESSAGE >> 20) }
    }

    pub fn reply(&self) -> Bytes {
        tracing::warn!("refused a message: {}", self.why);
        let message = format!("[Sayso] This message was not passed to the server: {}.", self.why);
        replies::error(self.id.as_ref(), self.code, &message)
    }
}

impl Message {
    pub fn read(bytes: Bytes) -> Result<Self, Refusal> {
        let not_json =
            |why: String| Refusal { id: None, code: PARSE_ERROR, why: format!("it is not JSON ({why})") };
        let text = str::from_utf8(&bytes).map_err(|error| not_json(error.to_string()))?;
        let Some(fields) = Fields::of(text) else {
            serde_json::from_str::<IgnoredAny>(text).map_err(|error| not_json(error.to_string()))?;
            let why = "it is not one JSON object; send the messages of a batch one by one".into();
            return Err(Refusal { id: None, code: INVALID_REQUEST, why });
        };
        let id = fields.id("id");
        // A response carries the server's id, under which the client must not be answered.
        let refuse = |code, why| Refusal { id: fields.raw("method").and(id.clone()), code, why };
        sayso_protocol::weight::check(&bytes).map_err(|why| refuse(INVALID_REQUEST, why))?;
        let exact = numbers::quote_inexact(text);
        let parsed = keys::parse(&exact).or_else(|error| match surrogates::replace_lone(&exact) {
            None => Err(error.to_string()),
            Some(_) if fields.get::<String>("method").as_deref() == Some(CALL) => {
                Err("it has half of a surrogate pair, which servers read in different ways".into())
            }
            Some(readable) => keys::parse(&readable).map_err(|error| error.to_string()),
        });
        let mut value = parsed.map_err(|why| refuse(INVALID_REQUEST, why))?;
        let method = method(&value).map_err(|why| refuse(INVALID_REQUEST, why))?;
        let params = value.get_mut("params").map(Value::take).unwrap_or_default();
        let raw_params = fields.inside("params");
        let mut written = None;
        if method.as_deref() == Some(CALL) {
            id.as_ref().ok_or_else(|| refuse(INVALID_REQUEST, "a tools/call needs an id".into()))?;
            check_call(&params, &raw_params).map_err(|why| refuse(INVALID_PARAMS, why))?;
            if let (Cow::Owned(_), Some(arguments)) = (&exact, raw_params.raw("arguments"))
                && let Cow::Owned(_) = numbers::quote_inexact(arguments.get())
            {
                written = ids::digest(&arguments).ok();
            }
        }
        let progress_token = raw_params.inside("_meta").id("progressToken");
        let cancels =
            raw_params.id("requestId").filter(|_| method.as_deref() == Some("notifications/cancelled"));
        Ok(Self {
            bytes: json::on_one_line(bytes.clone()),
            id,
            method,
            params,
            progress_token,
            cancels,
            written,
        })
    }

    pub fn is(&self, method: &str) -> bool {
        self.method.as_deref() == Some(method)
    }

    pub fn is_call(&self) -> bool {
        self.is(CALL)
    }

    /// The id that the server will answer under.
    pub fn request_id(&self) -> Option<&Id> {
        self.method.as_ref().and(self.id.as_ref())
    }

    /// One of the values that a modern request repeats in place of a handshake.
    pub fn meta(&self, name: &str) -> &Value {
        &self.params["_meta"][format!("io.modelcontextprotocol/{name}")]
    }

    /// Only modern requests name their protocol version.
    pub fn version(&self) -> Option<&str> {
        self.meta("protocolVersion").as_str()
    }

    /// What the gate judges, for a caller that can wait until the deadline.
    pub fn call(&self) -> ToolCall {
        let (state, responses) = (&self.params["requestState"], &self.params["inputResponses"]);
        ToolCall {
            tool: self.params["name"].as_str().unwrap_or_default().to_owned(),
            arguments: Value::Object(self.params["arguments"].as_object().cloned().unwrap_or_else(Map::new)),
            written: self.written.clone(),
            round: (!state.is_null() || !responses.is_null())
                .then(|| Round { state: state_digest(state), responses: responses.clone() }),
            agent_id: self.params["_meta"]["claudecode/toolUseId"].as_str().map(str::to_owned),
            budget: None,
            has_chat: false,
        }
    }
}

pub fn state_digest(state: &Value) -> Option<String> {
    if state.is_null() { None } else { ids::digest(state).ok() }
}

fn method(message: &Value) -> Result<Option<String>, String> {
    let message = message.as_object().ok_or("it is not a JSON object")?;
    keys::no_look_alikes(message, &["jsonrpc", "id", "method", "params", "result", "error"])?;
    match message.get("method") {
        None => Ok(None),
        Some(_) if message.contains_key("result") || message.contains_key("error") => {
            Err("it is both a request and a response".into())
        }
        Some(Value::String(method)) if method != CALL && keys::folded(method) == CALL => {
            Err(format!("its method could be taken for \"{CALL}\""))
        }
        Some(Value::String(method)) => Ok(Some(method.clone())),
        Some(_) => Err("its method is not text".into()),
    }
}

fn check_call(params: &Value, raw: &Fields) -> Result<(), String> {
    let object = params.as_object().ok_or("its params are not an object")?;
    keys::no_look_alikes(object, &["name", "arguments", "requestState", "inputResponses"])?;
    let name: String = raw.get("name").ok_or("the tool's name is missing, or is not text")?;
    if name.len() > MAX_TOOL_NAME || name.contains(char::is_control) || name.trim() != name {
        Err(format!("the tool's name has control characters, spaces around it or over {MAX_TOOL_NAME} bytes"))
    } else if !matches!(params["arguments"], Value::Null | Value::Object(_)) {
        Err("its arguments are not an object".into())
    } else {
        Ok(())
    }
}
