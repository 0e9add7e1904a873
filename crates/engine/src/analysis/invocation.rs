//! Sorts a command's words into subcommands, flags and operands, by the catalogue.

use super::word::{ANY, Word, is_mark};
use crate::Reason;
use crate::catalogue::{Catalogue, Entry, Flag, Level, Program, Reader, Role};

const MAX_ALIAS_STEPS: usize = 4;

/// A flag as it was given.
pub struct Given<'c> {
    pub flag: &'c Flag,
    pub name: String,
    pub values: Vec<Word>,
}

#[derive(Default)]
pub struct Invocation<'c> {
    /// The program and its subcommands.
    pub path: Vec<String>,
    pub level: Level<'c>,
    pub otherwise: Option<Reason>,
    /// The path, then the words after the last subcommand.
    pub plain: Vec<Word>,
    pub flags: Vec<Given<'c>>,
    pub operands: Vec<Word>,
    /// The number of operands before `--`.
    pub dashes: Option<usize>,
    /// A nested command or script, with all the words that follow it.
    pub rest: Option<(Role, Vec<Word>)>,
    pub unknown_flags: Vec<Word>,
    /// A word that may turn out to be a flag.
    pub open_word: Option<Word>,
    pub asks_for_help: bool,
}

impl<'c> Invocation<'c> {
    /// None if the catalogue does not know the program.
    pub fn read(catalogue: &'c Catalogue, name: &str, arguments: &[Word]) -> Option<Self> {
        let mut reading = Reading {
            catalogue,
            program: catalogue.program(name)?,
            globals: Vec::new(),
            words: arguments,
            flags_ended: false,
            rest_role: None,
            found: Self::default(),
        };
        reading.enter(vec![name.to_owned()]);
        while let Some(word) = reading.next() {
            reading.take(word);
        }
        Some(reading.found)
    }

    pub fn given<'s>(&'s self, names: &'s str) -> impl Iterator<Item = &'s Given<'c>> {
        let is_wanted =
            |given: &Given, name| given.flag.is_named(name) || crate::wildcard::matches(name, &given.name);
        self.flags
            .iter()
            .filter(move |given| names.split_ascii_whitespace().any(|name| is_wanted(given, name)))
    }

    pub fn has(&self, names: &str) -> bool {
        self.given(names).next().is_some()
    }

    /// For each operand, a reader may go over the flags and the destination again.
    pub fn cost(&self) -> usize {
        let words = self.operands.iter().chain(self.flags.iter().flat_map(|given| &given.values));
        let longest = words.map(|word| word.text.len()).max().unwrap_or(0);
        self.operands.len() * (4 * self.flags.len() + longest / 4)
    }

    pub fn values<'s>(&'s self, names: &'s str) -> impl Iterator<Item = &'s Word> {
        self.given(names).flat_map(|given| &given.values)
    }

    /// The words after the last subcommand, as they were given.
    pub fn arguments(&self) -> &[Word] {
        &self.plain[self.path.len()..]
    }

    pub fn subcommand(&self) -> &str {
        self.path[1..].last().map_or("", String::as_str)
    }
}

/// What a command takes after its subcommands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Data,
    /// The name of a task, a script or a package's program.
    Task,
    /// Another command, or code.
    Code,
}

/// How many of `words` are the program and its subcommands, and what follows them.
pub fn command_path(catalogue: &Catalogue, words: &[&str]) -> Option<(usize, Operand)> {
    use Reader::*;
    let (name, arguments) = words.split_first()?;
    let arguments: Vec<Word> = arguments.iter().copied().map(Word::literal).collect();
    let call = Invocation::read(catalogue, name, &arguments)?;
    let reader = call.level.entry?.reader;
    let roles = call.meaning().operands.map_or([].as_slice(), |operands| &operands.roles);
    let is_code = |role: &Role| {
        matches!(role, Role::Command | Role::Shell | Role::ShellWords) || role.language().is_some()
    };
    let runs_task = matches!(
        reader,
        Some(Just | Make | Mise | Npx | PackageBin | PackageScript | PackageScripts | PythonRun | Taskfile)
    );
    let operand = if runs_task || roles.iter().any(|role| matches!(role, Role::Script | Role::Task)) {
        Operand::Task
    } else if roles.iter().any(is_code) {
        Operand::Code
    } else {
        Operand::Data
    };
    Some((call.path.len(), operand))
}

struct Reading<'c, 'w> {
    catalogue: &'c Catalogue,
    program: Program<'c>,
    /// The entries whose global flags are in force, outermost first.
    globals: Vec<&'c Entry>,
    words: &'w [Word],
    flags_ended: bool,
    /// Settled at the first operand: the role that takes the remaining words, and after how many operands.
    rest_role: Option<(Role, usize)>,
    found: Invocation<'c>,
}

impl<'c, 'w> Reading<'c, 'w> {
    fn next(&mut self) -> Option<&'w Word> {
        self.words.split_off_first()
    }

    fn enter(&mut self, mut path: Vec<String>) {
        let mut level = self.program.level(&path);
        for _ in 0..MAX_ALIAS_STEPS {
            let Some(like) = level.entry.and_then(|entry| entry.like.as_deref()) else { break };
            let target: Vec<String> = like.split_whitespace().map(str::to_owned).collect();
            let Some(program) = target.first().and_then(|name| self.catalogue.program(name)) else { break };
            self.globals.extend(level.entry);
            self.globals
                .extend((1..target.len()).filter_map(|length| program.level(&target[..length]).entry));
            (level, path, self.program) = (program.level(&target), target, program);
        }
        self.globals.extend(level.entry);
        self.found.otherwise = self.globals.iter().rev().find_map(|entry| entry.otherwise);
        self.found.plain = path.iter().map(Word::new).chain(self.words.iter().cloned()).collect();
        self.flags_ended |= level.entry.is_some_and(|entry| entry.no_flags);
        (self.found.path, self.found.level) = (path, level);
    }

    fn take(&mut self, word: &Word) {
        let text = word.text.as_str();
        let is_first = self.found.operands.is_empty();
        if text == "--" && self.found.dashes.is_none() && !self.flags_ended {
            (self.found.dashes, self.flags_ended) = (Some(self.found.operands.len()), true);
        } else if self.flags_ended {
            self.operand(word);
        } else if text.len() > 1 && text.starts_with('-')
            || text.starts_with('+') && self.lookup(text).is_some()
        {
            self.flag(word);
        } else if !(is_first && self.subcommand(word)) {
            let may_be_subcommand = is_first && self.found.level.has_subcommands && text.starts_with(is_mark);
            self.operand(word);
            // `$(go env GOROOT)/src` is a path.
            let may_be_flag = text.strip_prefix(ANY).is_some_and(|rest| !rest.starts_with('/'));
            if (may_be_flag || may_be_subcommand) && self.found.rest.is_none() {
                self.found.open_word = Some(word.clone());
            }
        }
    }

    fn subcommand(&mut self, word: &Word) -> bool {
        let Some(name) = word.known().filter(|_| self.found.level.has_subcommands) else { return false };
        let path = [self.found.path.as_slice(), &[name.to_owned()]].concat();
        let level = self.program.level(&path);
        let is_listed = level.entry.is_some() || level.has_subcommands;
        if is_listed {
            self.enter(path);
        }
        // `yarn version` and `make help` are work, where `cargo version` is not.
        let takes_operands = self.found.level.entry.is_some_and(|entry| entry.operands.is_some());
        if !is_listed && !takes_operands && matches!(name, "help" | "version") && self.is_alone() {
            self.found.asks_for_help = true;
        }
        is_listed
    }

    fn is_alone(&self) -> bool {
        self.words.is_empty() && self.found.operands.is_empty() && self.found.flags.is_empty()
    }

    fn operand(&mut self, word: &Word) {
        let entry = self.found.level.entry;
        if self.found.operands.is_empty() {
            self.rest_role = self.found.meaning().operands.and_then(|operands| operands.rest());
        }
        let after_dashes =
            entry.and_then(|entry| entry.after_dashes.as_ref()).filter(|_| self.found.dashes.is_some());
        let rest_role =
            after_dashes.map_or(self.rest_role, |operands| operands.rest().map(|(role, _)| (role, 0)));
        let assigns = entry.and_then(|entry| entry.operands.as_ref()).is_some_and(|operands| {
            operands.roles.contains(&Role::Assign) && super::shell::assignment(word).is_some()
        });
        match rest_role {
            Some((role, before)) if self.found.operands.len() >= before && !assigns => {
                self.take_rest(role, word.clone())
            }
            _ => self.found.operands.push(word.clone()),
        }
        self.flags_ended |= entry.is_some_and(|entry| entry.flags_first && entry.after_dashes.is_none());
    }

    fn take_rest(&mut self, role: Role, first: Word) {
        let words = [first].into_iter().chain(std::mem::take(&mut self.words).iter().cloned());
        self.found.rest = Some((role, words.collect()));
    }

    fn in_force(&self) -> impl Iterator<Item = &'c Flag> {
        let own = self.found.level.entry.into_iter().flat_map(|entry| &entry.flags.list);
        own.chain(self.globals.iter().rev().flat_map(|entry| &entry.global.list))
    }

    fn exact(&self, name: &str) -> Option<&'c Flag> {
        self.in_force().find(|flag| flag.is_named(name))
    }

    fn abbreviated(&self, start: &str) -> Option<&'c Flag> {
        self.in_force().find(|flag| flag.names.iter().any(|name| name.starts_with(start)))
    }

    fn lookup(&self, name: &str) -> Option<&'c Flag> {
        let is_number = name.len() > 1 && name.bytes().skip(1).all(|byte| byte.is_ascii_digit());
        (self.exact(name))
            .or_else(|| is_number.then(|| self.exact("-#"))?)
            .or_else(|| self.in_force().find(|flag| flag.covers(name) && !flag.is_named("*")))
    }

    fn flag(&mut self, word: &Word) {
        let (name, attached) = match word.text.split_once('=') {
            Some((name, value)) => (name, Some(word.with(value))),
            None => (word.text.as_str(), None),
        };
        let is_help = matches!(name, "--help" | "--version")
            || matches!(name, "-h" | "-v" | "-V")
                && self.found.level.has_subcommands
                && self.exact(name).is_none();
        // After anything else it may be an operand, as it is for BSD tools.
        if is_help && attached.is_none() && self.is_alone() {
            self.found.asks_for_help = true;
        } else if let Some(flag) = self.lookup(name) {
            self.accept(flag, name, attached, word);
        } else if !name.starts_with("--") {
            self.bundle(word);
        } else if let Some(flag) = self.abbreviated(name) {
            // Many programs take an abbreviation for the whole flag, and others have a flag of that name.
            self.found.unknown_flags.push(word.clone());
            self.accept(flag, name, attached, word);
        } else if let Some(any) = self.exact("*") {
            self.accept(any, name, attached, word);
        } else if name != "--help" {
            self.found.unknown_flags.push(word.clone());
        }
    }

    fn bundle(&mut self, word: &Word) {
        for (index, letter) in word.text.char_indices().skip(1).take(64) {
            let name = format!("-{letter}");
            let by_number = || letter.is_ascii_digit().then(|| self.exact("-#"))?;
            let Some(flag) = self.exact(&name).or_else(by_number).or_else(|| self.exact("*")) else {
                return self.found.unknown_flags.push(word.clone());
            };
            let attached = &word.text[index + letter.len_utf8()..];
            let takes_value = !flag.values.is_empty();
            self.accept(
                flag,
                &name,
                (takes_value && !attached.is_empty()).then(|| word.with(attached)),
                word,
            );
            if takes_value || attached.is_empty() {
                return;
            }
        }
        self.found.unknown_flags.push(word.clone());
    }

    fn accept(&mut self, flag: &'c Flag, name: &str, attached: Option<Word>, word: &Word) {
        let mut attached = attached;
        if let Some(value) = attached.take_if(|_| flag.values.is_empty() && flag.is_named(name)) {
            if !matches!(value.text.as_str(), "true" | "false") {
                self.found.unknown_flags.push(word.clone());
            }
            // `--dry-run=false` is no dry run. A flag that adds an effect keeps it, to be safe.
            if flag.adds.is_none() && value.text != "true" {
                return self.found.flags.retain(|given| !std::ptr::eq(given.flag, flag));
            }
        }
        let mut values: Vec<Word> = attached.into_iter().collect();
        let is_suffix =
            |next: &Word| next.text.is_empty() || next.text.starts_with('.') && !next.text.contains('/');
        let has_suffix = flag.values == [Role::Suffix] && self.words.first().is_some_and(is_suffix);
        let wanted =
            if flag.optional && !has_suffix { 0 } else { flag.values.len().saturating_sub(values.len()) };
        values.extend((0..wanted).filter_map(|_| self.next().cloned()));
        if let Some(role) = flag.values.last().filter(|role| role.takes_the_rest())
            && let Some(first) = values.pop()
        {
            self.take_rest(*role, first);
        }
        if flag.values.last() == Some(&Role::Rest) {
            self.words = &[];
        }
        self.found.flags.push(Given { flag, name: name.to_owned(), values });
    }
}
