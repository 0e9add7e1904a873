//! What there is to tell. Each channel reads on from where it was, and drops what has left the board, so no queue
//! can grow behind a dead service, and whatever is answered meanwhile is simply gone.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sayso_engine::policy::is_same_name;
use sayso_protocol::session::{Activity, Session};
use sayso_protocol::trust::Controls;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::lock;
use crate::team::views::Origin;
use crate::views::{LiveEvent, Request, State};

/// The app repeats that it is visible more often than this.
const PRESENCE: Duration = Duration::from_secs(40);
const FINISH_IS_NEWS: Duration = Duration::from_secs(10 * 60);
/// Stale items are cleared away once in this many.
const TIDY_EVERY: u64 = 256;

#[derive(Default)]
pub struct Board {
    items: watch::Sender<Items>,
    /// Until when each device counts as looked at, by member and device.
    visible: Mutex<HashMap<String, HashMap<String, Instant>>>,
    /// The subscriptions, the bot or the address have changed.
    reach: watch::Sender<()>,
    revoked: watch::Sender<HashSet<String>>,
    /// The sessions that are in the middle of a turn, and whether each waits at its terminal.
    working: Mutex<HashMap<String, bool>>,
    /// When the absence that is on runs out, by gate.
    away_until: Mutex<HashMap<String, i64>>,
    /// The number of the last item that each channel has told of, so that a desk that takes over repeats none.
    told: Mutex<HashMap<String, u64>>,
}

#[derive(Default)]
pub(super) struct Items {
    /// In the order of their coming.
    pub by_number: BTreeMap<u64, Arc<Item>>,
    numbers: HashMap<String, u64>,
    last: u64,
}

pub(super) struct Item {
    /// The request's id, or another name that is the same at every desk.
    pub id: String,
    pub topic: Topic,
    /// The member whose gate it comes from. Empty on a desk that serves one person.
    pub owner: String,
    pub since: Instant,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Topic {
    Request {
        space: String,
        /// The agent's own prompt asks too.
        at_terminal: bool,
    },
    /// An absence has run out.
    Digest,
    /// A session has finished its turn, or waits at its terminal.
    Session { agent: String, project: String, at_terminal: bool },
}

impl Item {
    pub fn is_request(&self) -> bool {
        matches!(self.topic, Topic::Request { .. })
    }

    pub fn is_stale(&self) -> bool {
        matches!(self.topic, Topic::Session { .. }) && self.since.elapsed() > FINISH_IS_NEWS
    }

    pub fn is_of(&self, member: &str) -> bool {
        is_same_name(&self.owner, member)
    }
}

impl Items {
    /// In place of any item of this id.
    fn put(&mut self, id: String, topic: Topic, owner: &str) {
        self.remove(&id);
        self.last += 1;
        self.numbers.insert(id.clone(), self.last);
        self.by_number
            .insert(self.last, Arc::new(Item { id, topic, owner: owner.into(), since: Instant::now() }));
        if self.last.is_multiple_of(TIDY_EVERY) {
            self.by_number.retain(|_, item| !item.is_stale());
            self.numbers.retain(|_, number| self.by_number.contains_key(number));
        }
    }

    fn remove(&mut self, id: &str) -> bool {
        self.numbers.remove(id).is_some_and(|number| self.by_number.remove(&number).is_some())
    }
}

impl Board {
    /// Requests wait on this, so it does no more than note the change.
    pub fn hear(&self, event: &LiveEvent) {
        match event {
            LiveEvent::Request { request } => self.hear_request(request),
            // A chat offers to review them.
            LiveEvent::Siblings { .. } => self.items.send_modify(|_| {}),
            _ => {}
        }
    }

    /// Whoever ends an absence early is there to read its digest, and needs no telling.
    pub fn hear_controls(
        &self,
        Origin { gate, owner, .. }: &Origin,
        Controls { away, digest, .. }: &Controls,
    ) {
        let planned = match away {
            Some(away) => lock(&self.away_until).insert(gate.clone(), away.until),
            None => lock(&self.away_until).remove(gate),
        };
        let id = format!("away/{gate}");
        match digest {
            None => drop(self.items.send_if_modified(|items| items.remove(&id))),
            Some(digest) if planned == Some(digest.until) => {
                self.items.send_modify(|items| items.put(id, Topic::Digest, owner));
            }
            Some(_) => {}
        }
    }

    pub fn hear_session(&self, origin: &Origin, Session { agent, id, project, activity, .. }: &Session) {
        let name = format!("{}/{agent}/{id}", origin.gate);
        let at_terminal = *activity == Activity::AtTerminal;
        let is_working = at_terminal || matches!(activity, Activity::Working | Activity::Waiting);
        let mut working = lock(&self.working);
        let before =
            if is_working { working.insert(name.clone(), at_terminal) } else { working.remove(&name) };
        if before == is_working.then_some(at_terminal) {
            return;
        }
        if at_terminal || !is_working {
            let project = project.clone().unwrap_or_default();
            let topic = Topic::Session { agent: agent.clone(), project, at_terminal };
            self.items.send_modify(|items| items.put(name, topic, &origin.owner));
        } else {
            self.items.send_if_modified(|items| items.remove(&name));
        }
    }

    fn hear_request(&self, Request { ask, standing, origin, .. }: &Request) {
        // Wakes the channels even if the list stays the same: a chat shows what became of a call.
        self.items.send_modify(|items| {
            if standing.state != State::Pending {
                items.remove(&ask.id);
            } else if !items.numbers.contains_key(&ask.id) {
                let topic =
                    Topic::Request { space: ask.card.space.clone(), at_terminal: ask.card.at_terminal };
                items.put(ask.id.clone(), topic, origin.as_ref().map_or("", |origin| &origin.owner));
            }
        });
    }

    pub fn set_visible(&self, member: String, device: String, visible: bool) {
        let until = Instant::now() + if visible { PRESENCE } else { Duration::ZERO };
        lock(&self.visible).entry(member).or_default().insert(device, until);
    }

    pub(super) fn is_watched_by(&self, member: &str) -> bool {
        lock(&self.visible).get(member).is_some_and(|own| own.values().any(|until| *until > Instant::now()))
    }

    pub fn remove_device(&self, device: &str) {
        for own in lock(&self.visible).values_mut() {
            own.remove(device);
        }
        lock(&self.told).remove(device);
        self.revoked.send_modify(|revoked| revoked.extend([device.to_owned()]));
    }

    /// Returns once the device is revoked.
    pub(super) async fn removal(&self, device: &str) {
        self.revoked.subscribe().wait_for(|revoked| revoked.contains(device)).await.ok();
    }

    pub fn note_told(&self, channel: String, item: &str) {
        let number = self.items.borrow().numbers.get(item).copied();
        lock(&self.told).extend(number.map(|number| (channel, number)));
    }

    pub(super) fn last_told(&self, channel: &str) -> u64 {
        lock(&self.told).get(channel).copied().unwrap_or(0)
    }

    pub fn note_reach(&self) {
        self.reach.send_replace(());
    }

    pub(super) fn watch_reach(&self) -> watch::Receiver<()> {
        self.reach.subscribe()
    }

    pub(super) fn watch(&self) -> watch::Receiver<Items> {
        self.items.subscribe()
    }
}
