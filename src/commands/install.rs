//! `sayso install`.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use sayso_agents::install::Site;
use sayso_protocol::ids;
use sayso_protocol::paths::Paths;

use crate::installation::{Plan, Target};
use crate::{client, dialogue, terminal};

const SECRET_LENGTH: usize = 12;

#[derive(Args)]
pub struct Install {
    /// The agent to gate
    #[arg(value_parser = Target::parser(), ignore_case = true)]
    agent: Target,
    #[command(flatten)]
    terms: Terms,
}

/// How to install. `sayso setup` takes these too.
#[derive(Args)]
pub struct Terms {
    /// Answer yes to every question that no other flag answers
    #[arg(short, long)]
    pub yes: bool,
    /// Put the hooks in the system's settings, where no project can switch them off; uses sudo
    #[arg(long)]
    managed: bool,
    /// The folder that stands for / when the system's settings are read or written
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Whether Gemini CLI still prompts at its terminal for a call that Sayso has cleared [with --yes: as before, or skip]
    #[arg(long, value_name = "CHOICE")]
    prompts: Option<Prompts>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Prompts {
    Skip,
    Keep,
}

impl Install {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let Self { agent, terms } = self;
        let title = agent.title();
        dialogue::heading(title)?;
        let plan = Plan::install(paths, agent, terms.site(paths, agent)?)?;
        plan.show(paths)?;
        if !plan.is_empty() {
            dialogue::confirm(terms.yes, "Make these changes? Everything else in the files stays as it is.")?;
        }
        let summary = summary(&plan);
        plan.apply(paths)?;
        dialogue::done(summary)?;
        agent.version().and_then(|version| agent.too_old(&version)).iter().try_for_each(dialogue::report)?;
        let next = match client::probe(paths) {
            Ok(_) => format!("New {title} sessions are gated."),
            Err(_) => format!("Now run `sayso start`. Until then, {title}'s tool calls are denied."),
        };
        Ok(writeln!(terminal::out(), "{next} `sayso uninstall {}` undoes this.", agent.name())?)
    }
}

impl Terms {
    /// What an earlier install settled stays, unless a flag says otherwise.
    pub fn site(&self, paths: &Paths, target: Target) -> anyhow::Result<Site> {
        let as_root =
            rustix::process::geteuid().is_root() && env::var("SUDO_USER").is_ok_and(|user| user != "root");
        ensure!(
            !(as_root && self.managed),
            "run this without sudo, so that Sayso runs as you. It calls sudo itself for the system's files."
        );
        let mut site = target.site(paths);
        if let Some(root) = &self.root {
            let root = std::path::absolute(root)?;
            ensure!(
                !site.managed || site.root == root,
                "{} is installed under another root; uninstall it first",
                target.title()
            );
            site.root = root;
        }
        site.managed |= self.managed;
        if let Some(question) = target.installer.consent() {
            site.skips_prompts = match self.prompts {
                Some(choice) => choice == Prompts::Skip,
                None if target.was_installed_at(paths, &site) => site.skips_prompts,
                None => dialogue::agrees(self.yes, question)?,
            };
        }
        if site.secret.is_empty() {
            site.secret = ids::random(SECRET_LENGTH)?;
        }
        Ok(site)
    }
}

/// What holds once `plan` is applied.
pub fn summary(plan: &Plan) -> String {
    let title = plan.target.title();
    match (plan.target.installer.consent(), plan.site.skips_prompts) {
        _ if plan.is_empty() => format!("{title} already has Sayso's hooks"),
        (None, _) => format!("{title} has Sayso's hooks"),
        (_, true) => format!(
            "{title} has Sayso's hooks, and skips its own prompt for a call that Sayso has cleared. \
             `--prompts keep` brings the prompt back"
        ),
        (_, false) => format!(
            "{title} has Sayso's hooks, and still prompts at its terminal. `--prompts skip` ends that"
        ),
    }
}
