//! The gate's side of the MCP relays. Their calls take the same path as a hook's.
//!
//! A relay keeps one connection, and gets a thread of its own so that it never holds up a hook. It is one
//! session, which has no turns and so no tasks.

mod agent;
mod calls;
pub mod hooked;
mod line;
mod requests;

use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};
use std::thread;

use sayso_protocol::relay::{self, FromRelay, ToRelay};
use sayso_protocol::socket;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

pub use self::agent::Relayed;
use self::line::Line;
use crate::Gate;

const MAX_RELAYS: usize = 1024;

pub struct Relays {
    seats: Arc<Semaphore>,
    requests: requests::Requests,
    hooked: Mutex<Vec<hooked::Hooked>>,
}

impl Default for Relays {
    fn default() -> Self {
        Self {
            seats: Arc::new(Semaphore::new(MAX_RELAYS)),
            requests: Default::default(),
            hooked: Mutex::default(),
        }
    }
}

/// Takes over a connection whose first frame was a relay's.
pub fn welcome(gate: Arc<Gate>, runtime: Handle, stream: UnixStream, first: &[u8]) -> io::Result<()> {
    let FromRelay::Hello(hello) = serde_json::from_slice(first)? else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let seat = gate.relays.seats.clone().try_acquire_owned().map_err(io::Error::other)?;
    stream.set_read_timeout(None)?;
    let attend = move || {
        let (_seat, _runtime) = (seat, runtime.enter());
        let Ok(line) = Line::open(&gate, hello, stream).map(Arc::new) else { return };
        // After a fault or a panic, the relay finds its connection closed and denies.
        let _closing = Closing(&gate, &line);
        if let Err(error) = listen(&gate, &line)
            && error.kind() == io::ErrorKind::InvalidData
        {
            tracing::warn!("cannot understand a relay; is it of another version?");
        }
    };
    thread::Builder::new().name("relay".into()).spawn(attend).map(drop)
}

fn listen(gate: &Arc<Gate>, line: &Arc<Line>) -> io::Result<()> {
    let mut reader = BufReader::new(&line.stream);
    loop {
        let (relay::TAG, body) = socket::read_frame(&mut reader)? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        match serde_json::from_slice(&body)? {
            FromRelay::Hello(_) => return Err(io::ErrorKind::InvalidData.into()),
            FromRelay::Tools { number, page } => {
                gate.rulebook.note_tools(&page);
                line.send(&ToRelay::Noted { number });
            }
            FromRelay::Call { number, call } => calls::handle(gate, line, number, *call, &body)?,
            FromRelay::Leave { number } => {
                gate.relays.requests.leave(line, Some(number));
                line.finish(gate, number, None);
            }
            FromRelay::Chat { number, approves } => requests::answer_from_chat(gate, line, number, approves),
            FromRelay::Finished { number, end } => line.finish(gate, number, Some(end)),
        }
    }
}

struct Closing<'a>(&'a Gate, &'a Line);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        let Self(gate, line) = self;
        gate.relays.requests.leave(line, None);
        line.close(gate);
    }
}
