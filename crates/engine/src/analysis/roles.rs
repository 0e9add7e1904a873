//! The effects of flags' values and of operands, by their roles.

use super::invocation::Invocation;
use super::meaning::Meaning;
use super::network::Address;
use super::word::Word;
use super::{COMMAND_COST, Walk, secrets, shell};
use crate::catalogue::Role;
use crate::languages::{self, Deed, Language};

use crate::{Reason, Risk};

/// The operands with their roles; a spare one has none.
fn operand_roles<'i>(call: &'i Invocation, meaning: &Meaning) -> Vec<(Option<Role>, &'i Word)> {
    let after_dashes = call.level.entry.and_then(|entry| entry.after_dashes.as_ref());
    let split = call.dashes.filter(|_| after_dashes.is_some()).unwrap_or(call.operands.len());
    let (before, after) = call.operands.split_at(split);
    let groups = [(meaning.operands, before), (after_dashes, after)].into_iter();
    groups
        .flat_map(|(operands, words)| {
            let count = words.len() + usize::from(operands.is_some_and(|operands| operands.rest().is_some()));
            words
                .iter()
                .enumerate()
                .map(move |(index, word)| (operands.and_then(|all| all.role(index, count)), word))
        })
        .collect()
}

impl Walk<'_> {
    pub(super) fn apply_flags(&mut self, call: &Invocation, meaning: &Meaning) {
        let runs_code = meaning.does.is_some_and(|reason| reason.risk() > Risk::Read);
        let of_any_flag = if runs_code { Role::Argument } else { Role::Text };
        let mut values: Vec<(Role, &Word)> = Vec::new();
        for given in &call.flags {
            values.extend(given.flag.values.iter().copied().chain([of_any_flag]).zip(&given.values));
        }
        if meaning.does.is_none() || runs_code {
            call.values("--env-file").for_each(|file| self.guard_live_settings(file));
        }
        // The other paths start from the folder that the command moves to.
        values.sort_by_key(|(role, _)| *role != Role::Folder);
        for (role, value) in values {
            self.apply(role, value, call);
            if role == Role::Write && matches!(meaning.does, Some(Reason::Build | Reason::InstallDeclared)) {
                self.changes.built.extend(self.real_path(value));
            }
        }
    }

    /// Returns what is printed, if an operand is shell text.
    pub(super) fn apply_operands(&mut self, call: &Invocation, meaning: &Meaning) -> Option<Word> {
        let operands = operand_roles(call, meaning);
        let mut printed = None;
        for (index, (role, word)) in operands.iter().enumerate() {
            match role {
                Some(Role::Shell) => printed = Some(self.run_child_shell(word, &call.operands[index + 1..])),
                Some(role) => self.apply(*role, word, call),
                None => {
                    self.note_on(Reason::UnknownFlag, &word.text);
                    self.suspect(word);
                }
            }
        }
        if let (Some(default), Some(all)) = (call.level.entry?.default.as_ref(), meaning.operands)
            && let Some(repeating) = all.repeating.filter(|_| call.operands.len() < all.roles.len())
        {
            self.apply(all.roles[repeating], &Word::new(default), call);
        }
        let given = call.flags.iter().flat_map(|given| given.flag.values.iter().copied());
        let mut roles = given.chain(operands.iter().filter_map(|(role, _)| *role));
        let has_program =
            call.rest.is_some() || roles.any(|role| role == Role::Shell || role.language().is_some());
        if let Some(role) = meaning.stdin.filter(|role| !has_program && *role != Role::Text) {
            let input = std::mem::replace(&mut self.input, Word::unknown());
            self.apply(role, &input, call);
        }
        printed
    }

    pub(super) fn reads_files(&self, call: &Invocation, meaning: &Meaning) -> bool {
        operand_roles(call, meaning).iter().any(|(role, _)| *role != Some(Role::Text))
    }

    pub(super) fn run_rest(&mut self, role: Role, words: &[Word], interpreter: Option<Role>) -> Word {
        match role {
            Role::Script => self.run_script(words, interpreter),
            Role::ShellWords => self.run_child_shell(&Word::join(words, ' '), &[]),
            _ => self.run_program(words),
        }
    }

    fn apply(&mut self, role: Role, word: &Word, call: &Invocation) {
        if !matches!(role, Role::Credential | Role::Assign) {
            self.expose(word);
        }
        match role {
            Role::Text | Role::Credential | Role::Rest => {}
            Role::Suffix if word.text.contains('/') || word.is_open() => self.note(Reason::UnknownPath),
            Role::Suffix => self.record_backups(&call.operands, word),
            Role::List => self.list(word),
            Role::Load => self.load(word),
            Role::Login => self.log_in_with(word),
            Role::Read => self.read(word),
            Role::ReadTree => self.read_tree(word),
            Role::Write | Role::WriteTree | Role::Edit if word.text == "-" => {}
            Role::Write => self.write(word),
            Role::WriteTree => self.write_tree(word),
            Role::Edit => {
                self.read(word);
                self.write(word);
            }
            Role::Delete => self.delete(word),
            Role::Output if self.real_path(word).is_some_and(|path| self.exists(&path)) => self.delete(word),
            Role::Output => self.write_tree(word),
            Role::Folder => {
                self.cwd = self.real_path(word).filter(|_| !word.text.contains(super::word::DEEP))
            }
            Role::Code => self.code(word),
            Role::Argument => self.argument(word),
            Role::Task => self.task_by_name(word),
            Role::Package => self.note_on(Reason::NewDependency, &word.text),
            Role::Url => self.fetch(word),
            Role::Host if self.address(&word.text) == Address::Loopback => self.note(Reason::FetchLoopback),
            Role::Host => self.fetch(word),
            Role::Variable => self.print_variable(word),
            Role::Assign => self.assign_for_command(word),
            Role::Command | Role::Script | Role::ShellWords => {
                drop(self.run_rest(role, std::slice::from_ref(word), None))
            }
            Role::Shell => drop(self.run_child_shell(word, &[])),
            Role::GitPath => self.git_path(word),
            Role::GitRemote => self.git_remote(word),
            Role::GitSetting => self.git_setting(word),
            Role::Sed
            | Role::Awk
            | Role::Jq
            | Role::Sql
            | Role::Python
            | Role::Javascript
            | Role::Perl
            | Role::Ruby
            | Role::Graphql
            | Role::Mongo => {
                if !self.spend(call.operands.len()) {
                    return;
                }
                // yq takes a word that names a file for its input.
                if call.path[0] == "yq"
                    && self.real_path(word).is_some_and(|file| self.exists(&file) && !self.is_folder(&file))
                {
                    self.read(word);
                }
                let others: Vec<Word> =
                    call.operands.iter().filter(|other| !std::ptr::eq(*other, word)).cloned().collect();
                role.language().into_iter().for_each(|language| self.run_inline(language, word, &others));
            }
        }
    }

    /// The copies that `sed -i.bak` leaves are the call's own, so it may remove them.
    fn record_backups(&mut self, files: &[Word], suffix: &Word) {
        for file in files.iter().filter(|_| !suffix.text.is_empty()) {
            let backup = file.with(format!("{}{}", file.text, suffix.text));
            if let Some(backup) =
                self.real_path(&backup).filter(|_| !file.text.contains(super::word::is_mark))
            {
                self.changes.record(backup, &Word::unknown());
            }
        }
    }

    fn assign_for_command(&mut self, word: &Word) {
        match shell::assignment(word) {
            Some((name, value)) => {
                self.judge_exported(name, &value);
                self.shell.prefix.push((name.to_owned(), value));
            }
            None => self.note_on(Reason::UnknownFlag, &word.text),
        }
    }

    fn print_variable(&mut self, name: &Word) {
        if name.known().is_none_or(secrets::is_secret_variable) {
            self.note_on(Reason::ReadSecret, &name.text);
        }
    }

    /// A program in a language that has a reader.
    pub(super) fn run_inline(&mut self, language: Language, program: &Word, arguments: &[Word]) {
        if program.is_open() {
            self.note(if program.origin.downloaded {
                Reason::RunDownloaded
            } else {
                Reason::UnknownUntilRun
            });
            if language == Language::Sql {
                self.note(Reason::ChangeDatabase);
            }
        }
        if program.text.chars().all(super::word::is_mark) && program.is_open()
            || !self.spend(COMMAND_COST + program.text.len() * 4)
        {
            return;
        }
        // A name or a number reads as one. In a path it becomes a mark again.
        const STAND_IN: &str = "7770777";
        let text = program.text.replace(super::word::is_mark, STAND_IN);
        let stands_for = if program.text.contains(super::word::is_glob) || program.is_open() {
            super::word::ANY
        } else {
            super::word::NAME
        };
        let word =
            |text: &str| Word::new(Word::literal(text).text.replace(STAND_IN, &stands_for.to_string()));
        for deed in languages::read(language, &text) {
            match deed {
                Deed::Reads(path) => self.read(&word(&path)),
                Deed::ReadsBelow { folder, name } => {
                    self.read(&Word::files_below(&word(&folder).text, &name))
                }
                Deed::Writes(path) => {
                    self.guard_database(&word(&path));
                    self.write(&word(&path));
                }
                Deed::Deletes(path) => self.delete(&word(&path)),
                Deed::Runs(text) => drop(self.run_child_shell(&word(&text), &[])),
                Deed::ReadsVariable(name) => self.print_variable(&word(&name)),
                Deed::ReadsArguments => arguments.iter().for_each(|argument| self.read(argument)),
                Deed::Does(reason) => {
                    self.note(reason);
                    if reason == Reason::InlineScript {
                        self.suspect_code(&text);
                    }
                }
            }
        }
    }
}
