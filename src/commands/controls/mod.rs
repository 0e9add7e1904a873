//! The commands that set trust ahead of a request: `sessions`, `away`, `back`, `pause` and `resume`.

mod sessions;

use std::io::{self, Write};

use clap::{Args, Subcommand};
use sayso_desk::digest::Digest;
use sayso_desk::scopes;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::paths::Paths;
use sayso_protocol::trust::{Control, Controls};
use sayso_protocol::words::Language;

use super::Format;
use crate::client::Client;
use crate::terminal::{self, BOLD, CAUTION, DIM, risk_style, visible};

/// The characters of a command that a line of the digest shows. `--json` has the rest.
const SUBJECT_WIDTH: usize = 100;

#[derive(Subcommand)]
pub enum Command {
    /// List the agents' sessions with their modes and grants, or change those
    Sessions(sessions::Sessions),
    /// Deny at once whatever would ask, for a time
    Away(Timed),
    /// End an absence, and show what happened in it
    Back(Format),
    /// Hand decisions back to the agents' own prompts, for a time
    Pause(Timed),
    /// End a pause
    Resume(Format),
}

#[derive(Args)]
pub struct Timed {
    /// How long, such as 30m or 8h
    #[arg(value_name = "TIME", value_parser = scopes::seconds)]
    seconds: u32,
    #[command(flatten)]
    format: Format,
}

impl Command {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let say = |id| Language::ENGLISH.say(id, &[]);
        let (control, format, meaning) = match self {
            Self::Sessions(sessions) => return sessions.run(&client),
            Self::Back(format) => return back(&client, format),
            Self::Away(Timed { seconds, format }) => {
                (Control::Away { seconds }, format, say("trust-away-detail"))
            }
            Self::Pause(Timed { seconds, format }) => {
                (Control::Pause { seconds }, format, say("trust-pause-detail"))
            }
            Self::Resume(format) => (Control::Resume {}, format, "Sayso decides again.".into()),
        };
        let controls: Controls = client.post("controls", &control)?;
        if format.json {
            return Ok(terminal::json_line(&controls)?);
        }
        let mut out = terminal::out();
        print_notices(&mut out, &controls)?;
        Ok(writeln!(out, "{meaning}")?)
    }
}

/// A line for each thing that is set for all sessions, with the way to end it.
pub fn notices(Controls { mode, away, digest, pause }: &Controls) -> Vec<String> {
    let mode = mode.map(|chosen| {
        let time = chosen.until.map(|until| format!(", {}", left(until))).unwrap_or_default();
        format!("All sessions are set to {}{time}. `sayso sessions reset all` ends that.", chosen.mode.name())
    });
    let notices = [
        away.map(|away| format!("You are away, {}. `sayso back` ends that.", left(away.until))),
        pause.map(|pause| format!("Sayso is paused, {}. `sayso resume` ends that.", left(pause.until))),
        mode,
        digest.map(|_| "Your time away is over. `sayso back` shows what happened.".to_owned()),
    ];
    notices.into_iter().flatten().collect()
}

pub fn print_notices(out: &mut impl Write, controls: &Controls) -> io::Result<()> {
    notices(controls).iter().try_for_each(|notice| writeln!(out, "{CAUTION}{notice}{CAUTION:#}"))
}

fn left(until: Millis) -> String {
    format!("{} left", terminal::duration(clock::until(until)))
}

fn back(client: &Client, format: Format) -> anyhow::Result<()> {
    client.post::<Controls>("controls", &Control::Back {})?;
    let digest: Option<Digest> = client.get("digest")?;
    match &digest {
        Some(digest) if format.json => terminal::json_line(digest)?,
        Some(digest) => print_digest(&mut terminal::out(), digest)?,
        None if format.json => {}
        None => writeln!(terminal::out(), "{}", Language::ENGLISH.say("trust-not-away", &[]))?,
    }
    client.post::<Controls>("controls", &Control::DigestRead {}).map(drop)
}

fn print_digest(out: &mut impl Write, digest: &Digest) -> io::Result<()> {
    let (since, until) = (terminal::time(digest.period.since), terminal::time(digest.period.until));
    let title = Language::ENGLISH.say("trust-digest", &[]);
    writeln!(out, "{BOLD}{title}{BOLD:#}  {DIM}{since} to {until}{DIM:#}")?;
    writeln!(out, "{}", digest.tally(Language::ENGLISH))?;
    for group in &digest.groups {
        let (style, risk) = (risk_style(group.risk), group.risk.name());
        let (subject, place) = (terminal::shortened(&group.subject, SUBJECT_WIDTH), visible(&group.place));
        let (count, tool) = (group.count, visible(&group.tool));
        writeln!(
            out,
            "{count:>4}×  {style}{risk:<9}{style:#}  {tool:<5}  {subject}  {DIM}in {place}{DIM:#}"
        )?;
    }
    match digest.beyond(digest.groups.len()) {
        0 => Ok(()),
        more => writeln!(out, "{DIM}and {more} more, which `sayso log` has{DIM:#}"),
    }
}
