//! Keeps track of the quarters of an hour whose sums lag behind the record.
//!
//! A journal's entry only marks its quarter. Sums are then worked out afresh and never added to, so an entry that
//! comes twice, a late answer, a crash or a second desk cannot make them drift.

use std::collections::{BTreeMap, BTreeSet};

use sayso_engine::Outcome;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;
use sayso_protocol::journal::JudgedCall;
use sqlx::{AnyConnection, query, query_as};

use super::Store;
use crate::Error;

pub const QUARTER: Millis = 15 * 60 * 1000;
/// PostgreSQL limits the size of an index's entry.
const KEY_BYTES: usize = 600;

#[derive(Debug, Clone, Copy)]
pub struct Stale {
    pub quarter: i64,
    pub changed_at: Millis,
}

/// What a write to the record means for the sums. It is stored in the same transaction.
#[derive(Default)]
pub(super) struct Changes {
    /// In order, so that two desks lock rows in the same order.
    quarters: BTreeSet<i64>,
    matches: BTreeMap<[String; 4], Millis>,
}

impl Changes {
    pub fn touch(&mut self, judged_at: Millis) {
        self.quarters.insert(judged_at / QUARTER);
    }

    pub fn note_rules(&mut self, space: &str, call: &JudgedCall, at: Millis) -> Result<(), Error> {
        for (outcome, title) in &call.matched {
            let project = key(call.project.as_deref().unwrap_or_default());
            let place = [space, &rule_key(*outcome, title)?, project, &call.agent].map(str::to_owned);
            self.note_match(place, at);
        }
        Ok(())
    }

    /// `place` is a space, a rule's key, a project and an agent.
    pub fn note_match(&mut self, place: [String; 4], at: Millis) {
        self.matches.entry(place).and_modify(|last| *last = at.max(*last)).or_insert(at);
    }

    pub async fn store(self, connection: &mut AnyConnection) -> Result<(), Error> {
        for ([space, rule, project, agent], at) in self.matches {
            let note = query(
                "INSERT INTO rule_matches (space, rule, project, agent, last_at) VALUES ($1, $2, $3, $4, $5)
                 ON CONFLICT (space, rule, project, agent) DO UPDATE SET last_at = excluded.last_at
                 WHERE rule_matches.last_at < excluded.last_at",
            );
            note.bind(space).bind(rule).bind(project).bind(agent).bind(at).execute(&mut *connection).await?;
        }
        for quarter in self.quarters {
            let mark = query(
                "INSERT INTO stale_quarters (quarter, changed_at) VALUES ($1, $2)
                 ON CONFLICT (quarter) DO UPDATE
                 SET changed_at = CASE WHEN stale_quarters.changed_at < $2 THEN $2 ELSE stale_quarters.changed_at + 1 END",
            );
            mark.bind(quarter).bind(clock::now()).execute(&mut *connection).await?;
        }
        Ok(())
    }
}

impl Store {
    /// Up to `limit` of those before `quarter`, newest first.
    pub async fn stale_quarters(&self, before: i64, limit: i64) -> Result<Vec<Stale>, Error> {
        let select = query_as(
            "SELECT quarter, changed_at FROM stale_quarters WHERE quarter < $1 ORDER BY quarter DESC LIMIT $2",
        );
        let rows: Vec<(i64, i64)> = select.bind(before).bind(limit).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(quarter, changed_at)| Stale { quarter, changed_at }).collect())
    }

    /// Brings all that is kept about a quarter up to date. It stays stale if it has changed or still can.
    pub async fn close_quarter(&self, stale: Stale) -> Result<(), Error> {
        let recount = self.recount(stale.quarter).await?;
        if recount.is_waiting {
            return Ok(());
        }
        self.index_text(stale.quarter).await?;
        let mut transaction = self.pool.begin().await?;
        let close = query("DELETE FROM stale_quarters WHERE quarter = $1 AND changed_at = $2");
        let closed = close.bind(stale.quarter).bind(stale.changed_at).execute(&mut *transaction).await?;
        if closed.rows_affected() == 1 {
            recount.store(&mut transaction).await?;
            super::search::store_sorts(&mut transaction, stale.quarter).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Brings the sums of a quarter up to date, and leaves it stale.
    pub async fn refresh_quarter(&self, quarter: i64) -> Result<(), Error> {
        let recount = self.recount(quarter).await?;
        let mut transaction = self.pool.begin().await?;
        // Locks the row. If it has gone, whoever closed the quarter has stored the final sums.
        let hold = query("UPDATE stale_quarters SET changed_at = changed_at WHERE quarter = $1");
        if hold.bind(quarter).execute(&mut *transaction).await?.rows_affected() == 1 {
            recount.store(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}

pub fn rule_key(outcome: Outcome, title: &str) -> Result<String, Error> {
    Ok(ids::digest(&(outcome, title))?)
}

pub(super) fn key(text: &str) -> &str {
    &text[..text.floor_char_boundary(KEY_BYTES)]
}
