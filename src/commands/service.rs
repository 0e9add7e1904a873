//! `sayso start`, `sayso stop` and `sayso restart`.

use std::net::SocketAddr;

use anyhow::Context;
use clap::Args;
use sayso_agents::install::{Draft, Finding, toml_file};
use sayso_desk::notify::views::{Reach, Way};
use sayso_gate::files;
use sayso_protocol::paths::Paths;

use crate::client::{self, Client};
use crate::instance::About;
use crate::service::{self, Build, Manager, Running};
use crate::{config, dialogue, installation};

/// `sayso setup` takes these too.
#[derive(Args)]
pub struct Start {
    /// Where the app and the API listen; it is saved in config.toml [default: 127.0.0.1:7477]
    #[arg(long, value_name = "ADDRESS", value_parser = config::address)]
    listen: Option<SocketAddr>,
    /// What keeps Sayso running [default: this account's service manager; none if HOME or SAYSO_HOME is elsewhere]
    #[arg(long, value_name = "MANAGER")]
    service: Option<Manager>,
}

impl Start {
    pub fn manager(&self, paths: &Paths) -> anyhow::Result<Manager> {
        Manager::choose(paths, self.service)
    }

    /// Whether [`Self::run`] would find all as it should be.
    pub fn is_done(&self, paths: &Paths) -> anyhow::Result<bool> {
        let Some(running) = Running::find(paths) else { return Ok(false) };
        let is_current = running.build == Build::own()? && client::probe(paths).is_ok();
        let moves = self.service.is_some_and(|wanted| wanted != Manager::in_use(paths));
        Ok(is_current && !moves && self.new_settings(paths)?.is_none())
    }

    /// Also restarts a daemon of another version.
    pub fn run(&self, paths: &Paths) -> anyhow::Result<()> {
        if self.is_done(paths)? {
            return announce(paths, "is running", &client::probe(paths)?);
        }
        self.restart(paths)
    }

    pub fn restart(&self, paths: &Paths) -> anyhow::Result<()> {
        let manager = self.manager(paths)?;
        if let Some(text) = self.new_settings(paths)? {
            let file = paths.settings();
            files::replace(&file, &text).with_context(|| format!("cannot write {}", file.display()))?;
        }
        let Some(running) = Running::find(paths) else {
            return announce(paths, "has started", &service::start(paths, manager)?);
        };
        let opened = Client::connect(paths)
            .and_then(|client| client.get::<Reach>("address"))
            .map(|reach| reach.opened);
        announce(paths, "has restarted", &service::restart(paths, &running, manager)?)?;
        if opened.is_ok_and(|opened| opened.is_some_and(|opened| opened.way == Way::Cloudflare)) {
            let what = "Its Cloudflare tunnel has ended";
            dialogue::report(&Finding::warning(what, "`sayso pair --cloudflare` opens a new one."))?;
        }
        Ok(())
    }

    /// `config.toml` with `--listen` in it, if that changes it.
    fn new_settings(&self, paths: &Paths) -> anyhow::Result<Option<String>> {
        let Some(listen) = self.listen else { return Ok(None) };
        let file = paths.settings();
        let text = Draft::default().read(&file)?.unwrap_or_default();
        let edited = toml_file::with_text(&text, "listen", &listen.to_string());
        Ok(Some(edited.with_context(|| format!("left {} as it is", file.display()))?)
            .filter(|edited| *edited != text))
    }
}

pub fn stop(paths: &Paths) -> anyhow::Result<()> {
    let was_running = Running::find(paths).is_some();
    service::stop(paths)?;
    let until = if Manager::in_use(paths) == Manager::None { "" } else { ", until your next login" };
    dialogue::done(format!("Sayso {}{until}", if was_running { "has stopped" } else { "is not running" }))?;
    let gated = installation::gated_agents(paths);
    if !gated.is_empty() {
        let what = format!("Meanwhile every tool call is denied in: {}", gated.join(", "));
        dialogue::report(&Finding::warning(
            what,
            "`sayso start` brings it back. `sayso uninstall --all` removes the gate.",
        ))?;
    }
    Ok(())
}

/// Who keeps a running daemon alive.
pub fn keeper(paths: &Paths) -> String {
    match Manager::in_use(paths) {
        _ if Running::find(paths).is_some_and(|running| !running.in_background) => "as `sayso serve`".into(),
        Manager::None => "in the background until a reboot".into(),
        manager => format!("as a {} service that starts at login", manager.name()),
    }
}

fn announce(paths: &Paths, state: &str, about: &About) -> anyhow::Result<()> {
    let place = if paths.has_joined_as_gate() { "as a gate of" } else { "at" };
    Ok(dialogue::done(format!("Sayso {state} {place} {}, {}", about.url, keeper(paths)))?)
}
