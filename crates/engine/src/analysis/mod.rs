//! Turns a call into its effects. `docs/judging.md` describes how.

mod actions;
mod changes;
mod chores;
mod deletes;
mod environment;
mod files;
mod guarded;
mod invocation;
mod meaning;
mod names;
mod network;
mod overwrites;
mod paths;
mod posts;
mod programs;
mod readers;
mod roles;
mod sayso;
mod scripts;
mod search;
mod secrets;
mod shell;
mod steps;
mod tasks;
mod tools;
mod unread_code;
mod word;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::PathBuf;

pub(crate) use self::actions::MAX_COMMAND_BYTES;
use self::changes::Changes;
pub use self::deletes::{is_output_file, is_output_folder};
pub(crate) use self::invocation::{Operand, command_path};
pub(crate) use self::names::words as name_words;
pub use self::secrets::may_hold_secrets;
use self::shell::Shell;
pub(crate) use self::shell::parse::{Parsed, parse as parse_shell};
pub(crate) use self::shell::starts_a_word;
pub use self::steps::{GitCommand, NamePattern, Removal, Step, Work};
use self::word::Word;
use crate::{Analysis, Call, Catalogue, Effect, Facts, Part, Reason, Span, Surroundings};

/// The work that one call may cause, in units of about one byte of shell text.
const BUDGET: usize = 2_000_000;
const COMMAND_COST: usize = 300;
const PATH_COST: usize = 100;
const MAX_DEPTH: usize = 40;

/// Everything that `call` would do.
pub fn analyse(catalogue: &Catalogue, call: &Call, around: &Surroundings, facts: &dyn Facts) -> Analysis {
    walk(catalogue, call, around, facts, None).finish()
}

/// Like [`analyse`], with the steps that a preview follows.
pub fn analyse_steps(
    catalogue: &Catalogue,
    call: &Call,
    around: &Surroundings,
    facts: &dyn Facts,
) -> (Analysis, Vec<Step>) {
    let mut walk = walk(catalogue, call, around, facts, Some(Vec::new()));
    let steps = walk.steps.take().unwrap_or_default();
    (walk.finish(), steps)
}

fn walk<'a>(
    catalogue: &'a Catalogue,
    call: &Call,
    around: &'a Surroundings,
    facts: &'a dyn Facts,
    steps: Option<Vec<Step>>,
) -> Walk<'a> {
    let mut walk = Walk {
        catalogue,
        around,
        facts,
        found: Analysis::default(),
        steps,
        span: None,
        part: None,
        parent: None,
        cwd: Some(call.cwd.clone()),
        input: Word::terminal(),
        input_file: None,
        output_file: None,
        first_piped: None,
        shell: Shell::starting_in(Some(call.cwd.clone())),
        changes: Changes::default(),
        worktrees: OnceCell::new(),
        running: Vec::new(),
        quiet_chores: HashSet::new(),
        budget: BUDGET,
        depth: 0,
    };
    walk.action(call);
    walk
}

/// One pass over a call, which notes effects as it meets them.
struct Walk<'a> {
    catalogue: &'a Catalogue,
    around: &'a Surroundings,
    facts: &'a dyn Facts,
    found: Analysis,
    /// Only kept for a preview.
    steps: Option<Vec<Step>>,
    /// What the next effect is put down to.
    span: Option<Span>,
    part: Option<usize>,
    /// The part whose body is being walked.
    parent: Option<usize>,
    /// The folder and the standard input of the command at hand.
    cwd: Option<PathBuf>,
    input: Word,
    /// The file that the last `<` named.
    input_file: Option<PathBuf>,
    /// The file that the last `>` named.
    output_file: Option<PathBuf>,
    /// For the last stage of a pipeline: where the effects of the earlier ones begin.
    first_piped: Option<usize>,
    shell: Shell,
    changes: Changes,
    worktrees: OnceCell<Vec<PathBuf>>,
    /// The scripts and tasks that are being walked, so that one which calls itself ends.
    running: Vec<String>,
    /// Scripts that need no second reading: each with its folder, and how many moves had come before.
    quiet_chores: HashSet<(PathBuf, Option<PathBuf>, usize)>,
    budget: usize,
    depth: usize,
}

impl Walk<'_> {
    fn note(&mut self, reason: Reason) {
        self.found.effects.push(Effect { reason, target: None, span: self.span, part: self.part });
    }

    fn note_on(&mut self, reason: Reason, target: &str) {
        let target = Some(word::shown(target));
        self.found.effects.push(Effect { reason, target, span: self.span, part: self.part });
    }

    /// Notes the effects of `work` apart from the command at hand, so that no rule for it clears them.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let part = std::mem::replace(&mut self.part, self.parent);
        let result = work(self);
        self.part = part;
        result
    }

    /// Starts a part, to which the next effects are put down.
    fn begin_part(&mut self, words: &[Word], plain_words: &[Word]) {
        let known = |words: &[Word]| words.iter().map(|word| word.known().map(str::to_owned)).collect();
        self.part = Some(self.found.parts.len());
        self.found.parts.push(Part {
            span: self.span.unwrap_or(Span { start: 0, end: 0 }),
            words: known(words),
            plain_words: known(plain_words),
            cwd: self.cwd.as_deref().map(|cwd| self.resolve(cwd)),
            parent: self.parent,
        });
    }

    /// The name of the program at hand, or nothing if it is not known.
    fn program(&self) -> &str {
        let part = self.part.and_then(|part| self.found.parts.get(part));
        part.and_then(|part| part.plain_words.first()?.as_deref()).unwrap_or_default()
    }

    /// False once the budget is spent; the call is then too complex.
    fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    /// Does `work` one level deeper, unless that is too deep. Returns what it prints.
    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Word) -> Word {
        if self.depth == MAX_DEPTH {
            self.apart(|walk| walk.note(Reason::TooComplex));
            return Word::unknown();
        }
        self.depth += 1;
        let printed = if self.spend(1) { work(self) } else { Word::unknown() };
        self.depth -= 1;
        printed
    }

    fn finish(mut self) -> Analysis {
        self.part = None;
        if self.budget == 0 {
            self.note(Reason::TooComplex);
        }
        let explained: HashSet<usize> = self.found.effects.iter().filter_map(|effect| effect.part).collect();
        for (index, part) in
            self.found.parts.iter().enumerate().filter(|(index, _)| !explained.contains(index))
        {
            let effect =
                Effect { reason: Reason::Inspect, target: None, span: Some(part.span), part: Some(index) };
            self.found.effects.push(effect);
        }
        if self.found.effects.is_empty() {
            self.note(Reason::Inspect);
        }
        let mut seen = HashSet::new();
        self.found
            .effects
            .retain(|effect| seen.insert((effect.reason, effect.target.clone(), effect.span, effect.part)));
        self.found.effects.sort_by_key(|effect| effect.span.map(|span| span.start));
        self.found
    }
}
