//! The files that a delete removes, and which of them git cannot restore.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sayso_engine::{NamePattern, Removal, Span, Step, Work, is_output_file, is_output_folder};
use sayso_protocol::preview::{Forecast, Listing};

use super::repository::Repository;
use super::{Finding, Scene, listing, stake};
use crate::disk::git::top_of;

const MAX_FILES: usize = 500_000;
/// With more, asking git about everything is quicker.
const MAX_PATHSPECS: usize = 50;

/// The files in some files and folders. Links are not followed.
pub struct Doomed<'a> {
    scene: &'a Scene<'a>,
    pub files: Vec<File>,
    pub is_whole: bool,
    seen: HashSet<OsString>,
}

pub struct File {
    pub path: PathBuf,
    /// A build can make it again, so more of these is no news.
    pub is_output: bool,
}

/// `all` are the call's steps: git restores nothing if one of them removes its history.
pub fn delete(scene: &Scene, span: Option<Span>, removals: &[Removal], all: &[Step]) -> Option<Finding> {
    let mut doomed = Doomed::new(scene);
    let mut roots: Vec<&Path> = Vec::new();
    for (root, name) in removals.iter().filter_map(reach) {
        doomed.add(root, name);
        roots.push(root);
    }
    let is_exact = removals.iter().all(|removal| matches!(removal, Removal::Path { is_exact: true, .. }));
    (!roots.is_empty() || removals.is_empty()).then_some(())?;
    let (restorable, has_asked) = restorable(scene, &roots, all);
    let lost: Vec<&File> =
        doomed.files.iter().filter(|file| !restorable.contains(file.path.as_os_str())).collect();
    let is_known = doomed.is_whole && has_asked;
    let stakes = lost.iter().filter(|file| !file.is_output).map(|file| stake(&file.path));
    let stakes = is_known.then(|| stakes.collect());
    let (files, unrestorable) = (list_files(scene, doomed.files.iter()), list_files(scene, lost.into_iter()));
    let items = vec![Forecast::Delete { span, files, unrestorable }];
    Some(Finding { items, stakes, is_certain: is_known && is_exact })
}

/// Where a removal starts, and the names that it looks for below there.
fn reach(removal: &Removal) -> Option<(&Path, Option<&NamePattern>)> {
    match removal {
        Removal::Path { path, .. } => Some((path, None)),
        Removal::Below { folder, name } => Some((folder, Some(name))),
        Removal::Unknown => None,
    }
}

/// Build output comes last. Files below the call's folder are named from there.
pub fn list_files<'f>(scene: &Scene, files: impl Iterator<Item = &'f File>) -> Listing {
    let mut files: Vec<&File> = files.collect();
    files.sort_by_key(|file| (file.is_output, file.path.as_os_str()));
    let cwd = crate::disk::resolve(&scene.call.cwd);
    listing(&files, |file| file.path.strip_prefix(&cwd).unwrap_or(&file.path).display().to_string())
}

/// The files that are committed as they are, and whether every repository answered.
fn restorable(scene: &Scene, roots: &[&Path], all: &[Step]) -> (HashSet<OsString>, bool) {
    let removals = all.iter().flat_map(|step| match &step.work {
        Work::Remove(removals) => &removals[..],
        _ => &[],
    });
    let whole = removals.filter_map(reach).filter(|(_, name)| name.is_none()).map(|(root, _)| root);
    let gone: Vec<&Path> = whole.chain(roots.iter().copied()).collect();
    let mut by_top: BTreeMap<&Path, Vec<OsString>> = BTreeMap::new();
    for root in roots {
        if let Some(top) = top_of(if root.is_symlink() { root.parent().unwrap_or(root) } else { root }) {
            let mut pathspec = OsString::from(":(literal)");
            pathspec.push(root);
            by_top.entry(top).or_default().push(pathspec);
        }
    }
    let (mut files, mut has_asked) = (HashSet::new(), true);
    for (top, pathspecs) in by_top {
        let pathspecs = if pathspecs.len() > MAX_PATHSPECS { &[] } else { &pathspecs[..] };
        let unchanged = Repository::open(scene, top).and_then(|repository| {
            let loses_history = |root: &&Path| {
                repository.git_folder.starts_with(root) || root.starts_with(&repository.git_folder)
            };
            match gone.iter().any(loses_history) {
                true => Some(Vec::new()),
                false => repository.tracked(pathspecs, |changes| !changes.staged && !changes.unstaged),
            }
        });
        has_asked &= unchanged.is_some();
        files.extend(unchanged.into_iter().flatten().map(PathBuf::into_os_string));
    }
    (files, has_asked)
}

impl<'a> Doomed<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, files: Vec::new(), is_whole: true, seen: HashSet::new() }
    }

    /// Adds `root` or, with a pattern, what has a matching name below it.
    pub fn add(&mut self, root: &Path, pattern: Option<&NamePattern>) {
        let project = self.scene.around.project.as_deref().filter(|project| root.starts_with(project));
        let base = project.or(root.parent()).unwrap_or(root);
        let holds_output = |folder: &Path| folder.strip_prefix(base).is_ok_and(is_output_folder);
        let is_folder = match root.symlink_metadata() {
            Ok(found) => found.is_dir(),
            Err(error) => {
                self.is_whole &= matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
                return;
            }
        };
        let mut waiting =
            vec![(root.to_owned(), is_folder, pattern, root.parent().is_some_and(holds_output))];
        // Half the time is left for asking git.
        let deadline = self.scene.deadline - super::PATIENCE / 2;
        while let Some((path, is_folder, pattern, in_output)) = waiting.pop() {
            if self.files.len() == MAX_FILES
                || is_folder && std::time::Instant::now() > deadline
                || self.scene.is_late()
            {
                self.is_whole = false;
                return;
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let pattern = pattern.filter(|pattern| !pattern.matches(&name));
            if (is_folder || path == root) && path.starts_with(&self.scene.around.sayso_data) {
                self.is_whole = false;
            } else if is_folder {
                let in_output = in_output || holds_output(&path);
                let entries = self.entries(&path).into_iter();
                waiting.extend(entries.map(|(path, is_folder)| (path, is_folder, pattern, in_output)));
            } else if pattern.is_none() && self.seen.insert(path.clone().into()) {
                let is_output = in_output || is_output_file(&name);
                self.files.push(File { path, is_output });
            }
        }
    }

    /// Last first, each with whether it is a folder.
    fn entries(&mut self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let read = || -> std::io::Result<Vec<(PathBuf, bool)>> {
            let entries = folder.read_dir()?.take(MAX_FILES + 1);
            entries
                .map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?.is_dir()))))
                .collect()
        };
        // A folder that a build has just removed holds nothing.
        let entries = read().inspect_err(|error| self.is_whole &= error.kind() == ErrorKind::NotFound);
        let mut entries = entries.unwrap_or_default();
        entries.sort_unstable_by(|one, other| other.0.as_os_str().cmp(one.0.as_os_str()));
        entries
    }
}
