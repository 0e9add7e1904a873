//! The little that the relay needs to know about a server's message.

use sayso_protocol::relay::{End, ToolDefinition};
use serde_json::Value;

use crate::json::{Fields, Id};
use crate::{strict, tools};

pub const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";
/// A skeleton drops the text of a longer string, and at twice this it stops growing.
const MAX_SKELETON: usize = 1 << 20;

#[derive(Default)]
pub struct Glance {
    pub id: Option<Id>,
    pub method: Option<String>,
    /// For a response: how a call that it answers has ended.
    pub end: Option<End>,
    pub error_code: Option<i32>,
    pub tools: Option<Vec<ToolDefinition>>,
    pub next_cursor: Option<String>,
    /// What a handshake settled on.
    pub version: Option<String>,
    pub progress: Option<(Id, f64)>,
    pub subscription: Option<Id>,
}

impl Glance {
    /// `None` if the message is no JSON object.
    pub fn at(message: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(message);
        let message = Fields::of(&text)?;
        let (id, method) = (message.id("id"), message.get("method"));
        if method.is_some() {
            let params = message.inside("params");
            let progress = params.id("progressToken").zip(params.get("progress"));
            let subscription = params.inside("_meta").id(SUBSCRIPTION);
            return Some(Self { id, method, progress, subscription, ..Self::default() });
        }
        let result = message.inside("result");
        let end = if message.raw("result").is_none() {
            message.raw("error").map(|_| End::Failed)
        } else if result.get::<String>("resultType").as_deref() == Some("input_required") {
            let state = result.get::<Value>("requestState").unwrap_or_default();
            Some(End::InputRequired { state: strict::state_digest(&state) })
        } else {
            Some(if result.get("isError") == Some(true) { End::Failed } else { End::Ran })
        };
        Some(Self {
            id,
            end,
            error_code: message.inside("error").get("code"),
            tools: result.raw("tools").and_then(tools::read),
            next_cursor: result.get("nextCursor"),
            version: result.get("protocolVersion"),
            ..Self::default()
        })
    }

    pub fn answers(&self, request: &Id) -> bool {
        self.end.is_some() && self.id.as_ref() == Some(request)
    }
}

/// The two outer levels of a message that is too large to keep, gathered as it passes.
#[derive(Default)]
pub struct Skeleton {
    kept: Vec<u8>,
    /// What closes each bracket that is kept and still open.
    closers: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    string_start: usize,
}

impl Skeleton {
    const LEVELS: usize = 2;

    pub fn feed(&mut self, mut bytes: &[u8]) {
        while let Some((&byte, rest)) = bytes.split_first() {
            if self.in_string && !self.is_escaped && !matches!(byte, b'"' | b'\\') {
                let (plain, rest) =
                    bytes.split_at(memchr::memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len()));
                self.keep(plain);
                bytes = rest;
            } else {
                self.step(byte);
                bytes = rest;
            }
        }
    }

    fn step(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.in_string => self.is_escaped = true,
            b'"' if self.in_string => {
                self.in_string = false;
                if self.kept.len() - self.string_start > MAX_SKELETON {
                    self.kept.truncate(self.string_start);
                }
            }
            b'"' => {
                self.keep(b"\"");
                (self.in_string, self.string_start) = (true, self.kept.len());
                return;
            }
            b'{' | b'[' => {
                self.keep(&[byte]);
                self.closers.extend((self.depth <= Self::LEVELS).then_some(if byte == b'{' {
                    b'}'
                } else {
                    b']'
                }));
                self.depth += 1;
                return;
            }
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                self.closers.truncate(self.depth);
            }
            _ => {}
        }
        self.keep(&[byte]);
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.depth <= Self::LEVELS && self.kept.len() <= 2 * MAX_SKELETON {
            self.kept.extend_from_slice(bytes);
        }
    }

    pub fn is_complete(&self) -> bool {
        self.depth == 0
    }

    /// Of the message so far.
    pub fn glance(&self) -> Option<Glance> {
        let quote = (self.in_string && self.depth <= Self::LEVELS).then_some(&b'"');
        let closed: Vec<u8> =
            self.kept.iter().chain(quote).chain(self.closers.iter().rev()).copied().collect();
        Glance::at(&closed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skeleton_says_what_the_whole_message_does_wherever_it_is_cut() {
        for message in [
            r#"{"result":{"content":[{"text":"\"}],\"isError\":true \\","id":9}],"isError":false},"id":"a\"b"}"#,
            r#"{"id":1,"result":{"a":[[{}],"]"],"resultType":"input_required","requestState":"\\\u0041"}}"#,
            r#"{"error":{"code":-1,"data":{"result":{}}},"id":2}"#,
        ] {
            let whole = Glance::at(message.as_bytes()).unwrap();
            for size in 1..message.len() {
                let mut skeleton = Skeleton::default();
                message.as_bytes().chunks(size).for_each(|chunk| skeleton.feed(chunk));
                let glance = skeleton.glance().unwrap();
                assert!(
                    skeleton.is_complete() && glance.id == whole.id && glance.end == whole.end,
                    "{message}"
                );
            }
        }
    }

    #[test]
    fn a_skeleton_stays_small() {
        let mut skeleton = Skeleton::default();
        let message = format!(r#"{{"result":{{"text":"{}"}},"id":1}}"#, "a".repeat(5 * MAX_SKELETON));
        message.as_bytes().chunks(60_000).for_each(|chunk| skeleton.feed(chunk));
        assert!(skeleton.kept.len() < 100 && skeleton.glance().unwrap().id.is_some());
    }
}
