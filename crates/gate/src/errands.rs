//! Does what the desk asks for a person.

use sayso_protocol::errand::{Done, Errand};
use serde::Serialize;

use crate::{Gate, policy};

/// Blocks.
pub fn run(gate: &Gate, errand: Errand) -> Done {
    let (tools, paths) = (gate.rulebook.tools(), &gate.settings.paths);
    match errand {
        Errand::Servers => done(Ok(tools.list(&gate.rulebook.policy()))),
        Errand::Review { review } => done(tools.review(paths, &gate.rulebook.policy(), &review)),
        Errand::ForgetServer { server } => done(tools.forget(paths, &gate.rulebook.policy(), &server)),
        Errand::Edit { id, command } => done(gate.holds.edit(gate, &id, command)),
        Errand::ReadPolicy => done(policy::read(gate)),
        Errand::ReplacePolicy { version, text } => done(policy::replace(gate, &version, text)),
        Errand::TryPolicy { text, calls } => done(policy::try_calls(gate, &text, calls)),
        Errand::Control { control } => done(gate.control(control)),
        Errand::Unsettled { suggestions } => done(Ok(gate.rulebook.unsettled(suggestions))),
    }
}

fn done(given: Result<impl Serialize, String>) -> Done {
    serde_json::to_value(given?).map_err(|error| error.to_string())
}
