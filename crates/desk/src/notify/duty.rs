//! Runs the channels. Of the desks on one PostgreSQL, only the one that holds an advisory lock does, so each
//! notification is sent once and Telegram has one poller. The lock ends with its connection, however that ends.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{Connection, PgConnection};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::channel::Channel;
use super::{Notifier, telegram};
use crate::Error;
use crate::views::{Device, DeviceKind};

/// "sayso" in ASCII.
const LOCK: i64 = 0x73_61_79_73_6f;
const ROUND: Duration = Duration::from_secs(1);
/// A desk that hears nothing from the database for this long stops sending, well before the database gives up on it.
const PATIENCE: Duration = Duration::from_secs(5);
/// Frees the lock of a desk that is frozen or cut off.
const GIVE_UP: &str = "SET idle_session_timeout = '15s'";
/// In case another desk's news of a change was lost.
const LOOK_AGAIN: Duration = Duration::from_secs(15);

pub async fn run(notifier: Arc<Notifier>) {
    let Some(address) = notifier.desk.store.postgres_address() else { return channels(&notifier).await };
    loop {
        // The sweep reports a database that is out of reach.
        if let Some(mut connection) = take_lock(&address).await {
            let hold = async {
                while matches!(timeout(PATIENCE, connection.ping()).await, Ok(Ok(()))) {
                    sleep(ROUND).await;
                }
            };
            tokio::select! {
                () = hold => {}
                () = channels(&notifier) => {}
            }
        }
        sleep(ROUND).await;
    }
}

async fn take_lock(address: &str) -> Option<PgConnection> {
    let mut connection = timeout(PATIENCE, PgConnection::connect(address)).await.ok()?.ok()?;
    // PostgreSQL 13 lacks it, and leaves this to TCP.
    timeout(PATIENCE, sqlx::query(GIVE_UP).execute(&mut connection)).await.ok()?.ok();
    loop {
        let take = sqlx::query_scalar("SELECT pg_try_advisory_lock($1)").bind(LOCK);
        let is_taken: bool = timeout(PATIENCE, take.fetch_one(&mut connection)).await.ok()?.ok()?;
        if is_taken {
            return Some(connection);
        }
        sleep(ROUND).await;
    }
}

/// Dropping this ends every channel.
async fn channels(notifier: &Arc<Notifier>) {
    let mut running = Running::default();
    for channel in &notifier.shared {
        running.channels.spawn(channel.clone().follow(notifier.clone(), String::new()));
    }
    let mut changes = notifier.desk.board.watch_reach();
    loop {
        match running.update(notifier).await {
            Ok(()) => next_change(notifier, &mut changes).await,
            Err(error) => {
                tracing::warn!("cannot read whom to notify: {error}");
                sleep(PATIENCE).await;
            }
        }
    }
}

/// At every shared desk: answers to the address that was opened at any of them.
pub async fn follow_address(notifier: Arc<Notifier>) {
    let mut changes = notifier.desk.board.watch_reach();
    loop {
        next_change(&notifier, &mut changes).await;
        notifier.restore_address().await.ok();
    }
}

async fn next_change(notifier: &Notifier, changes: &mut watch::Receiver<()>) {
    tokio::select! {
        _ = changes.changed() => {}
        () = sleep(LOOK_AGAIN), if notifier.desk.is_shared() => {}
    }
}

#[derive(Default)]
struct Running {
    channels: JoinSet<()>,
    /// The ids of the devices that have a channel.
    devices: HashSet<String>,
    token: Option<String>,
    poller: JoinSet<()>,
}

impl Running {
    async fn update(&mut self, notifier: &Arc<Notifier>) -> Result<(), Error> {
        let token = notifier.bot_token().await?;
        if token != self.token {
            // Telegram allows one for each bot.
            self.poller.shutdown().await;
            if let Some(bot) = notifier.bot().await? {
                self.poller.spawn(telegram::poll(notifier.clone(), bot));
            }
            self.token = token;
        }
        while self.channels.try_join_next().is_some() {}
        for device in notifier.desk.store.devices().await? {
            if device.notifications.on && self.devices.insert(device.id.clone()) {
                self.channels.spawn(follow(notifier.clone(), device));
            }
        }
        Ok(())
    }
}

async fn follow(notifier: Arc<Notifier>, Device { id, kind, member, .. }: Device) {
    let member = member.unwrap_or_default();
    let follow = async {
        match kind {
            DeviceKind::Telegram => telegram::follow(&notifier, &id, &member).await,
            _ => Channel::Device(id.clone(), kind).follow(notifier.clone(), member).await,
        }
    };
    tokio::select! {
        () = notifier.desk.board.removal(&id) => {}
        () = follow => {}
    }
}
