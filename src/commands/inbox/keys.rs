//! What each key does.

use std::time::Instant;

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use sayso_desk::views::NewDecision;
use sayso_engine::{Action, Choice, Question};
use sayso_protocol::link::{Answer, Reach};

use super::desk::Order;
use super::input::{Input, Purpose};
use super::queue::is_pending;
use super::state::{SETTLING, State};
use crate::card::approvers;

pub const CONFIRMATION: &str = "yes";

impl State {
    pub fn typed(&mut self, event: Event, at: Instant) -> Option<Order> {
        if let (Event::Paste(text), Some(input), false) = (&event, &mut self.input, self.is_sending) {
            input.insert(text);
        }
        let key = event.as_key_press_event()?;
        let page = self.view.height.saturating_sub(1).max(1);
        self.notice = None;
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => self.is_closed = true,
            KeyCode::PageDown => self.view.scroll = self.view.scroll.saturating_add(page),
            KeyCode::PageUp => self.view.scroll = self.view.scroll.saturating_sub(page),
            _ if self.is_sending => {}
            _ if self.input.is_some() => return self.type_in(key),
            _ if key.modifiers.difference(KeyModifiers::SHIFT).is_empty() => {
                return self.browse(key.code, page, at);
            }
            _ => {}
        }
        None
    }

    fn browse(&mut self, key: KeyCode, page: usize, at: Instant) -> Option<Order> {
        let position = self.queue.position(&self.shown).unwrap_or(0);
        let scroll = &mut self.view.scroll;
        match key {
            KeyCode::Char('j') | KeyCode::Right | KeyCode::Tab => self.show(position + 1),
            KeyCode::Char('k') | KeyCode::Left | KeyCode::BackTab => self.show(position.saturating_sub(1)),
            KeyCode::Down => *scroll = scroll.saturating_add(1),
            KeyCode::Up => *scroll = scroll.saturating_sub(1),
            KeyCode::Char(' ') => *scroll = scroll.saturating_add(page),
            KeyCode::Char('b') => *scroll = scroll.saturating_sub(page),
            KeyCode::Char('g') | KeyCode::Home => *scroll = 0,
            KeyCode::Char('G') | KeyCode::End => *scroll = usize::MAX,
            KeyCode::Esc if self.edit.is_some() => self.show_edit(None),
            KeyCode::Esc if !self.marked.is_empty() => self.marked.clear(),
            KeyCode::Char('q') | KeyCode::Esc => self.is_closed = true,
            // A held key, or typing that began before the card came, never gets through.
            _ if self.armed_at.is_none_or(|armed_at| at < armed_at) => {
                self.armed_at = self.armed_at.map(|armed_at| armed_at.max(at + SETTLING));
                self.notice =
                    self.request().map(|_| "This has only just appeared. Read it, then press again.".into());
            }
            KeyCode::Char('x') if self.can_answer() => self.mark(),
            KeyCode::Char(letter @ ('a' | 'd')) if self.is_online && !self.marked.is_empty() => {
                return self.decide_marked(if letter == 'a' { Answer::Approve } else { Answer::Deny }, None);
            }
            KeyCode::Char(letter @ ('a' | 'd' | 'D' | 'm' | 'e' | 't' | 's')) if self.can_answer() => {
                return self.answer(letter);
            }
            _ => {}
        }
        None
    }

    fn can_answer(&mut self) -> bool {
        if !self.is_online {
            self.notice = Some("Offline: nothing was sent.".into());
        } else if self.request().is_some_and(|request| !is_pending(request)) {
            self.notice = Some("This request no longer waits.".into());
        }
        self.notice.is_none()
    }

    fn answer(&mut self, letter: char) -> Option<Order> {
        self.notice = approvers::obstacle(self.request()?, !matches!(letter, 'd' | 'D' | 'm'));
        let card = self.card().filter(|_| self.notice.is_none())?;
        let input = match (letter, &card.question, &card.action) {
            ('a', Some(Question::Choices { .. }), _) => Input::new(Purpose::Answer(Vec::new()), ""),
            ('a', ..) => return self.approve(Reach::default()),
            ('d', ..) => return self.decide(Answer::Deny, None, Vec::new(), Reach::default()),
            ('D', ..) => return self.deny_with_siblings(),
            ('t', ..) => self.scope_input()?,
            ('s', ..) => self.batch_input()?,
            ('m', ..) => Input::new(Purpose::Message, ""),
            ('e', _, Action::Shell { command, .. }) => Input::new(Purpose::Command, command),
            _ => return None,
        };
        self.set_input(Some(input));
        None
    }

    pub fn set_input(&mut self, input: Option<Input>) {
        // Scopes and siblings are shown in the card's place, and questions one at a time.
        let replaces_card = [&self.input, &input]
            .into_iter()
            .flatten()
            .any(|input| matches!(input.purpose, Purpose::Scope | Purpose::Batch(_) | Purpose::Answer(_)));
        self.input = input;
        if replaces_card {
            self.view.rows.clear();
            self.view.scroll = 0;
        }
    }

    pub fn choices(&self) -> Option<&[Choice]> {
        match &self.card()?.question {
            Some(Question::Choices { choices }) => Some(choices),
            _ => None,
        }
    }

    fn type_in(&mut self, key: KeyEvent) -> Option<Order> {
        let input = self.input.as_mut()?;
        match (key.code, &input.purpose) {
            (KeyCode::Enter, _) => return self.can_answer().then(|| self.submit())?,
            (KeyCode::Esc, _) => {
                self.set_input(None);
                self.move_on();
            }
            (KeyCode::Up, Purpose::Message)
                if input.text.is_empty() || self.messages.contains(&input.text) =>
            {
                let earlier = self.messages.iter().take_while(|message| **message != input.text);
                if let Some(message) = earlier.last() {
                    *input = Input::new(Purpose::Message, message);
                }
            }
            _ => input.press(key),
        }
        None
    }

    fn submit(&mut self) -> Option<Order> {
        let Input { purpose, text, .. } =
            self.input.as_ref().filter(|input| !input.text.trim().is_empty())?;
        match purpose {
            Purpose::Confirm(answer, reach) if text.trim().eq_ignore_ascii_case(CONFIRMATION) => {
                self.decide(*answer, None, Vec::new(), reach.clone())
            }
            Purpose::Confirm(..) => None,
            Purpose::Scope | Purpose::Batch(_) => self.submit_reach(),
            Purpose::Message => {
                self.messages.retain(|message| message != text);
                self.messages.push(text.clone());
                let message = Some(text.clone());
                match self.marked.is_empty() {
                    true => self.decide(Answer::Deny, message, Vec::new(), Reach::default()),
                    false => self.decide_marked(Answer::Deny, message),
                }
            }
            Purpose::Command => {
                self.is_sending = true;
                Some(Order::Edit(self.shown.clone(), text.clone()))
            }
            Purpose::Answer(earlier) => {
                let choices = self.choices()?;
                let Some(answer) = picked(choices.get(earlier.len())?, text) else {
                    self.notice = Some("Pick only one.".into());
                    return None;
                };
                let answers = [&earlier[..], &[answer]].concat();
                if answers.len() == choices.len() {
                    return self.decide(Answer::Approve, None, answers, Reach::default());
                }
                self.set_input(Some(Input::new(Purpose::Answer(answers), "")));
                None
            }
        }
    }

    pub fn decide(
        &mut self,
        answer: Answer,
        message: Option<String>,
        answers: Vec<String>,
        reach: Reach,
    ) -> Option<Order> {
        let digest = match &self.edit {
            Some(edit) if answer == Answer::Approve => edit.digest.clone(),
            _ => self.request()?.ask.digest.clone(),
        };
        self.is_sending = true;
        Some(Order::Decide(self.shown.clone(), NewDecision { digest, answer, message, answers, reach }))
    }
}

/// The labels of the options that `text` numbers, or else `text` itself. None if that is too many options.
fn picked(choice: &Choice, text: &str) -> Option<String> {
    let label = |number: &str| {
        Some(choice.options.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.label.as_str())
    };
    let labels: Option<Vec<&str>> =
        text.split([' ', ',']).filter(|word| !word.is_empty()).map(label).collect();
    match labels.filter(|labels| !labels.is_empty()) {
        Some(labels) => (choice.multiple || labels.len() == 1).then(|| labels.join(", ")),
        None => Some(text.trim().to_owned()),
    }
}
