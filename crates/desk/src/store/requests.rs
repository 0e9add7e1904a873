//! Requests and their one transition.

use sayso_engine::trust::Scope;
use sayso_protocol::clock::Millis;
use sayso_protocol::link::Ask;
use sqlx::any::AnyRow;
use sqlx::{Row, query};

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
}

impl Store {
    pub async fn insert_request(&self, ask: &Ask, masked_card: &str) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        query("INSERT INTO requests (id, digest, created_at, deadline, state) VALUES ($1, $2, $3, $4, 'pending')")
            .bind(&ask.id)
            .bind(&ask.digest)
            .bind(ask.created_at)
            .bind(ask.deadline)
            .execute(&mut *transaction)
            .await?;
        let insert = query("INSERT INTO cards (request_id, card) VALUES ($1, $2)");
        insert.bind(&ask.id).bind(masked_card).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// True for the first caller only.
    pub async fn settle(&self, id: &str, settlement: &Settlement<'_>) -> Result<bool, Error> {
        let settled = query(
            "UPDATE requests SET state = $2, settled_at = $3, device_id = $4, message = $5, edited = $6, scope = $7
             WHERE id = $1 AND state = 'pending'",
        )
        .bind(id)
        .bind(word(settlement.state)?)
        .bind(settlement.at)
        .bind(settlement.device)
        .bind(settlement.message)
        .bind(settlement.edited)
.bind(settlement.scope.map(word).transpose()?)
        .execute(&self.pool)
        .await?;
        Ok(settled.rows_affected() == 1)
    }

    /// Ends those of the requests that are still pending, in one write.
    pub async fn withdraw(&self, endings: &[(&str, State)], now: Millis) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        for (id, state) in endings {
            let end =
                query("UPDATE requests SET state = $2, settled_at = $3 WHERE id = $1 AND state = 'pending'");
            end.bind(*id).bind(word(state)?).bind(now).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn withdraw_all(&self, now: Millis) -> Result<(), Error> {
        let withdraw =
            query("UPDATE requests SET state = 'withdrawn', settled_at = $1 WHERE state = 'pending'");
        withdraw.bind(now).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn request(&self, id: &str) -> Result<Option<Request>, Error> {
        let select = query(
            "SELECT requests.*, cards.card, devices.name AS device, record.delivered_at, record.result
             FROM requests
             JOIN cards ON cards.request_id = requests.id
             LEFT JOIN devices ON devices.id = requests.device_id
             LEFT JOIN record ON record.id = requests.id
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
        Ok(standing(&row)?.map(|standing| Request {
            ask,
            standing,
            context: None,
            preview: None,
            siblings: Vec::new(),
        }))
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
