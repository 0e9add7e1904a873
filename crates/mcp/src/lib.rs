//! The MCP relay. It carries raw JSON-RPC between a client and a server, and asks the gate about each
//! `tools/call`. A message reaches the server only as an [`admission::Admitted`].

mod admission;
mod chat;
mod client;
mod events;
mod gate;
mod glance;
mod http;
mod json;
mod mirror;
mod outlet;
mod replies;
mod server;
mod source;
mod stdio;
mod strict;
mod tools;
mod watch;

use std::ffi::OsString;
use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use reqwest::Url;
pub use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use sayso_protocol::ids;
use sayso_protocol::relay::Hello;
use tokio::signal::unix::{SignalKind, signal};

use crate::admission::Callers;
use crate::chat::Chats;
use crate::gate::Gate;

/// The readers of the wire, for the fuzzer.
pub mod framing {
    pub use crate::events::{Events, Item};
    pub use crate::glance::{Glance, Skeleton};
    pub use crate::source::{Gathered, Source};
    pub use crate::strict::Message;
}

pub struct Settings {
    /// The server's name, as rules know it.
    pub name: String,
    pub upstream: Upstream,
    /// Without this, the client is on standard input and output.
    pub listen: Option<Listen>,
    /// How long a call waits before its client is told to repeat it. Without this, it depends on the client.
    pub hold: Option<Duration>,
    /// The gate's socket.
    pub socket: PathBuf,
    /// Where a stdio server starts.
    pub folder: PathBuf,
}

pub enum Upstream {
    Command(Vec<OsString>),
    Remote { url: Url, headers: HeaderMap },
}

pub struct Listen {
    pub listener: TcpListener,
    pub token: String,
}

/// What all the conversations of one relay share.
struct Relay {
    name: String,
    hold: Option<Duration>,
    folder: PathBuf,
    gate: Gate,
    callers: Callers,
    chats: Chats,
}

/// Relays until the client or the server goes away, or a signal comes. Returns the exit code.
pub fn run(Settings { name, upstream, listen, hold, socket, folder }: Settings) -> io::Result<u8> {
    let hello = Hello {
        server: name.clone(),
        upstream: match &upstream {
            Upstream::Command(words) => ids::digest(words)?,
            Upstream::Remote { url, headers } => {
                let values: Vec<_> = headers.values().map(HeaderValue::as_bytes).collect();
                ids::digest(&(url.as_str(), values))?
            }
        },
        session: ids::new_id()?,
        folder: folder.to_string_lossy().into_owned(),
    };
    let gate = Gate::new(socket, hello);
    let relay =
        Arc::new(Relay { name, hold, folder, gate, callers: Callers::new(), chats: Chats::default() });
    // One thread: a message then wakes no other on its way through.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ended = runtime.block_on(async {
        let stop = stop_signal()?;
        match listen {
            Some(listen) => http::serve(relay, upstream, listen, stop).await.map(|()| 0),
            None => stdio::serve(relay, upstream, stop).await,
        }
    });
    runtime.shutdown_background();
    ended
}

fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// No lock here guards a half-made change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
