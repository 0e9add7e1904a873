//! Brings a desk's memory back in line with the database, so that lost news only delays.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use sayso_protocol::clock::{self, Millis};

use crate::{Desk, Error};

const ROUND: Duration = Duration::from_secs(2);
/// A gate ends its own requests at their deadline. The desk does so this much later, for a gate that has gone.
const GRACE: Millis = 5000;

pub async fn run(desk: Arc<Desk>) {
    let Some(team) = &desk.team else { return };
    loop {
        tokio::time::sleep(ROUND).await;
        let swept = sweep(&desk).await;
        if let (true, Err(error)) = (team.meters.is_healthy.swap(swept.is_ok(), Ordering::Relaxed), swept) {
            tracing::warn!("{error}");
        }
    }
}

async fn sweep(desk: &Desk) -> Result<(), Error> {
    desk.reload_directory().await?;
    desk.store.expire(clock::now() - GRACE).await?;
    // Taken first: a request in memory is in the database, so one that is not pending there has ended.
    let known = desk.pending_ids(|_| true);
    let pending = desk.store.pending_ids().await?;
    for id in known.iter().filter(|id| !pending.contains(*id)) {
        desk.refresh(id).await?;
    }
    Ok(())
}
