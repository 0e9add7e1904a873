//! The engine's only view of the machine.

use std::path::{Path, PathBuf};

/// The places that a session's paths are judged against. All are absolute, with links resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Surroundings {
    pub home: PathBuf,
    /// Absent when the session began in the home folder or above it.
    pub project: Option<PathBuf>,
    pub temp: Vec<PathBuf>,
    /// Folders that hold an agent's settings, when moved from their usual place.
    pub agent_folders: Vec<PathBuf>,
    /// Sayso's configuration folder and its binaries, which an agent may read and never change.
    pub sayso_files: Vec<PathBuf>,
    /// Sayso's data folder, which an agent may not even read: it holds the terminal's token.
    pub sayso_data: PathBuf,
    /// The port of the desk on this machine.
    pub sayso_port: Option<u16>,
    /// The gate's own process.
    pub sayso_process: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
}

/// A repository's branches, as far as they are known.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Branches {
    pub current: Option<String>,
    /// The remote's default branch.
    pub default: Option<String>,
}

/// Questions about the disk. Answering one never runs the agent's code. The provided answers are
/// those of an empty disk.
pub trait Facts {
    /// An absolute path with `..` and symbolic links resolved, as far as it exists.
    fn resolve(&self, path: &Path) -> PathBuf;

    fn kind(&self, _path: &Path) -> Option<FileKind> {
        None
    }

    /// The content of a regular file, unless it is large or not text.
    fn text(&self, _file: &Path) -> Option<String> {
        None
    }

    /// The names in a folder, unless they are too many.
    fn names(&self, _folder: &Path) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    /// The files below `folder` for which [`crate::may_hold_secrets`] holds, unless it is too large to tell.
    fn secret_files(&self, _folder: &Path) -> Option<Vec<PathBuf>> {
        Some(Vec::new())
    }

    /// Whether a search from `folder` that honours ignore files would skip `file`.
    fn is_ignored(&self, _folder: &Path, _file: &Path) -> bool {
        false
    }

    /// Whether `path` exists and the last commit holds everything in it, unchanged.
    fn git_holds(&self, _path: &Path) -> bool {
        false
    }

    /// Whether git tracks anything in `path`, or cannot tell.
    fn git_tracks(&self, _path: &Path) -> bool {
        false
    }

    /// All the working trees of the repository at `project`.
    fn worktrees(&self, _project: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn branches(&self, _folder: &Path) -> Branches {
        Branches::default()
    }
}

/// An empty disk.
pub struct NoDisk;

impl Facts for NoDisk {
    fn resolve(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}
