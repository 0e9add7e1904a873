//! A policy in the form that is judged by.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::anchor::Anchor;
use super::condition::Condition;
use super::{Problem, Server};
use crate::{Decider, Facts, Mode, Outcome, Risk};

/// Where a policy's paths are read.
pub struct Place<'a> {
    pub home: &'a Path,
    pub facts: &'a dyn Facts,
}

/// A policy that has loaded.
#[derive(Debug, Default)]
pub struct Policy {
    pub(super) mode: Option<Mode>,
    pub(super) servers: BTreeMap<String, Server>,
    pub(super) reviews: super::reviews::Index,
    pub(super) rules: Vec<Compiled>,
    /// The rules that are tied to a program, by its name in lower case.
    pub(super) by_program: HashMap<String, Vec<usize>>,
    pub(super) untied: Vec<usize>,
    pub(super) anchors: Vec<Arc<Anchor>>,
    /// The agents that its rules name, each with its place in the text.
    pub(super) agents: Vec<(String, usize)>,
    pub(super) ignored: Vec<Problem>,
}

#[derive(Debug)]
pub struct Compiled {
    pub outcome: Outcome,
    pub up_to: Risk,
    pub condition: Condition,
    pub title: String,
    pub why: Option<String>,
    pub terms: Option<super::Terms>,
}

impl Compiled {
    pub fn decider(&self) -> Decider {
        Decider::Rule { name: self.title.clone(), why: self.why.clone() }
    }
}

impl Policy {
    /// What stands in for a policy that has never loaded.
    pub fn strict() -> Self {
        Self { mode: Some(Mode::Strict), ..Self::default() }
    }

    pub fn stated_mode(&self) -> Option<Mode> {
        self.mode
    }

    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or(Mode::Normal)
    }

    /// Each rule's outcome, and the name by which verdicts cite it.
    pub fn titles(&self) -> impl Iterator<Item = (Outcome, &str)> {
        self.rules.iter().map(|rule| (rule.outcome, rule.title.as_str()))
    }

    /// The rules of a project's file that were left out.
    pub fn ignored(&self) -> &[Problem] {
        &self.ignored
    }

    /// Follows the links in some of the rules' paths afresh. Returns whether more paths come after them.
    pub fn follow_links(&self, paths: Range<usize>, facts: &dyn Facts) -> bool {
        self.anchors.iter().take(paths.end).skip(paths.start).for_each(|anchor| anchor.refresh(facts));
        paths.end < self.anchors.len()
    }
}
