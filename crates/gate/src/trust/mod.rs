//! What people have said beyond the policy and beyond one call: modes, grants, batches and denials that hold.

pub mod batches;
mod controls;
mod session;
#[cfg(test)]
mod tests;

use std::io;

use sayso_engine::trust::{Cover, Denial, Grant, Moment, Offers, Scope, Term};
use sayso_engine::{Call, Decider, Outcome, Verdict};
use sayso_protocol::ids;
use sayso_protocol::link::Up;
use sayso_protocol::relay;
use sayso_protocol::trust::{Control, SessionName};

pub use self::controls::Controls;
pub use self::session::{Foreseen, Trusted};
use crate::case::{Case, Source};
use crate::sessions::SessionKey;
use crate::{Gate, lock, proposals};

/// What the answer to one request means for the rest of its task.
pub struct Aftermath {
    request: String,
    task: u64,
    /// What an approval at the agent's own prompt grants, by the user's setting.
    usual: Option<Cover>,
    denials: Vec<Denial>,
}

impl Aftermath {
    pub fn of(Case { id, source, proposal, verdict }: &Case, offers: &Offers) -> Self {
        Self {
            request: id.clone(),
            task: source.task,
            usual: offers.cover(offers.usual()).cloned(),
            denials: Denial::all_of(id, &proposal.call, verdict),
        }
    }
}

impl Gate {
    pub(crate) fn now(&self) -> Moment {
        (self.settings.clock)()
    }

    /// The verdict of the policy and of all that people have said about the session.
    pub(crate) fn judge(&self, source: &Source, call: &Call) -> Verdict {
        let departure = lock(&self.controls).departure(&source.session, self.now());
        let verdict = self.rulebook.judge_in(departure, call, &source.surroundings);
        match lock(&self.sessions).trusted(&source.session) {
            Some(trusted) => trusted.trust.apply(call, verdict, self.now()),
            None => verdict,
        }
    }

    pub(crate) fn offers(&self, Case { source, proposal, verdict, .. }: &Case) -> Offers {
        let offers = Offers::of(&proposal.call, verdict, &source.surroundings);
        // A relay has no turns, so nothing would end a task there.
        if source.session.0 == relay::AGENT {
            return Offers { kind: None, task: None, ..offers };
        }
        Offers { task_by_default: self.settings.approval_covers_task && offers.task.is_some(), ..offers }
    }

    /// Changes the session's trust, unless `task` is over.
    pub(crate) fn during_task(&self, session: &SessionKey, task: u64, change: impl FnOnce(&mut Trusted)) {
        if let Some(trusted) = lock(&self.sessions).trusted(session).filter(|trusted| trusted.task() == task)
        {
            change(trusted);
        }
    }

    /// Makes the grant that the approval of `case` names.
    pub(crate) fn grant(&self, case: &Case, scope: Scope, cover: Cover, seconds: Option<u32>) {
        let Source { session, task, .. } = &case.source;
        let grant = Grant { id: case.id.clone(), scope, cover, term: self.term(seconds) };
        if scope != Scope::Time {
            self.during_task(session, *task, |trusted| trusted.trust.grant(grant));
        } else if let Some(trusted) = lock(&self.sessions).trusted(session) {
            trusted.trust.grant(grant);
        }
        self.report_covered(case);
    }

    /// The session's other waiting calls that the new grant covers. The desk settles them, so the first answer still wins.
    fn report_covered(&self, granting: &Case) {
        let mut ids = Vec::new();
        for waiting in self.holds.of_session(&granting.source.session) {
            let mut case = Case::clone(&waiting.case);
            case.verdict = self.judge(&case.source, &case.proposal.call);
            let is_cleared = case.verdict.outcome == Outcome::Allow
                && case.verdict.cause().is_some_and(
                    |cause| matches!(&cause.by, Decider::Grant { id, .. } if *id == granting.id),
                );
            // The agent's own settings asked about it, which no grant answers.
            let may_be_granted = waiting.offers.task.is_some() || waiting.offers.time.is_some();
            if is_cleared && may_be_granted && case.proposal.question.is_none() {
                case.verdict.outcome = Outcome::Ask;
                ids.extend(proposals::journal(self, &case).is_ok().then_some(case.id));
            }
        }
        if !ids.is_empty() {
            self.up.send(Up::Covered { by: granting.id.clone(), ids }).ok();
        }
    }

    pub(crate) fn hold_denial(&self, session: &SessionKey, Aftermath { task, denials, .. }: Aftermath) {
        self.during_task(session, task, |trusted| trusted.trust.deny(denials));
    }

    /// The user has answered at the agent's own prompt.
    pub(crate) fn answered_at_terminal(&self, session: &SessionKey, aftermath: Aftermath, ran: bool) {
        if !ran {
            self.hold_denial(session, aftermath);
        } else if let Some(cover) = aftermath.usual {
            let grant = Grant { id: aftermath.request, scope: Scope::Task, cover, term: self.term(None) };
            self.during_task(session, aftermath.task, |trusted| trusted.trust.grant(grant));
        }
    }

    /// From now, for `seconds` or else as long as a task's trust may last.
    pub(crate) fn term(&self, seconds: Option<u32>) -> Term {
        Term { since: self.now(), millis: seconds.map_or(sayso_engine::trust::LONGEST_TASK, millis) }
    }

    /// The error is for the person.
    pub(crate) fn control(&self, control: Control) -> Result<(), String> {
        control.check()?;
        let (now, controls) = (self.now(), || lock(&self.controls));
        let saved = match control {
            Control::Mode { session, mode, seconds } => {
                let session = self.known(session)?;
                controls().choose(session.as_ref(), Some(mode), seconds.map(millis), now)
            }
            Control::EndMode { session } => {
                let session = self.known(session)?;
                controls().choose(session.as_ref(), None, None, now)
            }
            Control::Grant { session, effects, seconds } => {
                let (session, id) = (self.known(session)?, ids::new_id().map_err(|error| error.to_string())?);
                let cover = Cover { effects, kinds: Vec::new() };
                let grant = Grant { id, scope: Scope::Time, cover, term: self.term(Some(seconds)) };
                let mut sessions = lock(&self.sessions);
                let given =
                    sessions.all_trusted(session.as_ref()).map(|trusted| trusted.trust.grant(grant.clone()));
                return if given.count() > 0 { Ok(()) } else { Err("No such session is running.".into()) };
            }
            Control::Revoke { session, grant } => {
                let session = self.known(session)?;
                let mut sessions = lock(&self.sessions);
                let ended =
                    sessions.all_trusted(session.as_ref()).map(|trusted| trusted.revoke(grant.as_deref()));
                let found = ended.filter(|ended| *ended).count() > 0 || grant.is_none();
                return if found { Ok(()) } else { Err("No such grant is in force.".into()) };
            }
            Control::Away { seconds } => controls().go_away(millis(seconds), now),
            Control::Back {} => controls().come_back(now),
            Control::DigestRead {} => controls().forget_digest(now),
            Control::Pause { seconds } => {
                controls().pause(Some(self.term(Some(seconds))));
                controls().come_back(now)
            }
            Control::Resume {} => {
                controls().pause(None);
                Ok(())
            }
        };
        saved.map_err(|error: io::Error| format!("It is in force, but will not survive a restart: {error}."))
    }

    fn known(&self, name: Option<SessionName>) -> Result<Option<SessionKey>, String> {
        let find = |SessionName { agent, id }| lock(&self.sessions).find(&agent, &id);
        name.map(|name| find(name).ok_or_else(|| "The gate knows no such session.".to_owned())).transpose()
    }
}

fn millis(seconds: u32) -> i64 {
    i64::from(seconds) * 1000
}
