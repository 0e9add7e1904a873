//! The desk's database. Every query is static SQL that SQLite and PostgreSQL both take.

mod devices;
mod digest;
mod history;
mod lessons;
mod members;
mod migrations;
mod moving;
mod notify;
mod passkeys;
mod policy;
mod quarters;
mod record;
mod recount;
mod requests;
mod retention;
mod search;
mod spaces;
mod stats;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use policy::PastCall;
pub use quarters::{QUARTER, rule_key};
pub use requests::Settlement;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::postgres::PgPoolOptions;
use sqlx::{AnyPool, Executor, PgPool, Row};
pub use stats::{Band, Slice};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::timeout;

use crate::Error;

/// FULL, because a decision has to be on the disk before its call is released.
/// Deletes overwrite, so that a forgotten bot token leaves the file.
const SQLITE_SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; \
    PRAGMA foreign_keys = ON; PRAGMA cache_size = -512;";

/// A desk that freezes or is cut off in the middle of a write would keep its rows locked for all the others.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'";
const POSTGRES_CONNECTIONS: u32 = 10;
const POSTGRES_PATIENCE: Duration = Duration::from_secs(5);
const TURN_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    /// Only with SQLite.
    writers: Option<Arc<Mutex<()>>>,
}

impl Store {
    pub async fn open_sqlite(file: &Path) -> Result<Self, Error> {
        let file = url::Url::from_file_path(file)
            .map_err(|()| io::Error::other("the database's path is relative"))?;
        Self::open(&format!("sqlite://{}", file.path())).await
    }

    /// By a SQLite or PostgreSQL address. A SQLite file is created if it is missing.
    pub async fn open(address: &str) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let pool = match address.split_once(':') {
            Some(("sqlite", _)) => Self::sqlite_pool(address).await?,
            Some(("postgres" | "postgresql", _)) => {
                let options = AnyPoolOptions::new()
                    .max_connections(POSTGRES_CONNECTIONS)
                    .acquire_timeout(POSTGRES_PATIENCE)
                    .after_connect(|connection, _| {
                        Box::pin(async move { connection.execute(POSTGRES_SETTINGS).await.map(drop) })
                    });
                // As libpq takes it, with the host among the options.
                let address = &match address.contains("host=") {
                    true => address.replacen("@/", "@localhost/", 1),
                    false => address.to_owned(),
                };
                // Once by itself, because a pool retries a refusal and then reports only that time ran out.
                <sqlx::AnyConnection as sqlx::Connection>::connect(address).await?;
                options.connect(address).await?
            }
            _ => {
                return Err(Error::Invalid(
                    "write its address like postgres://USER@HOST/NAME or sqlite:desk.db".into(),
                ));
            }
        };
        if address.starts_with("sqlite:") {
            // sqlx locks only PostgreSQL, and a desk and its first invitation may start together.
            let mut turn = pool.begin_with("BEGIN IMMEDIATE").await?;
            migrations::migrator().run(&mut *turn).await?;
            sqlx::raw_sql(search::TEXT_INDEX).execute(&mut *turn).await?;
            turn.commit().await?;
        } else {
            migrations::migrator().run(&pool).await?;
        }
        Ok(Self { pool, writers: address.starts_with("sqlite:").then(Arc::default) })
    }

    /// Held during a frequent write. SQLite does not queue its writers, so a busy journal could keep a decision
    /// out until it fails. The wait is short, since each in the queue would find a locked database in its turn.
    async fn turn(&self) -> Option<MutexGuard<'_, ()>> {
        timeout(TURN_PATIENCE, self.writers.as_ref()?.lock()).await.ok()
    }

    fn is_sqlite(&self) -> bool {
        self.pool.connect_options().database_url.scheme() == "sqlite"
    }

    /// If the database is PostgreSQL. It may hold a password.
    pub fn postgres_address(&self) -> Option<String> {
        (!self.is_sqlite()).then(|| self.pool.connect_options().database_url.to_string())
    }

    /// Two more connections, for LISTEN and NOTIFY, if the database is PostgreSQL.
    pub fn postgres(&self) -> Result<Option<PgPool>, Error> {
        let options = PgPoolOptions::new().max_connections(2).acquire_timeout(POSTGRES_PATIENCE);
        Ok(self.postgres_address().map(|address| options.connect_lazy(&address)).transpose()?)
    }

    async fn sqlite_pool(address: &str) -> Result<AnyPool, Error> {
        if address.contains(":memory:") || address.contains("mode=memory") {
            return Err(Error::Invalid("one in memory would lose every decision; name a file".into()));
        }
        let create = match address.split_once('?') {
            None => "?mode=rwc",
            Some((_, options)) if options.contains("mode=") => "",
            Some(_) => "&mode=rwc",
        };
        let pool = AnyPoolOptions::new()
            .max_connections(3)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                Box::pin(async move { connection.execute(SQLITE_SETTINGS).await.map(drop) })
            })
            .connect(&format!("{address}{create}"))
            .await?;
        Ok(pool)
    }

    /// Empties SQLite's log, which holds earlier versions of rows.
    pub async fn drop_old_versions(&self) -> Result<(), Error> {
        if !self.is_sqlite() {
            return Ok(());
        }
        Ok(self.pool.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.map(drop)?)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

/// The word by which the API and the database both know a variant.
fn word(variant: impl Serialize) -> Result<String, Error> {
    Ok(serde_json::from_value(serde_json::to_value(variant)?)?)
}

/// Reads a column that holds a [`word`], or NULL where `T` is an `Option`.
fn variant<T: DeserializeOwned>(row: &AnyRow, column: &str) -> Result<T, Error> {
    let word: Option<String> = row.try_get(column)?;
    Ok(serde_json::from_value(word.map_or(Value::Null, Value::String))?)
}
