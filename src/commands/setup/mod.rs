//! `sayso setup`: from nothing to a first approval. Each step looks before it acts, so it can run again.

mod first_approval;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use sayso_agents::install::{Finding, Level};
use sayso_protocol::paths::Paths;

use self::first_approval::FirstApproval;
use super::import::Found;
use super::install::{self, Terms};
use super::service::Start;
use super::{doctor, replay};
use crate::dialogue::{self, short, step};
use crate::installation::{Plan, Target};
use crate::terminal::{self, BOLD, DIM};

#[derive(Args)]
pub struct Setup {
    /// Gate only these agents [default: all that are found]
    #[arg(long = "agent", value_name = "AGENT,...", value_delimiter = ',', value_parser = Target::parser(), ignore_case = true)]
    agents: Vec<Target>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    start: Start,
    /// Do not import the agents' own allow, ask and deny rules
    #[arg(long)]
    no_import: bool,
    /// Do not look through past sessions for rules that fit
    #[arg(long)]
    no_replay: bool,
    #[command(flatten)]
    first_approval: FirstApproval,
}

impl Setup {
    /// Fails if an agent is left ungated, though only after doing the rest.
    pub fn run(self, paths: &Paths) -> anyhow::Result<ExitCode> {
        let yes = self.terms.yes;
        ensure!(yes || io::stdin().is_terminal(), "There is no terminal to ask in; pass --yes.");
        let targets = self.targets(paths)?;
        let (plans, mut faults) = self.plan(paths, &targets)?;

        let is_first = plans.iter().any(|plan| !plan.is_empty());

        // First, so that no session meets the hooks without a gate.
        step("Service and hooks")?;
        self.start.run(paths)?;
        let mut gated = Vec::new();
        for plan in plans {
            let (target, summary) = (plan.target, install::summary(&plan));
            match plan.apply(paths) {
                Ok(()) => dialogue::done(summary).map(|()| gated.push(target))?,
                Err(error) => faults += left_out(target, &error)?,
            }
        }
        let findings = doctor::agents(paths, &gated).into_iter().flat_map(|area| area.findings);
        for fault in findings.filter(|finding| finding.level == Level::Fault) {
            dialogue::report(&fault)?;
            faults += 1;
        }

        // On a gate of a shared desk, the allow rules that a replay offers would do nothing.
        let is_joined = paths.has_joined_as_gate();
        if !self.no_import {
            optional("sayso import", import(paths, &gated, yes, is_first))?;
        }
        if is_first && !self.no_replay && !is_joined {
            optional("sayso replay", replay::offer(paths, yes))?;
        }
        let can_answer = !is_joined || paths.has_joined_as_member();
        if can_answer {
            optional("sayso pair", self.first_approval.run(paths, yes))?;
        }
        farewell(&gated, faults, can_answer)?;
        Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn targets(&self, paths: &Paths) -> io::Result<Vec<Target>> {
        let is_wanted = |target: &Target| match self.agents.as_slice() {
            [] => target.is_present(paths),
            named => named.iter().any(|named| named.name() == target.name()),
        };
        let targets: Vec<Target> = Target::all().filter(is_wanted).collect();
        let found = match targets.as_slice() {
            [] => format!("Found none of {}. Sayso can still gate MCP servers.", titles(Target::all())),
            _ if self.agents.is_empty() => format!("Found {}.", titles(targets.iter().copied())),
            _ => format!("For {}.", titles(targets.iter().copied())),
        };
        writeln!(terminal::out(), "{BOLD}Setting up Sayso.{BOLD:#} {found}")?;
        Ok(targets)
    }

    /// Shows all that will change, and asks once. Also returns how many agents cannot be gated.
    fn plan(&self, paths: &Paths, targets: &[Target]) -> anyhow::Result<(Vec<Plan>, usize)> {
        let (mut plans, mut faults) = (Vec::new(), 0);
        let manager = self.start.manager(paths)?;
        for &target in targets {
            let is_new = target.hooks(&target.site(paths)).is_empty();
            if is_new {
                step(target.title())?;
            }
            let plan = Plan::install(paths, target, self.terms.site(paths, target)?);
            if !is_new && !plan.as_ref().is_ok_and(Plan::is_empty) {
                step(target.title())?;
            }
            match plan {
                Ok(plan) => {
                    if !plan.is_empty() {
                        plan.show(paths)?;
                    }
                    plans.push(plan);
                }
                Err(error) => faults += left_out(target, &error)?,
            }
        }
        let starts = !self.start.is_done(paths)?;
        if starts {
            step("Sayso")?;
            match manager.unit_file(paths).filter(|file| !file.exists()) {
                Some(file) => writeln!(
                    terminal::out(),
                    "  create  {}  {DIM}starts it at login{DIM:#}",
                    short(paths, &file)
                )?,
                None => writeln!(terminal::out(), "  start   it in the background")?,
            }
        }
        if starts || plans.iter().any(|plan| !plan.is_empty()) {
            if !self.terms.yes {
                writeln!(terminal::out())?;
            }
            dialogue::confirm(self.terms.yes, "Make these changes? `sayso uninstall --all` undoes them.")?;
        }
        Ok((plans, faults))
    }
}

/// What cannot be imported is listed once, and then only beside something new.
fn import(paths: &Paths, targets: &[Target], yes: bool, is_first: bool) -> anyhow::Result<()> {
    let found = Found::in_agents(paths, targets)?;
    if found.has_new() || is_first && found.has_skipped() {
        step("Your agents' own rules")?;
        found.offer(paths, yes)?;
    }
    Ok(())
}

fn farewell(gated: &[Target], faults: usize, can_answer: bool) -> io::Result<()> {
    let state = match (gated, faults) {
        (_, 1..) => {
            "Sayso is running, but see the ✗ above. Run `sayso setup` again once that is mended.".into()
        }
        ([], _) => "Sayso is running. Run `sayso setup` again when you have installed an agent.".into(),
        _ => format!("Sayso is ready. New sessions of {} are gated.", titles(gated.iter().copied())),
    };
    let mut out = terminal::out();
    writeln!(out, "\n{BOLD}{state}{BOLD:#}")?;
    let next = [
        if can_answer {
            ("sayso inbox", "answer requests in a terminal")
        } else {
            ("sayso status", "see the link to the desk, whose members answer")
        },
        ("sayso mcp wrap", "gate your MCP servers too"),
        ("sayso doctor", "check that all is well"),
        ("sayso uninstall --all", "put everything back"),
    ];
    next.iter().try_for_each(|(command, why)| writeln!(out, "  {command:<22} {DIM}{why}{DIM:#}"))
}

/// A step that fails does not end the set-up. `command` takes it up again.
fn optional(command: &str, outcome: anyhow::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| {
        dialogue::report(&Finding::warning(format!("{error:#}"), format!("`{command}` tries this again.")))
    })
}

/// Returns 1, to be counted.
fn left_out(target: Target, error: &anyhow::Error) -> io::Result<usize> {
    let mend = format!("{} is not gated until that is mended.", target.title());
    dialogue::report(&Finding::fault(format!("{error:#}"), mend)).map(|()| 1)
}

fn titles(targets: impl Iterator<Item = Target>) -> String {
    match targets.map(Target::title).collect::<Vec<_>>().as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        one => one.concat(),
    }
}
