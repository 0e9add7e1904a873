//! A real PostgreSQL of a test's own, on a socket in a temporary folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: TempDir,
    is_root: bool,
}

impl Postgres {
    pub fn new() -> Self {
        let folder = TempDir::new_in("/tmp").unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        if is_root {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let postgres = Self { folder, is_root };
        assert!(postgres.run(
            "initdb",
            &["--no-sync", "--auth=trust", "--username=sayso", "--encoding=UTF8", "--locale=C"]
        ));
        postgres.start();
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://sayso@localhost/postgres?host={}", self.folder.path().display())
    }

    pub fn start(&self) {
        let options = format!(
            "-k {} -c listen_addresses= -c fsync=off -c shared_buffers=16MB",
            self.folder.path().display()
        );
        assert!(self.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options]));
    }

    /// As in a crash. Says whether it was running.
    pub fn stop(&self) -> bool {
        self.run("pg_ctl", &["stop", "--wait", "--mode=immediate"])
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        // Debian keeps the server's programs off the PATH.
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let found = versions
            .map(|version| version.path().join("bin").join(program))
            .filter(|path| path.exists())
            .max();
        let mut command = Command::new(found.unwrap_or_else(|| PathBuf::from(program)));
        command.args(arguments).env_clear().envs(std::env::var("PATH").map(|path| ("PATH", path)));
        command
            .env("LC_ALL", "C")
            .env("PGDATA", self.folder.path().join("data"))
            .current_dir(self.folder.path());
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
            .stdout(Stdio::null())
            .status()
            .expect("PostgreSQL is missing; scripts/test installs it")
            .success()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
