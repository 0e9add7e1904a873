//! One effect, described just widely enough that a rule for it is of use another day.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::analysis::MAX_COMMAND_BYTES;
use crate::mask::mask_excerpts;
use crate::policy::{Comparison, Conditions, Rule, Scalar};
use crate::{Call, Outcome, Reason, wildcard};

/// Stands for a word that cannot be known before the call runs.
pub(super) const UNKNOWN: &str = "…";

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

    /// What it has in common with the habits that differ only in their reason.
    pub(super) fn step(&self) -> Self {
        Self { reason: Reason::Inspect, ..self.clone() }
    }

    /// Whether a rule for this might match `other`, in any project. Doubt counts as a match.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let holds = |own: &Option<String>, given: &Option<String>, test: fn(&str, &str) -> bool| {
            own.as_ref().is_none_or(|own| given.as_ref().is_some_and(|given| test(own, given)))
        };
        self.reason == other.reason
            && holds(&self.server, &other.server, str::eq_ignore_ascii_case)
            && holds(&self.tool, &other.tool, str::eq_ignore_ascii_case)
            && holds(&self.command, &other.command, begins_command)
            && holds(&self.target, &other.target, matches_target)
            && (self.command.is_some() || holds(&self.directory, &other.directory, holds_path))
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
            target: self.targets(),
            project: project.iter().map(|project| project.display().to_string()).collect(),
            effect: vec![self.reason.code().to_owned()],
            // A post with a target goes to another repository than the project's.
            not: (outcome == Outcome::Allow && self.reason == Reason::PostRemote && self.target.is_none())
                .then(|| Box::new(Conditions { target: vec!["*".to_owned()], ..Conditions::default() })),
            ..Conditions::default()
        };
        Rule { name: None, outcome, when, up_to: None, why: None, approval: None }
    }

    /// Trust in the code of one folder is none in other code that a command there is given.
    fn targets(&self) -> Vec<String> {
        match (&self.target, &self.directory) {
            (None, Some(folder)) if self.reason == Reason::RunOutside && !self.needs_project() => {
                let folder = globset::escape(folder);
                vec![folder.clone(), format!("{folder}/*")]
            }
            (target, _) => target.iter().cloned().collect(),
        }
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

fn begins_command(start: &str, command: &str) -> bool {
    // `/usr/bin/git` is `git`, and `./x.sh` is `x.sh`.
    let same = |one: &str, other: &str| one.rsplit('/').next() == other.rsplit('/').next();
    let mut words = command.split(' ');
    for wanted in start.split(' ') {
        match words.next() {
            Some(UNKNOWN) => return true,
            Some(word) if same(word, wanted) => {}
            _ => return false,
        }
    }
    true
}

fn matches_target(pattern: &str, target: &str) -> bool {
    let bare = |text: &str| text.split_once("://").map_or(text, |(_, rest)| rest).to_lowercase();
    let (pattern, target) = (bare(pattern), bare(target));
    wildcard::matches(&pattern, &target) || wildcard::matches(&pattern, &format!("{target}/"))
}

fn holds_path(folder: &str, path: &str) -> bool {
    (folder == "." && !path.starts_with('/')) || Path::new(path).starts_with(folder)
}

/// With the secrets of `call` masked.
pub(super) fn masked(call: &Call, mut habits: Vec<Habit>) -> Vec<Habit> {
    let source = call.subject();
    let texts = habits.iter_mut().flat_map(|Habit { server, tool, command, directory, target, .. }| {
        [server, tool, command, directory, target].into_iter().flatten()
    });
    mask_excerpts(&source[..source.floor_char_boundary(MAX_COMMAND_BYTES)], texts);
    habits
}

pub(super) fn distinct(habits: impl IntoIterator<Item = Habit>) -> Vec<Habit> {
    habits.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
}
