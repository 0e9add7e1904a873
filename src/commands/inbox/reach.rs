//! Answers that reach beyond one call: a scope, the calls that follow it, or several marked requests.

use sayso_desk::scopes::needs_own_look;
use sayso_desk::views::{NewDecision, Request};
use sayso_engine::Risk;
use sayso_engine::trust::Scope;
use sayso_protocol::link::{Answer, Edit, Reach};

use super::desk::Order;
use super::input::{Input, Purpose};
use super::state::State;
use crate::card::reach::{ChosenScope, offered, word};

const NONE: &str = "none";

impl State {
    /// Asks for a confirmation first if the card is critical, or if `is_critical` says that something else is.
    pub fn approve(&mut self, reach: Reach, is_critical: bool) -> Option<Order> {
        if is_critical || self.card()?.risk == Risk::Critical {
            self.set_input(Some(Input::new(Purpose::Confirm(reach), "")));
            return None;
        }
        self.decide(Answer::Approve, None, Vec::new(), reach)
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
        let plain = (1..).zip(siblings).filter(|(_, sibling)| !needs_own_look(&sibling.card));
        let numbers: Vec<String> = plain.map(|(number, _): (usize, _)| number.to_string()).collect();
        let text = if numbers.is_empty() { NONE.into() } else { numbers.join(" ") };
        Some(Input::new(Purpose::Batch(siblings.clone()), &text))
    }

    pub fn submit_reach(&mut self) -> Option<Order> {
        let (Input { purpose, text, .. }, offers) = (self.input.as_ref()?, &self.card()?.offers);
        let chosen = match purpose {
            Purpose::Batch(siblings) => batch(siblings, text),
            _ => ChosenScope::parse(text).and_then(|chosen| chosen.check(offers)).map(|chosen| {
                (Reach { scope: Some(chosen.scope), seconds: chosen.seconds, ..Reach::default() }, false)
            }),
        };
        let (reach, is_critical) = chosen.map_err(|why| self.notice = Some(why)).ok()?;
        self.approve(reach, is_critical)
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

/// The reach that approves the calls that `text` numbers, and whether any of those is critical.
fn batch(siblings: &[Edit], text: &str) -> Result<(Reach, bool), String> {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty() && *word != NONE);
    let number = |word: &str| word.parse().ok().filter(|number| (1..=siblings.len()).contains(number));
    let numbers: Option<Vec<usize>> = words.map(number).collect();
    let numbers = numbers.ok_or_else(|| format!("Type numbers from 1 to {}, or {NONE}.", siblings.len()))?;
    let (mut reach, mut is_critical) = (Reach::default(), false);
    for (number, Edit { digest, card, .. }) in (1..).zip(siblings) {
        if numbers.contains(&number) {
            reach.siblings.push(digest.clone());
            is_critical |= card.risk == Risk::Critical;
        } else if !needs_own_look(card) {
            reach.left_out.push(digest.clone());
        }
    }
    Ok((reach, is_critical))
}
