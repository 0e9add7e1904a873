//! Members, their roles, and gates.

use std::collections::{BTreeMap, HashSet};

use sayso_engine::policy::is_same_name;
use sayso_protocol::clock;
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_scalar};

use super::spaces::note;
use super::{Store, variant, word};
use crate::Error;
use crate::team::Invited;
use crate::team::views::{Change, Member, Origin, Role};

impl Store {
    pub async fn roles(&self, member: &str) -> Result<BTreeMap<String, Role>, Error> {
        let rows = query("SELECT space, role FROM memberships WHERE member = $1")
            .bind(member)
            .fetch_all(&self.pool)
            .await?;
        rows.iter().map(|row| Ok((row.try_get("space")?, variant(row, "role")?))).collect()
    }

    pub async fn members(&self, space: &str) -> Result<Vec<Member>, Error> {
        let select = query("SELECT member, role FROM memberships WHERE space = $1 ORDER BY member");
        let rows = select.bind(space).fetch_all(&self.pool).await?;
        rows.iter()
            .map(|row| Ok(Member { name: row.try_get("member")?, role: variant(row, "role")? }))
            .collect()
    }

    pub async fn admins(&self, space: &str) -> Result<Vec<String>, Error> {
        let admins = self.members(space).await?.into_iter().filter(|member| member.role == Role::Admin);
        Ok(admins.map(|member| member.name).collect())
    }

    /// The member of this name in any letter case, as they are spelt here.
    pub async fn member_like(&self, name: &str) -> Result<Option<String>, Error> {
        let all: Vec<String> =
            query_scalar("SELECT DISTINCT member FROM memberships").fetch_all(&self.pool).await?;
        Ok(all.into_iter().find(|known| is_same_name(known, name)))
    }

    /// Whether the operator has given this member a role since the name was last free.
    pub async fn is_vouched_for(&self, member: &str) -> Result<bool, Error> {
        // Within one millisecond, what does not vouch comes last.
        let select = sqlx::query_as(
            "SELECT space, device_id, change FROM changes ORDER BY changed_at, (device_id IS NOT NULL)",
        );
        let changes: Vec<(String, Option<String>, String)> = select.fetch_all(&self.pool).await?;
        let (mut spaces, mut is_vouched) = (HashSet::new(), false);
        for (space, device, change) in changes {
            match serde_json::from_str(&change)? {
                Change::Role { name, .. } if name == member => {
                    is_vouched = device.is_none() || (is_vouched && !spaces.is_empty());
                    spaces.insert(space);
                }
                Change::MemberRemoved { name } if name == member => drop(spaces.remove(&space)),
                _ => {}
            }
        }
        Ok(is_vouched)
    }

    /// With no role, removes the member from the space. Returns the devices that this revokes.
    pub async fn set_role(
        &self,
        space: &str,
        member: &str,
        role: Option<Role>,
        by: Option<&str>,
    ) -> Result<Vec<String>, Error> {
        let mut transaction = self.pool.begin().await?;
        // Takes the space's turn, so that two admins cannot remove each other at once.
        query("UPDATE spaces SET name = name WHERE name = $1").bind(space).execute(&mut *transaction).await?;
        let remove = query("DELETE FROM memberships WHERE member = $1 AND space = $2");
        remove.bind(member).bind(space).execute(&mut *transaction).await?;
        if let Some(role) = role {
            let insert = query("INSERT INTO memberships (member, space, role) VALUES ($1, $2, $3)");
            insert.bind(member).bind(space).bind(word(role)?).execute(&mut *transaction).await?;
        }
        let admins = query_scalar("SELECT COUNT(*) FROM memberships WHERE space = $1 AND role = 'admin'");
        let admins: i64 = admins.bind(space).fetch_one(&mut *transaction).await?;
        if admins == 0 && by.is_some() {
            return Err(Error::Conflict("A space needs an admin. Make another one first.".into()));
        }
        let revoke = query_scalar(
            "UPDATE devices SET revoked_at = $2, destination = NULL
             WHERE member = $1 AND revoked_at IS NULL AND NOT EXISTS (SELECT 1 FROM memberships WHERE member = $1)
             RETURNING id",
        );
        let revoked = revoke.bind(member).bind(clock::now()).fetch_all(&mut *transaction).await?;
        // The name may be given to someone else.
        query("DELETE FROM passkeys WHERE member = $1 AND NOT EXISTS (SELECT 1 FROM memberships WHERE member = $1)")
            .bind(member)
            .execute(&mut *transaction)
            .await?;
        let name = member.to_owned();
        // Whoever made a code may have kept it, and must not gain this member's role in another space.
        let void = query("DELETE FROM pairing_codes WHERE invited = $1");
        let is_own = by.is_some() || role.is_none();
        let codes = serde_json::to_string(&Invited::Member { name: name.clone() })?;
        void.bind(Some(codes).filter(|_| is_own)).execute(&mut *transaction).await?;
        let change = match role {
            Some(role) => Change::Role { name, role },
            None => Change::MemberRemoved { name },
        };
        note(&mut transaction, space, by, &change).await?;
        transaction.commit().await?;
        Ok(revoked)
    }

    pub async fn insert_gate(&self, origin: &Origin, token_hash: &str) -> Result<(), Error> {
        let Origin { gate, name, owner, home } = origin;
        let mut transaction = self.pool.begin().await?;
        let insert = query(
            "INSERT INTO gates (id, name, owner, space, token_hash, created_at) VALUES ($1, $2, $3, $4, $5, $6)",
        );
        insert
            .bind(gate)
            .bind(name)
            .bind(owner)
            .bind(home)
            .bind(token_hash)
            .bind(clock::now())
            .execute(&mut *transaction)
            .await?;
        note(&mut transaction, home, None, &Change::GateJoined { name: name.clone(), owner: owner.clone() })
            .await?;
        Ok(transaction.commit().await?)
    }

    /// The gate that holds this token, unless it was removed.
    pub async fn gate(&self, token_hash: &str) -> Result<Option<Origin>, Error> {
        let select = query(
            "SELECT id AS gate, name AS gate_name, owner, space AS home FROM gates WHERE token_hash = $1 AND revoked_at IS NULL",
        );
        Ok(select
            .bind(token_hash)
            .fetch_optional(&self.pool)
            .await?
            .as_ref()
            .map(origin)
            .transpose()?
            .flatten())
    }

    pub async fn gates(&self, space: &str) -> Result<Vec<Origin>, Error> {
        let select = query(
            "SELECT id AS gate, name AS gate_name, owner, space AS home FROM gates
             WHERE space = $1 AND revoked_at IS NULL ORDER BY name, created_at",
        );
        select
            .bind(space)
            .fetch_all(&self.pool)
            .await?
            .iter()
            .filter_map(|row| origin(row).transpose())
            .collect()
    }

    pub async fn removed_gates(&self) -> Result<HashSet<String>, Error> {
        let ids: Vec<String> =
            query_scalar("SELECT id FROM gates WHERE revoked_at IS NOT NULL").fetch_all(&self.pool).await?;
        Ok(ids.into_iter().collect())
    }

    /// The row stays, so that the record can still name the gate.
    pub async fn remove_gate(&self, Origin { gate, name, home, .. }: &Origin, by: &str) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        query("UPDATE gates SET revoked_at = $2 WHERE id = $1")
            .bind(gate)
            .bind(clock::now())
            .execute(&mut *transaction)
            .await?;
        note(&mut transaction, home, Some(by), &Change::GateRemoved { name: name.clone() }).await?;
        Ok(transaction.commit().await?)
    }
}

/// `None` where a join found no gate, as for the one beside one person's desk.
pub(super) fn origin(row: &AnyRow) -> Result<Option<Origin>, Error> {
    let Some(gate) = row.try_get("gate")? else { return Ok(None) };
    Ok(Some(Origin {
        gate,
        name: row.try_get("gate_name")?,
        owner: row.try_get("owner")?,
        home: row.try_get("home")?,
    }))
}
