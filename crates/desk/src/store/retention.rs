//! Removes old calls with all that belongs to them.

use sayso_protocol::clock::Millis;
use sqlx::{query, query_as};

use super::Store;
use super::quarters::Changes;
use crate::Error;

/// Calls in one write, for which a decision may have to wait.
const REMOVED_AT_ONCE: i64 = 50;
/// In the order that their references need.
const REMOVALS: [&str; 5] = [
    "DELETE FROM votes WHERE request_id = $1",
    "DELETE FROM cards WHERE request_id = $1",
    "DELETE FROM requests WHERE id = $1",
    "DELETE FROM lessons WHERE id = $1",
    "DELETE FROM record WHERE id = $1",
];

impl Store {
    /// Removes a few of the oldest calls before `cutoff`, and says whether there were any.
    pub async fn remove_calls(&self, cutoff: Millis) -> Result<bool, Error> {
        self.remove(
            "SELECT id, judged_at FROM record WHERE judged_at < $1 ORDER BY judged_at LIMIT $2",
            cutoff,
        )
        .await
    }

    /// The same for requests with no call in the record, such as those for practice.
    pub async fn remove_lone_requests(&self, cutoff: Millis) -> Result<bool, Error> {
        let oldest = "SELECT id, created_at FROM requests
                      WHERE created_at < $1 AND NOT EXISTS (SELECT 1 FROM record WHERE record.id = requests.id) LIMIT $2";
        self.remove(oldest, cutoff).await
    }

    pub async fn remove_rule_matches(&self, cutoff: Millis) -> Result<(), Error> {
        query("DELETE FROM rule_matches WHERE last_at < $1").bind(cutoff).execute(&self.pool).await?;
        Ok(())
    }

    async fn remove(&self, oldest: &'static str, cutoff: Millis) -> Result<bool, Error> {
        let calls: Vec<(String, Millis)> =
            query_as(oldest).bind(cutoff).bind(REMOVED_AT_ONCE).fetch_all(&self.pool).await?;
        if calls.is_empty() {
            return Ok(false);
        }
        let (mut transaction, mut changes) = (self.pool.begin().await?, Changes::default());
        for (id, at) in &calls {
            for removal in REMOVALS {
                query(removal).bind(id).execute(&mut *transaction).await?;
            }
            changes.touch(*at);
        }
        changes.store(&mut transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }
}
