//! Copies one person's record into a team's database. A row that is there already stays, so it can be run again.

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query};

use super::Store;
use super::quarters::{Changes, QUARTER};
use crate::Error;

const ROWS_AT_ONCE: i64 = 1000;

/// Columns, each with the SQL that gives its value.
type Changed = &'static [(&'static str, &'static str)];

/// Each table in the order that references need, with its key and the columns that are not copied as they are.
/// The devices come revoked: they stay in the record by name, and are paired anew as a member's.
const TABLES: [(&str, &str, Changed); 5] = [
    ("devices", "id", &[("destination", "NULL"), ("revoked_at", "COALESCE(revoked_at, last_seen_at)")]),
    ("requests", "id", &[("state", "CASE state WHEN 'pending' THEN 'withdrawn' ELSE state END")]),
    ("cards", "request_id", &[("card", "json_set(card, '$.space', $3)")]),
    ("record", "id", &[("space", "$3")]),
    ("lessons", "id", &[]),
];

impl Store {
    /// Returns the number of calls that were new here.
    pub async fn copy_from(&self, source: &Self, space: &str) -> Result<u64, Error> {
        let mut calls = 0;
        for (table, key, changed) in TABLES {
            let columns: Vec<(String, String)> =
                sqlx::query_as("SELECT name, type FROM pragma_table_info($1)")
                    .bind(table)
                    .fetch_all(&source.pool)
                    .await?;
            let listed = |name: &dyn Fn(usize, &str) -> String| {
                Vec::from_iter(columns.iter().enumerate().map(|(at, (column, _))| name(at, column)))
                    .join(", ")
            };
            let selected = listed(&|_, column| match changed.iter().find(|(name, _)| *name == column) {
                Some((_, value)) => format!("{value} AS {column}"),
                None => column.to_owned(),
            });
            // Every name in these is of our own schema, which both databases have been migrated to.
            let select = format!(
                "SELECT {selected} FROM {table} WHERE {key} > $1 AND $3 <> '' ORDER BY {key} LIMIT $2"
            );
            let (names, places) =
                (listed(&|_, column| column.to_owned()), listed(&|at, _| format!("${}", at + 1)));
            let insert = format!("INSERT INTO {table} ({names}) VALUES ({places}) ON CONFLICT DO NOTHING");
            let mut last = String::new();
            loop {
                let page = query(AssertSqlSafe(select.as_str())).bind(last).bind(ROWS_AT_ONCE).bind(space);
                let rows = page.fetch_all(&source.pool).await?;
                let mut transaction = self.pool.begin().await?;
                for row in &rows {
                    let copied = copy(&mut transaction, &insert, &columns, row).await?;
                    calls += if table == "record" { copied } else { 0 };
                }
                transaction.commit().await?;
                let Some(row) = rows.last() else { break };
                last = row.try_get(key)?;
            }
        }
        self.copy_sums(source, space).await?;
        Ok(calls)
    }

    /// Has the copied calls summed up. Only the rules' matches cannot be worked out from them.
    async fn copy_sums(&self, source: &Self, space: &str) -> Result<(), Error> {
        let mut changes = Changes::default();
        let select = sqlx::query_scalar("SELECT DISTINCT judged_at / $1 FROM record").bind(QUARTER);
        let quarters: Vec<i64> = select.fetch_all(&source.pool).await?;
        quarters.into_iter().for_each(|quarter| changes.touch(quarter * QUARTER));
        let select = sqlx::query_as("SELECT rule, project, agent, last_at FROM rule_matches");
        let matches: Vec<(String, String, String, i64)> = select.fetch_all(&source.pool).await?;
        for (rule, project, agent, at) in matches {
            changes.note_match([space.to_owned(), rule, project, agent], at);
        }
        // With no transaction, since a year of quarters in one would hold up the desks.
        changes.store(&mut *self.pool.acquire().await?).await
    }
}

async fn copy(
    target: &mut AnyConnection,
    insert: &str,
    columns: &[(String, String)],
    row: &AnyRow,
) -> Result<u64, Error> {
    let mut insert = query(AssertSqlSafe(insert));
    for (at, (_, kind)) in columns.iter().enumerate() {
        insert = match kind.as_str() {
            "BIGINT" => insert.bind(row.try_get::<Option<i64>, _>(at)?),
            _ => insert.bind(row.try_get::<Option<String>, _>(at)?),
        };
    }
    Ok(insert.execute(target).await?.rows_affected())
}
