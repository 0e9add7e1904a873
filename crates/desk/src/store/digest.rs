//! Counts the record's calls over an absence.

use sayso_protocol::trust::Period;
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_as};

use super::{Store, variant};
use crate::Error;
use crate::digest::{DeniedGroup, Digest};

/// A cause is JSON, in which an agent's text has its quotes escaped and so cannot match this.
const BY_AWAY: &str = r#"%"by":{"type":"away"}%"#;

impl Store {
    /// Of the member's own gates, in the spaces that they see. One person has the empty name.
    pub async fn digest(&self, period: Period, member: &str) -> Result<Digest, Error> {
        let count = query_as(
            "SELECT COUNT(CASE WHEN outcome = 'allow' THEN 1 END),
                    COUNT(CASE WHEN outcome = 'deny' AND cause LIKE $3 THEN 1 END),
                    COUNT(CASE WHEN outcome = 'deny' THEN 1 END)
             FROM record
             WHERE space IN (SELECT space FROM memberships WHERE member = $4 UNION SELECT 'default' WHERE $4 = '')
               AND ($4 = '' OR gate_id IN (SELECT id FROM gates WHERE LOWER(owner) = LOWER($4)))
               AND judged_at BETWEEN $1 AND $2",
        );
        let (passed, denied, refused): (i64, i64, i64) = count
            .bind(period.since)
            .bind(period.until)
            .bind(BY_AWAY)
            .bind(member)
            .fetch_one(&self.pool)
            .await?;
        let select = query(
            "SELECT COALESCE(project, cwd) AS place, tool, subject, risk, COUNT(*) AS calls
             FROM record
             WHERE space IN (SELECT space FROM memberships WHERE member = $4 UNION SELECT 'default' WHERE $4 = '')
               AND ($4 = '' OR gate_id IN (SELECT id FROM gates WHERE LOWER(owner) = LOWER($4)))
               AND judged_at BETWEEN $1 AND $2 AND outcome = 'deny' AND cause LIKE $3
             GROUP BY COALESCE(project, cwd), tool, subject, risk
             ORDER BY risk = 'critical' DESC, COUNT(*) DESC, MIN(judged_at)
             LIMIT 50",
        );
        let rows = select
            .bind(period.since)
            .bind(period.until)
            .bind(BY_AWAY)
            .bind(member)
            .fetch_all(&self.pool)
            .await?;
        let groups = rows.iter().map(group).collect::<Result<_, _>>()?;
        Ok(Digest { period, passed, denied, blocked: refused - denied, groups })
    }
}

fn group(row: &AnyRow) -> Result<DeniedGroup, Error> {
    Ok(DeniedGroup {
        place: row.try_get("place")?,
        tool: row.try_get("tool")?,
        subject: row.try_get("subject")?,
        risk: variant(row, "risk")?,
        count: row.try_get("calls")?,
    })
}
