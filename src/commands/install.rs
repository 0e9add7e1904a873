//! `sayso install` and `sayso uninstall`.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sayso_agents::install::{Draft, HookCommand, Installer, Site};
use sayso_agents::{AGENTS, Agent};
use sayso_protocol::paths::Paths;

use crate::user_file::UserFile;
use crate::{client, terminal};

#[derive(Args)]
pub struct Install {
    /// The agent to gate
    #[arg(value_parser = agent_parser(), ignore_case = true)]
    agent: &'static dyn Agent,
    /// Do not ask before changing the file
    #[arg(short, long)]
    yes: bool,
}

#[derive(Args)]
pub struct Uninstall {
    /// The agent to leave as it was
    #[arg(value_parser = agent_parser(), ignore_case = true, required_unless_present = "all")]
    agent: Option<&'static dyn Agent>,
    /// Every agent
    #[arg(long, conflicts_with = "agent")]
    all: bool,
    /// Do not ask before changing the file
    #[arg(short, long)]
    yes: bool,
}

const PART: &str = "hooks";

fn installers() -> impl Iterator<Item = (&'static dyn Agent, &'static dyn Installer)> {
    AGENTS.iter().filter_map(|agent| Some((*agent, agent.installer()?)))
}

fn agent_parser() -> impl TypedValueParser<Value = &'static dyn Agent> {
    PossibleValuesParser::new(installers().map(|(agent, _)| agent.name()))
        .try_map(|name| sayso_agents::find(&name.to_lowercase()).ok_or("unknown agent"))
}

/// The agent's files as they would be without Sayso.
fn without_sayso(installer: &dyn Installer, site: &Site, paths: &Paths) -> anyhow::Result<Draft> {
    let mut draft = Draft::default();
    installer.uninstall(site, &mut draft)?;
    for (path, text) in &mut draft.files {
        *text = UserFile::read(paths, path, PART)?.without_part(|_| Ok(text.clone()))?;
    }
    Ok(draft)
}

impl Install {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let Self { agent, yes } = self;
        let installer = agent.installer().context("there is nothing to install")?;
        let site = Site { home: paths.home.clone() };
        let without = without_sayso(installer, &site, paths)?;
        let mut with = without.clone();
        installer.install(
            &site,
            &HookCommand { binary: hook_binary()?, socket: paths.socket() },
            &mut with,
        )?;
        let mut out = terminal::out();
        let title = agent.title();
        for (path, text) in with.files {
            let (file, place, text) =
                (UserFile::read(paths, &path, PART)?, path.display(), text.unwrap_or_default());
            // Hooks that never run would only make the user feel safe.
            if let Some(why) = installer.skips_hooks(&text) {
                bail!("left {place} as it is, because {title} would skip the hooks in it: {why}");
            }
            if file.text.as_ref() == Some(&text) {
                writeln!(out, "Sayso's hooks are already in {place}.")?;
                continue;
            }
            confirm(yes, &format!("Add Sayso's hooks to {place}? Everything else in it stays as it is."))?;
            file.put_in(without.read(&path)?, &text)?;
            writeln!(
                out,
                "Added Sayso's hooks to {place}. `sayso uninstall {}` takes them out.",
                agent.name()
            )?;
        }
        if client::probe(paths).is_ok() {
            writeln!(out, "New {title} sessions are gated.")?;
        } else {
            writeln!(
                out,
                "Now run `sayso serve`. While it is not running, {title}'s tool calls are denied."
            )?;
        }
        Ok(())
    }
}

impl Uninstall {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let mut out = terminal::out();
        let site = Site { home: paths.home.clone() };
        for (agent, installer) in installers() {
            if self.agent.is_some_and(|chosen| chosen.name() != agent.name()) {
                continue;
            }
            for (path, text) in without_sayso(installer, &site, paths)?.files {
                let (file, place) = (UserFile::read(paths, &path, PART)?, path.display());
                if text == file.text {
                    writeln!(out, "{place} has no hooks of Sayso's.")?;
                    continue;
                }
                confirm(self.yes, &format!("Take Sayso's hooks out of {place}?"))?;
                file.take_out(text)?;
                writeln!(
                    out,
                    "Took Sayso's hooks out of {place}. {} is back to its own prompts.",
                    agent.title()
                )?;
            }
        }
        Ok(())
    }
}

/// The agents whose settings hold Sayso's hooks, in force.
pub fn gated_agents(paths: &Paths) -> Vec<&'static str> {
    let site = Site { home: paths.home.clone() };
    let is_gated = |installer: &dyn Installer| {
        let path = installer.hooks_file(&site);
        let text = Draft::default().read(&path).ok()??;
        let without = without_sayso(installer, &site, paths).ok()?.read(&path).ok()?;
        Some(installer.skips_hooks(&text).is_none() && without != Some(text))
    };
    installers()
        .filter(|(_, installer)| is_gated(*installer) == Some(true))
        .map(|(agent, _)| agent.name())
        .collect()
}

pub fn hook_binary() -> anyhow::Result<PathBuf> {
    // macOS reports a link to the program, and Linux the program itself.
    let hook = env::current_exe()?.canonicalize()?.with_file_name("sayso-hook");
    ensure!(hook.is_file(), "{} is missing; it is installed together with sayso", hook.display());
    Ok(hook)
}

fn confirm(yes: bool, question: &str) -> anyhow::Result<()> {
    if yes {
        return Ok(());
    }
    ensure!(io::stdin().is_terminal(), "{question} There is no terminal to ask in; pass --yes.");
    eprint!("{question} [Y/n] ");
    let mut answer = String::new();
    let typed = io::stdin().read_line(&mut answer)? > 0;
    ensure!(
        typed && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes"),
        "nothing was changed"
    );
    Ok(())
}
