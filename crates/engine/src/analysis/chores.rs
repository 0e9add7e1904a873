//! A script for a chore is read for what is critical in it, though its name is routine.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::word::{Word, base_name};
use super::{Walk, names};
use crate::catalogue::Role;
use crate::wildcard::{listed, says};
use crate::{Effect, Reason};

/// Such a script may remove more than build output.
const CHANGING: &str = "*clean* *tidy* fix";
/// Agents give such names to scripts that they run once. One that git tracks is the project's own.
const PASSING: &str = "debug tmp temp check verify";

const TAKES_SETTING: &str = "*environ* *getenv* *.env* *dotenv_values* *ENV[*";
const PRINTS: &str = "*print* *console.* *log*.*(* *puts* *echo* *dump* *.write(*";
/// Expressions that show only whether a value is there, or how long it is.
static ONLY_TESTS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\b(bool|Boolean|len)\([^)\n]*\)|!![\w.]+|[\w.]+\.length\b").ok());

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|name| !name.is_empty())
}

/// Whether a line that prints names a setting, or a variable that was filled from one.
fn prints_setting(code: &str) -> bool {
    let code = ONLY_TESTS.as_ref().map_or(code.into(), |tests| tests.replace_all(code, ""));
    let mut filled = HashSet::new();
    for line in code.lines() {
        if !listed(TAKES_SETTING, line) && !identifiers(line).any(|name| filled.contains(name)) {
            continue;
        }
        if listed(PRINTS, line) {
            return true;
        }
        let names = match line.split_once('=') {
            // A connection is not its address.
            Some((names, value)) if !listed("*connect* *Client* *engine*", value) => names,
            None if listed("for* with*", line.trim_start()) => line,
            _ => continue,
        };
        filled.extend(identifiers(names).filter(|name| !listed("const let var for in of with as os", name)));
    }
    false
}

/// Whether the effect is the reading of a variable or an `.env` file, which any program of the project does.
fn takes_setting(effect: &Effect) -> bool {
    let is_setting = |target: &str| !target.contains('/') || base_name(target).starts_with(".env");
    effect.reason == Reason::ReadSecret && effect.target.as_deref().is_none_or(is_setting)
}

impl Walk<'_> {
    pub(super) fn look_into_chore(
        &mut self,
        file: &Path,
        name: &str,
        text: &Word,
        language: Option<Role>,
        words: &[Word],
    ) {
        let (said, first) = (names::words(name), self.found.effects.len());
        let run = (file.to_owned(), self.cwd.clone(), self.changes.moves.len());
        if !says(&said, CHANGING) && !says(&said, PASSING) || self.quiet_chores.contains(&run) {
            return;
        }
        self.keep_critical(|walk| match language {
            Some(_) => drop(walk.run_body(text, language, words)),
            None => walk.suspect_code(&text.text),
        });
        let mut found = self.found.effects.split_off(first);
        if found.iter().any(takes_setting) && !prints_setting(&text.text) {
            found.retain(|effect| !takes_setting(effect));
        }
        // Git is asked last, since that starts a process.
        if found.is_empty() || !says(&said, CHANGING) && self.facts.git_tracks(file) {
            self.quiet_chores.insert(run);
        } else {
            self.found.effects.extend(found);
        }
    }
}
