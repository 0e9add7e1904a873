//! The policy and the catalogue in force.

mod catalogue;
pub mod editing;
mod loaded;
mod project;
mod spaces;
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
use sayso_engine::{
    Action, Analysis, Call, Catalogue, Mode, Override, Surroundings, Verdict, analyse, judge, mcp,
};
use sayso_protocol::paths::Paths;
use sayso_protocol::policy::PolicyText;
use sayso_protocol::relay::ToolPage;
use sayso_protocol::session::{RuleTitle, SessionPolicy};
use sayso_protocol::team::{Space, Spaces, first_space};

use self::catalogue::Catalogues;
use self::project::ProjectPolicy;
pub use self::spaces::Governing;
use self::spaces::SpacePolicies;
use self::user::UserPolicy;
use crate::disk::Disk;
use crate::lock;
use crate::tools::Inventory;

/// The name of a project's own policy, in its top folder.
pub const PROJECT_FILE: &str = ".sayso.toml";
/// How many rules a session's summary names.
const LISTED_RULES: usize = 20;

/// Judges calls by the user's files as they are now.
pub struct Rulebook {
    home: PathBuf,
    disk: Disk,
    policy: Mutex<UserPolicy>,
    /// On a machine that has joined a shared desk. The user's own policy can then only tighten.
    spaces: Option<Mutex<SpacePolicies>>,
    catalogues: Mutex<Catalogues>,
    tools: Arc<Inventory>,
    /// Only projects that have a file. Each has its own lock, so that a slow one holds up no other.
    projects: Mutex<BTreeMap<PathBuf, Arc<Mutex<ProjectPolicy>>>>,
}

/// What one call is judged by.
struct InForce {
    /// The space's, or else the user's.
    policy: Arc<Policy>,
    /// Those that can only tighten it.
    limits: Vec<Arc<Policy>>,
    catalogue: Arc<Catalogue>,
}

impl Rulebook {
    /// Reads and never writes, so `sayso check` can use it.
    pub fn open(paths: &Paths) -> Self {
        Self::new(paths, false, None)
    }

    /// The same, as if this machine were a gate with every call in `space`.
    pub fn in_space(paths: &Paths, space: Space) -> Self {
        Self::new(paths, false, Some(Spaces { home: space.name.clone(), all: vec![space] }))
    }

    /// For the gate: also creates a missing policy file and keeps the last good one.
    pub fn keep(paths: &Paths) -> io::Result<Self> {
        let rulebook = Self::new(paths, true, None);
        if !rulebook.is_shared() {
            editing::create_missing(paths)?;
        }
        rulebook.in_force(None, None);
        Ok(rulebook)
    }

    fn new(paths: &Paths, writes: bool, given: Option<Spaces>) -> Self {
        let (disk, is_shared) = (Disk::default(), given.is_some() || paths.has_joined_as_gate());
        let spaces = || {
            Mutex::new(SpacePolicies::open(paths.spaces(), given, &Place { home: &paths.home, facts: &disk }))
        };
        Self {
            spaces: is_shared.then(spaces),
            home: paths.home.clone(),
            disk,
            policy: Mutex::new(UserPolicy::new(paths, writes)),
            tools: Inventory::new(paths.tools(), writes),
            // A catalogue can call a program harmless, so a machine's own would loosen its space.
            catalogues: Mutex::new(Catalogues::new((!is_shared).then(|| paths.catalogue()))),
            projects: Mutex::default(),
        }
    }

    pub fn is_shared(&self) -> bool {
        self.spaces.is_some()
    }

    pub fn set_spaces(&self, spaces: Spaces) {
        if let Some(known) = &self.spaces {
            lock(known).replace(spaces, &self.place());
        }
    }

    /// The space of a call to `server`, or of any other call in `project`.
    pub fn governing(&self, server: Option<&str>, project: Option<&Path>) -> Option<Governing> {
        lock(self.spaces.as_ref()?).governing(server, project)
    }

    pub fn space(&self, server: Option<&str>, project: Option<&Path>) -> String {
        self.governing(server, project).map_or_else(first_space, |space| space.name)
    }

    /// `departure`, but no looser than the space allows.
    fn floored(
        &self,
        departure: Override,
        policy: &Policy,
        server: Option<&str>,
        project: Option<&Path>,
    ) -> Override {
        let floor = || match self.is_shared() {
            true => self.governing(server, project).map_or(Mode::Strict, |space| space.settings.floor),
            false => Mode::Open,
        };
        Override { mode: departure.mode.map(|mode| mode.min(floor().max(policy.mode()))), ..departure }
    }

    pub fn judge(&self, call: &Call, surroundings: &Surroundings) -> Verdict {
        self.judge_in(Override::default(), call, surroundings)
    }

    /// For a session whose mode departs from the policy's.
    pub fn judge_in(&self, departure: Override, call: &Call, surroundings: &Surroundings) -> Verdict {
        let (server, project) = (call.server(), surroundings.project.as_deref());
        let InForce { policy, limits, catalogue } = self.in_force(server, project);
        let limits: Vec<&Policy> = limits.iter().map(Arc::as_ref).collect();
        let changed = |server: &str, tool: &str| self.tools.called(&policy, server, tool);
        let analysis = self.analyse(&catalogue, call, surroundings, changed);
        let departure = self.floored(departure, &policy, server, project);
        judge(&policy, &limits, departure, call, analysis, surroundings, &self.disk)
    }

    /// `changed` gives an MCP tool's present definition, if that is not to be trusted.
    fn analyse(
        &self,
        catalogue: &Catalogue,
        call: &Call,
        surroundings: &Surroundings,
        changed: impl FnOnce(&str, &str) -> Option<String>,
    ) -> Analysis {
        let mut analysis = analyse(catalogue, call, surroundings, &self.disk);
        if let Action::Mcp { server, tool } = &call.action
            && let Some(definition) = changed(server, tool)
        {
            mcp::note_change(&mut analysis, &definition);
        }
        analysis
    }

    /// Takes in the definitions that a relay has seen. Blocks while a change is saved.
    pub fn note_tools(&self, page: &ToolPage) {
        self.tools.listed(&self.marking(&page.server, None), page);
    }

    pub(crate) fn tools(&self) -> &Inventory {
        &self.tools
    }

    /// The user's own.
    pub(crate) fn policy(&self) -> Arc<Policy> {
        lock(&self.policy).in_force(&self.place())
    }

    /// The text of the user's file, if it loads. This looks at the file again, and loads it only if it has changed.
    pub(crate) fn policy_text(&self) -> Option<String> {
        let mut policy = lock(&self.policy);
        policy.in_force(&self.place());
        policy.text().map(str::to_owned)
    }

    /// The one that holds the marks on the tools of `server`: its space's, or else the user's.
    pub(crate) fn marking(&self, server: &str, project: Option<&Path>) -> Arc<Policy> {
        self.in_force(Some(server), project).policy
    }

    pub fn load(&self, text: &str) -> Result<Policy, Problem> {
        Policy::load(text, &self.place())
    }

    /// The verdict as it is, and as it would be with `other` for the user's policy. Given the policy `of_space`, it is
    /// that which `other` replaces, and this machine's own has no say.
    pub fn compare(
        &self,
        of_space: Option<&Policy>,
        other: &Policy,
        call: &Call,
        surroundings: &Surroundings,
    ) -> [Verdict; 2] {
        let InForce { policy, limits, catalogue } =
            self.in_force(call.server(), surroundings.project.as_deref());
        let current = of_space.unwrap_or(&policy);
        // Under a space's policy, the machine's own is the first of the limits.
        let limits: Vec<&Policy> = limits.iter().skip(of_space.is_some().into()).map(Arc::as_ref).collect();
        let changed = |server: &str, tool: &str| self.tools.changed(current, server, tool);
        let analysis = self.analyse(&catalogue, call, surroundings, changed);
        [current, other].map(|policy| {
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
        let InForce { policy, limits, .. } = self.in_force(None, None);
        let mode = limits.iter().map(|limit| limit.mode()).fold(policy.mode(), Mode::min);
        let mut problems: Vec<String> = lock(&self.policy).problem().into_iter().collect();
        problems.extend(self.spaces.iter().flat_map(|spaces| lock(spaces).problems.clone()));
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
        let InForce { policy, limits, .. } = self.in_force(None, project);
        let departure = self.floored(departure, &policy, None, project);
        let titles = || limits.iter().rev().chain([&policy]).flat_map(|policy| policy.titles());
        let ceilings = limits.iter().filter_map(|limit| limit.stated_mode()).chain(departure.limit);
        SessionPolicy {
            mode: ceilings.fold(departure.mode.unwrap_or(policy.mode()), Mode::min),
            rule_count: titles().count(),
            rules: titles()
                .take(LISTED_RULES)
                .map(|(outcome, title)| RuleTitle { outcome, title: title.into() })
                .collect(),
        }
    }

    fn in_force(&self, server: Option<&str>, project: Option<&Path>) -> InForce {
        let (policy, mut limits) = match &self.spaces {
            Some(spaces) => {
                let of_space = lock(spaces).in_force(server, project, &self.place());
                (of_space, vec![self.policy()])
            }
            None => (self.policy(), Vec::new()),
        };
        limits.extend(project.and_then(|project| self.project_policy(project)));
        let mut catalogues = lock(&self.catalogues);
        let catalogue = catalogues.in_force();
        limits.extend(catalogues.is_incomplete().then(|| Arc::new(Policy::strict())));
        InForce { policy, limits, catalogue }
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
