//! Says where a request stands, in the same words on every screen.

use sayso_engine::trust::Scope;
use sayso_protocol::journal::CallResult;
use sayso_protocol::words::Language;

use crate::views::{Sequel, Standing, State};

impl Standing {
    pub(crate) fn pending() -> Self {
        let summary = String::new();
        let state = State::Pending;
        Self {
            state,
            settled_at: None,
            device: None,
            member: None,
            message: None,
            edited: None,
            scope: None,
            delivered_at: None,
            result: None,
            sequel: None,
            summary,
        }
        .worded()
    }

    /// Fills in `sequel` and `summary`.
    pub(crate) fn worded(mut self) -> Self {
        self.set_sequel(match (self.state, self.result, self.delivered_at) {
            (State::Approved | State::AnsweredAtTerminal, Some(CallResult::Ran), _) => Some(Sequel::Ran),
            (State::Approved | State::AnsweredAtTerminal, Some(CallResult::Failed), _) => {
                Some(Sequel::Failed)
            }
            // Claude does not tell its hook when the terminal answers.
            (_, Some(CallResult::Ran | CallResult::Failed), _) => Some(Sequel::RanAnyway),
            (_, Some(CallResult::HeldBack), _) => Some(Sequel::HeldBack),
            (_, None, Some(_)) => Some(Sequel::Delivered),
            (State::Approved | State::Denied, None, None) => Some(Sequel::Undelivered),
            (_, None, None) => None,
        });
        self
    }

    pub(crate) fn set_sequel(&mut self, sequel: Option<Sequel>) {
        self.sequel = sequel;
        self.summary = self.summary_in(Language::ENGLISH);
    }

    /// The app does the same in `web/src/sentences.ts`.
    pub(crate) fn summary_in(&self, language: Language) -> String {
        let say = |id| language.say(id, &[]);
        let device = self.device.clone().unwrap_or_else(|| say("standing-some-device"));
        let reach = match self.scope {
            None | Some(Scope::Once) => String::new(),
            Some(Scope::Batch) => say("standing-for-batch"),
            Some(Scope::Kind) => say("standing-for-kind"),
            Some(Scope::Task) => say("standing-for-task"),
            Some(Scope::Time) => say("standing-for-time"),
            Some(Scope::Project) => say("standing-for-project"),
            Some(Scope::Everywhere) => say("standing-for-everywhere"),
        };
        let state = match self.state {
            State::Pending => "standing-pending",
            State::Approved if self.edited.is_some() => "standing-edited",
            State::Approved => "standing-approved",
            State::Denied => "standing-denied",
            State::Expired => "standing-expired",
            State::Withdrawn => "standing-withdrawn",
            State::AnsweredAtTerminal => "standing-answered-at-terminal",
        };
        let member = self.member.as_deref().filter(|_| matches!(self.state, State::Approved | State::Denied));
        let id = if member.is_some() { format!("team-{state}") } else { state.to_owned() };
        let names = [("member", member.unwrap_or_default()), ("device", &device), ("reach", &reach)];
        let standing = language.say(&id, &names);
        let sequel = match self.sequel {
            None => return standing,
            Some(Sequel::Ran) => "sequel-ran",
            Some(Sequel::Failed) => "sequel-failed",
            Some(Sequel::RanAnyway) => "sequel-ran-anyway",
            Some(Sequel::HeldBack) => "sequel-held-back",
            Some(Sequel::Delivered) => "sequel-delivered",
            Some(Sequel::Undelivered) => "sequel-undelivered",
            Some(Sequel::Practice) => "sequel-practice",
        };
        language.say(sequel, &[("standing", &standing)])
    }
}
