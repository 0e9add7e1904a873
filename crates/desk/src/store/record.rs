//! The record, filled from journals. An entry that comes twice changes nothing.

use std::collections::BTreeSet;

use sayso_engine::Judged;
use sayso_protocol::journal::{Entry, Fact, JudgedCall};
use sayso_protocol::link::Cause;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query};

use super::requests::standing;
use super::{Store, variant, word};
use crate::Error;
use crate::views::{RecordEntry, RecordPage};

impl Store {
    /// Stores all of `entries` or none, and returns the calls that asked and now stand differently.
    pub async fn record(&self, gate: &str, entries: &[Entry]) -> Result<BTreeSet<String>, Error> {
        let mut transaction = self.pool.begin().await?;
        let mut changed = BTreeSet::new();
        for entry in entries {
            let update = match &entry.fact {
                Fact::Judged(call) => {
                    insert(&mut transaction, gate, entry, call).await?;
                    super::lessons::insert(&mut transaction, entry, call).await?;
                    continue;
                }
                Fact::Delivered => query("UPDATE record SET delivered_at = $1 WHERE id = $2 AND gate_id = $3 AND delivered_at IS NULL RETURNING outcome")
                    .bind(entry.at),
                // That a call ran outranks what became of an answer.
                Fact::HeldBack => query("UPDATE record SET result = 'held-back' WHERE id = $1 AND gate_id = $2 AND result IS NULL RETURNING outcome"),
                Fact::Finished { result } => {
                    query("UPDATE record SET result = $1 WHERE id = $2 AND gate_id = $3 RETURNING outcome").bind(word(result)?)
                }
            };
            let updated = update.bind(&entry.call).bind(gate).fetch_all(&mut *transaction).await?;
            if updated
                .iter()
                .any(|row| row.try_get::<String, _>("outcome").is_ok_and(|outcome| outcome == "ask"))
            {
                changed.insert(entry.call.clone());
            }
        }
        transaction.commit().await?;
        Ok(changed)
    }

    /// Newest first, starting after the call that `page` names.
    pub async fn recorded(
        &self,
        space: &str,
        limit: u32,
        page: &RecordPage,
    ) -> Result<Vec<RecordEntry>, Error> {
        let (at, seq): (i64, i64) = match &page.before {
            None => (i64::MAX, 0),
            Some(id) => {
                let select = sqlx::query_as("SELECT judged_at, seq FROM record WHERE id = $1 AND space = $2");
                select
                    .bind(id)
                    .bind(space)
                    .fetch_optional(&self.pool)
                    .await?
                    .ok_or(Error::NotFound("call"))?
            }
        };
        let select = query(
            "SELECT record.*, requests.state, requests.settled_at, requests.message, requests.edited, requests.scope,
                    devices.name AS device, devices.member, gates.name AS gate
             FROM record
             LEFT JOIN requests ON requests.id = record.id
             LEFT JOIN devices ON devices.id = requests.device_id
             LEFT JOIN gates ON gates.id = record.gate_id
             WHERE record.space = $9 AND (record.judged_at, record.seq) < ($1, $2)
               AND ($4 IS NULL
                    OR LOWER(record.subject || ' ' || record.tool || ' ' || record.cwd) LIKE LOWER($4) ESCAPE '!')
               AND ($5 IS NULL OR record.outcome = $5)
               AND ($6 IS NULL OR record.risk = $6)
               AND ($7 IS NULL OR requests.state = $7)
               AND ($8 IS NULL OR record.session = $8)
             ORDER BY record.judged_at DESC, record.seq DESC
             LIMIT $3",
        );
        let containing =
            |text: &String| format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        let rows = (select.bind(at).bind(seq).bind(i64::from(limit)))
            .bind(page.search.as_ref().map(containing))
            .bind(page.outcome.map(|outcome| outcome.name()))
            .bind(page.risk.map(|risk| risk.name()))
            .bind(page.state.map(word).transpose()?)
            .bind(page.session.as_deref())
            .bind(space)
            .fetch_all(&self.pool)
            .await?;
        rows.iter().map(entry).collect()
    }
}

/// A call is judged again at its second event or after an edit, and the later verdict stands.
async fn insert(
    connection: &mut AnyConnection,
    gate: &str,
    entry: &Entry,
    call: &JudgedCall,
) -> Result<(), Error> {
    query(
        "INSERT INTO record (id, run, seq, judged_at, agent, session, task, project, cwd, tool, subject, outcome, risk, cause, outline,
                             gate_id, space, policy_version)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
         ON CONFLICT (id) DO UPDATE
         SET seq = excluded.seq, subject = excluded.subject,
             outcome = excluded.outcome, risk = excluded.risk, cause = excluded.cause, outline = excluded.outline,
             policy_version = excluded.policy_version
         WHERE record.gate_id = excluded.gate_id AND record.run = excluded.run AND record.seq < excluded.seq",
    )
    .bind(&entry.call)
    .bind(&entry.run)
    .bind(entry.seq)
    .bind(entry.at)
    .bind(&call.agent)
    .bind(&call.session)
    .bind(call.task.as_deref())
    .bind(call.project.as_deref())
    .bind(&call.cwd)
    .bind(&call.tool)
    .bind(&call.subject)
    .bind(call.outcome.name())
    .bind(call.risk.name())
    .bind(call.cause.as_ref().map(serde_json::to_string).transpose()?)
    .bind(call.outline.as_ref().map(serde_json::to_string).transpose()?)
.bind(gate)
.bind(&call.space)
.bind(call.policy_version)
    .execute(connection)
    .await?;
    Ok(())
}

fn entry(row: &AnyRow) -> Result<RecordEntry, Error> {
    let cause: Option<String> = row.try_get("cause")?;
    let cause: Option<Judged> = cause.as_deref().map(serde_json::from_str).transpose()?;
    let (why, rule) =
        cause.as_ref().map(Cause::from).map(|cause| (cause.why, cause.rule)).unwrap_or_default();
    Ok(RecordEntry {
        id: row.try_get("id")?,
        at: row.try_get("judged_at")?,
        agent: row.try_get("agent")?,
        session: row.try_get("session")?,
        tool: row.try_get("tool")?,
        cwd: row.try_get("cwd")?,
        subject: row.try_get("subject")?,
        risk: variant(row, "risk")?,
        outcome: variant(row, "outcome")?,
        why,
        rule,
        reason: cause.as_ref().map(|cause| cause.effect.reason.code().to_owned()),
        by: cause.map(|cause| cause.by),
        gate: row.try_get("gate")?,
        policy_version: row.try_get("policy_version")?,
        standing: standing(row)?,
        result: variant(row, "result")?,
    })
}
