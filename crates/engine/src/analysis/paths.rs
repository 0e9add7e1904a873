//! From a word to the paths that it names, and where those lie.

use std::path::{Path, PathBuf};

use super::word::{CLASS, DEEP, NAME, STAR, Word, could_match, is_glob, is_mark, shown};
use super::{PATH_COST, Walk};
pub(super) use crate::call::tidy;
use crate::wildcard::listed;

const MAX_PATH_BYTES: usize = 4096;
const MAX_STEPS: usize = 100;
const MAX_MATCHES: usize = 2000;

/// A path that a word names. It may still hold a pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spot {
    /// Absolute, with links left alone.
    pub written: PathBuf,
    pub real: PathBuf,
}

impl Spot {
    /// For a path that has no links left to follow.
    pub fn resolved(path: &Path) -> Self {
        Self { written: path.into(), real: path.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Project,
    Temp,
    Outside,
}

pub fn has_marks(path: &Path) -> bool {
    path.to_string_lossy().contains(is_mark)
}

/// A pattern with any depth in it, as the folder before that and the pattern for its last name.
pub fn split_deep(path: &Path) -> Option<(PathBuf, String)> {
    let text = path.to_string_lossy();
    let (folder, rest) = text.split_once(DEEP)?;
    let name = rest.rsplit('/').next().filter(|name| !name.is_empty()).map_or(STAR.into(), str::to_owned);
    Some((tidy(Path::new(folder)), name))
}

/// Devices that hold nothing.
pub fn is_stream(word: &Word) -> bool {
    listed(
        "/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/urandom /dev/random",
        &word.text,
    ) || word.text.strip_prefix("/dev/fd/").is_some_and(|number| number.parse::<u8>().is_ok())
}

impl Walk<'_> {
    /// The word as an absolute path, if that can be known.
    pub(super) fn absolute(&self, word: &Word) -> Option<PathBuf> {
        if word.is_open() || word.text.len() > MAX_PATH_BYTES {
            return None;
        }
        // Many programs expand a tilde that the shell left alone.
        let path = match word.text.strip_prefix("~/") {
            Some(rest) => self.around.home.join(rest),
            None if word.text.starts_with('/') => PathBuf::from(&word.text),
            None => self.cwd.as_ref()?.join(&word.text),
        };
        let text = path.to_string_lossy();
        let climbs_from_anywhere = text.split_once(DEEP).is_some_and(|(_, rest)| rest.contains("/.."));
        // These would be resolved as the gate's process sees them, not the agent's.
        let is_per_process = listed("/proc/*/cwd* /proc/*/root* /proc/*/fd/* /dev/fd/*", &text);
        let is_sane = text.len() <= MAX_PATH_BYTES && text.matches('/').count() <= MAX_STEPS;
        (!climbs_from_anywhere && !is_per_process && is_sane).then_some(path)
    }

    /// Resolves links on the disk and those that the call has made so far.
    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        if path.starts_with("/proc") {
            return tidy(path);
        }
        if self.changes.links.is_empty() {
            return self.facts.resolve(path);
        }
        path.components().fold(PathBuf::new(), |so_far, step| {
            let next = so_far.join(step);
            self.changes.links.get(&next).cloned().unwrap_or_else(|| self.facts.resolve(&next))
        })
    }

    /// Like `resolve`, but a link at the end stays itself, as it does for `rm` and `mv`.
    pub(super) fn resolve_entry(&self, path: &Path) -> PathBuf {
        let follows = path.to_string_lossy().trim_end_matches('.').ends_with('/');
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !follows => self.resolve(parent).join(name),
            _ => self.resolve(path),
        }
    }

    /// The one path that a word names, resolved.
    pub(super) fn real_path(&self, word: &Word) -> Option<PathBuf> {
        self.absolute(word).map(|path| self.resolve(&path))
    }

    /// The path as written, then whatever it matches if it is a pattern. None if that cannot be known.
    pub(super) fn spots(&mut self, word: &Word) -> Option<Vec<Spot>> {
        let path = self.absolute(word)?;
        let mut paths = if has_marks(&path) { self.matches(&path)? } else { Vec::new() };
        // A class that matches nothing is taken literally, as in `app/[id]/page.tsx`.
        let text = path.to_string_lossy();
        let only_classes =
            text.contains(CLASS) && !text.contains(|letter| is_mark(letter) && letter != CLASS);
        paths.insert(0, if only_classes { shown(&text).into() } else { path });
        let cost = paths.iter().map(|path| PATH_COST + path.as_os_str().len()).sum();
        let affordable = self.spend(cost);
        affordable.then(|| {
            paths.into_iter().map(|written| Spot { real: self.resolve(&written), written }).collect()
        })
    }

    /// What a pattern matches, up to a step that stands for any depth.
    fn matches(&mut self, pattern: &Path) -> Option<Vec<PathBuf>> {
        let mut found = vec![PathBuf::new()];
        let mut deep = false;
        for step in pattern.iter().map(|step| step.to_string_lossy()) {
            deep |= step.contains(DEEP);
            if deep || !step.contains(|letter| is_glob(letter) || letter == NAME) {
                found.iter_mut().for_each(|path| path.push(&*step));
                continue;
            }
            let mut next = Vec::new();
            for folder in &found {
                let mut names = self.facts.names(folder)?;
                self.spend(PATH_COST + names.len() * (1 + step.len() / 16)).then_some(())?;
                names.extend(self.changes.names_in(folder));
                // Older shells let `.*` match the parent folder.
                names.extend(step.starts_with('.').then(|| "..".to_owned()));
                let shows_hidden = step.starts_with('.') || self.shell.globs_hidden_files;
                names.retain(|name| (shows_hidden || !name.starts_with('.')) && could_match(&step, name));
                next.extend(names.iter().map(|name| folder.join(name)));
            }
            (next.len() <= MAX_MATCHES).then_some(())?;
            found = next;
        }
        found.retain(|path| path != pattern && (deep || self.exists(path)));
        Some(found)
    }

    pub(super) fn exists(&self, path: &Path) -> bool {
        self.facts.kind(path).is_some() || self.changes.made(path)
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        self.facts.kind(path) == Some(crate::FileKind::Folder) || self.changes.folders.contains(path)
    }

    /// The project or the worktree of it that holds `path`.
    pub(super) fn root_of(&self, path: &Path) -> Option<&Path> {
        let project = self.around.project.as_deref()?;
        if path.starts_with(project) {
            return Some(project);
        }
        let on_disk = self.worktrees.get_or_init(|| self.facts.worktrees(project));
        let roots = on_disk.iter().chain(&self.changes.worktrees);
        roots.map(PathBuf::as_path).find(|root| path.starts_with(root) && !self.around.home.starts_with(root))
    }

    /// Where programs put temporary files: the session's own folder, which comes last, or else `/tmp`.
    pub(super) fn temp_folder(&self) -> Option<&Path> {
        self.around.temp.iter().map(PathBuf::as_path).rfind(|temp| !temp.ends_with("var/tmp"))
    }

    pub(super) fn place(&self, path: &Path) -> Place {
        let home = &self.around.home;
        // A home folder inside a temp folder is still a home folder.
        let in_temp =
            |temp: &PathBuf| path.starts_with(temp) && !(home.starts_with(temp) && path.starts_with(home));
        match self.root_of(path) {
            Some(_) => Place::Project,
            None if self.around.temp.iter().any(in_temp) => Place::Temp,
            None => Place::Outside,
        }
    }
}
