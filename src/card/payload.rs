//! What the agent sent, whole.

use anstyle::{AnsiColor, Style};
use sayso_engine::{Action, Change, PatchedFile, Question, Risk, Syntax};
use sayso_protocol::link::Card;

use super::forecasts::diff_line;
use super::line::{BAR, Line, PLAIN, quoted};
use crate::terminal::{ADDED, BOLD, DIM, REMOVED, risk_style};

pub fn action(card: &Card) -> Vec<Line> {
    one_action(card, &card.action)
}

fn one_action(card: &Card, action: &Action) -> Vec<Line> {
    let named = |text: &str| [Line::behind(BAR).and(PLAIN, text)].into_iter();
    match action {
        Action::Shell { command: text, .. } => command(card, text),
        Action::Read { path: text } | Action::List { path: text } => named(text).collect(),
        Action::Fetch { url: text } | Action::WebSearch { query: text } => named(text).collect(),
        Action::Search { pattern, path, glob, .. } => {
            let files = glob.as_ref().map(|glob| format!(" ({glob})")).unwrap_or_default();
            named(&format!("{pattern} in {path}{files}")).collect()
        }
        Action::Write { path, content } => named(path).chain(quoted(ADDED, "+ ", content)).collect(),
        Action::Edit { path, old, new } => {
            named(path).chain(quoted(REMOVED, "- ", old)).chain(quoted(ADDED, "+ ", new)).collect()
        }
        Action::Patch { files, .. } => files.iter().flat_map(patched).collect(),
        Action::Several { actions, .. } => {
            actions.iter().flat_map(|action| one_action(card, action)).collect()
        }
        Action::Mcp { .. } | Action::Bookkeeping | Action::Question | Action::Other => Vec::new(),
    }
}

fn patched(file: &PatchedFile) -> Vec<Line> {
    let lines = file.body.split_terminator('\n').map(diff_line);
    [patched_heading(file)].into_iter().chain(lines).collect()
}

pub fn patched_heading(PatchedFile { path, change, moved_to, .. }: &PatchedFile) -> Line {
    let heading = |verb| Line::new(BOLD, verb).and(PLAIN, path);
    match (change, moved_to) {
        (_, Some(destination)) => heading("Moves ").and(BOLD, " to ").and(PLAIN, destination),
        (Change::Add, None) => heading("Writes "),
        (Change::Update, None) => heading("Changes "),
        (Change::Delete, None) => heading("Deletes "),
    }
}

/// Coloured by its syntax, except for the parts that made it ask, which are underlined in their risk's colour.
fn command(card: &Card, text: &str) -> Vec<Line> {
    let mut marks: Vec<(Option<Syntax>, Option<Risk>)> = vec![(None, None); text.len()];
    for highlight in &card.highlights {
        let bytes = marks.get_mut(highlight.span.start..highlight.span.end).unwrap_or_default();
        bytes.fill((Some(highlight.syntax), None));
    }
    // The riskiest cause is the first, and is painted last.
    for (span, risk) in card.causes.iter().rev().filter_map(|cause| Some((cause.span?, cause.risk))) {
        marks.get_mut(span.start..span.end).unwrap_or_default().fill((None, Some(risk)));
    }
    let mut start = 0;
    let lines = text.split_terminator('\n').map(|own| {
        let (mut line, mut from) = (Line::behind(BAR), 0);
        for run in marks[start..start + own.len()].chunk_by(|one, next| one == next) {
            let style = match run[0] {
                (_, Some(risk)) => risk_style(risk).underline(),
                (syntax, None) => syntax.map_or(PLAIN, syntax_style),
            };
            line.push(style, &own[own.ceil_char_boundary(from)..own.ceil_char_boundary(from + run.len())]);
            from += run.len();
        }
        start += own.len() + 1;
        line
    });
    lines.collect()
}

fn syntax_style(syntax: Syntax) -> Style {
    match syntax {
        Syntax::Program => BOLD,
        Syntax::Flag => AnsiColor::Cyan.on_default(),
        Syntax::String => AnsiColor::Green.on_default(),
        Syntax::Variable | Syntax::Keyword => AnsiColor::Magenta.on_default(),
        Syntax::Operator => AnsiColor::Blue.on_default(),
        Syntax::Comment => DIM,
    }
}

pub fn arguments(card: &Card) -> Vec<Line> {
    let mut lines = Vec::new();
    for (name, value) in &card.arguments {
        let text = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
        let label = Line::new(DIM, &format!("· {name}: "));
        if text.contains('\n') {
            lines.extend([label].into_iter().chain(quoted(PLAIN, "", &text)));
        } else {
            lines.push(label.and(PLAIN, &text));
        }
    }
    lines
}

pub fn question(question: &Question) -> Vec<Line> {
    let choices = match question {
        Question::Plan { plan } => return quoted(PLAIN, "", plan).collect(),
        Question::Choices { choices } => choices,
    };
    let mut lines = Vec::new();
    for choice in choices {
        lines.extend(quoted(BOLD, "", &choice.question));
        for (number, option) in (1..).zip(&choice.options) {
            let line = Line::behind(BAR).and(BOLD, &format!(" {number} ")).and(PLAIN, &option.label);
            lines.push(line.and(DIM, &format!("  {}", option.description)));
        }
    }
    lines
}
