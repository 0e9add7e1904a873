//! Reads the sums. The work grows with the quarters of an hour in a period, not with its calls.

use std::collections::HashMap;
use std::ops::Range;

use sayso_protocol::clock::Millis;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, Row, query, query_as, query_scalar};

use super::Store;
use super::quarters::{QUARTER, key};
use crate::Error;
use crate::stats::views::{Counts, Frequent};

const MAX_FREQUENT: usize = 10;

/// Which calls to sum.
#[derive(Clone)]
pub struct Slice<'a> {
    pub space: &'a str,
    pub time: Range<Millis>,
    pub project: Option<&'a str>,
    pub agent: Option<&'a str>,
}

/// The round trips of one channel that took about as long as each other.
pub struct Band {
    /// The channel, a space, and a number that sorts by time.
    pub name: String,
    pub calls: i64,
    pub person_ms: Millis,
    pub system_ms: Millis,
}

impl Slice<'_> {
    fn query(&self, sql: &'static str) -> Query<'static, Any, AnyArguments> {
        (query(sql).bind(self.space.to_owned()))
            .bind(self.time.start / QUARTER)
            .bind(self.time.end / QUARTER)
            .bind(self.project.map(|project| key(project).to_owned()))
            .bind(self.agent.map(str::to_owned))
    }
}

impl Store {
    /// When the oldest call that is kept was made.
    pub async fn first_call(&self, space: &str) -> Result<Option<Millis>, Error> {
        let select = query_scalar("SELECT quarter FROM tallies WHERE space = $1 ORDER BY quarter LIMIT 1");
        let quarter: Option<i64> = select.bind(space).fetch_optional(&self.pool).await?;
        Ok(quarter.map(|quarter| quarter * QUARTER))
    }

    /// For each project and agent.
    pub async fn counts(&self, slice: &Slice<'_>) -> Result<Vec<(String, String, Counts)>, Error> {
        let select = slice.query(
            "SELECT project, agent, CAST(SUM(passed) AS BIGINT) AS passed, CAST(SUM(blocked) AS BIGINT) AS blocked,
                    CAST(SUM(approved) AS BIGINT) AS approved, CAST(SUM(denied) AS BIGINT) AS denied,
                    CAST(SUM(expired) AS BIGINT) AS expired, CAST(SUM(unanswered) AS BIGINT) AS unanswered,
                    CAST(SUM(waited_ms) AS BIGINT) AS waited_ms
             FROM tallies
             WHERE space = $1 AND quarter >= $2 AND quarter < $3
               AND ($4 IS NULL OR project = $4) AND ($5 IS NULL OR agent = $5)
             GROUP BY project, agent",
        );
        let place = |row: &AnyRow| Ok((row.try_get("project")?, row.try_get("agent")?, counts(row)?));
        select.fetch_all(&self.pool).await?.iter().map(place).collect()
    }

    /// What was most often `approved`, or `denied`.
    pub async fn frequent(&self, slice: &Slice<'_>, kind: &'static str) -> Result<Vec<Frequent>, Error> {
        let most = self.answers(slice, kind, MAX_FREQUENT as i64).await?;
        Ok(most.into_iter().map(|Band { name, calls, .. }| Frequent { name, calls }).collect())
    }

    pub async fn bands(&self, slice: &Slice<'_>) -> Result<Vec<Band>, Error> {
        self.answers(slice, "trip", i64::MAX).await
    }

    async fn answers(&self, slice: &Slice<'_>, kind: &'static str, limit: i64) -> Result<Vec<Band>, Error> {
        let select = slice.query(
            "SELECT name, CAST(SUM(calls) AS BIGINT) AS times,
                    CAST(SUM(person_ms) AS BIGINT) AS person_ms, CAST(SUM(system_ms) AS BIGINT) AS system_ms
             FROM answer_tallies
             WHERE space = $1 AND quarter >= $2 AND quarter < $3
               AND ($4 IS NULL OR project = $4) AND ($5 IS NULL OR agent = $5) AND kind = $6
             GROUP BY name ORDER BY times DESC, name LIMIT $7",
        );
        let band = |row: &AnyRow| {
            Ok(Band {
                name: row.try_get("name")?,
                calls: row.try_get("times")?,
                person_ms: row.try_get("person_ms")?,
                system_ms: row.try_get("system_ms")?,
            })
        };
        select.bind(kind).bind(limit).fetch_all(&self.pool).await?.iter().map(band).collect()
    }

    /// When each rule last matched, at any time, by its key.
    pub async fn last_matches(&self, slice: &Slice<'_>) -> Result<HashMap<String, Millis>, Error> {
        let select = query_as(
            "SELECT rule, MAX(last_at) FROM rule_matches
             WHERE space = $1 AND ($2 IS NULL OR project = $2) AND ($3 IS NULL OR agent = $3) GROUP BY rule",
        );
        let select = select.bind(slice.space).bind(slice.project.map(key)).bind(slice.agent);
        let rows: Vec<(String, Millis)> = select.fetch_all(&self.pool).await?;
        Ok(rows.into_iter().collect())
    }
}

fn counts(row: &AnyRow) -> Result<Counts, Error> {
    Ok(Counts {
        passed: row.try_get("passed")?,
        blocked: row.try_get("blocked")?,
        approved: row.try_get("approved")?,
        denied: row.try_get("denied")?,
        expired: row.try_get("expired")?,
        unanswered: row.try_get("unanswered")?,
        waited_ms: row.try_get("waited_ms")?,
    })
}
