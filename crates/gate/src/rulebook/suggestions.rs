//! Holds suggestions against the policy in force.

use std::path::Path;

use sayso_engine::learning::Suggestion;

use super::Rulebook;

impl Rulebook {
    /// Those that would change what the policy says.
    pub fn unsettled(&self, mut suggestions: Vec<Suggestion>) -> Vec<Suggestion> {
        let policies = self.in_force(None, None).0;
        suggestions.retain(|suggestion| {
            let own = suggestion.project.as_ref().and_then(|project| self.project_policy(Path::new(project)));
            !suggestion.is_settled(&policies[0], own.as_deref().as_slice(), &self.home, &self.disk)
        });
        suggestions
    }
}
