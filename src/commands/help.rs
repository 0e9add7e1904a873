//! `sayso completions` and `sayso man`, both made from the definition of the command line.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use clap::{Command, CommandFactory, arg};
use clap_complete::Shell;

use super::Cli;

pub fn completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sayso", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn man_pages(folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .and_then(|()| clap_mangen::generate_to(hook(), folder))
        .with_context(|| format!("cannot write to {}", folder.display()))
}

/// `sayso-hook` reads its arguments by hand, to start quickly. This only describes them.
pub fn hook() -> Command {
    let event = arg!(--event <KIND> "The kind of event, which sets the answer if Sayso cannot be reached");
    Command::new("sayso-hook")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Put one event of an agent to Sayso, and print the answer")
        .long_about(
            "Agents run this before each tool call, with a JSON payload on standard input; `sayso setup` \
             arranges that. It returns once there is a verdict, which may take until a person answers. \
             If anything goes wrong, it denies the call.\n\n\
             A program of your own runs `sayso-hook generic`, and goes ahead only on exit code 0 with \
             \"decision\": \"allow\". The manual's page on agents describes its payload.",
        )
        .arg(arg!(<AGENT> "One that `sayso install` takes, or `generic`"))
        .arg(event.value_parser(["gate", "permission", "notice"]).default_value("gate"))
        .arg(arg!(--socket <PATH> "The gate's socket [default: gate.sock in Sayso's data folder]"))
}
