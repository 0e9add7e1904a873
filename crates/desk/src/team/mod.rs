//! A desk that many people and machines share. One that serves a single person has none of this but a [`Caller`].

mod bus;
mod caller;
mod changes;
mod directory;
mod enrolment;
pub mod passkeys;
pub(crate) mod room;
mod spaces;
mod sweep;
pub mod views;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use sayso_protocol::team::FIRST_SPACE;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;

pub use self::caller::Caller;
pub(crate) use self::caller::is_private;
pub(crate) use self::directory::Directory;
pub(crate) use self::enrolment::Invited;
use self::views::Change;
use crate::gossip::Gossip;
use crate::store::Store;
use crate::{Desk, Error};

pub(crate) struct Team {
    /// To the other desks. SQLite serves only one.
    pub bus: Option<UnboundedSender<Gossip>>,
    pub directory: watch::Sender<Arc<Directory>>,
    pub meters: Meters,
    /// The names by which a rule can pick an agent.
    pub agents: Vec<&'static str>,
    /// One at a time, so that an older reading never replaces a newer.
    reloading: tokio::sync::Mutex<()>,
}

/// What `/health` and `/metrics` say.
#[derive(Default)]
pub(crate) struct Meters {
    pub is_healthy: AtomicBool,
    pub requests: AtomicUsize,
    pub approvals: AtomicUsize,
    pub denials: AtomicUsize,
    pub entries: AtomicUsize,
}

impl Desk {
    /// Opens a team's database by its SQLite or PostgreSQL address, and joins the other desks on it.
    pub async fn open_shared(address: &str, agents: Vec<&'static str>) -> Result<Arc<Self>, Error> {
        let store = Store::open(address).await?;
        let postgres = store.postgres()?;
        let (bus, outbox) = unbounded_channel();
        let bus = postgres.is_some().then_some(bus);
        let team = Team {
            bus,
            directory: watch::Sender::default(),
            meters: Meters { is_healthy: true.into(), ..Meters::default() },
            agents,
            reloading: Default::default(),
        };
        let desk = Arc::new(Self::new(store, Some(team))?);
        desk.add_space(FIRST_SPACE, None).await?;
        desk.reload_directory().await?;
        if let Some(pool) = postgres {
            tokio::spawn(bus::speak(pool.clone(), desk.name.clone(), outbox));
            tokio::spawn(bus::listen(pool, desk.clone()));
        }
        tokio::spawn(sweep::run(desk.clone()));
        Ok(desk)
    }

    /// Brings one person's record into `space`, and their `policy` if the space's was never changed.
    /// Returns the number of calls that were new, and whether the policy was taken.
    pub async fn import(&self, database: &Path, policy: String, space: &str) -> Result<(u64, bool), Error> {
        let (source, space) = (Store::open_sqlite(database).await?, self.add_space(space, None).await?.0);
        let calls = self.store.copy_from(&source, &space).await?;
        source.close().await;
        let takes_policy = self.adopt_policy(&space, policy).await?;
        self.store.note_change(&space, None, &Change::Imported { calls }).await?;
        Ok((calls, takes_policy))
    }

    pub(crate) fn count(&self, meter: impl FnOnce(&Meters) -> &AtomicUsize, amount: usize) {
        if let Some(team) = &self.team {
            meter(&team.meters).fetch_add(amount, Ordering::Relaxed);
        }
    }

    pub fn is_shared(&self) -> bool {
        self.team.is_some()
    }
}
