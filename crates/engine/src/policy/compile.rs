//! Checks what a document's rules say, and makes them ready to judge by.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::argument::{Argument, Check};
use super::command::Prefix;
use super::compiled::Compiled;
use super::condition::Condition;
use super::context::{Context, names_something};
use super::directory::Folder;
use super::pattern::{self, Glob};
use super::truth::Reading;
use super::{
    Comparison, Conditions, Document, Place, Policy, Problem, Rule, Scalar, read, reviews, vocabulary,
};
use crate::{Outcome, Reason, Risk};

/// A compiled pattern takes a thousand times the memory of its text.
const MAX_PATTERNS: usize = 5000;
/// An agent can write a project's file, so it may claim far less.
const MAX_PROJECT_PATTERNS: usize = 100;

impl Policy {
    /// Loads the user's policy.
    pub fn load(text: &str, place: &Place) -> Result<Self, Problem> {
        Compiler::new(place, MAX_PATTERNS).compile(text, true)
    }

    /// For a document that has no text.
    pub fn of_document(document: &Document, place: &Place) -> Result<Self, String> {
        let rules = Self::of_rules(&document.rules, place)?;
        Ok(Self { mode: document.mode, servers: document.servers.clone(), ..rules })
    }

    /// A policy of these rules alone.
    pub fn of_rules(rules: &[Rule], place: &Place) -> Result<Self, String> {
        let mut compiler = Compiler::new(place, MAX_PATTERNS);
        rules.iter().try_for_each(|rule| compiler.add(rule))?;
        Ok(compiler.policy)
    }

    /// Whether `text` would load, for a desk that has no agent's disk to load it on.
    pub fn check(text: &str) -> Result<(), Problem> {
        Self::without_disk(text).map(drop)
    }

    /// What [`Self::check`] loads. Its paths mean nothing.
    pub fn without_disk(text: &str) -> Result<Self, Problem> {
        Self::load(text, &Place { home: std::path::Path::new("/home/member"), facts: &crate::facts::NoDisk })
    }

    /// Refuses a rule whose `agent` fits none of those `known`, since it would never hold. Loading leaves this
    /// out: a policy from a newer desk may rightly name an agent that its gate does not have.
    pub fn for_agents(self, known: &[&str]) -> Result<Self, Problem> {
        let is_known = |name: &str| {
            Glob::new(name.trim(), true).is_ok_and(|glob| known.iter().any(|agent| glob.matches(agent)))
        };
        match self.agents.iter().find(|(name, _)| !is_known(name)) {
            Some((name, offset)) => {
                let message = format!("unknown agent `{name}`; write one of `{}`", known.join("`, `"));
                Err(Problem::at(*offset, message))
            }
            None => Ok(self),
        }
    }

    /// Loads a project's own policy, without its allow rules.
    pub fn load_project(text: &str, place: &Place) -> Result<Self, Problem> {
        Compiler::new(place, MAX_PROJECT_PATTERNS).compile(text, false)
    }
}

struct Compiler<'a> {
    place: &'a Place<'a>,
    patterns_left: usize,
    /// The value being compiled, by which an error finds its line.
    at_fault: String,
    policy: Policy,
}

impl<'a> Compiler<'a> {
    fn new(place: &'a Place<'a>, patterns_left: usize) -> Self {
        Self { place, patterns_left, at_fault: String::new(), policy: Policy::default() }
    }

    fn compile(mut self, text: &str, may_allow: bool) -> Result<Policy, Problem> {
        let (document, layout) = read::document(text)?;
        let mut names = HashSet::new();
        for (rule, span) in document.rules.iter().zip(layout.rules) {
            if let Some(name) = rule.name.as_ref().filter(|name| !names.insert(name.to_lowercase())) {
                return Err(Problem::at(span.start, format!("another rule is named `{name}`; rename one")));
            }
            if rule.outcome == Outcome::Allow && !may_allow {
                let message = "a project can only tighten, so this allow rule is ignored; \
                    move it to your own policy.toml, with `project = \"PATH\"`";
                self.policy.ignored.push(Problem::at(span.start, message));
                continue;
            }
            self.at_fault.clear();
            let offset_of = |value: &str| span.start + text[span.clone()].find(value).unwrap_or(0);
            let earlier = self.policy.agents.len();
            self.add(rule).map_err(|message| Problem::at(offset_of(&self.at_fault), message))?;
            for (name, offset) in &mut self.policy.agents[earlier..] {
                *offset = offset_of(name);
            }
        }
        if may_allow {
            self.policy.reviews = reviews::Index::of(document.reviews);
        } else if let Some(table) = layout.reviews.first() {
            let message =
                "a project can only tighten, so these marks are ignored; move them to your own policy.toml";
            self.policy.ignored.push(Problem::at(table.header.start, message));
        }
        Ok(Policy { mode: document.mode, servers: document.servers, ..self.policy })
    }

    fn add(&mut self, rule: &Rule) -> Result<(), String> {
        let allows = rule.outcome == Outcome::Allow;
        if rule.when == Conditions::default() {
            return Err("this rule has no condition; add one, such as `command = \"npm test\"`".into());
        }
        if allows && !names_something(&rule.when) {
            return Err("with only `not`, this rule allows all else; say what it allows".into());
        }
        if !allows && rule.up_to.is_some() {
            return Err("`up_to` is for allow rules; use `risk` here".into());
        }
        if let Some(terms) = &rule.approval {
            if rule.outcome != Outcome::Ask {
                return Err("`approval` is for ask rules".into());
            }
            terms.check()?;
        }
        let reading = if allows { Reading::Narrow } else { Reading::Broad };
        let condition = self.conditions(&rule.when, Context::new(reading))?;
        let index = self.policy.rules.len();
        match condition.programs() {
            Some(programs) => {
                for program in programs {
                    self.policy.by_program.entry(program.to_ascii_lowercase()).or_default().push(index);
                }
            }
            None => self.policy.untied.push(index),
        }
        let up_to = rule.up_to.unwrap_or(Risk::Sensitive);
        self.policy.rules.push(Compiled {
            outcome: rule.outcome,
            up_to,
            condition,
            title: rule.title(),
            why: rule.why.clone(),
            terms: rule.approval.clone(),
        });
        Ok(())
    }

    /// The cheap tests come first.
    fn conditions(&mut self, when: &Conditions, outer: Context) -> Result<Condition, String> {
        let context = outer.within(when);
        let reading = context.reading;
        self.policy.agents.extend(when.agent.iter().map(|name| (name.clone(), 0)));
        let groups = [
            self.each(&when.tool_type, |_, name| Ok(Condition::ToolType(name.to_owned())))?,
            self.each(&when.agent, |this, name| this.glob(name.trim(), true).map(Condition::Agent))?,
            self.each(&when.server, |this, name| this.name(name).map(Condition::Server))?,
            self.each(&when.tool, |this, name| Ok(Condition::Tool(this.name(name)?, reading)))?,
            self.each(&when.project, |this, path| this.project(path, context))?,
            self.each(&when.effect, |_, word| Ok(effect(word, reading)))?,
            when.risk.map(|bound| risk(bound, reading)).into_iter().collect(),
            self.each(&when.target, |this, text| {
                Ok(Condition::Target(this.glob(text, reading == Reading::Broad)?, reading))
            })?,
            self.each(&when.command, |this, text| {
                Prefix::new(text, this.place.home, context).map(Condition::Command)
            })?,
            self.each(&when.directory, |this, path| this.folder(path, context).map(Condition::Directory))?,
            when.any.iter().map(|inner| self.conditions(inner, context)).collect::<Result<_, _>>()?,
        ];
        let groups = groups.into_iter().filter(|group| !group.is_empty());
        let mut all: Vec<_> = groups.map(|group| join(group, Condition::Any)).collect();
        for inner in &when.all {
            all.push(self.conditions(inner, context)?);
        }
        for (path, comparison) in &when.argument {
            all.push(Condition::Argument(Box::new(self.argument(path, comparison, context)?)));
        }
        if let Some(inner) = &when.not {
            all.push(Condition::Not(Box::new(self.conditions(inner, context.negated())?)));
        }
        Ok(join(all, Condition::All))
    }

    fn each<T>(
        &mut self,
        values: &[String],
        compile: impl Fn(&mut Self, &str) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let compile = |value: &String| {
            self.at_fault.clone_from(value);
            compile(self, value)
        };
        values.iter().map(compile).collect()
    }

    fn argument(
        &mut self,
        path: &str,
        comparison: &Comparison,
        context: Context,
    ) -> Result<Argument, String> {
        let is_broad = context.reading == Reading::Broad;
        let fold = |text: &str| if is_broad { text.to_lowercase() } else { text.to_owned() };
        let equals = comparison.eq.iter().map(|wanted| match wanted {
            Scalar::Text(text) => Check::Equals(fold(text)),
            Scalar::Number(number) => Check::Number(number.clone(), Ordering::is_eq),
            Scalar::Boolean(flag) => Check::Boolean(*flag),
        });
        let bound = |bound: &Option<_>, holds| {
            bound.iter().cloned().map(|bound| Check::Number(bound, holds)).collect()
        };
        let mut checks = vec![
            equals.collect(),
            bound(&comparison.lt, Ordering::is_lt as fn(Ordering) -> bool),
            bound(&comparison.le, Ordering::is_le),
            bound(&comparison.gt, Ordering::is_gt),
            bound(&comparison.ge, Ordering::is_ge),
            self.each(&comparison.contains, |_, text| match text {
                "" => Err("every text contains `\"\"`; fill it or remove it".into()),
                text => Ok(Check::Contains(fold(text))),
            })?,
            self.each(&comparison.glob, |this, text| this.glob(text, is_broad).map(Check::Glob))?,
            self.each(&comparison.regex, |this, text| {
                this.count_pattern()?;
                pattern::regex(text).map(Check::Regex)
            })?,
        ];
        checks.retain(|any| !any.is_empty());
        path.clone_into(&mut self.at_fault);
        if comparison.exists == Some(false) && !checks.is_empty() {
            return Err("an argument that does not exist passes no other test; use `any`".into());
        }
        if path.split('.').any(str::is_empty) || path.contains(['[', '$']) {
            return Err(format!("`{path}` is not an argument's path; write it like `attendees.0.email`"));
        }
        Ok(Argument {
            path: path.split('.').map(str::to_owned).collect(),
            exists: comparison.exists,
            checks,
            context,
        })
    }

    fn project(&mut self, path: &str, context: Context) -> Result<Condition, String> {
        if !path.starts_with(['/', '~']) {
            return Err(format!("`{path}` is not a project's path; begin with `/` or `~/`"));
        }
        self.folder(path, context).map(Condition::Project)
    }

    fn folder(&mut self, path: &str, context: Context) -> Result<Folder, String> {
        let folder = Folder::new(path.trim(), self.place, context)?;
        self.policy.anchors.push(folder.anchor.clone());
        Ok(folder)
    }

    /// A server's or a tool's, in any agent's spelling.
    fn name(&mut self, text: &str) -> Result<Glob, String> {
        self.glob(&crate::mcp::plain_pattern(text.trim()), true)
    }

    fn glob(&mut self, text: &str, any_case: bool) -> Result<Glob, String> {
        let glob = Glob::new(text, any_case)?;
        if !glob.is_literal() {
            self.count_pattern()?;
        }
        Ok(glob)
    }

    fn count_pattern(&mut self) -> Result<(), String> {
        let too_many = || {
            format!(
                "a policy may hold {MAX_PATTERNS} patterns, and a project's file may hold {MAX_PROJECT_PATTERNS} patterns; join some"
            )
        };
        self.patterns_left = self.patterns_left.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }
}

fn join(conditions: Vec<Condition>, group: fn(Vec<Condition>) -> Condition) -> Condition {
    <[Condition; 1]>::try_from(conditions).map_or_else(group, |[only]| only)
}

fn effect(word: &str, reading: Reading) -> Condition {
    reasons(reading, |reason| match vocabulary::kind(word) {
        Some(kind) => {
            reason.kind() == kind || (reading == Reading::Broad && vocabulary::is_also(reason, kind))
        }
        None => reason.code() == word,
    })
}

fn risk(bound: Risk, reading: Reading) -> Condition {
    reasons(reading, |reason| match reading {
        Reading::Narrow => reason.risk() <= bound,
        Reading::Broad => reason.risk() >= bound,
    })
}

fn reasons(reading: Reading, is_meant: impl Fn(Reason) -> bool) -> Condition {
    Condition::Reasons(Reason::ALL.iter().copied().filter(|reason| is_meant(*reason)).collect(), reading)
}
