//! The gate runs where the agent runs: it judges calls, holds those that ask, and journals every verdict.
//! Its socket can ask, wait and withdraw. It cannot decide.

mod answers;
mod card;
mod case;
mod context;
mod deadline;
pub mod disk;
mod errands;
mod events;
pub mod files;
mod glimpse;
mod holding;
mod holds;
mod journal;
mod lingering;
mod link;
mod messages;
mod outline;
mod policy;
pub mod previews;
mod prompts;
mod proposals;
mod relays;
mod release;
pub mod rulebook;
mod server;
mod sessions;
pub mod surroundings;
mod tools;
mod trust;
pub mod uplink;

use std::io;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sayso_agents::{AGENTS, Agent};
use sayso_engine::Surroundings;
use sayso_engine::trust::Moment;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::link::{Down, Up};
use sayso_protocol::paths::Paths;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::deadline::Deadline;
use crate::holds::Holds;
use crate::journal::Journal;
use crate::relays::Relays;
use crate::rulebook::Rulebook;
use crate::sessions::Sessions;
use crate::trust::Controls;

pub struct Settings {
    pub paths: Paths,
    /// How long a request waits for a person.
    pub deadline: Duration,
    /// An approval that names no scope covers its task, also at the agent's own prompt.
    pub approval_covers_task: bool,
    /// The MCP servers whose requests can also be answered in the client's own chat.
    pub ask_in_chat: Vec<String>,
    /// What grants and modes are timed by.
    pub clock: fn() -> Moment,
    /// The port of the desk on this machine, which agents may not call.
    pub desk_port: Option<u16>,
    /// What a probe is told about this instance, given whether the record is behind the journal.
    pub about: Box<dyn Fn(bool) -> String + Send + Sync>,
}

pub struct Gate {
    settings: Settings,
    rulebook: Rulebook,
    journal: Journal,
    sessions: Mutex<Sessions>,
    controls: Mutex<Controls>,
    holds: Holds,
    relays: Relays,
    host: String,
    /// Turns to work out a preview and to read a transcript, so that a burst of requests queues.
    previewers: Semaphore,
    readers: Semaphore,
    up: UnboundedSender<Up>,
}

impl Gate {
    pub fn open(settings: Settings, up: UnboundedSender<Up>) -> io::Result<Arc<Self>> {
        // Compiles its patterns now, so that the first call does not wait for that.
        sayso_engine::mask::mask("TOKEN=warm-up");
        let desk = uplink::desk(&settings.paths)?;
        Ok(Arc::new(Self {
            rulebook: Rulebook::keep(&settings.paths)?,
            journal: Journal::open(uplink::journal(&settings.paths, desk.as_deref()))?,
            sessions: Mutex::default(),
            controls: Mutex::new(Controls::open(settings.paths.controls(), desk)),
            holds: Holds::default(),
            relays: Relays::default(),
            host: rustix::system::uname().nodename().to_string_lossy().into_owned(),
            previewers: Semaphore::new(4),
            readers: Semaphore::new(2),
            settings,
            up,
        }))
    }

    /// Answers hooks from now until the process ends. Needs the multi-threaded runtime.
    pub fn serve(self: &Arc<Self>, listener: UnixListener) -> io::Result<()> {
        server::start(self.clone(), listener)
    }

    /// Takes the desk's messages and sends it the journal, until the desk goes away.
    pub async fn follow(self: Arc<Self>, down: UnboundedReceiver<Down>) {
        link::run(&self, down).await;
    }

    fn deadline_after(&self, start: Millis) -> Deadline {
        Deadline::after(start, self.settings.deadline)
    }

    /// As [`surroundings::pin`], with what only a running gate knows of itself.
    fn pin(&self, folder: &Path, temp: Option<&Path>) -> Surroundings {
        let found = surroundings::pin(&self.settings.paths, folder, temp);
        Surroundings { sayso_port: self.settings.desk_port, sayso_process: Some(std::process::id()), ..found }
    }
}

/// All that a call can come from.
fn agents() -> impl Iterator<Item = &'static dyn Agent> {
    AGENTS.iter().copied().chain([&relays::Relayed as &dyn Agent])
}

/// The names that a call's agent can have.
pub fn agent_names() -> Vec<&'static str> {
    agents().map(Agent::name).collect()
}

/// The machine's own clocks.
pub fn moment() -> Moment {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Moment { wall: clock::now(), steady: clock::millis(START.elapsed()) }
}

/// A panic in one call must not stop the others, and no lock here guards a half-made change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
