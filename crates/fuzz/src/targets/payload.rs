//! A hook's payload, as each agent's adapter reads and answers it.

use sayso_agents::{AGENTS, Agent, Amendment, Happening, Hook, Proposal, Response};
use serde_json::Value;

use crate::scene::{PROJECT, Scene};
use crate::seeds::{self, Seeds};

pub fn seeds() -> Seeds {
    [seeds::lines("crates/agents/tests"), seeds::samples("payload")].concat()
}

pub fn check(input: &[u8]) {
    let hook =
        Hook { folder: PROJECT, variables: &["CLAUDE_PROJECT_DIR=/home/dev/project", "SAYSO_PASS=pass"] };
    for agent in AGENTS {
        let Ok(event) = agent.read(input, &hook) else { continue };
        assert!(event.start_folder.is_absolute());
        if let Happening::Proposed(proposal) = event.happening {
            assert!(proposal.call.cwd.is_absolute());
            drop(Scene::default().verdict(&proposal.call));
            check_answers(*agent, &proposal);
        }
    }
}

fn check_answers(agent: &dyn Agent, proposal: &Proposal) {
    let words = proposal.call.subject().to_owned();
    let amendments = [Amendment::Command(words.clone()), Amendment::Answers(vec![words.clone()])];
    let amended = amendments.map(|amendment| Response::AllowAs(agent.amended(proposal, amendment)));
    let plain = [Response::Allow, Response::Defer, Response::Prompt(words.clone()), Response::Deny(words)];
    for response in plain.iter().chain(&amended) {
        let output = agent.answer(proposal, response);
        // An agent runs the call if its hook prints anything else.
        assert!(output.code == 2 || serde_json::from_str::<Value>(&output.stdout).unwrap().is_object());
    }
}
