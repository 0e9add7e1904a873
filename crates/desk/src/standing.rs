//! Says where a request stands, in the same words on every screen.

use sayso_engine::trust::Scope;
use sayso_protocol::journal::CallResult;

use crate::views::{Standing, State};

impl Standing {
    pub(crate) fn pending() -> Self {
        let summary = String::new();
        let state = State::Pending;
        Self {
            state,
            settled_at: None,
            device: None,
            message: None,
            edited: None,
            scope: None,
            delivered_at: None,
            result: None,
            summary,
        }
        .worded()
    }

    /// Fills in `summary`.
    pub(crate) fn worded(self) -> Self {
        let device = self.device.as_deref().unwrap_or("a device");
        let reach = match self.scope {
            None | Some(Scope::Once) => "",
            Some(Scope::Batch) => ", with calls that follow it",
            Some(Scope::Kind) => ", for this kind of step in the task",
            Some(Scope::Task) => ", for the whole task",
            Some(Scope::Time) => ", for a time",
            Some(Scope::Project) => ", always in this project",
            Some(Scope::Everywhere) => ", always and everywhere",
        };
        let state = match self.state {
            State::Pending => "Waiting for an answer.".to_owned(),
            State::Approved if self.edited.is_some() => format!("Edited and approved on {device}{reach}."),
            State::Approved => format!("Approved on {device}{reach}."),
            State::Denied => format!("Denied on {device}."),
            State::Expired => "Expired: nobody answered in time.".to_owned(),
            State::Withdrawn => "Withdrawn: the agent stopped waiting.".to_owned(),
            State::AnsweredAtTerminal => "Answered at the agent's own prompt.".to_owned(),
        };
        let then = match (self.state, self.result, self.delivered_at) {
            (State::Approved | State::AnsweredAtTerminal, Some(CallResult::Ran), _) => " It ran.",
            (State::Approved | State::AnsweredAtTerminal, Some(CallResult::Failed), _) => {
                " It ran and failed."
            }
            // Claude does not tell its hook when the terminal answers.
            (_, Some(CallResult::Ran | CallResult::Failed), _) => {
                " It ran all the same: it had already been approved at the agent's own prompt."
            }
            (_, Some(CallResult::HeldBack), _) => {
                " The answer did not take effect: the call had ended or changed."
            }
            (_, None, Some(_)) => " Delivered to the agent.",
            (State::Approved | State::Denied, None, None) => " Not yet delivered.",
            (_, None, None) => "",
        };
        Self { summary: state + then, ..self }
    }
}
