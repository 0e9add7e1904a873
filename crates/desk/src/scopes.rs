//! What an approval would let through, in plain words, for the terminal and for chats.

use jiff::{Span, SpanRelativeTo};
use sayso_engine::trust::{Cover, Kind, Offers, Scope};
use sayso_engine::{Decider, EffectKind, Risk};
use sayso_protocol::link::Card;
use sayso_protocol::words::Language;
use serde::Serialize;

/// The scopes that reach beyond one call, in the order in which they are offered.
pub const OFFERED: [Scope; 5] = [Scope::Task, Scope::Kind, Scope::Time, Scope::Project, Scope::Everywhere];

pub struct Described {
    pub title: String,
    /// What a grant lets through. These hold the agent's text.
    pub steps: Vec<String>,
    /// What still asks, and when it ends.
    pub limits: String,
    /// The rules that would be saved.
    pub rules: Option<String>,
}

pub fn describe(language: Language, offers: &Offers, scope: Scope) -> Described {
    Described {
        title: title(language, scope),
        steps: offers.cover(scope).map(|cover| steps(language, cover)).unwrap_or_default(),
        limits: language.say(&format!("trust-ends-{}", name(scope)), &[]),
        rules: rules(offers, scope),
    }
}

/// The rules that an approval for `scope` saves.
pub(crate) fn rules(offers: &Offers, scope: Scope) -> Option<String> {
    match scope {
        Scope::Project => offers.project.clone(),
        Scope::Everywhere => offers.everywhere.clone(),
        _ => None,
    }
}

pub fn title(language: Language, scope: Scope) -> String {
    language.say(&format!("trust-scope-{}", name(scope)), &[])
}

pub fn steps(language: Language, Cover { effects, kinds }: &Cover) -> Vec<String> {
    let effects = if Cover::LOCAL.iter().all(|effect| effects.contains(effect)) {
        vec![language.say("trust-local", &[])]
    } else {
        effects.iter().map(|effect| effect_step(language, *effect)).collect()
    };
    effects.into_iter().chain(kinds.iter().map(|kind| kind_step(language, kind))).collect()
}

pub fn effect_step(language: Language, effect: EffectKind) -> String {
    language.say(&format!("trust-effect-{}", name(effect)), &[])
}

fn kind_step(language: Language, kind: &Kind) -> String {
    let named = |id, name: &str| language.say(id, &[("name", name)]);
    match kind {
        Kind::Program { name } => named("trust-kind-program", name),
        Kind::Tool { server: None, name } => named("trust-kind-tool", name),
        Kind::Tool { server: Some(server), name } => named("trust-kind-tool", &format!("{server}/{name}")),
        Kind::File { path, changes, critical } => {
            let step = named(if *changes { "trust-kind-change" } else { "trust-kind-read" }, path);
            if *critical { language.say("trust-kind-critical", &[("step", &step)]) } else { step }
        }
        Kind::Site { host } => named("trust-kind-site", host),
        Kind::Remote { command, folder, .. } => {
            language.say("trust-kind-remote", &[("name", command), ("folder", folder)])
        }
        Kind::Sandbox => language.say("trust-kind-sandbox", &[]),
    }
}

/// The word by which the API knows a scope or an effect.
pub fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).and_then(serde_json::from_value).unwrap_or_default()
}

/// Whether the call reaches what a person denied earlier in its task.
pub fn is_held_denial(card: &Card) -> bool {
    card.causes.iter().any(|cause| matches!(cause.by, Some(Decider::Denied { .. })))
}

/// Such a call is never approved as one of many, unless the person singles it out.
pub fn needs_own_look(card: &Card) -> bool {
    card.risk == Risk::Critical || card.question.is_some() || is_held_denial(card)
}

/// The length of a time such as `15m`, `1h30m` or `2d`. The error is for the person.
pub fn seconds(text: &str) -> Result<u32, String> {
    let span = text.trim().to_lowercase().parse::<Span>();
    let time = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    (time.ok().and_then(|time| u32::try_from(time.as_secs()).ok()).filter(|seconds| *seconds > 0))
        .ok_or_else(|| format!("`{text}` is not a length of time; write it like 15m, 8h or 2d"))
}
