//! The daemon's own side of being a service.

use std::fs::File;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io};

use anyhow::Context;
use rustix::process::Signal;
use sayso_protocol::paths::Paths;
use sayso_protocol::{clock, restart};
use tokio::signal::unix::{self, SignalKind};

use super::{Build, Running, log};
use crate::config::Config;

/// Set for a daemon that `sayso start` started.
pub const IN_BACKGROUND: &str = "SAYSO_IN_BACKGROUND";
/// Makes a daemon start its program afresh, in the same process.
pub const RESTART: Signal = Signal::USR1;
const LOOK_EVERY: Duration = Duration::from_secs(2);

pub struct Service<'a> {
    paths: &'a Paths,
    build: Build,
    asked: unix::Signal,
}

fn is_in_background() -> bool {
    env::var_os(IN_BACKGROUND).is_some()
}

/// In the background, leaves the terminal's session and sends errors to the log.
pub fn settle(paths: &Paths) -> anyhow::Result<()> {
    if is_in_background() {
        // A service manager has done this already.
        rustix::process::setsid().ok();
        rustix::stdio::dup2_stderr(log::open(paths).context("cannot open the log")?)?;
    }
    Ok(())
}

/// Says in the lock file, which must be held, who holds it.
pub fn sign(mut lock: &File) -> anyhow::Result<()> {
    let (pid, in_background) = (std::process::id(), is_in_background());
    let running = Running { pid, in_background, build: Build::own()?, started_at: clock::now() };
    lock.set_len(0)?;
    Ok(lock.write_all(&serde_json::to_vec(&running)?)?)
}

impl<'a> Service<'a> {
    pub fn new(paths: &'a Paths) -> anyhow::Result<Self> {
        Ok(Self { paths, build: Build::own()?, asked: unix::signal(SignalKind::user_defined1())? })
    }

    /// Returns when a restart is asked for or, in the background, once the program has been upgraded.
    pub async fn restart_due(&mut self) {
        tokio::select! {
            _ = self.asked.recv() => {}
            () = upgraded(self.paths, &self.build), if is_in_background() => {}
        }
        restart::announce(&self.paths.socket()).ok();
    }

    /// Returns only if it fails.
    pub fn start_afresh(&self) -> io::Error {
        Command::new(&self.build.path).args(env::args_os().skip(1)).exec()
    }
}

/// Also keeps the log short meanwhile.
async fn upgraded(paths: &Paths, running: &Build) {
    let (mut seen, mut refused) = (running.clone(), None);
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        log::shorten(paths).ok();
        let now = Build::at(running.path.clone());
        // Not while it is still being copied.
        let has_settled = std::mem::replace(&mut seen, now.clone()) == now;
        if !has_settled || now == *running || now.stamp.is_none() || refused.as_ref() == Some(&now) {
            continue;
        }
        let tried =
            tokio::process::Command::new(&now.path).arg("--version").stdout(Stdio::null()).status().await;
        if tried.is_ok_and(|status| status.success()) && Config::check(paths).is_ok() {
            return;
        }
        tracing::warn!("{} has changed, but would not start; the old version goes on", now.path.display());
        refused = Some(now);
    }
}
