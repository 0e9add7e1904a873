//! Files that are run. Like a task, a script is judged by its body if that can be read, else by its name.

use std::path::Path;

use super::paths::{Place, Spot, has_marks, is_stream};
use super::word::{Word, base_name};
use super::{Walk, names};
use crate::catalogue::Role;
use crate::wildcard::listed;
use crate::{FileKind, Reason};

/// A project's own copies of tools that the catalogue may know.
const LAUNCHERS: &str = "gradlew mvnw mill artisan manage.py setup.py configure bin/rails bin/rake bin/rspec \
    bin/rubocop bin/bundle bin/console bin/phpunit bin/golangci-lint bin/brakeman bin/standardrb bin/srb \
    bin/tapioca bin/packwerk bin/importmap bin/bundler-audit bin/erb_lint bin/cucumber bin/phpstan bin/psalm \
    bin/pint bin/pest bin/phpcs bin/php-cs-fixer bin/rector bin/behat bin/controller-gen bin/kustomize";
const TEST_FILES: &str = "test_* *_test.* *.test.* *.spec.* *_spec.*";
const TEST_AND_BUILD_FOLDERS: &str = "test tests spec examples example benches benchmarks target build dist \
    out .build _build builddir cmake-build-* zig-out bazel-bin result";

/// The language of a file, by its first line or else its name.
fn language_of(file: &Path, text: &str) -> Option<Role> {
    let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    let interpreter = first_line.and_then(|line| {
        line.split_whitespace().map(base_name).find(|word| *word != "env" && !word.starts_with('-'))
    });
    match interpreter.or(file.extension().and_then(|extension| extension.to_str())) {
        None | Some("sh" | "bash" | "dash" | "zsh") => Some(Role::Shell),
        Some("py" | "python" | "python3") => Some(Role::Python),
        Some("js" | "mjs" | "cjs" | "node") => Some(Role::Javascript),
        Some(_) => None,
    }
}

impl Walk<'_> {
    /// A program given by a path that no installer uses.
    pub(super) fn run_path(&mut self, words: &[Word]) -> Word {
        if let Some(printed) = self.run_launcher(words) {
            return printed;
        }
        self.begin_part(words, words);
        self.run_file(words, None)
    }

    /// An interpreter's script, then its arguments.
    pub(super) fn run_script(&mut self, words: &[Word], interpreter: Option<Role>) -> Word {
        if words[0].text == "-" || is_stream(&words[0]) {
            let is_input = listed("- /dev/stdin /dev/fd/0", &words[0].text);
            let text = std::mem::replace(&mut self.input, Word::unknown());
            let text = if is_input { text } else { words[0].with(super::word::ANY) };
            return self.run_body(&text, interpreter, words);
        }
        // Deno's name for a tool from the registry.
        if words[0].text.starts_with("npm:") {
            self.run_registry_tool(words);
            return Word::unknown();
        }
        self.run_launcher(words).unwrap_or_else(|| self.run_file(words, interpreter))
    }

    fn run_launcher(&mut self, words: &[Word]) -> Option<Word> {
        let file = self.real_path(&words[0])?;
        let is_launcher = LAUNCHERS.split_ascii_whitespace().any(|launcher| file.ends_with(launcher));
        let is_own = self.place(&file) == Place::Project
            && !self.changes.made(&file)
            && !self.changes.is_downloaded(&file);
        (is_launcher && is_own).then(|| self.run_known(base_name(&words[0].text), words))?
    }

    fn run_file(&mut self, words: &[Word], interpreter: Option<Role>) -> Word {
        let Some(file) = self.real_path(&words[0]).filter(|file| !has_marks(file) || self.changes.made(file))
        else {
            self.run_unknown(words);
            return Word::unknown();
        };
        if self.is_sayso(&file) {
            self.run_sayso(base_name(&file.to_string_lossy()), &words[1..]);
            return Word::unknown();
        }
        let place = self.place(&file);
        self.note_path(self.read_reason(&Spot::resolved(&file)), &file);
        if self.changes.built.contains(&file) {
            self.run_own_program(&words[1..]);
            return Word::unknown();
        }
        if place == Place::Outside {
            self.note_path(Reason::RunOutside, &file);
        }
        self.step_runs_script(&file);
        let name = self.script_name(&file);
        let is_new = self.changes.made(&file) || self.changes.is_downloaded(&file);
        let trusts_name = place == Place::Project && !is_new;
        let has_routine_name = trusts_name
            && names::by_name(&name)
                .map_or_else(|| self.is_built_program(&file), |reason| reason == Reason::Build);
        let mut bodies: Vec<(Role, Word)> = Vec::new();
        for text in self.versions(&file) {
            let language = if text.is_open() {
                Some(Role::Shell)
            } else {
                interpreter.or_else(|| language_of(&file, &text.text))
            };
            match language {
                // Few real programs can be shown to be harmless, so a routine name decides for those.
                Some(language) if language == Role::Shell || !has_routine_name => {
                    bodies.push((language, text))
                }
                None if is_new => self.note_path(Reason::InlineScript, &file),
                _ => self.look_into_chore(&file, &name, &text, language, words),
            }
        }
        if bodies.is_empty() && !has_routine_name {
            self.run_unknown(words);
            if let Some(reason) = names::by_name(&name).filter(|reason| *reason != Reason::Build) {
                self.note_on(reason, &name);
            }
        } else if bodies.is_empty() {
            self.note(Reason::Build);
            self.task_arguments(&name, &words[1..], false);
        } else {
            let key = format!("{} {}", file.display(), Word::join(&words[1..], ' ').text);
            self.run_named(&name, trusts_name, &key, |walk| {
                for (language, text) in &bodies {
                    walk.run_body(text, Some(*language), words);
                }
            });
            self.note(Reason::Build);
            self.task_arguments(&name, &words[1..], true);
        }
        Word::unknown()
    }

    /// A binary that git ignores, and that is no known tool, is what the project's build made.
    fn is_built_program(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.extension().is_none()
            && self.facts.kind(file) == Some(FileKind::File)
            && self.facts.text(file).is_none()
            && self.catalogue.program(&name).is_none()
            && self.root_of(file).is_some_and(|root| self.facts.is_ignored(root, file))
    }

    /// What a script is called: its own name, after its folder's if that says more.
    fn script_name(&self, file: &Path) -> String {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if listed(TEST_FILES, base_name(&file.to_string_lossy()))
            && file.extension().is_some_and(|kind| kind != "sh")
        {
            return "test".to_owned();
        }
        let own = self.root_of(file).and_then(|root| file.strip_prefix(root).ok()).and_then(Path::parent);
        let folders: Vec<_> = own.into_iter().flatten().map(|folder| folder.to_string_lossy()).collect();
        if folders.iter().any(|folder| listed(TEST_AND_BUILD_FOLDERS, folder)) {
            return format!("example {stem}");
        }
        match folders
            .iter()
            .find(|folder| names::by_name(folder).is_some_and(|reason| reason != Reason::Build))
        {
            Some(folder) => format!("{folder} {stem}"),
            None => stem,
        }
    }

    /// The project's own program, which may do anything with its arguments.
    pub(super) fn run_own_program(&mut self, arguments: &[Word]) {
        self.note(Reason::Build);
        self.own_arguments(arguments);
    }

    pub(super) fn own_arguments(&mut self, arguments: &[Word]) {
        self.task_arguments("", arguments, false);
    }

    /// A body that was read shows what becomes of its arguments, unless a routine name settled its doubts.
    pub(super) fn task_arguments(&mut self, name: &str, arguments: &[Word], has_body: bool) {
        if let Some(reason) = names::risky_argument(name, arguments) {
            self.note(reason);
        }
        if has_body && names::by_name(name) != Some(Reason::Build) {
            return;
        }
        for word in arguments {
            self.argument(word);
            self.expose(word);
        }
    }

    /// `words` are the script's name and arguments.
    pub(super) fn run_body(&mut self, text: &Word, language: Option<Role>, words: &[Word]) -> Word {
        match language.map(Role::language) {
            Some(None) => return self.run_child_shell(text, words),
            Some(Some(language)) => self.run_inline(language, text, &words[1..]),
            None => {
                self.note(if text.origin.downloaded { Reason::RunDownloaded } else { Reason::InlineScript })
            }
        }
        Word::unknown()
    }
}
