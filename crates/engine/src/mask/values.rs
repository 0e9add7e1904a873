//! Finds where the value after a lead such as `password=` ends, and whether it is a secret at all.

use std::ops::Range;

use super::SYNTAX;
use super::shapes::leads;

const SHORTEST: usize = 3;
/// How much of a value is looked at to tell what it is.
const HEAD: usize = 256;
const LOCATION_ENDINGS: [&str; 14] = [
    ".pem", ".key", ".p12", ".pfx", ".json", ".txt", ".yml", ".yaml", ".toml", ".env", ".com", ".net",
    ".org", ".io",
];

const LOCATION_NAMES: [&str; 6] = ["_FILE=", "_PATH=", "_DIR=", "_HOST=", "_URL=", "_NAME="];

pub fn after_leads(text: &[u8]) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let (mut quotes, mut counted) = (Quotes::default(), 0);
    for lead in leads(text) {
        let (start, lead) = (lead.end, &text[lead]);
        if found.last().is_some_and(|last| start < last.end) {
            continue;
        }
        quotes.pass(&text[counted..start]);
        counted = start;
        let head = &text[start..text.len().min(start + HEAD)];
        let in_quotes =
            lead.last().filter(|quote| quotes.is_open(**quote)).and_then(|quote| quoted(head, *quote));
        let value = in_quotes.unwrap_or_else(|| bare(head));
        // `token:main` is a branch, a volume or a port. Only curl's `user:password` has a space in its lead.
        let is_pair = lead.ends_with(b":") && !lead.contains(&b' ') && is_words(value);
        let is_flag = lead.ends_with(b" ") && value.starts_with(b"-");
        let name = lead.strip_suffix(b"'").or(lead.strip_suffix(b"\"")).unwrap_or(lead);
        let is_place = is_location(value) || LOCATION_NAMES.iter().any(|end| name.ends_with(end.as_bytes()));
        // "The password is wrong", and `["token", "user"]`.
        let is_loose = [&b","[..], b" is", b" is:"].iter().any(|end| name.trim_ascii_end().ends_with(end));
        let is_word =
            is_loose && !(value.iter().any(u8::is_ascii_digit) && value.iter().any(u8::is_ascii_alphabetic));
        if value.len() >= SHORTEST && !is_word && !is_pair && !is_flag && !is_place {
            found.push(start..start + in_quotes.unwrap_or_else(|| bare(&text[start..])).len());
        }
        if lead.starts_with(b" -b") || lead.windows(6).any(|word| word.eq_ignore_ascii_case(b"cookie")) {
            found.extend(further_cookies(text, start + value.len()));
        }
    }
    found
}

/// The values of the pairs that follow at `end`, as in `; id=abc`.
fn further_cookies(text: &[u8], mut end: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let pair = bare(text[end..].strip_prefix(b"; ")?);
        let start = end + 2 + pair.iter().position(|byte| *byte == b'=')? + 1;
        end += 2 + pair.len();
        Some(if is_location(&text[start..end]) { end..end } else { start..end })
    })
}

/// Which quotes are open on the current line.
#[derive(Default)]
struct Quotes {
    single: bool,
    double: bool,
}

impl Quotes {
    fn pass(&mut self, text: &[u8]) {
        for byte in text {
            match byte {
                b'\'' => self.single = !self.single,
                b'"' => self.double = !self.double,
                b'\n' => *self = Self::default(),
                _ => {}
            }
        }
    }

    fn is_open(&self, byte: u8) -> bool {
        (byte == b'\'' && self.single) || (byte == b'"' && self.double)
    }
}

/// The text up to the closing quote, unless a shell could run or expand some of it.
fn quoted(text: &[u8], quote: u8) -> Option<&[u8]> {
    let value = &text[..text.iter().position(|byte| *byte == quote)?];
    let has = |bytes: &[u8]| value.iter().any(|byte| bytes.contains(byte));
    let expands = value.windows(2).any(|pair| {
        let begins_name = pair[1].is_ascii_uppercase() && (quote == b'"' || value[0] == b'$');
        pair[0] == b'$' && (begins_name || b"({".contains(&pair[1]))
    });
    (!(expands || has(b"`\n") || (has(b" \t") && has(b";&|<>")))).then_some(value)
}

fn bare(text: &[u8]) -> &[u8] {
    let ends = |byte: &u8| byte.is_ascii_whitespace() || SYNTAX.contains(byte) || b"'\"{}[]".contains(byte);
    &text[..text.iter().position(ends).unwrap_or(text.len())]
}

/// Whether `value` is an address, a pair of ports or a path. Base 64 has slashes too, but no dots and many capitals.
pub fn is_location(value: &[u8]) -> bool {
    if value.iter().any(u8::is_ascii_whitespace) {
        return false;
    }
    let count = |test: fn(&u8) -> bool| value.iter().filter(|byte| test(byte)).count();
    let is_ports = value.contains(&b':') && value.iter().all(|byte| byte.is_ascii_digit() || *byte == b':');
    let is_plain = value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_./~*:-".contains(byte));
    let looks_random = !value.contains(&b'.') && count(u8::is_ascii_uppercase) * 5 > value.len();
    let is_path = value.starts_with(b".")
        || (value.contains(&b'/') && !looks_random)
        || LOCATION_ENDINGS.iter().any(|ending| value.ends_with(ending.as_bytes()));
    is_ports || (is_plain && is_path) || value.windows(3).any(|window| window == b"://" || window == b"../")
}

/// Whether `value` is short words and numbers, as in `sk-learn-notes-2024`.
pub fn is_words(value: &[u8]) -> bool {
    value.split(|byte| b"-_".contains(byte)).all(|word| {
        word.len() < 14 && (word.iter().all(u8::is_ascii_lowercase) || word.iter().all(u8::is_ascii_digit))
    })
}
