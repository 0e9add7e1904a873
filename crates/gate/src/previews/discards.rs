//! What a reset, clean, checkout, restore, `branch -D` or `stash drop` throws away.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sayso_engine::{GitCommand, Span};
use sayso_protocol::preview::Forecast;

use super::deletes::{Doomed, File, list_files};
use super::repository::{Commit, Repository, list_commits};
use super::{Finding, stake};

/// The pathspec for the whole working tree.
const EVERYTHING: [&str; 1] = [":/"];
const NO_MORE: [&str; 0] = [];

#[derive(Default)]
struct Loss {
    files: Vec<File>,
    commits: Vec<Commit>,
}

pub fn discard(repository: &Repository, span: Option<Span>, git: &GitCommand) -> Option<Finding> {
    let Loss { files, commits } = match git.subcommand.as_str() {
        "reset" if git.has("--hard") => reset(repository, git),
        "checkout" | "switch" => checkout(repository, git),
        "restore" => restore(repository, git),
        "clean" => clean(repository, git),
        "branch" if git.has("-D -d") && !git.has("-r") => delete_branches(repository, &git.operands),
        "stash drop" => drop_stash(repository, git.operands.first().map_or("0", String::as_str)),
        "stash clear" => clear_stashes(repository),
        _ => None,
    }?;
    let precious = files.iter().filter(|file| !file.is_output).map(|file| stake(&file.path));
    let stakes = precious.chain(commits.iter().map(|commit| stake(&commit.hash))).collect();
    let (files, commits) = (list_files(repository.scene, files.iter()), list_commits(&commits));
    // Changes inside a submodule are not looked at.
    let reaches_submodules = git.subcommand != "clean"
        && repository.top.join(".gitmodules").exists()
        && (git.has("--recurse-submodules") || repository.text(&["config", "submodule.recurse"]).is_some());
    let is_certain = !reaches_submodules && !repository.scene.is_late();
    Some(Finding {
        items: vec![Forecast::Discard { span, files, commits }],
        stakes: Some(stakes),
        is_certain,
    })
}

fn reset(repository: &Repository, git: &GitCommand) -> Option<Loss> {
    let target = repository.commit(git.operands.first().map_or("HEAD", String::as_str))?;
    let commits = repository.commits(&["HEAD", "--not", &target])?;
    Some(Loss { commits, ..overwrite(repository, Some(&target), &EVERYTHING)? })
}

fn checkout(repository: &Repository, git: &GitCommand) -> Option<Loss> {
    (!git.has("-B --force-create --orphan --patch --merge")).then_some(())?;
    let named =
        git.operands.first().and_then(|first| repository.commit(if first == "-" { "@{-1}" } else { first }));
    let (source, paths) = match git.dashes.filter(|_| git.subcommand == "checkout") {
        Some(0) => (None, &git.operands[..]),
        Some(_) => (Some(named?), git.operands.get(1..)?),
        None if named.is_some() => (named, git.operands.get(1..)?),
        // It may be a branch that only a remote has so far.
        None if git.has("--force") && !git.operands.iter().all(|path| repository.cwd.join(path).exists()) => {
            return None;
        }
        None => (None, &git.operands[..]),
    };
    match paths {
        [] if git.has("--force") => {
            overwrite(repository, Some(&source.or_else(|| repository.commit("HEAD"))?), &EVERYTHING)
        }
        [] => Some(Loss::default()),
        paths => overwrite(repository, source.as_deref(), paths),
    }
}

fn restore(repository: &Repository, git: &GitCommand) -> Option<Loss> {
    let source = match git.value("--source").or(git.has("--staged").then_some("HEAD")) {
        Some(source) => Some(repository.commit(source)?),
        None => None,
    };
    (!git.operands.is_empty()).then(|| overwrite(repository, source.as_deref(), &git.operands))?
}

/// The changes that are lost when files are written from a commit or, with none, from the index.
fn overwrite(
    repository: &Repository,
    commit: Option<&str>,
    pathspecs: &[impl AsRef<std::ffi::OsStr> + Sync],
) -> Option<Loss> {
    let changed =
        repository.tracked(pathspecs, |changes| changes.unstaged || changes.staged && commit.is_some())?;
    let mut paths = BTreeSet::from_iter(changed);
    if let Some(commit) = commit {
        // An untracked file is in the way if the commit has one of that name.
        let arriving = repository.differing_from(commit, "D", pathspecs)?;
        paths.extend(arriving.into_iter().filter(|path| path.symlink_metadata().is_ok()));
    }
    // A folder that stands in a file's place goes with all that it holds.
    let mut doomed = Doomed::new(repository.scene);
    for folder in paths.extract_if(.., |path| path.symlink_metadata().is_ok_and(|found| found.is_dir())) {
        doomed.add(&folder, None);
    }
    paths.extend(doomed.files.into_iter().map(|file| file.path));
    doomed.is_whole.then(|| Loss { files: precious(paths), ..Loss::default() })
}

fn clean(repository: &Repository, git: &GitCommand) -> Option<Loss> {
    let mut words: Vec<String> =
        git.given("--exclude").flatten().map(|rule| format!("--exclude={rule}")).collect();
    words.extend(["-d", "-x", "-X"].into_iter().filter(|flag| git.has(flag)).map(str::to_owned));
    // Given twice, it also removes other repositories.
    words.extend(git.given("-f --force").map(|_| "-f".to_owned()));
    words.push("--".into());
    words.extend_from_slice(&git.operands);
    let printed = String::from_utf8(repository.bytes(&["clean", "--dry-run"], &words)?).ok()?;
    let mut doomed = Doomed::new(repository.scene);
    for line in
        printed.lines().filter(|line| !line.starts_with("Would skip") && !line.starts_with("Would refuse"))
    {
        let name = line.strip_prefix("Would remove ").filter(|name| !name.starts_with('"'))?;
        doomed.add(&repository.cwd.join(name), None);
    }
    doomed.is_whole.then_some(Loss { files: doomed.files, ..Loss::default() })
}

/// The commits that no other branch or tag holds.
fn delete_branches(repository: &Repository, names: &[String]) -> Option<Loss> {
    let tips = names.iter().map(|name| repository.commit(&format!("refs/heads/{name}")));
    let mut range: Vec<String> = tips.collect::<Option<_>>()?;
    range.push("--not".into());
    range.extend(names.iter().map(|name| format!("--exclude={name}")));
    let range: Vec<&str> =
        range.iter().map(String::as_str).chain(["--branches", "--remotes", "--tags"]).collect();
    Some(Loss { commits: repository.commits(&range)?, ..Loss::default() })
}

fn drop_stash(repository: &Repository, name: &str) -> Option<Loss> {
    let name = name.parse::<u32>().map_or(name.to_owned(), |number| format!("refs/stash@{{{number}}}"));
    stashed(repository, repository.commits(&["--no-walk", &repository.commit(&name)?])?)
}

fn clear_stashes(repository: &Repository) -> Option<Loss> {
    let hashes = repository.text(&["rev-list", "--walk-reflogs", "refs/stash", "--"])?;
    let range: Vec<&str> = ["--no-walk=unsorted"].into_iter().chain(hashes.lines()).collect();
    stashed(repository, repository.commits(&range)?)
}

/// A stash's parents are the commit that it was made on, the index, and perhaps the untracked files.
fn stashed(repository: &Repository, commits: Vec<Commit>) -> Option<Loss> {
    let mut paths = BTreeSet::new();
    for Commit { hash, .. } in &commits {
        let parents = repository.text(&["rev-parse", &format!("{hash}^@")])?;
        let [base, index, untracked @ ..] = &parents.lines().collect::<Vec<_>>()[..] else { return None };
        for changed in [hash.as_str(), index] {
            paths.extend(
                repository.paths(&["diff-tree", "-r", "-z", "--name-only", base, changed, "--"], &NO_MORE)?,
            );
        }
        for tree in untracked {
            paths.extend(
                repository.paths(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", tree], &NO_MORE)?,
            );
        }
    }
    Some(Loss { files: precious(paths), commits })
}

fn precious(paths: BTreeSet<PathBuf>) -> Vec<File> {
    paths.into_iter().map(|path| File { path, is_output: false }).collect()
}
