//! Cuts a stream of bytes into messages. A small one is read whole, and a large one can pass in parts.

use std::io;
use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;

use crate::events::{Events, Item, MAX_ASIDE, is_event_stream};
use crate::glance::{Glance, Skeleton};
use crate::outlet::{Outlet, Piece};

/// A server's message of more bytes than this is passed on as it comes, where that is possible.
pub const SMALL: usize = 128 << 10;
/// Where it is not, this is the limit.
pub const MAX_KEPT: usize = 64 << 20;
const DRAINING: Duration = Duration::from_secs(2);
const READ: usize = 64 << 10;

enum Input {
    Lines(Box<dyn AsyncRead + Send + Unpin>, BytesMut),
    Events(reqwest::Response, Events),
    Body(reqwest::Response),
}

pub struct Source {
    input: Input,
    unread: Bytes,
    /// What has been taken of the current message.
    gathered: Vec<u8>,
    /// Where the lines of an event stream go that are not data.
    asides: Option<Outlet>,
}

/// How much of a message [`Source::gather`] has.
pub enum Gathered {
    Whole(Bytes),
    /// Gather on, or pass it on.
    Begun,
    /// The stream has ended.
    Nothing,
}

impl Source {
    pub fn lines(reader: impl AsyncRead + Send + Unpin + 'static) -> Self {
        Self::new(Input::Lines(Box::new(reader), BytesMut::new()), None)
    }

    pub fn response(response: reqwest::Response, asides: Option<Outlet>) -> Self {
        let is_stream = is_event_stream(response.headers());
        Self::new(
            if is_stream { Input::Events(response, Events::default()) } else { Input::Body(response) },
            asides,
        )
    }

    fn new(input: Input, asides: Option<Outlet>) -> Self {
        Self { input, unread: Bytes::new(), gathered: Vec::new(), asides }
    }

    pub fn events(&self) -> Option<&Events> {
        if let Input::Events(_, events) = &self.input { Some(events) } else { None }
    }

    /// Reads to the end of the current message, or until it has more than `limit` bytes.
    pub async fn gather(&mut self, limit: usize) -> io::Result<Gathered> {
        while self.gathered.len() <= limit {
            match self.next().await? {
                Some(Item::Data(bytes)) => self.gathered.extend_from_slice(&bytes),
                Some(Item::Aside(line)) => self.pass_aside(line).await,
                // An event that is cut off does not count.
                None if self.gathered.is_empty() || self.events().is_some() => return Ok(Gathered::Nothing),
                Some(Item::End) | None => {
                    self.gathered.pop_if(|last| *last == b'\r');
                    return Ok(Gathered::Whole(std::mem::take(&mut self.gathered).into()));
                }
            }
        }
        Ok(Gathered::Begun)
    }

    /// At a message that has begun.
    pub fn glance(&self) -> Option<Glance> {
        let mut skeleton = Skeleton::default();
        self.gathered.chunks(READ).for_each(|chunk| skeleton.feed(chunk));
        skeleton.glance()
    }

    /// Passes on a message that has begun, or with no outlet skips it.
    pub async fn pass(&mut self, outlet: Option<&Outlet>) -> io::Result<Option<Glance>> {
        let _turn = if let Some(outlet) = outlet { Some(outlet.turn().await) } else { None };
        let (mut skeleton, mut asides) = (Skeleton::default(), Vec::new());
        let (mut bytes, mut is_first) = (Bytes::from(std::mem::take(&mut self.gathered)), true);
        let ended = loop {
            bytes.chunks(READ).for_each(|chunk| skeleton.feed(chunk));
            if let Some(outlet) = outlet.filter(|_| !bytes.is_empty()) {
                outlet
                    .piece(Piece::Part { bytes: std::mem::take(&mut bytes), is_first, is_last: false })
                    .await;
                // A part can keep a buffer of most of a megabyte alive.
                outlet.emptied().await;
            }
            is_first = false;
            bytes = match self.next().await {
                Ok(Some(Item::Data(bytes))) => bytes,
                Ok(Some(Item::Aside(line))) => {
                    asides = [&asides[..asides.len().min(MAX_ASIDE)], &line].concat();
                    Bytes::new()
                }
                Ok(None) if !skeleton.is_complete() => break Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(Some(Item::End) | None) => break Ok(skeleton.glance()),
                Err(error) => break Err(error),
            };
        };
        // Also after a fault, so that the next message is not taken for more of this one.
        if let Some(outlet) = outlet {
            outlet.piece(Piece::Part { bytes: Bytes::new(), is_first, is_last: true }).await;
        }
        if !asides.is_empty() {
            self.pass_aside([&asides[..], b"\n"].concat().into()).await;
        }
        ended
    }

    /// What is no JSON-RPC is of use only to an HTTP client.
    pub async fn pass_as_it_is(&mut self, data: Bytes) {
        if let Some(outlet) = &self.asides {
            outlet.message(data).await;
        }
    }

    /// Reads what is left of a response, so that its connection can be used again.
    pub fn drain(mut self) {
        self.asides = None;
        tokio::spawn(timeout(DRAINING, async move { while let Ok(Some(_)) = self.input.read().await {} }));
    }

    async fn pass_aside(&mut self, line: Bytes) {
        if let Some(outlet) = &self.asides {
            outlet.piece(Piece::Aside(line)).await;
        }
    }

    async fn next(&mut self) -> io::Result<Option<Item>> {
        loop {
            if self.unread.is_empty() {
                let Some(bytes) = self.input.read().await? else { return Ok(None) };
                self.unread = bytes;
                continue;
            }
            let unread = &mut self.unread;
            let item = match &mut self.input {
                Input::Body(_) => Some(Item::Data(std::mem::take(unread))),
                Input::Events(_, events) => events.take(unread)?,
                Input::Lines(..) => Some(match memchr::memchr(b'\n', unread) {
                    Some(0) => {
                        unread.advance(1);
                        Item::End
                    }
                    end => Item::Data(unread.split_to(end.unwrap_or(unread.len()))),
                }),
            };
            if item.is_some() {
                return Ok(item);
            }
        }
    }
}

impl Input {
    async fn read(&mut self) -> io::Result<Option<Bytes>> {
        match self {
            Self::Lines(reader, buffer) => {
                if buffer.capacity() < READ / 4 {
                    buffer.reserve(READ);
                }
                Ok((reader.read_buf(buffer).await? > 0).then(|| buffer.split().freeze()))
            }
            Self::Events(response, _) | Self::Body(response) => {
                response.chunk().await.map_err(|error| io::Error::other(error.without_url()))
            }
        }
    }
}
