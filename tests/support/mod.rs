//! A temporary home, in which the built binaries run with an empty environment.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const POLICY: &str = ".config/sayso/policy.toml";

pub struct Home(pub TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::create_dir_all(home.path("project/.git")).unwrap();
        home
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// `line` is split as a shell would, and nothing in it is expanded.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.0.path()).current_dir(self.path("project"));
        command.args(shlex::split(line).unwrap()).stdin(Stdio::null());
        command
    }

    pub fn sayso(&self, line: &str) -> Command {
        self.command(&program("sayso"), line)
    }

    #[track_caller]
    pub fn stdout(&self, line: &str) -> String {
        succeeded(self.sayso(line).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Vec<Value> {
        self.stdout(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, message: &str) {
        let output = self.sayso(line).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && stderr.contains(message), "{line}\n{stderr}");
    }
}

/// A binary of this build, or the one in `SAYSO_BIN_DIR`.
pub fn program(name: &str) -> String {
    let built = PathBuf::from(env!("CARGO_BIN_EXE_sayso")).with_file_name("");
    let folder = std::env::var_os("SAYSO_BIN_DIR").map_or(built, |given| fs::canonicalize(given).unwrap());
    folder.join(name).display().to_string()
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
