//! A person's answer. The database settles the request, in one statement, so the first answer wins.

use sayso_engine::Risk;
use sayso_engine::mask::mask;
use sayso_engine::policy::Terms;
use sayso_engine::trust::Scope;
use sayso_protocol::clock;
use sayso_protocol::link::{Answer, Decision, Down, Reach, Withdrawal};

use crate::choices::{Chosen, Live};
use crate::store::Settlement;
use crate::team::Caller;
use crate::team::views::{Barred, Role};
use crate::views::{NewDecision, Request, State};
use crate::{Desk, Error};

const MAX_MESSAGE_CHARACTERS: usize = 8000;

/// What deciding needs to know of a pending request.
struct Matter {
    chosen: Result<Chosen, Error>,
    /// The decision's, with secrets masked.
    message: Option<String>,
    answers: Vec<String>,
    gate: String,
    space: String,
    owner: String,
    deadline: i64,
    terms: Vec<Terms>,
    barred: Option<Barred>,
    needs_passkey: bool,
}

impl Desk {
    /// An approval that is one of several leaves the request pending.
    pub(crate) async fn decide(
        &self,
        caller: &Caller,
        id: &str,
        decision: NewDecision,
    ) -> Result<Request, Error> {
        let request = self.take_decision(caller, id, decision).await?;
        caller.view(request).ok_or(Error::NotFound("request"))
    }

    async fn take_decision(
        &self,
        caller: &Caller,
        id: &str,
        decision: NewDecision,
    ) -> Result<Request, Error> {
        let matter = self.while_pending(caller, id, |live| self.matter(caller, live, &decision)).await?;
        let NewDecision { digest, answer, message, answers, reach } = decision;
        let (Chosen { edited, scope, rules }, message) = (matter.chosen?, checked_message(answer, message)?);
        let at = clock::now();
        if at >= matter.deadline {
            self.withdraw(&matter.gate, &[(id.to_owned(), Withdrawal::Expired)]).await?;
            return Err(self.too_late(caller, id).await);
        }
        if let (Answer::Approve, Some(barred @ (Barred::OwnRequest | Barred::NotNamed))) =
            (answer, matter.barred)
        {
            return Err(Error::Barred(barred));
        }
        if answer == Answer::Approve && matter.needs_passkey {
            caller.require_passkey()?;
        }
        if scope == Scope::Time {
            self.guard_looser(caller, |space| space == matter.space).await?;
        }
        if answer == Answer::Approve && !matter.terms.is_empty() {
            let is_new = self.store.vote(id, caller.name(), &caller.device.id, at).await?;
            if !self.has_quorum(id, &matter.space, &matter.owner, &matter.terms).await? {
                return if is_new {
                    self.changed(id).await
                } else {
                    Err(Error::Barred(Barred::AlreadyApproved))
                };
            }
        }
        if let Some(rules) = rules {
            // First, so that a policy that cannot be changed is an error and not a silent "once".
            self.require(caller, Role::Admin, &matter.space).await?;
            self.add_offered_rules(&Caller { space: matter.space, ..caller.clone() }, &rules).await?;
        }
        let decision = Decision { id: id.to_owned(), digest, answer, message, answers, reach };
        let kept = Decision {
            message: matter.message.filter(|_| decision.message.is_some()),
            answers: matter.answers,
            ..decision.clone()
        };
        let answered = (!kept.answers.is_empty()).then(|| kept.answers.join("\n").replace('\0', ""));
        let (said, edited) = (kept.message.clone().or(answered), edited.as_deref().map(mask));
        let settlement = Settlement {
            state: if answer == Answer::Approve { State::Approved } else { State::Denied },
            at,
            device: Some(&caller.device.id),
            message: said.as_deref(),
            edited: edited.as_deref(),
            scope: Some(scope).filter(|scope| *scope != Scope::Once),
            // Only a link over the network can lose it.
            decision: self.is_shared().then_some(&kept),
        };
        // On disk before the agent wakes: a crash must not leave an action with no decision behind it.
        if !self.store.settle(id, &settlement).await? {
            return Err(self.too_late(caller, id).await);
        }
        self.count(|meters| if answer == Answer::Approve { &meters.approvals } else { &meters.denials }, 1);
        self.forget(id);
        self.send_down(&matter.gate, Down::Decision(decision));
        self.changed(id).await
    }

    fn matter(&self, caller: &Caller, live: &Live, decision: &NewDecision) -> Matter {
        let Request { ask, origin, siblings, .. } = &live.request;
        let own =
            (decision.answer == Answer::Approve).then(|| live.edited(&decision.digest).unwrap_or(&ask.card));
        let batch = siblings.iter().filter(|sibling| decision.reach.siblings.contains(&sibling.digest));
        let (mut message, mut answers) = (decision.message.clone(), decision.answers.clone());
        ask.card.mask_reply(&mut message, &mut answers);
        Matter {
            chosen: live.check(decision),
            message,
            answers,
            gate: live.request.gate().to_owned(),
            space: ask.card.space.clone(),
            owner: origin.as_ref().map(|origin| origin.owner.clone()).unwrap_or_default(),
            deadline: ask.deadline,
            terms: ask.card.terms.clone(),
            barred: caller.barred(&live.request),
            needs_passkey: own
                .into_iter()
                .chain(batch.map(|sibling| &sibling.card))
                .any(|card| self.needs_passkey(card)),
        }
    }

    /// Whether every rule has its approvers, among those who still may approve.
    async fn has_quorum(&self, id: &str, space: &str, owner: &str, terms: &[Terms]) -> Result<bool, Error> {
        let mut voters = self.store.voters(id).await?;
        if self.is_shared() {
            let members = self.store.members(space).await?;
            voters.retain(|voter| {
                members.iter().any(|member| member.name == *voter && member.role >= Role::Approver)
            });
        }
        Ok(terms
            .iter()
            .all(|terms| voters.iter().filter(|voter| terms.admits(voter, owner)).count() >= terms.needed()))
    }

    /// A revoked device may have been in the wrong hands, and a removed member's name may go to someone else.
    pub(crate) async fn void_votes(&self) -> Result<(), Error> {
        for id in self.store.void_votes().await? {
            self.changed(&id).await?;
        }
        Ok(())
    }

    /// Approves what was already waiting when a grant was given, in the name of the device that gave it.
    pub(crate) async fn approve_covered(&self, gate: &str, by: &str, ids: &[String]) -> Result<(), Error> {
        let Some(device) = self.store.granting_device(by).await? else { return Ok(()) };
        let (Ok(caller), granting) = (self.caller_on(&device).await, self.stored(by).await?) else {
            return Ok(());
        };
        // A gate makes a grant, and so reports what it covers, by the deadline of the request that gave it.
        let is_fresh = granting.gate() == gate && clock::now() < granting.ask.deadline;
        for id in ids.iter().filter(|_| is_fresh) {
            let digest = self.with_live(id, |Live { request, .. }| {
                let (card, granted) = (&request.ask.card, &granting.ask.card);
                let is_alike = (&card.agent, &card.session, &card.space)
                    == (&granted.agent, &granted.session, &granted.space);
                // A gate's word is no vote, and approves nothing critical.
                (is_alike && request.gate() == gate && card.terms.is_empty() && card.risk < Risk::Critical)
                    .then(|| request.ask.digest.clone())
            });
            if let Some(digest) = digest.flatten() {
                let reach = Reach { scope: Some(Scope::Once), ..Reach::default() };
                let decision = NewDecision {
                    digest,
                    answer: Answer::Approve,
                    message: None,
                    answers: Vec::new(),
                    reach,
                };
                // Another answer may have come first.
                self.take_decision(&caller, id, decision).await.ok();
            }
        }
        Ok(())
    }
}

fn checked_message(answer: Answer, message: Option<String>) -> Result<Option<String>, Error> {
    let Some(message) = message.filter(|message| !message.trim().is_empty()) else { return Ok(None) };
    if answer == Answer::Approve {
        Err(Error::Invalid("A message goes only with a denial.".into()))
    } else if message.chars().count() > MAX_MESSAGE_CHARACTERS {
        Err(Error::Invalid(format!("The message is longer than {MAX_MESSAGE_CHARACTERS} characters.")))
    } else if message.contains('\0') {
        Err(Error::Invalid("The message holds a NUL character.".into()))
    } else {
        Ok(Some(message))
    }
}
