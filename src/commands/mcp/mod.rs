//! `sayso mcp`: the relay, and the commands that put it in front of a client's servers.

mod relay;

use std::process::ExitCode;

use clap::Args;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Mcp {
    #[command(flatten)]
    relay: Option<relay::Relay>,
}

impl Mcp {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.relay {
            Some(relay) => relay.run(),
            None => anyhow::bail!("name a server: sayso mcp --name NAME -- COMMAND..."),
        }
    }
}
