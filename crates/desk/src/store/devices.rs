//! Devices and pairing codes.

use sayso_protocol::clock::Millis;
use sqlx::any::AnyRow;
use sqlx::{Row, query};

use super::{Store, variant, word};
use crate::Error;
use crate::notify::views::Notifications;
use crate::team::Invited;
use crate::views::Device;

impl Store {
    pub async fn insert_code(
        &self,
        hash: &str,
        invited: Option<&Invited>,
        expires_at: Millis,
        now: Millis,
    ) -> Result<(), Error> {
        query("DELETE FROM pairing_codes WHERE expires_at <= $1").bind(now).execute(&self.pool).await?;
        let insert = query("INSERT INTO pairing_codes (code_hash, expires_at, invited) VALUES ($1, $2, $3)");
        let invited = invited.map(serde_json::to_string).transpose()?;
        insert.bind(hash).bind(expires_at).bind(invited).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn invited(&self, hash: &str) -> Result<Option<Invited>, Error> {
        let select = sqlx::query_scalar("SELECT invited FROM pairing_codes WHERE code_hash = $1");
        let invited: Option<Option<String>> = select.bind(hash).fetch_optional(&self.pool).await?;
        Ok(invited.flatten().as_deref().map(serde_json::from_str).transpose()?)
    }

    /// True for one caller only.
    pub async fn spend_code(&self, hash: &str, now: Millis) -> Result<bool, Error> {
        let spend = query("DELETE FROM pairing_codes WHERE code_hash = $1 AND expires_at > $2");
        Ok(spend.bind(hash).bind(now).execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn insert_device(&self, device: &Device, token_hash: &str) -> Result<(), Error> {
        query("INSERT INTO devices (id, name, kind, token_hash, created_at, last_seen_at, member) VALUES ($1, $2, $3, $4, $5, $5, $6)")
            .bind(&device.id)
            .bind(&device.name)
            .bind(word(device.kind)?)
            .bind(token_hash)
            .bind(device.created_at)
.bind(device.member.as_deref())
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The device that holds this token, unless it was revoked.
    pub async fn device(&self, token_hash: &str) -> Result<Option<Device>, Error> {
        let select = query("SELECT * FROM devices WHERE token_hash = $1 AND revoked_at IS NULL");
        select.bind(token_hash).fetch_optional(&self.pool).await?.as_ref().map(device).transpose()
    }

    /// Unless it was revoked.
    pub async fn device_with_id(&self, id: &str) -> Result<Option<Device>, Error> {
        let select = query("SELECT * FROM devices WHERE id = $1 AND revoked_at IS NULL");
        select.bind(id).fetch_optional(&self.pool).await?.as_ref().map(device).transpose()
    }

    pub async fn devices(&self) -> Result<Vec<Device>, Error> {
        let select = query("SELECT * FROM devices WHERE revoked_at IS NULL ORDER BY created_at");
        select.fetch_all(&self.pool).await?.iter().map(device).collect()
    }

    pub async fn touch_device(&self, id: &str, now: Millis) -> Result<(), Error> {
        query("UPDATE devices SET last_seen_at = $2 WHERE id = $1")
            .bind(id)
            .bind(now)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The row stays, so that the record can still name the device.
    pub async fn revoke_device(&self, id: &str, now: Millis) -> Result<bool, Error> {
        let revoke = query(
            "UPDATE devices SET revoked_at = $2, destination = NULL WHERE id = $1 AND revoked_at IS NULL",
        );
        Ok(revoke.bind(id).bind(now).execute(&self.pool).await?.rows_affected() == 1)
    }
}

fn device(row: &AnyRow) -> Result<Device, Error> {
    Ok(Device {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        kind: variant(row, "kind")?,
        member: row.try_get("member")?,
        created_at: row.try_get("created_at")?,
        last_seen_at: row.try_get("last_seen_at")?,
        current: false,
        notifications: Notifications {
            on: row.try_get::<Option<String>, _>("destination")?.is_some(),
            last_at: row.try_get("notified_at")?,
            problem: row.try_get("notify_problem")?,
        },
    })
}
