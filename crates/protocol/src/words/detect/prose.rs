//! Takes out of a message what says nothing about its writer: code, diffs and quotations.

use super::lexicon::{OUTPUT_STARTS, PROGRAMS};

/// Of a longer message only this much of each end is read. What lies between was pasted.
const END_BYTES: usize = 1024;
const FENCE: &str = "```";
const QUOTES: [(char, char); 9] = [
    ('`', '`'),
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('„', '“'),
    ('‘', '’'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
];

pub struct Line {
    pub text: String,
    /// It looks like a command or a program's output. A question may still be typed on its end.
    pub is_output: bool,
}

pub fn lines(message: &str) -> Vec<Line> {
    let message = message.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    if message.len() <= 2 * END_BYTES {
        return read(message, false);
    }
    let head = &message[..message.floor_char_boundary(END_BYTES)];
    let tail = &message[message.floor_char_boundary(message.len() - END_BYTES)..];
    let mut lines = read(head, false);
    let is_open = |text: &str| text.matches(FENCE).count() % 2 == 1;
    let tail = tail.split_once('\n').map_or(tail, |(_, whole_lines)| whole_lines);
    lines.extend(read(tail, is_open(tail) || is_open(head) && !tail.contains(FENCE)));
    lines
}

fn read(text: &str, starts_in_fence: bool) -> Vec<Line> {
    let is_diff =
        text.lines().any(|line| ["@@ ", "+++ ", "diff --git"].iter().any(|mark| line.starts_with(mark)));
    let unfenced = text.split(FENCE).skip(starts_in_fence.into()).step_by(2);
    let line = |line: &str| {
        if is_code(line) || is_diff && line.starts_with(['+', '-', ' ', '@', '\\']) {
            return Line { text: String::new(), is_output: true };
        }
        let text = unquoted(line.trim());
        Line { is_output: is_output(&text), text }
    };
    unfenced.flat_map(str::lines).filter(|line| !line.trim().is_empty()).map(line).collect()
}

fn is_code(line: &str) -> bool {
    let bare = line.trim();
    let is_item = bare.starts_with(|first: char| "-*•".contains(first) || first.is_ascii_digit());
    let is_indented = line.starts_with("    ") || line.starts_with('\t');
    is_indented && !is_item
        || ["//", "/*", "#!", "#include", "$ ", "> ", "<!--"].iter().any(|start| bare.starts_with(start))
        || bare.ends_with(['{', '}']) && (bare.len() < 4 || bare.is_ascii())
        || bare.contains("; do ") && bare.contains("done")
        || bare.contains("; then ") && bare.ends_with("fi")
        || bare.ends_with(';') && bare.contains(['(', '='])
}

fn is_output(line: &str) -> bool {
    let lower = line.to_lowercase();
    let tokens: Vec<&str> = lower.split_whitespace().collect();
    let is_label = |token: &&str| ["error:", "exception:", "warning:"].iter().any(|end| token.ends_with(end));
    let is_word = |token: &&&str| token.trim_matches(is_punctuation).chars().all(is_in_word);
    let words = tokens.iter().filter(is_word).count();
    let first = tokens.first().copied().unwrap_or_default();
    let is_command =
        PROGRAMS.has(first) && (tokens.len() <= 4 || tokens.iter().any(|token| token.starts_with('-')));
    let is_located = first.contains(':') && first.contains(|letter: char| letter.is_ascii_digit());
    let is_stamped =
        first.len() >= 8 && first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '[');
    let is_statement =
        matches!(tokens[..], ["from", _, "import", ..] | ["import", _, "as" | "from", _] | [_, "=", ..])
            || first == "select" && tokens.contains(&"from") && !tokens.contains(&"the")
            || matches!(first, "if" | "for" | "while" | "with")
                && line.ends_with(':')
                && !tokens.contains(&"the");
    is_command
        || is_located && !first.starts_with("http")
        || is_stamped
        || is_statement
        || line.is_ascii() && words * 2 < tokens.len()
        || tokens.iter().take(2).any(is_label)
        || OUTPUT_STARTS.split('|').any(|start| lower.starts_with(start))
}

pub fn is_punctuation(letter: char) -> bool {
    ".,;:!?()¿¡*…、。，：；！？（）".contains(letter)
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || "'’-".contains(letter)
}

/// Each quotation becomes an apostrophe, which keeps its place in the sentence and is no known word.
fn unquoted(line: &str) -> String {
    let (mut kept, mut rest) = (String::new(), line);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let is_apostrophe = letter == '\'' && kept.ends_with(super::latin::is_latin);
        let closing = QUOTES.iter().find(|(opening, _)| *opening == letter && !is_apostrophe);
        match closing
            .and_then(|(_, closing)| rest.split_once([*closing, if letter == '„' { '"' } else { *closing }]))
        {
            Some((_, after)) => {
                kept.push_str(" ' ");
                rest = after;
            }
            None => kept.push(letter),
        }
    }
    kept
}

/// Each keeps its last mark. A full stop or a colon ends one only before a space.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let is_end = move |letter: char| {
        let before = std::mem::replace(&mut previous, letter);
        "。！？：".contains(letter) || letter == ' ' && ".!?:".contains(before)
    };
    line.split_inclusive(is_end).map(str::trim).filter(|sentence| !sentence.is_empty())
}
