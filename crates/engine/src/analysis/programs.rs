//! Judges one program with its arguments.

use std::path::PathBuf;

use super::invocation::Invocation;
use super::meaning::Meaning;
use super::sayso::{decides, is_sayso_program, may_decide};
use super::steps::CONTAINERS;
use super::word::{INSTALLED, NAME, STAR, Word, base_name, is_mark};
use super::{COMMAND_COST, Walk, names};
use crate::catalogue::{Prints, Role};
use crate::wildcard::listed;
use crate::{Effect, Reason, Risk};

/// Programs whose names, among the arguments of an unknown one, suggest that it is a wrapper.
const OFTEN_WRAPPED: &str = "sudo git gh sh bash zsh curl kubectl terraform npm";
const INTERPRETERS: &str = "*sh python* perl* ruby* node* php* lua* osascript";

impl Walk<'_> {
    /// Returns what it prints.
    pub(super) fn run_program(&mut self, words: &[Word]) -> Word {
        let size: usize = words.iter().map(|word| word.text.len() + 8).sum();
        let Some((program, arguments)) = words.split_first().filter(|_| self.spend(COMMAND_COST + size))
        else {
            return Word::default();
        };
        let (cwd, part, prefix) = (self.cwd.clone(), self.part, self.shell.prefix.len());
        let printed = self.deeper(|walk| walk.dispatch(program, arguments, words));
        (self.cwd, self.part) = (cwd, part);
        self.shell.prefix.truncate(prefix);
        printed
    }

    fn dispatch(&mut self, program: &Word, arguments: &[Word], words: &[Word]) -> Word {
        let name = base_name(&program.text);
        let plain = || [&[program.with(name)], arguments].concat();
        self.watch_for_finder(name, arguments);
        self.guard_terminal(name, arguments);
        // `env`, and the shell where the parser errs, take such a word for an assignment and run the next.
        let may_assign = program.text.contains('=');
        if is_sayso_program(name) && !self.is_namesake(program, arguments) {
            self.begin_part(words, &plain());
            self.run_sayso(name, arguments);
        } else if program.text.contains('/') && !may_assign && !self.is_installed(program) {
            return self.run_path(words);
        } else if let Some(printed) =
            (!name.contains(is_mark) && !may_assign).then(|| self.run_known(name, words)).flatten()
        {
            return printed;
        } else {
            self.begin_part(words, &plain());
            self.run_unknown(words);
        }
        Word::unknown()
    }

    fn is_installed(&self, program: &Word) -> bool {
        let is_in_program_folder = |path: PathBuf| {
            path.parent().is_some_and(|folder| self.is_program_folder(folder)) && !self.changes.made(&path)
        };
        program.is_installed()
            || program.known().and(self.absolute(program)).is_some_and(is_in_program_folder)
    }

    pub(super) fn run_unknown(&mut self, words: &[Word]) {
        let (program, arguments) = (&words[0], &words[1..]);
        match program.known() {
            _ if program.origin.downloaded => self.note(Reason::RunDownloaded),
            Some(name) => self.note_on(Reason::UnknownProgram, name),
            None if (self.shell.has_found_sayso || self.shell.has_named_sayso) && may_decide(arguments) => {
                self.run_sayso("sayso", arguments)
            }
            None => {}
        }
        if program.known().is_none() {
            self.note_on(Reason::UnknownUntilRun, &program.text);
        }
        if self.input.origin.downloaded && listed(INTERPRETERS, base_name(&program.text)) {
            self.note(Reason::RunDownloaded);
        }
        self.suspect_all(words);

        // A disk that ignores letter case runs `RM` as `rm`.
        let lower = program.with(program.text.to_lowercase());
        if lower != *program && !lower.text.contains('/') {
            return self.keep_critical(|walk| drop(walk.run_program(&[&[lower], arguments].concat())));
        }
        let is_wrapped = |pair: &[Word]| {
            listed(OFTEN_WRAPPED, &pair[0].text)
                || pair[0].text == "rm" && listed("-r* -fr*", &pair[1].text)
                || is_sayso_program(base_name(&pair[0].text)) && decides(&pair[1].text)
        };
        if let Some(start) = arguments.windows(2).position(is_wrapped) {
            self.keep_critical(|walk| drop(walk.run_program(&arguments[start..])));
        }
    }

    /// Notes what is critical about words that are not understood.
    fn suspect_all(&mut self, words: &[Word]) {
        if names::say_remote_change(words) {
            self.note_on(Reason::ChangeRemote, &words[0].text);
        } else if names::say_database_change(words) {
            self.note_on(Reason::ChangeDatabase, &words[0].text);
        }
        for word in &words[1..] {
            self.suspect(word);
            self.expose(word);
        }
    }

    /// Does work on a guess, of which only critical findings are worth showing.
    pub(super) fn keep_critical(&mut self, work: impl FnOnce(&mut Self)) {
        let (effects, parts) = (self.found.effects.len(), self.found.parts.len());
        // A guess may run on another machine, so it is not previewed.
        let steps = self.steps.take();
        work(self);
        self.steps = steps;
        self.found.parts.truncate(parts);
        let guessed = self.found.effects.split_off(effects).into_iter();
        let critical = guessed.filter(|effect| effect.risk() == Risk::Critical);
        self.found.effects.extend(critical.map(|effect| crate::Effect { part: self.part, ..effect }));
    }

    /// A word that a program may print or pass on.
    pub(super) fn expose(&mut self, word: &Word) {
        if word.origin.secret {
            self.note(Reason::ReadSecret);
        }
    }

    /// None if the catalogue does not know the program.
    pub(super) fn run_known(&mut self, name: &str, words: &[Word]) -> Option<Word> {
        let call = Invocation::read(self.catalogue, name, &words[1..])?;
        self.begin_part(words, &call.plain);
        let (first_effect, first_step) = (self.found.effects.len(), self.steps_taken());
        if call.asks_for_help && call.unknown_flags.is_empty() {
            return Some(Word::unknown());
        }
        if !self.spend(call.cost()) {
            return Some(Word::unknown());
        }
        let mut meaning = call.meaning();
        if name == "kill" && self.shell.ends_only_own_jobs(call.arguments()) {
            meaning = Meaning { does: Some(Reason::Build), adds: Vec::new(), ..meaning };
        }
        self.note_doubts(&call, words);
        self.apply_flags(&call, &meaning);

        let has_spare_operand = call.dashes.unwrap_or(call.operands.len()) > 0 && meaning.operands.is_none();
        let entry = call.level.entry.filter(|entry| entry.stands_alone());
        let Some(entry) = entry.filter(|_| !(has_spare_operand && call.level.has_subcommands)) else {
            self.unknown_subcommand(&call);
            return Some(Word::unknown());
        };
        if meaning.does == Some(Reason::RunRemote) && self.input.is_open() && self.input != Word::terminal() {
            self.note(Reason::SendData);
        }
        let mut printed = self.apply_operands(&call, &meaning);
        let is_wrapper = matches!(call.rest, Some((Role::Command, _)));
        for reason in meaning.does.iter().chain(&meaning.adds) {
            if !(is_wrapper && *reason == Reason::Inspect) {
                self.does(*reason);
            }
            self.guard_process(name, Some(*reason), call.arguments());
        }
        if let Some(reader) = entry.reader {
            printed = self.run_reader(reader, &call).or(printed);
        }
        self.follow_posts(&call, first_effect);
        if meaning.does == Some(Reason::ReadRemote) {
            call.arguments().iter().for_each(|word| self.look_up(word));
        }
        self.step_git(&call, first_effect);
        if let Some((role, rest)) = &call.rest {
            // A wrapper with no effect of its own is taken off.
            let is_last_part = self.part == self.found.parts.len().checked_sub(1);
            if is_wrapper
                && is_last_part
                && self.found.effects[first_effect..].iter().all(|e| e.part != self.part)
            {
                self.found.parts.pop();
                self.part = self.parent;
            }
            printed = Some(self.run_rest(*role, rest, meaning.stdin));
            self.doubt_changes_in_container(name, first_effect);
        }
        self.forget_steps_elsewhere(&call, meaning.does, first_step);
        Some(printed.unwrap_or_else(|| self.printed_by(&call, &meaning)))
    }

    /// A container has its own files, so this disk cannot vouch for a change to them.
    fn doubt_changes_in_container(&mut self, program: &str, first_effect: usize) {
        let vouched =
            |effect: &Effect| matches!(effect.reason, Reason::DeleteRestorable | Reason::WriteProject);
        if listed(CONTAINERS, program) && self.found.effects.iter().skip(first_effect).any(vouched) {
            self.note_on(Reason::RunRemote, program);
        }
    }

    fn note_doubts(&mut self, call: &Invocation, words: &[Word]) {
        for flag in &call.unknown_flags {
            self.note_on(Reason::UnknownFlag, &flag.text);
        }
        if !call.unknown_flags.is_empty() {
            words[1..].iter().for_each(|word| self.suspect(word));
        }
        if call.ignores_flags() {
            return;
        }
        if let Some(word) = &call.open_word {
            self.note_on(Reason::UnknownUntilRun, &word.text);
        }
        // A pattern can match a file that is named like a flag.
        let before_dashes = &call.operands[..call.dashes.unwrap_or(call.operands.len())];
        let pattern = before_dashes.iter().find(|word| word.text.starts_with(STAR));
        if let (Some(pattern), Some(cwd)) = (pattern, &self.cwd) {
            let mut names = self.facts.names(cwd).into_iter().flatten().chain(self.changes.names_in(cwd));
            if names.any(|name| name.starts_with('-')) {
                self.note_on(Reason::UnknownUntilRun, &pattern.text);
            }
        }
    }

    fn unknown_subcommand(&mut self, call: &Invocation) {
        let is_help = |word: &Word| word.text == "--help";
        let only_explains = call.flags.is_empty()
            && call.arguments().last().is_none_or(is_help)
            && call.operands.iter().all(|word| word.known().is_some())
            && (call.operands.is_empty() || call.level.entry.is_none_or(|entry| !entry.stands_alone()));
        // With no subcommand at all, only a program that is known to need one prints its usage.
        if only_explains
            && (call.arguments().last().is_some() || call.path.len() == 1 && call.level.entry.is_some())
        {
            return;
        }
        let named = [&call.plain[..call.path.len()], &call.operands[..call.operands.len().min(1)]].concat();
        self.note_on(call.otherwise.unwrap_or(Reason::UnknownFlag), &Word::join(&named, ' ').text);
        self.suspect_all(&call.plain);
        self.guard_process(&call.path[0], call.otherwise, &call.operands);
    }

    fn printed_by(&self, call: &Invocation, meaning: &Meaning) -> Word {
        let mut printed = match meaning.prints {
            Some(Prints::Name) => Word::new(NAME),
            Some(Prints::Input) if !self.reads_files(call, meaning) => self.input.some_lines(),
            Some(Prints::Files) => Word::files_below(".", "*"),
            Some(Prints::Installed) => Word::new(INSTALLED),
            Some(Prints::Program) => match call.operands.first().and_then(Word::known) {
                Some(name) if !name.contains('/') => Word::new(format!("{INSTALLED}/{name}")),
                _ => Word::new(INSTALLED),
            },
            Some(Prints::Setup) => Word::new(":"),
            Some(Prints::Download) => Word::download(),
            _ => Word::unknown(),
        };
        let is_download = |word: &Word| word.origin.downloaded || self.content(word).origin.downloaded;
        printed.origin.downloaded |= self.input.origin.downloaded
            || meaning.does == Some(Reason::ReadRemote)
            || call.operands.iter().any(is_download);
        printed.origin.committed |= self.input.origin.committed || meaning.prints == Some(Prints::Committed);
        printed
    }
}
