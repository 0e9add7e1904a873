//! `sayso log`.

use std::io::Write;

use sayso_desk::scopes;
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
    let entries = latest(&Client::connect(paths)?, limit)?;
    if format.json {
        return Ok(entries.iter().rev().try_for_each(terminal::json_line)?);
    }
    let mut out = terminal::out();
    if entries.is_empty() {
        writeln!(out, "No calls yet.")?;
    }
    for entry in entries.iter().rev() {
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
        let subject = terminal::shortened(&entry.subject, SUBJECT_WIDTH);
        let (time, tool) = (terminal::time(entry.at), visible(&entry.tool));
        let subject = if entry.subject == entry.tool { String::new() } else { subject };
        writeln!(out, "{DIM}{time}{DIM:#}  {style}{word:<9}{style:#}  {tool:<5}  {subject}")?;
        if entry.outcome != Outcome::Allow || matches!(entry.by, Some(Decider::Grant { .. })) {
            writeln!(out, "{:28}{DIM}{}{DIM:#}", "", visible(&story(entry)))?;
        }
    }
    Ok(())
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
