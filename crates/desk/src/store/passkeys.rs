//! Passkeys, and the challenges that wait for one.

use sayso_protocol::clock::{self, Millis};
use sqlx::{query, query_as, query_scalar};

use super::Store;
use crate::Error;
use crate::team::passkeys::views::Passkey;

/// A device's oldest challenges make way beyond this many.
const CHALLENGES_A_DEVICE: i64 = 20;

impl Store {
    /// Oldest first.
    pub async fn passkeys(&self, member: &str) -> Result<Vec<Passkey>, Error> {
        let select = query_as(
            "SELECT id, name, created_at, used_at FROM passkeys WHERE member = $1 ORDER BY created_at",
        );
        let rows: Vec<(String, String, i64, Option<i64>)> = select.bind(member).fetch_all(&self.pool).await?;
        let passkey = |(id, name, created_at, used_at)| Passkey { id, name, created_at, used_at };
        Ok(rows.into_iter().map(passkey).collect())
    }

    /// Of a passkey that is this member's.
    pub async fn public_key(&self, member: &str, id: &str) -> Result<Option<String>, Error> {
        let select = query_scalar("SELECT public_key FROM passkeys WHERE member = $1 AND id = $2");
        Ok(select.bind(member).bind(id).fetch_optional(&self.pool).await?)
    }

    /// Says whether it is new.
    pub async fn insert_passkey(&self, member: &str, passkey: &Passkey, key: &str) -> Result<bool, Error> {
        let insert = query(
            "INSERT INTO passkeys (id, member, name, public_key, counter, created_at)
             VALUES ($1, $2, $3, $4, 0, $5) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(&passkey.id).bind(member).bind(&passkey.name).bind(key);
        Ok(insert.bind(passkey.created_at).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// False if the counter has not grown, as with a copied key. Synced passkeys never count.
    pub async fn use_passkey(&self, id: &str, counter: u32) -> Result<bool, Error> {
        let update = query(
            "UPDATE passkeys SET counter = $2, used_at = $3 WHERE id = $1 AND (counter < $2 OR counter = 0)",
        );
        let update = update.bind(id).bind(i64::from(counter)).bind(clock::now());
        Ok(update.execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn remove_passkey(&self, id: &str) -> Result<(), Error> {
        Ok(query("DELETE FROM passkeys WHERE id = $1").bind(id).execute(&self.pool).await.map(drop)?)
    }

    pub async fn insert_challenge(
        &self,
        challenge: &str,
        device: &str,
        purpose: &str,
        expires_at: Millis,
    ) -> Result<(), Error> {
        let tidy = query(
            "DELETE FROM challenges WHERE expires_at <= $1 OR (device_id = $2 AND challenge NOT IN
             (SELECT challenge FROM challenges WHERE device_id = $2 ORDER BY expires_at DESC LIMIT $3))",
        );
        tidy.bind(clock::now()).bind(device).bind(CHALLENGES_A_DEVICE).execute(&self.pool).await?;
        let insert = query(
            "INSERT INTO challenges (challenge, device_id, purpose, expires_at) VALUES ($1, $2, $3, $4)",
        );
        insert.bind(challenge).bind(device).bind(purpose).bind(expires_at).execute(&self.pool).await?;
        Ok(())
    }

    /// True for one caller only, at whichever desk.
    pub async fn spend_challenge(
        &self,
        challenge: &str,
        device: &str,
        purpose: &str,
        now: Millis,
    ) -> Result<bool, Error> {
        let spend = query(
            "DELETE FROM challenges WHERE challenge = $1 AND device_id = $2 AND purpose = $3 AND expires_at > $4",
        );
        let spend = spend.bind(challenge).bind(device).bind(purpose).bind(now);
        Ok(spend.execute(&self.pool).await?.rows_affected() == 1)
    }
}
