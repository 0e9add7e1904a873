//! The command line. Each command lives in the module that does its work.

mod controls;
mod demo;
mod desk;
mod devices;
mod doctor;
mod export;
mod help;
mod import;
mod inbox;
mod install;
mod joining;
mod judging;
mod log;
mod mcp;
mod pair;
mod replay;
mod requests;
mod serve;
mod service;
mod setup;
mod stats;
mod status;
mod suggest;
mod tailscale;
#[cfg(test)]
mod tests;
mod uninstall;
mod versions;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use sayso_protocol::paths::Paths;

use crate::config::Config;
use crate::{client, terminal};

/// An approval gate for AI agents: routine work passes, and the rest waits for you.
#[derive(Parser)]
#[command(name = "sayso", version, max_term_width = 120)]
pub struct Cli {
    /// On a shared desk: the space that the command is about [default: `default`, or else your first]
    #[arg(long, global = true, value_name = "NAME", value_parser = client::space_name, display_order = 900)]
    space: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find your agents, gate them, start Sayso and pair your phone. Safe to run again
    Setup(setup::Setup),
    /// Try Sayso on sample calls, with no agent and nothing changed outside a temporary folder
    Demo(Config),
    /// Gate an agent: add Sayso's hooks to its settings
    Install(install::Install),
    /// Leave an agent as it was before Sayso, or with --all the whole computer
    Uninstall(uninstall::Uninstall),
    /// Add the agents' own allow, ask and deny rules to your policy
    Import(import::Import),
    /// Try every hook, find what is wrong and say how to mend it; exits with 1 on a fault
    Doctor(Format),
    /// Run Sayso in the background, and from then on at login
    Start(service::Start),
    /// Stop Sayso; gated agents' calls are denied meanwhile
    Stop,
    /// Restart Sayso without failing a call
    Restart(service::Start),
    /// Run the gate and the desk in the foreground
    Serve(Config),
    /// Show whether Sayso is running; exits with 0 if so
    Status(Format),
    /// Pair a browser, a phone or Telegram, and open a way for a phone to reach this computer
    Pair(pair::Pair),
    /// List the paired devices, test their notifications, or revoke one
    Devices(devices::Devices),
    /// Watch the waiting requests and answer them, in the terminal
    Inbox(inbox::Inbox),
    /// Show the requests that wait for an answer
    Pending(requests::Pending),
    /// Let a waiting call run, or answer a question
    Approve(requests::Approve),
    /// Refuse a waiting call
    Deny(requests::Deny),
    #[command(flatten)]
    Controls(controls::Command),
    /// Show the latest calls and what became of them, newest last
    Log {
        /// How many calls to show
        #[arg(short = 'n', long, value_name = "N", default_value_t = 30)]
        limit: u32,
        #[command(flatten)]
        format: Format,
    },
    /// Show what a policy would have asked in past sessions, and which rules would help. Runs nothing
    Replay(replay::Replay),
    /// Sum up a period: what passed and what asked, how long agents waited, and which rules never match
    Stats(stats::ShowStats),
    /// Print the record as JSON Lines or CSV, newest first
    Export(export::Export),
    /// List the rules that your answers speak for, and accept or dismiss them
    Suggest(suggest::Suggest),
    #[command(flatten)]
    Judging(judging::Command),
    /// List, compare and restore the versions of your policy
    Policy(versions::Versions),
    /// Put the gate between an MCP client and a server
    Mcp(Box<mcp::Mcp>),
    /// Run a desk that a team shares, or invite to it
    Desk(desk::SharedDesk),
    /// Enrol this machine at a shared desk, as a gate or as a member's terminal
    Join(joining::Join),
    /// Leave the shared desk, and put this machine under its own policy again
    Leave(joining::Leave),
    /// Print the OpenAPI document of the HTTP API
    Openapi,
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    Man {
        /// Such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

#[derive(Args, Clone, Copy)]
struct Format {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let paths = Paths::from_env;
        if let Some(space) = &self.space {
            client::choose_space(space);
        }
        match self.command {
            Command::Demo(config) => demo::run(config),
            Command::Install(install) => install.run(&paths()?),
            Command::Uninstall(uninstall) => uninstall.run(&paths()?),
            Command::Setup(setup) => return setup.run(&paths()?),
            Command::Import(import) => import.run(&paths()?),
            Command::Doctor(format) => return doctor::run(&paths()?, format),
            Command::Start(start) => start.run(&paths()?),
            Command::Stop => service::stop(&paths()?),
            Command::Restart(start) => start.restart(&paths()?),
            Command::Serve(flags) => serve::run(&paths()?, flags),
            Command::Status(format) => status::run(&paths()?, format),
            Command::Pair(pair) => pair.run(&paths()?),
            Command::Devices(devices) => devices.run(&paths()?),
            Command::Inbox(inbox) => inbox.run(&paths()?),
            Command::Pending(pending) => requests::pending(&paths()?, pending),
            Command::Approve(approve) => approve.run(&paths()?),
            Command::Deny(deny) => deny.run(&paths()?),
            Command::Controls(command) => command.run(&paths()?),
            Command::Log { limit, format } => log::run(&paths()?, limit, format),
            Command::Replay(replay) => replay.run(&paths()?),
            Command::Stats(stats) => stats.run(&paths()?),
            Command::Export(export) => export.run(&paths()?),
            Command::Suggest(suggest) => suggest.run(&paths()?),
            Command::Policy(versions) => versions.run(&paths()?),
            Command::Judging(command) => return command.run(&paths()?),
            Command::Mcp(mcp) => return mcp.run(),
            Command::Desk(desk) => desk.run(),
            Command::Join(join) => join.run(&paths()?),
            Command::Leave(leave) => leave.run(&paths()?),
            Command::Completions { shell } => help::completions(shell),
            Command::Man { folder } => help::man_pages(&folder),
            Command::Openapi => Ok(terminal::json_line(&sayso_desk::http::description())?),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

/// For clap: a mistaken name would fit no call and no rule, and nothing would say so.
fn agent_name(text: &str) -> Result<String, String> {
    let (name, known) = (text.trim().to_lowercase(), sayso_gate::agent_names());
    known
        .contains(&name.as_str())
        .then_some(name)
        .ok_or_else(|| format!("write one of `{}`", known.join("`, `")))
}

/// Another command, as if it had been given these flags.
fn subcommand<'a, T: Args>(flags: impl IntoIterator<Item = &'a str>) -> anyhow::Result<T> {
    let command = T::augment_args(clap::Command::new("sayso").no_binary_name(true));
    Ok(T::from_arg_matches(&command.try_get_matches_from(flags)?)?)
}
