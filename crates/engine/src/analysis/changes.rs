//! What the call has done to the disk so far, which its later commands will meet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Walk;
use super::word::Word;

#[derive(Default)]
pub struct Changes {
    /// Written files, with what is known of their content.
    pub files: BTreeMap<PathBuf, Word>,
    pub folders: BTreeSet<PathBuf>,
    /// Links, with their resolved targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Where things were moved to, and from.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// Files that were copied or moved, so that their content is somewhere else too.
    pub saved: BTreeSet<PathBuf>,
    /// Files that a build of the project wrote.
    pub built: BTreeSet<PathBuf>,
    pub downloads: Vec<PathBuf>,
    pub worktrees: Vec<PathBuf>,
    pub switched_branch: bool,
}

impl Changes {
    pub fn made(&self, path: &Path) -> bool {
        self.files.contains_key(path) || self.folders.contains(path) || self.links.contains_key(path)
    }

    pub fn names_in(&self, folder: &Path) -> Vec<String> {
        let children =
            self.files.keys().chain(self.links.keys()).filter(|path| path.parent() == Some(folder));
        children.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect()
    }

    /// A write may not happen, so a file that is written twice holds either content.
    pub fn record(&mut self, file: PathBuf, content: &Word) {
        self.built.remove(&file);
        if content.origin.downloaded {
            self.downloads.push(file.clone());
        }
        self.files.entry(file).and_modify(|old| *old = old.or(content)).or_insert_with(|| content.clone());
    }

    pub fn is_downloaded(&self, path: &Path) -> bool {
        self.downloads.iter().any(|download| path.starts_with(download))
    }
}

impl Walk<'_> {
    /// Every content that a file may have by now: none if it is missing or not text.
    pub(super) fn versions(&mut self, file: &Path) -> Vec<Word> {
        let mut written = self.changes.files.get(file).cloned();
        if self.changes.is_downloaded(file) {
            written = Some(Word::download());
        }
        let text = self.facts.text(file).map(|text| text.replace("\r\n", "\n"));
        let on_disk = text.map(|text| Word::literal(text.trim_start_matches('\u{FEFF}')));
        let versions: Vec<Word> = written.into_iter().chain(on_disk).collect();
        self.spend(super::PATH_COST + versions.iter().map(|version| version.text.len() / 16).sum::<usize>());
        versions
    }

    /// What is known of the content of the file that a word names, without reading the disk.
    pub(super) fn content(&self, word: &Word) -> Word {
        if word.text == "/dev/null" {
            return Word::default();
        }
        if self.changes.files.is_empty() && self.changes.downloads.is_empty() {
            return Word::unknown();
        }
        match self.real_path(word) {
            Some(file) if self.changes.is_downloaded(&file) => Word::download(),
            Some(file) if self.facts.kind(&file).is_none() => {
                self.changes.files.get(&file).cloned().unwrap_or_else(Word::unknown)
            }
            _ => Word::unknown(),
        }
    }
}
