//! Another program's connection to a desk's database. Its locks end when it is dropped.

use sqlx::{AnyConnection, Connection, Executor};
use tokio::runtime::{Builder, Runtime};

pub struct Sql {
    connection: AnyConnection,
    runtime: Runtime,
}

impl Sql {
    pub fn connect(address: &str) -> sqlx::Result<Self> {
        sqlx::any::install_default_drivers();
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { connection: runtime.block_on(AnyConnection::connect(address))?, runtime })
    }

    /// Returns the number of rows.
    pub fn run(&mut self, statements: &'static str) -> sqlx::Result<usize> {
        self.runtime.block_on(self.connection.fetch_all(statements)).map(|rows| rows.len())
    }
}
