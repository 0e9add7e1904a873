//! Parses shell text within a bound on the parser's work.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::documents::{self, Document};
use super::survey::Survey;

/// The parser gets the text in pieces, so that reading it again and again can be counted.
const PIECE: usize = 256;
const MAX_READINGS: usize = 8;

/// The parser reports after every hundred of its operations. Some shapes take time by the square of those.
const MAX_REPORTS: usize = 500;
/// Recovering from errors is its slowest work.
const ERROR_WEIGHT: usize = 50;
/// So is ending a long pipeline. Text with this many bars may take only a few operations.
const MANY_BARS: usize = 1000;
const BARS_WEIGHT: usize = 10;

/// Text that only looks like a here-document costs another parse, and so do the ends of lines that were missed.
const MAX_PARSES: usize = 5;

pub struct Parsed {
    pub tree: Tree,
    pub documents: Vec<Document>,
    /// The shell may read the text in another way.
    pub is_flawed: bool,
}

/// None if the text takes too much work.
pub fn parse(text: &str) -> Option<Parsed> {
    let (mut refuted, mut ends) = (Vec::new(), Vec::<usize>::new());
    for _ in 0..MAX_PARSES {
        let documents = documents::find(text, &refuted);
        let mut view = view(text, &documents);
        ends.iter().for_each(|end| view[*end] = b';');
        let tree = parse_view(&view)?;
        if let Some(document) = documents.iter().find(|document| !document.is_confirmed(&tree)) {
            refuted.push(document.operator);
            ends.clear();
            continue;
        }
        let Survey { is_flawed, missed_ends } = Survey::of(&tree, text, &view);
        if missed_ends.is_empty() {
            return Some(Parsed { tree, documents, is_flawed });
        }
        ends.extend(missed_ends);
    }
    None
}

/// The text as the parser is shown it: of the same length, without what it gets wrong.
fn view(text: &str, documents: &[Document]) -> Vec<u8> {
    // Its scanner looks characters up in a table that has only ASCII, and can crash on others.
    let mut view: Vec<u8> = text.bytes().map(|byte| if byte.is_ascii() { byte } else { b'%' }).collect();
    for document in documents {
        view[document.operator + 1..document.operator + 2 + usize::from(document.strips_tabs)].fill(b' ');
        view[document.body.start..document.end].fill(b' ');
    }
    for (start, _) in text.match_indices("<<<") {
        view[start + 1..start + 3].fill(b' ');
    }
    // It takes `time` for a program, and then a loop for its arguments.
    for (start, _) in text.match_indices("time ") {
        let starts_command = start == 0 || ["\n", "; ", "&& "].iter().any(|end| text[..start].ends_with(end));
        if starts_command && ["{ ", "for ", "while "].iter().any(|next| text[start + 5..].starts_with(next)) {
            view[start..start + 4].fill(b' ');
        }
    }
    view
}

fn parse_view(text: &[u8]) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut pieces_left = 2_000 + text.len() * MAX_READINGS / PIECE;
    let mut read = |offset: usize, _| {
        pieces_left = pieces_left.saturating_sub(1);
        let rest = text.get(offset..).filter(|_| pieces_left > 0).unwrap_or_default();
        &rest[..rest.len().min(PIECE)]
    };
    let weight = if text.iter().filter(|byte| **byte == b'|').count() > MANY_BARS { BARS_WEIGHT } else { 1 };
    let mut reports = 0;
    let mut progress = |state: &ParseState| {
        reports += if state.has_error() { ERROR_WEIGHT } else { weight };
        if reports > MAX_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| pieces_left > 0)
}
