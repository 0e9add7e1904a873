//! What a call removes, runs and asks of git, in order and in enough detail to preview it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Walk;
use super::invocation::Invocation;
use super::paths::{Spot, has_marks, split_deep};
use super::word::{CLASS, NAME, Word, could_match, is_mark};
use crate::wildcard::listed;
use crate::{EffectKind, Reason, Span};

const MAX_STEPS: usize = 200;
/// What these remove depends on what they have copied.
const COPIERS: &str = "mv rsync tar zip";
/// These remove what they are given and do nothing else.
const REMOVERS: &str = "rm unlink shred rimraf trash";
/// The commands that these run see another disk.
pub(super) const CONTAINERS: &str = "docker* podman* nerdctl";
/// Those that these subcommands of git run see another working tree.
const OTHER_TREES: &str = "foreach rebase run";

#[derive(Debug)]
pub struct Step {
    pub span: Option<Span>,
    /// The index in [`crate::Analysis::parts`] of the command that takes it.
    pub part: Option<usize>,
    /// What the call has done by then, so that the disk may no longer be as it is now.
    pub earlier: BTreeSet<Reason>,
    pub work: Work,
}

#[derive(Debug)]
pub enum Work {
    Remove(Vec<Removal>),
    /// A script or a task. What cannot be known of its body is an ellipsis.
    Run {
        name: String,
        body: String,
        is_exact: bool,
    },
    Git(GitCommand),
    Unknown,
}

#[derive(Debug)]
pub enum Removal {
    /// A file or a whole folder. One that is not exact may be spared.
    Path {
        path: PathBuf,
        is_exact: bool,
    },
    /// At most what has a matching name, at any depth.
    Below {
        folder: PathBuf,
        name: NamePattern,
    },
    Unknown,
}

#[derive(Debug)]
pub struct NamePattern(String);

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        could_match(&self.0, name)
    }
}

/// A git command of which every word is known.
#[derive(Debug)]
pub struct GitCommand {
    pub cwd: PathBuf,
    /// Such as `stash drop`.
    pub subcommand: String,
    /// Each with all its spellings, and its value if it has one.
    flags: Vec<(Vec<String>, Option<String>)>,
    pub operands: Vec<String>,
    /// The number of operands before `--`.
    pub dashes: Option<usize>,
    pub loses_work: bool,
}

impl GitCommand {
    /// One item for each time that one of the flags in `names` is given.
    pub fn given<'s>(&'s self, names: &'s str) -> impl Iterator<Item = Option<&'s str>> {
        let given = self.flags.iter().filter(|(spellings, _)| spellings.iter().any(|own| listed(names, own)));
        given.map(|(_, value)| value.as_deref())
    }

    pub fn has(&self, names: &str) -> bool {
        self.given(names).next().is_some()
    }

    pub fn value<'s>(&'s self, names: &'s str) -> Option<&'s str> {
        self.given(names).last().flatten()
    }
}

impl Walk<'_> {
    /// Judging needs no steps, so `work` is only called for a preview.
    fn step(&mut self, work: impl FnOnce(&Self) -> Work) {
        let Some(taken) = self.steps.as_ref().map(Vec::len).filter(|taken| *taken <= MAX_STEPS) else {
            return;
        };
        let mut work = if taken == MAX_STEPS { Work::Unknown } else { work(self) };
        let last = self.steps.as_mut().and_then(|steps| steps.last_mut());
        if let (Some(Step { part, work: Work::Remove(all), .. }), Work::Remove(more)) = (last, &mut work)
            && *part == self.part
        {
            return all.append(more);
        }
        let step = Step { span: self.span, part: self.part, earlier: self.earlier(), work };
        self.steps.get_or_insert_default().push(step);
    }

    /// Leaves out the command at hand, and the mere running of those whose body holds it.
    fn earlier(&self) -> BTreeSet<Reason> {
        let outer = |part: &usize| self.found.parts.get(*part)?.parent;
        let holders: Vec<usize> = std::iter::successors(self.part, outer).collect();
        let is_own = |effect: &crate::Effect| {
            effect.part.is_some_and(|part| holders.contains(&part))
                && (effect.part == self.part || effect.reason.kind() == EffectKind::Run)
        };
        self.found.effects.iter().filter(|effect| !is_own(effect)).map(|effect| effect.reason).collect()
    }

    /// `spots` are a path as written, then what it matches. None if that cannot be known.
    pub(super) fn step_removes(&mut self, spots: Option<&[Spot]>) {
        self.step(|walk| {
            let program =
                walk.part.and_then(|part| walk.found.parts.get(part)?.plain_words.first()?.as_ref());
            let spots = spots.filter(|_| !program.is_some_and(|program| listed(COPIERS, program)));
            let Some((written, matches)) = spots.and_then(<[Spot]>::split_first) else {
                return Work::Remove(vec![Removal::Unknown]);
            };
            let is_exact = program.is_some_and(|program| listed(REMOVERS, program))
                && !written.written.to_string_lossy().contains([CLASS, NAME]);
            // Nothing removes the parent folder that `.*` may match.
            let matches = matches.iter().filter(|spot| !spot.written.ends_with(".."));
            let paths = [written].into_iter().chain(matches).map(|spot| walk.resolve_entry(&spot.written));
            Work::Remove(paths.filter_map(|path| removal(path, is_exact)).collect())
        });
    }

    pub(super) fn step_runs_script(&mut self, file: &Path) {
        if self.steps.is_none() {
            return;
        }
        let versions = self.versions(file);
        if versions.is_empty() && self.exists(file) {
            self.step(|_| Work::Unknown);
        }
        for version in versions {
            self.step(|walk| walk.running(file, file.display().to_string(), &version));
        }
    }

    pub(super) fn step_runs_task(&mut self, file: &Path, name: &str, commands: &[String]) {
        if commands.is_empty() {
            return;
        }
        self.step(|walk| {
            let lines: Vec<&str> = commands.iter().map(|line| line.trim_end_matches(" \"$@\"")).collect();
            walk.running(file, format!("{name} in {}", file.display()), &Word::new(lines.join("\n")))
        });
    }

    fn running(&self, file: &Path, name: String, body: &Word) -> Work {
        let may_show = self.read_reason(&Spot::resolved(file)) == Reason::ReadFile;
        if !may_show || body.text.contains(is_mark) && body.text.chars().all(is_mark) {
            return Work::Unknown;
        }
        Work::Run { name, body: body.shown(), is_exact: body.known().is_some() }
    }

    pub(super) fn steps_taken(&self) -> usize {
        self.steps.as_ref().map_or(0, Vec::len)
    }

    /// This disk says nothing of the steps, from `first` on, that `call` takes on another.
    pub(super) fn forget_steps_elsewhere(&mut self, call: &Invocation, does: Option<Reason>, first: usize) {
        let Some(steps) = self.steps.as_mut().filter(|steps| steps.len() > first) else { return };
        let program = call.path[0].as_str();
        if does == Some(Reason::RunRemote)
            || listed(CONTAINERS, program)
            || program == "git" && listed(OTHER_TREES, call.subcommand())
        {
            steps[first..].iter_mut().for_each(|step| step.work = Work::Unknown);
        }
    }

    /// Takes a step for a git command that pushes or loses work, by its effects from `first_effect` on.
    pub(super) fn step_git(&mut self, call: &Invocation, first_effect: usize) {
        if self.steps.is_none() || call.path[0] != "git" {
            return;
        }
        let reasons = || self.found.effects.iter().skip(first_effect).map(|effect| effect.reason);
        let loses_work = reasons().any(|reason| reason == Reason::LoseWork);
        let pushes =
            call.subcommand() == "push" && reasons().any(|reason| reason.kind() == EffectKind::Remote);
        if loses_work || pushes {
            self.step(|walk| walk.git_command(call, loses_work).map_or(Work::Unknown, Work::Git));
        }
    }

    fn git_command(&self, call: &Invocation, loses_work: bool) -> Option<GitCommand> {
        let is_elsewhere = call.has("--git-dir --work-tree --literal-pathspecs");
        (call.unknown_flags.is_empty() && !is_elsewhere).then_some(())?;
        let known = |word: &Word| word.known().map(str::to_owned);
        let flags = call.flags.iter().map(|given| {
            let spellings = given.flag.names.iter().map(ToString::to_string).chain([given.name.clone()]);
            let value = given.values.first().map_or(Some(None), |value| known(value).map(Some))?;
            Some((spellings.collect(), value))
        });
        Some(GitCommand {
            cwd: self.resolve(self.cwd.as_deref()?),
            subcommand: call.path[1..].join(" "),
            flags: flags.collect::<Option<_>>()?,
            operands: call.operands.iter().map(known).collect::<Option<_>>()?,
            dashes: call.dashes,
            loses_work,
        })
    }
}

/// None for a pattern that its matches speak for.
fn removal(path: PathBuf, is_exact: bool) -> Option<Removal> {
    match split_deep(&path) {
        Some((folder, _)) if has_marks(&folder) => None,
        // Tests other than the name decide, and all the files there would be a wild guess.
        Some((_, name)) if name.chars().all(is_mark) => Some(Removal::Unknown),
        Some((folder, name)) => Some(Removal::Below { folder, name: NamePattern(name) }),
        None => (!has_marks(&path)).then_some(Removal::Path { path, is_exact }),
    }
}
