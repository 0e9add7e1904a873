//! The field in which a person types.

use anstyle::Style;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sayso_protocol::link::{Answer, Edit, Reach};

use crate::card::{BAR, Line, PLAIN};

pub const CURSOR: Style = Style::new().invert();

pub enum Purpose {
    /// The word that approves a critical call, and the answer that is then sent.
    Confirm(Answer, Reach),
    Scope,
    /// The numbers of the calls to approve: the card's own, then these. Any that arrive later are no part of it.
    Batch(Vec<Edit>),
    Message,
    Command,
    /// The next answer to the agent's questions, after these.
    Answer(Vec<String>),
}

pub struct Input {
    pub purpose: Purpose,
    pub text: String,
    cursor: usize,
}

impl Input {
    pub fn new(purpose: Purpose, text: &str) -> Self {
        Self { purpose, text: text.into(), cursor: text.len() }
    }

    pub fn insert(&mut self, text: &str) {
        // Terminals paste a line break as a carriage return.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.text.insert_str(self.cursor, &text);
        self.cursor += text.len();
    }

    pub fn press(&mut self, key: KeyEvent) {
        let (before, after) = self.text.split_at(self.cursor);
        let previous = self.text.floor_char_boundary(self.cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary((self.cursor + 1).min(self.text.len()));
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let line_end = self.cursor + after.find('\n').unwrap_or(after.len());
        let word_start = before.trim_end().trim_end_matches(|letter: char| !letter.is_whitespace()).len();
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Left, false) => self.cursor = previous,
            (KeyCode::Left, true) => self.cursor = word_start,
            (KeyCode::Right, _) => self.cursor = next,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = line_start,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = line_end,
            (KeyCode::Up, _) => self.cursor = line_start.saturating_sub(1),
            (KeyCode::Down, _) => self.cursor = (line_end + 1).min(self.text.len()),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.remove(previous, self.cursor),
            (KeyCode::Delete, _) => self.remove(self.cursor, next),
            (KeyCode::Char('w'), true) => self.remove(word_start, self.cursor),
            (KeyCode::Char('u'), true) => self.remove(line_start, self.cursor),
            (KeyCode::Char('k'), true) => self.remove(self.cursor, line_end),
            (KeyCode::Char('j'), true) => self.insert("\n"),
            (KeyCode::Char(letter), false) => self.insert(letter.encode_utf8(&mut [0; 4])),
            _ => {}
        }
    }

    fn remove(&mut self, start: usize, end: usize) {
        self.text.replace_range(start..end, "");
        self.cursor = start;
    }

    /// With the cursor as a piece in the style [`CURSOR`].
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let mut start = 0;
        self.text.split('\n').map(move |text| {
            let cursor = self.cursor.checked_sub(start).and_then(|column| text.split_at_checked(column));
            start += text.len() + 1;
            let Some((before, rest)) = cursor else { return Line::behind(BAR).and(PLAIN, text) };
            let (under, after) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
            let under = if under.is_empty() { " " } else { under };
            Line::behind(BAR).and(PLAIN, before).and(CURSOR, under).and(PLAIN, after)
        })
    }
}
