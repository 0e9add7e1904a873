//! Stands where an agent's adapter would, for calls that come through a relay.

use sayso_agents::{Agent, Amendment, Event, Hook, Output, Proposal, Response, Stage, UnreadablePayload};
use sayso_protocol::relay;

pub struct Relayed;

impl Agent for Relayed {
    fn name(&self) -> &'static str {
        relay::AGENT
    }

    fn title(&self) -> &'static str {
        "MCP client"
    }

    fn read(&self, _: &[u8], _: &Hook) -> Result<Event, UnreadablePayload> {
        Err(UnreadablePayload::Missing("relay"))
    }

    /// Only an outright allow has code 0. There is no prompt to leave anything to.
    fn respond(&self, _: Stage, response: &Response) -> Output {
        let (code, stdout) = match response {
            Response::Allow => (0, String::new()),
            Response::Deny(message) => (2, message.clone()),
            _ => (2, String::new()),
        };
        Output { code, stdout, stderr: String::new() }
    }

    fn amended(&self, proposal: &Proposal, _: Amendment) -> serde_json::Value {
        proposal.call.input.clone()
    }

    fn add_to_result(&self, _: bool, _: &str) -> Output {
        Output::silent()
    }

    fn last_said(&self, _: &str) -> Option<String> {
        None
    }
}
