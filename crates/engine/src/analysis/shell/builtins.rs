//! The shell's own commands that change its state or run more text.

use std::path::Path;

use super::assignment;
use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::paths::{Place, has_marks, tidy};
use crate::analysis::word::{ANY, DEEP, INHERITED, SPLIT, Word, is_mark, past_dashes};
use crate::wildcard::listed;

/// Words that run the rest of the line in the shell itself.
const PASS_THROUGH: &str = "time command builtin noglob nocorrect";

/// Files in the home folder that set up the user's shell. Changing one asks.
const STARTUP_FILES: &str = ".bashrc .zshrc .profile .bash_profile .zprofile .zshenv .cargo/env .nvm/nvm.sh \
    .sdkman/bin/sdkman-init.sh .asdf/asdf.sh .nix-profile/etc/profile.d/nix.sh .local/bin/env";

const SHELL_OPTIONS: &str = "errexit nounset pipefail xtrace verbose noglob noclobber allexport errtrace \
    monitor nullglob failglob globstar dotglob nocasematch inherit_errexit extglob";

fn is_flag(word: &Word) -> bool {
    word.text.len() > 1 && word.text.starts_with('-')
}

impl Walk<'_> {
    /// Runs a simple command: a function, a builtin or a program.
    pub(super) fn run_words(&mut self, mut words: &[Word]) -> Word {
        let mut calls_functions = true;
        while let [first, second, ..] = words
            && listed(PASS_THROUGH, &first.text)
            && !is_flag(second)
            && self.shell.state.get(&format!("{}()", first.text)).is_none()
        {
            calls_functions &= first.text == "time";
            words = &words[1..];
            // `time` is a keyword, so assignments may follow it.
            while let Some((name, value)) =
                words.first().and_then(assignment).filter(|_| first.text == "time")
            {
                self.judge_exported(name, &value);
                self.shell.prefix.push((name.to_owned(), value));
                words = &words[1..];
            }
        }
        let Some((name, arguments)) = words.split_first() else { return Word::default() };
        if let Some(body) =
            self.shell.state.get(&format!("{}()", name.text)).filter(|_| calls_functions).cloned()
        {
            // One that is defined only on some ways here may leave the name to a program.
            if body.text.starts_with(ANY) {
                self.note_on(Reason::UnknownUntilRun, &name.text);
            } else {
                return self.call_function(&body, arguments);
            }
        }
        let builtin: fn(&mut Self, &str, &[Word]) -> Word = match name.text.as_str() {
            "cd" | "chdir" | "pushd" | "popd" => Self::change_folder,
            "export" | "declare" | "typeset" | "local" | "readonly" => Self::declare,
            "read" | "mapfile" | "readarray" | "getopts" | "unset" | "let" => Self::set_variables,
            "set" | "shopt" | "shift" => Self::set_options,
            "exit" | "return" | "break" | "continue" => Self::leave,
            "eval" | "trap" => Self::evaluate,
            "source" | "." => Self::source_file,
            "pwd" => |walk, _, _| walk.variable("PWD"),
            "[" | "[[" | "test" | ":" | "true" | "false" | "wait" => Self::test,
            "printf" if arguments.first().is_some_and(|first| first.text.starts_with("-v")) => {
                Self::set_variables
            }
            // The parser has taken a keyword for a program.
            "{" | "!" | "if" | "for" | "while" | "until" | "case" | "coproc" | "repeat" => |walk, _, _| {
                walk.note(Reason::Unreadable);
                Word::unknown()
            },
            _ => return self.run_program(words),
        };
        if !self.spend(crate::analysis::COMMAND_COST) {
            return Word::unknown();
        }
        self.begin_part(words, words);
        let printed = builtin(self, &name.text, arguments);
        self.part = self.parent;
        printed
    }

    fn test(&mut self, _: &str, arguments: &[Word]) -> Word {
        for word in arguments {
            self.refuse_hidden_code(word);
            if self.shell.traces {
                self.expose(word);
            }
        }
        Word::default()
    }

    fn change_folder(&mut self, name: &str, arguments: &[Word]) -> Word {
        let operands: Vec<&Word> = arguments.iter().filter(|word| !listed("-- -L -P", &word.text)).collect();
        let target = match operands.as_slice() {
            [] if name == "popd" => {
                self.shell.state.get("pushed folder").cloned().unwrap_or_else(Word::unknown)
            }
            [] if name != "pushd" => self.variable("HOME"),
            [word] if word.text == "-" => self.variable("OLDPWD"),
            [word] if name != "popd" && !word.text.starts_with(['-', '+']) => (*word).clone(),
            _ => Word::unknown(),
        };
        // The shell takes `..` from the path as written, unless it is told not to.
        let is_physical = arguments.iter().any(|word| word.text == "-P");
        let folder =
            self.absolute(&target).map(|path| if is_physical { self.resolve(&path) } else { tidy(&path) });
        let folder = folder.filter(|folder| !folder.to_string_lossy().contains(DEEP));
        let is_there = folder.as_deref().is_some_and(|folder| self.is_folder(&self.resolve(folder)));
        let folders = match &folder {
            Some(pattern) if has_marks(pattern) && !is_there => match self.spots(&Word::path(pattern)) {
                Some(spots) => spots.into_iter().map(|spot| Some(spot.written)).collect(),
                None => vec![None],
            },
            _ => vec![folder],
        };
        self.shell.failed =
            Some(if is_there { self.shell.state.unreached() } else { self.shell.state.clone() });
        let old = self.cwd.as_deref().map_or_else(Word::unknown, Word::path);
        if name.ends_with('d') && name != "cd" {
            self.shell.state.set(
                "pushed folder",
                if name == "pushd" { old.clone() } else { Word::unknown() },
                false,
            );
        }
        self.shell.state.set("OLDPWD", old, false);
        self.shell.state.forget("PWD");
        self.shell.state.set_folders(folders);
        if name == "cd" && !arguments.iter().any(|word| word.text == "-") {
            Word::default()
        } else {
            Word::unknown()
        }
    }

    fn declare(&mut self, name: &str, arguments: &[Word]) -> Word {
        let (flags, operands): (Vec<&Word>, Vec<&Word>) = arguments.iter().partition(|word| is_flag(word));
        let flags: String = flags.iter().map(|flag| flag.text.trim_start_matches('-')).collect();
        if flags.contains(['f', 'F']) && name != "export" {
            return Word::unknown();
        }
        if flags.contains(|flag| !"xraAgip".contains(flag)) {
            // Such as a reference to another variable, after which no value is known.
            self.note(Reason::Unreadable);
        }
        if operands.is_empty() && name != "local" {
            self.note(Reason::ReadSecret);
        }
        let exports = name == "export" || flags.contains('x');
        for word in operands {
            match (assignment(word), word.known()) {
                (Some((name, value)), _) => self.assign(name, value, exports),
                (None, Some(name)) if flags.contains('p') => self.expose(&self.variable(name)),
                (None, Some(name)) if exports => self.assign(name, self.variable(name), true),
                (None, Some(name)) if self.shell.state.get(&format!("{name}[@]")).is_none() => {
                    self.assign(name, self.variable(name).with(ANY), false);
                }
                (None, Some(_)) => {}
                (None, None) => self.apart(|walk| walk.note(Reason::SteerProgram)),
            }
        }
        Word::default()
    }

    fn set_variables(&mut self, name: &str, arguments: &[Word]) -> Word {
        let mut names: Vec<&str> = Vec::new();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            self.refuse_hidden_code(word);
            match (name, word.text.as_str()) {
                ("let", _) => self.count_with(word),
                ("mapfile" | "readarray", flag) if flag.starts_with('-') && flag.contains('C') => {
                    self.note(Reason::Unreadable)
                }
                ("read" | "mapfile" | "readarray", flag)
                    if is_flag(word) && flag.ends_with(['d', 'n', 'N', 'p', 'u']) =>
                {
                    words.next();
                }
                ("printf", flag) if flag.len() > 2 && flag.starts_with("-v") => names.push(&flag[2..]),
                (_, text) if super::is_name(text) => names.push(text),
                (_, text) if text.starts_with(is_mark) && name != "printf" => self.note(Reason::Unreadable),
                _ => {}
            }
        }
        let mut value =
            if name == "read" && names.len() == 1 { self.input.some_lines() } else { self.input.with(ANY) };
        if value.text.contains(['\n', INHERITED]) {
            value.text.split('\n').for_each(|line| self.remember_path(&Word::new(line)));
            value = value.with(ANY);
        }
        value.origin.local = true;
        arguments.iter().for_each(|word| value.origin.add(word.origin));
        for variable in names {
            if name == "unset" {
                self.shell.state.forget(&format!("{variable}()"));
                self.shell.state.set(variable, Word::unknown(), false);
            } else {
                self.assign(variable, value.clone(), false);
            }
        }
        Word::default()
    }

    fn set_options(&mut self, name: &str, arguments: &[Word]) -> Word {
        if name == "shift" {
            let all = self.variable("@");
            let count = arguments.first().map_or(Some(1), |count| count.text.parse().ok());
            let rest = count
                .filter(|_| !all.is_open())
                .map(|count| all.text.split(SPLIT).skip(count).collect::<Vec<_>>());
            self.shell.state.set(
                "@",
                all.with(rest.map_or(ANY.into(), |rest| rest.join(&SPLIT.to_string()))),
                false,
            );
            return Word::default();
        }
        if arguments.is_empty() && name == "set" {
            self.note(Reason::ReadSecret);
        }
        for (index, word) in arguments.iter().enumerate() {
            self.shell.globs_hidden_files |= word.text == "dotglob";
            self.shell.traces |= listed("xtrace -*x*", &word.text);
            let letters = word.text.strip_prefix(['-', '+']);
            if word.text == "--" {
                self.shell.state.set_arguments(&arguments[index + 1..]);
                break;
            } else if !listed(SHELL_OPTIONS, &word.text)
                && !letters
                    .is_some_and(|letters| letters.chars().all(|letter| "euxvofaCEmsq".contains(letter)))
            {
                self.note_on(Reason::UnknownFlag, &word.text);
                self.shell.state.set("@", Word::unknown(), false);
            }
        }
        Word::default()
    }

    fn leave(&mut self, name: &str, _: &[Word]) -> Word {
        if name == "exit" {
            self.shell.state.ended = true;
        } else {
            // The walk goes on too, because outside a loop or a function the shell does.
            self.shell.escapes.push(self.shell.state.clone());
        }
        Word::unknown()
    }

    fn evaluate(&mut self, name: &str, arguments: &[Word]) -> Word {
        let arguments = past_dashes(arguments);
        if name == "eval" {
            return self.run_text(&Word::join(arguments, ' '));
        }
        if let Some(action) = arguments.first().filter(|action| !action.text.starts_with('-')) {
            self.shell.traps.push(action.clone());
            // A signal may come at once, and the end comes with other values.
            if arguments[1..].iter().any(|signal| !listed("EXIT INT TERM 0", &signal.text)) {
                let before = self.shell.state.clone();
                self.run_text(action);
                self.settle();
                self.shell.state.merge(&before);
            }
        }
        Word::default()
    }

    fn source_file(&mut self, _: &str, arguments: &[Word]) -> Word {
        let Some(word) = arguments.first() else { return Word::default() };
        let Some(file) = self.real_path(word) else { return self.run_text(&word.with(ANY)) };
        let written = self.absolute(word).map(|path| tidy(&path)).unwrap_or_default();
        let is_startup_file = written
            .strip_prefix(&self.around.home)
            .is_ok_and(|rest| listed(STARTUP_FILES, &rest.to_string_lossy()));
        let activates = file.ends_with(Path::new("bin/activate")) && self.place(&file) == Place::Project;
        if (is_startup_file || activates) && !self.changes.made(&file) && !self.changes.is_downloaded(&file) {
            self.note_path(Reason::Build, &file);
            return Word::default();
        }
        self.read(word);
        if self.place(&file) == Place::Outside {
            self.note_path(Reason::RunOutside, &file);
        }
        let versions = self.versions(&file);
        // Showing the commands of a secret file would show its secrets.
        if versions.is_empty() || crate::analysis::secrets::is_secret(&file, &self.around.home) {
            self.note_path(Reason::UnknownUntilRun, &file);
            return Word::unknown();
        }
        // A virtual environment's script would fill most cards, and tell nothing.
        if !file.ends_with("bin/activate") {
            self.step_runs_script(&file);
        }
        let parent = std::mem::replace(&mut self.parent, self.part);
        let uncalled = self.shell.uncalled.len();
        let source = self.variable("BASH_SOURCE");
        if arguments.len() > 1 {
            self.shell.state.set("@", Word::unknown(), false);
        }
        self.shell.state.set("BASH_SOURCE", Word::path(&file), false);
        versions.iter().for_each(|text| drop(self.until_escape(|walk| walk.run_text(text))));
        self.shell.state.set("BASH_SOURCE", source, false);
        self.shell.uncalled.truncate(uncalled);
        self.parent = parent;
        Word::unknown()
    }
}
