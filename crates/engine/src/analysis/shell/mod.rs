//! Follows shell text as the shell would run it, without running anything.

mod braces;
mod builtins;
mod chains;
mod commands;
mod documents;
mod expansions;
pub(super) mod parse;
mod redirects;
mod state;
mod statements;
mod survey;
mod words;

use std::path::PathBuf;

use tree_sitter::Node;

use self::documents::Document;
use self::parse::Parsed;
use self::state::State;
pub(crate) use self::survey::starts_a_word;
use super::Walk;
use super::word::{Word, is_mark};
use crate::wildcard::listed;
use crate::{Reason, Span};

/// The value of `$!`: a name, with a sign that no other process's number has.
const LAST_JOB: &str = "\u{FDD2}!";

/// The shell at the point that the walk has reached.
pub struct Shell {
    state: State,
    /// The state if the last command failed, where that differs.
    failed: Option<State>,
    /// The states at `break`, `continue` and `return`.
    escapes: Vec<State>,
    /// The text of traps, which runs when this shell ends.
    traps: Vec<Word>,
    /// Functions that nothing has called. The shell may outlive the call, so these are judged at its end.
    uncalled: Vec<(Word, Option<Span>)>,
    /// What the last `<(...)` printed.
    substituted: Word,
    /// Assignments in front of the command at hand.
    pub prefix: Vec<(String, Word)>,
    pub globs_hidden_files: bool,
    /// `set -x` prints every command with its values.
    traces: bool,
    /// The call has started something in the background.
    has_job: bool,
    /// A variable has held such a path, so a path that is no longer known may be one.
    pub has_named_a_secret: bool,
    pub has_named_sayso_file: bool,
    /// A variable has held Sayso's name, or a path that ends in it and is no folder.
    pub has_named_sayso: bool,
    /// A command has looked for Sayso's process or binary.
    pub has_found_sayso: bool,
}

impl Shell {
    pub fn starting_in(folder: Option<PathBuf>) -> Self {
        Self {
            state: State::starting_in(folder),
            failed: None,
            escapes: Vec::new(),
            traps: Vec::new(),
            uncalled: Vec::new(),
            substituted: Word::unknown(),
            prefix: Vec::new(),
            globs_hidden_files: false,
            traces: false,
            has_job: false,
            has_named_a_secret: false,
            has_named_sayso_file: false,
            has_named_sayso: false,
            has_found_sayso: false,
        }
    }

    /// The value that the call has given a variable, as the command at hand sees it.
    pub fn value_of(&self, name: &str) -> Option<Word> {
        let in_prefix = self.prefix.iter().rev().find(|(own, _)| own == name).map(|(_, value)| value);
        in_prefix.or_else(|| self.state.get(name)).cloned()
    }

    /// Like `value_of`, but only if a program would get it.
    pub fn exported_value_of(&self, name: &str) -> Option<Word> {
        let is_exported = self.state.is_exported(name) || self.prefix.iter().any(|(own, _)| own == name);
        self.value_of(name).filter(|_| is_exported)
    }

    /// Whether the arguments of `kill` name only what the call itself has started. `%1` may be an older job.
    pub fn ends_only_own_jobs(&self, arguments: &[Word]) -> bool {
        let has_signal =
            arguments.first().is_some_and(|first| listed("-2 -9 -15 -INT -KILL -TERM", &first.text));
        let targets = &arguments[usize::from(has_signal)..];
        self.has_job && targets.iter().all(|target| target.text == LAST_JOB)
    }
}

/// Shell text that has been parsed.
#[derive(Clone, Copy)]
struct Source<'s> {
    text: &'s str,
    /// Positions in it are positions in the call's own command.
    is_call: bool,
    documents: &'s [Document],
}

impl<'s> Source<'s> {
    fn of(self, node: Node) -> &'s str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// The two sides of `NAME=value`.
pub fn assignment(word: &Word) -> Option<(&str, Word)> {
    word.text.split_once('=').filter(|(name, _)| is_name(name)).map(|(name, value)| (name, word.with(value)))
}

impl Walk<'_> {
    pub(in crate::analysis) fn run_call(&mut self, command: &str) {
        self.in_subshell(|walk| {
            walk.run_source(command, true);
            walk.run_uncalled(0);
            Word::default()
        });
    }

    fn run_uncalled(&mut self, first: usize) {
        let own_span = self.span;
        for (body, span) in self.shell.uncalled.split_off(first.min(self.shell.uncalled.len())) {
            self.span = span;
            self.in_subshell(|walk| walk.run_text(&body));
        }
        self.span = own_span;
    }

    /// Runs text in a new shell, which sees only exported variables. `arguments` start with `$0`.
    pub(in crate::analysis) fn run_child_shell(&mut self, text: &Word, arguments: &[Word]) -> Word {
        let uncalled = self.shell.uncalled.len();
        let prefix = std::mem::take(&mut self.shell.prefix);
        let printed = self.in_subshell(|walk| {
            walk.shell.state = walk.shell.state.for_child(walk.cwd.clone(), &prefix, arguments);
            let printed = walk.run_text(text);
            // A script's functions for other occasions do not count against it.
            if walk.running.is_empty() {
                walk.run_uncalled(uncalled);
            }
            printed
        });
        self.shell.prefix = prefix;
        self.shell.uncalled.truncate(uncalled);
        printed
    }

    /// Runs text in the shell at hand.
    fn run_text(&mut self, text: &Word) -> Word {
        if text.is_open() {
            self.note(if text.origin.downloaded { Reason::RunDownloaded } else { Reason::UnknownUntilRun });
        }
        if text.is_open() && text.text.chars().all(is_mark) {
            return Word::unknown();
        }
        self.expose(text);
        self.run_source(&text.text, false)
    }

    fn run_source(&mut self, text: &str, is_call: bool) -> Word {
        let saved = (self.span, self.part, self.cwd.clone());
        self.part = self.parent;
        let printed = self.deeper(|walk| {
            let Some(Parsed { tree, documents, is_flawed }) =
                walk.spend(text.len()).then(|| parse::parse(text)).flatten()
            else {
                walk.note(if walk.running.is_empty() { Reason::TooComplex } else { Reason::Unreadable });
                return Word::unknown();
            };
            if is_flawed {
                walk.note(Reason::Unreadable);
            }
            walk.sequence(&children(tree.root_node()), Source { text, is_call, documents: &documents })
        });
        (self.span, self.part, self.cwd) = saved;
        printed
    }

    /// Does work whose changes to the shell do not last.
    fn in_subshell(&mut self, work: impl FnOnce(&mut Self) -> Word) -> Word {
        let state = self.shell.state.clone();
        let (escapes, traps) = (self.shell.escapes.len(), self.shell.traps.len());
        let printed = work(self);
        while self.shell.traps.len() > traps
            && let Some(trap) = self.shell.traps.pop()
        {
            self.run_text(&trap);
        }

        self.shell.escapes.truncate(escapes);
        (self.shell.state, self.shell.failed) = (state, None);
        printed
    }

    fn point_at(&mut self, node: Node, source: Source) {
        if source.is_call {
            self.span = Some(Span { start: node.start_byte(), end: node.end_byte() });
        }
    }
}
