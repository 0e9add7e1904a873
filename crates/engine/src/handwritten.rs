//! Reads the TOML that people write for Sayso: the policy, the settings and catalogue files.

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::policy::Problem;

const DEEPEST_NESTING: usize = 40;

/// Reads settings, with keys as [`fold`] takes them, in the top table and in those directly below it.
pub fn settings<T: DeserializeOwned>(text: &str, fixed_words: &[&str]) -> Result<T, Problem> {
    let mut root = parse(text)?;
    fold(root.get_mut(), fixed_words)?;
    for (_, value) in root.get_mut().iter_mut() {
        if let DeValue::Table(table) = value.get_mut() {
            fold(table, fixed_words)?;
        }
    }
    Ok(T::deserialize(root.into_deserializer())?)
}

pub(crate) fn parse(text: &str) -> Result<Spanned<DeTable<'_>>, Problem> {
    check_nesting(text)?;
    DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Problem::at(offset, syntax_error(error.message(), text, offset))
    })
}

/// Lets a table's keys be in any letter case and with `-` for `_`, also in its lists of tables.
/// The values of the keys in `fixed_words` may be in any case too.
pub(crate) fn fold(table: &mut DeTable, fixed_words: &[&str]) -> Result<(), Problem> {
    for (key, mut value) in std::mem::take(table) {
        let name = key.get_ref().to_ascii_lowercase().replace('-', "_");
        match value.get_mut() {
            DeValue::String(word) if fixed_words.contains(&name.as_str()) => {
                *word = word.to_ascii_lowercase().into();
            }
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(table) = item.get_mut() {
                        fold(table, fixed_words)?;
                    }
                }
            }
            _ => {}
        }
        if table.insert(Spanned::new(key.span(), name.into()), value).is_some() {
            return Err(Problem::at(key.span().start, format!("`{key}` is given twice; keep one")));
        }
    }
    Ok(())
}

/// A TOML or JSON parser's `message` about the byte at `offset`, with its likely cause if that is hard to see.
pub fn syntax_error(message: &str, text: &str, offset: usize) -> String {
    let index = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
    match text.lines().nth(index).and_then(|line| line.chars().find_map(lookalike)) {
        Some(found) => format!("{} (the line has {found})", message.trim()),
        None => message.trim().to_owned(),
    }
}

/// Names a letter that word processors and web pages put in place of plain punctuation.
pub fn lookalike(letter: char) -> Option<&'static str> {
    match letter {
        '\u{2018}'..='\u{201f}' => Some("curly quotes in place of straight ones"),
        _ if letter.is_whitespace() && !letter.is_ascii() => Some("a no-break space or another special one"),
        _ => None,
    }
}

/// The parser limits brackets and dotted keys each alone. Together they could overflow the stack.
fn check_nesting(text: &str) -> Result<(), Problem> {
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = open.pop().unwrap_or(1) - 1
            }
            TokenKind::Comma | TokenKind::Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > DEEPEST_NESTING {
            return Err(Problem::at(
                token.span().start(),
                format!("this is nested over {DEEPEST_NESTING} deep"),
            ));
        }
    }
    Ok(())
}
