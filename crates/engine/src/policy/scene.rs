//! The call that rules are tried on, with what is worked out only once for it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::truth::Truth;
use crate::mcp::Spellings;
use crate::{Action, Analysis, Call, Effect, Facts, Part, Reason, Surroundings};

/// Below this size a test costs less than looking its answer up.
const WORTH_REMEMBERING: usize = 200;

pub struct Scene<'a> {
    pub call: &'a Call,
    pub surroundings: &'a Surroundings,
    pub facts: &'a dyn Facts,
    pub analysis: &'a Analysis,
    pub names: Spellings,
    pub commands: Vec<Command<'a>>,
    /// By the address of a test and the part that it was tried on.
    answers: RefCell<HashMap<(usize, Option<usize>), Truth>>,
}

/// A part of a shell call.
pub struct Command<'a> {
    pub index: usize,
    pub part: &'a Part,
    /// The words written before the program, such as `timeout 5`, and then `part.words`.
    pub wrapped: Vec<Option<&'a str>>,
    /// `part.plain_words`.
    pub plain: Vec<Option<&'a str>>,
    /// The words on one line, if all are known.
    pub line: Option<String>,
    /// Sayso does not know the program, so any argument may be a command or a file.
    pub is_unknown: bool,
    pub named_paths: OnceCell<Option<Vec<PathBuf>>>,
}

/// One effect of the call.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scene: &'a Scene<'a>,
    pub effect: &'a Effect,
}

impl<'a> Scene<'a> {
    pub fn new(
        call: &'a Call,
        analysis: &'a Analysis,
        surroundings: &'a Surroundings,
        facts: &'a dyn Facts,
    ) -> Self {
        let parts = analysis.parts.iter().enumerate();
        let mut commands: Vec<_> =
            parts.map(|(index, part)| Command::new(index, part, call.subject())).collect();
        for effect in &analysis.effects {
            if let Some(command) = effect.part.and_then(|index| commands.get_mut(index)) {
                command.is_unknown |= matches!(effect.reason, Reason::UnknownProgram | Reason::UnknownFlag);
            }
        }
        Self {
            names: Spellings::of(call),
            call,
            surroundings,
            facts,
            analysis,
            commands,
            answers: RefCell::default(),
        }
    }

    pub fn is_shell(&self) -> bool {
        matches!(self.call.action, Action::Shell { .. })
    }

    /// Runs `test` once for a part, or for the call, however many effects it has.
    pub fn once<T>(&self, test: &T, part: Option<usize>, run: impl FnOnce() -> Truth) -> Truth {
        if self.analysis.effects.len() == 1 || self.call.subject().len() < WORTH_REMEMBERING {
            return run();
        }
        let key = (std::ptr::from_ref(test).addr(), part);
        let known = self.answers.borrow().get(&key).copied();
        let answer = known.unwrap_or_else(run);
        self.answers.borrow_mut().insert(key, answer);
        answer
    }
}

impl<'a> Command<'a> {
    fn new(index: usize, part: &'a Part, source: &'a str) -> Self {
        let words = || part.words.iter().map(Option::as_deref);
        let written = source.get(part.span.start..part.span.end).unwrap_or_default().split_whitespace();
        let written = written.map(|word| word.trim_matches(['\'', '"']));
        let program = words().next().flatten();
        let before = written.clone().take(32).position(|word| Some(word) == program).unwrap_or(0);
        Self {
            index,
            part,
            wrapped: written.take(before).map(Some).chain(words()).collect(),
            plain: part.plain_words.iter().map(Option::as_deref).collect(),
            line: words().collect::<Option<Vec<_>>>().map(|words| words.join(" ")),
            is_unknown: false,
            named_paths: OnceCell::new(),
        }
    }

    /// `part.words`.
    pub fn words(&self) -> &[Option<&'a str>] {
        &self.wrapped[self.wrapper_words()..]
    }

    pub fn wrapper_words(&self) -> usize {
        self.wrapped.len() - self.part.words.len()
    }

    /// The wrappers, the program and an unknown program's arguments, with their places in `wrapped`.
    pub fn possible_programs(&self) -> impl Iterator<Item = (usize, Option<&'a str>)> {
        let program = self.wrapper_words();
        let end = if self.is_unknown { usize::MAX } else { program + 1 };
        self.wrapped
            .iter()
            .copied()
            .enumerate()
            .take(end)
            .filter(move |(place, word)| *place <= program || word.is_some())
    }
}

impl<'a> Subject<'a> {
    pub fn command(self) -> Option<&'a Command<'a>> {
        self.scene.commands.get(self.effect.part?)
    }

    /// The effect's command, and then those whose scripts run it.
    pub fn commands(self) -> impl Iterator<Item = &'a Command<'a>> {
        let commands = &self.scene.commands;
        std::iter::successors(self.command(), |command| commands.get(command.part.parent?))
            .take(commands.len())
    }

    /// The folder that the effect's command or tool runs in, if that is known.
    pub fn folder(self) -> Option<&'a Path> {
        self.command().map_or(Some(&self.scene.call.cwd), |command| command.part.cwd.as_deref())
    }

    /// Whether the effect could turn out to be any command, on any file.
    pub fn is_opaque(self) -> bool {
        matches!(self.effect.reason, Reason::TooComplex | Reason::UnknownUntilRun | Reason::Unreadable)
    }
}
