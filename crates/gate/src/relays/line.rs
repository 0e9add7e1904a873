//! One relay's connection, and the calls that it has been told to run.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use sayso_agents::Turn;
use sayso_engine::{Outcome, Verdict};
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::journal::{CallResult, Fact};
use sayso_protocol::relay::{self, End, Hello, Round, ToRelay};
use sayso_protocol::session::Activity;

use super::agent::Relayed;
use crate::case::Source;
use crate::{Gate, lock};

const MAX_NAME: usize = 4096;
/// Past these, the oldest is forgotten: its result goes unrecorded, or its next round counts as a new call.
const MAX_RUNNING: usize = 4096;
const MAX_SUSPENDED: usize = 256;

pub struct Line {
    pub hello: Hello,
    pub source: Source,
    pub stream: UnixStream,
    writing: Mutex<()>,
    is_closed: AtomicBool,
    running: Mutex<BTreeMap<u64, Running>>,
    suspended: Mutex<VecDeque<Suspended>>,
}

/// A call that has passed.
pub struct Running {
    /// In the record.
    pub id: String,
    /// A digest of its tool and arguments.
    pub identity: String,
    /// What a person or a hook let pass. Without this, each round has to pass by itself.
    pub cleared: Option<Verdict>,
    /// What the client has added in later rounds, which no person saw.
    pub added: String,
}

/// A call whose server wants another round.
struct Suspended {
    call: Running,
    state: Option<String>,
    until: Millis,
}

impl Line {
    pub fn open(gate: &Gate, hello: Hello, stream: UnixStream) -> io::Result<Self> {
        let names = [&hello.server, &hello.session, &hello.folder, &hello.upstream];
        if names.iter().any(|name| name.len() > MAX_NAME) || !Path::new(&hello.folder).is_absolute() {
            return Err(io::ErrorKind::InvalidData.into());
        }

        let source = Source {
            agent: &Relayed,
            session: (relay::AGENT, hello.session.clone()),
            turn: Turn::default(),
            task: 0,
            surroundings: Arc::new(gate.pin(Path::new(&hello.folder), None)),
            pane: None,
        };
        Ok(Self {
            hello,
            source,
            stream,
            writing: Mutex::default(),
            is_closed: AtomicBool::new(false),
            running: Mutex::default(),
            suspended: Mutex::default(),
        })
    }

    /// Blocks for as long as the socket's patience, once: a relay that does not read loses its connection.
    pub fn send(&self, message: &ToRelay) {
        let _turn = lock(&self.writing);
        if relay::encode(message).and_then(|frame| (&self.stream).write_all(&frame)).is_err() {
            self.stream.shutdown(Shutdown::Both).ok();
        }
    }

    /// Comes before [`ToRelay::Run`].
    pub fn start(&self, number: u64, call: Running) {
        let mut running = lock(&self.running);
        if running.len() == MAX_RUNNING {
            running.pop_first();
        }
        running.insert(number, call);
    }

    /// With no `end`, the server never got the call.
    pub fn finish(&self, gate: &Gate, number: u64, end: Option<End>) {
        let Some(call) = lock(&self.running).remove(&number) else { return };
        let fact = match end {
            None => Fact::HeldBack,
            Some(End::Ran) => Fact::Finished { result: CallResult::Ran },
            Some(End::Failed) => Fact::Finished { result: CallResult::Failed },
            Some(End::Unknown) => return,
            Some(End::InputRequired { state }) => {
                let until = gate.deadline_after(clock::now()).wall;
                let mut suspended = lock(&self.suspended);
                suspended.push_front(Suspended { call, state, until });
                return suspended.truncate(MAX_SUSPENDED);
            }
        };
        let was_asked = call.cleared.is_some_and(|verdict| verdict.outcome == Outcome::Ask);
        gate.journal.note(&call.id, fact, was_asked);
    }

    /// Takes out the call that `round` continues, so that each of the server's answers is good for one round.
    pub fn resume(&self, identity: &str, round: &Round) -> Option<Running> {
        let mut suspended = lock(&self.suspended);
        suspended.retain(|known| clock::now() < known.until);
        let at =
            suspended.iter().position(|known| known.call.identity == identity && known.state == round.state);
        suspended.remove(at?).map(|known| known.call)
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }

    pub fn close(&self, gate: &Gate) {
        self.is_closed.store(true, Ordering::Release);
        self.stream.shutdown(Shutdown::Both).ok();
        let mut sessions = lock(&gate.sessions);
        sessions.trusted(&self.source.session).map(|trusted| trusted.revoke(None));
        if let Some(story) = sessions.story(&self.source.session) {
            story.activity = Activity::Ended;
        }
        gate.journal.grown.notify_one();
    }
}
