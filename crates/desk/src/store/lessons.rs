//! What people's answers teach.

use std::collections::HashSet;

use sayso_engine::learning::{Evidence, Seen};
use sayso_protocol::clock::Millis;
use sayso_protocol::journal::{Entry, JudgedCall};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query, query_scalar};

use super::Store;
use crate::Error;

/// Approvals count among this many of the latest prompts, so the work does not grow with the record.
const LATEST: i64 = 10_000;

/// A call that is judged again, as after an edit, keeps the lesson of what first asked.
pub(super) async fn insert(
    connection: &mut AnyConnection,
    entry: &Entry,
    call: &JudgedCall,
) -> Result<(), Error> {
    let Some(lesson) = &call.lesson else { return Ok(()) };
    query("INSERT INTO lessons (id, judged_at, names, traces) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING")
        .bind(&entry.call)
        .bind(entry.at)
        .bind(serde_json::to_string(&lesson.names)?)
        .bind(serde_json::to_string(&lesson.traces)?)
        .execute(connection)
        .await?;
    Ok(())
}

impl Store {
    pub async fn evidence(&self, space: &str) -> Result<Evidence, Error> {
        // A call that ran with no request, or after its request had ended, was approved at the agent's own prompt.
        let approved = query(
            "SELECT record.project, latest.names, COUNT(*) AS times, MIN(SUBSTR(record.subject, 1, 300)) AS example
             FROM (SELECT id, names FROM lessons
                   WHERE (SELECT space FROM record WHERE record.id = lessons.id) = $2
                   ORDER BY judged_at DESC LIMIT $1) AS latest
             JOIN record ON record.id = latest.id
             LEFT JOIN requests ON requests.id = latest.id
             WHERE requests.edited IS NULL
               AND (requests.state = 'approved'
                    OR (record.result IN ('ran', 'failed') AND COALESCE(requests.state, '') <> 'denied'))
             GROUP BY record.project, latest.names",
        );
        let denied = query(
            "SELECT record.project, lessons.names, lessons.traces,
                    COUNT(*) AS times, MIN(SUBSTR(record.subject, 1, 300)) AS example
             FROM requests
             CROSS JOIN record
             CROSS JOIN lessons
             WHERE requests.state IN ('denied', 'answered-at-terminal')
               AND record.id = requests.id AND lessons.id = requests.id AND record.space = $1
               AND (requests.state = 'denied' OR record.result IS NULL)
             GROUP BY record.project, lessons.names, lessons.traces",
        );
        let (approved, denied) = tokio::try_join!(
            approved.bind(LATEST).bind(space).fetch_all(&self.pool),
            denied.bind(space).fetch_all(&self.pool)
        )?;
        let mut evidence = Evidence::default();
        for row in &approved {
            evidence.approve(row.try_get("project")?, json(row, "names")?, seen(row)?);
        }
        for row in &denied {
            evidence.deny(row.try_get("project")?, json(row, "names")?, json(row, "traces")?, seen(row)?);
        }
        Ok(evidence)
    }

    pub async fn dismissed_suggestions(&self) -> Result<HashSet<String>, Error> {
        let ids: Vec<String> =
            query_scalar("SELECT id FROM dismissed_suggestions").fetch_all(&self.pool).await?;
        Ok(ids.into_iter().collect())
    }

    pub async fn dismiss_suggestion(&self, id: &str, now: Millis) -> Result<(), Error> {
        let insert = query(
            "INSERT INTO dismissed_suggestions (id, dismissed_at) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING",
        );
        insert.bind(id).bind(now).execute(&self.pool).await?;
        Ok(())
    }
}

fn json<T: serde::de::DeserializeOwned>(row: &AnyRow, column: &str) -> Result<T, Error> {
    Ok(serde_json::from_str(&row.try_get::<String, _>(column)?)?)
}

fn seen(row: &AnyRow) -> Result<Seen, Error> {
    Ok(Seen { times: row.try_get::<i64, _>("times")?.unsigned_abs(), example: row.try_get("example")? })
}
