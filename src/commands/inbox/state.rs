//! What the inbox shows, and how news from the desk changes it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use sayso_desk::views::{LiveEvent, Request};
use sayso_protocol::link::{Card, Edit};
use sayso_protocol::trust::Controls;

use super::News;
use super::desk::{Order, Reply};
use super::input::Input;
use super::queue::{Queue, is_pending};
use crate::card::Line;

/// A card takes no answer until it has been on the screen this long with no key pressed at it.
pub const SETTLING: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct State {
    pub queue: Queue,
    /// The id of the card on the screen. It never leaves a pending card by itself.
    pub shown: String,
    /// The person's edit of that card's command, which is shown in its place.
    pub edit: Option<Box<Edit>>,
    /// The ids of the requests that are to be answered together.
    pub marked: HashSet<String>,
    pub input: Option<Input>,
    pub is_sending: bool,
    /// None until the card has been drawn.
    pub armed_at: Option<Instant>,
    pub view: View,
    pub is_online: bool,
    /// Why there is no connection.
    pub outage: String,
    /// About the last key.
    pub notice: Option<String>,
    pub policy_problem: Option<String>,
    pub controls: Controls,
    /// The id of the last card that was settled on the screen, whose fate the status line follows.
    pub answered: String,
    /// Messages of earlier denials, newest last.
    pub messages: Vec<String>,
    pub is_closed: bool,
}

/// The card as it was last drawn.
#[derive(Default)]
pub struct View {
    /// Empty when they have to be made again.
    pub rows: Vec<Line>,
    pub width: usize,
    pub height: usize,
    pub scroll: usize,
}

impl State {
    pub fn request(&self) -> Option<&Request> {
        self.queue.get(&self.shown)
    }

    pub fn card(&self) -> Option<&Card> {
        self.edit.as_ref().map(|edit| &edit.card).or(self.request().map(|request| &request.ask.card))
    }

    pub fn drawn(&mut self, now: Instant) {
        let is_legible = self.view.height >= 2 && self.view.width >= 20;
        self.armed_at = is_legible.then(|| self.armed_at.unwrap_or(now + SETTLING));
    }

    pub fn hear(&mut self, news: News) -> Option<Order> {
        match news {
            News::Typed(event, at) => return self.typed(event, at).filter(|_| !self.is_closed),
            News::Live(event) => self.live(*event),
            News::Offline(why) => (self.is_online, self.outage, self.notice) = (false, why, None),
            News::Replied(reply) => self.replied(reply),
            News::Quit => self.is_closed = true,
        }
        None
    }

    fn live(&mut self, event: LiveEvent) {
        let (was_pending, waiting) = (self.request().is_some_and(is_pending), self.queue.waiting());
        let changed = match event {
            LiveEvent::Snapshot { requests, more, policy, .. } => {
                (self.is_online, self.policy_problem) = (true, policy.problems.into_iter().next());
                (self.notice, self.controls) = (None, policy.controls);
                self.queue.reset(requests, &more);
                self.shown.clone()
            }
            LiveEvent::Request { request } => {
                let id = request.ask.id.clone();
                self.queue.put(*request);
                id
            }
            LiveEvent::Context { id, context } => {
                if let Some(request) = self.queue.get_mut(&id) {
                    request.context = Some(context);
                }
                id
            }
            LiveEvent::Preview { id, preview } => {
                // A key that was already on its way is no answer to what this says.
                if id == self.shown && (preview.partial || !preview.items.is_empty()) {
                    self.armed_at = None;
                }
                if let Some(request) = self.queue.get_mut(&id) {
                    request.preview = Some(preview);
                }
                id
            }
            LiveEvent::Siblings { id, siblings } => {
                if let Some(request) = self.queue.get_mut(&id) {
                    request.siblings = siblings;
                }
                id
            }
            LiveEvent::Policy { policy } => {
                (self.policy_problem, self.controls) = (policy.problems.into_iter().next(), policy.controls);
                return;
            }
            _ => return,
        };
        if changed == self.shown {
            self.view.rows.clear();
        }
        if was_pending && !self.request().is_some_and(is_pending) {
            self.notice = None;
        }
        if was_pending || self.queue.waiting() > waiting {
            self.move_on();
        }
        self.queue.trim(&self.shown);
        self.marked.retain(|id| self.queue.get(id).is_some_and(is_pending));
    }

    fn replied(&mut self, reply: Result<Reply, String>) {
        self.is_sending = false;
        match reply {
            // What was typed stays, to be tried again.
            Err(why) => self.notice = Some(why),
            Ok(Reply::Edited(edit)) => {
                self.input = None;
                self.show_edit(Some(edit));
            }
            Ok(Reply::DecidedSeveral(failures)) => {
                self.input = None;
                self.notice = failures.first().map(|why| format!("{} not answered. {why}", failures.len()));
                self.view.rows.clear();
            }
            Ok(Reply::Decided(request)) => {
                self.input = None;
                // The WebSocket may already have told more.
                if self.queue.get(&request.ask.id).is_none_or(is_pending) {
                    self.queue.put(*request);
                }
                self.view.rows.clear();
            }
        }
        self.move_on();
    }

    /// From a card that no longer waits to the oldest that does, unless the person is busy with it.
    pub fn move_on(&mut self) {
        if self.input.is_some() || self.is_sending || self.request().is_some_and(is_pending) {
            return;
        }
        self.answered.clone_from(&self.shown);
        if self.queue.waiting() > 0 {
            self.show(0);
        } else if self.edit.is_some() {
            self.show_edit(None);
        }
    }

    pub fn show(&mut self, position: usize) {
        if let Some(request) =
            self.queue.requests.get(position).filter(|request| request.ask.id != self.shown)
        {
            self.shown.clone_from(&request.ask.id);
            self.show_edit(None);
        }
    }

    pub fn show_edit(&mut self, edit: Option<Box<Edit>>) {
        (self.edit, self.armed_at, self.view.scroll) = (edit, None, 0);
        self.view.rows.clear();
    }
}
