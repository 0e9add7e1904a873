//! An agent's own permission rules, in Sayso's terms.

use std::path::{Path, PathBuf};

use sayso_engine::Outcome;
use sayso_engine::policy::{Comparison, Conditions, Rule};

/// A rule in Sayso's terms, or why there is none that means the same.
pub type Translation = Result<Conditions, String>;

const TOO_BROAD: &str = "too broad; see `sayso mode open`";

#[derive(Debug, Clone)]
pub struct NativeRule {
    pub file: PathBuf,
    /// As the user would know it.
    pub text: String,
    pub rule: Result<Rule, String>,
}

impl NativeRule {
    /// The rule holds for `agent` alone, as the original did.
    pub(crate) fn new(agent: &str, file: &Path, text: String, outcome: Outcome, when: Translation) -> Self {
        let rule = when.map(|when| Rule {
            name: None,
            outcome,
            when: Conditions { agent: vec![agent.into()], ..when },
            up_to: None,
            approval: None,
            why: None,
        });
        Self { file: file.into(), text, rule }
    }

    pub(crate) fn skipped(file: &Path, text: impl Into<String>, why: impl Into<String>) -> Self {
        Self { file: file.into(), text: text.into(), rule: Err(why.into()) }
    }

    pub(crate) fn unreadable(file: &Path, why: impl Into<String>) -> Self {
        Self::skipped(file, "the whole file", why)
    }

    pub(crate) fn because(mut self, why: Option<&str>) -> Self {
        if let Ok(rule) = &mut self.rule {
            rule.why = why.filter(|why| !why.trim().is_empty()).map(Into::into);
        }
        self
    }
}

/// Every call of these tools. `powerful` tools run commands or write files.
pub fn whole_tools(outcome: Outcome, tools: &[&str], powerful: bool) -> Translation {
    if powerful && outcome == Outcome::Allow {
        return Err(TOO_BROAD.into());
    }
    Ok(Conditions { tool: tools.iter().map(|tool| (*tool).into()).collect(), ..Conditions::default() })
}

/// Commands that begin with `text`, which must be plain words.
pub fn prefix(text: &str) -> Result<String, String> {
    if text.contains(['$', '`', '|', '&', ';', '<', '>', '(', ')', '\n', '#', '*']) {
        return Err("it is more than the plain words of one command".into());
    }
    Ok(text.trim().into())
}

pub fn commands(command: Vec<String>) -> Conditions {
    Conditions { command, ..Conditions::default() }
}

pub fn with_argument(mut conditions: Conditions, name: &str, comparison: Comparison) -> Conditions {
    conditions.argument.insert(name.into(), comparison);
    conditions
}

pub fn matching(regex: String) -> Comparison {
    Comparison { regex: vec![regex], ..Comparison::default() }
}

/// A regular expression for `text`, in which `*` stands for `star`.
pub fn wildcard_regex(text: &str, star: &str) -> String {
    let escaped = |letter: char| match letter {
        '*' => star.into(),
        _ if r"\.+?()|[]{}^$".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// Whether `name` is a tool's or a server's, with no wildcard but `*`.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_-.*".contains(letter))
}
