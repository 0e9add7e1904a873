//! `sayso uninstall`.

use std::io::Write;

use clap::Args;
use sayso_protocol::paths::Paths;

use crate::installation::{Plan, Target};
use crate::{dialogue, terminal};

#[derive(Args)]
pub struct Uninstall {
    /// The agent to leave as it was
    #[arg(value_parser = Target::parser(), ignore_case = true, required_unless_present = "all")]
    agent: Option<Target>,
    /// Every agent, the wrapped MCP servers, the phone's address and the service
    #[arg(long, conflicts_with = "agent")]
    all: bool,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

impl Uninstall {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        for target in self.agent.map_or_else(|| Target::all().collect(), |agent| vec![agent]) {
            for site in target.sites(paths) {
                let plan = Plan::uninstall(paths, target, site)?;
                if plan.is_empty() {
                    writeln!(terminal::out(), "{} has no hooks of Sayso's.", target.title())?;
                } else {
                    dialogue::heading(target.title())?;
                    plan.show(paths)?;
                    dialogue::confirm(self.yes, "Make these changes?")?;
                }
                plan.apply(paths)?;
            }
        }
        if self.all {
            super::mcp::unwrap_all(paths, self.yes)?;
        }
        Ok(())
    }
}
