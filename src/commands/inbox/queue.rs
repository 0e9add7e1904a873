//! The pending requests, oldest first, and after them the last few that were settled, newest first.

use sayso_desk::views::{Request, State};

const SETTLED_KEPT: usize = 10;

#[derive(Default)]
pub struct Queue {
    pub requests: Vec<Request>,
}

pub fn is_pending(request: &Request) -> bool {
    request.standing.state == State::Pending
}

impl Queue {
    pub fn waiting(&self) -> usize {
        self.requests.partition_point(is_pending)
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.requests.iter().position(|request| request.ask.id == id)
    }

    pub fn get(&self, id: &str) -> Option<&Request> {
        self.requests.get(self.position(id)?)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Request> {
        self.requests.iter_mut().find(|request| request.ask.id == id)
    }

    pub fn put(&mut self, request: Request) {
        match self.position(&request.ask.id) {
            Some(position) if is_pending(&self.requests[position]) == is_pending(&request) => {
                self.requests[position] = request;
            }
            // News from before a decision can arrive after the reply to it.
            Some(_) if is_pending(&request) => {}
            position => {
                position.map(|position| self.requests.remove(position));
                self.requests.insert(self.waiting(), request);
            }
        }
    }

    /// Takes `pending` for all that waits, along with the ids in `more`, whose requests are yet to come.
    pub fn reset(&mut self, mut pending: Vec<Request>, more: &[String]) {
        pending
            .extend(self.requests.extract_if(.., |known| is_pending(known) && more.contains(&known.ask.id)));
        let mut known = std::mem::replace(&mut self.requests, pending);
        known.retain(|request| self.position(&request.ask.id).is_none());
        for request in known.iter_mut().filter(|request| is_pending(request)) {
            request.standing.state = State::Withdrawn;
            request.standing.summary = "No longer waiting. `sayso log` shows what became of it.".into();
        }
        self.requests.extend(known);
    }

    /// Forgets old settled requests, but not the one on the screen.
    pub fn trim(&mut self, shown: &str) {
        let older = self.requests.split_off(self.requests.len().min(self.waiting() + SETTLED_KEPT));
        self.requests.extend(older.into_iter().filter(|request| request.ask.id == shown));
    }
}
