//! The effects of each kind of call.

use super::Walk;
use super::search::Search;
use super::word::{Word, is_mark};
use crate::{Action, Call, Reason, Risk, Span};

pub(crate) const MAX_COMMAND_BYTES: usize = 256 * 1024;

/// A search tool may take several globs in one string.
fn split_globs(globs: &str) -> impl Iterator<Item = &str> {
    let words = globs.split_whitespace();
    words
        .flat_map(|word| word.split(move |letter| letter == ',' && !word.contains('{')))
        .filter(|glob| !glob.is_empty())
}

impl Walk<'_> {
    pub(super) fn action(&mut self, call: &Call) {
        self.one_action(call, &call.action);
    }

    fn one_action(&mut self, call: &Call, action: &Action) {
        match action {
            Action::Shell { command, unsandboxed } => self.shell_call(command, *unsandboxed),
            Action::Read { path } => self.read(&Word::literal(path)),
            Action::List { path } => self.list(&Word::literal(path)),
            Action::Search { pattern, path, glob, prints_lines, reads_ignored } => {
                let search = Search {
                    patterns: Some(vec![pattern.clone()]),
                    globs: glob.iter().flat_map(|globs| split_globs(globs)).map(str::to_owned).collect(),
                    prints_lines: *prints_lines,
                    recursive: true,
                    honours_ignores: !reads_ignored,
                    ..Search::default()
                };
                self.search(&search, &Word::literal(path));
            }
            Action::Write { path, .. } | Action::Edit { path, .. } => {
                let path = Word::literal(path);
                self.guard_database(&path);
                self.write(&path);
            }
            Action::Patch { files, readable, .. } => self.patch_files(files, *readable),
            Action::Several { actions, .. } => {
                for action in actions {
                    if self.spend(super::COMMAND_COST) {
                        self.one_action(call, action);
                    }
                }
            }
            Action::Fetch { url } => self.fetch(&Word::literal(url)),
            Action::WebSearch { .. } => self.note(Reason::WebSearch),
            Action::Bookkeeping | Action::Question => self.note(Reason::Bookkeeping),
            Action::Mcp { tool, .. } => self.unknown_tool(call, tool),
            Action::Other => self.unknown_tool(call, &call.tool),
        }
    }

    fn shell_call(&mut self, command: &str, unsandboxed: bool) {
        self.span = Some(Span { start: 0, end: command.len() });
        if command.len() > MAX_COMMAND_BYTES {
            self.note(Reason::TooComplex);
        } else if command.contains(|letter| letter == '\0' || is_mark(letter)) {
            self.note(Reason::Unreadable);
        } else {
            self.run_call(command);
        }
        let reasons = || self.found.effects.iter().map(|effect| effect.reason);
        // These run none of the project's code, so a sandbox adds nothing to what is known of them.
        let is_known = reasons().all(|reason| reason.risk() == Risk::Read || reason == Reason::GitLocal);
        if self.budget == 0
            || reasons().any(|reason| matches!(reason, Reason::TooComplex | Reason::Unreadable))
        {
            self.look_for_sayso(command);
        }
        if unsandboxed && !is_known {
            self.note(Reason::LeaveSandbox);
        }
    }
}
