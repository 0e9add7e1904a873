//! Does what the desk asks for a person.

use sayso_protocol::errand::{Done, Errand};
use serde::Serialize;

use crate::{Gate, policy};

/// Blocks.
pub fn run(gate: &Gate, errand: Errand) -> Done {
    let (tools, paths) = (gate.rulebook.tools(), &gate.settings.paths);
    let load = |text: &str| gate.rulebook.load(text).map_err(|problem| problem.message);
    let falls_in = |space: &str, server: &str| gate.rulebook.space(Some(server), None) == space;
    match errand {
        Errand::Servers => done(Ok(tools.list(&gate.rulebook.policy()))),
        Errand::Review { review } => done(tools.review(paths, &gate.rulebook.policy(), &review)),
        Errand::ForgetServer { server } => done(tools.forget(paths, &gate.rulebook.policy(), &server)),
        Errand::Edit { id, command } => done(gate.holds.edit(gate, &id, command)),
        Errand::ReadPolicy => done(policy::read(gate)),
        Errand::ReplacePolicy { version, text } => done(policy::replace(gate, &version, text)),
        Errand::TryPolicy { before, text, calls } => done(policy::try_calls(gate, before, &text, calls)),
        Errand::Control { control } => done(gate.control(control)),
        Errand::Unsettled { suggestions, policy } => {
            done(Ok(gate.rulebook.unsettled(suggestions, policy.as_deref().map(load).transpose()?)))
        }
        Errand::SpaceServers { space, policy } => {
            let mut servers = tools.list(&load(&policy)?);
            servers.retain(|server| falls_in(&space, &server.name));
            done(Ok(servers))
        }
        Errand::Marks { space, policy, review } if falls_in(&space, &review.server) => {
            let policy = load(&policy)?;
            done(Ok(Vec::from_iter(
                review.tools.iter().map(|new| tools.revised(&policy, &review.server, new)),
            )))
        }
        Errand::Marked { space, review } if falls_in(&space, &review.server) => {
            tools.settle(&review);
            done(Ok(()))
        }
        Errand::ForgetTools { space, server } if falls_in(&space, &server) => {
            tools.forget_definitions(&server);
            done(Ok(()))
        }
        Errand::Marks { .. } | Errand::Marked { .. } | Errand::ForgetTools { .. } => {
            Err("That server is in another space.".into())
        }
    }
}

fn done(given: Result<impl Serialize, String>) -> Done {
    serde_json::to_value(given?).map_err(|error| error.to_string())
}
