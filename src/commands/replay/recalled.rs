//! The machine as a past session saw it, as far as that can be told. No program is started to find out.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sayso_engine::{Branches, Facts, FileKind, Part, Reason, Surroundings, Verdict, folded};
use sayso_gate::disk::Disk;
use sayso_gate::surroundings::pin;
use sayso_protocol::paths::Paths;

/// Those of Linux and macOS, since a transcript may come from either.
const TEMP_FOLDERS: [&str; 6] =
    ["/var/folders", "/private/var/folders", "/private/var/tmp", "/private/tmp", "/var/tmp", "/tmp"];
const MAX_REMEMBERED: usize = 4096;
const MAX_WORKTREES: usize = 64;

pub struct Recalled<'a> {
    pub around: Surroundings,
    /// Absent when the session's folder is not on this machine.
    disk: Option<&'a Disk>,
    /// Those on the disk, and those that the session was seen to add.
    worktrees: Vec<PathBuf>,
    /// The checkout's branch, by the transcript or by the session's own commands.
    branch: Option<(PathBuf, String)>,
    noted_branch: Option<String>,
    resolved: Memory<PathBuf>,
    secrets: Memory<Option<Vec<PathBuf>>>,
}

/// The disk is taken to stand still during a session.
#[derive(Default)]
struct Memory<T>(RefCell<HashMap<OsString, T>>);

impl<T: Clone> Memory<T> {
    fn get(&self, path: &Path, look: impl FnOnce() -> T) -> T {
        let mut known = self.0.borrow_mut();
        if let Some(answer) = known.get(path.as_os_str()) {
            return answer.clone();
        }
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        known.entry(path.into()).or_insert_with(look).clone()
    }
}

impl<'a> Recalled<'a> {
    /// For a session that began in `folder`.
    pub fn new(paths: &Paths, disk: &'a Disk, folder: &Path) -> Self {
        let disk = folder.is_dir().then_some(disk);
        let around = surroundings(paths, folder);
        let worktrees = disk.zip(around.project.as_deref()).map(|(disk, project)| disk.worktrees(project));
        Self {
            around,
            disk,
            worktrees: worktrees.unwrap_or_default(),
            branch: None,
            noted_branch: None,
            resolved: Memory::default(),
            secrets: Memory::default(),
        }
    }

    pub fn is_on_disk(&self) -> bool {
        self.disk.is_some()
    }

    /// Takes the transcript's word for the branch whenever that changes. Some agents note it only once.
    pub fn note_branch(&mut self, noted: Option<String>) {
        if noted != self.noted_branch {
            self.branch = self.around.project.clone().zip(noted.clone());
            self.noted_branch = noted;
        }
    }

    /// Follows what a call that ran did to branches and worktrees.
    pub fn follow(&mut self, verdict: &Verdict) {
        let is_git = |part: &&Part| matches!(part.plain_words.first(), Some(Some(name)) if name == "git" || name == "gh");
        for part in verdict.parts.iter().filter(is_git) {
            let words: Vec<&str> =
                part.plain_words.iter().map(|word| word.as_deref().unwrap_or("")).collect();
            let Some(cwd) = &part.cwd else { continue };
            let restores_files =
                || verdict.effects.iter().any(|judged| judged.effect.reason == Reason::LoseWork);
            match words[1..] {
                ["checkout", ..] if words.contains(&"--") => {}
                ["checkout" | "switch", "-b" | "-B" | "-c" | "-C", branch, ..]
                | ["checkout" | "switch", branch]
                    if !branch.is_empty() && !branch.starts_with(['-', '@']) && !restores_files() =>
                {
                    self.branch = Some((self.checkout_of(cwd).unwrap_or(cwd).to_owned(), branch.into()));
                }
                ["checkout" | "switch", ..] | ["pr", "checkout" | "merge", ..] => self.branch = None,
                ["worktree", "add", ref rest @ ..] if self.checkout_of(cwd).is_some() => {
                    let is_value = |at: usize| at > 0 && matches!(rest[at - 1], "-b" | "-B" | "--reason");
                    let mut operands =
                        (0..rest.len()).filter(|at| !rest[*at].starts_with('-') && !is_value(*at));
                    let added = operands.next().map(|at| rest[at]).filter(|path| !path.is_empty());
                    let added = added.filter(|_| self.worktrees.len() < MAX_WORKTREES);
                    self.worktrees.extend(added.map(|path| self.resolve(&cwd.join(path))));
                }
                _ => {}
            }
        }
    }

    fn checkout_of(&self, folder: &Path) -> Option<&Path> {
        let holding = self.worktrees.iter().chain(&self.around.project).filter(|top| folder.starts_with(top));
        holding.max_by_key(|top| top.as_os_str().len()).map(PathBuf::as_path)
    }
}

/// As the gate would pin them, with the home folder that the session's own path shows.
pub fn surroundings(paths: &Paths, folder: &Path) -> Surroundings {
    let steps = if folder.starts_with("/root") { 2 } else { 3 };
    let is_in_other_home = !folder.starts_with(&paths.home)
        && ["/home", "/Users", "/root"].iter().any(|homes| folder.starts_with(homes))
        && folder.components().count() >= steps;
    let home: PathBuf =
        if is_in_other_home { folder.components().take(steps).collect() } else { paths.home.clone() };
    let moved = |path: &Path| path.strip_prefix(&paths.home).map_or(path.to_owned(), |rest| home.join(rest));
    let own = Paths { config: moved(&paths.config), data: moved(&paths.data), home: home.clone() };
    if folder.is_dir() {
        return pin(&own, folder, std::env::var_os("TMPDIR").as_deref().map(Path::new));
    }
    let temp: Vec<PathBuf> = TEMP_FOLDERS.map(PathBuf::from).into();
    let project =
        Some(folded(folder, "")).filter(|folder| !home.starts_with(folder) && !temp.contains(folder));
    Surroundings {
        project,
        temp,
        home,
        sayso_files: vec![own.config],
        sayso_data: own.data,
        ..Surroundings::default()
    }
}

impl Facts for Recalled<'_> {
    fn resolve(&self, path: &Path) -> PathBuf {
        self.disk.map_or_else(|| folded(path, ""), |disk| self.resolved.get(path, || disk.resolve(path)))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.disk?.kind(path)
    }

    fn text(&self, file: &Path) -> Option<String> {
        self.disk?.text(file)
    }

    fn names(&self, folder: &Path) -> Option<Vec<String>> {
        self.disk.map_or(Some(Vec::new()), |disk| disk.names(folder))
    }

    fn secret_files(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.disk.map_or(Some(Vec::new()), |disk| self.secrets.get(folder, || disk.secret_files(folder)))
    }

    fn is_ignored(&self, folder: &Path, file: &Path) -> bool {
        self.disk.is_some_and(|disk| disk.is_ignored(folder, file))
    }

    fn worktrees(&self, _project: &Path) -> Vec<PathBuf> {
        self.worktrees.clone()
    }

    /// Today's branch says nothing of the one that was checked out then.
    fn branches(&self, folder: &Path) -> Branches {
        let here = self.branch.as_ref().filter(|(top, _)| self.checkout_of(folder).unwrap_or(folder) == top);
        Branches {
            current: here.map(|(_, branch)| branch.clone()),
            default: self.disk.and_then(|disk| disk.branches(folder).default),
        }
    }
}
