//! `sayso policy`: the versions that the desk keeps.

use std::io::{self, Write};

use anstyle::Style;
use clap::{Args, Subcommand};
use sayso_desk::policy::views::{PolicyVersion, Restoration, VersionDetail, WrittenPolicy};
use sayso_protocol::paths::Paths;
use sayso_protocol::preview::Hunk;
use serde::de::IgnoredAny;

use super::Format;
use crate::client::Client;
use crate::terminal::{self, ADDED, BOLD, DANGER, DIM, REMOVED, visible};

#[derive(Args)]
pub struct Versions {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum Action {
    /// List the policy's versions, newest last
    Versions {
        /// How many to show
        #[arg(short = 'n', long, value_name = "N", default_value_t = 30)]
        limit: u32,
    },
    /// Show what a version changed
    Diff {
        /// The version's number, as `sayso policy versions` shows it
        number: u32,
    },
    /// Make a version the policy again. The one that it replaces is kept
    Restore {
        /// The version's number, as `sayso policy versions` shows it
        number: u32,
    },
}

impl Versions {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let (client, mut out) = (Client::connect(paths)?, terminal::out());
        let detail = |number| client.get::<VersionDetail>(&format!("policy/versions/{number}"));
        match self.action {
            Action::Versions { limit } => {
                let versions: Vec<PolicyVersion> = client.get(&format!("policy/versions?limit={limit}"))?;
                for version in versions.iter().rev() {
                    if self.format.json { terminal::json_line(version) } else { heading(&mut out, version) }?;
                }
            }
            Action::Diff { number } if self.format.json => terminal::json_line(&detail(number)?)?,
            Action::Diff { number } => {
                let detail = detail(number)?;
                heading(&mut out, &detail.about)?;
                diff(&mut out, &detail.changed)?;
            }
            Action::Restore { number } => {
                let VersionDetail { restoring, current, .. } = detail(number)?;
                let restored: WrittenPolicy =
                    client.post(&format!("policy/versions/{number}/restore"), &Restoration { current })?;
                if self.format.json {
                    return Ok(terminal::json_line(&restored)?);
                }
                diff(&mut out, &restoring)?;
                writeln!(out, "Version {number} is in force.")?;
            }
        }
        Ok(())
    }
}

/// Has a running desk keep the policy as it is now, before another change can follow.
pub fn keep_current(paths: &Paths) {
    if paths.has_joined_as_member() {
        return;
    }
    // One that is not running keeps the policy as it finds it at its start.
    Client::connect(paths).and_then(|client| client.get::<IgnoredAny>("policy/versions?limit=0")).ok();
}

fn heading(out: &mut impl Write, version: &PolicyVersion) -> io::Result<()> {
    let PolicyVersion { number, added, removed, .. } = version;
    let (at, author) =
        (terminal::time(version.at), visible(version.device.as_deref().unwrap_or("in the file")));
    let broken =
        version.problem.as_ref().map(|_| format!("  {DANGER}did not load{DANGER:#}")).unwrap_or_default();
    writeln!(
        out,
        "{BOLD}{number:>4}{BOLD:#}  {DIM}{at}{DIM:#}  {ADDED}+{added:<3}{ADDED:#} {REMOVED}-{removed:<3}{REMOVED:#} {author}{broken}"
    )
}

fn diff(out: &mut impl Write, hunks: &[Hunk]) -> io::Result<()> {
    for hunk in hunks {
        writeln!(out, "{DIM}@ line {}{DIM:#}", hunk.new_start)?;
        for line in hunk.lines.iter() {
            let style = match line.chars().next() {
                Some('+') => ADDED,
                Some('-') => REMOVED,
                _ => Style::new(),
            };
            writeln!(out, "{style}{}{style:#}", visible(line))?;
        }
    }
    Ok(())
}
