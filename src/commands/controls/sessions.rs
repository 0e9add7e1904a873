//! `sayso sessions`.

use std::io::{self, Write};

use anyhow::bail;
use clap::{Args, Subcommand};
use sayso_desk::scopes;
use sayso_desk::views::Status;
use sayso_engine::trust::Cover;
use sayso_engine::{EffectKind, Mode};
use sayso_protocol::session::{Activity, Session};
use sayso_protocol::trust::{ChosenMode, Control, Controls, GrantShown, SessionName};
use sayso_protocol::words::Language;

use super::{left, print_notices};
use crate::card::short_id;
use crate::client::{self, Client};
use crate::commands::Format;
use crate::terminal::{self, BOLD, CAUTION, DIM, GOOD, shortened, visible};

const ALL: &str = "all";
const WIDTH: usize = 100;
const SHORT_NAME: usize = 8;

#[derive(Args)]
pub struct Sessions {
    #[command(subcommand)]
    change: Option<Change>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum Change {
    /// Put a mode in place of the policy's
    Mode {
        #[command(flatten)]
        which: Which,
        /// strict, safe, normal or open
        #[arg(value_parser = mode)]
        mode: Mode,
        /// How long, such as 30m; without it, until `sayso sessions reset`
        #[arg(long = "for", value_name = "TIME", value_parser = scopes::seconds)]
        seconds: Option<u32>,
    },
    /// Go back to the policy's mode. For one session, this also ends its /safe or /strict
    Reset(Which),
    /// Let some effects pass for a time. Critical steps still ask
    Grant {
        #[command(flatten)]
        which: Which,
        /// Any of write, run, git, install, network, system and unknown
        #[arg(value_name = "EFFECT", required = true, value_delimiter = ',', value_parser = effect)]
        effects: Vec<EffectKind>,
        /// How long, such as 15m
        #[arg(long = "for", value_name = "TIME", value_parser = scopes::seconds)]
        seconds: u32,
    },
    /// End one grant, or every grant
    Revoke {
        #[command(flatten)]
        which: Which,
        /// The grant's id, as `sayso sessions` shows it
        #[arg(value_parser = client::id)]
        grant: Option<String>,
    },
}

#[derive(Args)]
struct Which {
    /// The session's id or the start of it, or `all`
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    session: String,
}

fn mode(text: &str) -> Result<Mode, &'static str> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|_| "write strict, safe, normal or open")
}

fn effect(text: &str) -> Result<EffectKind, String> {
    let named = Cover::LOCAL.into_iter().find(|effect| scopes::name(effect).eq_ignore_ascii_case(text));
    let choice = |effect| {
        format!("\n  {:<8} {}", scopes::name(effect), scopes::effect_step(Language::ENGLISH, effect))
    };
    named.ok_or_else(|| format!("choose from:{}", Cover::LOCAL.map(choice).concat()))
}

impl Sessions {
    pub fn run(self, client: &Client) -> anyhow::Result<()> {
        let mut sessions: Vec<Session> = client.get("sessions")?;
        let names = sessions.iter().map(|session| session.id.clone()).collect::<Vec<_>>();
        if let Some(change) = self.change {
            let (control, session) = change.control(&sessions)?;
            client.post::<Controls>("controls", &control)?;
            sessions = client.get("sessions")?;
            sessions.retain(|other| session.as_ref().is_none_or(|named| *named == name_of(other)));
        }
        sessions.retain(|session| crate::client::is_chosen(&session.space));
        if self.format.json {
            return Ok(sessions.iter().try_for_each(terminal::json_line)?);
        }
        let controls = client.get::<Status>("status")?.policy.controls;
        let mut out = terminal::out();
        // The latest comes last, next to the prompt.
        for session in sessions.iter().rev() {
            print(&mut out, session, short_name(&session.id, &names), controls.mode)?;
        }
        if sessions.is_empty() {
            writeln!(out, "No sessions yet.")?;
        }
        print_notices(&mut out, &controls)?;
        Ok(writeln!(out, "{DIM}Change one, or all, with `sayso sessions mode|reset|grant|revoke`.{DIM:#}")?)
    }
}

impl Change {
    /// With the session that it is for, unless it is for all.
    fn control(self, sessions: &[Session]) -> anyhow::Result<(Control, Option<SessionName>)> {
        let (Self::Mode { which, .. }
        | Self::Reset(which)
        | Self::Grant { which, .. }
        | Self::Revoke { which, .. }) = &self;
        let found = which.find(sessions)?;
        let session = found.map(name_of);
        let control = match self {
            Self::Mode { mode, seconds, .. } => Control::Mode { session, mode, seconds },
            Self::Reset(_) => Control::EndMode { session },
            Self::Grant { effects, seconds, .. } => Control::Grant { session, effects, seconds },
            Self::Revoke { grant, .. } => {
                let among = found.map_or(sessions, std::slice::from_ref);
                Control::Revoke { session, grant: grant.map(|start| grant_id(among, &start)).transpose()? }
            }
        };
        Ok((control, found.map(name_of)))
    }
}

impl Which {
    fn find<'a>(&self, sessions: &'a [Session]) -> anyhow::Result<Option<&'a Session>> {
        let start = self.session.as_str();
        let mut found: Vec<&Session> =
            sessions.iter().filter(|session| session.id.starts_with(start)).collect();
        if found.iter().any(|session| session.id == start) {
            found.retain(|session| session.id == start);
        }
        match found[..] {
            _ if start == ALL => Ok(None),
            [session] => Ok(Some(session)),
            [] => bail!("There is no session `{start}`. `sayso sessions` lists them."),
            _ => bail!("Several sessions start with `{start}`. Give more of the id."),
        }
    }
}

fn grant_id(sessions: &[Session], start: &str) -> anyhow::Result<String> {
    let ids = sessions.iter().flat_map(|session| &session.trust.grants).map(|grant| &grant.id);
    let mut ids = ids.filter(|id| id.starts_with(start));
    match ids.next() {
        Some(first) if ids.all(|id| id == first) => Ok(first.clone()),
        Some(_) => bail!("Several grants start with `{start}`. Give more of the id."),
        None => bail!("No grant `{start}` is in force there. `sayso sessions` lists them."),
    }
}

fn name_of(session: &Session) -> SessionName {
    SessionName { agent: session.agent.clone(), id: session.id.clone() }
}

/// Ids that start with a time share their first characters.
fn short_name<'a>(id: &'a str, all: &[String]) -> &'a str {
    let start = id.get(..SHORT_NAME).unwrap_or(id);
    if all.iter().any(|other| other != id && other.starts_with(start)) { id } else { start }
}

fn print(out: &mut impl Write, session: &Session, name: &str, for_all: Option<ChosenMode>) -> io::Result<()> {
    let Session { policy, trust, .. } = session;
    let style = match session.activity {
        Activity::Waiting | Activity::AtTerminal => CAUTION,
        Activity::Working => GOOD,
        Activity::Finished | Activity::Ended => DIM,
    };
    let (shown, activity) = (visible(name), scopes::name(session.activity));
    let place =
        session.project.as_ref().map(|project| format!(" in {}", visible(project))).unwrap_or_default();
    writeln!(out, "{BOLD}{shown}{BOLD:#}  {style}{activity}{style:#}  {}{place}", visible(&session.agent))?;
    if let Some(prompt) = &session.prompt {
        writeln!(out, "  {DIM}You asked{DIM:#}  {}", shortened(prompt, WIDTH))?;
    }
    writeln!(out, "  {DIM}Mode{DIM:#}       {} {DIM}({}){DIM:#}", policy.mode.name(), why(session, for_all))?;
    if trust.typed.is_some() || trust.chosen.is_some() {
        let word = visible(&shlex::try_quote(name).unwrap_or_default());
        writeln!(out, "             To go back to the policy's mode: sayso sessions reset {word}")?;
    }
    for rule in &policy.rules {
        writeln!(out, "  {DIM}Rule{DIM:#}       {}", shortened(&rule.title, WIDTH))?;
    }
    if policy.rule_count > policy.rules.len() {
        writeln!(out, "             {DIM}and {} more{DIM:#}", policy.rule_count - policy.rules.len())?;
    }
    trust.grants.iter().try_for_each(|grant| print_grant(out, grant))?;
    writeln!(out)
}

/// Where the session's mode comes from.
fn why(Session { policy, trust, .. }: &Session, for_all: Option<ChosenMode>) -> String {
    let chosen = |id, chosen: Option<ChosenMode>| chosen.map(|chosen| (id, chosen.mode, chosen.until));
    let typed = trust.typed.filter(|_| trust.chosen.is_none()).map(|mode| ("trust-why-typed", mode, None));
    let sources = [chosen("trust-why-chosen", trust.chosen), typed, chosen("trust-why-all", for_all)];
    let source = sources.into_iter().flatten().find(|(_, mode, _)| *mode == policy.mode);
    let usual = if trust.chosen.or(for_all).is_some() { "trust-why-project" } else { "trust-why-policy" };
    let (id, _, until) = source.unwrap_or((usual, policy.mode, None));
    let why = Language::ENGLISH.say(id, &[("mode", policy.mode.name())]).to_lowercase();
    until.map_or(why.clone(), |until| format!("{why}, {}", left(until)))
}

fn print_grant(out: &mut impl Write, grant: &GrantShown) -> io::Result<()> {
    let (id, title) = (short_id(&grant.id), scopes::title(Language::ENGLISH, grant.scope));
    writeln!(out, "  {DIM}Grant{DIM:#}      {BOLD}{id}{BOLD:#}  {title}, {}", left(grant.period.until))?;
    let steps = scopes::steps(Language::ENGLISH, &grant.cover).into_iter().map(|step| visible(&step));
    let calls = grant.calls.iter().map(|call| shortened(call, WIDTH));
    steps.chain(calls).try_for_each(|step| writeln!(out, "             {DIM}passes:{DIM:#} {step}"))
}
