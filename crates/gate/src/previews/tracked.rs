//! Which tracked files differ from the last commit. `git status` would run the repository's filters
//! to find out, so the index is compared with the disk here.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use super::repository::Repository;
use crate::disk::blobs;

const SUBMODULE: &[u8] = b"160000";
/// Fewer files are not worth a thread.
const FILES_A_THREAD: usize = 2000;
const MAX_THREADS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Changes {
    /// The index differs from the last commit.
    pub staged: bool,
    /// The file differs from the index. A missing one does not count: nothing of it can be lost.
    pub unstaged: bool,
}

/// A file in the index.
struct Entry<'a> {
    /// From the top of the working tree.
    name: &'a OsStr,
    mode: &'a [u8],
    hash: &'a str,
    /// The file's times and size when it was added.
    noted: &'a str,
}

enum Staged {
    These(HashSet<OsString>),
    /// Before the first commit.
    All,
}

impl Repository<'_> {
    /// The tracked files whose changes are `wanted`, among those that `pathspecs` match or, with none, those below
    /// the current folder.
    pub fn tracked(
        &self,
        pathspecs: &[impl AsRef<OsStr> + Sync],
        wanted: impl Fn(Changes) -> bool + Sync,
    ) -> Option<Vec<PathBuf>> {
        let index_time = self.git_folder.join("index").metadata().and_then(|index| index.modified()).ok();
        let (listed, staged) = thread::scope(|scope| {
            let staged = thread::Builder::new().spawn_scoped(scope, || self.staged(pathspecs)).ok()?;
            let listed =
                self.bytes(&["ls-files", "-z", "--stage", "--debug", "--full-name", "--"], pathspecs);
            listed.zip(staged.join().ok()?)
        })?;
        let look_at = |entries: &[Entry]| {
            let mut found = Vec::new();
            for entry in entries.iter().filter(|entry| entry.mode != SUBMODULE) {
                let path = self.top.join(entry.name);
                let unstaged = self.is_unstaged(entry, &path, index_time)?;
                let staged = match &staged {
                    Staged::These(paths) => paths.contains(path.as_os_str()),
                    Staged::All => true,
                };
                found.extend(wanted(Changes { staged, unstaged }).then_some(path));
            }
            Some(found)
        };
        let entries = entries(&listed)?;
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        let shares = entries.chunks(entries.len().div_ceil(threads).max(FILES_A_THREAD));
        thread::scope(|scope| {
            let start = |share| thread::Builder::new().spawn_scoped(scope, move || look_at(share)).ok();
            let started: Vec<_> = shares.map(start).collect();
            let found: Option<Vec<_>> = started.into_iter().map(|thread| thread?.join().ok()?).collect();
            Some(found?.into_iter().flatten().collect())
        })
    }

    fn staged(&self, pathspecs: &[impl AsRef<OsStr>]) -> Option<Staged> {
        match self.commit("HEAD") {
            Some(head) => {
                let paths = self.differing_from(&head, "ACMTU", pathspecs)?;
                Some(Staged::These(paths.into_iter().map(PathBuf::into_os_string).collect()))
            }
            None => (!self.scene.is_late()).then_some(Staged::All),
        }
    }

    /// None if that cannot be told in time.
    fn is_unstaged(&self, entry: &Entry, path: &Path, index_time: Option<SystemTime>) -> Option<bool> {
        (!self.scene.is_late()).then_some(())?;
        // A change in the same instant as the index was written leaves the times as they were.
        let is_touched = |found: &Metadata| found.modified().ok() >= index_time || !entry.describes(found);
        let is_same = match path.symlink_metadata().ok().filter(is_touched) {
            None => true,
            Some(found) if found.is_file() => blobs::file_is(path, entry.hash, self.scene.deadline)?,
            Some(found) if found.is_symlink() => blobs::link_is(path, entry.hash, self.scene.deadline)?,
            Some(_) => false,
        };
        Some(!is_same)
    }

    /// The files whose entry in the index differs from `commit`'s in one of the ways in `kinds`.
    pub fn differing_from(
        &self,
        commit: &str,
        kinds: &str,
        pathspecs: &[impl AsRef<OsStr>],
    ) -> Option<Vec<PathBuf>> {
        let kinds = format!("--diff-filter={kinds}");
        self.paths(
            &["diff-index", "--cached", "--name-only", "-z", "--no-renames", &kinds, commit, "--"],
            pathspecs,
        )
    }
}

/// Each entry is `mode hash stage`, a tab, a path and a NUL, and then indented lines of notes.
fn entries(mut listed: &[u8]) -> Option<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    while !listed.is_empty() {
        let (head, rest) = listed.split_at(memchr::memchr(0, listed)?);
        let rest = &rest[1..];
        let last_note = memchr::memchr_iter(b'\n', rest).find(|end| rest.get(end + 1) != Some(&b' '));
        let (noted, rest) =
            rest.split_at(last_note.filter(|_| rest.starts_with(b" ")).map_or(0, |end| end + 1));
        let (about, name) = head.split_at(memchr::memchr(b'\t', head)?);
        let mut about = about.split(|byte| *byte == b' ');
        entries.push(Entry {
            name: OsStr::from_bytes(&name[1..]),
            mode: about.next()?,
            hash: str::from_utf8(about.next()?).ok()?,
            noted: str::from_utf8(noted).ok()?,
        });
        listed = rest;
    }
    Some(entries)
}

impl Entry<'_> {
    /// If git ever words its notes otherwise, this is false and the file is hashed.
    fn describes(&self, found: &Metadata) -> bool {
        let (changed, modified) = ((found.ctime(), found.ctime_nsec()), (found.mtime(), found.mtime_nsec()));
        let times = format!("  ctime: {}:{}\n  mtime: {}:{}\n", changed.0, changed.1, modified.0, modified.1);
        let size =
            self.noted.rsplit_once("  size: ").and_then(|(_, rest)| rest.split_once('\t')?.0.parse().ok());
        self.noted.starts_with(&times) && size == Some(found.len())
    }
}
