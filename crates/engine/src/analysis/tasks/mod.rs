//! A task runner's targets: judged by the body if that can be read, else by the name.

mod json_scripts;
mod just;
mod make;
mod mise;
mod package;
mod taskfile;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::network::Address;
use super::paths::Spot;
use super::word::{Word, as_glob};
use super::{Walk, names};
use crate::wildcard::listed;
use crate::{Effect, Reason};

/// Stands in a body for a value that is not known.
const UNKNOWN: char = super::word::ANY;

const MAX_INCLUDES: usize = 30;

/// Doubts about the project's own tools, which a routine name settles.
const DOUBTS: [Reason; 5] = [
    Reason::UnknownProgram,
    Reason::UnknownFlag,
    Reason::UnknownUntilRun,
    Reason::SteerProgram,
    Reason::Unreadable,
];

/// One task, as a runner's file gives it.
#[derive(Default)]
struct Recipe {
    /// Shell texts, each for a shell of its own.
    commands: Vec<String>,
    /// The tasks that run with it.
    needs: Vec<String>,
    /// Where it runs, from the file's folder.
    folder: Option<String>,
}

/// A runner's file.
struct TaskFile {
    path: PathBuf,
    /// Where its tasks run.
    folder: PathBuf,
    /// Every content that it may have by now.
    texts: Vec<String>,
    /// The call has not changed it.
    is_untouched: bool,
}

impl Walk<'_> {
    /// A task whose body is not to be had.
    pub(super) fn task_by_name(&mut self, name: &Word) {
        match name.known().map(names::by_name) {
            Some(Some(Reason::Build)) => self.does(Reason::Build),
            Some(reason) => self.note_on(reason.unwrap_or(Reason::UnknownProgram), &name.text),
            None => {
                self.note_on(names::never_routine(&name.text).unwrap_or(Reason::UnknownUntilRun), &name.text)
            }
        }
    }

    /// Walks the body of a task or script. `key` tells it from those that are already being walked.
    pub(super) fn run_named(
        &mut self,
        name: &str,
        trusts_name: bool,
        key: &str,
        body: impl FnOnce(&mut Self),
    ) {
        if self.running.iter().any(|running| running == key) {
            return;
        }
        let first = self.found.effects.len();
        let (parent, cwd) = (std::mem::replace(&mut self.parent, self.part), self.cwd.clone());
        self.running.push(key.to_owned());
        self.deeper(|walk| {
            body(walk);
            Word::default()
        });
        self.running.pop();
        (self.parent, self.cwd) = (parent, cwd);

        let reasons = || self.found.effects[first..].iter().map(|effect| effect.reason);
        let is_opaque = reasons()
            .any(|reason| matches!(reason, Reason::Build | Reason::InlineScript) || DOUBTS.contains(&reason));
        match names::never_routine(name).or(names::by_name(name)) {
            Some(Reason::Build) if trusts_name => self.settle_doubts(first),
            Some(Reason::Build) | None => {}
            Some(reason) if is_opaque || names::never_routine(name).is_some() => self.note_on(reason, name),
            Some(_) => {}
        }
    }

    fn settle_doubts(&mut self, first: usize) {
        for index in first..self.found.effects.len() {
            let effect = &self.found.effects[index];
            // What the project's own `clean` removes, and git ignores, is build output.
            let is_output = |path: &Path| {
                self.root_of(path)
                    .is_some_and(|root| self.facts.is_ignored(root, path) && !self.is_kept_data(root, path))
                    && self.write_reason(&Spot::resolved(path)) == Reason::WriteProject
            };
            self.found.effects[index].reason = match effect.reason {
                Reason::DeleteForGood if effect.target.as_deref().map(Path::new).is_some_and(is_output) => {
                    Reason::DeleteRestorable
                }
                reason if DOUBTS.contains(&reason) && !self.is_drastic_stranger(effect) => Reason::Build,
                reason => reason,
            };
        }
    }

    /// Whether the effect is that of an unknown program whose words show that it is no build tool.
    fn is_drastic_stranger(&self, effect: &Effect) -> bool {
        let Some(part) = effect.part.and_then(|part| self.found.parts.get(part)) else { return false };
        let words = &part.plain_words;
        let is_remote = |word: &String| {
            listed("s3://* gs://*", word)
                || listed("http://* https://*", word) && self.address(word) == Address::Elsewhere
        };
        (effect.reason == Reason::UnknownProgram || words.first().is_some_and(Option::is_none))
            && (names::say_drastic_work(words) || words.iter().flatten().any(is_remote))
    }

    /// The first of `file_names` in the current folder or, if the runner `climbs`, in the nearest above it.
    fn task_file(&mut self, file_names: &[&str], climbs: bool) -> Option<TaskFile> {
        let cwd = self.resolve(self.cwd.as_deref()?);
        let top = self.root_of(&cwd).filter(|_| climbs).unwrap_or(&cwd);
        let folders = cwd.ancestors().take_while(|folder| folder.starts_with(top));
        let mut files =
            folders.flat_map(|folder| file_names.iter().map(move |name| (folder, folder.join(name))));
        let (folder, file) = files.find(|(_, file)| self.exists(file))?;
        Some(self.open_task_file(folder, &file))
    }

    fn open_task_file(&mut self, folder: &Path, file: &Path) -> TaskFile {
        let file = self.resolve(file);
        let versions = self.versions(&file);
        let is_untouched = !self.changes.made(&file);
        if versions.iter().any(|version| version.origin.downloaded) {
            self.note_path(Reason::RunDownloaded, &file);
        } else if !is_untouched && versions.iter().any(Word::is_open) {
            self.note_path(Reason::UnknownUntilRun, &file);
        }
        let texts =
            versions.into_iter().filter(|version| !version.is_open()).map(|version| version.text).collect();
        TaskFile { path: file, folder: folder.to_owned(), texts, is_untouched }
    }

    /// Puts the files that a line `names` in its place, or at the end unless `in_place`.
    fn add_includes(&mut self, file: &mut TaskFile, names: fn(&str) -> Vec<&str>, in_place: bool) {
        for index in 0..file.texts.len() {
            let mut pending: VecDeque<String> = file.texts[index].lines().map(str::to_owned).collect();
            let (mut whole, mut seen) = (String::new(), vec![file.path.clone()]);
            while let Some(line) = pending.pop_front() {
                let paths: Vec<PathBuf> =
                    names(&line).into_iter().flat_map(|name| self.included(&file.folder, name)).collect();
                for path in paths {
                    if seen.contains(&path) || seen.len() > MAX_INCLUDES {
                        continue;
                    }
                    let inner = self.open_task_file(&file.folder, &path);
                    file.is_untouched &= inner.is_untouched;
                    let written = inner.texts.iter().filter(|text| !make::is_generated(text));
                    let lines = written.flat_map(|text| text.lines()).map(str::to_owned);
                    if in_place {
                        lines.rev().for_each(|line| pending.push_front(line));
                    } else {
                        pending.extend(lines);
                    }
                    seen.push(path);
                }
                whole.extend([&line, "\n"]);
            }
            file.texts[index] = whole;
        }
    }

    /// A secret file is left out, since a card would show its values.
    fn included(&mut self, folder: &Path, name: &str) -> Vec<PathBuf> {
        let spots = self.spots(&Word::new(as_glob(&folder.join(name).to_string_lossy()))).unwrap_or_default();
        let is_plain = |spot: &Spot| self.exists(&spot.real) && self.read_reason(spot) == Reason::ReadFile;
        spots.into_iter().filter(is_plain).map(|spot| spot.real).collect()
    }

    /// Runs a task and those that it needs. False if the file does not have it.
    fn run_task(
        &mut self,
        file: &TaskFile,
        name: &str,
        arguments: &[Word],
        find: &dyn Fn(&str, &str) -> Option<Recipe>,
        seen: &mut Vec<String>,
    ) -> bool {
        if seen.iter().any(|seen| seen == name)
            || !self.spend(file.texts.iter().map(|text| text.len() / 16 + seen.len()).sum())
        {
            return true;
        }
        seen.push(name.to_owned());
        let recipes: Vec<Recipe> = file.texts.iter().filter_map(|text| find(text, name)).collect();
        if recipes.is_empty() {
            return false;
        }
        recipes.iter().for_each(|recipe| self.step_runs_task(&file.path, name, &recipe.commands));
        let key = format!("{} {name} {}", file.path.display(), Word::join(arguments, ' ').text);
        self.does(Reason::Build);
        self.run_named(name, file.is_untouched, &key, |walk| {
            for recipe in &recipes {
                for need in &recipe.needs {
                    walk.cwd = Some(file.folder.clone());
                    if !walk.run_task(file, need, &[], find, seen) {
                        walk.task_by_name(&Word::new(need));
                    }
                }
                walk.cwd = Some(file.folder.clone());
                if let Some(folder) = &recipe.folder {
                    walk.cwd = walk.real_path(&Word::new(folder)).filter(|_| !folder.contains(['$', '{']));
                }
                let words = [&[Word::new(name)], arguments].concat();
                recipe
                    .commands
                    .iter()
                    .for_each(|command| drop(walk.run_child_shell(&Word::new(command), &words)));
            }
        });
        true
    }

    /// Runs a task from a runner's file if there is one, and otherwise judges it by its name.
    fn run_target(
        &mut self,
        file: Option<&TaskFile>,
        name: &Word,
        arguments: &[Word],
        find: &dyn Fn(&str, &str) -> Option<Recipe>,
    ) {
        let found = file
            .zip(name.known())
            .is_some_and(|(file, name)| self.run_task(file, name, arguments, find, &mut Vec::new()));
        if !found {
            self.task_by_name(name);
        }
        self.task_arguments(&name.text, arguments, found);
    }
}

/// Replaces each `{{ ... }}` with what `value` makes of its inside.
fn fill_templates(text: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |filled, piece| match piece.split_once("}}") {
        Some((inside, rest)) => filled + &value(inside.trim()).unwrap_or_else(|| UNKNOWN.into()) + rest,
        None => filled + "{{" + piece,
    })
}

/// A one-line body, to which the runner adds the task's arguments.
fn with_arguments(body: &str) -> String {
    let body = body.trim_end();
    let last_word = body.rsplit([' ', ';']).next().unwrap_or_default();
    let takes_words = !body.is_empty()
        && !body.ends_with([')', '}', ';', '&'])
        && !matches!(last_word, "fi" | "done" | "esac");
    if takes_words && !body.contains('\n') { format!("{body} \"$@\"") } else { body.to_owned() }
}
