//! What a policy makes of a call's effects.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::policy::Terms;
use crate::trust::Scope;
use crate::{Effect, Part, Risk};

/// Ordered so that the strictest outcome is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Allow,
    Ask,
    Deny,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// The highest risk that passes unasked. Ordered from tightest to loosest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Strict,
    Safe,
    Normal,
    Open,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Safe => "safe",
            Self::Normal => "normal",
            Self::Open => "open",
        }
    }
}

/// How a session's mode departs from the policy's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Override {
    /// Stands in place of the policy's mode. A server's or a project's tighter one still holds.
    pub mode: Option<Mode>,
    /// Can only tighten.
    pub limit: Option<Mode>,
}

/// What settled one effect.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Decider {
    Mode {
        mode: Mode,
    },
    /// `why` is the note that the rule's author left for the person and the model.
    Rule {
        name: String,
        why: Option<String>,
    },
    /// A promise of Sayso's own, which no policy can lift.
    Sayso,
    Grant {
        id: String,
        scope: Scope,
    },
    /// It reaches what a person denied earlier in the task, in the request of this id.
    Denied {
        request: String,
    },
    /// It would have asked, and the user is away.
    Away,
    /// Sayso is paused, and left it to the agent's own prompts.
    Paused,
}

/// An effect with its outcome.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judged {
    #[serde(flatten)]
    pub effect: Effect,
    pub outcome: Outcome,
    pub by: Decider,
}

/// The answer to a call: the strictest outcome and the highest risk among its effects.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Verdict {
    pub outcome: Outcome,
    pub risk: Risk,
    pub effects: Vec<Judged>,
    #[serde(skip)]
    pub parts: Vec<Part>,
    /// Who must approve, by each rule that says so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Terms>,
    /// The outcome and title of each of the user's rules that matched, whether or not it decided.
    #[serde(skip)]
    pub matched: Vec<(Outcome, String)>,
}

impl Verdict {
    /// With no effects nothing is known, so that asks.
    pub fn of(effects: Vec<Judged>, parts: Vec<Part>) -> Self {
        Self {
            outcome: effects.iter().map(|judged| judged.outcome).max().unwrap_or(Outcome::Ask),
            risk: effects.iter().map(|judged| judged.effect.risk()).max().unwrap_or(Risk::Critical),
            effects,
            parts,
            terms: Vec::new(),
            matched: Vec::new(),
        }
    }

    pub fn part_of(&self, effect: &Effect) -> Option<&Part> {
        self.parts.get(effect.part?)
    }

    /// With another outcome and decider for each effect that `revise` gives one for.
    pub fn revised(mut self, revise: impl Fn(&Judged, Option<&Part>) -> Option<(Outcome, Decider)>) -> Self {
        for judged in &mut self.effects {
            if let Some(revision) = revise(judged, judged.effect.part.and_then(|part| self.parts.get(part))) {
                (judged.outcome, judged.by) = revision;
            }
        }
        Self { terms: self.terms, matched: self.matched, ..Self::of(self.effects, self.parts) }
    }

    /// The effect that best explains the outcome: the first of the strictest and riskiest.
    /// One that a person's grant or denial settled comes before the rest, so that the record names it.
    pub fn cause(&self) -> Option<&Judged> {
        let by_person = |by: &Decider| matches!(by, Decider::Grant { .. } | Decider::Denied { .. });
        self.effects
            .iter()
            .rev()
            .max_by_key(|judged| (judged.outcome, by_person(&judged.by), judged.effect.risk()))
    }
}
