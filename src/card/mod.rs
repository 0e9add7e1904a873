//! A request's card as lines of text, for every command that shows one.

pub mod approvers;
mod forecasts;
mod line;
mod payload;
pub mod reach;
pub mod tool;

use std::io::{self, Write};
use std::time::Duration;

use sayso_desk::team::views::Barred;
use sayso_desk::views::{Request, State};
use sayso_engine::Action;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::link::{Card, Cause};
use sayso_protocol::preview::{Forecast, Preview};
use sayso_protocol::session::Context;

use self::line::quoted;
pub use self::line::{BAR, Line, PLAIN};
use crate::terminal::{self, BOLD, DIM, risk_style};

/// The rest follow the payload, which they would otherwise push off a small screen.
const LEADING_CAUSES: usize = 3;
/// In a longer command the dangerous part may be out of sight, so its cause quotes it.
const SHORT_COMMAND_BYTES: usize = 240;
const SHORT_COMMAND_LINES: usize = 4;

/// As much of an id as a person needs to type.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

pub fn print(out: &mut impl Write, request: &Request) -> io::Result<()> {
    let ask = &request.ask;
    writeln!(out, "{BOLD}{}{BOLD:#}  {}", short_id(&ask.id), title(&ask.card, Some(ask.deadline)))?;
    for line in of_request(request) {
        writeln!(out, "  {line}")?;
    }
    writeln!(out)
}

pub fn title(card: &Card, deadline: Option<Millis>) -> Line {
    let (style, kind) = match card.question {
        Some(_) => (BOLD, "question"),
        None => (risk_style(card.risk), card.risk.name()),
    };
    let left = deadline.map(|deadline| format!("  {} left", terminal::duration(clock::until(deadline))));
    let line = Line::new(style, kind).and(DIM, &left.unwrap_or_default());
    line.and(PLAIN, &format!("  {} from {}", card.tool, card.agent))
}

/// With what has followed the card so far.
pub fn of_request(request @ Request { ask, standing, preview, context, .. }: &Request) -> Vec<Line> {
    let edited = standing.edited.iter().flat_map(|command| {
        [Line::new(BOLD, "Approved in its place:")].into_iter().chain(quoted(PLAIN, "", command))
    });
    let is_coming = preview.is_none()
        && standing.state == State::Pending
        && ask.card.question.is_none()
        && request.barred != Some(Barred::Role);
    let coming = is_coming.then(|| Line::new(DIM, "What it will do has not been worked out yet."));
    let body = body(&ask.card, preview.as_ref(), context.as_ref());
    approvers::lines(request).into_iter().chain(body).chain(edited).chain(coming).collect()
}

/// The whole of a request: why it stopped, the payload, what it will do, and where it comes from.
pub fn body(card: &Card, preview: Option<&Preview>, context: Option<&Context>) -> Vec<Line> {
    [call(card, preview), origin(card, context)].concat()
}

fn call(card: &Card, preview: Option<&Preview>) -> Vec<Line> {
    let mut lines = Vec::from_iter(reach::held_denial(card));
    if let Some(question) = &card.question {
        lines.extend(payload::question(question));
    } else {
        let (leading, further) = card.causes.split_at(card.causes.len().min(LEADING_CAUSES));
        lines.extend(leading.iter().flat_map(|own| cause(card, own)));
        // A diff holds all that the write or edit changes.
        let diffs = preview.into_iter().flat_map(|preview| &preview.items);
        match (&card.action, diffs.filter(|item| matches!(item, Forecast::Diff { .. })).count()) {
            (Action::Write { .. } | Action::Edit { .. }, 1) => {}
            (Action::Patch { files, .. }, diffs) if diffs == files.len() => {
                lines.extend(files.iter().map(payload::patched_heading));
            }
            _ => lines.extend(payload::action(card)),
        }
        lines.extend(further.iter().flat_map(|own| cause(card, own)));
        lines.extend(preview.into_iter().flat_map(forecasts::lines));
        lines.extend(tool::heading(card, preview));
        lines.extend(payload::arguments(card));
        lines.extend(
            preview.and_then(|preview| preview.tool.as_ref()).into_iter().flat_map(tool::description),
        );
    }
    lines
}

fn cause(card: &Card, Cause { risk, why, target, rule, span, .. }: &Cause) -> Vec<Line> {
    let mut line = Line::new(risk_style(*risk), &format!("! {why}"));
    if let Some(target) = target {
        line.push(PLAIN, &format!(" {target}"));
    }
    if let Some(rule) = rule {
        line.push(DIM, &format!(" (rule {rule})"));
    }
    let excerpt = || {
        let (Action::Shell { command, .. }, Some(span)) = (&card.action, span) else { return None };
        let is_long = command.len() > SHORT_COMMAND_BYTES || command.lines().count() > SHORT_COMMAND_LINES;
        let part = command.get(span.start..span.end).filter(|_| is_long && span.start > 0)?;
        let start = part[..part.floor_char_boundary(SHORT_COMMAND_BYTES / 2)].lines().next()?;
        let number = command[..span.start].matches('\n').count() + 1;
        let line = Line::behind("  ").and(DIM, &format!("line {number}: ")).and(PLAIN, start);
        Some(line.and(DIM, if start.len() < part.len() { "…" } else { "" }))
    };
    [line].into_iter().chain(excerpt()).collect()
}

fn origin(card: &Card, context: Option<&Context>) -> Vec<Line> {
    let mut place = Line::new(DIM, "in ").and(PLAIN, &card.cwd);
    let Some(context) = context else { return vec![place] };
    if let Some(branch) = &context.branch {
        place = place.and(DIM, " on ").and(PLAIN, branch);
    }
    let age = Duration::from_millis(
        clock::now().saturating_sub(context.session_started_at).try_into().unwrap_or(0),
    );
    let tmux = context.tmux.as_ref().map(|pane| format!(" · tmux {pane}")).unwrap_or_default();
    let session = format!(
        "{}{tmux} · running for {} · {} approved",
        context.host,
        terminal::duration(age),
        context.approved
    );
    let mut lines = vec![place, Line::new(DIM, &session)];
    for (label, text) in [("You asked", &context.prompt), ("The agent said", &context.agent_said)] {
        if let Some(text) = text {
            lines.push(Line::new(DIM, label));
            lines.extend(quoted(PLAIN, "", text));
        }
    }
    lines
}
