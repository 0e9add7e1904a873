//! What git knows. Its own files are read directly where that is enough. Otherwise only plumbing runs,
//! with the file monitor off and no filters, so nothing that a repository configures is started.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use ignore::gitignore::Gitignore;
use ignore::{Match, WalkBuilder};
use sayso_engine::Branches;

use super::{blobs, read_text, resolve};

const MAX_FILES: usize = 1000;
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(1);

pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A working tree's own git folder, and the one that it shares with the repository's other trees.
fn git_folders(top: &Path) -> Option<(PathBuf, PathBuf)> {
    let dot_git = top.join(".git");
    let own = match read_text(&dot_git) {
        Some(pointer) => resolve(&top.join(pointer.strip_prefix("gitdir:")?.trim())),
        None => dot_git,
    };
    let common =
        read_text(&own.join("commondir")).map_or(own.clone(), |common| resolve(&own.join(common.trim())));
    Some((own, common))
}

pub fn worktrees(project: &Path) -> Option<Vec<PathBuf>> {
    let (_, common) = git_folders(project)?;
    let linked = common.join("worktrees").read_dir().into_iter().flatten().flatten().take(MAX_FILES);
    let dot_gits =
        linked.filter_map(|entry| Some(entry.path().join(read_text(&entry.path().join("gitdir"))?.trim())));
    let trees =
        dot_gits.chain([common.clone()]).filter(|dot_git| dot_git.ends_with(".git") && dot_git.exists());
    Some(trees.filter_map(|dot_git| dot_git.parent().map(resolve)).collect())
}

pub fn branches(folder: &Path) -> Option<Branches> {
    let (own, common) = git_folders(top_of(folder)?)?;
    let named = |file: PathBuf, prefix| Some(read_text(&file)?.trim().strip_prefix(prefix)?.to_owned());
    Some(Branches {
        // Repositories that keep their refs in a table have this stand-in.
        current: named(own.join("HEAD"), "ref: refs/heads/").filter(|branch| branch != ".invalid"),
        default: named(common.join("refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/"),
    })
}

/// The folder that a search starts from is searched even if it is ignored, so only what lies below counts.
pub fn is_ignored(folder: &Path, file: &Path) -> bool {
    let Some(top) = top_of(file) else { return false };
    let holders = file.ancestors().skip(1).take_while(|holder| holder.starts_with(top));
    let files =
        holders.flat_map(|holder| [".rgignore", ".ignore", ".gitignore"].map(|name| holder.join(name)));
    let rules: Vec<Gitignore> =
        files.filter(|rules| rules.is_file()).map(|rules| Gitignore::new(rules).0).collect();
    file.ancestors().take_while(|path| *path != folder && *path != top).any(|path| {
        let applying = rules.iter().filter(|rules| path.starts_with(rules.path()) && path != rules.path());
        let nearest = applying.map(|rules| rules.matched(path, path.is_dir())).find(|found| !found.is_none());
        matches!(nearest, Some(Match::Ignore(_)))
    })
}

pub fn tracks(path: &Path) -> bool {
    let Some(top) = path.parent().and_then(top_of) else { return false };
    git(top, &["ls-files", "-z", "--"], path).is_none_or(|listed| !listed.is_empty())
}

pub fn holds(path: &Path) -> Option<bool> {
    let top = top_of(path.parent()?)?;
    let listed = git(top, &["ls-tree", "-r", "-z", "HEAD", "--"], path)?;
    // Each entry is `mode type hash`, a tab and a path.
    let committed: HashMap<PathBuf, &str> = (listed.split(|byte| *byte == 0))
        .filter_map(|entry| {
            let (about, name) = entry.split_at(entry.iter().position(|byte| *byte == b'\t')?);
            Some((top.join(OsStr::from_bytes(&name[1..])), str::from_utf8(about).ok()?.rsplit(' ').next()?))
        })
        .collect();
    let deadline = Instant::now() + PATIENCE;
    for (count, entry) in WalkBuilder::new(path).standard_filters(false).build().enumerate() {
        let entry = entry.ok().filter(|_| count < MAX_FILES * 2)?;
        let kind = entry.file_type()?;
        let is_held = match committed.get(entry.path()) {
            Some(hash) if kind.is_file() && !entry.path_is_symlink() => {
                blobs::file_is(entry.path(), hash, deadline)?
            }
            _ => kind.is_dir() && !entry.path_is_symlink(),
        };
        if !is_held {
            return Some(false);
        }
    }
    Some(true)
}

/// None if git fails or takes too long.
fn git(top: &Path, arguments: &[&str], path: &Path) -> Option<Vec<u8>> {
    output(command(top).arg("--literal-pathspecs").args(arguments).arg(path), PATIENCE, MAX_OUTPUT_BYTES)
}

/// Git with no file monitor, no network and no optional writes.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false", "-c", "protocol.allow=never"])
        .current_dir(folder)
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_OPTIONAL_LOCKS", "0")]);
    git
}

/// None if it fails, prints `limit` bytes or takes too long, in which case it is killed.
pub fn output(git: &mut Command, patience: Duration, limit: u64) -> Option<Vec<u8>> {
    let mut child = git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (sender, receiver) = mpsc::channel();
    let stdout = child.stdout.take();
    let reader = std::thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        let read = stdout.and_then(|stdout| stdout.take(limit).read_to_end(&mut output).ok());
        sender.send(read.filter(|bytes| (*bytes as u64) < limit).map(|_| output)).ok();
    });
    let output = reader.ok().and_then(|_| receiver.recv_timeout(patience).ok()).flatten();
    if output.is_none() {
        child.kill().ok();
    }
    child.wait().ok().filter(|status| status.success()).and(output)
}
