//! What can be chosen in answer to a pending request.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use sayso_engine::Question;
use sayso_engine::trust::{Offers, Scope};
use sayso_protocol::link::{Answer, Ask, Card, MAX_EDITS, Reach};
use sayso_protocol::trust::check_trust;

use serde::{Deserialize, Serialize};

use crate::views::{LiveEvent, NewDecision, Request};
use crate::{Error, scopes};

pub struct Live {
    pub request: Request,
    asked_bytes: usize,
    /// Of what followed the card. A gate sends each again whenever its link is made anew.
    part_bytes: HashMap<Discriminant<LiveEvent>, usize>,
    edits: Vec<Edited>,
}

/// An edit that the gate has judged.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edited {
    pub digest: String,
    pub command: String,
    pub card: Card,
}

pub struct Chosen {
    /// The command that is approved in place of the card's.
    pub edited: Option<String>,
    pub scope: Scope,
    /// For the scopes that save rules: those that the card showed.
    pub rules: Option<String>,
}

impl Live {
    pub fn new(request: Request, asked_bytes: usize) -> Self {
        Self { request, asked_bytes, part_bytes: HashMap::new(), edits: Vec::new() }
    }

    /// Counts `part` in place of any earlier one of its kind.
    pub fn count_part(&mut self, part: &LiveEvent, bytes: usize) {
        self.part_bytes.insert(discriminant(part), bytes);
    }

    pub fn bytes(&self) -> usize {
        self.asked_bytes + self.part_bytes.values().sum::<usize>()
    }

    pub fn add_edit(&mut self, edit: Edited) {
        self.edits.retain(|known| known.digest != edit.digest);
        if self.edits.len() >= MAX_EDITS {
            self.edits.remove(0);
        }
        self.edits.push(edit);
    }

    /// The card of the edit that `digest` names.
    pub fn edited(&self, digest: &str) -> Option<&Card> {
        self.edits.iter().find(|edit| edit.digest == digest).map(|edit| &edit.card)
    }

    /// Checks that `decision` fits this request.
    pub fn check(&self, decision: &NewDecision) -> Result<Chosen, Error> {
        let Ask { digest, card, .. } = &self.request.ask;
        let approves = decision.answer == Answer::Approve;
        let wanted = match &card.question {
            Some(Question::Choices { choices }) if approves => choices.len(),
            _ => 0,
        };
        if decision.answers.len() != wanted || decision.answers.iter().any(|answer| answer.trim().is_empty())
        {
            return Err(Error::Invalid(match wanted {
                0 => "Answers go only with the approval of a question.".into(),
                _ => format!("This is a question. Give one answer for each of its {wanted} part(s)."),
            }));
        }
        let edit = match decision.digest == *digest {
            true => None,
            false => Some(
                self.edits.iter().find(|edit| edit.digest == decision.digest).ok_or(Error::WrongDigest)?,
            ),
        };
        self.check_siblings(&decision.reach)?;
        let offers = &edit.map_or(card, |edit| &edit.card).offers;
        let scope = scope(&decision.reach, approves, offers).map_err(Error::Invalid)?;
        let rules = scopes::rules(offers, scope);
        Ok(Chosen { edited: edit.filter(|_| approves).map(|edit| edit.command.clone()), scope, rules })
    }

    fn check_siblings(&self, Reach { siblings, left_out, .. }: &Reach) -> Result<(), Error> {
        let is_shown = |digest: &String| self.request.siblings.iter().any(|shown| shown.digest == *digest);
        if !siblings.iter().chain(left_out).all(is_shown) {
            Err(Error::WrongDigest)
        } else if siblings.iter().any(|digest| left_out.contains(digest)) {
            Err(Error::Invalid("A call cannot be both approved and left out.".into()))
        } else {
            Ok(())
        }
    }
}

fn scope(reach: &Reach, approves: bool, offers: &Offers) -> Result<Scope, String> {
    let scope = reach.scope.unwrap_or(if approves { offers.usual() } else { Scope::Once });
    match (scope, reach.seconds) {
        _ if !approves && scope != Scope::Once => return Err("A scope goes only with an approval.".into()),
        _ if !offers.has(scope) => {
            return Err(
                "This request does not offer that scope. No grant beats an ask rule, a denial, or the modes \
                safe and strict, and little that is critical can be trusted ahead."
                    .into(),
            );
        }
        (Scope::Time, seconds) => check_trust(seconds.unwrap_or(0))?,
        (_, Some(_)) => return Err("Seconds go only with the scope `time`.".into()),
        (_, None) => {}
    }
    Ok(match scope {
        Scope::Once | Scope::Batch if approves && !reach.siblings.is_empty() => Scope::Batch,
        Scope::Batch => Scope::Once,
        scope => scope,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views::Standing;

    #[test]
    fn a_part_that_is_sent_again_counts_once() {
        let (id, card) = (String::new, crate::practice::card());
        let ask = Ask { id: id(), digest: id(), created_at: 0, deadline: 0, card };
        let mut live = Live::new(Request::new(ask, Standing::pending(), None), 1);
        let preview = LiveEvent::Preview { id: id(), preview: Default::default() };
        let siblings = LiveEvent::Siblings { id: id(), siblings: Vec::new() };
        for (part, bytes, total) in [(&preview, 10, 11), (&siblings, 100, 111), (&preview, 20, 121)] {
            live.count_part(part, bytes);
            assert_eq!(live.bytes(), total);
        }
    }
}
