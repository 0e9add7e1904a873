//! When replacing a file is a delete. Giving it new content is an edit, and git is not asked about that.

use std::ffi::OsStr;
use std::path::Path;

use super::paths::{Place, split_deep};
use super::word::{Word, base_name};
use super::{Walk, is_output_folder, names};
use crate::wildcard::listed;
use crate::{FileKind, Reason};

pub const DATABASES: &str = "*.db *.sqlite *.sqlite3 *.duckdb";

/// What people add to the name or the folder of a file's earlier version, and of its next.
const EARLIER: &str = "bak back backup* bk orig original old prev saved";
const NEXT: &str = "copy new next tmp temp fixed patched updated modified edited clean cleaned formatted sorted \
    merged filtered final refactored";

/// Scratch files and dependencies can be had again like a build, but say nothing of the work that they replace.
fn is_build(folder: &Path) -> bool {
    let is_other = |name: &OsStr| listed("tmp .tmp .cache node_modules .venv venv", &name.to_string_lossy());
    is_output_folder(folder) && !folder.iter().any(is_other)
}

/// Whether `version` is the name of `file` with a word that `is_mark`, as `app_new.ts` and `old/app.ts` are.
fn is_marked(version: &str, file: &str, is_mark: impl Fn(&str) -> bool) -> bool {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let (name, own) = (names::words(base_name(version)), names::words(file));
    names::words(&stem).iter().all(|word| name.contains(word))
        && (names::words(version).iter().any(|word| is_mark(word) && !own.contains(word))
            || version.ends_with('~'))
}

/// Whether `source` is another version of `target`, its fresh build, or what `target` is the backup of.
fn is_same_file(source: &str, target: &str) -> bool {
    let is_earlier =
        |word: &str| listed(EARLIER, word.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    let is_number = |word: &str| word.trim_start_matches('v').parse::<u64>().is_ok();
    let is_built = Path::new(source).parent().is_some_and(is_build);
    is_marked(source, target, |word| is_earlier(word) || listed(NEXT, word))
        || is_marked(base_name(source), target, is_number)
        || is_marked(target, source, is_earlier)
        || is_built && base_name(source) == base_name(target)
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
        if is_same_file(&name, &own(&file)) || from.is_some_and(|path| is_prepared(&path)) {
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
        // A build may refresh any folder, and the project's other files one that git ignores.
        let holds_work = || {
            self.exists(&from)
                && self.root_of(&to).is_some_and(|root| {
                    !from.strip_prefix(root).is_ok_and(is_build) && !self.facts.is_ignored(root, &to)
                })
        };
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
