//! What git's refspecs, pathspecs and settings mean.

use std::path::{Path, PathBuf};

use crate::analysis::invocation::Invocation;
use crate::analysis::paths::{Place, Spot};
use crate::analysis::search::Search;
use crate::analysis::word::{NAME, Word, as_glob, base_name, is_glob};
use crate::analysis::{Walk, guarded};
use crate::wildcard::listed;
use crate::{Branches, Reason, Risk};

/// Branches that others build on or deploy from, whatever the remote's default is.
const SHARED_BRANCHES: &str = "main master trunk develop development prod production staging stable release \
    gh-pages";
/// A push to a remote of such a name is a deploy.
const DEPLOY_REMOTES: &str = "heroku* dokku* piku* deploy* prod prod-* production* staging* live wpengine";

/// These are branches even if they end as a file's name does.
const BRANCH_NAMES: &str = "origin/* upstream/* feature/* feat/* fix/* bugfix/* hotfix/* chore/* \
    dependabot/* renovate/*";

/// Settings that hold no command, path or address.
const PLAIN_SETTINGS: &str = "user.name user.email color.* advice.* core.quotepath core.autocrlf core.eol \
    core.filemode core.ignorecase core.abbrev core.whitespace core.safecrlf core.longpaths \
    init.defaultbranch pull.rebase pull.ff merge.ff merge.conflictstyle rebase.auto* rerere.* fetch.prune \
    push.autosetupremote diff.renames diff.renamelimit diff.algorithm diff.noprefix diff.context log.date \
    log.decorate status.* column.* gc.auto commit.gpgsign tag.gpgsign commit.verbose branch.sort tag.sort";

fn is_address(text: &str) -> bool {
    text.contains("://") || text.split('/').next().is_some_and(|start| start.contains(':'))
}

fn is_tag(name: &str) -> bool {
    let major = name.trim_start_matches('v').split_once('.').map(|(major, _)| major);
    listed("tag tags/*", name) || major.is_some_and(|major| major.parse::<u32>().is_ok())
}

/// Whether a word has the form of a file's name, not a branch's.
fn looks_like_path(text: &str) -> bool {
    let extension = base_name(text).rsplit_once('.').map(|(_, extension)| extension);
    text.starts_with(['.', '/', ':'])
        || text.ends_with('/')
        || text.contains(|letter| is_glob(letter) || letter == '*')
        || listed("*file LICENSE README", base_name(text)) && base_name(text).starts_with(char::is_uppercase)
        || listed(
            "src src/* lib lib/* tests tests/* app app/* apps packages packages/* crates crates/*",
            text,
        )
        || extension.is_some_and(|kind| {
            kind != "x" && kind.starts_with(char::is_alphabetic) && kind.chars().all(char::is_alphanumeric)
        })
}

/// Next to the project, or in a neighbouring folder that is named for it or for worktrees.
fn is_beside(folder: &Path, project: &Path) -> bool {
    let Some(rest) = project.parent().and_then(|parent| guarded::below(folder, parent)) else { return false };
    let name = project.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let holds_worktrees = |top: &str| top.starts_with(&name) || listed("*worktree* wt trees", top);
    !rest.starts_with('.') && rest.split_once('/').is_none_or(|(top, _)| holds_worktrees(top))
}

impl Walk<'_> {
    /// A revision, a path or `revision:path`, whose content git shows.
    pub(in crate::analysis) fn git_path(&mut self, word: &Word) {
        if listed(":!* :^* :(exclude*", &word.text) {
            return;
        }
        let path = word.with(as_glob(word.text.rsplit([':', ')']).next().unwrap_or_default()));
        let Some(written) = self.absolute(&path).filter(|_| self.spend(crate::analysis::PATH_COST)) else {
            return;
        };
        // `git show HEAD:a > a` is a checkout by other means.
        if word.text.contains(':') && self.output_file.as_ref() == Some(&self.resolve(&written)) {
            self.note_path(Reason::LoseWork, &written);
        }
        let is_path = looks_like_path(&path.text) || self.exists(&written) || word.text.contains(':');
        if is_path && !path.text.contains("..") || path.text.starts_with("../") {
            let spot = Spot { real: self.resolve(&written), written };
            self.note_path(self.read_reason(&spot), &spot.real);
        }
    }

    /// A remote's name, or an address in its place.
    pub(in crate::analysis) fn git_remote(&mut self, word: &Word) {
        if word.text.contains("::") {
            self.note_on(Reason::SteerProgram, &word.text);
        } else if is_address(&word.text) || word.is_open() {
            self.fetch(word);
        }
    }

    /// The value of `git -c`.
    pub(in crate::analysis) fn git_setting(&mut self, word: &Word) {
        let (key, value) = word.text.split_once('=').unwrap_or((&word.text, "true"));
        let key = key.to_lowercase();
        self.apart(|walk| match key.as_str() {
            key if listed("core.pager pager.* core.editor sequence.editor", key) => {
                walk.run_helper(&word.with(value))
            }
            "core.hookspath" if value == "/dev/null" => walk.note(Reason::SkipChecks),
            "core.fsmonitor" if value == "false" => {}
            key if listed(PLAIN_SETTINGS, key) => {}
            key => {
                walk.note_on(Reason::SteerProgram, key);
                if listed("alias.* *command *.cmd *helper *.external *.textconv core.fsmonitor filter.*", key)
                {
                    let command = value.strip_prefix('!').map_or_else(
                        || format!("{}{value}", if key.starts_with("alias.") { "git " } else { "" }),
                        str::to_owned,
                    );
                    walk.run_child_shell(&word.with(command), &[]);
                }
            }
        });
    }

    pub(super) fn git_config(&mut self, call: &Invocation) {
        let words: Vec<&str> = call.operands.iter().map(|word| word.text.as_str()).collect();
        let key = match words.as_slice() {
            ["set" | "unset", key, ..] => key,
            ["edit" | "rename-section" | "remove-section", ..] => "",
            _ if call.has("-e") => "",
            [key, ..] if call.has("--unset --unset-all --remove-section --rename-section") => key,
            [key, _, ..] if !call.has("--get*") && !matches!(*key, "get" | "list") => key,
            _ if words.iter().any(|key| {
                listed("*token* *password* *extraheader* http* url* credential*", &key.to_lowercase())
            }) =>
            {
                return self.note(Reason::ReadSecret);
            }
            _ if call.operands.iter().any(Word::is_open) => return self.note(Reason::UnknownUntilRun),
            _ => {
                let key = words.iter().rfind(|word| !listed("get list", word) && !call.has("--get-regexp"));
                self.git_prints_settings(call, key.and_then(|key| key.rsplit('.').next()));
                return self.note(Reason::Inspect);
            }
        };
        call.values("-f").for_each(|file| self.write(file));
        if !listed(PLAIN_SETTINGS, &key.to_lowercase()) {
            self.note_on(Reason::RunsLater, key);
        } else if call.has("--global --system") {
            self.note_on(Reason::ChangeSystem, key);
        } else {
            self.does(Reason::GitLocal);
        }
    }

    pub(super) fn git_remotes(&mut self, call: &Invocation) {
        if call.has("-v --verbose") || listed("show get-url", call.subcommand()) {
            self.git_prints_settings(call, Some("url"));
        }
    }

    /// A remote's address may have a token in it. With no key, all settings are printed.
    fn git_prints_settings(&mut self, call: &Invocation, key: Option<&str>) {
        let patterns = key.map(|key| vec![format!(r"^\s*{}\b", regex::escape(key))]);
        let search = Search { patterns, ..Search::everything(false) };
        let own = self.git_top().filter(|_| !call.has("--global")).map(|top| top.join(".git/config"));
        let global = (!call.has("--local")).then(|| self.around.home.join(".gitconfig"));
        for file in own.into_iter().chain(global) {
            self.search_settings(&search, &Spot::resolved(&file));
        }
    }

    fn git_top(&self) -> Option<PathBuf> {
        let cwd = self.resolve(self.cwd.as_deref()?);
        cwd.ancestors().find(|folder| self.exists(&folder.join(".git"))).map(Path::to_owned)
    }

    pub(super) fn git_checkout(&mut self, call: &Invocation) {
        self.changes.switched_branch = true;
        let names_paths = match call.operands.as_slice() {
            _ if call.subcommand() != "checkout" => false,
            operands if call.dashes.is_some_and(|dashes| dashes < operands.len()) => true,
            [] => false,
            [_] if call.has("-b -B --orphan -t --detach") || call.dashes.is_some() => false,
            [only] => {
                looks_like_path(&only.text) && !listed(BRANCH_NAMES, &only.text)
                    || self.real_path(only).is_some_and(|path| self.exists(&path))
            }
            _ => true,
        };
        if names_paths
            || call.operands.iter().any(Word::is_open) && call.subcommand() == "checkout" && !call.has("-b")
        {
            self.note_on(Reason::LoseWork, &Word::join(&call.operands, ' ').text);
        }
    }

    pub(super) fn git_push(&mut self, call: &Invocation) {
        let Branches { mut current, default } =
            self.cwd.as_deref().map(|cwd| self.facts.branches(&self.resolve(cwd))).unwrap_or_default();
        current.take_if(|_| self.changes.switched_branch || call.has("--git-dir"));
        let (remote, refspecs) =
            call.operands.split_first().map_or((None, &[][..]), |(remote, rest)| (Some(remote), rest));
        if let Some(remote) = remote.filter(|remote| is_address(&remote.text) || remote.is_open()) {
            self.note_on(Reason::SendData, &remote.text);
        }
        if call.has("--dry-run") && call.unknown_flags.is_empty() {
            return self.note(Reason::ReadRemote);
        }
        let head = [Word::new("HEAD")];
        for refspec in if refspecs.is_empty() { &head } else { refspecs } {
            let destination = refspec.text.rsplit(':').next().unwrap_or_default().trim_start_matches('+');
            let branch = match destination.trim_start_matches("refs/").trim_start_matches("heads/") {
                "HEAD" | "@" => current.as_deref(),
                branch => {
                    refspec.known().filter(|_| !branch.is_empty() && !branch.contains('*')).map(|_| branch)
                }
            };
            let reason = match branch {
                _ if call.has("-f --force-with-lease --force-if-includes --mirror")
                    || refspec.text.starts_with('+') =>
                {
                    Reason::ForcePush
                }
                _ if call.has("-d --prune") || refspec.text.starts_with(':') => Reason::ChangeRemote,
                _ if call.has("--tags --follow-tags") || branch.is_some_and(is_tag) => Reason::Publish,
                _ if remote.is_some_and(|remote| listed(DEPLOY_REMOTES, &remote.text)) => {
                    Reason::ChangeRemote
                }
                Some(branch)
                    if !call.has("--all")
                        && !listed(SHARED_BRANCHES, branch)
                        && Some(branch) != default.as_deref() =>
                {
                    Reason::PushBranch
                }
                _ => Reason::PushDefault,
            };
            self.note_on(reason, branch.unwrap_or(destination));
        }
    }

    pub(super) fn git_clone(&mut self, call: &Invocation) {
        let Some(source) = call.operands.first() else { return };
        self.git_remote(source);
        let own_name = || {
            source
                .with(base_name(source.text.rsplit(':').next().unwrap_or_default()).trim_end_matches(".git"))
        };
        let folder = call.operands.get(1).cloned().unwrap_or_else(own_name);
        self.write_content(&folder, None);
        if is_address(&source.text) || source.is_open() {
            self.changes.downloads.extend(self.real_path(&folder));
        }
    }

    /// A new worktree is part of the project, if it lies where worktrees usually do.
    pub(super) fn git_worktree_add(&mut self, call: &Invocation) {
        let Some(word) = call.operands.first() else { return };
        let Some(folder) = self.real_path(word) else { return self.write_unknown(word) };
        let in_project =
            self.cwd.as_deref().is_some_and(|cwd| self.place(&self.resolve(cwd)) == Place::Project);
        let is_beside = self.around.project.as_deref().is_some_and(|project| is_beside(&folder, project));
        let reason = match self.write_reason(&Spot::resolved(&folder.join("_"))) {
            Reason::WriteOutside if in_project && is_beside && !self.exists(&folder) => Reason::WriteProject,
            reason => reason,
        };
        self.note_path(reason, &folder);
        if in_project && reason.risk() == Risk::Routine && !self.exists(&folder) {
            self.changes.worktrees.push(folder);
        }
    }

    pub(super) fn git_rev_parse(&self, call: &Invocation) -> Option<Word> {
        if call.has("--show-toplevel") && call.arguments().len() == 1 {
            return self.git_top().as_deref().map(Word::path);
        }
        let prints_names = call
            .flags
            .iter()
            .all(|given| listed("--short --abbrev-ref --verify -q --quiet --symbolic*", &given.name));
        prints_names.then(|| Word::new(NAME))
    }
}
