//! Writes files so that a crash leaves the old content or the new, never a part.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use serde::de::DeserializeOwned;

/// Creates `folder` and its missing parents, for the owner alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Replaces a file in one step. It keeps its permissions, and a symbolic link to it stays a link.
/// A new file is for the owner alone.
pub fn replace(path: &Path, content: &str) -> io::Result<()> {
    replace_if(path, content, || Ok(()))
}

/// `last_look` comes when all is ready but the step itself, and can call that off.
pub fn replace_if(path: &Path, content: &str, last_look: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let path = crate::disk::resolve(path);
    let folder = path.parent().ok_or_else(|| io::Error::other("not a file's path"))?;
    create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(content.as_bytes())?;
    if let Ok(existing) = fs::metadata(&path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    last_look()?;
    draft.persist(&path)?;
    Ok(())
}

/// One of Sayso's own files. `None` if it is missing or damaged.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
