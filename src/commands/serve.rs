//! `sayso serve`.

use std::io::Write;
use std::process;

use anyhow::Context;
use sayso_protocol::paths::Paths;
use sayso_protocol::restart;

use crate::config::Config;
use crate::instance::{self, Instance};
use crate::service::inside::{self, Service};
use crate::terminal::{self, BOLD};

pub fn run(paths: &Paths, flags: Config) -> anyhow::Result<()> {
    inside::settle(paths)?;
    let config = flags.or_file(&paths.settings())?;
    terminal::start_log();
    instance::runtime()?.block_on(async {
        let mut service = Service::new(paths)?;
        let mut instance = Instance::start(paths, config).await?;
        let url = instance.about.public_url.as_ref().unwrap_or(&instance.about.url);
        let greeting = match paths.has_joined_as_gate() {
            true => format!("Sayso's gate is running, for the shared desk at {BOLD}{url}{BOLD:#}"),
            false => format!("Sayso is running at {BOLD}{url}{BOLD:#}\nPair a browser with `sayso pair`."),
        };
        writeln!(terminal::out(), "{greeting}").ok();
        let ended = tokio::select! {
            ended = instance.interrupted() => ended,
            () = service.restart_due() => {
                instance.hand_over().await;
                return Err(service.start_afresh()).context("cannot restart");
            }
        };
        if restart::is_under_way(&paths.socket()) && ended.is_ok() {
            instance.hand_over().await;
            process::exit(0);
        }
        instance.stop().await;
        ended
    })
}
