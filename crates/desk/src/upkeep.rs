//! Removes old calls and brings the sums up to date, in steps so small that no decision waits for long.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_protocol::clock::{self, Millis};
use tokio::time::sleep;

use crate::store::QUARTER;
use crate::{Desk, Error};

const ROUND: Duration = Duration::from_secs(60);
const DAY: Millis = 24 * 60 * 60 * 1000;
/// A request is stored a moment after its call, and does not mark the call's quarter.
const SETTLING: Millis = 60 * 1000;
const READ_AT_ONCE: i64 = 100;

impl Desk {
    /// Runs for good. With no `keep_days`, nothing is ever removed.
    pub async fn keep_up(self: Arc<Self>, keep_days: Option<NonZeroU32>) {
        self.keep_days.get_or_init(|| keep_days);
        let mut removed_before = 0;
        loop {
            let cutoff = keep_days
                .map_or(0, |days| (clock::now() - Millis::from(days.get()) * DAY) / QUARTER * QUARTER);
            if cutoff > removed_before {
                match self.remove_before(cutoff).await {
                    Ok(()) => removed_before = cutoff,
                    Err(error) => tracing::error!("cannot remove old calls: {error}"),
                }
            }
            if let Err(error) = self.close_quarters(cutoff).await {
                tracing::error!("cannot sum up the record: {error}");
            }
            sleep(ROUND).await;
        }
    }

    async fn remove_before(&self, cutoff: Millis) -> Result<(), Error> {
        while gently(self.store.remove_calls(cutoff)).await? {}
        while gently(self.store.remove_lone_requests(cutoff)).await? {}
        self.store.remove_rule_matches(cutoff).await
    }

    /// Those before `cutoff` are empty, so they need not settle.
    async fn close_quarters(&self, cutoff: Millis) -> Result<(), Error> {
        let mut before = clock::now() / QUARTER;
        loop {
            let quarters = self.store.stale_quarters(before, READ_AT_ONCE).await?;
            let Some(oldest) = quarters.last() else { return Ok(()) };
            before = oldest.quarter;
            for stale in quarters {
                if stale.changed_at + SETTLING < clock::now() || stale.quarter < cutoff / QUARTER {
                    gently(self.store.close_quarter(stale)).await?;
                }
            }
        }
    }
}

/// Rests after a step, since SQLite does not queue those who wait to write.
async fn gently<T>(step: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let done = step.await;
    sleep(start.elapsed() / 2).await;
    done
}
