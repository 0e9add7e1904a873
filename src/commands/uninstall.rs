//! `sayso uninstall`.

use std::io::Write;

use anyhow::ensure;
use clap::Args;
use sayso_agents::install::Finding;
use sayso_desk::notify::views::Reach;
use sayso_protocol::paths::Paths;

use super::tailscale::Tailscale;
use super::{mcp, pair};
use crate::client::{self, Client};
use crate::dialogue::{self, short};
use crate::installation::{Plan, Target};
use crate::service::{self, Manager, Running};
use crate::terminal;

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
    /// What cannot be undone is reported, and the rest is undone all the same.
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let (mut plans, mut failures) = (Vec::new(), Vec::new());
        for target in self.agent.map_or_else(|| Target::all().collect(), |agent| vec![agent]) {
            for site in target.sites(paths) {
                match Plan::uninstall(paths, target, site.clone()) {
                    Ok(plan) => plans.push(plan),
                    // A broken file that Sayso never touched is none of its business.
                    Err(_) if self.all && !target.has_left_traces(paths, &site) => {}
                    Err(error) => failures.push(error),
                }
            }
        }
        for plan in plans.iter().filter(|plan| !plan.is_empty()) {
            dialogue::heading(plan.target.title())?;
            plan.show(paths)?;
        }
        if self.all {
            dialogue::confirm(
                self.yes,
                "Take Sayso out of every agent and MCP client, close its address and stop it?",
            )?;
        } else if plans.iter().any(|plan| !plan.is_empty()) {
            dialogue::confirm(self.yes, "Make these changes?")?;
        }

        for plan in plans {
            let (title, unchanged) = (plan.target.title(), plan.is_empty());
            match plan.apply(paths) {
                Err(error) => failures.push(error),
                Ok(()) if !unchanged => {
                    dialogue::done(format!("{title} is back to its own prompts; restart its open sessions"))?
                }
                Ok(()) if !self.all => dialogue::done(format!("{title} has no hooks of Sayso's"))?,
                Ok(()) => {}
            }
        }
        if let Some(agent) = self.agent {
            note_relays(paths, agent)?;
        }
        if self.all {
            failures.extend(mcp::unwrap_all(paths, true).err());
            // Without the daemon, whatever is still gated would have every call denied.
            let is_needed = !failures.is_empty();
            failures.extend(close_address(paths).err());
            if is_needed {
                dialogue::report(&Finding::warning(
                    "Sayso is left running",
                    "Mend the following, then run this again.",
                ))?;
            } else {
                remove_service(paths)?;
            }
        }
        let failures: Vec<String> = failures.iter().map(|error| format!("{error:#}")).collect();
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }
}

/// The relay needs no hooks, so it stays, and with it whatever turned off the agent's prompts for those servers.
fn note_relays(paths: &Paths, agent: Target) -> anyhow::Result<()> {
    let servers = mcp::wrapped_servers(paths, agent.name());
    if !servers.is_empty() {
        dialogue::report(&Finding::warning(
            format!(
                "Sayso's relay still guards these MCP servers: {}",
                terminal::visible(&servers.join(", "))
            ),
            format!("`sayso mcp unwrap {}` puts them back as they were.", agent.name()),
        ))?;
    }
    Ok(())
}

fn close_address(paths: &Paths) -> anyhow::Result<()> {
    // A shared desk's address is not this machine's to close.
    if paths.has_joined_as_gate() || paths.has_joined_as_member() {
        return Ok(writeln!(terminal::out(), "It stays enrolled at its shared desk until `sayso leave`.")?);
    }
    if client::probe(paths).is_err() {
        // Tailscale goes on forwarding after the daemon has ended, and only the desk knows the address.
        if !paths.database().exists() || Tailscale::find().is_err() {
            return Ok(());
        }
        service::stop(paths)?;
        service::start(paths, Manager::None)?;
    }
    let client = Client::connect(paths)?;
    if let Some(address) = client.get::<Reach>("address")?.opened {
        pair::shut(&client, &address)?;
        dialogue::done(format!("Closed {}", address.url))?;
    }
    Ok(())
}

fn remove_service(paths: &Paths) -> anyhow::Result<()> {
    let (manager, running) = (Manager::in_use(paths), Running::find(paths));
    if let Some(Running { pid, in_background: false, .. }) = running {
        let what = format!("The `sayso serve` that you started is still running (process {pid})");
        dialogue::report(&Finding::warning(what, "`sayso stop` ends it."))?;
    } else {
        service::stop(paths)?;
        dialogue::done("Sayso is stopped, and no longer starts by itself")?;
    }
    manager.forget(paths)?;
    let mut kept = vec![&paths.config, &paths.data];
    kept.retain(|folder| folder.exists() && (**folder == paths.config || !folder.starts_with(&paths.config)));
    let kept: Vec<String> = kept.iter().map(|folder| short(paths, folder)).collect();
    if !kept.is_empty() {
        writeln!(
            terminal::out(),
            "Your policy and the record stay in {}, for you to keep or delete.",
            kept.join(" and ")
        )?;
    }
    Ok(())
}
