//! The commands that read or change the policy. None of them needs the daemon, though a member's needs the desk.

mod check;
mod explain;
mod mode;
mod rule;
mod underline;
pub mod which;

use std::io::Write;
use std::process::ExitCode;

use anstyle::Style;
use clap::Subcommand;
use sayso_engine::Outcome;
use sayso_protocol::paths::Paths;

use super::versions::keep_current;
use crate::terminal;

#[derive(Subcommand)]
pub enum Command {
    /// Show what Sayso would answer to a command, and why. Runs nothing
    Check(check::Check),
    /// Add, list or remove the rules of your policy
    Rule {
        #[command(subcommand)]
        command: rule::Command,
        #[command(flatten)]
        which: which::Which,
    },
    /// Show or set how much passes unasked
    Mode(mode::ShowOrSet),
    /// Print the JSON Schema of policy.toml
    Schema,
}

impl Command {
    pub fn run(self, paths: &Paths) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(check) => check.run(paths)?,
            Self::Rule { command, which } => {
                command.run(paths, which.space(paths)?.as_ref()).map(|()| keep_current(paths))?
            }
            Self::Mode(mode) => mode.run(paths).map(|()| keep_current(paths))?,
            Self::Schema => write!(terminal::out(), "{}", sayso_engine::policy::schema())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Allow => terminal::GOOD,
        Outcome::Ask => terminal::CAUTION,
        Outcome::Deny => terminal::DANGER,
    }
}

/// Tells of files that do not load, apart from the command's own output.
fn warn(problems: &[String]) {
    for problem in problems {
        eprintln!("sayso: {}", terminal::visible_lines(problem));
    }
}
