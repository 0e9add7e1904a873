//! What keeps the daemon running: launchd, systemd, or nothing.
//!
//! A service manager belongs to the account, whatever `HOME` says. So a Sayso that is being tried out in another
//! folder never speaks to one.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use rustix::process::getuid;
use sayso_desk::notify::find_program;
use sayso_gate::disk;
use sayso_protocol::paths::Paths;

use super::units::{self, LABEL};
use super::{Build, wait_for};
use crate::user_file::UserFile;

const UNIT: &str = "sayso.service";
const PART: &str = "service";

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Manager {
    Launchd,
    Systemd,
    /// A detached process, which does not come back after a crash or a reboot
    None,
}

impl Manager {
    /// `wanted`, else the one in use, else the best that there is.
    pub fn choose(paths: &Paths, wanted: Option<Self>) -> anyhow::Result<Self> {
        let in_use = Self::in_use(paths);
        if let Some(wanted) = wanted.filter(|wanted| *wanted != in_use) {
            ensure!(
                in_use == Self::None,
                "{} runs Sayso already; `sayso uninstall --all` ends that",
                in_use.name()
            );
            ensure!(
                is_account_home(paths),
                "HOME is not this account's home folder, so {} is left alone",
                wanted.name()
            );
            ensure!(wanted.is_free(paths), "{} already runs a Sayso with another data folder", wanted.name());
            ensure!(wanted.answers(), "{} does not answer here", wanted.name());
            return Ok(wanted);
        }
        let is_usual =
            || !units::has_own_home() && paths.data.starts_with(&paths.home) && is_account_home(paths);
        if wanted.is_some() || in_use != Self::None || !is_usual() {
            return Ok(in_use);
        }
        let mut managers = [Self::Launchd, Self::Systemd].into_iter();
        Ok(managers.find(|manager| manager.is_free(paths) && manager.answers()).unwrap_or(Self::None))
    }

    /// The one that has a unit for this data folder.
    pub fn in_use(paths: &Paths) -> Self {
        let variables = units::variables(paths).unwrap_or_default();
        let is_ours = |manager: &Self| {
            let line = variables.first().map(|data| match manager {
                Self::Launchd => units::launchd_variable(data),
                _ => units::systemd_variable(data),
            });
            let unit = manager.unit_file(paths).and_then(|file| fs::read_to_string(file).ok());
            unit.zip(line).is_some_and(|(unit, line)| unit.contains(line.trim())) && is_account_home(paths)
        };
        [Self::Launchd, Self::Systemd].into_iter().find(is_ours).unwrap_or(Self::None)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Launchd => "launchd",
            Self::Systemd => "systemd",
            Self::None => "no service manager",
        }
    }

    pub fn unit_file(self, paths: &Paths) -> Option<PathBuf> {
        match self {
            Self::Launchd => Some(paths.home.join(format!("Library/LaunchAgents/{LABEL}.plist"))),
            Self::Systemd => Some(paths.home.join(".config/systemd/user").join(UNIT)),
            Self::None => None,
        }
    }

    /// Returns the process, if it is this one's child.
    pub(super) fn start(self, paths: &Paths) -> anyhow::Result<Option<Child>> {
        let (program, variables) = (Build::own()?.path, units::variables(paths)?);
        let Some(path) = self.unit_file(paths) else {
            let mut serve = Command::new(program);
            serve.arg("serve").envs(variables).current_dir("/");
            let child = serve.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
            return Ok(Some(child.context("cannot start Sayso")?));
        };
        let write = if self == Self::Launchd { units::launchd } else { units::systemd };
        let (file, unit) = (UserFile::read(paths, &path, PART)?, write(&units::text(&program)?, &variables));
        if file.text.as_ref() != Some(&unit) {
            file.put_in(None, &unit)?;
        }
        let path = units::text(&path)?;
        if self == Self::Launchd {
            // It may be loaded and not running. For a moment after that, launchd refuses it.
            self.stop();
            let load = || self.run(&["bootstrap", &domain(), &path]);
            wait_for(Duration::from_secs(3), || load().ok()).map_or_else(load, Ok)?;
        } else {
            self.run(&["daemon-reload"])?;
            self.run(&["enable", &path])?;
            self.run(&["start", UNIT])?;
        }
        Ok(None)
    }

    /// It starts again at the next login.
    pub(super) fn stop(self) {
        // Either fails if the unit is not loaded. The caller sees whether the daemon is gone.
        match self {
            Self::Launchd => self.run(&["bootout", &format!("{}/{LABEL}", domain())]).ok(),
            Self::Systemd => self.run(&["stop", UNIT]).ok(),
            Self::None => None,
        };
    }

    /// Takes the unit of a stopped daemon away.
    pub fn forget(self, paths: &Paths) -> anyhow::Result<()> {
        let Some(path) = self.unit_file(paths) else { return Ok(()) };
        // With no bus to talk to, a link to the missing unit stays behind and does nothing.
        let tell_systemd = |words: &[&str]| (self == Self::Systemd).then(|| self.run(words));
        tell_systemd(&["disable", UNIT]);
        let file = UserFile::read(paths, &path, PART)?;
        if file.text.is_some() {
            file.take_out(None)?;
        }
        tell_systemd(&["daemon-reload"]);
        Ok(())
    }

    fn is_free(self, paths: &Paths) -> bool {
        self.unit_file(paths).is_none_or(|file| file.symlink_metadata().is_err())
    }

    fn answers(self) -> bool {
        match self {
            Self::Launchd => self.run(&["print", &domain()]).is_ok(),
            Self::Systemd => self.run(&["show-environment"]).is_ok(),
            Self::None => true,
        }
    }

    fn run(self, words: &[&str]) -> anyhow::Result<()> {
        match self {
            Self::Launchd => output("launchctl", words).map(drop),
            _ => output("systemctl", &[&["--user"], words].concat()).map(drop),
        }
    }
}

fn domain() -> String {
    format!("gui/{}", getuid().as_raw())
}

fn is_account_home(paths: &Paths) -> bool {
    // Linux's way, then macOS's. Both print an entry whose last two fields are the home and the shell.
    let entry =
        output("getent", &["passwd", &getuid().as_raw().to_string()]).or_else(|_| output("id", &["-P"]));
    let home = entry.ok().and_then(|entry| entry.trim_end().rsplit(':').nth(1).map(PathBuf::from));
    home.is_some_and(|home| home.is_absolute() && disk::resolve(&home) == disk::resolve(&paths.home))
}

fn output(program: &str, words: &[&str]) -> anyhow::Result<String> {
    let path = find_program(program).with_context(|| format!("`{program}` is not on PATH"))?;
    let output =
        Command::new(path).args(words).output().with_context(|| format!("cannot start `{program}`"))?;
    if !output.status.success() {
        bail!("`{program} {}` failed: {}", words.join(" "), String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
