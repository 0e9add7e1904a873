//! `sayso log`.

use std::io::{self, Write};

use sayso_desk::scopes;
use sayso_desk::team::views::RecordedChange;
use sayso_desk::views::{MAX_PAGE, RecordEntry, State};
use sayso_engine::{Decider, Outcome};
use sayso_protocol::paths::Paths;
use sayso_protocol::words::Language;

use super::Format;
use crate::card::short_id;
use crate::client::Client;
use crate::terminal::{self, CAUTION, DANGER, DIM, GOOD, visible};

/// The characters of a command that one line shows. `--json` has the rest.
const SUBJECT_WIDTH: usize = 110;

pub fn run(paths: &Paths, limit: u32, format: Format) -> anyhow::Result<()> {
    let client = Client::connect(paths)?;
    let entries = latest(&client, limit)?;
    if format.json {
        return Ok(entries.iter().rev().try_for_each(terminal::json_line)?);
    }
    let mut out = terminal::out();
    // Those since the oldest call that is shown, unless that is the first of all.
    let since = entries.last().filter(|_| entries.len() >= limit as usize).map_or(0, |oldest| oldest.at);
    let mut changes: Vec<RecordedChange> =
        if paths.has_joined_as_member() { client.get("changes")? } else { Vec::new() };
    changes.retain(|change| change.at >= since);
    changes.truncate(limit as usize);
    if entries.is_empty() && limit > 0 {
        writeln!(out, "No calls yet.")?;
    }
    for entry in entries.iter().rev() {
        while let Some(change) = changes.pop_if(|change| change.at <= entry.at) {
            print_change(&mut out, &change)?;
        }
        let (word, style) = match (entry.standing.as_ref().map(|standing| standing.state), entry.outcome) {
            (None, Outcome::Allow) => ("passed", GOOD),
            (None, Outcome::Deny) => ("blocked", DANGER),
            (None, Outcome::Ask) => ("asked", CAUTION),
            (Some(State::Pending), _) => ("pending", CAUTION),
            (Some(State::Approved), _) => ("approved", GOOD),
            (Some(State::Denied), _) => ("denied", DANGER),
            (Some(State::Expired), _) => ("expired", DANGER),
            (Some(State::Withdrawn), _) => ("withdrawn", DIM),
            (Some(State::AnsweredAtTerminal), _) => ("answered", CAUTION),
        };
        let (time, tool) = (terminal::time(entry.at), visible(&entry.tool));
        let subject = match &entry.arguments {
            // Its subject is the tool's name, and then whatever later rounds added.
            Some(arguments) => {
                serde_json::to_string(arguments)?
                    + entry.subject.strip_prefix(&entry.tool).unwrap_or_default()
            }
            None if entry.subject == entry.tool => String::new(),
            None => entry.subject.clone(),
        };
        let subject = terminal::shortened(&subject, SUBJECT_WIDTH);
        let whence = entry.gate.as_ref().zip(entry.policy_version);
        let whence =
            whence.map(|(gate, version)| format!("  {DIM}{}, policy {version}{DIM:#}", visible(gate)));
        let whence = whence.unwrap_or_default();
        writeln!(out, "{DIM}{time}{DIM:#}  {style}{word:<9}{style:#}  {tool:<5}  {subject}{whence}")?;
        if entry.outcome != Outcome::Allow || matches!(entry.by, Some(Decider::Grant { .. })) {
            writeln!(out, "{:28}{DIM}{}{DIM:#}", "", visible(&story(entry)))?;
        }
    }
    Ok(changes.iter().rev().try_for_each(|change| print_change(&mut out, change))?)
}

fn print_change(
    out: &mut impl Write,
    RecordedChange { at, member, device, change }: &RecordedChange,
) -> io::Result<()> {
    let by =
        member.as_ref().zip(device.as_ref()).map(|(member, device)| format!(" (by {member} on {device})"));
    let (time, change, by) =
        (terminal::time(*at), visible(&change.to_string()), visible(&by.unwrap_or_default()));
    writeln!(out, "{DIM}{time}{DIM:#}  {:<9}  {change}{DIM}{by}{DIM:#}", "changed")
}

/// Why a call stopped, and what became of it.
fn story(entry: &RecordEntry) -> String {
    let mut parts = vec![entry.why.clone()];
    parts.extend(entry.rule.as_ref().map(|rule| format!("(rule {rule})")));
    if let Some(Decider::Grant { id, scope }) = &entry.by {
        let scope = scopes::title(Language::ENGLISH, *scope).to_lowercase();
        parts.push(format!("(grant {}: {scope})", short_id(id)));
    }
    if let Some(standing) = &entry.standing {
        parts.push(standing.summary.clone());
        parts.extend(standing.message.as_ref().map(|message| format!("“{message}”")));
    }
    parts.join(" ")
}

/// Newest first.
fn latest(client: &Client, limit: u32) -> anyhow::Result<Vec<RecordEntry>> {
    let mut entries: Vec<RecordEntry> = Vec::new();
    for done in (0..limit).step_by(MAX_PAGE as usize) {
        let before = entries.last().map(|entry| format!("&before={}", entry.id)).unwrap_or_default();
        let page: Vec<RecordEntry> =
            client.get(&format!("record?limit={}{before}", MAX_PAGE.min(limit - done)))?;
        let is_last = page.len() < MAX_PAGE as usize;
        entries.extend(page);
        if is_last {
            break;
        }
    }
    Ok(entries)
}
