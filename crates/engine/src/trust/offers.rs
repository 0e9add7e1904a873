//! How far an approval can reach, and what each reach would let through.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::kind::{Kind, is_local};
use crate::learning::narrow_rules;
use crate::policy::Rule;
use crate::{Call, Decider, Effect, EffectKind, Judged, Mode, Outcome, Part, Risk, Surroundings, Verdict};

/// A call of more kinds than this is too much to take in, so it can only be approved once.
const MAX_KINDS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Once,
    /// The exact calls that were shown together, each once.
    Batch,
    /// This kind of step, for this task.
    Kind,
    Task,
    /// Chosen effects in one session, for a time.
    Time,
    /// Always, by a rule for this project.
    Project,
    /// Always, by a rule.
    Everywhere,
}

/// What a grant lets through.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Cover {
    /// Every sensitive step with one of these effects, unless it changes something remote, calls an MCP
    /// tool or leaves the agent's sandbox.
    pub effects: Vec<EffectKind>,
    /// And the steps of these kinds.
    pub kinds: Vec<Kind>,
}

impl Cover {
    /// The effects that a sensitive step on this machine can have.
    pub const LOCAL: [EffectKind; 7] = {
        use EffectKind::*;
        [Write, Run, Git, Install, Network, System, Unknown]
    };

    pub fn clears(&self, call: &Call, effect: &Effect, part: Option<&Part>) -> bool {
        (self.effects.contains(&effect.reason.kind()) && is_local(call, effect, part))
            || Kind::of(call, effect, part).is_some_and(|kind| self.kinds.contains(&kind))
    }

    fn is_empty(&self) -> bool {
        self.effects.is_empty() && self.kinds.is_empty()
    }
}

/// The scopes beyond `once` that a card offers. One that is absent cannot be chosen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Offers {
    #[schema(required)]
    pub kind: Option<Cover>,
    #[schema(required)]
    pub task: Option<Cover>,
    #[schema(required)]
    pub time: Option<Cover>,
    /// The rules that would be saved, as the policy file would have them.
    #[schema(required)]
    pub project: Option<String>,
    #[schema(required)]
    pub everywhere: Option<String>,
    /// The user's setting: an approval that names no scope covers the task.
    pub task_by_default: bool,
}

impl Offers {
    pub fn of(call: &Call, verdict: &Verdict, around: &Surroundings) -> Self {
        let project = around.project.as_deref();
        let written = |rules: Vec<Rule>| {
            let tables: Vec<_> = rules.iter().map(table).collect();
            (!tables.is_empty()).then(|| tables.join("\n"))
        };
        let rules = Self {
            project: project.and_then(|project| written(narrow_rules(call, verdict, around, Some(project)))),
            everywhere: written(narrow_rules(call, verdict, around, None)),
            ..Self::default()
        };
        let grantable: Vec<_> = verdict.effects.iter().filter(|judged| may_be_granted(judged)).collect();
        let (mut named, mut timed) = (Cover::default(), Cover::default());
        for Judged { effect, .. } in &grantable {
            let part = verdict.part_of(effect);
            let kind = Kind::of(call, effect, part);
            if is_local(call, effect, part) {
                add(&mut timed.effects, Some(effect.reason.kind()));
            } else if effect.risk() < Risk::Critical {
                add(&mut timed.kinds, kind.clone());
            }
            add(&mut named.kinds, kind);
            if named.kinds.len() > MAX_KINDS {
                named = Cover::default();
                timed.kinds.clear();
                break;
            }
        }
        let task = Cover { effects: Cover::LOCAL.into(), kinds: timed.kinds.clone() };
        let offer = |cover: Cover| (!cover.is_empty()).then_some(cover);
        Self {
            kind: offer(named),
            task: (!grantable.is_empty()).then_some(task),
            time: offer(timed),
            ..rules
        }
    }

    /// What the grant of `scope` would let through, if that scope is a grant on offer.
    pub fn cover(&self, scope: Scope) -> Option<&Cover> {
        match scope {
            Scope::Kind => self.kind.as_ref(),
            Scope::Task => self.task.as_ref(),
            Scope::Time => self.time.as_ref(),
            Scope::Once | Scope::Batch | Scope::Project | Scope::Everywhere => None,
        }
    }

    pub fn has(&self, scope: Scope) -> bool {
        match scope {
            Scope::Once | Scope::Batch => true,
            Scope::Project => self.project.is_some(),
            Scope::Everywhere => self.everywhere.is_some(),
            Scope::Kind | Scope::Task | Scope::Time => self.cover(scope).is_some(),
        }
    }

    /// The scope of an approval that names none.
    pub fn usual(&self) -> Scope {
        if self.task_by_default && self.task.is_some() { Scope::Task } else { Scope::Once }
    }
}

/// A grant beats no rule, and does nothing in `safe` and `strict`.
pub(super) fn may_be_granted(judged: &Judged) -> bool {
    judged.outcome == Outcome::Ask && matches!(judged.by, Decider::Mode { mode } if mode >= Mode::Normal)
}

fn table(rule: &Rule) -> String {
    format!("[[rule]]\noutcome = \"{}\"\n{}\n", rule.outcome.name(), rule.when.lines())
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: Option<T>) {
    let new = item.filter(|item| !list.contains(item));
    list.extend(new);
}
