//! Answers the engine's questions from the real disk.

pub(crate) mod blobs;
pub(crate) mod git;
mod secrets;

use std::fs;
use std::path::{Component, Path, PathBuf};

use sayso_engine::{Branches, Facts, FileKind};

const MAX_TEXT_BYTES: u64 = 256 * 1024;
const MAX_NAMES: usize = 20_000;
const MAX_LINKS: usize = 40;

/// The real disk. One is shared by all calls.
#[derive(Debug, Default)]
pub struct Disk {
    secrets: secrets::Index,
}

/// An absolute path with `..` and symbolic links resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| resolve_by_step(path, &mut { MAX_LINKS }))
}

/// Also follows a link to something that does not exist yet, as a write would.
fn resolve_by_step(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut resolved = PathBuf::new();
    let mut missing_steps = 0_usize;
    for step in path.components() {
        if step == Component::ParentDir {
            resolved.pop();
            missing_steps = missing_steps.saturating_sub(1);
            continue;
        }
        let next = resolved.join(step);
        match (missing_steps == 0).then(|| next.symlink_metadata().ok()).flatten() {
            Some(found) if found.is_symlink() && *links_left > 0 => {
                *links_left -= 1;
                resolved = resolve_by_step(&resolved.join(next.read_link().unwrap_or_default()), links_left);
            }
            Some(_) => resolved = next,
            None => {
                // The spelling on the disk, which on a Mac may differ in letter case.
                if missing_steps == 0 && cfg!(target_os = "macos") {
                    resolved = resolved.canonicalize().unwrap_or(resolved);
                }
                resolved.push(step);
                missing_steps += 1;
            }
        }
    }
    resolved
}

/// Reading anything but a regular file could wait for ever.
fn read_text(file: &Path) -> Option<String> {
    file.metadata()
        .ok()
        .filter(|found| found.is_file() && found.len() <= MAX_TEXT_BYTES && !file.starts_with("/proc"))?;
    fs::read_to_string(file).ok().filter(|text| !text.contains('\0'))
}

impl Facts for Disk {
    fn resolve(&self, path: &Path) -> PathBuf {
        resolve(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let found = path.metadata().or_else(|_| path.symlink_metadata()).ok()?;
        Some(if found.is_dir() { FileKind::Folder } else { FileKind::File })
    }

    fn text(&self, file: &Path) -> Option<String> {
        read_text(file)
    }

    fn names(&self, folder: &Path) -> Option<Vec<String>> {
        let entries = folder.read_dir().into_iter().flatten().flatten().take(MAX_NAMES + 1);
        let names: Vec<String> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        (names.len() <= MAX_NAMES).then_some(names)
    }

    fn secret_files(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.secrets.below(folder)
    }

    fn is_ignored(&self, folder: &Path, file: &Path) -> bool {
        git::is_ignored(folder, file)
    }

    fn git_holds(&self, path: &Path) -> bool {
        git::holds(path).unwrap_or(false)
    }

    fn git_tracks(&self, path: &Path) -> bool {
        git::tracks(path)
    }

    fn worktrees(&self, project: &Path) -> Vec<PathBuf> {
        git::worktrees(project).unwrap_or_default()
    }

    fn branches(&self, folder: &Path) -> Branches {
        git::branches(folder).unwrap_or_default()
    }
}
