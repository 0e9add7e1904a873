//! One session's task, and the trust that is bound to it.

use std::sync::Arc;

use sayso_agents::Turn;
use sayso_engine::Call;
use sayso_engine::mask::mask;
use sayso_engine::trust::{Cover, Kind, Moment, Scope, Term, Trust};
use sayso_protocol::trust::{GrantShown, Period};

use crate::card;
use crate::release::Shown;

/// The answer that a person gave to a call before the agent made it.
pub struct Foreseen {
    /// The request that it was shown with.
    pub request: String,
    pub shown: Arc<Shown>,
    pub term: Term,
    /// For a call that was left out: the guidance, if any.
    pub refusal: Option<Option<String>>,
}

#[derive(Default)]
pub struct Trusted {
    pub trust: Trust,
    pub foreseen: Vec<Foreseen>,
    /// Counts tasks, so that the answer to a call of one task cannot reach into the next.
    task: u64,
    /// The agent's own name for the task, where it has one.
    task_name: Option<String>,
}

impl Trusted {
    pub fn task(&self) -> u64 {
        self.task
    }

    pub fn end_task(&mut self) {
        self.task += 1;
        self.trust.end_task();
        self.foreseen.clear();
    }

    /// Notices a new task whose prompt the gate never heard of. A subagent may name tasks in its own way.
    pub fn follow(&mut self, Turn { task, subagent }: &Turn) {
        if subagent.is_none() && task.is_some() && *task != self.task_name {
            self.task_name.clone_from(task);
            self.end_task();
        }
    }

    /// Ends the grant of this id, or all. Says whether there was one.
    pub fn revoke(&mut self, id: Option<&str>) -> bool {
        let is_named = |grant: &str| id.is_none_or(|id| id == grant);
        let batch = self.foreseen.extract_if(.., |call| call.refusal.is_none() && is_named(&call.request));
        (batch.count() > 0) | self.trust.revoke(|grant| is_named(&grant.id))
    }

    /// Takes out the answer that was given to exactly this call, so that it is spent once.
    pub fn take_foreseen(&mut self, turn: &Turn, call: &Call, now: Moment) -> Option<Foreseen> {
        self.foreseen.retain(|known| known.term.holds(now));
        let is_same = |known: &Foreseen| {
            let case = &known.shown.case;
            case.source.turn.subagent == turn.subagent && case.proposal.call == *call
        };
        Some(self.foreseen.remove(self.foreseen.iter().position(is_same)?))
    }

    pub fn shown(&mut self, now: Moment) -> Vec<GrantShown> {
        let show = |id: &str, scope, cover, term: Term| GrantShown {
            id: id.to_owned(),
            scope,
            cover,
            calls: Vec::new(),
            period: Period { since: term.since.wall, until: term.until() },
        };
        let grants = self.trust.grants(now).iter();
        let mut shown: Vec<_> =
            grants.map(|grant| show(&grant.id, grant.scope, masked(&grant.cover), grant.term)).collect();
        self.foreseen.retain(|known| known.term.holds(now));
        let approved: Vec<_> = self.foreseen.iter().filter(|call| call.refusal.is_none()).collect();
        for batch in approved.chunk_by(|a, b| a.request == b.request) {
            let calls =
                batch.iter().map(|call| card::masked(call.shown.case.proposal.call.subject())).collect();
            shown.push(GrantShown {
                calls,
                ..show(&batch[0].request, Scope::Batch, Cover::default(), batch[0].term)
            });
        }
        shown
    }
}

fn masked(cover: &Cover) -> Cover {
    let mut cover = cover.clone();
    for kind in &mut cover.kinds {
        if let Kind::Remote { command, .. } = kind {
            *command = mask(command).into_owned();
        }
    }
    cover
}
