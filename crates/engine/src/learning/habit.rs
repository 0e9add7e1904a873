//! One effect, described just widely enough that a rule for it is of use another day.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::policy::{Comparison, Conditions, Rule, Scalar};
use crate::{Outcome, Reason};

/// The conditions of a narrow rule, apart from its project. It is stored, so fields are only ever added.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Habit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// A command's first words, none of which needs quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// No word may follow `command`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_whole: bool,
    /// An absolute path, or one from the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The effect's target. A last `*` stands for any ending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub reason: Reason,
}

impl Habit {
    pub(super) fn of(reason: Reason) -> Self {
        Self {
            server: None,
            tool: None,
            command: None,
            is_whole: false,
            directory: None,
            target: None,
            reason,
        }
    }

    /// Whether it names something of a project's, such as a script, which is something else in another.
    pub fn needs_project(&self) -> bool {
        self.directory.as_ref().is_some_and(|directory| !directory.starts_with('/'))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.server, &self.tool, &self.command, &self.directory, &self.target].into_iter().flatten()
    }

    pub fn rule(&self, outcome: Outcome, project: Option<&Path>) -> Rule {
        let literal = |name: &Option<String>| name.iter().map(|name| globset::escape(name)).collect();
        let (whole, prefix) = self.command.iter().cloned().partition::<Vec<_>, _>(|_| self.is_whole);
        let whole = whole
            .into_iter()
            .map(|line| Comparison { eq: vec![Scalar::Text(line)], ..Comparison::default() });
        let when = Conditions {
            server: literal(&self.server),
            tool: literal(&self.tool),
            // A server's tool may have the same name as one of the agent's.
            tool_type: self.tool.iter().filter(|_| self.server.is_none()).map(|_| "other".into()).collect(),
            command: prefix,
            argument: whole.map(|test| ("command".to_owned(), test)).collect(),
            directory: self.directory.iter().cloned().collect(),
            target: self.target.iter().cloned().collect(),
            project: project.iter().map(|project| project.display().to_string()).collect(),
            effect: vec![self.reason.code().to_owned()],
            ..Conditions::default()
        };
        Rule { name: None, outcome, when, up_to: None, why: None }
    }
}

/// Joins the rules that differ only in their effect.
pub(super) fn joined(rules: impl IntoIterator<Item = Rule>) -> Vec<Rule> {
    let mut joined: Vec<Rule> = Vec::new();
    for rule in rules {
        let is_alike = |known: &&mut Rule| {
            known.when == Conditions { effect: known.when.effect.clone(), ..rule.when.clone() }
        };
        match joined.iter_mut().find(is_alike) {
            Some(known) => known.when.effect.extend(rule.when.effect),
            None => joined.push(rule),
        }
    }
    for rule in &mut joined {
        rule.when.effect.sort();
        rule.when.effect.dedup();
    }
    joined
}
