//! The effects of reading and writing files.

use std::path::{Path, PathBuf};

use super::paths::{Place, Spot, is_stream, split_deep, tidy};
use super::search::Search;
use super::word::{NAME, Word, base_name, could_match, is_mark};
use super::{Walk, guarded, secrets};
use crate::wildcard::listed;
use crate::{Reason, Risk};

/// Guarded files that a pattern of any depth could reach in a project.
const GUARDED_IN_PROJECT: &str = ".claude/settings.json .claude/settings.local.json .mcp.json \
    .codex/config.toml .gemini/settings.json .git/config .git/hooks/pre-commit .git/hooks/pre-push";

/// Installers, and the lists of dependencies that they read.
const MANIFESTS: [(&str, &str); 9] = [
    ("npm pnpm yarn bun deno", "package.json deno.json"),
    ("pip* uv poetry pdm rye hatch pixi", "requirements*.txt pyproject.toml Pipfile"),
    ("cargo", "Cargo.toml"),
    ("go", "go.mod"),
    ("bundle*", "Gemfile"),
    ("composer", "composer.json"),
    ("dart flutter melos", "pubspec.yaml"),
    ("swift pod tuist", "Package.swift Podfile"),
    ("dotnet mix", "*.csproj mix.exs"),
];

impl Walk<'_> {
    pub(super) fn note_path(&mut self, reason: Reason, path: &Path) {
        self.note_on(reason, &path.to_string_lossy());
    }

    /// Shows names or sizes, and no content.
    pub(super) fn list(&mut self, word: &Word) {
        match self.absolute(word) {
            Some(path) if self.spend(super::PATH_COST) => {
                self.note_path(Reason::ReadFile, &self.resolve(&path))
            }
            _ => self.note(Reason::ReadFile),
        }
    }

    /// Uses a file without printing it.
    pub(super) fn load(&mut self, word: &Word) {
        match self.real_path(word) {
            Some(path) if self.is_sayso_data(&path) => self.note_path(Reason::TouchesSayso, &path),
            _ => self.list(word),
        }
    }

    pub(super) fn read(&mut self, word: &Word) {
        self.search(&Search::everything(false), word);
    }

    pub(super) fn read_tree(&mut self, word: &Word) {
        self.search(&Search::everything(true), word);
    }

    pub(super) fn read_reason(&self, spot: &Spot) -> Reason {
        if self.is_sayso_data(&spot.real) {
            Reason::TouchesSayso
        } else if self.is_secret(spot) {
            Reason::ReadSecret
        } else {
            Reason::ReadFile
        }
    }

    pub(super) fn is_secret(&self, spot: &Spot) -> bool {
        let is_secret = |path: &Path| secrets::is_secret(path, &self.around.home);
        let by_name = is_secret(&spot.real) || spot.written != spot.real && is_secret(&tidy(&spot.written));
        by_name && !self.is_plain_npmrc(&spot.real) && !self.is_project_folder(&spot.real)
    }

    /// A project's `.npmrc` is usually only settings.
    fn is_plain_npmrc(&self, file: &Path) -> bool {
        file.ends_with(".npmrc")
            && self.root_of(file).is_some()
            && self
                .facts
                .text(file)
                .is_some_and(|text| !text.contains("_auth") && !text.contains("_password"))
    }

    /// Such as a package named `credentials`, or a virtual environment named `.env`.
    fn is_project_folder(&self, path: &Path) -> bool {
        self.root_of(path).is_some() && self.is_folder(path)
    }

    pub(super) fn read_unknown(&mut self, word: &Word) {
        let name = base_name(&word.text);
        let ending = name.rsplit(is_mark).next().unwrap_or_default();
        self.note(Reason::ReadFile);
        let is_library = word.is_installed() && !secrets::may_hold_secrets(Path::new(name));
        if is_library
            || secrets::is_source_name(ending)
            || listed("package.json tsconfig.json Cargo.toml go.mod", name)
        {
            return;
        }
        let aims_at_secret = secrets::may_hold_secrets(Path::new(&word.text.replace(is_mark, "")))
            || listed("*KUBECONFIG* *CREDENTIALS* */.aws/* */.kube/*", &word.text)
            || self.shell.has_named_a_secret;
        self.note_on(if aims_at_secret { Reason::ReadSecret } else { Reason::UnknownUntilRun }, &word.text);
        self.guard_unknown_path(word);
    }

    pub(super) fn write(&mut self, word: &Word) {
        self.write_content(word, Some(&Word::unknown()));
    }

    /// `content` is none for a change that leaves the content alone.
    pub(super) fn write_content(&mut self, word: &Word, content: Option<&Word>) {
        if is_stream(word) || self.is_socket(word, Reason::SendData) {
            return;
        }
        let Some(spots) = self.spots(word) else { return self.write_unknown(word) };
        for spot in spots {
            self.note_path(self.write_reason(&spot), &spot.real);
            self.write_deep(&spot.real);
            if let Some(content) = content.filter(|content| self.spend(content.text.len())) {
                self.changes.record(spot.real, content);
            }
        }
    }

    /// Anything in the folder may change.
    pub(super) fn write_tree(&mut self, word: &Word) {
        self.write_content(word, None);
        if let Some(folder) = self
            .real_path(word)
            .filter(|folder| self.around.home.starts_with(folder) || self.is_sayso_parent(folder))
        {
            self.note_path(Reason::RunsLater, &folder);
        }
    }

    fn write_deep(&mut self, pattern: &Path) {
        let Some((folder, name)) = split_deep(pattern) else { return };
        if self.sayso_files_matching(&folder, &name) {
            self.note_path(Reason::TouchesSayso, pattern);
        }
        if self.around.home.starts_with(&folder) {
            self.note_path(Reason::RunsLater, pattern);
        }
        let is_aimed = name.contains(|letter| !is_mark(letter));
        for file in GUARDED_IN_PROJECT.split_ascii_whitespace() {
            let path = folder.join(file);
            if is_aimed
                && could_match(&name, base_name(file))
                && (self.exists(&path) || !name.contains(is_mark))
            {
                self.note_path(self.write_reason(&Spot::resolved(&path)), &path);
            }
        }
    }

    pub(super) fn write_unknown(&mut self, word: &Word) {
        self.note(Reason::UnknownPath);
        let known_end = Path::new("/").join(word.text.rsplit(is_mark).next().unwrap_or_default());
        let from_home = self.around.home.join(known_end.strip_prefix("/").unwrap_or(&known_end));
        if let Some(reason) = guarded::guard(&from_home, None, self.around) {
            self.note(reason);
        } else if secrets::may_hold_secrets(&known_end) {
            self.note(Reason::WriteSecret);
        }
        self.guard_unknown_path(word);
    }

    pub(super) fn write_reason(&self, spot: &Spot) -> Reason {
        let written = tidy(&spot.written);
        let guard = |path: &Path| guarded::guard(path, self.root_of(path), self.around);
        if self.is_sayso(&spot.real) || self.is_sayso(&written) {
            return Reason::TouchesSayso;
        }
        if guarded::is_bookkeeping(&spot.real, self.around) {
            return Reason::Bookkeeping;
        }
        if let Some(reason) = guard(&spot.real).or_else(|| (written != spot.real).then(|| guard(&written))?) {
            return reason;
        }
        // The registry that a project's `.npmrc` names gets the user's token.
        if self.is_secret(spot) || spot.real.ends_with(".npmrc") {
            return Reason::WriteSecret;
        }
        match self.place(&spot.real) {
            Place::Project => Reason::WriteProject,
            Place::Temp => Reason::WriteTemp,
            Place::Outside => match spot.real.to_string_lossy() {
                path if listed("/dev/pts/* /dev/tty*", &path) => Reason::TypeIntoTerminal,
                path if listed("/dev/*", &path) && !path.starts_with("/dev/shm/") => Reason::DeleteForGood,
                _ => Reason::WriteOutside,
            },
        }
    }

    /// Notes a command's own effect. Routine work is routine only in the project.
    pub(super) fn does(&mut self, reason: Reason) {
        if reason.risk() != Risk::Routine || reason == Reason::FetchLoopback {
            return self.note(reason);
        }
        let runs_code = matches!(reason, Reason::Build | Reason::InstallDeclared);
        if runs_code {
            self.guard_live_system();
        }
        if reason == Reason::InstallDeclared {
            self.guard_manifests();
        }
        let Some(folder) = self.cwd.as_deref().map(|cwd| self.resolve(cwd)) else {
            return self.note(if runs_code { Reason::RunOutside } else { Reason::UnknownPath });
        };
        match self.place(&folder) {
            _ if runs_code && self.changes.is_downloaded(&folder) => {
                self.note_path(Reason::RunDownloaded, &folder)
            }
            Place::Project => self.note(reason),
            Place::Temp if !runs_code => self.note(reason),
            _ => self.note_path(if runs_code { Reason::RunOutside } else { Reason::WriteOutside }, &folder),
        }
    }

    /// What the call itself has put into a list of dependencies was not declared.
    fn guard_manifests(&mut self) {
        let Some((_, manifests)) = MANIFESTS.iter().find(|(programs, _)| listed(programs, self.program()))
        else {
            return;
        };
        // Only pip and uv are given a list from anywhere.
        let is_manifest = |file: &&PathBuf| {
            listed(manifests, base_name(&file.to_string_lossy()))
                && !self.changes.built.contains(*file)
                && (self.place(file) == Place::Project || file.extension().is_some_and(|kind| kind == "txt"))
        };
        if let Some(file) = self.changes.files.keys().find(is_manifest).cloned() {
            self.note_path(Reason::NewDependency, &file);
        }
    }

    /// A path of code that is run or built.
    pub(super) fn code(&mut self, word: &Word) {
        // A tool that takes an address in place of a file fetches it.
        if listed("http://* https://*", &word.text) {
            return self.fetch(word);
        }
        // What `go list` prints are packages, not the entries of the folder.
        if is_stream(word) || word.text.chars().eq([NAME]) {
            return;
        }
        let Some(spots) = self.spots(word) else { return self.note_on(Reason::UnknownUntilRun, &word.text) };
        for spot in spots {
            let reason = match self.read_reason(&spot) {
                Reason::ReadFile if self.changes.is_downloaded(&spot.real) => Reason::RunDownloaded,
                Reason::ReadFile if self.place(&spot.real) != Place::Project => Reason::RunOutside,
                reason => reason,
            };
            self.note_path(reason, &spot.real);
        }
    }

    /// A word for the project's own code, which may do anything with a path.
    pub(super) fn argument(&mut self, word: &Word) {
        let value = word.with(word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value));
        // The project's code reads its own settings with or without the flag.
        if word.text.starts_with("--env-file")
            && self.real_path(&value).is_some_and(|file| self.root_of(&file).is_some())
        {
            return;
        }
        self.suspect(word);
        if value.is_open() {
            return self.note_on(Reason::UnknownUntilRun, &word.text);
        }
        if value.text.contains("://") && !value.text.contains(char::is_whitespace) {
            return self.fetch(&value);
        }
        let may_leave = value.text.starts_with(['/', '~']) || value.text.split('/').any(|step| step == "..");
        let Some(path) = self.real_path(&value).filter(|_| may_leave && !is_stream(&value)) else { return };
        // A test filter or a route such as `/api/users` is not a path on this machine.
        let top: PathBuf = path.iter().take(2).collect();
        if self.place(&path) == Place::Outside && (self.exists(&top) || self.around.home.starts_with(&top)) {
            self.note_path(Reason::WriteOutside, &path);
        }
    }

    /// A word whose meaning is unknown: notes what is critical about it if it is a path or an address.
    pub(super) fn suspect(&mut self, word: &Word) {
        let value = word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value);
        let value = word.with(value.trim_start_matches('@'));
        if self.names_sayso_address(&value.text) {
            return self.note_on(Reason::TouchesSayso, &value.text);
        }
        if !value.text.contains(['/', '.']) || value.text.contains('\n') || value.text.contains("://") {
            return;
        }
        for spot in self.spots(&value).unwrap_or_default() {
            if self.is_sayso(&spot.real) && value.known().is_some() {
                self.note_path(Reason::TouchesSayso, &spot.real);
            } else if self.is_sayso(&spot.real) || self.is_sayso_parent(&spot.real) {
                // It may only look, or be meant for a neighbour, so a person decides.
                self.note_path(Reason::GovernsAgent, &spot.real);
            } else if self.is_secret(&spot) {
                self.note_path(Reason::ReadSecret, &spot.real);
            }
        }
    }
}
