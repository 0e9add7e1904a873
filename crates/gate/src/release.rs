//! What a person was shown, and the checks between their yes and the call.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, OnceLock};

use sayso_agents::{Amendment, Stage};
use sayso_engine::policy::Terms;
use sayso_engine::trust::Offers;
use sayso_engine::{Action, Outcome, Reason, Risk, Verdict};
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;
use sayso_protocol::link::{Card, Cause, Edit, Withdrawal};
use sayso_protocol::preview::Preview;

use crate::case::Case;
use crate::messages::Message;
use crate::{Gate, card, previews, proposals};

/// One form of a waiting call: as the agent proposed it or as a person edited it. Or a sibling of it.
pub struct Shown {
    pub case: Arc<Case>,
    pub digest: String,
    pub offers: Offers,
    pub space: String,
    pub is_edited: bool,
    /// Set once it has been sent.
    pub preview: OnceLock<Preview>,
}

/// A person's yes to the effects that they were shown. It cannot be copied.
pub struct Approval {
    deadline: Millis,
    shown: HashSet<(Reason, Option<String>)>,
    terms: Vec<Terms>,
}

impl Shown {
    /// Also returns the card that `digest` is of.
    pub fn new(gate: &Gate, case: Case, offers: Offers, is_edited: bool) -> io::Result<(Self, Card)> {
        let card = card::for_person(gate, &case, offers.clone());
        let digest = ids::digest(&card)?;
        Ok((
            Self {
                case: Arc::new(case),
                digest,
                offers,
                space: card.space.clone(),
                is_edited,
                preview: OnceLock::new(),
            },
            card,
        ))
    }

    pub fn fresh_preview(&self, gate: &Gate) -> Preview {
        previews::preview(&gate.rulebook, &self.case.proposal.call, &self.case.source.surroundings)
    }

    /// `card` with a preview, which from now on counts as shown.
    pub fn with_preview(&self, gate: &Gate, card: Card) -> Edit {
        let preview = self.preview.get_or_init(|| self.fresh_preview(gate)).clone();
        Edit { digest: self.digest.clone(), card, preview }
    }

    /// This call with another command, judged and previewed. The error is for the person.
    pub fn edited(&self, gate: &Gate, command: String) -> Result<(Self, Edit), String> {
        let mut case = Case::clone(&self.case);
        if case.proposal.stage == Stage::Permission && case.source.agent.hands_over_prompt() {
            let title = case.source.agent.title();
            return Err(format!(
                "{title} cannot change a command at this point. Deny it with a message instead."
            ));
        }
        let input = case.source.agent.amended(&case.proposal, Amendment::Command(command.clone()));
        let Action::Shell { command: proposed, .. } = &mut case.proposal.call.action else {
            return Err("Only a shell command can be edited.".into());
        };
        (*proposed, case.proposal.call.input) = (command, input);
        case.verdict = gate.judge(&case.source, &case.proposal.call);
        if let Some(Cause { why, rule, .. }) =
            case.verdict.cause().filter(|cause| cause.outcome == Outcome::Deny).map(Cause::from)
        {
            let by = rule.map(|rule| format!(" by the rule {rule}")).unwrap_or_default();
            return Err(format!("That command is denied{by}: {why}"));
        }
        let offers = gate.offers(&case);
        let (edited, card) = Self::new(gate, case, offers, true).map_err(|error| error.to_string())?;
        let edit = edited.with_preview(gate, card);
        Ok((edited, edit))
    }

    /// Judges the call again, since the policy and the disk may have changed while it waited.
    pub fn release(&self, gate: &Gate, deadline: Millis) -> Result<Approval, Message> {
        let Case { proposal, source, verdict, .. } = &*self.case;
        if self.preview.get().is_some_and(|shown| !previews::still_holds(shown, &self.fresh_preview(gate))) {
            return Err(Message::Changed);
        }
        if self.case.space(gate) != self.space {
            return Err(Message::Changed);
        }
        let approval = Approval::of(verdict, deadline);
        approval.still_holds(&gate.judge(source, &proposal.call))?;
        if self.is_edited {
            let mut asked = Case::clone(&self.case);
            asked.verdict.outcome = Outcome::Ask;
            proposals::journal(gate, &asked)?;
        }
        Ok(approval)
    }
}

impl Approval {
    pub fn of(verdict: &Verdict, deadline: Millis) -> Self {
        let shown = verdict.effects.iter().map(|judged| (judged.effect.reason, judged.effect.target.clone()));
        Self { deadline, shown: shown.collect(), terms: verdict.terms.clone() }
    }

    /// Checks the approval against the clock and against a fresh verdict.
    pub fn still_holds(&self, fresh: &Verdict) -> Result<(), Message> {
        let mut risky =
            fresh.effects.iter().map(|judged| &judged.effect).filter(|effect| effect.risk() > Risk::Routine);
        if clock::now() >= self.deadline {
            Err(Message::Withdrawn(Withdrawal::Expired))
        } else if fresh.outcome == Outcome::Deny {
            Err(Message::forbidden(fresh))
        } else if fresh.terms.iter().any(|terms| !self.terms.contains(terms))
            || risky.any(|effect| !self.shown.contains(&(effect.reason, effect.target.clone())))
        {
            Err(Message::Changed)
        } else {
            Ok(())
        }
    }
}
