//! `sayso status`.

use std::io::{self, Write};
use std::time::Duration;

use sayso_desk::notify::views::Reach;
use sayso_desk::team::views::Me;
use sayso_desk::views::Status;
use sayso_protocol::paths::Paths;
use serde::Serialize;

use super::Format;
use crate::client::Client;
use crate::instance::About;
use crate::terminal::{self, DANGER, GOOD, visible, visible_lines};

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

pub fn run(paths: &Paths, format: Format) -> anyhow::Result<()> {
    if paths.has_joined_as_gate() {
        return gate_status(paths, format);
    }
    if paths.has_joined_as_member() {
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

    let mut out = terminal::out();
    writeln!(out, "{GOOD}Sayso {} is running{GOOD:#} (process {})", status.version, about.pid)?;
    writeln!(out, "  App       {}", about.public_url.unwrap_or(about.url))?;
    print_agents(&mut out, &agents)?;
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

fn print_agents(out: &mut impl Write, agents: &[&str]) -> io::Result<()> {
    let agents = if agents.is_empty() { "none; run `sayso setup`".into() } else { agents.join(", ") };
    writeln!(out, "  Agents    {agents}")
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

    print_agents(&mut out, &agents)?;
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
