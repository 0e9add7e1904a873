//! Whether what is deleted can be had again.

use std::path::{Path, PathBuf};

use super::overwrites::DATABASES;
use super::paths::{Place, Spot, has_marks, split_deep};
use super::word::{Word, is_glob};
use super::{Walk, names, secrets};
use crate::Reason;
use crate::wildcard::{listed, says};

const OUTPUT_FOLDERS: &str = "node_modules dist _build .build htmlcov .nyc_output __pycache__ .pytest_cache \
    .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv *.egg-info .eggs .next .nuxt .output \
    .svelte-kit .astro .angular .turbo .parcel-cache .vite .cache .docusaurus .expo .gradle .dart_tool \
    .zig-cache zig-out cmake-build-* CMakeFiles DerivedData storybook-static playwright-report test-results \
    TestResults _site .tmp .terraform cdk.out .serverless .direnv .stack-work dist-newstyle bazel-bin \
    bazel-out bazel-testlogs build-debug build-release .cxx .kotlin .phpunit.cache .sass-cache \
    .jekyll-cache";

/// These are output too, but among source code they are ordinary names.
const USUALLY_OUTPUT: &str = "target build out obj coverage tmp";
const SOURCE_FOLDERS: &str = "src lib docs internal pkg cmd include scripts config";
/// These are output where git ignores them.
const OUTPUT_IF_IGNORED: &str = "target build out obj coverage tmp bin vendor deps Pods logs generated gen";

const OUTPUT_FILES: &str = "*.pyc *.pyo *.o *.obj *.class *.tsbuildinfo *.log *.tmp *.orig *.rej *.swp \
    *.prof *.profraw *.gcda *.gcno *.test .coverage .coverage.* coverage.out coverage.xml coverage.html \
    cover.out lcov.info junit.xml a.out nohup.out .eslintcache .DS_Store CMakeCache.txt tfplan *.tfplan \
    *.snap.new *.pending-snap";

/// Git ignores these too, but no build makes them again.
const DATA_FOLDERS: &str = "data uploads backup backups pgdata";
/// A word in a name that takes back what the rest of it says.
const THROWAWAY: &str =
    "test tests testing testdata testdb pytest tmp e2e cache caches processed interim generated";
/// Tools make these beside their output.
const BY_PRODUCTS: &str = "Thumbs.db build.db *.mv.db *.trace.db debug.keystore";
/// No build puts these at the top of its output.
const HANDWRITTEN: &str = "*.tsx *.jsx *.vue *.svelte *.go *.java *.kt *.rb route.ts";

/// The sockets of the user's other programs.
const SHARED_IN_TEMP: &str = "tmux-* ssh-* .X11-unix* systemd-private-* com.apple.*";

/// Whether a folder's names alone say that a build made it. `folder` starts at the project's top.
pub fn is_output_folder(folder: &Path) -> bool {
    let names = || folder.iter().map(|name| name.to_string_lossy());
    names().any(|name| listed(OUTPUT_FOLDERS, &name))
        || names().take_while(|name| !listed(SOURCE_FOLDERS, name)).any(|name| listed(USUALLY_OUTPUT, &name))
}

/// As in `src/App/obj`.
fn is_in_dotnet_project(folder: &Path) -> bool {
    let project = folder.parent().and_then(Path::file_name);
    project.is_some_and(|name| name.to_string_lossy().starts_with(char::is_uppercase))
}

fn is_throwaway(name: &str) -> bool {
    says(&names::words(name), THROWAWAY) || listed(BY_PRODUCTS, name)
}

fn is_keepsake(name: &str) -> bool {
    (listed(DATABASES, name) || secrets::may_hold_secrets(Path::new(name))) && !is_throwaway(name)
}

pub fn is_output_file(name: &str) -> bool {
    listed(OUTPUT_FILES, name)
}

impl Walk<'_> {
    pub(super) fn delete(&mut self, word: &Word) {
        let spots = self.spots(word);
        self.step_removes(spots.as_deref());
        let Some(spots) = spots else {
            self.note(Reason::DeleteForGood);
            return self.guard_unknown_path(word);
        };
        let has_matches = spots.iter().skip(1).any(|spot| self.facts.kind(&spot.written).is_some());
        for (index, spot) in spots.into_iter().enumerate() {
            let real = self.resolve_entry(&spot.written);
            // What a pattern matches in the project speaks for it.
            if index == 0 && has_matches && self.place(&real) == Place::Project && split_deep(&real).is_none()
            {
                continue;
            }
            let moved_here: Vec<PathBuf> = (self.changes.moves.iter())
                .filter(|(to, _)| to.starts_with(&real) || real.starts_with(to))
                .map(|(_, from)| from.clone())
                .collect();
            self.delete_spot(&Spot { real, ..spot });
            for from in moved_here {
                self.delete_spot(&Spot::resolved(&from));
            }
        }
    }

    fn delete_spot(&mut self, spot: &Spot) {
        let path = &spot.real;
        let holds_sayso = match split_deep(path) {
            Some((folder, name)) => self.sayso_files_matching(&folder, &name),
            None => self.holds_sayso(path),
        };
        let reason = match self.write_reason(spot) {
            _ if holds_sayso => Reason::TouchesSayso,
            Reason::WriteTemp if self.is_own_temp(path) => Reason::DeleteRestorable,
            Reason::WriteProject if self.is_restorable(path) => Reason::DeleteRestorable,
            reason @ (Reason::Bookkeeping | Reason::TouchesSayso | Reason::GovernsAgent) => reason,
            _ => Reason::DeleteForGood,
        };
        self.note_path(reason, path);
    }

    /// Not the whole temp folder, which other programs use too, and nothing that holds the project.
    fn is_own_temp(&self, path: &Path) -> bool {
        let is_everything = |temp: &PathBuf| {
            path.strip_prefix(temp)
                .is_ok_and(|rest| rest.to_string_lossy().chars().all(|c| c == '/' || is_glob(c)))
        };
        let searched = split_deep(path).map_or_else(|| path.to_owned(), |(folder, _)| folder);
        let holds = |other: &PathBuf| other.starts_with(&searched);
        let is_shared = |temp: &PathBuf| {
            path.strip_prefix(temp).is_ok_and(|rest| listed(SHARED_IN_TEMP, &rest.to_string_lossy()))
        };
        !self.around.temp.iter().any(|temp| is_everything(temp) || is_shared(temp))
            && !holds(&self.around.home)
            && !self.around.project.iter().chain(self.worktrees.get().into_iter().flatten()).any(holds)
    }

    /// Whether `path` is a database, lies among the application's data, or has a database or a key right in it.
    pub(super) fn is_kept_data(&self, root: &Path, path: &Path) -> bool {
        let own =
            Vec::from_iter(path.strip_prefix(root).unwrap_or(path).iter().map(|name| name.to_string_lossy()));
        let is_data = |name: &str| listed(DATA_FOLDERS, name) || listed(DATABASES, name);
        !own.iter().any(|name| is_throwaway(name)) && own.iter().any(|name| is_data(name))
            || self.facts.names(path).into_iter().flatten().any(|name| is_keepsake(&name))
    }

    /// A folder named like output may be a route or a package that git has not met, or hold more than output.
    fn is_only_named_output(&self, root: &Path, folder: &Path) -> bool {
        let names = self.facts.names(folder).unwrap_or_default();
        let has_source = || names.iter().any(|name| listed(HANDWRITTEN, name));
        names.iter().any(|name| is_keepsake(name))
            || !folder.ends_with("tmp") && has_source() && !self.facts.is_ignored(root, folder)
    }

    pub(super) fn is_restorable(&mut self, path: &Path) -> bool {
        let Some(root) = self.root_of(path).filter(|root| *root != path).map(Path::to_owned) else {
            return false;
        };
        let is_named =
            |list, path: &Path| path.file_name().is_some_and(|name| listed(list, &name.to_string_lossy()));
        let in_source = |folder: &Path| {
            split_deep(folder).is_some()
                || folder
                    .ancestors()
                    .take_while(|above| *above != root)
                    .any(|above| is_named(SOURCE_FOLDERS, above))
        };
        // .NET writes `bin` and `obj` side by side.
        let is_dotnet_bin = |folder: &Path| {
            folder.ends_with("bin") && (!self.exists(folder) || self.exists(&folder.with_file_name("obj")))
        };
        let is_output = |folder: &&Path| {
            is_named(OUTPUT_FOLDERS, folder)
                || is_named(USUALLY_OUTPUT, folder) && !in_source(folder)
                || is_dotnet_bin(folder) && !in_source(folder)
                || (is_dotnet_bin(folder) || folder.ends_with("obj")) && is_in_dotnet_project(folder)
                || is_named(OUTPUT_IF_IGNORED, folder) && self.facts.is_ignored(&root, folder)
        };
        let output_folder = path.ancestors().take_while(|folder| *folder != root).filter(is_output).last();
        let output = output_folder.or(is_named(OUTPUT_FILES, path).then_some(path));
        let output = output.filter(|output| {
            *output != path || !is_named(USUALLY_OUTPUT, path) || !self.is_only_named_output(&root, path)
        });
        // A folder that git tracks is source, whatever its name.
        if output.is_some_and(|output| {
            has_marks(output) || !self.ask_git(output, |facts| facts.git_tracks(output))
        }) {
            return true;
        }
        if self.facts.kind(path).is_none() {
            return self.changes.made(path);
        }
        self.ask_git(path, |facts| facts.git_holds(path))
    }

    /// Asking git starts a process, so it costs much of the budget.
    fn ask_git(&mut self, path: &Path, question: impl FnOnce(&dyn crate::Facts) -> bool) -> bool {
        const GIT_COST: usize = 10_000;
        self.facts.kind(path).is_some() && self.spend(GIT_COST) && question(self.facts)
    }
}
