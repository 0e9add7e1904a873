//! Redirects and here-documents. Their effects belong to no part, so no rule for a command clears them.

use tree_sitter::Node;

use super::documents::Document;
use super::words::Quoting;
use super::{Source, children};
use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::paths::is_stream;
use crate::analysis::word::{ANY, Word};

#[derive(Default)]
pub struct Opened {
    /// Words after a redirect's target, which the parser takes for more targets.
    pub arguments: Vec<Word>,
    /// Files that are written, and whether they get exactly the command's output.
    files: Vec<(std::path::PathBuf, bool)>,
    diverts_output: bool,
    /// Where the effects of the commands that run while the files are open begin.
    first_effect: usize,
}

impl Walk<'_> {
    /// Notes the redirects' effects and sets the input.
    pub(super) fn open_redirects(&mut self, redirects: &[Node], source: Source) -> Opened {
        let first_effect = self.first_piped.take().unwrap_or(self.found.effects.len());
        let mut opened = Opened { first_effect, ..Opened::default() };
        let span = self.span;
        (self.input_file, self.output_file) = (None, None);
        for redirect in redirects {
            self.point_at(*redirect, source);
            let parts = children(*redirect);
            let Some(position) = parts.iter().position(|part| !part.is_named()) else { continue };
            let descriptor = parts.first().filter(|_| position > 0).map(|first| source.of(*first));
            let start = parts[position].start_byte();
            let operator = ["<<<", "<<"]
                .into_iter()
                .find(|operator| source.text.get(start..).is_some_and(|rest| rest.starts_with(operator)));
            self.input_file.take_if(|_| operator.is_some());
            let operator = operator.unwrap_or(parts[position].kind());
            let mut input = self.redirect(operator, descriptor, &parts[position + 1..], source, &mut opened);
            if let Some(document) = source.documents.iter().find(|document| document.operator == start) {
                input = Some(self.here_document(document, source));
            }
            if let Some(input) = input.filter(|_| descriptor.is_none_or(|number| number == "0")) {
                self.input = input;
            }
        }
        self.span = span;
        self.output_file = opened.files.last().map(|(file, _)| file.clone());
        opened
    }

    /// Records what the files now hold, and returns what is still printed.
    pub(super) fn close_redirects(&mut self, opened: &Opened, printed: Word) -> Word {
        for (file, is_exact) in &opened.files {
            self.spend(printed.text.len());
            if *is_exact {
                self.guard_content(file, &printed);
                self.guard_own_input(file, opened.first_effect);
            }
            self.changes.record(file.clone(), &if *is_exact { printed.clone() } else { printed.with(ANY) });
        }
        match opened.diverts_output {
            // `>&2` and `> /dev/stdout` may still lead to the same place.
            true if opened.files.is_empty() => printed.with(ANY),
            true => Word::default(),
            false => printed,
        }
    }

    /// Returns the input that it gives, if any.
    fn redirect(
        &mut self,
        operator: &str,
        descriptor: Option<&str>,
        nodes: &[Node],
        source: Source,
        opened: &mut Opened,
    ) -> Option<Word> {
        let is_glued = |one: &Node, other: &Node| {
            source
                .text
                .get(one.end_byte()..other.start_byte())
                .is_some_and(|gap| !gap.trim_start_matches("\\\n").starts_with([' ', '\t']))
        };
        let target = nodes.chunk_by(is_glued).next().filter(|_| !operator.ends_with('-')).unwrap_or_default();
        let arguments = self.words(source, &nodes[target.len()..]);
        opened.arguments.extend(arguments);
        if operator == "<<" {
            return None;
        } else if operator == "<<<" {
            let mut text =
                self.value(source, target.first()?.start_byte()..target.last()?.end_byte(), target);
            text.text.push('\n');
            self.expose(&text);
            return Some(text);
        }
        let mut input = None;
        let is_output = operator.contains('>') && descriptor.is_none_or(|number| number == "1");
        opened.diverts_output |= is_output;
        for word in self.words(source, target) {
            if operator.ends_with('&')
                && word.text.chars().all(|letter| letter.is_ascii_digit() || letter == '-')
            {
                input = (operator == "<&").then(Word::unknown);
            } else if operator.starts_with('<') {
                self.read(&word);
                self.input_file = self.real_path(&word).filter(|_| descriptor.is_none());
                input = Some(if word.text == "/dev/fd/63" {
                    self.shell.substituted.clone()
                } else {
                    self.content(&word)
                });
            } else if word.text.starts_with('!') {
                // zsh reads `>!` as an operator, and writes to the word after it.
                self.note(Reason::Unreadable);
            } else {
                self.write_content(&word, None);
                self.guard_database(&word);
                let files = if is_stream(&word) { Vec::new() } else { self.spots(&word).unwrap_or_default() };
                let is_exact = is_output && !operator.contains(">>");
                opened.files.extend(files.into_iter().map(|spot| (spot.real, is_exact)));
            }
        }
        input
    }

    fn here_document(&mut self, document: &Document, source: Source) -> Word {
        let content = match document.is_quoted {
            true => Word::new(&source.text[document.body.clone()]),
            false => self.scan_range(source, document.body.clone(), &[], Quoting::Document),
        };
        self.expose(&content);
        self.spend(document.body.len() / 4);
        let lines = content.text.split_inclusive('\n');
        content.with(String::from_iter(
            lines.map(|line| if document.strips_tabs { line.trim_start_matches('\t') } else { line }),
        ))
    }
}
