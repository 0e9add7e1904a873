//! Spaces, and the record of what changed in them. Each change is written with its entry, or not at all.

use sayso_protocol::policy::PolicyText;
use sayso_protocol::team::{Assigned, Space, SpaceSettings};
use sayso_protocol::{clock, ids};
use sqlx::{AnyConnection, Row, query, query_as, query_scalar};

use super::Store;
use crate::Error;
use crate::team::views::{Change, RecordedChange};

const CHANGES_A_PAGE: i64 = 200;

pub(super) async fn note(
    connection: &mut AnyConnection,
    space: &str,
    device: Option<&str>,
    change: &Change,
) -> Result<(), Error> {
    let insert =
        query("INSERT INTO changes (id, space, changed_at, device_id, change) VALUES ($1, $2, $3, $4, $5)");
    let insert = insert.bind(ids::new_id()?).bind(space).bind(clock::now()).bind(device);
    insert.bind(serde_json::to_string(change)?).execute(connection).await?;
    Ok(())
}

impl Store {
    pub async fn note_change(&self, space: &str, device: Option<&str>, change: &Change) -> Result<(), Error> {
        note(&mut *self.pool.acquire().await?, space, device, change).await
    }

    /// Grows with every change, so a desk can tell that it has missed one.
    pub async fn revision(&self) -> Result<i64, Error> {
        Ok(query_scalar("SELECT COUNT(*) FROM changes").fetch_one(&self.pool).await?)
    }

    /// Newest first.
    pub async fn changes(&self, space: &str, before: i64) -> Result<Vec<RecordedChange>, Error> {
        self.changes_up_to(space, before, CHANGES_A_PAGE).await
    }

    pub async fn changes_up_to(
        &self,
        space: &str,
        before: i64,
        limit: i64,
    ) -> Result<Vec<RecordedChange>, Error> {
        let select = query(
            "SELECT changed_at, change, devices.member, devices.name FROM changes LEFT JOIN devices ON devices.id = device_id
             WHERE space = $1 AND changed_at < $2 ORDER BY changed_at DESC LIMIT $3",
        );
        let rows = select.bind(space).bind(before).bind(limit).fetch_all(&self.pool).await?;
        let recorded = rows.iter().map(|row| {
            Ok(RecordedChange {
                at: row.try_get("changed_at")?,
                member: row.try_get("member")?,
                device: row.try_get("name")?,
                change: serde_json::from_str(&row.try_get::<String, _>("change")?)?,
            })
        });
        recorded.collect()
    }

    /// Says whether it is new. A space that has a policy from one person's use keeps it.
    pub async fn insert_space(&self, name: &str, policy: &str, by: Option<&str>) -> Result<bool, Error> {
        let mut transaction = self.pool.begin().await?;
        let insert =
            query("INSERT INTO spaces (name, settings) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING");
        let settings = serde_json::to_string(&SpaceSettings::default())?;
        if insert.bind(name).bind(settings).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        query(
            "INSERT INTO policy_versions (space, number, version, created_at, added, removed, content)
             SELECT $1, 1, $2, $3, $4, 0, $5 WHERE NOT EXISTS (SELECT 1 FROM policy_versions WHERE space = $1)",
        )
        .bind(name)
        .bind(PolicyText::new(policy.into(), None).version)
        .bind(clock::now())
        .bind(i64::try_from(policy.lines().count()).unwrap_or(0))
        .bind(serde_json::to_string(policy)?)
        .execute(&mut *transaction)
        .await?;
        note(&mut transaction, name, by, &Change::Created).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Each with the latest version of its policy that loads.
    pub async fn spaces(&self) -> Result<Vec<Space>, Error> {
        let select = query_as(
            "SELECT name, settings, number, content FROM spaces JOIN policy_versions ON space = name
             WHERE number = (SELECT MAX(number) FROM policy_versions WHERE space = name AND problem IS NULL)
             ORDER BY name",
        );
        let rows: Vec<(String, String, i64, String)> = select.fetch_all(&self.pool).await?;
        let select = query_as("SELECT space, kind, name FROM assignments ORDER BY name");
        let assignments: Vec<(String, String, String)> = select.fetch_all(&self.pool).await?;
        let spaces = rows.into_iter().map(|(name, settings, version, content)| {
            let named = |wanted: &str| {
                let own = assignments.iter().filter(|(space, kind, _)| *space == name && kind == wanted);
                own.map(|(.., name)| name.clone()).collect()
            };
            let assigned = Assigned { projects: named("project"), servers: named("server") };
            Ok(Space {
                policy: serde_json::from_str(&content)?,
                version,
                settings: serde_json::from_str(&settings)?,
                assigned,
                name,
            })
        });
        spaces.collect()
    }

    pub async fn set_settings(&self, space: &str, settings: SpaceSettings, by: &str) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        let update = query("UPDATE spaces SET settings = $2 WHERE name = $1");
        update.bind(space).bind(serde_json::to_string(&settings)?).execute(&mut *transaction).await?;
        note(&mut transaction, space, Some(by), &Change::Settings { settings }).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn assign(&self, space: &str, assigned: Assigned, by: &str) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        query("DELETE FROM assignments WHERE space = $1").bind(space).execute(&mut *transaction).await?;
        for (kind, names) in [("project", &assigned.projects), ("server", &assigned.servers)] {
            for name in names {
                let insert = query(
                    "INSERT INTO assignments (kind, name, space) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                );
                if insert.bind(kind).bind(name).bind(space).execute(&mut *transaction).await?.rows_affected()
                    == 0
                {
                    return Err(Error::Conflict(format!(
                        "The {kind} `{name}` is assigned to another space."
                    )));
                }
            }
        }
        note(&mut transaction, space, Some(by), &Change::Assigned { assigned }).await?;
        Ok(transaction.commit().await?)
    }
}
