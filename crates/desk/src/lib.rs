//! The desk is where people are. It owns requests, decisions, devices and the record, and never
//! touches the agent's disk.

mod choices;
mod controls;
mod decisions;
mod devices;
pub mod digest;
mod errands;
mod error;
mod export;
mod gates;
mod gossip;
pub mod http;
mod link;
pub mod notify;
mod own_gate;
mod pending;
pub mod policy;
mod practice;
mod requests;
pub mod scopes;
mod servers;
mod standing;
pub mod stats;
mod store;
pub mod suggestions;
pub mod team;
mod upkeep;
pub mod views;

use std::num::NonZeroU32;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use error::Error;
use sayso_protocol::{clock, ids};
use tokio::sync::broadcast;

use crate::devices::Attempts;
use crate::errands::Errands;
use crate::gates::Gates;
use crate::pending::Pending;
use crate::store::Store;
use crate::team::Team;
use crate::views::LiveEvent;

/// A screen that falls further behind than this starts again from a snapshot.
const NEWS_BACKLOG: usize = 256;
/// An event's size times the backlog before it may be this much, so a stalled screen holds on to little.
const NEWS_BYTES: usize = 32 << 20;

pub struct Desk {
    /// Random. It tells this desk's news from that of the others.
    name: String,
    store: Store,
    team: Option<Team>,
    gates: Gates,
    pending: Pending,
    errands: Errands,
    /// How long the record keeps a call, if not for good.
    keep_days: OnceLock<Option<NonZeroU32>>,
    board: notify::Board,
    pairing_attempts: Attempts,
    /// Devices change the policy one at a time.
    policy_turn: tokio::sync::Mutex<()>,
    news: broadcast::Sender<News>,
}

/// What open screens need to hear.
#[derive(Clone)]
enum News {
    Event(Arc<(Audience, LiveEvent)>),
    /// In place of an event too large to keep for a screen that has fallen behind.
    Missed,
    /// A device, a role or a space has changed, so each screen is checked again.
    Access,
}

/// Who may hear of an event.
enum Audience {
    Space(String),
    /// The member of this name, whose gate it is about.
    Owner(String),
}

impl Desk {
    /// Opens one person's SQLite file, creating it if it is missing.
    pub async fn open(database: &Path) -> Result<Arc<Self>, Error> {
        let store = Store::open_sqlite(database).await?;
        // Their hooks denied when the last run ended.
        store.withdraw_all(clock::now()).await?;
        Ok(Arc::new(Self::new(store, None)?))
    }

    fn new(store: Store, team: Option<Team>) -> Result<Self, Error> {
        Ok(Self {
            name: ids::new_id()?,
            store,
            team,
            gates: Gates::default(),
            pending: Pending::default(),
            errands: Errands::default(),
            keep_days: OnceLock::new(),
            board: notify::Board::default(),
            pairing_attempts: Attempts::default(),
            policy_turn: tokio::sync::Mutex::default(),
            news: broadcast::Sender::new(NEWS_BACKLOG),
        })
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    fn publish(&self, audience: Audience, event: LiveEvent) {
        self.board.hear(&event);
        // Fails only when no screen is open.
        self.news.send(News::of(audience, event, self.news.len())).ok();
    }
}

impl News {
    fn of(audience: Audience, event: LiveEvent, backlog: usize) -> Self {
        let bytes = || serde_json::to_vec(&event).map_or(0, |json| json.len());
        if backlog > 0 && bytes().saturating_mul(backlog) > NEWS_BYTES {
            Self::Missed
        } else {
            Self::Event(Arc::new((audience, event)))
        }
    }
}

/// Finishes `work` even if whoever waits for it goes away, so that a lost connection leaves nothing half done.
async fn uninterrupted<T: Send + 'static>(
    work: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    tokio::spawn(work).await.map_err(std::io::Error::other)?
}

/// No lock here guards a half-made change, so a panic elsewhere need not spread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_events_do_not_pile_up_for_a_stalled_screen() {
        for (bytes, backlog, is_kept) in [(16 << 20, 0, true), (16 << 20, 3, false), (10_000, 255, true)] {
            let event = LiveEvent::Siblings { id: " ".repeat(bytes), siblings: Vec::new() };
            assert_eq!(
                matches!(News::of(Audience::Owner(String::new()), event, backlog), News::Event(_)),
                is_kept
            );
        }
    }
}
