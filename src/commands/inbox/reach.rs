//! Answers that reach beyond one call: a scope, the calls that follow it, or several marked requests.

use sayso_desk::scopes::needs_own_look;
use sayso_desk::views::{NewDecision, Request};
use sayso_engine::Risk;
use sayso_engine::trust::Scope;
use sayso_protocol::link::{Answer, Edit, Reach};

use super::desk::Order;
use super::input::{Input, Purpose};
use super::state::{State, View};
use crate::card::reach::{ChosenScope, offered, word};

/// In a review, the number of the card's own call. Its siblings follow.
const OWN: usize = 1;

impl State {
    pub fn approve(&mut self, reach: Reach) -> Option<Order> {
        self.send(Answer::Approve, reach, false)
    }

    /// Asks for a confirmation first if anything that would run is critical.
    fn send(&mut self, answer: Answer, reach: Reach, has_critical_sibling: bool) -> Option<Order> {
        if has_critical_sibling || (answer == Answer::Approve && self.card()?.risk == Risk::Critical) {
            self.set_input(Some(Input::new(Purpose::Confirm(answer, reach), "")));
            return None;
        }
        self.decide(answer, None, Vec::new(), reach)
    }

    pub fn deny_with_siblings(&mut self) -> Option<Order> {
        let left_out = self.request()?.siblings.iter().map(|sibling| sibling.digest.clone()).collect();
        self.decide(Answer::Deny, None, Vec::new(), Reach { left_out, ..Reach::default() })
    }

    pub fn scope_input(&self) -> Option<Input> {
        let first = offered(&self.card()?.offers).next()?;
        // A rule lasts, so it has to be asked for by name.
        let suggested = if first == Scope::Task { first } else { Scope::Once };
        Some(Input::new(Purpose::Scope, &word(suggested)))
    }

    pub fn batch_input(&self) -> Option<Input> {
        let siblings = Some(&self.request()?.siblings).filter(|siblings| !siblings.is_empty())?;
        let plain = (OWN + 1..).zip(siblings).filter(|(_, sibling)| !needs_own_look(&sibling.card));
        let numbers = [OWN].into_iter().chain(plain.map(|(number, _)| number));
        let text = numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
        Some(Input::new(Purpose::Batch(siblings.clone()), &text))
    }

    pub fn submit_reach(&mut self) -> Option<Order> {
        let Input { purpose, text, .. } = self.input.as_ref()?;
        if let Purpose::Batch(siblings) = purpose {
            let View { rows, scroll, height, .. } = &mut self.view;
            if rows.is_empty() || *scroll + *height < rows.len() {
                *scroll += if rows.is_empty() { 0 } else { *height };
                self.notice = Some("There was more to read. At the end, enter sends.".into());
                return None;
            }
            let chosen = batch(siblings, text);
            let (answer, reach, is_critical) = chosen.map_err(|why| self.notice = Some(why)).ok()?;
            return self.send(answer, reach, is_critical);
        }
        let offers = &self.card()?.offers;
        let chosen = ChosenScope::parse(text).and_then(|chosen| chosen.check(offers));
        let ChosenScope { scope, seconds } = chosen.map_err(|why| self.notice = Some(why)).ok()?;
        self.approve(Reach { scope: Some(scope), seconds, ..Reach::default() })
    }

    pub fn mark(&mut self) {
        if self.edit.is_some() {
            self.notice = Some("An edit is approved by itself.".into());
        } else if !self.marked.remove(&self.shown) {
            self.marked.insert(self.shown.clone());
        }
    }

    pub fn decide_marked(&mut self, answer: Answer, message: Option<String>) -> Option<Order> {
        let approves = answer == Answer::Approve;
        let is_included = |Request { ask, .. }: &&Request| {
            let is_edited = self.edit.is_some() && ask.id == self.shown;
            self.marked.contains(&ask.id) && !(approves && (is_edited || needs_own_look(&ask.card)))
        };
        let decision = |Request { ask, .. }: &Request| {
            let reach = Reach { scope: approves.then_some(Scope::Once), ..Reach::default() };
            let (digest, message) = (ask.digest.clone(), message.clone());
            (ask.id.clone(), NewDecision { digest, answer, message, answers: Vec::new(), reach })
        };
        let decisions: Vec<_> = self.queue.requests.iter().filter(is_included).map(decision).collect();
        if decisions.is_empty() {
            self.notice =
                Some("What is critical, a question or was denied before is approved by itself.".into());
            return None;
        }
        self.is_sending = true;
        Some(Order::DecideSeveral(decisions))
    }
}

/// The answer that approves the calls that `text` numbers, and whether any such sibling is critical.
fn batch(siblings: &[Edit], text: &str) -> Result<(Answer, Reach, bool), String> {
    let last = OWN + siblings.len();
    let number = |word: &str| word.parse().ok().filter(|number| (OWN..=last).contains(number));
    let numbers: Option<Vec<usize>> =
        text.split([' ', ',']).filter(|word| !word.is_empty()).map(number).collect();
    let numbers = numbers.ok_or_else(|| format!("Type numbers from {OWN} to {last}."))?;
    let (mut reach, mut is_critical) = (Reach::default(), false);
    for (number, Edit { digest, card, .. }) in (OWN + 1..).zip(siblings) {
        if numbers.contains(&number) {
            reach.siblings.push(digest.clone());
            is_critical |= card.risk == Risk::Critical;
        } else if !needs_own_look(card) {
            reach.left_out.push(digest.clone());
        }
    }
    Ok((if numbers.contains(&OWN) { Answer::Approve } else { Answer::Deny }, reach, is_critical))
}
