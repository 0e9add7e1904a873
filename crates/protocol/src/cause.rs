//! Says why a call stopped or passed. The app does the same in `web/src/sentences.ts`.

use sayso_engine::{Decider, Judged, Mode, Risk};

use crate::link::Cause;
use crate::words::Language;

impl From<&Judged> for Cause {
    fn from(Judged { effect, by, .. }: &Judged) -> Self {
        let cause = Self {
            reason: effect.reason.code().to_owned(),
            risk: effect.risk(),
            why: String::new(),
            target: effect.target.clone(),
            span: effect.span,
            rule: if let Decider::Rule { name, .. } = by { Some(name.clone()) } else { None },
            by: Some(by.clone()),
        };
        Self { why: cause.why_in(Language::ENGLISH), ..cause }
    }
}

impl Cause {
    /// `why`, for a reader of this language. A rule's own words stay as they were written.
    pub fn why_in(&self, language: Language) -> String {
        let reason = language.reason(&self.reason);
        let id = match &self.by {
            None => return self.why.clone(),
            Some(Decider::Rule { why: Some(why), .. }) => return why.clone(),
            Some(Decider::Mode { mode: Mode::Strict }) if self.risk <= Risk::Routine => "by-mode-strict",
            Some(Decider::Mode { mode: Mode::Safe }) if self.risk <= Risk::Routine => "by-mode-safe",
            Some(Decider::Denied { .. }) => "by-denied",
            Some(Decider::Grant { .. }) => "by-grant",
            Some(Decider::Away) => "by-away",
            Some(Decider::Paused) => "by-paused",
            Some(_) => return reason,
        };
        language.say(id, &[("reason", &reason)])
    }
}
