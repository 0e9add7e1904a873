//! One running Sayso: a gate, and either a desk in the same process or a link to a shared one.

use std::fs::{self, File, TryLockError};
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::sync::Arc;
use std::time::Duration;
use std::{io, process, thread};

use anyhow::{Context, anyhow, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};
use sayso_desk::Desk;
use sayso_desk::http::Address;
use sayso_desk::notify::Notifier;
use sayso_gate::uplink::Uplink;
use sayso_gate::{Gate, Settings, files};
use sayso_protocol::paths::Paths;
use sayso_protocol::socket;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::config::{Config, USUAL_ADDRESS, USUAL_DEADLINE};
use crate::enrolment;

/// Every waiting call holds a socket, and macOS starts a process with room for 256.
const OPEN_FILES: u64 = 10_000;

/// What the gate tells a probe.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct About {
    /// The desk, as programs on this machine reach it.
    pub url: String,
    pub public_url: Option<String>,
    pub pid: u32,
    pub deadline_seconds: u64,
    /// Why a shared desk is out of reach, while it is.
    pub link_problem: Option<String>,
    /// The desk has yet to confirm some of the journal.
    #[serde(default)]
    pub record_is_behind: bool,
}

pub struct Instance {
    pub about: About,
    paths: Paths,
    /// Absent on a machine that has joined a shared one.
    desk: Option<Arc<Desk>>,
    parts: JoinSet<&'static str>,
    stop_signals: [Signal; 2],
    /// The kernel lets go of this however the process ends, so it is never stale.
    _lock: File,
}

pub fn runtime() -> io::Result<Runtime> {
    crate::memory::keep_small();
    // Judging has threads of its own, and each idle one costs memory.
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()
}

impl Instance {
    /// Creates what is missing. When this returns, the gate and the desk both answer.
    pub async fn start(paths: &Paths, config: Config) -> anyhow::Result<Self> {
        let stop_signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
        prepare_process();
        let lock = claim(paths)?;

        let ((up, from_gate), (down, from_desk)) = (unbounded_channel(), unbounded_channel());
        let (mut parts, deadline) = (JoinSet::new(), config.deadline.unwrap_or(USUAL_DEADLINE));
        let mut about = About {
            url: String::new(),
            public_url: None,
            pid: process::id(),
            deadline_seconds: deadline.as_secs(),
            link_problem: None,
            record_is_behind: true,
        };
        let (problem, link_problem) = watch::channel(None);
        let desk = match enrolment::read(&paths.gate_enrolment())? {
            Some(enrolment) => {
                about.url.clone_from(&enrolment.url);
                problem.send_replace(Some("it has not answered yet".into()));
                parts.spawn(named("link", Uplink { enrolment, up: from_gate, down, problem }.run()));
                None
            }
            None => {
                let (desk, listener, address) = open_desk(paths, &config).await?;
                (about.url, about.public_url) =
                    (address.local_url(), config.public_url.map(|_| address.url()));
                parts.spawn(named("link", desk.clone().listen(from_gate, down)));
                parts.spawn(named("upkeep", desk.clone().keep_up(config.keep_record)));
                let notifier = Notifier::start(desk.clone(), address, config.notify.settings()?).await;
                let notifier = notifier.context("cannot start notifications")?;
                parts.spawn(named("HTTP server", sayso_desk::http::serve(notifier, listener)));
                Some(desk)
            }
        };
        // Both loosen, so they are not this machine's to set for a space.
        let is_alone = desk.is_some();
        let told = about.clone();
        let settings = Settings {
            paths: paths.clone(),
            deadline,
            approval_covers_task: config.approval_covers_task && is_alone,
            ask_in_chat: if is_alone { config.ask_in_chat } else { Vec::new() },
            clock: sayso_gate::moment,
            desk_port: about
                .url
                .strip_prefix("http://")
                .and_then(|address| address.rsplit(':').next()?.parse().ok()),
            about: Box::new(move |record_is_behind| {
                let link_problem = link_problem.borrow().clone();
                let about = About { link_problem, record_is_behind, ..told.clone() };
                serde_json::to_string(&about).unwrap_or_default()
            }),
        };
        let gate = Gate::open(settings, up).context("cannot start the gate")?;
        let hooks =
            bind_socket(paths).with_context(|| format!("cannot listen on {}", paths.socket().display()))?;
        gate.serve(hooks).context("cannot start the gate")?;
        parts.spawn(named("gate", gate.follow(from_desk)));
        Ok(Self { about, paths: paths.clone(), desk, parts, stop_signals, _lock: lock })
    }

    /// Returns on Ctrl-C or SIGTERM. It fails if a part stops, since half a Sayso is of no use.
    pub async fn interrupted(&mut self) -> anyhow::Result<()> {
        let [interrupt, terminate] = &mut self.stop_signals;
        tokio::select! {
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
            Some(part) = self.parts.join_next() => Err(anyhow!("the {} stopped", part?)),
        }
    }

    /// Takes no more calls, and completes the record. A restart ends the process right after this, since a gate
    /// without its desk would deny the calls that are to be asked again.
    pub async fn hand_over(&self) {
        fs::remove_file(self.paths.socket()).ok();
        if let Some(desk) = &self.desk {
            desk.catch_up().await;
        }
    }

    /// The hooks that still wait lose their connection when the runtime ends, and deny.
    pub async fn stop(mut self) {
        self.hand_over().await;
        self.parts.shutdown().await;
        if let Some(desk) = &self.desk {
            desk.close().await;
        }
    }
}

async fn open_desk(paths: &Paths, config: &Config) -> anyhow::Result<(Arc<Desk>, TcpListener, Address)> {
    let listen = config.listen.unwrap_or(USUAL_ADDRESS);
    let listener = bind_http(listen).await?;
    let listen = listener.local_addr()?;
    let address = Address::new(listen, config.public_url.as_deref())?;
    if !listen.ip().is_loopback() {
        tracing::warn!("{listen} is plain HTTP: anyone on the network can read requests and tokens");
    }
    let database = paths.database();
    let desk = Desk::open(&database).await.with_context(|| format!("cannot open {}", database.display()))?;
    let known = fs::read_to_string(paths.terminal_token()).ok();
    let token = desk.terminal_token(known.clone()).await?;
    if known.as_ref() != Some(&token) {
        files::replace(&paths.terminal_token(), &token).context("cannot save the terminal's token")?;
    }
    Ok((desk, listener, address))
}

pub async fn bind_http(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

async fn named(name: &'static str, part: impl Future) -> &'static str {
    part.await;
    name
}

pub fn prepare_process() {
    umask(rustix::fs::Mode::from_raw_mode(0o077));
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    if current.is_some_and(|current| current < wanted)
        && let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum })
    {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
}

/// Makes this the only instance on the data folder.
fn claim(paths: &Paths) -> anyhow::Result<File> {
    let open = || {
        files::create_private_folder(&paths.data)?;
        fs::set_permissions(&paths.data, fs::Permissions::from_mode(0o700))?;
        File::options().create(true).append(true).open(paths.lock())
    };
    let lock = open().with_context(|| format!("cannot use the data folder {}", paths.data.display()))?;
    // A command that looks for a daemon holds the lock for an instant.
    let locked = lock.try_lock().or_else(|_| {
        thread::sleep(Duration::from_millis(100));
        lock.try_lock()
    });
    match locked {
        Ok(()) => crate::service::inside::sign(&lock).map(|()| lock),
        Err(TryLockError::WouldBlock) => {
            bail!("Sayso is already running on {}. `sayso status` shows where.", paths.data.display())
        }
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock {}", paths.lock().display()))
        }
    }
}

/// Only with the lock held, which shows that a socket already there is stale.
fn bind_socket(paths: &Paths) -> io::Result<UnixListener> {
    let path = paths.socket();
    fs::remove_file(&path).ok();
    UnixListener::bind(socket::short_path(&path)?)
}
