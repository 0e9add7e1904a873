//! The record, filled from journals. An entry that comes twice changes nothing.

use std::collections::BTreeSet;

use sayso_engine::Judged;
use sayso_protocol::clock::Millis;
use sayso_protocol::journal::{Entry, Fact, JudgedCall};
use sayso_protocol::link::Cause;
use sayso_protocol::policy::Outline;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query};

use super::quarters::Changes;
use super::requests::standing;
use super::{Store, variant, word};
use crate::Error;
use crate::views::RecordEntry;

impl Store {
    /// Stores all of `entries` or none, and returns the calls that asked and now stand differently.
    pub async fn record(&self, gate: &str, entries: &[Entry]) -> Result<BTreeSet<String>, Error> {
        let _turn = self.turn().await;
        let mut transaction = self.pool.begin().await?;
        let (mut changed, mut changes) = (BTreeSet::new(), Changes::default());
        for entry in entries {
            let update = match &entry.fact {
                Fact::Judged(call) => {
                    if let Some(judged_at) = insert(&mut transaction, gate, entry, call).await? {
                        changes.touch(judged_at);
                        changes.note_rules(&call.space, call, entry.at)?;
                    }
                    super::lessons::insert(&mut transaction, entry, call).await?;
                    continue;
                }
                Fact::Delivered => query("UPDATE record SET delivered_at = $1 WHERE id = $2 AND gate_id = $3 AND delivered_at IS NULL RETURNING outcome, judged_at")
                    .bind(entry.at),
                // That a call ran outranks what became of an answer.
                Fact::HeldBack => query("UPDATE record SET result = 'held-back' WHERE id = $1 AND gate_id = $2 AND result IS NULL RETURNING outcome, judged_at"),
                Fact::Finished { result } => {
                    query("UPDATE record SET result = $1 WHERE id = $2 AND gate_id = $3 RETURNING outcome, judged_at").bind(word(result)?)
                }
            };
            let updated = update.bind(&entry.call).bind(gate).fetch_all(&mut *transaction).await?;
            for row in updated {
                changes.touch(row.try_get("judged_at")?);
                if row.try_get::<String, _>("outcome")? == "ask" {
                    changed.insert(entry.call.clone());
                }
            }
        }
        changes.store(&mut transaction).await?;
        transaction.commit().await?;
        Ok(changed)
    }

    /// Like [`Self::record`], but leaves out an entry that the database will never take. It would block all later ones.
    pub async fn record_all_it_can(&self, gate: &str, entries: &[Entry]) -> Result<BTreeSet<String>, Error> {
        match self.record(gate, entries).await {
            Err(error) if error.is_refusal() => {}
            stored => return stored,
        }
        let mut changed = BTreeSet::new();
        for entry in entries {
            match self.record(gate, std::slice::from_ref(entry)).await {
                Err(error) if error.is_refusal() => {
                    tracing::error!("left the call {:?} out of the record: {error}", entry.call);
                }
                stored => changed.extend(stored?),
            }
        }
        Ok(changed)
    }
}

/// A call is judged again at its second event or after an edit, and the later verdict stands.
/// Returns when it was first judged, if the entry is news.
async fn insert(
    connection: &mut AnyConnection,
    gate: &str,
    entry: &Entry,
    call: &JudgedCall,
) -> Result<Option<Millis>, Error> {
    let judged_at = sqlx::query_scalar(
        "INSERT INTO record (id, run, seq, judged_at, agent, session, task, project, cwd, tool, subject, outcome, risk, cause, outline,
                             gate_id, space, policy_version)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
         ON CONFLICT (id) DO UPDATE
         SET seq = excluded.seq, subject = excluded.subject,
             outcome = excluded.outcome, risk = excluded.risk, cause = excluded.cause, outline = excluded.outline,
             policy_version = excluded.policy_version
         WHERE record.gate_id = excluded.gate_id AND record.run = excluded.run AND record.seq < excluded.seq
         RETURNING judged_at",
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
    .fetch_all(connection)
    .await?;
    Ok(judged_at.first().copied())
}

pub(super) fn entry(row: &AnyRow) -> Result<RecordEntry, Error> {
    let cause: Option<String> = row.try_get("cause")?;
    let cause: Option<Judged> = cause.as_deref().map(serde_json::from_str).transpose()?;
    let (why, rule) =
        cause.as_ref().map(Cause::from).map(|cause| (cause.why, cause.rule)).unwrap_or_default();
    let outline: Option<String> = row.try_get("outline")?;
    let outline: Option<Outline> = outline.as_deref().map(serde_json::from_str).transpose()?;
    Ok(RecordEntry {
        id: row.try_get("id")?,
        at: row.try_get("judged_at")?,
        agent: row.try_get("agent")?,
        session: row.try_get("session")?,
        tool: row.try_get("tool")?,
        cwd: row.try_get("cwd")?,
        subject: row.try_get("subject")?,
        arguments: outline.and_then(Outline::shown_arguments),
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
