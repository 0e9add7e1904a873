//! The desk's database. Every query is static SQL that SQLite and PostgreSQL both take.

mod devices;
mod digest;
mod lessons;
mod notify;
mod policy;
mod record;
mod requests;

use std::io;
use std::path::Path;

pub use policy::PastCall;
pub use requests::Settlement;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::{AnyPool, Executor, Row};

use crate::Error;

/// FULL, because a decision has to be on the disk before its call is released.
/// Deletes overwrite, so that a forgotten bot token leaves the file.
const SQLITE_SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; \
    PRAGMA foreign_keys = ON; PRAGMA cache_size = -512;";

#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
}

impl Store {
    pub async fn open_sqlite(file: &Path) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let file = url::Url::from_file_path(file)
            .map_err(|()| io::Error::other("the database's path is relative"))?;
        let pool = AnyPoolOptions::new()
            .max_connections(3)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                Box::pin(async move { connection.execute(SQLITE_SETTINGS).await.map(drop) })
            })
            .connect(&format!("sqlite://{}?mode=rwc", file.path()))
            .await?;
        sqlx::migrate!().run(&pool).await?;
        Ok(Self { pool })
    }

    /// Empties SQLite's log, which holds earlier versions of rows.
    pub async fn drop_old_versions(&self) -> Result<(), Error> {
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
