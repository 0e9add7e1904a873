//! What a call will do, in words.

use anstyle::Style;
use sayso_protocol::preview::{Forecast, Hunk, Listing, Preview};

use super::line::{BAR, Line, PLAIN, quoted};
use crate::terminal::{ADDED, BOLD, CAUTION, DANGER, DIM, REMOVED, counted};

/// The warning comes first, and scripts last, since they can be long.
pub fn lines(preview: &Preview) -> Vec<Line> {
    let warning = match preview.items.is_empty() {
        true => "? What it will do could not be worked out.",
        false => "? Not everything could be worked out: it may do more.",
    };
    let mut items: Vec<&Forecast> = preview.items.iter().collect();
    items.sort_by_key(|item| matches!(item, Forecast::Script { .. }));
    let warning = preview.partial.then(|| Line::new(CAUTION, warning));
    warning.into_iter().chain(items.into_iter().flat_map(forecast)).collect()
}

fn forecast(item: &Forecast) -> Vec<Line> {
    let heading = |text: &str| vec![Line::new(BOLD, &format!("→ {text}"))];
    match item {
        Forecast::Diff { path, is_new, added, removed, hunks } => {
            let verb = if *is_new {
                "Creates"
            } else if hunks.is_empty() {
                "Changes nothing in"
            } else {
                "Changes"
            };
            let line = Line::new(BOLD, &format!("→ {verb} ")).and(PLAIN, path);
            let line = line.and(ADDED, &format!(" +{added}")).and(REMOVED, &format!(" -{removed}"));
            [line].into_iter().chain(hunks.iter().flat_map(hunk)).collect()
        }
        Forecast::Delete { files, .. } if files.count == 0 => heading("Removes no files"),
        Forecast::Delete { files, unrestorable, .. } if unrestorable.count == 0 => {
            listed(BOLD, &format!("Removes {}, which git can restore", counted(files.count, "file")), files)
        }
        Forecast::Delete { files, unrestorable, .. } => {
            let text = format!(
                "Removes {}; git cannot restore {}",
                counted(files.count, "file"),
                unrestorable.count
            );
            listed(DANGER, &text, unrestorable)
        }
        Forecast::Discard { files, commits, .. } if files.count + commits.count == 0 => {
            heading("Discards nothing")
        }
        Forecast::Discard { files, commits, .. } => {
            let losses = [("Discards work in", "file", files), ("Drops", "commit", commits)].into_iter();
            let losses = losses.filter(|(_, _, lost)| lost.count > 0);
            losses
                .flat_map(|(verb, noun, lost)| {
                    listed(DANGER, &format!("{verb} {}", counted(lost.count, noun)), lost)
                })
                .collect()
        }
        Forecast::Push { destination, sends, overwrites, .. } => {
            let mut lines = Vec::new();
            if overwrites.count > 0 {
                let text = format!("Overwrites {} on {destination}", counted(overwrites.count, "commit"));
                lines = listed(DANGER, &text, overwrites);
            }
            let text =
                format!("Sends {} to {destination}, as of the last fetch", counted(sends.count, "commit"));
            [lines, listed(BOLD, &text, sends)].concat()
        }
        Forecast::Script { name, body, is_cut, .. } => {
            let cut = is_cut.then(|| Line::new(CAUTION, "? The rest of it is too long to show."));
            let line = Line::new(BOLD, "→ Runs ").and(PLAIN, name);
            [line].into_iter().chain(quoted(PLAIN, "", body)).chain(cut).collect()
        }
    }
}

fn listed(style: Style, heading: &str, Listing { count, first }: &Listing) -> Vec<Line> {
    let names = first.iter().map(|name| Line::behind(BAR).and(PLAIN, name));
    let more = (*count > first.len()).then(|| Line::new(DIM, &format!("  and {} more", count - first.len())));
    [Line::new(style, &format!("→ {heading}"))].into_iter().chain(names).chain(more).collect()
}

pub fn hunk(hunk: &Hunk) -> Vec<Line> {
    let mut lines = vec![Line::new(DIM, &format!("@ line {}", hunk.new_start))];
    for (position, text) in hunk.lines.iter().enumerate() {
        lines.push(diff_line(text));
        lines.extend(hunk.unended.contains(&position).then(|| Line::new(DIM, "  no line feed at the end")));
    }
    lines
}

pub fn diff_line(text: &str) -> Line {
    let style = match text.chars().next() {
        Some('+') => ADDED,
        Some('-') => REMOVED,
        _ => PLAIN,
    };
    Line::behind(BAR).and(style, text)
}
