//! The messages that the relay itself sends to a client.

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};

use crate::json::Id;
use crate::strict::Message;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const HEADER_MISMATCH: i32 = -32020;
pub const MISSING_CAPABILITY: i32 = -32021;
pub const UNSUPPORTED_VERSION: i32 = -32022;
/// Ours, so outside the range that JSON-RPC reserves.
pub const NO_ANSWER: i32 = -31000;

pub fn error(id: Option<&Id>, code: i32, message: &str) -> Bytes {
    let error = json!({ "code": code, "message": message });
    format!(r#"{{"jsonrpc":"2.0","id":{},"error":{error}}}"#, text(&id)).into()
}

/// The server was not reached, or it broke off.
pub fn no_answer(id: Option<&Id>, why: &str) -> Bytes {
    tracing::warn!("{why}");
    error(id, NO_ANSWER, &format!("[Sayso] {why}"))
}

pub fn result(request: &Message, result: &Value) -> Bytes {
    format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, text(&request.id)).into()
}

/// A result, since clients need not show an error to the model. It has no `structuredContent`, which
/// some would check against the tool's output schema.
pub fn not_run(call: &Message, message: &str) -> Bytes {
    let mut refusal = json!({ "content": [{ "type": "text", "text": message }], "isError": true });
    if call.version().is_some() {
        refusal["resultType"] = "complete".into();
    }
    result(call, &refusal)
}

pub fn progress(token: &Id, progress: f64, note: &str) -> Bytes {
    let (token, note) = (text(token), text(&note));
    let params = format!(r#"{{"progressToken":{token},"progress":{progress},"message":{note}}}"#);
    format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{params}}}"#).into()
}

pub fn request(id: &Id, method: &str, params: &Value) -> Bytes {
    format!(r#"{{"jsonrpc":"2.0","id":{},"method":"{method}","params":{params}}}"#, text(id)).into()
}

pub fn cancelled(id: &Id) -> Bytes {
    let params = format!(r#"{{"requestId":{}}}"#, text(id));
    format!(r#"{{"jsonrpc":"2.0","method":"notifications/cancelled","params":{params}}}"#).into()
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".into())
}

pub fn too_large(id: Option<&Id>) -> Bytes {
    no_answer(
        id,
        &format!("The server's answer was dropped: it is over {} MiB.", crate::source::MAX_KEPT >> 20),
    )
}
