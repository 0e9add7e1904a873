//! The `argument` condition: tests of a value in the call's input.

use std::borrow::Cow;
use std::cmp::Ordering;

use regex::Regex;
use serde_json::{Number, Value};

use super::context::Context;
use super::pattern::Glob;
use super::scene::{Scene, Subject};
use super::truth::{Reading, Truth};
use super::vocabulary::tool_type;
use crate::Action;

#[derive(Debug)]
pub struct Argument {
    pub path: Vec<String>,
    pub exists: Option<bool>,
    /// Each must hold, by one of its alternatives.
    pub checks: Vec<Vec<Check>>,
    pub context: Context,
}

#[derive(Debug)]
pub enum Check {
    /// In lower case when read broadly, as is `Contains`.
    Equals(String),
    Contains(String),
    Glob(Glob),
    Regex(Regex),
    Number(Number, fn(Ordering) -> bool),
    Boolean(bool),
}

impl Argument {
    pub fn test(&self, subject: Subject) -> Truth {
        let scene = subject.scene;
        if let Some(truth) = self.test_target(subject) {
            return truth;
        }
        if !scene.is_shell() {
            return self.walk(&scene.call.input, &self.path);
        }
        if self.path.len() == 1 && self.path[0].eq_ignore_ascii_case("command") {
            return self.test_command(subject);
        }
        // The agent's description of a command is no ground for running it.
        self.test_only_to_stop(scene)
    }

    fn test_only_to_stop(&self, scene: &Scene) -> Truth {
        let truth = scene.once(self, None, || self.walk(&scene.call.input, &self.path));
        if self.context.reading == Reading::Narrow { truth.min(Truth::Unknown) } else { truth }
    }

    /// A call on many files or addresses is judged target by target, under the names that one alone would have.
    fn test_target(&self, Subject { scene, effect }: Subject) -> Option<Truth> {
        let names: &[&str] = match &scene.call.action {
            Action::Fetch { .. } if scene.call.input.get("url").is_none() => &["url"],
            action @ Action::Several { .. } if tool_type(action) == "fetch" => &["url"],
            Action::Patch { .. } | Action::Several { .. } => &["file_path", "path"],
            _ => return None,
        };
        if matches!(&self.path[..], [name] if names.iter().any(|known| name.eq_ignore_ascii_case(known))) {
            let target = effect.target.as_deref();
            return Some(target.map_or(Truth::Unknown, |target| self.walk(&target.into(), &[])));
        }
        // What is said of one target is no ground for allowing another.
        Some(self.test_only_to_stop(scene))
    }

    /// A shell call is judged part by part, so a match in one part does not clear the others.
    fn test_command(&self, subject: Subject) -> Truth {
        let (scene, text) = (subject.scene, subject.scene.call.subject());
        if self.exists == Some(false) {
            return Truth::False;
        }
        let is_quoted_whole = |check: &Check| matches!(check, Check::Equals(whole) if whole == text);
        let whole = || match self.context.reading {
            Reading::Narrow => (!self.checks.is_empty()
                && self.checks.iter().all(|any| any.iter().any(is_quoted_whole)))
            .into(),
            Reading::Broad => scene.once(self, None, || self.check_text(text)),
        };
        let parts = subject.commands().map(|command| match &command.line {
            // That is the whole text, which has been tried.
            Some(line) if line == text && self.context.reading == Reading::Broad => Truth::False,
            Some(line) if command.wrapped.len() < 32 && line.len() < 500 => self.check_text(line),
            Some(line) => scene.once(self, Some(command.index), || self.check_text(line)),
            None => Truth::doubt(self.context.reading == Reading::Narrow),
        });
        let is_vouched = self.context.vouches_for(subject.effect.reason);
        let most =
            if is_vouched || self.context.reading == Reading::Broad { Truth::True } else { Truth::Unknown };
        whole().or_else(|| Truth::any(parts).min(most)).max(Truth::doubt(subject.is_opaque()))
    }

    /// Of several values, all must match to let a call pass, and one is enough to stop it.
    fn walk(&self, value: &Value, path: &[String]) -> Truth {
        match (value, path.split_first()) {
            (Value::Null, _) => self.missing(),
            (_, None) if self.exists == Some(false) => Truth::False,
            (_, None) if self.checks.is_empty() => Truth::True,
            (Value::Array(items), Some((step, rest))) => match step.parse::<usize>() {
                Ok(index) => self.walk(items.get(index).unwrap_or(&Value::Null), rest),
                Err(_) => self.each(items.iter(), if step == "*" { rest } else { path }),
            },
            // Some servers read their keys in any case.
            (Value::Object(fields), Some((step, rest))) => {
                let named = fields.iter().filter(|(key, _)| step == "*" || key.eq_ignore_ascii_case(step));
                self.each(named.map(|(_, field)| field), rest)
            }
            (Value::Array(items), None) => self.each(items.iter(), path),
            (Value::Object(fields), None) => self.each(fields.values(), path),
            // Some servers take an object as JSON in a string.
            (Value::String(text), Some(_)) if text.trim_start().starts_with(['{', '[']) => Truth::Unknown,
            (_, Some(_)) => self.missing(),
            (Value::String(text), None) => self.check_text(text),
            (scalar, None) => self.check_text(&scalar.to_string()),
        }
    }

    fn each<'a>(&self, values: impl Iterator<Item = &'a Value>, path: &[String]) -> Truth {
        let mut truths = values.map(|value| self.walk(value, path)).peekable();
        match self.context.reading {
            _ if truths.peek().is_none() => self.missing(),
            Reading::Narrow => Truth::all(truths),
            Reading::Broad => Truth::any(truths),
        }
    }

    fn missing(&self) -> Truth {
        // A tool fills in a default that Sayso cannot see. With no tool named, most calls lack the argument.
        let unstated = Truth::doubt(self.context.names_tool || self.context.is_negated);
        self.exists.map_or(unstated, |exists| (!exists).into())
    }

    fn check_text(&self, text: &str) -> Truth {
        Truth::all(
            self.checks
                .iter()
                .map(|any| Truth::any(any.iter().map(|check| check.test(text, self.context.reading)))),
        )
    }
}

impl Check {
    fn test(&self, text: &str, reading: Reading) -> Truth {
        let is_broad = reading == Reading::Broad;
        let folded = || if is_broad { lower_case(text) } else { text.into() };
        let resembles = match self {
            Self::Equals(wanted) => {
                return (folded() == *wanted || (is_broad && folded().trim() == wanted)).into();
            }
            Self::Boolean(wanted) => {
                return folded().parse::<bool>().map_or(Truth::Unknown, |flag| (flag == *wanted).into());
            }
            Self::Number(bound, holds) => {
                return compare(text, bound).map_or(Truth::Unknown, |order| holds(order).into());
            }
            Self::Contains(wanted) => folded().contains(wanted),
            Self::Glob(glob) => glob.matches(text),
            Self::Regex(regex) => regex.is_match(text),
        };
        // `docs/../.env` resembles a file in `docs` and is none.
        if resembles && !is_broad && text.split(['/', '\\', ' ']).any(|step| step == "..") {
            return Truth::Unknown;
        }
        resembles.into()
    }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { text.into() } else { text.to_lowercase().into() }
}

/// Whole numbers are compared as such, since ids are often too long for a float.
fn compare(text: &str, bound: &Number) -> Option<Ordering> {
    match (text.trim().parse::<i128>(), bound.as_i128()) {
        (Ok(whole), Some(bound)) => Some(whole.cmp(&bound)),
        _ => text.trim().parse::<f64>().ok()?.partial_cmp(&bound.as_f64()?),
    }
}
