//! Requests and their one transition.

use std::collections::HashSet;

use sayso_engine::trust::Scope;
use sayso_protocol::clock::Millis;
use sayso_protocol::link::{Ask, Decision};
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_as, query_scalar};

use super::{Store, variant, word};
use crate::Error;
use crate::views::{Request, Standing, State};

/// How a request ends.
pub struct Settlement<'a> {
    pub state: State,
    pub at: Millis,
    /// The id of the device that answered.
    pub device: Option<&'a str>,
    pub message: Option<&'a str>,
    pub edited: Option<&'a str>,
    pub scope: Option<Scope>,
    /// Kept, with secrets masked, until the gate has it.
    pub decision: Option<&'a Decision>,
}

impl Store {
    /// Says whether it is new.
    pub async fn insert_request(&self, request: &Request, masked_card: &str) -> Result<bool, Error> {
        let _turn = self.turn().await;
        let (ask, mut transaction) = (&request.ask, self.pool.begin().await?);
        let inserted = query(
            "INSERT INTO requests (id, digest, created_at, deadline, gate_id, state) VALUES ($1, $2, $3, $4, $5, 'pending')
             ON CONFLICT (id) DO NOTHING",
        )
        .bind(&ask.id)
        .bind(&ask.digest)
        .bind(ask.created_at)
        .bind(ask.deadline)
        .bind(request.gate())
        .execute(&mut *transaction)
        .await?;
        if inserted.rows_affected() == 0 {
            return Ok(false);
        }
        let insert = query("INSERT INTO cards (request_id, card) VALUES ($1, $2)");
        insert.bind(&ask.id).bind(masked_card).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// True for the first caller only.
    pub async fn settle(&self, id: &str, settlement: &Settlement<'_>) -> Result<bool, Error> {
        let _turn = self.turn().await;
        let settled = query(
            "UPDATE requests SET state = $2, settled_at = $3, device_id = $4, message = $5, edited = $6, scope = $7, decision = $8
             WHERE id = $1 AND state = 'pending'",
        )
        .bind(id)
        .bind(word(settlement.state)?)
        .bind(settlement.at)
        .bind(settlement.device)
        .bind(settlement.message)
        .bind(settlement.edited)
.bind(settlement.scope.map(word).transpose()?)
.bind(settlement.decision.map(serde_json::to_string).transpose()?)
        .execute(&self.pool)
        .await?;
        Ok(settled.rows_affected() == 1)
    }

    /// Ends those of the gate's requests that are still pending, in one write.
    pub async fn withdraw(&self, gate: &str, endings: &[(&str, State)], now: Millis) -> Result<(), Error> {
        let _turn = self.turn().await;
        let mut transaction = self.pool.begin().await?;
        for (id, state) in endings {
            let end = query(
                "UPDATE requests SET state = $2, settled_at = $3 WHERE id = $1 AND gate_id = $4 AND state = 'pending'",
            );
            end.bind(*id).bind(word(state)?).bind(now).bind(gate).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn withdraw_all(&self, now: Millis) -> Result<(), Error> {
        let withdraw = query(
            "UPDATE requests SET state = 'withdrawn', settled_at = $1 WHERE state = 'pending' AND gate_id = ''",
        );
        withdraw.bind(now).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn request(&self, id: &str) -> Result<Option<Request>, Error> {
        let select = query(
            "SELECT requests.*, cards.card, devices.name AS device, devices.member, record.delivered_at, record.result,
                    gates.id AS gate, gates.name AS gate_name, gates.owner, gates.space AS home
             FROM requests
             JOIN cards ON cards.request_id = requests.id
             LEFT JOIN devices ON devices.id = requests.device_id
             LEFT JOIN gates ON gates.id = requests.gate_id
             LEFT JOIN record ON record.id = requests.id AND record.gate_id = requests.gate_id
             WHERE requests.id = $1",
        );
        let Some(row) = select.bind(id).fetch_optional(&self.pool).await? else { return Ok(None) };
        let ask = Ask {
            id: row.try_get("id")?,
            digest: row.try_get("digest")?,
            created_at: row.try_get("created_at")?,
            deadline: row.try_get("deadline")?,
            card: serde_json::from_str(&row.try_get::<String, _>("card")?)?,
        };
        let Some(standing) = standing(&row)? else { return Ok(None) };
        let approved_by = if ask.card.terms.is_empty() { Vec::new() } else { self.voters(id).await? };
        Ok(Some(Request { approved_by, ..Request::new(ask, standing, super::members::origin(&row)?) }))
    }

    pub async fn is_pending(&self, id: &str) -> Result<bool, Error> {
        let select = query("SELECT id FROM requests WHERE id = $1 AND state = 'pending'");
        Ok(select.bind(id).fetch_optional(&self.pool).await?.is_some())
    }

    pub async fn pending_ids(&self) -> Result<HashSet<String>, Error> {
        let ids: Vec<String> =
            query_scalar("SELECT id FROM requests WHERE state = 'pending'").fetch_all(&self.pool).await?;
        Ok(ids.into_iter().collect())
    }

    /// Each with its deadline.
    pub async fn pending_of(&self, gate: &str) -> Result<Vec<(String, Millis)>, Error> {
        let select = query_as("SELECT id, deadline FROM requests WHERE gate_id = $1 AND state = 'pending'");
        Ok(select.bind(gate).fetch_all(&self.pool).await?)
    }

    /// The answer to a request, while its gate may still need it.
    pub async fn decision(&self, id: &str) -> Result<Option<Decision>, Error> {
        let select = query_scalar("SELECT decision FROM requests WHERE id = $1 AND decision IS NOT NULL");
        let json: Option<String> = select.bind(id).fetch_optional(&self.pool).await?;
        Ok(json.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Ends the requests that were due by `moment`, and forgets the decisions that no gate needs any more.
    pub async fn expire(&self, moment: Millis) -> Result<(), Error> {
        let expire = query(
            "UPDATE requests SET state = 'expired', settled_at = deadline WHERE state = 'pending' AND deadline < $1",
        );
        expire.bind(moment).execute(&self.pool).await?;
        let forget = query(
            "UPDATE requests SET decision = NULL WHERE decision IS NOT NULL AND (deadline < $1 OR EXISTS (
                 SELECT 1 FROM record WHERE record.id = requests.id AND record.gate_id = requests.gate_id
                   AND (delivered_at IS NOT NULL OR result IS NOT NULL)))",
        );
        Ok(forget.bind(moment).execute(&self.pool).await.map(drop)?)
    }

    /// Says whether it is the member's first, and the request is pending.
    pub async fn vote(&self, id: &str, member: &str, device: &str, at: Millis) -> Result<bool, Error> {
        let _turn = self.turn().await;
        let insert = query(
            "INSERT INTO votes (request_id, member, device_id, voted_at)
             SELECT id, $2, $3, $4 FROM requests WHERE id = $1 AND state = 'pending' ON CONFLICT DO NOTHING",
        );
        Ok(insert.bind(id).bind(member).bind(device).bind(at).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// Takes back the approvals that revoked devices gave to pending requests, and returns those requests.
    pub async fn void_votes(&self) -> Result<Vec<String>, Error> {
        let void = query_scalar(
            "DELETE FROM votes WHERE request_id IN (SELECT id FROM requests WHERE state = 'pending')
               AND device_id IN (SELECT id FROM devices WHERE revoked_at IS NOT NULL)
             RETURNING request_id",
        );
        Ok(void.fetch_all(&self.pool).await?)
    }

    pub async fn voters(&self, id: &str) -> Result<Vec<String>, Error> {
        let select = query_scalar("SELECT member FROM votes WHERE request_id = $1 ORDER BY voted_at, member");
        Ok(select.bind(id).fetch_all(&self.pool).await?)
    }

    /// The id of the device whose approval of this request made a grant.
    pub async fn granting_device(&self, id: &str) -> Result<Option<String>, Error> {
        let select = sqlx::query_scalar(
            "SELECT device_id FROM requests WHERE id = $1 AND state = 'approved' AND scope IN ('kind', 'task', 'time')",
        );
        Ok(select.bind(id).fetch_optional(&self.pool).await?)
    }

    /// Up to two ids that start with `prefix`: enough to tell none, one and many apart.
    pub async fn request_ids(&self, prefix: &str) -> Result<Vec<String>, Error> {
        let select = query("SELECT id FROM requests WHERE id >= $1 AND id <= $2 LIMIT 2");
        let rows = select.bind(prefix).bind(format!("{prefix:z<16}")).fetch_all(&self.pool).await?;
        Ok(rows.iter().map(|row| row.try_get("id")).collect::<Result<_, _>>()?)
    }
}

/// `None` for a call that made no request.
pub(super) fn standing(row: &AnyRow) -> Result<Option<Standing>, Error> {
    let Some(state) = variant(row, "state")? else { return Ok(None) };
    let standing = Standing {
        state,
        settled_at: row.try_get("settled_at")?,
        device: row.try_get("device")?,
        member: row.try_get("member")?,
        message: row.try_get("message")?,
        edited: row.try_get("edited")?,
        scope: variant(row, "scope")?,
        delivered_at: row.try_get("delivered_at")?,
        result: variant(row, "result")?,
        sequel: None,
        summary: String::new(),
    };
    Ok(Some(standing.worded()))
}
