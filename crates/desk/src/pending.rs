//! The pending requests, whole, in memory. Their secrets live here and reach no table.

use std::collections::HashMap;
use std::sync::Mutex;

use sayso_protocol::link::Edit;
use sayso_protocol::preview::Preview;
use sayso_protocol::session::Context;

use crate::choices::Live;
use crate::team::Caller;
use crate::views::{LiveEvent, Request};
use crate::{Audience, Desk, lock};

#[derive(Default)]
pub struct Pending {
    live: Mutex<HashMap<String, Live>>,
    /// Held from reading a request to publishing it, so that screens never go back to an older state.
    pub announcing: tokio::sync::Mutex<()>,
}

impl Desk {
    pub(crate) async fn add_request(&self, mut request: Request) {
        let _in_order = self.pending.announcing.lock().await;
        if self.with_live(&request.ask.id, |_| ()).is_none() {
            request.needs_passkey = self.needs_passkey(&request.ask.card);
            let live = Live::new(request.clone(), self.weigh(&request));
            lock(&self.pending.live).insert(request.ask.id.clone(), live);
            self.publish_request(request);
        }
    }

    pub(crate) async fn add_context(&self, id: String, context: Context) {
        let event = LiveEvent::Context { id: id.clone(), context: context.clone() };
        self.add(&id, event, |request| request.context = Some(context)).await;
    }

    pub(crate) async fn add_preview(&self, id: String, preview: Preview) {
        let event = LiveEvent::Preview { id: id.clone(), preview: preview.clone() };
        self.add(&id, event, |request| request.preview = Some(preview)).await;
    }

    pub(crate) async fn add_siblings(&self, id: String, siblings: Vec<Edit>) {
        let event = LiveEvent::Siblings { id: id.clone(), siblings: siblings.clone() };
        self.add(&id, event, |request| request.siblings = siblings).await;
    }

    async fn add(&self, id: &str, event: LiveEvent, change: impl FnOnce(&mut Request)) {
        let _in_order = self.pending.announcing.lock().await;
        let bytes = self.weigh(&event);
        let changed = self.with_live(id, |live| {
            live.count_part(&event, bytes);
            change(&mut live.request);
            live.request.ask.card.space.clone()
        });
        if let Some(space) = changed {
            self.publish(Audience::Space(space), event);
        }
    }

    /// Oldest first. Only the ids, since a copy of every request could be most of the desk's memory.
    pub(crate) fn pending_ids(&self, is_wanted: impl Fn(&Request) -> bool) -> Vec<String> {
        let live = lock(&self.pending.live);
        let wanted = live.values().map(|live| &live.request).filter(|request| is_wanted(request));
        let mut order = Vec::from_iter(wanted.map(|Request { ask, .. }| (ask.created_at, &ask.id)));
        order.sort_unstable();
        order.into_iter().map(|(_, id)| id.clone()).collect()
    }

    /// Not for showing: [`Caller::view`] makes it so.
    pub(crate) fn pending_request(&self, id: &str) -> Option<Request> {
        self.with_live(id, |live| live.request.clone())
    }

    /// In bytes.
    pub(crate) fn pending_sizes(&self, gate: &str) -> Vec<usize> {
        let live = lock(&self.pending.live);
        live.values().filter(|live| live.request.gate() == gate).map(Live::bytes).collect()
    }

    pub(crate) fn pending_count(&self) -> usize {
        lock(&self.pending.live).len()
    }

    pub(crate) fn pending_count_for(&self, caller: &Caller) -> usize {
        self.pending_count_in(|space| caller.sees(space))
    }

    pub(crate) fn pending_count_in(&self, is_wanted: impl Fn(&str) -> bool) -> usize {
        lock(&self.pending.live).values().filter(|live| is_wanted(&live.request.ask.card.space)).count()
    }

    pub(crate) fn with_live<T>(&self, id: &str, work: impl FnOnce(&mut Live) -> T) -> Option<T> {
        lock(&self.pending.live).get_mut(id).map(work)
    }

    pub(crate) fn forget(&self, id: &str) -> bool {
        lock(&self.pending.live).remove(id).is_some()
    }

    pub(crate) fn publish_request(&self, request: Request) {
        self.publish(
            Audience::Space(request.ask.card.space.clone()),
            LiveEvent::Request { request: Box::new(request) },
        );
    }
}
