//! What the gate says to the model and at the agent's prompt, in the language of the user's last message.
//!
//! Claude calls every denial a "hook error", so each message says who refused and what to do next.

use sayso_engine::{Decider, Mode, Verdict};
use sayso_protocol::link::{Cause, Withdrawal};
use sayso_protocol::words::Language;

use crate::sessions::SessionKey;
use crate::{Gate, lock};

/// Tells the gate's words from the user's. It is the same in every language.
pub const MARK: &str = "[Sayso]";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Message {
    /// With the person's guidance.
    Denied(Option<String>),
    /// With nobody asked: by a rule, by Sayso itself, or because the user is away.
    Forbidden(Decider),
    Withdrawn(Withdrawal),
    /// With the command that ran instead.
    Edited(String),
    Changed,
    NotAsked(String),
    TooMany,
    /// With the process's limit on open files.
    FewFiles(u64),
    /// To a model that ended its turn while a call waited.
    WaitIsOver,
    NoJournal(String),
    /// An MCP client's budget has run out.
    StillWaiting,
    /// A repeat of an MCP call has joined its request.
    Replaced,
}

impl Message {
    pub fn forbidden(verdict: &Verdict) -> Self {
        Self::Forbidden(verdict.cause().map_or(Decider::Sayso, |cause| cause.by.clone()))
    }

    /// `language` is absent until the user has written enough to tell.
    fn in_words(&self, language: Option<Language>) -> String {
        let say = |id, values: &[(&str, &str)]| language.unwrap_or_default().say(id, values);
        let (ours, quoted) = match self {
            Self::Denied(None) => (say("gate-denied", &[]), None),
            Self::Denied(Some(guidance)) => (say("gate-denied-with-guidance", &[]), Some(guidance)),
            Self::Forbidden(Decider::Rule { name, why: None }) => (say("gate-rule", &[("name", name)]), None),
            Self::Forbidden(Decider::Rule { name, why: Some(why) }) => {
                (say("gate-rule-with-note", &[("name", name), ("note", why)]), None)
            }
            Self::Forbidden(Decider::Away) => (say("gate-away", &[]), None),
            Self::Forbidden(_) => (say("gate-touches-sayso", &[]), None),
            Self::Withdrawn(Withdrawal::Expired) => (say("gate-expired", &[]), None),
            Self::Withdrawn(_) => (say("gate-withdrawn", &[]), None),
            Self::Edited(command) => (say("gate-edited", &[]), Some(command)),
            Self::Changed => (say("gate-changed", &[]), None),
            Self::NotAsked(why) => (say("gate-not-asked", &[("why", why)]), None),
            Self::StillWaiting => (say("relay-still-waiting", &[]), None),
            Self::Replaced => (say("relay-replaced", &[]), None),
            Self::WaitIsOver => (say("gate-wait-is-over", &[]), None),
            Self::TooMany => (say("gate-too-many", &[]), None),
            Self::FewFiles(limit) => (say("gate-few-files", &[("limit", &limit.to_string())]), None),
            Self::NoJournal(error) => (say("gate-no-journal", &[("error", error)]), None),
        };
        let source = match language.filter(|language| language.is_shipped()) {
            Some(_) => say("gate-source", &[]),
            None => say("gate-source-keep-language", &[]),
        };
        // What is quoted comes last, so that nothing of ours can be taken for a part of it.
        match quoted {
            Some(quoted) => format!("{MARK} {source} {ours}\n{quoted}"),
            None => format!("{MARK} {source} {ours}"),
        }
    }
}

impl Gate {
    pub(crate) fn tell(&self, session: &SessionKey, message: &Message) -> String {
        let language = lock(&self.controls).language(session);
        message.in_words(language)
    }
}

/// The reason shown at the agent's own prompt. It holds no text of the agent's.
pub fn prompt(language: Language, verdict: &Verdict) -> String {
    let why = verdict.cause().map(|cause| Cause::from(cause).why_in(language)).unwrap_or_default();
    let risk = language.say(&format!("risk-{}", verdict.risk.name()), &[]);
    language.say("gate-prompt", &[("risk", &risk), ("why", &why)])
}

/// What became of `/safe` or `/strict`.
pub struct Tightened {
    /// The mode now in force.
    pub mode: Mode,
    /// Why it will not survive a restart.
    pub unsaved: Option<String>,
    /// More was typed after the command.
    pub has_rest: bool,
}

/// For the user, in place of a model call.
pub fn tightened(language: Language, Tightened { mode, unsaved, has_rest }: &Tightened) -> String {
    let sentences = [
        Some(language.say(if *mode == Mode::Strict { "gate-now-strict" } else { "gate-now-safe" }, &[])),
        unsaved.as_ref().map(|error| language.say("gate-mode-unsaved", &[("error", error)])),
        has_rest.then(|| language.say("gate-rest-not-sent", &[])),
        Some(language.say("gate-loosen-on-device", &[])),
    ];
    format!("{MARK} {}", sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

pub fn not_loosened(language: Language) -> String {
    let [refusal, way] =
        ["gate-typing-never-loosens", "gate-loosen-on-device"].map(|id| language.say(id, &[]));
    format!("{MARK} {refusal} {way}")
}
