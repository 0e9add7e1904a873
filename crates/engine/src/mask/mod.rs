//! Hides secrets in text that is stored or sent on. Best effort.
//!
//! A mask has the length of what it hides, so spans stay true. Shell syntax, paths and hosts stay readable.

mod flags;
mod json;
mod shapes;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

pub use self::json::{mask_json, mask_whole};

/// Even inside a secret these show, in case it was none.
const SYNTAX: &[u8] = b";&|<>()$`\\";
/// How many of a text's secrets, and how short a one, are also sought in the middle of other texts.
const MAX_ECHOED: usize = 100;
const SHORTEST_ECHO: usize = 6;

/// `text` with each byte of a secret replaced by `*`.
pub fn mask(text: &str) -> Cow<'_, str> {
    hide(text, secrets(text))
}

/// Masks texts that may repeat parts of `source`, where what stood before those may have shown them to be secret.
pub fn mask_excerpts<'a>(source: &str, excerpts: impl IntoIterator<Item = &'a mut String>) {
    let known: BTreeSet<&str> = secrets(source).into_iter().filter_map(|secret| source.get(secret)).collect();
    let echoed = Vec::from_iter(known.iter().filter(|secret| secret.len() >= SHORTEST_ECHO).take(MAX_ECHOED));
    for excerpt in excerpts {
        let mut found = secrets(excerpt);
        let endings = known.iter().filter_map(|secret| excerpt.strip_suffix(secret));
        found.extend(endings.map(str::len).min().map(|start| start..excerpt.len()));
        let echoes = echoed.iter().flat_map(|secret| excerpt.match_indices(**secret));
        found.extend(echoes.map(|(start, secret)| start..start + secret.len()));
        *excerpt = hide(excerpt, found).into_owned();
    }
}

/// Whether a free answer to `question` may be a secret.
pub fn asks_for_secret(question: &str) -> bool {
    let mut words = question.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| word.eq_ignore_ascii_case("key") || shapes::names_secret(word))
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = shapes::tokens(text.as_bytes());
    found.extend(values::after_leads(text.as_bytes()));
    found
}

fn hide(text: &str, secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        let hidden = bytes[secret].iter_mut();
        hidden
            .filter(|byte| !byte.is_ascii_whitespace() && !SYNTAX.contains(byte))
            .for_each(|byte| *byte = b'*');
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}
