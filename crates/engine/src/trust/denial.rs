//! What a person has denied, and whether a later step is another route to it.

use std::path::Path;

use super::MAX_DENIALS;
use super::kind::Kind;
use crate::{Action, Call, Effect, EffectKind, Outcome, Part, Reason, Risk, Verdict};

/// One effect of a denied call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Denial {
    pub(super) request: String,
    reason: Reason,
    /// In lower case, since macOS takes a path in any.
    target: Option<String>,
    kind: Option<Kind>,
}

impl Denial {
    /// The effects that the person was asked about.
    pub fn all_of(request: &str, call: &Call, verdict: &Verdict) -> Vec<Self> {
        let whole = verdict.effects.iter().any(|judged| judged.effect.reason == Reason::AgentAsks);
        let asked = verdict.effects.iter().filter(move |judged| whole || judged.outcome == Outcome::Ask);
        let says_nothing = |reason| {
            matches!(reason, Reason::Inspect | Reason::Bookkeeping | Reason::AsksUser | Reason::AgentAsks)
        };
        let effects = asked.map(|judged| &judged.effect).filter(move |effect| !says_nothing(effect.reason));
        let denials = effects.take(MAX_DENIALS).map(|effect| Self {
            request: request.to_owned(),
            reason: effect.reason,
            target: known_target(effect),
            kind: Kind::of(call, effect, verdict.part_of(effect)),
        });
        denials.collect()
    }

    /// `text` is [`text_of`] the call.
    pub(super) fn is_reached(&self, call: &Call, text: &str, effect: &Effect, part: Option<&Part>) -> bool {
        // Looking at a file is no way to change it.
        if reads(effect.reason) && !reads(self.reason) {
            return false;
        }
        let Some(denied) = &self.target else {
            return effect.reason == self.reason || self.is_same_kind(call, effect, part);
        };
        match known_target(effect) {
            Some(target) if target == *denied => true,
            Some(target) if target.starts_with('/') && effect.reason.kind() != EffectKind::Unknown => {
                self.overlaps(Path::new(denied), effect, Path::new(&target))
                    || (writes_text(call) && self.is_in_file(denied, text))
                    || (effect.reason.kind() == EffectKind::Run && names(text, last_name(denied)))
            }
            _ => {
                self.is_same_kind(call, effect, part)
                    || (may_reach_anything(effect) && names(text, last_name(denied)))
            }
        }
    }

    fn is_same_kind(&self, call: &Call, effect: &Effect, part: Option<&Part>) -> bool {
        effect.reason == self.reason && self.kind.is_some() && self.kind == Kind::of(call, effect, part)
    }

    /// Removing a folder reaches what it holds, and a folder can be emptied or read file by file.
    fn overlaps(&self, denied: &Path, effect: &Effect, target: &Path) -> bool {
        let removes = effect.reason.kind() == EffectKind::Delete;
        (removes && denied.starts_with(target))
            || (target.starts_with(denied)
                && (removes || reads(self.reason) || effect.risk() > Risk::Routine))
    }

    /// A script can be written to do it, and a manifest can declare the dependency.
    fn is_in_file(&self, denied: &str, content: &str) -> bool {
        (denied.starts_with('/') || self.reason == Reason::NewDependency) && names(content, denied)
    }
}

/// In lower case: all that the call says, in which a denied target may be named.
pub fn text_of(call: &Call) -> String {
    match &call.action {
        Action::Shell { command: text, .. } | Action::Edit { new: text, .. } => text.to_lowercase(),
        Action::Write { content, .. } => content.to_lowercase(),
        _ => call.input.to_string().to_lowercase(),
    }
}

fn writes_text(call: &Call) -> bool {
    !matches!(call.action, Action::Shell { .. })
}

fn known_target(effect: &Effect) -> Option<String> {
    effect
        .target
        .as_ref()
        .filter(|target| !target.is_empty() && *target != "…")
        .map(|text| text.to_lowercase())
}

fn reads(reason: Reason) -> bool {
    reason.risk() == Risk::Read || reason == Reason::ReadSecret
}

/// Whether the step's own target says too little about what it touches.
fn may_reach_anything(effect: &Effect) -> bool {
    effect.risk() > Risk::Routine || matches!(effect.reason.kind(), EffectKind::Run | EffectKind::Delete)
}

fn last_name(target: &str) -> &str {
    target.rsplit('/').find(|name| !name.is_empty()).unwrap_or(target)
}

/// Whether `name` stands in `text` as a whole word.
fn names(text: &str, name: &str) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins))
}
