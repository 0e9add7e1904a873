//! Styled lines, which `sayso pending` prints and `sayso inbox` draws.

use std::fmt;

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::terminal::{DIM, visible};

pub const PLAIN: Style = Style::new();
/// Sets the agent's text off, so that it cannot pose as ours.
pub const BAR: &str = "│ ";

/// Text only gets in through [`Line::push`], which makes it visible.
#[derive(Debug, Clone, Default)]
pub struct Line {
    /// Starts every row that the line is wrapped to.
    gutter: &'static str,
    pieces: Vec<(Style, String)>,
}

impl Line {
    pub fn new(style: Style, text: &str) -> Self {
        Self::default().and(style, text)
    }

    pub fn behind(gutter: &'static str) -> Self {
        Self { gutter, pieces: Vec::new() }
    }

    pub fn and(mut self, style: Style, text: &str) -> Self {
        self.push(style, text);
        self
    }

    pub fn then(mut self, more: Self) -> Self {
        self.pieces.extend(more.pieces);
        self
    }

    pub fn push(&mut self, style: Style, text: &str) {
        self.pieces.push((style, visible(&text.replace('\t', "    "))));
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Style, &str)> {
        [(DIM, self.gutter)]
            .into_iter()
            .chain(self.pieces.iter().map(|(style, text)| (*style, text.as_str())))
    }

    /// Rows of at most `width` columns, broken after a space where that is near. Nothing is dropped.
    pub fn wrapped(self, width: usize) -> Vec<Self> {
        if self.pieces().map(|(_, text)| text.len()).sum::<usize>() <= width {
            return vec![self];
        }
        // Without a gutter, what is carried over is indented.
        let gutters = [self.gutter, if self.gutter.is_empty() { "  " } else { self.gutter }];
        let letters: Vec<(Style, char)> = self
            .pieces
            .iter()
            .flat_map(|(style, text)| text.chars().map(|letter| (*style, letter)))
            .collect();
        let (mut rest, mut rows) = (&letters[..], Vec::new());
        while !rest.is_empty() || rows.is_empty() {
            let mut row = Self::behind(gutters[rows.len().min(1)]);
            let (taken, later) = rest.split_at(row_length(rest, width.saturating_sub(row.gutter.width())));
            for run in taken.chunk_by(|one, next| one.0 == next.0) {
                row.pieces.push((run[0].0, run.iter().map(|(_, letter)| letter).collect()));
            }
            rows.push(row);
            rest = later;
        }
        rows
    }
}

fn row_length(letters: &[(Style, char)], width: usize) -> usize {
    let mut used = 0;
    let overflow = letters.iter().position(|(_, letter)| {
        used += letter.width().unwrap_or(1);
        used > width
    });
    let Some(fitting) = overflow else { return letters.len() };
    let space = letters[..fitting].iter().rposition(|(_, letter)| *letter == ' ');
    space.filter(|space| *space > fitting / 2).map_or(fitting.max(1), |space| space + 1)
}

/// The agent's text behind a bar, with `sign` before each line.
pub fn quoted<'a>(style: Style, sign: &'a str, text: &'a str) -> impl Iterator<Item = Line> + 'a {
    text.split_terminator('\n').map(move |line| Line::behind(BAR).and(style, sign).and(style, line))
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut pieces = self.pieces().filter(|(_, text)| !text.is_empty());
        pieces.try_for_each(|(style, text)| write!(out, "{style}{text}{style:#}"))
    }
}
