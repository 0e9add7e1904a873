//! Shows a verdict to a person: the command with its parts numbered, and what decided each effect.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, Write};

use sayso_engine::{Action, Call, Decider, Judged, Outcome, Reason, Span, Verdict};
use sayso_protocol::words::Language;

use super::outcome_style;
use super::underline::{Mark, underline};
use crate::terminal::{BOLD, DIM, risk_style, shortened};

const MAX_EFFECTS: usize = 40;
const MAX_CHARACTERS: usize = 200;

pub fn explain(out: &mut impl Write, call: &Call, verdict: &Verdict) -> io::Result<()> {
    let (effects, more) = most_telling(verdict);
    let marks = marks(&effects);
    writeln!(out)?;
    match &call.action {
        Action::Shell { command, .. } => underline(out, command, &marks, width().saturating_sub(4))?,
        _ if call.subject() == call.tool => writeln!(out, "  {}", brief(&call.tool))?,
        _ => writeln!(out, "  {} {}", brief(&call.tool), brief(call.subject()))?,
    }
    writeln!(out)?;
    let mut previous = None;
    for judged in &effects {
        let mark =
            marks.iter().find(|mark| Some(mark.span) == judged.effect.span && Some(mark.span) != previous);
        describe(out, &mark.map(|mark| mark.number.to_string()).unwrap_or_default(), judged)?;
        previous = judged.effect.span;
    }
    if more > 0 {
        writeln!(out, "     {DIM}and {more} more, none stricter; --json lists all{DIM:#}")?;
    }
    let style = outcome_style(verdict.outcome).bold();
    let meaning = match verdict.outcome {
        Outcome::Allow => "This passes unasked.",
        Outcome::Ask => "This waits for a person.",
        Outcome::Deny => "This is refused.",
    };
    writeln!(out, "\n  {style}{}{style:#}  {meaning}\n", verdict.outcome.name())
}

/// The strictest effects, in the order of the command, and how many others there are.
fn most_telling(verdict: &Verdict) -> (Vec<&Judged>, usize) {
    let mut effects: Vec<_> = verdict.effects.iter().collect();
    let only_looks = |judged: &Judged| judged.effect.reason == Reason::Inspect;
    effects.sort_by_key(|judged| (Reverse((judged.outcome, judged.effect.risk())), only_looks(judged)));
    // "Only looks" is untrue beside another effect of the same command.
    let mut described = HashSet::new();
    effects.retain(|judged| described.insert(judged.effect.span) || !only_looks(judged));
    let more = effects.split_off(MAX_EFFECTS.min(effects.len())).len();
    effects.sort_by_key(|judged| judged.effect.span.map(|Span { start, end }| (start, Reverse(end))));
    (effects, more)
}

/// One for each span, in the colour of its strictest effect, which comes first.
fn marks(effects: &[&Judged]) -> Vec<Mark> {
    let mut spans: Vec<_> =
        effects.iter().filter_map(|judged| Some((judged.effect.span?, judged.outcome))).collect();
    spans.dedup_by_key(|(span, _)| *span);
    let mark = |(number, (span, outcome))| Mark { number, span, style: outcome_style(outcome) };
    (1..).zip(spans).map(mark).collect()
}

fn describe(out: &mut impl Write, number: &str, judged: &Judged) -> io::Result<()> {
    let Judged { effect, outcome, by } = judged;
    let (style, risk) = (outcome_style(*outcome), risk_style(effect.risk()));
    let indent = " ".repeat(12);
    writeln!(
        out,
        "{BOLD}{number:>3}{BOLD:#}  {style}{:<5}{style:#}  {}",
        outcome.name(),
        Language::ENGLISH.reason(effect.reason.code())
    )?;
    if let Some(target) = &effect.target {
        writeln!(out, "{indent}{}", brief(target))?;
    }
    let decider = match by {
        Decider::Mode { mode } => format!("mode {}", mode.name()),
        Decider::Rule { name, .. } => format!("rule: {}", brief(name)),
        Decider::Sayso => "no policy lifts this".into(),
        Decider::Grant { .. } | Decider::Denied { .. } | Decider::Away | Decider::Paused => {
            "the session".into()
        }
    };
    writeln!(
        out,
        "{indent}{risk}{}{risk:#}{DIM} · {} · {decider}{DIM:#}",
        effect.risk().name(),
        effect.reason.code()
    )?;
    if let Decider::Rule { why: Some(why), .. } = by {
        writeln!(out, "{indent}“{}”", brief(why))?;
    }
    Ok(())
}

fn brief(text: &str) -> String {
    shortened(text, MAX_CHARACTERS)
}

fn width() -> usize {
    let columns = rustix::termios::tcgetwinsize(io::stdout()).map_or(0, |size| size.ws_col);
    if columns < 20 { 100 } else { columns.into() }
}
