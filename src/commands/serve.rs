//! `sayso serve` and `sayso status`.

use std::io::{self, Write};
use std::process;
use std::time::Duration;

use anyhow::Context;
use sayso_desk::notify::views::Reach;
use sayso_desk::team::views::Me;
use sayso_desk::views::Status;
use sayso_protocol::paths::Paths;
use sayso_protocol::restart;
use serde::Serialize;

use super::Format;
use crate::client::Client;
use crate::config::Config;
use crate::instance::{self, About, Instance};
use crate::service::inside::{self, Service};
use crate::terminal::{self, BOLD, DANGER, GOOD, visible, visible_lines};

pub fn serve(paths: &Paths, flags: Config) -> anyhow::Result<()> {
    inside::settle(paths)?;
    let config = flags.or_file(&paths.settings())?;
    start_log();
    instance::runtime()?.block_on(async {
        let mut service = Service::new(paths)?;
        let mut instance = Instance::start(paths, config).await?;
        let url = instance.about.public_url.as_ref().unwrap_or(&instance.about.url);
        let greeting = match paths.gate_enrolment().exists() {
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

pub fn start_log() {
    // A log that cannot be written must not stop the gate.
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    log.with_max_level(tracing::Level::WARN).init();
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    status: Status,
    /// The agents whose settings hold the hooks.
    agents: Vec<&'static str>,
    /// On a member's terminal.
    #[serde(flatten)]
    me: Option<Me>,
}

pub fn status(paths: &Paths, format: Format) -> anyhow::Result<()> {
    if paths.gate_enrolment().exists() {
        return gate_status(paths, format);
    }
    if paths.member_enrolment().exists() {
        return member_status(paths, format);
    }
    let mut client = Client::connect(paths)?;
    let opened = client.get::<Reach>("address")?.opened;
    client.about.public_url = opened.map(|opened| opened.url).or(client.about.public_url);
    let report = Report {
        status: client.get("status")?,
        about: client.about,
        agents: crate::installation::gated_agents(paths),
        me: None,
    };
    if format.json {
        return Ok(terminal::json_line(&report)?);
    }
    let Report { about, status, agents, .. } = report;
    let agents = if agents.is_empty() { "none; run `sayso setup`".into() } else { agents.join(", ") };
    let mut out = terminal::out();
    writeln!(out, "{GOOD}Sayso {} is running{GOOD:#} (process {})", status.version, about.pid)?;
    writeln!(out, "  App       {}", about.public_url.unwrap_or(about.url))?;
    writeln!(out, "  Agents    {agents}")?;
    writeln!(out, "  Mode      {}", status.policy.mode.name())?;
    writeln!(out, "  Deadline  {}", terminal::duration(Duration::from_secs(about.deadline_seconds)))?;
    writeln!(out, "  Devices   {}", status.devices)?;
    writeln!(out, "  Pending   {}", status.pending)?;
    super::controls::print_notices(&mut out, &status.policy.controls)?;
    for problem in &status.policy.problems {
        writeln!(out, "\n{DANGER}{}{DANGER:#}", visible_lines(problem))?;
    }
    Ok(())
}

fn membership(client: &Client) -> anyhow::Result<(Me, Status)> {
    Ok((client.get("me")?, client.get("status")?))
}

/// Of a member's terminal that is no gate. It succeeds if the desk answers.
fn member_status(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let client = Client::connect(paths)?;
    let (me, status) = membership(&client)?;
    if format.json {
        let report = Report { status, about: client.about, agents: Vec::new(), me: Some(me) };
        return Ok(terminal::json_line(&report)?);
    }
    let mut out = terminal::out();
    writeln!(out, "{GOOD}The shared desk answers{GOOD:#}\n  Desk      {}", client.about.url)?;
    Ok(print_membership(&mut out, &me, &status)?)
}

fn print_membership(out: &mut impl Write, me: &Me, status: &Status) -> io::Result<()> {
    let roles =
        Vec::from_iter(me.spaces.iter().map(|space| format!("{} in {}", space.role.name(), space.name)));
    writeln!(
        out,
        "  Member    {}: {}",
        visible(me.member.as_deref().unwrap_or_default()),
        visible(&roles.join(", "))
    )?;
    writeln!(out, "  Mode      {}\n  Pending   {}", status.policy.mode.name(), status.pending)
}

/// Of a machine that has joined a shared desk. It runs whether or not that is in reach.
fn gate_status(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let about = crate::client::probe(paths)?;
    if format.json {
        return Ok(terminal::json_line(&about)?);
    }
    let mut out = terminal::out();
    writeln!(
        out,
        "{GOOD}Sayso's gate is running{GOOD:#} (process {})\n  Desk      {}",
        about.pid, about.url
    )?;
    let agents = crate::installation::gated_agents(paths);
    let agents = if agents.is_empty() { "none; run `sayso setup`".into() } else { agents.join(", ") };
    writeln!(out, "  Agents    {agents}")?;
    if let Ok(client) = Client::connect(paths)
        && let Ok((me, status)) = membership(&client)
    {
        print_membership(&mut out, &me, &status)?;
    }
    if let Some(problem) = about.link_problem {
        writeln!(out, "\n{DANGER}The desk is out of reach: {}.{DANGER:#}", visible_lines(&problem))?;
    }
    Ok(())
}
