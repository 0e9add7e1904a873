//! When replacing a file is a delete. Giving it new content is an edit, and git is not asked about that.

use std::path::Path;

use super::paths::{Place, split_deep};
use super::word::{Word, base_name};
use super::{Walk, names};
use crate::wildcard::listed;
use crate::{FileKind, Reason};

pub const DATABASES: &str = "*.db *.sqlite *.sqlite3 *.duckdb";

/// What people add to the name or the folder of a file's earlier or next version.
const VERSION_WORDS: &str = "bak back backup* bk orig original old prev saved copy new next tmp temp fixed patched \
    updated modified edited clean cleaned formatted sorted merged filtered v2 2";

/// As `app.ts.bak`, `app_new.ts` and `old/app.ts` are of `app.ts`, and `app.test.ts` is not.
fn is_version_of(source: &str, target: &str) -> bool {
    let stem = Path::new(target).file_stem().unwrap_or_default().to_string_lossy();
    let (name, own) = (names::words(base_name(source)), names::words(target));
    let is_added = |word: &String| listed(VERSION_WORDS, word) && !own.contains(word);
    names::words(&stem).iter().all(|word| name.contains(word))
        && (names::words(source).iter().any(is_added) || source.ends_with('~'))
}

impl Walk<'_> {
    /// Before a file is replaced whole. Git does not hold a database, and nobody can type it in again.
    pub(super) fn guard_database(&mut self, word: &Word) {
        if listed(DATABASES, &word.text)
            && let Some(file) = self.real_path(word)
            && self.facts.kind(&file).is_some()
            && self.place(&file) != Place::Temp
        {
            self.note_path(Reason::DeleteForGood, &file);
        }
    }

    /// Before `content` replaces that of a file: nothing, or what git had, is no edit.
    pub(super) fn guard_content(&mut self, file: &Path, content: &Word) {
        if content.origin.committed {
            self.guard_only_copy(file, Reason::LoseWork);
        } else if content.text.trim().is_empty() {
            self.guard_only_copy(file, Reason::DeleteForGood);
        }
    }

    /// The shell empties a file before the commands, whose effects begin at `first_effect`, can read it.
    pub(super) fn guard_own_input(&mut self, file: &Path, first_effect: usize) {
        let mut effects = self.found.effects.iter().skip(first_effect);
        if effects
            .any(|effect| effect.reason == Reason::ReadFile && effect.target.as_deref() == file.to_str())
        {
            self.guard_only_copy(file, Reason::DeleteForGood);
        }
    }

    /// Before `source` is copied, moved or linked to `target`.
    pub(super) fn guard_replaced(&mut self, source: &Word, target: &Word) {
        self.guard_database(target);
        let Some(file) = self.absolute(target).map(|path| self.resolve_entry(&path)) else { return };
        let is_prepared = |path: &Path| self.place(path) == Place::Temp || self.changes.made(path);
        // Folders far above a file, or above its project, say nothing about it.
        let own = |path: &Path| {
            let top = self.root_of(path).or(path.ancestors().nth(2));
            top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path).display().to_string()
        };
        let from = self.real_path(source);
        let name = from.as_deref().map_or_else(|| source.text.clone(), own);
        if is_version_of(&name, &own(&file)) || from.is_some_and(|path| is_prepared(&path)) {
            self.guard_content(&file, &self.content(source));
        } else if self.resolve(&file) == file {
            self.guard_only_copy(&file, Reason::DeleteForGood);
        }
    }

    /// An archive may hold any name, so it may replace any file in the folder.
    pub(super) fn guard_unpacked(&mut self, word: &Word, archive: &Word) {
        let Some(folder) = self.real_path(word).filter(|folder| self.place(folder) == Place::Project) else {
            return;
        };
        let is_occupied =
            self.facts.names(&folder).is_none_or(|names| names.iter().any(|name| name != ".git"));
        if is_occupied && !self.is_restorable(&folder) {
            self.note_path(
                if archive.origin.committed { Reason::LoseWork } else { Reason::UnknownPath },
                &folder,
            );
        }
    }

    /// Before a folder, such as a template or an older checkout, is copied into `target`.
    pub(super) fn guard_merged(&mut self, source: &Word, target: &Word) {
        let Some((from, to)) = self.real_path(source).zip(self.real_path(target)) else { return };
        let is_foreign = self.around.project.as_ref().is_some_and(|project| !from.starts_with(project));
        let may_collide = || {
            self.facts.kind(&from).is_none()
                || self
                    .facts
                    .names(&from)
                    .is_none_or(|names| names.iter().any(|name| self.exists(&to.join(name))))
        };
        // The project's own files may refresh a folder that git ignores.
        let holds_work =
            || self.exists(&from) && self.root_of(&to).is_some_and(|root| !self.facts.is_ignored(root, &to));
        if self.is_folder(&to) && (is_foreign || holds_work()) && may_collide() {
            self.guard_unpacked(target, &Word::unknown());
        }
    }

    fn guard_only_copy(&mut self, file: &Path, reason: Reason) {
        if (self.facts.kind(file) == Some(FileKind::File) || split_deep(file).is_some())
            && self.place(file) == Place::Project
            && !self.changes.saved.contains(file)
            && !self.is_restorable(file)
        {
            self.note_path(reason, file);
        }
    }
}
