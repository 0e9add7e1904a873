//! Where devices are notified, how that last went, and the values that the desk keeps for itself.

use sayso_protocol::clock::Millis;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{Row, query};

use super::Store;
use crate::Error;

impl Store {
    pub async fn kept<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let row =
            query("SELECT value FROM kept WHERE name = $1").bind(name).fetch_optional(&self.pool).await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(serde_json::from_str(&row.try_get::<String, _>("value")?)?))
    }

    pub async fn keep(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        query("INSERT INTO kept (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2")
            .bind(name)
            .bind(serde_json::to_string(value)?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// Unless a value of this name is kept already.
    pub async fn keep_first(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let insert = query("INSERT INTO kept (name, value) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING");
        insert.bind(name).bind(serde_json::to_string(value)?).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn forget(&self, name: &str) -> Result<(), Error> {
        query("DELETE FROM kept WHERE name = $1").bind(name).execute(&self.pool).await?;
        Ok(())
    }

    /// `None` for a device that has none, or was revoked.
    pub async fn destination<T: DeserializeOwned>(&self, device: &str) -> Result<Option<T>, Error> {
        let select = query(
            "SELECT destination FROM devices WHERE id = $1 AND revoked_at IS NULL AND destination IS NOT NULL",
        );
        let Some(row) = select.bind(device).fetch_optional(&self.pool).await? else { return Ok(None) };
        Ok(Some(serde_json::from_str(&row.try_get::<String, _>("destination")?)?))
    }

    /// A new destination starts with a clean slate; the same one again keeps its last problem.
    pub async fn set_destination(&self, device: &str, destination: &impl Serialize) -> Result<(), Error> {
        query(
            "UPDATE devices SET destination = $2, notified_at = NULL, notify_problem = NULL
             WHERE id = $1 AND (destination IS NULL OR destination <> $2)",
        )
        .bind(device)
        .bind(serde_json::to_string(destination)?)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Names the destination, so that news of a dead one cannot remove its successor.
    pub async fn drop_destination(&self, device: &str, destination: &impl Serialize) -> Result<(), Error> {
        query("UPDATE devices SET destination = NULL WHERE id = $1 AND destination = $2")
            .bind(device)
            .bind(serde_json::to_string(destination)?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn stop_notifying(&self, device: &str) -> Result<(), Error> {
        query(
            "UPDATE devices SET destination = NULL, notified_at = NULL, notify_problem = NULL WHERE id = $1",
        )
        .bind(device)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn note_delivery(&self, device: &str, at: Millis, problem: Option<&str>) -> Result<(), Error> {
        query("UPDATE devices SET notified_at = $2, notify_problem = $3 WHERE id = $1")
            .bind(device)
            .bind(at)
            .bind(problem)
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
