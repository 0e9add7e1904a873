//! `sayso mcp`: the relay, and the commands that put it in front of a client's servers.

mod relay;
mod review;
mod wrapping;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use sayso_protocol::paths::Paths;

pub use self::wrapping::{unwrap_all, wrapped_servers};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Mcp {
    #[command(subcommand)]
    action: Option<Command>,
    #[command(flatten)]
    relay: Option<relay::Relay>,
}

#[derive(Subcommand)]
enum Command {
    /// Put the relay before the MCP servers in your clients' settings
    Wrap(wrapping::Wrap),
    /// Take the relay out of your clients' settings
    Unwrap(wrapping::Choice),
    /// List the tools that have been seen, with their marks
    Tools(review::Tools),
    /// Say what a server's tools are, so that its reads pass
    Review(review::Review),
    /// Forget a server's tools and their marks
    Forget(review::Forget),
}

impl Command {
    fn run(self, paths: &Paths) -> anyhow::Result<()> {
        match self {
            Self::Wrap(wrap) => wrap.run(paths),
            Self::Unwrap(choice) => choice.take_out(paths),
            Self::Tools(tools) => tools.run(paths),
            Self::Review(review) => review.run(paths),
            Self::Forget(forget) => forget.run(paths),
        }
    }
}

impl Mcp {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match (self.action, self.relay) {
            (Some(command), _) => command.run(&Paths::from_env()?).map(|()| ExitCode::SUCCESS),
            (None, Some(relay)) => relay.run(),
            (None, None) => anyhow::bail!("name a server: sayso mcp --name NAME -- COMMAND..."),
        }
    }
}
