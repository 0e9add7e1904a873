//! Reads server-sent events without waiting for the end of a line of data.

use std::io;
use std::time::Duration;

use bytes::{Buf, Bytes};
use reqwest::header::HeaderMap;

/// Of a line in an event stream that is not data.
pub const MAX_ASIDE: usize = 64 << 10;

pub enum Item {
    Data(Bytes),
    Aside(Bytes),
    End,
}

/// The state of a stream of server-sent events.
#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    in_data: bool,
    has_data: bool,
    skips_space: bool,
    after_return: bool,
    /// Counts as the last one once its event is complete.
    id: Option<String>,
    pub last_id: Option<String>,
    pub retry: Option<Duration>,
}

impl Events {
    /// Takes at least one byte of `unread`.
    pub fn take(&mut self, unread: &mut Bytes) -> io::Result<Option<Item>> {
        let (after_return, skips_space) = (self.after_return, self.skips_space);
        (self.after_return, self.skips_space) = (false, false);
        let is_framing = matches!(unread[0], b'\r' | b'\n') || skips_space && unread[0] == b' ';
        if self.in_data && !is_framing {
            let end = memchr::memchr2(b'\r', b'\n', unread).unwrap_or(unread.len());
            return Ok(Some(Item::Data(unread.split_to(end))));
        }
        match unread.get_u8() {
            b'\n' if after_return => {}
            b' ' if skips_space => {}
            ending @ (b'\r' | b'\n') => {
                self.after_return = ending == b'\r';
                return Ok(if std::mem::take(&mut self.in_data) { None } else { Some(self.end_line()) });
            }
            b':' if matches!(&self.line[..], b"data" | b"\xef\xbb\xbfdata") => {
                self.line.clear();
                (self.in_data, self.skips_space) = (true, true);
                let continues = std::mem::replace(&mut self.has_data, true);
                return Ok(continues.then(|| Item::Data(Bytes::from_static(b"\n"))));
            }
            _ if self.line.len() == MAX_ASIDE => {
                return Err(io::Error::other("an event has an endless line"));
            }
            byte => self.line.push(byte),
        }
        Ok(None)
    }

    fn end_line(&mut self) -> Item {
        let mut line = std::mem::take(&mut self.line);
        match String::from_utf8_lossy(&line).split_once(':') {
            Some(("id", id)) => self.id = Some(id.strip_prefix(' ').unwrap_or(id).to_owned()),
            Some(("retry", millis)) => self.retry = millis.trim().parse().ok().map(Duration::from_millis),
            _ if line.is_empty() => {
                self.last_id = self.id.take().or(self.last_id.take());
                if std::mem::take(&mut self.has_data) {
                    return Item::End;
                }
            }
            _ => {}
        }
        line.push(b'\n');
        Item::Aside(line.into())
    }
}

pub fn is_event_stream(headers: &HeaderMap) -> bool {
    media_type(headers).eq_ignore_ascii_case("text/event-stream")
}

pub fn media_type(headers: &HeaderMap) -> &str {
    let value = headers.get("content-type").and_then(|value| value.to_str().ok()).unwrap_or_default();
    value.split(';').next().unwrap_or_default().trim()
}
