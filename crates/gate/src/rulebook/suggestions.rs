//! Holds suggestions against the policy in force.

use std::path::Path;
use std::sync::Arc;

use sayso_engine::learning::Suggestion;
use sayso_engine::policy::Policy;

use super::Rulebook;

impl Rulebook {
    /// Those that would change what the policy says: a space's, or else the user's.
    pub fn unsettled(&self, mut suggestions: Vec<Suggestion>, of_space: Option<Policy>) -> Vec<Suggestion> {
        let policy = of_space.map_or_else(|| self.policy(), Arc::new);
        suggestions.retain(|suggestion| {
            let own = suggestion.project.as_ref().and_then(|project| self.project_policy(Path::new(project)));
            !suggestion.is_settled(&policy, own.as_deref().as_slice(), &self.home, &self.disk)
        });
        suggestions
    }
}
