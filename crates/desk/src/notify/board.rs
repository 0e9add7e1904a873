//! What there is to tell. Channels compare it with what they have told, so no queue can grow behind a
//! dead service, and whatever is answered meanwhile is simply gone.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use sayso_protocol::session::{Activity, Session};
use sayso_protocol::trust::Controls;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::Settings;
use crate::lock;
use crate::views::{LiveEvent, Request, State};

/// The app repeats that it is visible more often than this.
const PRESENCE: Duration = Duration::from_secs(40);
const FINISH_IS_NEWS: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct Board {
    items: watch::Sender<Vec<Item>>,
    /// Until when each device counts as looked at.
    visible: Mutex<HashMap<String, Instant>>,
    revoked: watch::Sender<HashSet<String>>,
    /// The sessions that are in the middle of a turn, and whether each waits at its terminal.
    working: Mutex<HashMap<String, bool>>,
    /// When the absence that is on runs out.
    away_until: Mutex<Option<i64>>,
}

#[derive(Clone)]
pub(super) struct Item {
    /// The request's id, or another name that no later item has.
    pub id: String,
    pub topic: Topic,
    since: Instant,
    /// Somebody may see it without being told.
    attended: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Topic {
    Request,
    /// An absence has run out.
    Digest,
    /// A session has finished its turn, or waits at its terminal.
    Session {
        name: String,
        agent: String,
        project: String,
        at_terminal: bool,
    },
}

impl Item {
    fn is_stale(&self) -> bool {
        matches!(self.topic, Topic::Session { .. }) && self.since.elapsed() > FINISH_IS_NEWS
    }
}

impl Board {
    /// Requests wait on this, so it does no more than note the change.
    pub fn hear(&self, event: &LiveEvent) {
        match event {
            LiveEvent::Request { request } => self.hear_request(request),
            LiveEvent::Sessions { sessions } => {
                sessions.iter().for_each(|session| self.hear_session(session))
            }
            // A chat offers to review them.
            LiveEvent::Siblings { .. } => self.items.send_modify(|_| {}),
            LiveEvent::Policy { policy } => self.hear_controls(&policy.controls),
            _ => {}
        }
    }

    /// Whoever ends an absence early is there to read its digest, and needs no telling.
    fn hear_controls(&self, Controls { away, digest, .. }: &Controls) {
        let planned = std::mem::replace(&mut *lock(&self.away_until), away.map(|away| away.until));
        self.items.send_modify(|items| match digest {
            None => items.retain(|item| item.topic != Topic::Digest),
            Some(digest) if planned == Some(digest.until) => {
                let id = format!("away/{}", digest.until);
                items.push(Item { id, topic: Topic::Digest, since: Instant::now(), attended: false });
            }
            Some(_) => {}
        });
    }

    fn hear_session(&self, Session { agent, id, project, activity, active_at, .. }: &Session) {
        let name = format!("{agent}/{id}");
        let at_terminal = *activity == Activity::AtTerminal;
        let is_working = at_terminal || matches!(activity, Activity::Working | Activity::Waiting);
        let mut working = lock(&self.working);
        let before =
            if is_working { working.insert(name.clone(), at_terminal) } else { working.remove(&name) };
        if before == is_working.then_some(at_terminal) {
            return;
        }
        self.items.send_modify(|items| {
            items.retain(|item| {
                !item.is_stale() && !matches!(&item.topic, Topic::Session { name: own, .. } if *own == name)
            });
            if at_terminal || !is_working {
                let id = format!("{name}/{active_at}");
                let project = project.clone().unwrap_or_default();
                let topic = Topic::Session { name, agent: agent.clone(), project, at_terminal };
                // Whoever sits at the agent will type again, and needs no telling.
                items.push(Item { id, topic, since: Instant::now(), attended: true });
            }
        });
    }

    fn hear_request(&self, Request { ask, standing, .. }: &Request) {
        let attended = ask.card.at_terminal || self.is_watched();
        // Wakes the channels even if the list stays the same: a chat shows what became of a call.
        self.items.send_modify(|items| {
            if standing.state != State::Pending {
                items.retain(|item| item.id != ask.id);
            } else if items.iter().all(|item| item.id != ask.id) {
                items.push(Item {
                    id: ask.id.clone(),
                    topic: Topic::Request,
                    since: Instant::now(),
                    attended,
                });
            }
        });
    }

    pub fn set_visible(&self, device: &str, visible: bool) {
        let until = Instant::now() + if visible { PRESENCE } else { Duration::ZERO };
        lock(&self.visible).insert(device.to_owned(), until);
    }

    pub fn remove_device(&self, device: &str) {
        lock(&self.visible).remove(device);
        self.revoked.send_modify(|revoked| revoked.extend([device.to_owned()]));
    }

    /// Returns once the device is revoked.
    pub(super) async fn removal(&self, device: &str) {
        self.revoked.subscribe().wait_for(|revoked| revoked.contains(device)).await.ok();
    }

    fn is_watched(&self) -> bool {
        lock(&self.visible).values().any(|until| *until > Instant::now())
    }

    pub(super) fn watch(&self) -> watch::Receiver<Vec<Item>> {
        self.items.subscribe()
    }
}

/// One channel's view of the board.
pub(super) struct Reader {
    items: watch::Receiver<Vec<Item>>,
    told: HashSet<String>,
    delay: Duration,
    tells_finishes: bool,
}

impl Reader {
    pub fn new(board: &Board, settings: &Settings) -> Self {
        Self {
            items: board.watch(),
            told: HashSet::new(),
            delay: settings.delay,
            tells_finishes: settings.finished,
        }
    }

    /// Oldest first.
    pub fn untold(&mut self) -> Vec<Item> {
        let items = self.items.borrow_and_update().clone();
        let present: HashSet<&String> = items.iter().map(|item| &item.id).collect();
        self.told.retain(|id| present.contains(id));
        let is_wanted = |item: &Item| match item.topic {
            Topic::Request | Topic::Digest => true,
            Topic::Session { at_terminal, .. } => (at_terminal || self.tells_finishes) && !item.is_stale(),
        };
        items.into_iter().filter(|item| is_wanted(item) && !self.told.contains(&item.id)).collect()
    }

    pub fn mark_told<'a>(&mut self, items: impl IntoIterator<Item = &'a Item>) {
        self.told.extend(items.into_iter().map(|item| item.id.clone()));
    }

    fn due(&self, item: &Item) -> Instant {
        item.since + if item.attended { self.delay } else { Duration::ZERO }
    }

    pub fn is_due(&self, item: &Item) -> bool {
        self.due(item) <= Instant::now()
    }

    /// Waits until the board changes or one of `items` is due.
    pub async fn wait(&mut self, items: &[Item]) {
        let first = items.iter().map(|item| self.due(item)).min();
        tokio::select! {
            // The desk outlives its channels, so this never fails.
            _ = self.items.changed() => {}
            () = sleep_until(first.unwrap_or_else(Instant::now)), if first.is_some() => {}
        }
    }
}
