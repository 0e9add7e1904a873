//! A word after expansion. What cannot be known stands in its text as a mark: one of Unicode's
//! noncharacters, which real text does not use.

use std::path::Path;

use crate::effect::UNKNOWN;

/// Any text at all.
pub const ANY: char = '\u{FDD0}';
/// The quoted value of a variable from the user's environment: unknown, but not a flag.
pub const INHERITED: char = '\u{FDD1}';
/// A number, hash or plain name: not a flag, and no way out of a folder.
pub const NAME: char = '\u{FDD2}';
/// An unquoted `*`, `?` and `[`.
pub const STAR: char = '\u{FDD3}';
pub const ONE: char = '\u{FDD4}';
pub const CLASS: char = '\u{FDD5}';
/// As a step of a path: any number of folders.
pub const DEEP: char = '\u{FDD6}';
/// The border between two words in one value, as in `"$@"`.
pub const SPLIT: char = '\u{FDD7}';
/// The path of an installed program, toolchain or package: unknown, but not a flag or a secret.
pub const INSTALLED: char = '\u{FDD8}';

pub fn is_mark(character: char) -> bool {
    ('\u{FDD0}'..='\u{FDEF}').contains(&character)
}

pub fn is_glob(character: char) -> bool {
    matches!(character, STAR | ONE | CLASS | DEEP)
}

/// Where a value came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    pub secret: bool,
    /// A command's output or a variable of the environment.
    pub local: bool,
    pub downloaded: bool,
    /// It is what git holds, so it undoes the changes to a file that it replaces.
    pub committed: bool,
}

impl Origin {
    pub fn add(&mut self, other: Self) {
        self.secret |= other.secret;
        self.local |= other.local;
        self.downloaded |= other.downloaded;
        self.committed |= other.committed;
    }
}

/// A word of a command, a variable's value or what a command prints.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub origin: Origin,
}

impl Word {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), origin: Origin::default() }
    }

    /// Text from outside, in which a mark means nothing.
    pub fn literal(text: &str) -> Self {
        Self::new(text.replace(is_mark, &ANY.to_string()))
    }

    pub fn unknown() -> Self {
        Self::new(ANY)
    }

    /// The input of a command that has no pipe or redirect.
    pub fn terminal() -> Self {
        Self::new(INHERITED)
    }

    pub fn download() -> Self {
        Self { text: ANY.into(), origin: Origin { downloaded: true, ..Origin::default() } }
    }

    pub fn path(path: &Path) -> Self {
        Self::new(path.to_string_lossy())
    }

    /// Any file below `folder` whose name matches the shell pattern `name`.
    pub fn files_below(folder: &str, name: &str) -> Self {
        Self::new(format!("{}/{DEEP}/{}", folder.trim_end_matches('/'), as_glob(name)))
    }

    /// Other text of the same origin.
    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), origin: self.origin }
    }

    pub fn push(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.origin.add(other.origin);
    }

    pub fn join(words: &[Self], separator: char) -> Self {
        let mut joined = Self::default();
        for (index, word) in words.iter().enumerate() {
            joined.text.extend((index > 0).then_some(separator));
            joined.push(word);
        }
        joined
    }

    pub fn known(&self) -> Option<&str> {
        (!self.text.contains(is_mark)).then_some(&self.text)
    }

    /// Whether some of it could be any text.
    pub fn is_open(&self) -> bool {
        self.text.contains([ANY, INHERITED, INSTALLED])
    }

    /// Whether it is the path of something installed, or one below that.
    pub fn is_installed(&self) -> bool {
        self.text.strip_prefix(INSTALLED).is_some_and(|rest| {
            (rest.is_empty() || rest.starts_with('/')) && !rest.contains("/.") && !self.with(rest).is_open()
        })
    }

    /// What is still known when only some of its lines are kept.
    pub fn some_lines(&self) -> Self {
        let stands_for_many = |line: &str| line.contains(is_mark) && !line.contains(char::is_whitespace);
        let lines = self.text.trim_end_matches('\n');
        if lines.split('\n').all(stands_for_many) { self.with(lines) } else { self.with(ANY) }
    }

    /// What is known of a value that is this one or `other`.
    pub fn or(&self, other: &Self) -> Self {
        let is_number = |word: &Self| {
            !word.text.is_empty() && word.text.chars().all(|letter| letter == NAME || letter.is_ascii_digit())
        };
        let mut either = match self.text == other.text {
            true => self.clone(),
            false if is_number(self) && is_number(other) => self.with(NAME),
            false => self.with(ANY),
        };
        either.origin.add(other.origin);
        either
    }

    pub fn shown(&self) -> String {
        shown(&self.text)
    }
}

/// The text for a person: patterns as they were written, and an ellipsis for what is unknown.
pub fn shown(text: &str) -> String {
    let spell = |character| match character {
        STAR => '*',
        ONE => '?',
        CLASS => '[',
        SPLIT => ' ',
        _ if is_mark(character) => UNKNOWN,
        _ => character,
    };
    if !text.contains(is_mark) {
        return text.to_owned();
    }
    text.replace(DEEP, "**").chars().map(spell).collect()
}

/// The text as the shell takes it unquoted, with its pattern characters active.
pub fn as_glob(text: &str) -> String {
    let mark = |(index, character): (usize, char)| match character {
        '*' => STAR,
        '?' => ONE,
        '[' if text[index..].chars().take(64).any(|later| later == ']') => CLASS,
        _ => character,
    };
    text.char_indices().map(mark).collect()
}

/// Whether a name could match a pattern of marks. Letter case is ignored and a class stands for any
/// character, so this errs towards matching.
pub fn could_match(pattern: &str, name: &str) -> bool {
    let mut steps = Vec::new();
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        steps.push(match letter {
            CLASS => letters.find(|later| *later == ']').map_or(STAR, |_| ONE),
            ONE => ONE,
            _ if is_mark(letter) => STAR,
            _ => letter,
        });
    }
    let name: Vec<char> = name.chars().collect();
    let (mut step, mut position, mut last_star) = (0, 0, None);
    while let Some(letter) = name.get(position) {
        match (steps.get(step), last_star) {
            (Some(&STAR), _) => (last_star, step) = (Some((step, position)), step + 1),
            (Some(wanted), _) if *wanted == ONE || wanted.eq_ignore_ascii_case(letter) => {
                (step, position) = (step + 1, position + 1);
            }
            (_, Some((star, from))) => {
                (step, position, last_star) = (star + 1, from + 1, Some((star, from + 1)))
            }
            (_, None) => return false,
        }
    }
    steps[step..].iter().all(|step| *step == STAR)
}

/// Without a first word `--`.
pub fn past_dashes(arguments: &[Word]) -> &[Word] {
    if arguments.first().is_some_and(|first| first.text == "--") { &arguments[1..] } else { arguments }
}

/// The last step of a path.
pub fn base_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}
