//! The policy and the catalogue in force.

mod catalogue;
pub mod editing;
mod loaded;
mod project;
mod suggestions;
#[cfg(test)]
mod tests;
mod user;
mod watched;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sayso_engine::policy::{Place, Policy, Problem};
use sayso_engine::{Action, Call, Catalogue, Mode, Override, Surroundings, Verdict, analyse, judge, mcp};
use sayso_protocol::paths::Paths;
use sayso_protocol::policy::PolicyText;
use sayso_protocol::relay::ToolPage;
use sayso_protocol::session::{RuleTitle, SessionPolicy};

use self::catalogue::Catalogues;
use self::project::ProjectPolicy;
use self::user::UserPolicy;
use crate::disk::Disk;
use crate::lock;
use crate::tools::Inventory;

/// The name of a project's own policy, in its top folder.
pub const PROJECT_FILE: &str = ".sayso.toml";

/// Judges calls by the user's files as they are now.
pub struct Rulebook {
    home: PathBuf,
    disk: Disk,
    policy: Mutex<UserPolicy>,
    catalogues: Mutex<Catalogues>,
    tools: Arc<Inventory>,
    /// Only projects that have a file. Each has its own lock, so that a slow one holds up no other.
    projects: Mutex<BTreeMap<PathBuf, Arc<Mutex<ProjectPolicy>>>>,
}

impl Rulebook {
    /// Reads and never writes, so `sayso check` can use it.
    pub fn open(paths: &Paths) -> Self {
        Self::new(paths, false)
    }

    /// For the gate: also creates a missing policy file and keeps the last good one.
    pub fn keep(paths: &Paths) -> io::Result<Self> {
        editing::create_missing(paths)?;
        let rulebook = Self::new(paths, true);
        rulebook.in_force();
        Ok(rulebook)
    }

    fn new(paths: &Paths, writes: bool) -> Self {
        Self {
            home: paths.home.clone(),
            disk: Disk::default(),
            policy: Mutex::new(UserPolicy::new(paths, writes)),
            tools: Inventory::new(paths.tools(), writes),
            catalogues: Mutex::new(Catalogues::new(paths.catalogue())),
            projects: Mutex::default(),
        }
    }

    pub fn judge(&self, call: &Call, surroundings: &Surroundings) -> Verdict {
        self.judge_in(Override::default(), call, surroundings)
    }

    /// For a session whose mode departs from the policy's.
    pub fn judge_in(&self, departure: Override, call: &Call, surroundings: &Surroundings) -> Verdict {
        let (mut policies, catalogue) = self.in_force();
        policies.extend(surroundings.project.as_deref().and_then(|project| self.project_policy(project)));
        let limits: Vec<&Policy> = policies[1..].iter().map(Arc::as_ref).collect();
        let mut analysis = analyse(&catalogue, call, surroundings, &self.disk);
        if let Action::Mcp { server, tool } = &call.action
            && let Some(definition) = self.tools.called(&policies[0], server, tool)
        {
            mcp::note_change(&mut analysis, &definition);
        }
        judge(&policies[0], &limits, departure, call, analysis, surroundings, &self.disk)
    }

    /// Takes in the definitions that a relay has seen. Blocks while a change is saved.
    pub fn note_tools(&self, page: &ToolPage) {
        self.tools.listed(&self.policy(), page);
    }

    pub(crate) fn tools(&self) -> &Inventory {
        &self.tools
    }

    /// The user's own.
    pub(crate) fn policy(&self) -> Arc<Policy> {
        lock(&self.policy).in_force(&self.place())
    }

    pub fn load(&self, text: &str) -> Result<Policy, Problem> {
        Policy::load(text, &self.place())
    }

    /// The verdict as it is, and as it would be with `other` for the user's policy.
    pub fn compare(&self, other: &Policy, call: &Call, surroundings: &Surroundings) -> [Verdict; 2] {
        let (mut policies, catalogue) = self.in_force();
        policies.extend(surroundings.project.as_deref().and_then(|project| self.project_policy(project)));
        let limits: Vec<&Policy> = policies[1..].iter().map(Arc::as_ref).collect();
        let mut analysis = analyse(&catalogue, call, surroundings, &self.disk);
        if let Action::Mcp { server, tool } = &call.action
            && let Some(definition) = self.tools.changed(&policies[0], server, tool)
        {
            mcp::note_change(&mut analysis, &definition);
        }
        [&*policies[0], other].map(|policy| {
            judge(policy, &limits, Override::default(), call, analysis.clone(), surroundings, &self.disk)
        })
    }

    /// The texts that the user's policy has been seen to have since the last call of this.
    pub fn take_texts(&self) -> Vec<PolicyText> {
        std::mem::take(&mut lock(&self.policy).untold)
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        lock(&self.catalogues).in_force()
    }

    /// The mode in force, and a message for each file that does not load.
    /// A project's file counts once a call from that project has been judged.
    pub fn state(&self) -> (Mode, Vec<String>) {
        let mode = self.in_force().0.iter().map(|policy| policy.mode()).min().unwrap_or(Mode::Strict);
        let mut problems: Vec<String> = lock(&self.policy).problem().into_iter().collect();
        problems.extend(lock(&self.catalogues).problems());
        let projects: Vec<_> = lock(&self.projects).values().cloned().collect();
        for project in projects {
            let mut project = lock(&project);
            project.in_force(&self.place());
            problems.extend(project.problem());
        }
        (mode, problems)
    }

    /// The mode and the rules that govern a session in `project`.
    pub fn summary(&self, project: Option<&Path>, departure: Override) -> SessionPolicy {
        let mut policies = self.in_force().0;
        policies.extend(project.and_then(|project| self.project_policy(project)));
        let titles = || policies.iter().rev().flat_map(|policy| policy.titles());
        let limits = policies[1..].iter().filter_map(|policy| policy.stated_mode()).chain(departure.limit);
        SessionPolicy {
            mode: limits.fold(departure.mode.unwrap_or(policies[0].mode()), Mode::min),
            rule_count: titles().count(),
            rules: titles()
                .take(20)
                .map(|(outcome, title)| RuleTitle { outcome, title: title.into() })
                .collect(),
        }
    }

    /// The user's policy first, then a strict one if a catalogue file is lacking.
    fn in_force(&self) -> (Vec<Arc<Policy>>, Arc<Catalogue>) {
        let mut policies = vec![lock(&self.policy).in_force(&self.place())];
        let mut catalogues = lock(&self.catalogues);
        let catalogue = catalogues.in_force();
        policies.extend(catalogues.is_incomplete().then(|| Arc::new(Policy::strict())));
        (policies, catalogue)
    }

    /// The policy of `project`'s own file, if it has one.
    pub fn project_policy(&self, project: &Path) -> Option<Arc<Policy>> {
        let path = project.join(PROJECT_FILE);
        let known = lock(&self.projects).get(project).cloned();
        let file = match known {
            Some(file) => file,
            None if path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) => {
                return None;
            }
            None => {
                let new = || Arc::new(Mutex::new(ProjectPolicy::new(path)));
                Arc::clone(lock(&self.projects).entry(project.to_owned()).or_insert_with(new))
            }
        };
        let policy = lock(&file).in_force(&self.place());
        if policy.is_none() {
            lock(&self.projects).remove(project);
        }
        policy
    }

    fn place(&self) -> Place<'_> {
        Place { home: &self.home, facts: &self.disk }
    }
}
