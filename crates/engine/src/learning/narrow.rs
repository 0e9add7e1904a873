//! The narrowest allow rules that would have let a call pass.

use std::path::Path;

use crate::policy::{Conditions, Rule};
use crate::{Action, Call, Decider, Mode, Outcome, Risk, Verdict};

/// Empty when no safe rule would do. With `project`, the rules hold only there.
pub fn narrow_rules(call: &Call, verdict: &Verdict, project: Option<&Path>) -> Vec<Rule> {
    let Action::Mcp { server, tool } = &call.action else { return Vec::new() };
    let mut asking = verdict.effects.iter().filter(|judged| judged.outcome != Outcome::Allow);
    if verdict.risk == Risk::Critical
        || !asking.all(|judged| matches!(judged.by, Decider::Mode { mode } if mode > Mode::Strict))
    {
        return Vec::new();
    }
    let when = Conditions {
        server: vec![globset::escape(server)],
        tool: vec![globset::escape(tool)],
        project: project.iter().map(|project| project.display().to_string()).collect(),
        ..Conditions::default()
    };
    vec![Rule { name: None, outcome: Outcome::Allow, when, up_to: None, why: None }]
}
