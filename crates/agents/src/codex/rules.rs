//! Reads Codex's `*.rules` files. They are Starlark programs, of which only plain calls are understood.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::Chars;

use sayso_engine::Outcome;
use serde_json::{Map, Value};

use super::NAME;
use crate::install::hook_table::BOM;
use crate::install::native::{self, Translation};
use crate::install::{Draft, InstallError, NativeRule, entries};

/// The alternatives in a pattern multiply.
const MAX_COMMANDS: usize = 200;
const MAX_DEPTH: usize = 4;

type Text<'a> = Peekable<Chars<'a>>;

pub fn read(folder: &Path) -> Vec<NativeRule> {
    let mut rules = Vec::new();
    for (file, program) in programs(folder) {
        match program {
            Ok(statements) => rules.extend(statements.iter().map(|statement| rule(&file, statement))),
            Err(error) => rules.push(NativeRule::unreadable(&file, error.cause())),
        }
    }
    rules
}

/// The pattern of each rule that may prompt. It is null where the rule cannot be read.
pub fn prompting(folder: &Path) -> Vec<Value> {
    let pattern = |statement: &String| match prefix_rule(statement) {
        Some(mut fields) => (fields.remove("decision")? == "prompt").then(|| fields.remove("pattern")),
        None => (statement.contains("prompt") && !statement.starts_with("network_rule")).then_some(None),
    };
    let patterns = programs(folder).flat_map(|(_, program)| match program {
        Ok(statements) => statements.iter().filter_map(pattern).collect(),
        Err(_) => vec![None],
    });
    patterns.map(Option::unwrap_or_default).collect()
}

/// Each rules file in `folder`, with its statements.
fn programs(folder: &Path) -> impl Iterator<Item = (PathBuf, Result<Vec<String>, InstallError>)> {
    let is_rules = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "rules");
    entries(folder).into_iter().filter(is_rules).map(|file| {
        let text = Draft::default().read(&file).map(Option::unwrap_or_default);
        (file, text.map(|text| statements(text.trim_start_matches(BOM))))
    })
}

fn prefix_rule(statement: &str) -> Option<Map<String, Value>> {
    arguments(&mut statement.strip_prefix("prefix_rule")?.chars().peekable())
}

fn rule(file: &Path, statement: &str) -> NativeRule {
    let text = statement.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some(fields) = prefix_rule(statement) else {
        return NativeRule::skipped(file, text, "it is not a `prefix_rule` with plain values");
    };
    let field = |name: &str| fields.get(name).unwrap_or(&Value::Null);
    let decision = fields.get("decision").map_or(Some("allow"), Value::as_str).unwrap_or_default();
    let outcome = match decision {
        "allow" => Outcome::Allow,
        "prompt" => Outcome::Ask,
        "forbidden" => Outcome::Deny,
        _ => return NativeRule::skipped(file, text, "its decision is not one that Codex has"),
    };
    let text = format!("{decision} {}", field("pattern"));
    NativeRule::new(NAME, file, text, outcome, commands(field("pattern")))
        .because(field("justification").as_str())
}

fn commands(pattern: &Value) -> Translation {
    let unfit = "its pattern is not a list of words";
    let mut commands = vec![String::new()];
    for step in pattern.as_array().filter(|steps| !steps.is_empty()).ok_or(unfit)? {
        let choices = step.as_array().map_or(std::slice::from_ref(step), Vec::as_slice);
        if choices.is_empty() || commands.len() * choices.len() > MAX_COMMANDS {
            return Err(format!("its pattern must stand for 1 to {MAX_COMMANDS} commands"));
        }
        let mut longer = Vec::new();
        for choice in choices {
            let word = choice.as_str().ok_or(unfit)?;
            native::prefix(word)?;
            let word = shlex::try_quote(word).map_err(|_| unfit)?;
            longer.extend(commands.iter().map(|command| format!("{command} {word}").trim_start().to_owned()));
        }
        commands = longer;
    }
    Ok(native::commands(commands))
}

/// The program's statements, without comments. One that is indented keeps its indent.
fn statements(program: &str) -> Vec<String> {
    let (mut statements, mut current) = (Vec::new(), String::new());
    let (mut depth, mut letters) = (0_usize, program.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '#' => {
                let rest = letters.as_str();
                letters = rest[rest.find('\n').unwrap_or(rest.len())..].chars();
                continue;
            }
            '"' | '\'' => {
                let rest = letters.as_str();
                let length = string_length(letter, rest);
                current.push(letter);
                current.push_str(&rest[..length]);
                letters = rest[length..].chars();
                continue;
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '\n' if depth == 0 => {
                statements.push(std::mem::take(&mut current));
                continue;
            }
            _ => {}
        }
        current.push(letter);
    }
    statements.push(current);
    statements.retain(|statement| !statement.trim().is_empty());
    statements
}

/// How much of `rest` belongs to the string that `quote` has just opened.
fn string_length(quote: char, rest: &str) -> usize {
    let two = quote.to_string().repeat(2);
    let (start, closing) =
        if rest.starts_with(&two) { (2, quote.to_string().repeat(3)) } else { (0, quote.into()) };
    let mut escaped = false;
    for (at, letter) in rest.char_indices().skip(start) {
        if !escaped && rest[at..].starts_with(&closing) {
            return at + closing.len();
        }
        escaped = !escaped && letter == '\\';
    }
    rest.len()
}

/// `(name = value, ...)`, and nothing after it. The first may be a pattern with no name.
fn arguments(text: &mut Text) -> Option<Map<String, Value>> {
    let mut fields = Map::new();
    take(text, '(').then_some(())?;
    while !take(text, ')') {
        let mut name: String =
            std::iter::from_fn(|| text.next_if(|letter| letter.is_alphabetic() || *letter == '_')).collect();
        if name.is_empty() && fields.is_empty() {
            name = "pattern".into();
        } else if !take(text, '=') {
            return None;
        }
        if fields.insert(name, value(text, 0)?).is_some() || !take(text, ',') && text.peek() != Some(&')') {
            return None;
        }
    }
    text.all(char::is_whitespace).then_some(fields)
}

fn value(text: &mut Text, depth: usize) -> Option<Value> {
    if depth < MAX_DEPTH && take(text, '[') {
        let mut items = Vec::new();
        while !take(text, ']') {
            items.push(value(text, depth + 1)?);
            (take(text, ',') || text.peek() == Some(&']')).then_some(())?;
        }
        return Some(items.into());
    }
    let quote = ['"', '\''].into_iter().find(|quote| take(text, *quote))?;
    let mut string = String::new();
    loop {
        string.push(match text.next()? {
            letter if letter == quote => return Some(string.into()),
            '\\' => match text.next()? {
                'n' => '\n',
                't' => '\t',
                plain @ ('\\' | '"' | '\'') => plain,
                _ => return None,
            },
            letter => letter,
        });
    }
}

/// Skips white space, and then `wanted` if it is next.
fn take(text: &mut Text, wanted: char) -> bool {
    while text.next_if(|letter| letter.is_whitespace()).is_some() {}
    text.next_if_eq(&wanted).is_some()
}
