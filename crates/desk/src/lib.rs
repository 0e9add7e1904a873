//! The desk is where people are. It owns requests, decisions, devices and the record, and never
//! touches the agent's disk.

mod choices;
mod devices;
pub mod digest;
mod errands;
mod error;
pub mod http;
mod link;
pub mod notify;
pub mod policy;
mod practice;
mod requests;
pub mod scopes;
mod sessions;
mod standing;
mod store;
pub mod suggestions;
pub mod views;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use error::Error;
use sayso_engine::Mode;
use sayso_protocol::clock;
use sayso_protocol::link::{Down, PolicyState};
use sayso_protocol::trust::Controls;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{broadcast, watch};

use crate::devices::Attempts;
use crate::errands::Errands;
use crate::link::CatchUp;
use crate::requests::Pending;
use crate::sessions::Sessions;
use crate::store::Store;

/// A screen that falls further behind than this starts again from a snapshot.
const NEWS_BACKLOG: usize = 256;
/// An event's size times the backlog before it may be this much, so a stalled screen holds on to little.
const NEWS_BYTES: usize = 32 << 20;

pub struct Desk {
    store: Store,
    pending: Pending,
    errands: Errands,
    sessions: Sessions,
    board: notify::Board,
    pairing_attempts: Attempts,
    policy: watch::Sender<PolicyState>,
    /// Devices change the policy one at a time.
    policy_turn: tokio::sync::Mutex<()>,
    news: broadcast::Sender<News>,
    catch_up: CatchUp,
    down: UnboundedSender<Down>,
}

/// What open screens need to hear.
#[derive(Clone)]
enum News {
    /// A [`views::LiveEvent`], as JSON.
    Event(axum::extract::ws::Utf8Bytes),
    /// In place of an event too large to keep for a screen that has fallen behind.
    Missed,
    Revoked {
        device: String,
    },
}

impl Desk {
    /// Opens the SQLite file, creating it if it is missing.
    pub async fn open(database: &Path, down: UnboundedSender<Down>) -> Result<Arc<Self>, Error> {
        let store = Store::open_sqlite(database).await?;
        // Their hooks denied when the last run ended.
        store.withdraw_all(clock::now()).await?;
        Ok(Arc::new(Self {
            store,
            pending: Pending::default(),
            errands: Errands::default(),
            sessions: Sessions::default(),
            board: notify::Board::default(),
            pairing_attempts: Attempts::default(),
            policy: watch::Sender::new(PolicyState {
                mode: Mode::Strict,
                problems: Vec::new(),
                controls: Controls::default(),
                agents: Vec::new(),
            }),
            policy_turn: tokio::sync::Mutex::default(),
            news: broadcast::Sender::new(NEWS_BACKLOG),
            catch_up: CatchUp::default(),
            down,
        }))
    }

    pub async fn close(&self) {
        self.store.close().await;
    }

    fn publish(&self, event: &views::LiveEvent) {
        self.board.hear(event);
        if let Ok(json) = serde_json::to_string(event) {
            // Fails only when no screen is open.
            self.news.send(News::of(json, self.news.len())).ok();
        }
    }
}

impl News {
    fn of(json: String, backlog: usize) -> Self {
        if json.len().saturating_mul(backlog) > NEWS_BYTES { Self::Missed } else { Self::Event(json.into()) }
    }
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
            assert_eq!(matches!(News::of(" ".repeat(bytes), backlog), News::Event(_)), is_kept);
        }
    }
}
