//! Prints a command with numbered lines under its parts.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::Style;
use sayso_engine::Span;
use unicode_width::UnicodeWidthStr;

use crate::terminal::{DIM, visible};

/// Of a longer command, only the rows where a mark begins are shown.
const MAX_ROWS: usize = 30;

pub struct Mark {
    pub number: usize,
    pub span: Span,
    pub style: Style,
}

/// `marks` are in the order of the command, an outer one before those inside it.
pub fn underline(out: &mut impl Write, command: &str, marks: &[Mark], width: usize) -> io::Result<()> {
    let rows = rows(command, width);
    let mut is_skipping = false;
    for (index, row) in rows.iter().enumerate() {
        if rows.len() <= MAX_ROWS || index == 0 || marks.iter().any(|mark| row.contains(&mark.span.start)) {
            writeln!(out, "  {}", shown(&command[row.clone()]))?;
            for lane in lanes(command, row, marks) {
                writeln!(out, "  {}", lane.text)?;
            }
            is_skipping = false;
        } else if !is_skipping {
            writeln!(out, "  {DIM}⋮{DIM:#}")?;
            is_skipping = true;
        }
    }
    Ok(())
}

/// Lines are wrapped here, since the terminal would part them from their marks.
fn rows(command: &str, width: usize) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let (mut start, mut used) = (0, 0);
    for (offset, character) in command.char_indices() {
        if character == '\n' {
            rows.push(start..offset);
            (start, used) = (offset + 1, 0);
            continue;
        }
        let needed = match character {
            ' '..='~' => 1,
            _ => shown(character.encode_utf8(&mut [0; 4])).width(),
        };
        if used + needed > width {
            rows.push(start..offset);
            (start, used) = (offset, 0);
        }
        used += needed;
    }
    rows.extend((start < command.len()).then_some(start..command.len()));
    rows
}

#[derive(Default)]
struct Lane {
    text: String,
    columns: usize,
}

/// A mark that overlaps another goes on a line below it.
fn lanes(command: &str, row: &Range<usize>, marks: &[Mark]) -> Vec<Lane> {
    let mut lanes: Vec<Lane> = Vec::new();
    for Mark { number, span, style } in marks {
        let start = command.floor_char_boundary(span.start.clamp(row.start, row.end));
        let end = command.ceil_char_boundary(span.end.clamp(start, row.end));
        let marked = command[start..end].trim_start_matches([' ', '\t']);
        if marked.is_empty() {
            continue;
        }
        let column = shown(&command[row.start..end - marked.len()]).width();
        let line = format!("{number:─<width$}", width = shown(marked).width());
        let free = lanes.iter().position(|lane| lane.columns <= column).unwrap_or(lanes.len());
        lanes.resize_with(lanes.len().max(free + 1), Lane::default);
        let lane = &mut lanes[free];
        lane.text += &format!("{}{style}{line}{style:#}", " ".repeat(column - lane.columns));
        lane.columns = column + line.chars().count();
    }
    lanes
}

fn shown(text: &str) -> String {
    visible(&text.replace('\t', "    "))
}
