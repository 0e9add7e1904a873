//! What people have said about one session: the grants that clear its steps, and the denials that hold.

mod denial;
mod kind;
mod offers;

pub use self::denial::Denial;
pub use self::kind::Kind;
use self::offers::may_be_granted;
pub use self::offers::{Cover, Offers, Scope};
use crate::{Call, Decider, Outcome, Verdict};

/// How long a task's grants last at most, in milliseconds.
pub const LONGEST_TASK: i64 = 60 * 60 * 1000;
/// Past this many, the oldest grant ends.
const MAX_GRANTS: usize = 100;
/// Past this many, no grant applies for the rest of the task, since a denial would be forgotten.
const MAX_DENIALS: usize = 1000;

/// A time by two clocks, in milliseconds. The wall clock counts sleep, and the steady one cannot be set back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Moment {
    pub wall: i64,
    pub steady: i64,
}

/// A stretch of time that is over as soon as either clock says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term {
    pub since: Moment,
    pub millis: i64,
}

impl Term {
    pub fn holds(self, now: Moment) -> bool {
        [now.wall - self.since.wall, now.steady - self.since.steady]
            .iter()
            .all(|passed| (0..self.millis).contains(passed))
    }

    /// By the wall clock.
    pub fn until(self) -> i64 {
        self.since.wall + self.millis
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    pub id: String,
    pub scope: Scope,
    pub cover: Cover,
    pub term: Term,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trust {
    grants: Vec<Grant>,
    denials: Vec<Denial>,
}

impl Trust {
    pub fn grant(&mut self, mut grant: Grant) {
        if grant.scope != Scope::Time {
            grant.term.millis = grant.term.millis.min(LONGEST_TASK);
        }
        if self.grants.len() >= MAX_GRANTS {
            self.grants.remove(0);
        }
        self.grants.push(grant);
    }

    /// Those in force. One that has been seen to be over never comes back.
    pub fn grants(&mut self, now: Moment) -> &[Grant] {
        self.grants.retain(|grant| grant.term.holds(now));
        &self.grants
    }

    /// Ends the grants that `ends` picks, and says whether there were any.
    pub fn revoke(&mut self, ends: impl Fn(&Grant) -> bool) -> bool {
        self.grants.extract_if(.., |grant| ends(grant)).count() > 0
    }

    pub fn end_task(&mut self) {
        self.revoke(|grant| grant.scope != Scope::Time);
        self.denials.clear();
    }

    pub fn denials(&self) -> &[Denial] {
        &self.denials
    }

    pub fn deny(&mut self, denials: Vec<Denial>) {
        self.denials.extend(denials);
        self.denials.truncate(MAX_DENIALS);
    }

    /// A person has approved a call whose card said that it reaches what they had denied.
    pub fn lift(&mut self, verdict: &Verdict) {
        for judged in &verdict.effects {
            if let Decider::Denied { request } = &judged.by {
                self.denials.retain(|denial| denial.request != *request);
            }
        }
    }

    /// The policy's `verdict`, after the denials and the grants have had their say.
    pub fn apply(&mut self, call: &Call, verdict: Verdict, now: Moment) -> Verdict {
        if self.grants(now).is_empty() && self.denials.is_empty() {
            return verdict;
        }
        let text = if self.denials.is_empty() { String::new() } else { denial::text_of(call) };
        let grants = if self.denials.len() < MAX_DENIALS { self.grants.as_slice() } else { &[] };
        verdict.revised(|judged, part| {
            let effect = &judged.effect;
            // A rule that stops the step stays its cause, so that nothing can clear it later.
            if judged.outcome != Outcome::Allow && !matches!(judged.by, Decider::Mode { .. }) {
                None
            } else if let Some(denial) =
                self.denials.iter().find(|denial| denial.is_reached(call, &text, effect, part))
            {
                Some((Outcome::Ask, Decider::Denied { request: denial.request.clone() }))
            } else {
                let mut clearing = grants.iter().filter(|_| may_be_granted(judged));
                let grant = clearing.find(|grant| grant.cover.clears(call, effect, part))?;
                Some((Outcome::Allow, Decider::Grant { id: grant.id.clone(), scope: grant.scope }))
            }
        })
    }
}
