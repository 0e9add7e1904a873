//! The policies of a shared desk's spaces. They are cached, so verdicts go on while the desk is out of reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_engine::policy::{Place, Policy};
use sayso_protocol::team::{SpaceSettings, Spaces};

use super::loaded::Loaded;
use crate::files;

/// For the MCP calls of a space whose approvals are off. A relay has no prompt to leave them to.
const OFF: &str =
    "[[rule]]\nname = \"approvals are off\"\noutcome = \"allow\"\ntool = \"*\"\nup_to = \"critical\"\n";

/// The space that a call falls in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Governing {
    pub name: String,
    /// Of its policy.
    pub version: i64,
    pub settings: SpaceSettings,
}

pub struct SpacePolicies {
    cache: PathBuf,
    spaces: Option<Spaces>,
    /// One for each space.
    policies: Vec<Loaded>,
    off: Arc<Policy>,
    pub problems: Vec<String>,
}

impl SpacePolicies {
    /// Begins with the spaces that are `given`, or else with those in the cache.
    pub fn open(cache: PathBuf, given: Option<Spaces>, place: &Place) -> Self {
        let cached = given.or_else(|| files::read_json(&cache));
        let off = Arc::new(Policy::load(OFF, place).unwrap_or_default());
        let problems =
            vec!["The desk has not sent its policy yet. Until it does, the mode is strict.".into()];
        let mut policies = Self { cache, spaces: None, policies: Vec::new(), off, problems };
        cached.into_iter().for_each(|spaces| policies.load(spaces, place));
        policies
    }

    pub fn replace(&mut self, spaces: Spaces, place: &Place) {
        if self.spaces.as_ref() == Some(&spaces) {
            return;
        }
        let json = serde_json::to_string(&spaces).unwrap_or_default();
        self.load(spaces, place);
        if let Err(error) = files::replace(&self.cache, &json) {
            tracing::warn!("cannot save {}: {error}", self.cache.display());
            // An older policy must not come back in place of this one.
            fs::remove_file(&self.cache).ok();
        }
    }

    fn load(&mut self, spaces: Spaces, place: &Place) {
        self.problems.clear();
        let policies = spaces.all.iter().map(|space| {
            Loaded::new(Policy::load(&space.policy, place).unwrap_or_else(|problem| {
                let report = problem.report(format!("the policy of the space {}", space.name), &space.policy);
                self.problems.push(format!(
                    "{report}\nIts mode is strict here. This Sayso may be older than the desk."
                ));
                Policy::strict()
            }))
        });
        (self.policies, self.spaces) = (policies.collect(), Some(spaces));
    }

    pub fn governing(&self, server: Option<&str>, project: Option<&Path>) -> Option<Governing> {
        let spaces = self.spaces.as_ref()?;
        let space = &spaces.all[spaces.place_of(server, project)?];
        Some(Governing { name: space.name.clone(), version: space.version, settings: space.settings })
    }

    pub fn in_force(&mut self, server: Option<&str>, project: Option<&Path>, place: &Place) -> Arc<Policy> {
        let found = self.spaces.as_ref().and_then(|spaces| {
            let at = spaces.place_of(server, project)?;
            Some((at, spaces.all[at].settings.approvals))
        });
        match (found, server) {
            (None, _) => Arc::new(Policy::strict()),
            (Some((at, true)), _) => self.policies[at].policy(place),
            (Some((_, false)), Some(_)) => self.off.clone(),
            // This decides only for an agent whose own prompts are off.
            (Some((_, false)), None) => Arc::default(),
        }
    }
}
