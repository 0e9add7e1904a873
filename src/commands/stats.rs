//! `sayso stats`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sayso_desk::stats::views::{Channel, Column, Counts, Frequent, Share, Stats, Step};
use sayso_protocol::clock::Millis;
use sayso_protocol::paths::Paths;

use super::Format;
use crate::client::{self, Client};
use crate::terminal::{self, BOLD, CAUTION, DIM, GOOD, date, shortened, visible};

const BAR_WIDTH: i64 = 20;
const NAME_WIDTH: usize = 70;
const MAX_SHARES: usize = 10;
const HEADS: &str = "  passed approved  denied expired blocked";

#[derive(Args)]
pub struct ShowStats {
    /// The last 24 hours, 7 days, 30 days or 12 months, or the whole record
    #[arg(long, default_value = "week", value_parser = ["day", "week", "month", "year", "all"])]
    period: String,
    /// Only the project in this folder
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// Only this agent, such as claude
    #[arg(long, value_name = "NAME", value_parser = super::agent_name)]
    agent: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl ShowStats {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        // The record has real paths. A project that has gone can still be named.
        let project = self.project.map(|path| path.canonicalize().unwrap_or(path).display().to_string());
        let zone = TimeZone::system();
        let query = client::query([
            ("period", Some(self.period)),
            ("project", project),
            ("agent", self.agent),
            ("zone", zone.iana_name().map(str::to_owned)),
            ("offset", Some((zone.to_offset(Timestamp::now()).seconds() / 60).to_string())),
        ]);
        let stats: Stats = Client::connect(paths)?.get(&format!("stats?{query}"))?;
        if self.format.json {
            return Ok(terminal::json_line(&stats)?);
        }
        Ok(print(&mut terminal::out(), &stats)?)
    }
}

fn print(out: &mut impl Write, stats: &Stats) -> io::Result<()> {
    let total = &stats.total;
    let since = date(stats.since.max(stats.first_at.unwrap_or_default()), "%b %d %Y, %H:%M");
    if total.calls() == 0 {
        writeln!(out, "No calls since {since}.")?;
    } else {
        let share = 100.0 * total.asked() as f64 / total.calls() as f64;
        writeln!(out, "{BOLD}Calls since {since}: {}{BOLD:#}", total.calls())?;
        writeln!(out, "{} asked ({share:.1}%). Agents waited {}.", total.asked(), length(total.waited_ms))?;
        columns(out, stats)?;
        frequent(out, "Most often approved", &stats.most_approved)?;
        frequent(out, "Most often denied", &stats.most_denied)?;
        round_trips(out, stats)?;
    }
    shares(out, "Projects", &stats.projects)?;
    shares(out, "Agents", &stats.agents)?;
    if !stats.idle_rules.is_empty() {
        writeln!(out, "\n{BOLD}Rules that did not match{BOLD:#}")?;
    }
    for rule in &stats.idle_rules {
        let last = rule.last_at.map_or("never".into(), |at| date(at, "last %b %d %Y"));
        let outcome = rule.outcome.name();
        // The title of a rule that has no name begins with its outcome.
        let title = rule.title.strip_prefix(&format!("{outcome} ")).unwrap_or(&rule.title);
        writeln!(out, "  {outcome:<5}  {}  {DIM}{last}{DIM:#}", visible(title))?;
    }
    if stats.is_partial {
        writeln!(out, "\n{CAUTION}Older calls are still being counted.{CAUTION:#}")?;
    }
    match stats.keep_days {
        Some(days) => writeln!(out, "\n{DIM}The record keeps {days}d, and the figures cover no more.{DIM:#}"),
        None => Ok(()),
    }
}

fn columns(out: &mut impl Write, stats: &Stats) -> io::Result<()> {
    let pattern = match stats.step {
        Step::Hour => "%a %H:%M",
        Step::Day => "%a %b %d",
        Step::Month => "%b %Y",
        Step::Year => "%Y",
    };
    let most = stats.columns.iter().map(|column| column.counts.calls()).max().unwrap_or(0).max(1);
    writeln!(out, "\n{DIM}{:12}{HEADS}{DIM:#}", "")?;
    for Column { at, counts } in stats.columns.iter().skip_while(|column| column.counts.calls() == 0) {
        let bar = |calls: i64, mark: &str| mark.repeat(((calls * BAR_WIDTH + most - 1) / most) as usize);
        let (passed, rest) = (bar(counts.passed, "▒"), bar(counts.calls() - counts.passed, "█"));
        writeln!(
            out,
            "  {:<10}{}  {GOOD}{passed}{GOOD:#}{CAUTION}{rest}{CAUTION:#}",
            date(*at, pattern),
            cells(counts)
        )?;
    }
    writeln!(out, "  {BOLD}{:<10}{}{BOLD:#}", "All", cells(&stats.total))?;
    match stats.total.unanswered {
        0 => Ok(()),
        count => writeln!(out, "  {DIM}Waiting or withdrawn: {count}{DIM:#}"),
    }
}

fn cells(Counts { passed, approved, denied, expired, blocked, .. }: &Counts) -> String {
    format!("{passed:>8} {approved:>8} {denied:>7} {expired:>7} {blocked:>7}")
}

fn frequent(out: &mut impl Write, title: &str, list: &[Frequent]) -> io::Result<()> {
    if !list.is_empty() {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
    }
    list.iter().try_for_each(|one| writeln!(out, "  {:>6}  {}", one.calls, shortened(&one.name, NAME_WIDTH)))
}

fn round_trips(out: &mut impl Write, stats: &Stats) -> io::Result<()> {
    if !stats.round_trips.is_empty() {
        writeln!(out, "\n{BOLD}Median round trip {BOLD:#}{DIM}  answers     person     system{DIM:#}")?;
    }
    for trips in &stats.round_trips {
        let (name, note) = match trips.channel {
            Channel::Browser => ("Browser", ""),
            Channel::Terminal => ("Terminal", ""),
            Channel::Telegram => ("Telegram", ""),
            Channel::Prompt => ("Agent's prompt", "  (with the call's own run)"),
        };
        let (person, system) = (length(trips.median.person_ms), length(trips.median.system_ms));
        writeln!(out, "  {name:<16}{:>9} {person:>10} {system:>10}{DIM}{note}{DIM:#}", trips.answers)?;
    }
    Ok(())
}

fn shares(out: &mut impl Write, title: &str, shares: &[Share]) -> io::Result<()> {
    if !shares.is_empty() {
        writeln!(out, "\n{BOLD}{title:<8}{BOLD:#}{DIM} calls   asked       waited{DIM:#}")?;
    }
    for Share { name, counts } in shares.iter().take(MAX_SHARES) {
        let name = if name.is_empty() { "(no project)".into() } else { shortened(name, NAME_WIDTH) };
        writeln!(
            out,
            "{:>14} {:>7} {:>12}  {name}",
            counts.calls(),
            counts.asked(),
            length(counts.waited_ms)
        )?;
    }
    Ok(())
}

fn length(time: Millis) -> String {
    match time {
        ..1000 => format!("{time}ms"),
        1000..60_000 => format!("{:.1}s", time as f64 / 1000.0),
        _ => terminal::duration(Duration::from_millis(time.unsigned_abs())),
    }
}
