//! Sayso in the background: starting it, stopping it, and restarting it without failing a call.

pub mod inside;
pub mod log;
mod manager;
mod units;

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, bail, ensure};
pub use manager::Manager;
use rustix::process::{Pid, Signal, kill_process};
use sayso_gate::files;
use sayso_protocol::paths::Paths;
use sayso_protocol::restart;
use serde::{Deserialize, Serialize};

use crate::client;
use crate::config::Config;
use crate::instance::About;

const START_PATIENCE: Duration = Duration::from_secs(30);
/// After this a daemon counts as frozen, and is killed. Its journal loses nothing by that.
const STOP_PATIENCE: Duration = Duration::from_secs(8);

/// What a daemon writes into its lock file. Unlike a probe, it can be read from one that is frozen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Running {
    pub pid: u32,
    /// False for a `sayso serve` that someone else started.
    pub in_background: bool,
    pub build: Build,
    /// Tells two runs in one process apart.
    started_at: i64,
}

/// One version of the program, as a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Build {
    path: PathBuf,
    stamp: Option<(u64, i64, i64)>,
}

impl Build {
    pub fn own() -> anyhow::Result<Self> {
        Ok(Self::at(
            env::current_exe().and_then(fs::canonicalize).context("cannot find Sayso's own program")?,
        ))
    }

    fn at(path: PathBuf) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { stamp: path.metadata().ok().map(|file| (file.len(), file.mtime(), file.mtime_nsec())), path }
    }
}

impl Running {
    pub fn find(paths: &Paths) -> Option<Self> {
        is_locked(paths).then(|| Self::last(paths)).flatten()
    }

    fn last(paths: &Paths) -> Option<Self> {
        files::read_json(&paths.lock())
    }

    fn signal(&self, signal: Signal) -> anyhow::Result<()> {
        let pid =
            i32::try_from(self.pid).ok().and_then(Pid::from_raw).context("the lock file names no process")?;
        match kill_process(pid, signal) {
            Err(rustix::io::Errno::SRCH) => Ok(()),
            sent => sent.with_context(|| format!("cannot signal Sayso (process {pid})")),
        }
    }
}

/// Returns once the gate answers.
pub fn start(paths: &Paths, manager: Manager) -> anyhow::Result<About> {
    Config::check(paths)?;
    let (previous, logged) = (Running::last(paths), log::length(paths));
    let child = manager.start(paths)?;
    await_start(paths, previous.as_ref(), logged, child).inspect_err(|_| manager.stop())
}

/// Returns once the daemon has ended. The calls that wait, and those that come, are denied.
pub fn stop(paths: &Paths) -> anyhow::Result<()> {
    restart::call_off(&paths.socket());
    end(paths)
}

/// Hooks wait for the new daemon, and ask it again whatever the old one left unanswered.
pub fn restart(paths: &Paths, running: &Running, manager: Manager) -> anyhow::Result<About> {
    // A daemon that works is worth more than one that cannot start.
    Config::check(paths)?;
    let socket = paths.socket();
    restart::announce(&socket)?;
    let restarted = if running.in_background {
        end(paths).and_then(|()| Ok(restart::announce(&socket)?)).and_then(|()| start(paths, manager))
    } else {
        // In place, so that it keeps its terminal and its flags.
        running
            .signal(inside::RESTART)
            .and_then(|()| await_start(paths, Some(running), log::length(paths), None))
    };
    restarted.inspect_err(|_| restart::call_off(&socket))
}

fn end(paths: &Paths) -> anyhow::Result<()> {
    Manager::in_use(paths).stop();
    for signal in [Signal::TERM, Signal::KILL] {
        let Some(running) = Running::find(paths) else { break };
        running.signal(signal)?;
        wait_for(STOP_PATIENCE, || (!is_locked(paths)).then_some(()));
    }
    ensure!(!is_locked(paths), "Sayso does not stop: a process still holds {}", paths.lock().display());
    Ok(())
}

/// `logged` is how long the log was before.
fn await_start(
    paths: &Paths,
    previous: Option<&Running>,
    logged: u64,
    mut child: Option<Child>,
) -> anyhow::Result<About> {
    let outcome = wait_for(START_PATIENCE, || {
        let has_ended = child.as_mut().is_some_and(|child| !matches!(child.try_wait(), Ok(None)));
        let failure = log::failure_since(paths, logged);
        let is_new = Running::last(paths).is_some_and(|now| Some(&now) != previous);
        match is_new.then(|| client::probe(paths)) {
            Some(Ok(about)) => Some(Ok(about)),
            _ => failure.or(has_ended.then(|| "it ended at once".into())).map(Err),
        }
    });
    match outcome.unwrap_or_else(|| Err("it does not answer".into())) {
        Ok(about) => Ok(about),
        // Another `sayso start` got there first.
        Err(why) if why.contains("already running") => {
            wait_for(START_PATIENCE, || client::probe(paths).ok()).context(why)
        }
        Err(why) => bail!("Sayso did not start: {why}\nIts log is {}", log::file(paths).display()),
    }
}

fn is_locked(paths: &Paths) -> bool {
    File::open(paths.lock()).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub fn wait_for<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(15)),
            found => return found,
        }
    }
}
