//! The policy's versions, and the latest calls as a trial needs them.

use sayso_engine::Risk;
use sayso_protocol::clock::Millis;
use sayso_protocol::policy::{Outline, TrialCall};
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_as};

use super::{Store, variant};
use crate::Error;
use crate::policy::views::PolicyVersion;
use crate::team::views::Change;

const KEPT_VERSIONS: i64 = 1000;

/// Like calls in the record.
pub struct PastCall {
    pub agent: String,
    pub tool: String,
    pub cwd: String,
    pub project: Option<String>,
    pub subject: String,
    pub outline: Option<Outline>,
    pub risk: Risk,
    pub count: usize,
}

impl PastCall {
    pub fn for_trial(&self) -> Option<TrialCall> {
        Some(TrialCall {
            outline: self.outline.clone()?,
            agent: self.agent.clone(),
            tool: self.tool.clone(),
            cwd: Some(self.cwd.clone()),
            project: self.project.clone(),
            subject: self.subject.clone(),
        })
    }
}

impl Store {
    /// False if the number is taken. A change by a device also goes into the space's record.
    pub async fn add_version(
        &self,
        space: &str,
        about: &PolicyVersion,
        text: &str,
        by: Option<&str>,
    ) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        let inserted = query(
            "INSERT INTO policy_versions (space, number, version, created_at, added, removed, problem, content, device_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING",
        )
        .bind(space)
        .bind(about.number)
        .bind(&about.version)
        .bind(about.at)
        .bind(about.added)
        .bind(about.removed)
        .bind(about.problem.as_ref().map(|problem| problem.replace('\0', "\u{fffd}")))
        .bind(serde_json::to_string(text)?)
.bind(by)
        .execute(&mut *transaction)
        .await?;
        if inserted.rows_affected() == 0 {
            return Ok(false);
        }
        if by.is_some() {
            super::spaces::note(&mut transaction, space, by, &Change::Policy { version: about.number })
                .await?;
        }
        let forget = query("DELETE FROM policy_versions WHERE space = $1 AND number <= $2");
        forget.bind(space).bind(about.number - KEPT_VERSIONS).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn credit_version(
        &self,
        space: &str,
        version: &str,
        device: &str,
        since: Millis,
    ) -> Result<(), Error> {
        let update = query(
            "UPDATE policy_versions SET device_id = $1
             WHERE space = $2 AND version = $3 AND created_at >= $4 AND device_id IS NULL",
        );
        update.bind(device).bind(space).bind(version).bind(since).execute(&self.pool).await?;
        Ok(())
    }

    /// Newest first.
    pub async fn versions(&self, space: &str, before: i64, limit: u32) -> Result<Vec<PolicyVersion>, Error> {
        let select = query(
            "SELECT number, version, policy_versions.created_at, added, removed, problem, devices.name AS device
             FROM policy_versions LEFT JOIN devices ON devices.id = device_id
             WHERE space = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
        );
        let rows = select.bind(space).bind(before).bind(i64::from(limit)).fetch_all(&self.pool).await?;
        rows.iter().map(version).collect()
    }

    /// The number and the text of the latest version below `number`.
    pub async fn version_before(&self, space: &str, number: i64) -> Result<Option<(i64, String)>, Error> {
        let select = query_as(
            "SELECT number, content FROM policy_versions WHERE space = $1 AND number < $2 ORDER BY number DESC LIMIT 1",
        );
        let found: Option<(i64, String)> = select.bind(space).bind(number).fetch_optional(&self.pool).await?;
        found.map(|(number, content)| Ok((number, serde_json::from_str(&content)?))).transpose()
    }

    /// The latest `limit` calls, of one gate or of all, with like ones counted as one. Newest first.
    pub async fn past_calls(
        &self,
        space: &str,
        gate: Option<&str>,
        limit: u32,
    ) -> Result<Vec<PastCall>, Error> {
        let select = query(
            "SELECT agent, tool, cwd, project, subject, outline, risk, COUNT(*) AS calls
             FROM (SELECT agent, tool, cwd, project, subject, outline, risk, judged_at
                   FROM record WHERE space = $2 AND ($3 IS NULL OR gate_id = $3)
                   ORDER BY judged_at DESC, seq DESC LIMIT $1) AS latest
             GROUP BY agent, tool, cwd, project, subject, outline, risk
             ORDER BY MAX(judged_at) DESC",
        );
        let rows = select.bind(i64::from(limit)).bind(space).bind(gate).fetch_all(&self.pool).await?;
        rows.iter().map(past_call).collect()
    }
}

fn version(row: &AnyRow) -> Result<PolicyVersion, Error> {
    Ok(PolicyVersion {
        number: row.try_get("number")?,
        version: row.try_get("version")?,
        at: row.try_get("created_at")?,
        device: row.try_get("device")?,
        added: row.try_get("added")?,
        removed: row.try_get("removed")?,
        problem: row.try_get("problem")?,
    })
}

fn past_call(row: &AnyRow) -> Result<PastCall, Error> {
    let outline: Option<String> = row.try_get("outline")?;
    Ok(PastCall {
        agent: row.try_get("agent")?,
        tool: row.try_get("tool")?,
        cwd: row.try_get("cwd")?,
        project: row.try_get("project")?,
        subject: row.try_get("subject")?,
        outline: outline.as_deref().map(serde_json::from_str).transpose()?,
        risk: variant(row, "risk")?,
        count: row.try_get::<i64, _>("calls")?.try_into().unwrap_or_default(),
    })
}
