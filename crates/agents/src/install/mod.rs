//! The install half of an adapter: what Sayso puts into an agent's files, and how it comes out again.
//!
//! An installer only reads. It writes into a [`Draft`], which the caller shows to the user and saves.

mod draft;
pub(crate) mod hook_table;

use std::env;
use std::path::PathBuf;

pub use draft::{Draft, InstallError};
pub use hook_table::{HookCommand, SettingsError};

pub trait Installer: Sync {
    /// The file that holds the hooks.
    fn hooks_file(&self, site: &Site) -> PathBuf;

    /// Puts Sayso's part into files that have none, and keeps everything else.
    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError>;

    /// Takes Sayso's part out of every file that [`Self::install`] may have changed.
    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError>;

    /// Why the agent would skip the hooks in `settings`, if it would.
    fn skips_hooks(&self, settings: &str) -> Option<String>;
}

/// Where an agent's files are.
#[derive(Debug, Clone)]
pub struct Site {
    pub home: PathBuf,
}

impl Site {
    /// The folder that `variable` names, else `usual` in the home folder.
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        let moved = env::var_os(variable).and_then(|folder| std::path::absolute(folder).ok());
        moved.unwrap_or_else(|| self.home.join(usual))
    }
}
