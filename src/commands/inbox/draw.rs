//! Lays the inbox out. Only the rows that are in sight are drawn.

use anstyle::{Effects, Style};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Modifier};
use ratatui::text::{self, Span};
use sayso_desk::views::Request;
use sayso_engine::trust::Scope;
use sayso_engine::{Action, Question, Risk};
use sayso_protocol::link::Card;

use super::input::{CURSOR, Input, Purpose};
use super::keys::CONFIRMATION;
use super::queue::is_pending;
use super::state::State;
use crate::card::{self, Line, PLAIN, reach};
use crate::commands::controls;
use crate::terminal::{BOLD, CAUTION, DANGER, DIM, GOOD, risk_style};

/// From this width on, the list stands beside the card.
const WIDE: u16 = 100;
const LIST_WIDTH: u16 = 36;
const SUBJECT_BYTES: usize = 400;

pub fn draw(frame: &mut Frame, state: &mut State) {
    let area = frame.area();
    let footer = footer(state, area);
    let [main, bottom] = Layout::vertical([Fill(1), Length(rows_of(footer.len()))]).areas(area);
    put(frame, bottom, &footer);
    if state.request().is_none() {
        let text = if state.is_online { "Nothing is waiting." } else { "" };
        return put(frame, main.centered(Length(rows_of(text.len())), Length(1)), &[Line::new(DIM, text)]);
    }
    let count = rows_of(state.queue.requests.len());
    let [list_area, card_area] = if area.width >= WIDE {
        Layout::horizontal([Length(LIST_WIDTH), Fill(1)]).spacing(3).areas(main)
    } else {
        let rows = if count > 1 && state.input.is_none() { count.min(area.height / 5) } else { 0 };
        Layout::vertical([Length(rows), Fill(1)]).areas(main)
    };
    list(frame, list_area, state);
    shown_card(frame, card_area, state);
}

fn list(frame: &mut Frame, area: Rect, state: &State) {
    let (requests, height) = (&state.queue.requests, usize::from(area.height));
    let position = state.queue.position(&state.shown).unwrap_or(0);
    let first = position.saturating_sub(height / 2).min(requests.len().saturating_sub(height));
    let row = |request: &Request| {
        let (card, is_shown) = (&request.ask.card, request.ask.id == state.shown);
        let (mark, mark_style, style) = match card.risk {
            _ if !is_pending(request) => ("· ", DIM, DIM),
            _ if state.marked.contains(&request.ask.id) => ("✓ ", GOOD, PLAIN),
            _ if card.question.is_some() => ("? ", BOLD, PLAIN),
            Risk::Critical => ("! ", DANGER, PLAIN),
            risk => ("• ", risk_style(risk), PLAIN),
        };
        let line = Line::new(BOLD, if is_shown { "▸" } else { " " }).and(mark_style, mark);
        line.and(if is_shown { style.bold() } else { style }, &subject(card))
    };
    put(frame, area, &requests.iter().skip(first).take(height).map(row).collect::<Vec<_>>());
}

fn subject(card: &Card) -> String {
    let start = |text: &str| text[..text.floor_char_boundary(SUBJECT_BYTES)].replace('\n', " ");
    match (&card.question, &card.action) {
        (Some(Question::Choices { choices }), _) => {
            choices.first().map(|first| start(&first.question)).unwrap_or_default()
        }
        (Some(Question::Plan { plan }), _) => format!("Plan: {}", start(plan)),
        (
            _,
            Action::Shell { command: text, .. }
            | Action::Fetch { url: text }
            | Action::Patch { subject: text, .. },
        ) => start(text),
        (_, Action::Read { path } | Action::Write { path, .. } | Action::Edit { path, .. }) => {
            format!("{} {}", card.tool, start(path.rsplit('/').next().unwrap_or(path)))
        }
        _ => start(&card.tool),
    }
}

fn shown_card(frame: &mut Frame, area: Rect, state: &mut State) {
    let [above, title_area, body_area, below] =
        Layout::vertical([Length((area.y > 0).into()), Length(1), Fill(1), Length(1)]).areas(area);
    let (width, height) = (usize::from(body_area.width), usize::from(body_area.height));
    if state.view.rows.is_empty() || state.view.width != width {
        state.view.rows = body(state).into_iter().flat_map(|line| line.wrapped(width)).collect();
    }
    let last_scroll = state.view.rows.len().saturating_sub(height);
    (state.view.width, state.view.height, state.view.scroll) =
        (width, height, state.view.scroll.min(last_scroll));
    put(frame, body_area, &state.view.rows[state.view.scroll..]);

    let (Some(request), Some(card)) = (state.request(), state.card()) else { return };
    put(frame, title_area, &[card::title(card, is_pending(request).then_some(request.ask.deadline))]);
    for area in [above, below] {
        put(frame, area, &[Line::new(DIM, &"─".repeat(width))]);
    }
    let mut line = Line::new(DIM, "─ ");
    line.push(
        BOLD,
        &match (state.queue.position(&state.shown).unwrap_or(0) + 1, state.queue.waiting()) {
            (number, waiting) if number <= waiting => format!("{number} of {waiting} waiting "),
            (_, waiting) => format!("{waiting} waiting "),
        },
    );
    if !state.marked.is_empty() {
        line = line.and(DIM, "─ ").and(GOOD, &format!("{} marked ", state.marked.len()));
    } else if is_pending(request) && !request.siblings.is_empty() && state.input.is_none() {
        line = line.and(DIM, "─ ").and(GOOD, &format!("s: review {} more ", request.siblings.len()));
    }
    for (arrow, rows) in [("↑", state.view.scroll), ("↓", last_scroll - state.view.scroll)] {
        if rows > 0 {
            line = line.and(DIM, "─ ").and(CAUTION, &format!("{arrow} {rows} more "));
        }
    }
    put(frame, below, &[line]);
}

fn body(state: &State) -> Vec<Line> {
    let Some(request) = state.request() else { return Vec::new() };
    let (card, context) = (&request.ask.card, request.context.as_ref());
    if let (Some(Input { purpose: Purpose::Answer(earlier), .. }), Some(choices)) =
        (&state.input, state.choices())
    {
        let choices = choices.iter().skip(earlier.len()).take(1).cloned().collect();
        return card::body(
            &Card { question: Some(Question::Choices { choices }), ..card.clone() },
            None,
            context,
        );
    }
    match (state.input.as_ref().map(|input| &input.purpose), state.card()) {
        (Some(Purpose::Scope), Some(card)) => return reach::all_terms(&card.offers, ""),
        (Some(Purpose::Batch(siblings)), Some(card)) => {
            let numbered = (2..).zip(siblings).flat_map(|(number, sibling): (usize, _)| {
                [Line::default()].into_iter().chain(reach::sibling(&number.to_string(), sibling))
            });
            let own = Line::new(BOLD, "[1] ").and(PLAIN, &subject(card));
            return [reach::siblings_heading(siblings), own].into_iter().chain(numbered).collect();
        }
        _ => {}
    }
    let Some(edit) = &state.edit else { return card::of_request(request) };
    let verdict = if edit.card.causes.is_empty() {
        "Your edit, which would pass unasked:"
    } else {
        "Your edit, judged again:"
    };
    [vec![Line::new(GOOD, verdict)], card::body(&edit.card, Some(&edit.preview), context)].concat()
}

fn footer(state: &State, area: Rect) -> Vec<Line> {
    let width = usize::from(area.width);
    let mut lines = Vec::new();
    if let Some(input) = &state.input {
        lines.extend(prompt(state, input).wrapped(width));
        let rows: Vec<Line> = input.lines().flat_map(|line| line.wrapped(width)).collect();
        let cursor = rows.iter().position(|row| row.pieces().any(|(style, _)| style == CURSOR)).unwrap_or(0);
        let height = usize::from(area.height / 3).max(1);
        lines.extend(rows.into_iter().skip((cursor + 1).saturating_sub(height)).take(height));
    }
    lines.extend(status(state).into_iter().flat_map(|line| line.wrapped(width)).take(3));
    let mut used = 0;
    let keys = keys(state).into_iter().take_while(|(key, does)| {
        used += key.chars().count() + does.len() + 3;
        used <= width
    });
    lines.push(
        keys.fold(Line::default(), |line, (key, does)| line.and(BOLD, key).and(DIM, &format!(" {does}  "))),
    );
    lines
}

fn prompt(state: &State, input: &Input) -> Line {
    match &input.purpose {
        Purpose::Confirm(..) => {
            Line::new(DANGER, &format!("This is critical. To approve it, type {CONFIRMATION}:"))
        }
        Purpose::Scope => Line::new(BOLD, "Approve for one of these, for another time, or `once`:"),
        Purpose::Batch(_) => Line::new(
            BOLD,
            "Approve these. A number that you remove is denied; a critical one that you do not add asks:",
        ),
        Purpose::Message if !state.marked.is_empty() => {
            Line::new(BOLD, "Deny the marked, and tell the agents:")
        }
        Purpose::Message => Line::new(BOLD, "Deny, and tell the agent:"),
        Purpose::Command => Line::new(BOLD, "Edit the command. It is judged again before you approve:"),
        Purpose::Answer(earlier) => {
            let choices = state.choices().unwrap_or_default();
            let takes_many = choices.get(earlier.len()).is_some_and(|choice| choice.multiple);
            let what = if takes_many { "numbers" } else { "a number" };
            Line::new(
                BOLD,
                &format!(
                    "Question {} of {}. Type {what} or your own answer:",
                    earlier.len() + 1,
                    choices.len()
                ),
            )
        }
    }
}

fn status(state: &State) -> Option<Line> {
    let settled = state.request().filter(|request| !is_pending(request));
    if let Some(notice) = &state.notice {
        Some(Line::new(CAUTION, notice))
    } else if !state.is_online {
        Some(Line::new(DANGER, "Connecting… ").and(PLAIN, &state.outage))
    } else if state.is_sending {
        Some(Line::new(DIM, "Sending…"))
    } else if let Some(request) = settled {
        Some(Line::new(BOLD, &request.standing.summary))
    } else if let Some(problem) = &state.policy_problem {
        Some(Line::new(CAUTION, problem))
    } else if let Some(notice) = controls::notices(&state.controls).first() {
        Some(Line::new(CAUTION, notice))
    } else {
        let last = state.queue.get(&state.answered).filter(|_| state.input.is_none())?;
        Some(Line::new(DIM, &format!("Last: {}", last.standing.summary)))
    }
}

fn keys(state: &State) -> Vec<(&'static str, &'static str)> {
    if state.input.is_some() {
        return vec![("enter", "send"), ("esc", "cancel"), ("ctrl-j", "new line"), ("pgdn", "scroll")];
    }
    if !state.marked.is_empty() {
        return vec![
            ("a", "approve marked"),
            ("d", "deny marked"),
            ("x", "mark"),
            ("esc", "unmark"),
            ("j/k", "next"),
        ];
    }
    let mut keys = Vec::new();
    if let Some(card) = state.card().filter(|_| state.is_online && state.request().is_some_and(is_pending)) {
        let approval = match card.offers.usual() {
            _ if state.choices().is_some() => "answer",
            Scope::Task => "approve task",
            _ => "approve",
        };
        keys.push(("a", approval));
        keys.extend(reach::offered(&card.offers).next().map(|_| ("t", "trust")));
        keys.extend([("d", "deny"), ("m", "message")]);
        keys.extend(matches!(card.action, Action::Shell { .. }).then_some(("e", "edit")));
        let is_possible = |key: &str| {
            let obstacle = |request| crate::card::approvers::obstacle(request, !matches!(key, "d" | "m"));
            state.request().and_then(obstacle).is_none()
        };
        keys.retain(|(key, _)| is_possible(key));
    }
    if state.edit.is_some() {
        keys.push(("esc", "undo"));
    } else if state.queue.requests.len() > 1 {
        keys.push(("j/k", "next"));
    }
    keys.push(("q", "quit"));
    keys.extend(state.request().filter(|request| !request.siblings.is_empty()).map(|_| ("D", "deny all")));
    keys.extend((state.queue.waiting() > 1).then_some(("x", "mark")));
    keys.extend(state.request().map(|_| ("↑↓", "scroll")));
    keys
}

fn put(frame: &mut Frame, area: Rect, lines: &[Line]) {
    for (row, line) in area.rows().zip(lines) {
        let spans = line.pieces().map(|(style, text)| Span::styled(text, converted(style)));
        let line: text::Line = spans.collect();
        frame.render_widget(&line, row);
        if line.width() > row.width.into() {
            frame.render_widget("…", row.columns().next_back().unwrap_or_default());
        }
    }
}

fn rows_of(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

fn converted(style: Style) -> ratatui::style::Style {
    let modifiers = [
        (Effects::BOLD, Modifier::BOLD),
        (Effects::DIMMED, Modifier::DIM),
        (Effects::UNDERLINE, Modifier::UNDERLINED),
        (Effects::INVERT, Modifier::REVERSED),
    ];
    let modifiers = modifiers.into_iter().filter(|(effect, _)| style.get_effects().contains(*effect));
    let plain = ratatui::style::Style::new().add_modifier(modifiers.map(|(_, modifier)| modifier).collect());
    match style.get_fg_color() {
        Some(anstyle::Color::Ansi(colour)) => {
            plain.fg(Color::Indexed(anstyle::Ansi256Color::from_ansi(colour).0))
        }
        _ => plain,
    }
}
