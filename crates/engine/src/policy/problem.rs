//! Why a policy, or another file that a person wrote, does not load.

use std::fmt::Display;

const QUOTED_CHARACTERS: usize = 160;
const MESSAGE_CHARACTERS: usize = 1200;

/// What is wrong and how to mend it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub message: String,
    /// A byte of the line at fault.
    offset: usize,
}

impl Problem {
    pub(crate) fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), offset }
    }

    /// For a person: the file, the line's number, the mend, and then the line.
    pub fn report(&self, file: impl Display, text: &str) -> String {
        let before = &text.as_bytes()[..self.offset.min(text.len())];
        let index = before.iter().filter(|byte| **byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim_start_matches('\u{feff}');
        let (number, message) = (index + 1, shorten(&self.message, MESSAGE_CHARACTERS));
        format!("{file}:{number}: {message}\n{number:>5} | {}", shorten(line, QUOTED_CHARACTERS))
    }
}

impl From<toml::de::Error> for Problem {
    fn from(error: toml::de::Error) -> Self {
        Self::at(error.span().map_or(0, |span| span.start), error.message())
    }
}

fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
