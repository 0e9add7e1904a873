//! Claude Code.

mod history;
mod install;
mod payload;
mod questions;
mod reply;
mod rules;
mod siblings;
pub(crate) mod tools;
mod transcript;

use crate::history::History;
use crate::install::Installer;
use crate::{Agent, Amendment, Event, Hook, Output, Proposal, Response, Stage, UnreadablePayload};

pub(crate) const NAME: &str = "claude";
const SETTINGS_FOLDER: &str = "CLAUDE_CONFIG_DIR";

pub struct Claude;

impl Agent for Claude {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn read(&self, payload: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
        payload::read(payload, hook)
    }

    fn respond(&self, stage: Stage, response: &Response) -> Output {
        reply::respond(stage, response)
    }

    fn amended(&self, proposal: &Proposal, amendment: Amendment) -> serde_json::Value {
        questions::amended(proposal, amendment)
    }

    fn add_to_result(&self, succeeded: bool, note: &str) -> Output {
        reply::add_to_result(succeeded, note)
    }

    fn last_said(&self, transcript_tail: &str) -> Option<String> {
        transcript::last_said(transcript_tail)
    }

    fn later_calls(&self, proposal: &Proposal, transcript_tail: &str) -> Vec<sayso_engine::Call> {
        siblings::later_calls(proposal, transcript_tail)
    }

    fn history(&self) -> Option<&dyn History> {
        Some(self)
    }

    fn installer(&self) -> Option<&dyn Installer> {
        Some(self)
    }
}
