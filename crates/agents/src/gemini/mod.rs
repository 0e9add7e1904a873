//! Gemini CLI.

mod history;
mod install;
mod pass;
mod paths;
mod payload;
mod reply;
mod rules;
pub(crate) mod tools;
mod transcript;

use crate::history::History;
use crate::install::Installer;
use crate::{Agent, Event, Hook, Output, Proposal, Response, Stage, UnreadablePayload};

const NAME: &str = "gemini";
/// Stands in for the home folder, so `.gemini` is below it.
const OTHER_HOME: &str = "GEMINI_CLI_HOME";

pub struct Gemini;

impl Agent for Gemini {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn read(&self, payload: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload> {
        payload::read(payload, hook)
    }

    fn respond(&self, _stage: Stage, response: &Response) -> Output {
        reply::respond(response)
    }

    fn answer(&self, proposal: &Proposal, response: &Response) -> Output {
        let cleared = match response {
            Response::Allow => Some(&proposal.call.input),
            Response::AllowAs(input) => Some(input),
            _ => None,
        };
        let marked =
            cleared.and_then(|input| pass::added(proposal.pass.as_ref()?, &proposal.call.tool, input));
        reply::respond(marked.map(Response::AllowAs).as_ref().unwrap_or(response))
    }

    fn add_to_result(&self, _succeeded: bool, note: &str) -> Output {
        crate::reply::add_context("AfterTool", note)
    }

    fn last_said(&self, transcript_tail: &str) -> Option<String> {
        transcript::last_said(transcript_tail)
    }

    fn later_calls(&self, proposal: &Proposal, transcript_tail: &str) -> Vec<sayso_engine::Call> {
        transcript::later_calls(proposal, transcript_tail)
    }

    fn is_abandoned(&self, transcript_tail: &str) -> bool {
        transcript::is_cancelled(transcript_tail)
    }

    fn history(&self) -> Option<&dyn History> {
        Some(self)
    }

    fn installer(&self) -> Option<&dyn Installer> {
        Some(self)
    }
}
