//! Finds the calls in a code-mode script, as far as they are written out.

use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};
use serde_json::Value;

const TOOLS: &str = "tools";
const MAX_CALLS: usize = 100;
const MAX_DEPTH: usize = 8;

/// Each tool's name with its argument, in order. `None` is a use of `tools` that only running it would explain.
pub fn calls(script: &str) -> Vec<Option<(String, Value)>> {
    let (mut calls, mut rest) = (Vec::new(), script);
    while let Some((_, after)) = rest.split_once(TOOLS) {
        if calls.len() == MAX_CALLS {
            calls.push(None);
            break;
        }
        let call = written_out(after);
        rest = call.as_ref().map_or(after, |(_, rest)| rest);
        calls.push(call.map(|(call, _)| call));
    }
    calls
}

/// Reads `.name(literal)`, and returns what follows it too.
fn written_out(text: &str) -> Option<((String, Value), &str)> {
    let (name, argument) = text.strip_prefix('.')?.split_once('(')?;
    name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_').then_some(())?;
    let (literal, rest) = argument.split_at(literal_length(argument)?);
    let value = jsonc_parser::parse_to_ast(literal, &CollectOptions::default(), &ParseOptions::default())
        .ok()?
        .value?
        .into();
    Some(((name.to_owned(), value), rest.trim_start_matches([',', ' ', '\n']).strip_prefix(')')?))
}

/// A JavaScript literal is JSON with looser quoting. Anything computed fails here or in the parser.
fn literal_length(text: &str) -> Option<usize> {
    let (mut scanner, mut depth) = (Scanner::new(text, &ScannerOptions::default()), 0_usize);
    loop {
        match scanner.scan().ok()?? {
            Token::OpenBrace | Token::OpenBracket => depth = (depth < MAX_DEPTH).then_some(depth + 1)?,
            Token::CloseBrace | Token::CloseBracket => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return Some(scanner.token_end());
        }
    }
}
