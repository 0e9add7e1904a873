//! Where each client lists its MCP servers, and how long it waits for one.

use std::env;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    #[value(alias = "claude-code")]
    Claude,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    Gemini,
}

/// The key of a server's entry that limits how long a call may take.
pub struct Timeout {
    pub key: &'static str,
    pub units_per_second: u64,
    /// What holds without the key. `None` is no limit.
    pub usual: Option<u64>,
}

/// A file that may list servers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerFile {
    pub client: Client,
    pub path: PathBuf,
    /// It is in a project, where other people may use it too.
    pub is_shared: bool,
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    /// `None` for a client with no setting that is known to work.
    pub fn timeout(self) -> Option<Timeout> {
        match self {
            Self::Claude => Some(Timeout { key: "timeout", units_per_second: 1000, usual: None }),
            Self::Codex => Some(Timeout { key: "tool_timeout_sec", units_per_second: 1, usual: Some(300) }),
            Self::Gemini => Some(Timeout { key: "timeout", units_per_second: 1000, usual: Some(600_000) }),
            Self::ClaudeDesktop | Self::Cursor | Self::Vscode => None,
        }
    }

    /// The key that turns off the client's prompts for a server, where Sayso advises that for a wrapped one.
    pub fn waiver(self) -> Option<&'static str> {
        (self == Self::Gemini).then_some("trust")
    }

    /// The keys under which a file lists servers.
    pub fn tables(self) -> &'static [&'static str] {
        match self {
            Self::Codex => &["mcp_servers"],
            Self::Vscode => &["servers", "mcpServers"],
            _ => &["mcpServers"],
        }
    }

    pub fn user_files(self, home: &Path) -> Vec<ServerFile> {
        let moved = |variable| env::var_os(variable).and_then(|folder| std::path::absolute(folder).ok());
        let settings = [
            home.join("Library/Application Support"),
            moved("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
        ];
        let paths = match self {
            Self::Claude => vec![moved("CLAUDE_CONFIG_DIR").unwrap_or(home.into()).join(".claude.json")],
            Self::ClaudeDesktop => {
                settings.map(|folder| folder.join("Claude/claude_desktop_config.json")).into()
            }
            Self::Cursor => vec![home.join(".cursor/mcp.json")],
            Self::Vscode => {
                let copilot = moved("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot"));
                let users = settings
                    .iter()
                    .flat_map(|folder| ["Code/User", "Code - Insiders/User"].map(|user| folder.join(user)));
                let lists = users.flat_map(with_profiles).map(|profile| profile.join("mcp.json"));
                lists.chain([copilot.join("mcp-config.json")]).collect()
            }
            Self::Codex => {
                vec![moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex")).join("config.toml")]
            }
            Self::Gemini => {
                vec![moved("GEMINI_CLI_HOME").unwrap_or(home.into()).join(".gemini/settings.json")]
            }
        };
        paths.into_iter().map(|path| ServerFile { client: self, path, is_shared: false }).collect()
    }

    pub fn project_file(self, project: &Path) -> Option<ServerFile> {
        let path = match self {
            Self::Claude => ".mcp.json",
            Self::ClaudeDesktop => return None,
            Self::Cursor => ".cursor/mcp.json",
            Self::Vscode => ".vscode/mcp.json",
            Self::Codex => ".codex/config.toml",
            Self::Gemini => ".gemini/settings.json",
        };
        Some(ServerFile { client: self, path: project.join(path), is_shared: true })
    }
}

fn with_profiles(user: PathBuf) -> Vec<PathBuf> {
    let profiles = user.join("profiles").read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<_> = profiles.map(|profile| profile.path()).chain([user.clone()]).collect();
    folders.sort();
    folders
}
