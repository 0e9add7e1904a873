//! One adapter per agent. Outside formats stop here: the rest of Sayso sees [`Event`] and [`Response`].

mod claude;
mod codex;
mod event;
mod gemini;
mod generic;
pub mod history;
pub mod install;
mod payload;
mod reply;
pub mod text_file;

pub use event::{
    Amendment, Event, Finish, Guard, Happening, Hook, Output, Proposal, Response, Stage, Turn,
    UnreadablePayload,
};

/// Every agent that Sayso can gate.
pub const AGENTS: &[&dyn Agent] = &[&claude::Claude, &codex::Codex, &gemini::Gemini, &generic::Generic];

pub fn find(name: &str) -> Option<&'static dyn Agent> {
    AGENTS.iter().copied().find(|agent| agent.name() == name)
}

pub trait Agent: Sync {
    /// The name on the command line.
    fn name(&self) -> &'static str;

    /// The name that people know.
    fn title(&self) -> &'static str;

    fn read(&self, payload: &[u8], hook: &Hook) -> Result<Event, UnreadablePayload>;

    /// What the hook prints to give `response` at `stage`.
    fn respond(&self, stage: Stage, response: &Response) -> Output;

    /// The same, for an agent whose answer depends on the call.
    fn answer(&self, proposal: &Proposal, response: &Response) -> Output {
        self.respond(proposal.stage, response)
    }

    /// The input that makes the agent act on `amendment`.
    fn amended(&self, proposal: &Proposal, amendment: Amendment) -> serde_json::Value {
        payload::amended(proposal, amendment)
    }

    /// What the hook prints, after a call, to give the model `note` beside the call's result.
    fn add_to_result(&self, succeeded: bool, note: &str) -> Output;

    /// What the agent last said in this turn, from the end of its transcript.
    fn last_said(&self, transcript_tail: &str) -> Option<String>;

    /// The calls that follow `proposal` in the same reply, each just as its own event will give it.
    fn later_calls(&self, _proposal: &Proposal, _transcript_tail: &str) -> Vec<sayso_engine::Call> {
        Vec::new()
    }

    /// Adds to a call that is about to ask what only the transcript tells. Says whether the call changed.
    fn refine(&self, _proposal: &mut Proposal, _transcript_tail: &dyn Fn() -> String) -> bool {
        false
    }

    /// Whether the user has interrupted the call, for an agent that leaves its hook running then.
    fn is_abandoned(&self, _transcript_tail: &str) -> bool {
        false
    }

    /// Whether [`Stage::Permission`] is the very prompt that Sayso replaces. It then follows calls that Sayso
    /// has passed, shows nothing at the terminal, and cannot change a call.
    fn hands_over_prompt(&self) -> bool {
        false
    }

    /// Whether a prompt that it hands over may come from one of its user's own ask rules, which Sayso keeps.
    fn insists(&self, _proposal: &Proposal, _surroundings: &sayso_engine::Surroundings) -> bool {
        false
    }

    /// What the hook prints to make a turn go on with `message`, for an agent whose calls can outlive a turn.
    fn go_on(&self, _message: &str) -> Option<Output> {
        None
    }

    /// What the hook prints to keep a prompt from the model and show the user `message` instead.
    fn swallow(&self, message: &str) -> Output {
        reply::block(message)
    }

    /// `None` for an agent that keeps no transcripts.
    fn history(&self) -> Option<&dyn history::History> {
        None
    }

    /// `None` for an agent that has nothing to install.
    fn installer(&self) -> Option<&dyn install::Installer> {
        None
    }
}
