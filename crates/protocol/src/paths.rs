//! Where Sayso keeps its files. Standard library only, because the hook uses it.

use std::path::{Path, PathBuf};
use std::{env, io};

/// The folders of one instance. All are absolute.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths {
    pub home: PathBuf,
    /// Files that the user edits.
    pub config: PathBuf,
    /// Files that only Sayso touches.
    pub data: PathBuf,
}

impl Paths {
    /// `SAYSO_HOME` if set, else the XDG folders, on macOS too.
    pub fn from_env() -> io::Result<Self> {
        let home = env::home_dir()
            .filter(|home| home.is_absolute())
            .ok_or_else(|| io::Error::other("cannot find the home folder; set HOME"))?;
        if let Some(root) = env::var_os("SAYSO_HOME").filter(|root| !root.is_empty()) {
            return Ok(Self::under(&std::path::absolute(root)?, home));
        }
        let xdg = |variable: &str, usual: &str| {
            let given = env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
            given.unwrap_or_else(|| home.join(usual)).join("sayso")
        };
        Ok(Self {
            config: xdg("XDG_CONFIG_HOME", ".config"),
            data: xdg("XDG_DATA_HOME", ".local/share"),
            home,
        })
    }

    /// The layout that `SAYSO_HOME=root` gives.
    pub fn under(root: &Path, home: PathBuf) -> Self {
        Self { home, config: root.to_owned(), data: root.join("data") }
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn policy(&self) -> PathBuf {
        self.config.join("policy.toml")
    }

    /// The folder of the user's own catalogue files.
    pub fn catalogue(&self) -> PathBuf {
        self.config.join("catalogue")
    }

    pub fn last_good_policy(&self) -> PathBuf {
        self.data.join("last-good-policy.toml")
    }

    /// The modes that people have set for sessions, and an absence.
    pub fn controls(&self) -> PathBuf {
        self.data.join("controls.json")
    }

    /// The MCP tools that the gate has seen.
    pub fn tools(&self) -> PathBuf {
        self.data.join("mcp-tools.json")
    }

    /// This machine's credential as a gate of a shared desk.
    pub fn gate_enrolment(&self) -> PathBuf {
        self.data.join("gate.json")
    }

    /// This terminal's credential as a member's device.
    pub fn member_enrolment(&self) -> PathBuf {
        self.data.join("member.json")
    }

    pub fn has_joined_as_gate(&self) -> bool {
        self.gate_enrolment().exists()
    }

    pub fn has_joined_as_member(&self) -> bool {
        self.member_enrolment().exists()
    }

    /// The policies that the shared desk last sent.
    pub fn spaces(&self) -> PathBuf {
        self.data.join("spaces.json")
    }

    pub fn socket(&self) -> PathBuf {
        self.data.join("gate.sock")
    }

    pub fn lock(&self) -> PathBuf {
        self.data.join("serve.lock")
    }

    pub fn journal(&self) -> PathBuf {
        self.data.join("journal")
    }

    pub fn database(&self) -> PathBuf {
        self.data.join("desk.db")
    }

    /// The folder that records what Sayso did to the user's files.
    pub fn receipts(&self) -> PathBuf {
        self.data.join("receipts")
    }

    pub fn terminal_token(&self) -> PathBuf {
        self.data.join("terminal-token")
    }
}
