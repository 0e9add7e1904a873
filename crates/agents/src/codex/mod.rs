//! Codex CLI.

mod config;
pub(crate) mod history;
mod install;
mod payload;
mod pending;
mod prompts;
mod reply;
mod rules;
mod script;
mod spelled;
mod tools;
mod transcript;
mod trust;

use crate::history::History;
use crate::install::Installer;
use crate::{Agent, Event, Hook, Output, Proposal, Response, Stage, UnreadablePayload};

const NAME: &str = "codex";
const SETTINGS_FOLDER: &str = "CODEX_HOME";

pub struct Codex;

impl Agent for Codex {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn read(&self, payload: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
        payload::read(payload, hook)
    }

    fn respond(&self, stage: Stage, response: &Response) -> Output {
        reply::respond(stage, response)
    }

    fn add_to_result(&self, _succeeded: bool, note: &str) -> Output {
        crate::reply::add_context("PostToolUse", note)
    }

    fn last_said(&self, transcript_tail: &str) -> Option<String> {
        transcript::last_said(transcript_tail)
    }

    fn later_calls(&self, proposal: &Proposal, transcript_tail: &str) -> Vec<sayso_engine::Call> {
        pending::later_calls(proposal, transcript_tail)
    }

    fn refine(&self, proposal: &mut Proposal, transcript_tail: &dyn Fn() -> String) -> bool {
        pending::refine(proposal, &transcript_tail())
    }

    fn hands_over_prompt(&self) -> bool {
        true
    }

    fn insists(&self, proposal: &Proposal, surroundings: &sayso_engine::Surroundings) -> bool {
        prompts::may_come_from_rule(&proposal.call, surroundings)
    }

    fn go_on(&self, message: &str) -> Option<Output> {
        Some(crate::reply::block(message))
    }

    fn history(&self) -> Option<&dyn History> {
        Some(self)
    }

    fn installer(&self) -> Option<&dyn Installer> {
        Some(self)
    }
}
