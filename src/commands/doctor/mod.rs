//! `sayso doctor`: what stands between each agent and Sayso, and how to mend it. It changes nothing.

mod agent;
mod daemon;
mod drill;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, thread};

use sayso_agents::install::{Finding, Level};
use sayso_gate::surroundings;
use sayso_protocol::paths::Paths;
use serde::Serialize;

use super::Format;
use crate::dialogue;
use crate::installation::Target;
use crate::terminal::counted;
use crate::{client, terminal};

pub struct Area {
    /// For `--json`.
    name: &'static str,
    title: &'static str,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Line<'a> {
    area: &'a str,
    #[serde(flatten)]
    finding: &'a Finding,
}

/// Fails if it finds a fault. Warnings alone do not count.
pub fn run(paths: &Paths, format: Format) -> anyhow::Result<ExitCode> {
    let mut areas = vec![Area { name: "sayso", title: "Sayso", findings: daemon::findings(paths) }];
    let agents = agents(paths, &Target::all().collect::<Vec<_>>());
    if !daemon::is_only_member(paths)
        && Target::all().all(|target| target.sites(paths).iter().all(|site| target.hooks(site).is_empty()))
    {
        areas[0].findings.push(Finding::warning("No agent is gated", "Run `sayso setup`."));
    }
    areas.extend(agents);
    areas.push(Area { name: "security", title: "Security", findings: vec![security_level(paths)] });

    for Area { name, title, findings } in areas.iter().filter(|area| !area.findings.is_empty()) {
        if format.json {
            findings.iter().try_for_each(|finding| terminal::json_line(&Line { area: name, finding }))?;
        } else {
            dialogue::heading(title)?;
            findings.iter().try_for_each(dialogue::report)?;
        }
    }
    let count =
        |level| areas.iter().flat_map(|area| &area.findings).filter(|finding| finding.level == level).count();
    let faults = count(Level::Fault);
    if !format.json {
        writeln!(
            terminal::out(),
            "\n{}, {}.",
            counted(faults, "fault"),
            counted(count(Level::Warning), "warning")
        )?;
    }
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Side by side, since some agents take a second to say their version.
pub fn agents(paths: &Paths, targets: &[Target]) -> Vec<Area> {
    let (project, is_running) = (&project(paths), client::probe(paths).is_ok());
    thread::scope(|scope| {
        let examine = |target: &Target| {
            let target = *target;
            (target, scope.spawn(move || agent::findings(paths, target, project, is_running)))
        };
        let examinations: Vec<_> = targets.iter().map(examine).collect();
        let failed = |_| vec![Finding::fault("The examination failed", "Please report this.")];
        let areas = examinations.into_iter().map(|(target, examination)| Area {
            name: target.name(),
            title: target.title(),
            findings: examination.join().unwrap_or_else(failed),
        });
        areas.collect()
    })
}

/// The folders from this one up to its project's top, in each of which an agent may find settings.
fn project(paths: &Paths) -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_else(|_| paths.home.clone());
    let top = surroundings::pin(paths, &here, None).project.unwrap_or_else(|| here.clone());
    let mut folders: Vec<PathBuf> =
        here.ancestors().skip(1).take_while(|folder| folder.starts_with(&top)).map(Into::into).collect();
    folders.insert(0, here);
    folders
}

/// The third level needs a relay under another account, and this command runs where the agents' files are.
fn security_level(paths: &Paths) -> Finding {
    if let Ok(Some(gate)) = crate::enrolment::read(&paths.gate_enrolment()) {
        // The desk of a loopback address may be another user's, which cannot be told from here.
        let place =
            if gate.url.starts_with("https:") { "" } else { ", if that desk runs under another account" };
        if !paths.has_joined_as_member() {
            return Finding::ok(format!(
                "Level: a separate desk{place}. This account holds no token that decides, so an agent cannot forge a \
                 decision at the desk, change its policy or erase its record. A hostile program here can still go \
                 around the gate"
            ));
        }
        return Finding::warning(
            "Level: one OS user. This account also holds a member's token, with which a hostile program could decide",
            "`sayso leave --member` gives it up; then answer from a phone or another account.",
        );
    }
    Finding::ok(
        "Level: one OS user. Sayso stops mistakes and overeager actions that pass through the hooks. It does not \
         contain a hostile program: an allowed test run executes code that the agent wrote, with your rights",
    )
}
