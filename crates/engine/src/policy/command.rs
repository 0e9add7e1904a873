//! The `command` condition: a prefix of whole words.

use std::path::Path;

use super::context::Context;
use super::scene::{Command, Subject};
use super::truth::{Reading, Truth};
use crate::Reason;

/// A program in one of these is the one that its bare name means.
const SYSTEM_FOLDERS: [&str; 6] =
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];

/// Each try reads the rest of the command, so a name that is repeated must not be tried without end.
const MAX_TRIES: usize = 32;

type Words<'a> = [Option<&'a str>];

#[derive(Debug)]
pub struct Prefix {
    program: String,
    /// `program` without its folder.
    name: String,
    arguments: Vec<String>,
    context: Context,
}

impl Prefix {
    pub fn new(text: &str, home: &Path, context: Context) -> Result<Self, String> {
        // Text copied from a web page has no-break spaces.
        let words = shlex::split(&text.replace(char::is_whitespace, " "))
            .ok_or_else(|| format!("`{text}` has a quote that is never closed"))?;
        let expand = |word: String| match word.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{}{rest}", home.display()),
            _ => word,
        };
        let words: Vec<String> = words.into_iter().map(expand).collect();
        let (program, arguments) =
            words.split_first().ok_or("this command is empty; fill it or remove it")?;
        if words.iter().any(|word| matches!(word.as_str(), "&&" | "||" | "|" | ";" | "&" | ">" | ">>" | "<"))
        {
            return Err(format!("`{text}` is more than one command; each is judged alone, so write a list"));
        }
        if words.last().is_some_and(|last| last.ends_with('*')) {
            return Err(format!("`{text}` is whole words, and any may follow them; drop the `*`"));
        }
        if program.contains('=') {
            return Err(format!("`{text}` sets a variable; begin with the program"));
        }
        let (program, name) = (program.clone(), bare_name(program).to_owned());
        Ok(Self { program, name, arguments: arguments.to_vec(), context })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn test(&self, subject: Subject) -> Truth {
        let tried = subject.commands().map(|command| match self.context.reading {
            Reading::Narrow => self.narrowly(command, subject),
            Reading::Broad => self.broadly(command, subject),
        });
        Truth::any(tried).max(Truth::doubt(subject.is_opaque() && subject.scene.is_shell()))
    }

    fn narrowly(&self, command: &Command, subject: Subject) -> Truth {
        let (words, reason) = (command.words(), subject.effect.reason);
        // Flags that only the plain words lack may be what makes the command unknown.
        let is_understood = !matches!(reason, Reason::UnknownFlag | Reason::InlineScript);
        let is_usual_program = words.first().copied().flatten().is_some_and(is_system_program);
        let spellings = [
            Some(words),
            (is_understood && is_usual_program).then_some(command.plain.as_slice()),
            // `env` or `find .` must not stand for whatever it runs, so a rule has to reach the program.
            (self.arguments.len() >= command.wrapper_words()).then_some(command.wrapped.as_slice()),
        ];
        Truth::any(spellings.into_iter().flatten().map(|words| {
            let truth = self.begins(words);
            let is_spelled_out = (words.len() == self.arguments.len() + 1 || reason == Reason::Elevate)
                && subject.effect.part == Some(command.index)
                && (words == command.wrapped || reason == Reason::WriteOutside);
            let is_vouched = is_spelled_out || self.context.vouches_for(reason);
            if truth == Truth::True && !(is_vouched && self.is_at_home(command, subject)) {
                return Truth::Unknown;
            }
            truth
        }))
    }

    fn begins(&self, words: &Words) -> Truth {
        let is_program =
            |word: &str| word == self.program || (bare_name(word) == self.program && is_system_program(word));
        match words.split_first() {
            Some((Some(program), rest)) if is_program(program) => {
                starts_with(rest.iter(), self.arguments.iter(), str::eq)
            }
            Some((None, _)) => Truth::Unknown,
            _ => Truth::False,
        }
    }

    /// `./deploy.sh` in a rule means the project's, not one in whatever folder the agent goes to.
    fn is_at_home(&self, command: &Command, subject: Subject) -> bool {
        if self.program == self.name || self.program.starts_with('/') {
            return true;
        }
        let home = subject.scene.surroundings.project.as_ref().unwrap_or(&subject.scene.call.cwd);
        command.part.cwd.as_ref().is_some_and(|folder| folder.starts_with(home))
    }

    fn broadly(&self, command: &Command, subject: Subject) -> Truth {
        let test = || {
            let own = self.resembles(&command.plain);
            let others = command
                .possible_programs()
                .filter(|(_, program)| program.is_none_or(|program| self.is_named(program)));
            let others = others.take(MAX_TRIES).map(|(start, _)| {
                let truth = self.resembles(&command.wrapped[start..]);
                // An unknown program may or may not run its arguments.
                if start > command.wrapper_words() { truth.min(Truth::Unknown) } else { truth }
            });
            own.or_else(|| Truth::any(others))
        };
        if command.wrapped.len() < 32 { test() } else { subject.scene.once(self, Some(command.index), test) }
    }

    fn is_named(&self, program: &str) -> bool {
        bare_name(program).eq_ignore_ascii_case(&self.name)
    }

    /// The program in any folder, with the rule's flags in any place.
    fn resembles(&self, words: &Words) -> Truth {
        let rest = match words.split_first() {
            Some((Some(program), rest)) if self.is_named(program) => rest,
            Some((None, _)) => return Truth::Unknown,
            _ => return Truth::False,
        };
        let operands = self.arguments.iter().filter(|word| !is_flag(word));
        let flags = self.arguments.iter().filter(|word| is_flag(word));
        let given = rest.iter().filter(|word| !word.is_some_and(is_flag));
        let has_operands = match starts_with(given, operands.clone(), str::eq_ignore_ascii_case) {
            // A flag's value may stand where the subcommand was expected.
            Truth::False => Truth::doubt(has_in_order(rest, operands)),
            truth => truth,
        };
        if has_operands == Truth::False {
            return Truth::False;
        }
        has_operands.min(Truth::all(flags.map(|flag| has_flag(rest, flag))))
    }
}

pub fn bare_name(program: &str) -> &str {
    program.bytes().rposition(|byte| byte == b'/').map_or(program, |slash| &program[slash + 1..])
}

fn is_system_program(program: &str) -> bool {
    program.rsplit_once('/').is_none_or(|(folder, _)| SYSTEM_FOLDERS.contains(&folder))
}

fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

fn starts_with<'a, 'b>(
    mut words: impl Iterator<Item = &'b Option<&'b str>>,
    wanted: impl Iterator<Item = &'a String>,
    same: fn(&str, &str) -> bool,
) -> Truth {
    for wanted in wanted {
        match words.next() {
            Some(Some(word)) if same(word, wanted) => {}
            // It may become any number of words.
            Some(None) => return Truth::Unknown,
            _ => return Truth::False,
        }
    }
    Truth::True
}

/// Whether `wanted` comes first once each word that follows a flag may be that flag's value.
fn has_in_order<'a>(words: &Words, wanted: impl Iterator<Item = &'a String>) -> bool {
    let mut wanted = wanted.peekable();
    let mut may_be_value = false;
    for word in words {
        let (Some(word), Some(next)) = (word, wanted.peek()) else { return true };
        if word == next {
            wanted.next();
        } else if !is_flag(word) && !may_be_value {
            return false;
        }
        may_be_value = is_flag(word);
    }
    wanted.peek().is_none()
}

fn has_flag(words: &Words, flag: &str) -> Truth {
    let known = || words.iter().flatten();
    if known()
        .any(|word| word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')))
    {
        return Truth::True;
    }
    // `-rf` may be written `-fr` or `-r -f`, and `--force` may be cut short.
    let bundles = || known().filter(|word| is_flag(word) && !word.starts_with("--"));
    let is_respelled = match flag.strip_prefix("--") {
        Some(_) => known().any(|word| word.len() > 2 && flag.starts_with(word)),
        None => flag.len() <= 4 && flag.chars().all(|letter| bundles().any(|word| word.contains(letter))),
    };
    Truth::doubt(is_respelled || words.contains(&None))
}
