//! The install half of an adapter: what Sayso puts into an agent's files, and how it comes out again.
//!
//! An installer only reads. It writes into a [`Draft`], which the caller shows to the user and saves.

mod draft;
pub mod hook_table;
pub(crate) mod native;
pub(crate) mod own_file;
mod program;
pub mod toml_file;

use std::env;
use std::path::{Path, PathBuf};

pub use draft::{Change, Draft, InstallError, SettingsError};
pub use hook_table::{Handler, HookCommand};
pub use native::NativeRule;
pub use program::Program;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub trait Installer: Sync {
    fn client(&self) -> Client;

    /// The folder of the user's settings, as this process's environment has it.
    fn folder(&self, home: &Path) -> PathBuf;

    /// Puts Sayso's part into files that have none, and keeps everything else.
    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError>;

    /// Takes Sayso's part out of every file that [`Self::install`] may have changed.
    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError>;

    /// The file that holds Sayso's hooks.
    fn hooks_file(&self, site: &Site) -> PathBuf;

    /// What in the files that Sayso installs into makes the agent skip its hooks. The agent's own `program`
    /// may be asked.
    fn faults(&self, site: &Site, draft: &Draft, program: Option<&Program>) -> Vec<Finding>;

    /// What else stands between the agent and Sayso, when it works in `project`.
    fn examine(&self, site: &Site, project: &Path) -> Vec<Finding>;

    /// Every file from which the agent may take hooks in `project`.
    fn hook_sources(&self, site: &Site, project: &Path) -> Vec<PathBuf>;

    /// The user's own allow, ask and deny rules.
    fn rules(&self, site: &Site) -> Vec<NativeRule>;

    /// What to ask before a [`Site::pass`] is used, for an agent whose prompts no hook can answer.
    fn consent(&self) -> Option<&'static str> {
        None
    }
}

/// Facts about an agent's program.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    pub program: &'static str,
    /// Moves the user's settings.
    pub folder_variable: &'static str,
    /// What runs a hook's command. `None` stands for the login shell.
    pub shell: Option<&'static str>,
    /// The oldest version that is known to block a call when its hook fails.
    pub oldest: &'static str,
    pub upgrade: &'static str,
    /// The events at which a hook can change a call.
    pub gate_events: &'static [&'static str],
    /// Words that such a hook has to print.
    pub rewrite_words: &'static [&'static str],
}

/// Where and how Sayso is installed for one agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// From [`Installer::folder`].
    pub folder: PathBuf,
    /// The folder that stands for `/`.
    pub root: PathBuf,
    /// Whether the hooks are in the system's file, where a project cannot switch them off.
    pub managed: bool,
    /// Whether the user has agreed to [`Installer::consent`].
    pub skips_prompts: bool,
    /// Random, so that no project can know it. It is empty before the first install.
    pub secret: String,
}

impl Site {
    /// What the gate adds to the calls that it lets run, so that the agent does not prompt for them.
    pub fn pass(&self) -> Option<&str> {
        self.skips_prompts.then_some(&self.secret)
    }

    /// A system file, by its path below the root on Linux and on macOS.
    pub(crate) fn system_file(&self, linux: &str, macos: &str) -> PathBuf {
        self.root.join(if cfg!(target_os = "macos") { macos } else { linux })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub level: Level,
    pub what: String,
    pub mend: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    Warning,
    Fault,
}

impl Finding {
    pub fn ok(what: impl Into<String>) -> Self {
        Self { level: Level::Ok, what: what.into(), mend: None }
    }

    pub fn warning(what: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { level: Level::Warning, what: what.into(), mend: Some(mend.into()) }
    }

    pub fn fault(what: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { level: Level::Fault, ..Self::warning(what, mend) }
    }

    /// `file` has `setting`, which switches the hooks of `agent` off in a project.
    pub(crate) fn project_switch(agent: &str, file: &Path, setting: &str) -> Self {
        Self::fault(
            format!("{} sets {setting}, so calls in this project are not gated", file.display()),
            format!(
                "Remove that, or run `sayso install {agent} --managed`, which no project can switch off."
            ),
        )
    }
}

/// Whether an MCP server's entry in a client's settings starts Sayso's relay.
pub fn is_wrapped(entry: &Map<String, Value>) -> bool {
    let program = entry.get("command").and_then(Value::as_str).map(Path::new);
    program.and_then(Path::file_name).is_some_and(|name| name == "sayso")
        && entry.get("args").is_some_and(|arguments| arguments[0] == "mcp")
}

/// The folder that `variable` names.
pub(crate) fn moved_folder(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

/// What is in `folder`, in order of name.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
