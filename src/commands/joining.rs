//! `sayso join` and `sayso leave`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use sayso_desk::team::views::Joined;
use sayso_desk::views::{Device, NewDevice};
use sayso_gate::files;
use sayso_protocol::paths::Paths;
use sayso_protocol::team::{Enrolment, desk_origin};

use crate::client::{self, Client};
use crate::dialogue;
use crate::service::{self, Manager, Running};
use crate::terminal::{self, BOLD, visible};

/// How long a gate that leaves waits for the desk to confirm its journal.
const RECEIPT_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Join {
    /// The desk's https address
    #[arg(value_parser = desk_origin)]
    url: String,
    /// The code of your invitation
    code: String,
}

impl Join {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        // Before the code is spent.
        files::create_private_folder(&paths.data)
            .with_context(|| format!("cannot make {}", paths.data.display()))?;
        let name = format!("the terminal on {}", rustix::system::uname().nodename().to_string_lossy());
        let machine = NewDevice { code: self.code, name: name.chars().take(80).collect() };
        let Joined { token, name, spaces } = Client::stranger(&self.url).post("join", &machine)?;
        let space = spaces.as_ref().map(|spaces| spaces.home.clone()).unwrap_or_default();
        let enrolment =
            serde_json::to_string(&Enrolment { url: self.url.clone(), token, name: name.clone(), space })?;
        let (name, url, mut out) = (visible(&name), self.url, terminal::out());
        let Some(spaces) = spaces else {
            files::replace(&paths.member_enrolment(), &enrolment).context("cannot save the enrolment")?;
            writeln!(out, "This terminal is now {BOLD}{name}{BOLD:#} at {url}.")?;
            if paths.database().exists() && !paths.has_joined_as_gate() {
                writeln!(
                    out,
                    "This machine's agents still ask its own desk, which this terminal no longer answers. \
                     Join as a gate too, or go back with `sayso leave`."
                )?;
            }
            return Ok(writeln!(
                out,
                "Answer requests with `sayso inbox`, or pair a browser or a phone with `sayso pair`."
            )?);
        };
        files::replace(&paths.spaces(), &serde_json::to_string(&spaces)?)
            .context("cannot save the policy")?;
        files::replace(&paths.gate_enrolment(), &enrolment).context("cannot save the enrolment")?;
        writeln!(
            out,
            "This machine is now the gate {BOLD}{name}{BOLD:#} at {url}, in the space {}.",
            visible(&spaces.home)
        )?;
        if !change_desks(paths)? {
            writeln!(out, "Run `sayso setup` to gate its agents.")?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Leave {
    /// Leave only as a member, and stay a gate
    #[arg(long, conflicts_with = "gate")]
    member: bool,
    /// Leave only as a gate, and stay a member
    #[arg(long)]
    gate: bool,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

impl Leave {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let as_member = !self.gate && paths.has_joined_as_member();
        let as_gate = !self.member && paths.has_joined_as_gate();
        ensure!(as_member || as_gate, "There is nothing to leave: this machine has not joined in that way.");
        dialogue::confirm(self.yes, "Leave the shared desk? Coming back takes a new code.")?;
        if as_member {
            let revoked = revoke_terminal(paths);
            remove(&paths.member_enrolment())?;
            dialogue::done(match revoked {
                Ok(()) => "This terminal has left, and its token is revoked".into(),
                Err(error) => format!(
                    "This terminal has left and deleted its token, but could not revoke it: {error:#}"
                ),
            })?;
        }
        if as_gate {
            let is_recorded = await_receipt(paths);
            remove(&paths.gate_enrolment())?;
            change_desks(paths)?;
            remove(&paths.spaces())?;
            dialogue::done("This machine is under its own policy again. An admin can now remove its gate")?;
            if !is_recorded {
                writeln!(
                    terminal::out(),
                    "The desk may lack the latest calls. They are kept, and sent if it joins that space again."
                )?;
            }
        }
        Ok(())
    }
}

/// Says whether the desk has all of the journal.
fn await_receipt(paths: &Paths) -> bool {
    let answer = service::wait_for(RECEIPT_PATIENCE, || match client::probe(paths) {
        Ok(about) => (!about.record_is_behind).then_some(true),
        Err(_) => Some(false),
    });
    answer.unwrap_or(false)
}

fn revoke_terminal(paths: &Paths) -> anyhow::Result<()> {
    let client = Client::connect(paths)?;
    let own = client.get::<Vec<Device>>("devices")?.into_iter().find(|device| device.current);
    client.delete(&format!("devices/{}", own.context("the desk does not list it")?.id))
}

/// Restarts a running daemon, and says whether there was one. The calls that wait are asked again.
fn change_desks(paths: &Paths) -> anyhow::Result<bool> {
    let Some(running) = Running::find(paths) else { return Ok(false) };
    service::restart(paths, &running, Manager::in_use(paths))
        .context("the change takes effect once `sayso restart` succeeds")?;
    dialogue::done("Sayso has restarted")?;
    Ok(true)
}

fn remove(file: &Path) -> anyhow::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", file.display())),
    }
}
