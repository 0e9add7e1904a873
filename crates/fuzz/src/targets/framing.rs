//! The relay's reading of MCP: lines, server-sent events, a client's message and a server's.

use bytes::Bytes;
use sayso_mcp::framing::{Events, Gathered, Glance, Item, Message, Skeleton, Source};
use serde_json::Value;
use tokio::io::AsyncWriteExt;

use crate::Dice;
use crate::seeds::{self, Seeds};

pub fn seeds() -> Seeds {
    [seeds::literals("crates/mcp/src"), seeds::samples("framing")].concat()
}

pub fn check(input: &[u8]) {
    let size = 1 + Dice::of(input).below(12) + input.len() / 256;
    let whole =
        input.split_inclusive(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    assert!(lines(input, size).iter().eq(whole.map(|line| line.strip_suffix(b"\r").unwrap_or(line))));
    assert_eq!(events(input, size), events(input, usize::MAX));
    check_request(input);
    check_response(input, size);
}

/// The messages on a pipe that holds `size` bytes.
fn lines(input: &[u8], size: usize) -> Vec<Bytes> {
    let (mut writer, reader) = tokio::io::duplex(size);
    let write = async move { writer.write_all(input).await.unwrap() };
    let read = async {
        let (mut source, mut lines) = (Source::lines(reader), Vec::new());
        while let Gathered::Whole(line) = source.gather(usize::MAX).await.unwrap() {
            lines.push(line);
        }
        lines
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async { tokio::join!(write, read).1 })
}

/// The data of each event and the other lines, unless the stream is refused.
fn events(input: &[u8], size: usize) -> Option<(Vec<Vec<u8>>, Vec<Bytes>)> {
    let (mut events, mut data, mut asides) = (Events::default(), vec![Vec::new()], Vec::new());
    for mut chunk in input.chunks(size).map(Bytes::copy_from_slice) {
        while !chunk.is_empty() {
            match events.take(&mut chunk).ok()? {
                Some(Item::Data(bytes)) => data.last_mut()?.extend(bytes),
                Some(Item::Aside(line)) => asides.push(line),
                Some(Item::End) => data.push(Vec::new()),
                None => {}
            }
        }
    }
    Some((data, asides))
}

/// What goes to the server is one line, and says to an ordinary reader what was judged.
fn check_request(input: &[u8]) {
    let message = match Message::read(Bytes::copy_from_slice(input)) {
        Ok(message) => message,
        Err(refusal) => return assert!(serde_json::from_slice::<Value>(&refusal.reply()).is_ok()),
    };
    assert!(!message.bytes.contains(&b'\n') && !message.bytes.contains(&b'\r'));
    message.version();
    let call = message.call();
    let Ok(forwarded) = serde_json::from_slice::<Value>(&message.bytes) else { return };
    assert_eq!(forwarded["method"].as_str(), message.method.as_deref());
    if message.is_call() {
        let arguments = &forwarded["params"]["arguments"];
        assert_eq!(forwarded["params"]["name"], call.tool);
        assert!(call.written.is_some() || arguments.is_null() || *arguments == call.arguments);
    }
}

/// A message that passes in parts is understood as the whole is.
fn check_response(input: &[u8], size: usize) {
    let mut skeleton = Skeleton::default();
    input.chunks(size).for_each(|chunk| skeleton.feed(chunk));
    let partial = skeleton.glance();
    let Some(whole) = Glance::at(input) else { return };
    let partial = partial.unwrap();
    assert!(skeleton.is_complete());
    assert_eq!(
        (partial.id, partial.method, partial.end.is_some()),
        (whole.id, whole.method, whole.end.is_some())
    );
}
