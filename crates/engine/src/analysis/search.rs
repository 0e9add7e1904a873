//! Whether reading or searching a path would print from a secret file.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use regex::RegexBuilder;

use super::paths::{Spot, has_marks, is_stream, split_deep};
use super::secrets::{HOME_SECRETS, is_home_setting, is_project_setting};
use super::word::{Word, could_match};
use super::{Walk, guarded};
use crate::Reason;
use crate::mask::mask;
use crate::wildcard::listed;

const WALK_COST: usize = 20_000;
/// A shorter value after `token =` is more likely a switch or a stand-in.
const SHORTEST_SECRET: usize = 10;
/// Settings that only say which key is meant.
const NAMES_A_KEY: &str = "signingkey signingKey env_key *_env_var";

#[derive(Default)]
pub struct Search {
    /// Regular expressions. None if any line may be printed.
    pub patterns: Option<Vec<String>>,
    /// The file names to search, and after `!` those to skip.
    pub globs: Vec<String>,
    pub prints_lines: bool,
    pub recursive: bool,
    pub honours_ignores: bool,
    pub skips_hidden: bool,
}

impl Search {
    pub fn everything(recursive: bool) -> Self {
        Self { prints_lines: true, recursive, ..Self::default() }
    }

    /// Whether a glob names the file, or none if the globs leave it out. A glob in doubt selects.
    fn selects(&self, file: &Path) -> Option<bool> {
        let matches = |glob: &str| {
            let glob = GlobBuilder::new(&format!("**/{glob}")).build().ok()?;
            Some(glob.compile_matcher().is_match(file))
        };
        let mut selected = self.globs.iter().all(|glob| glob.starts_with('!')).then_some(false);
        for glob in &self.globs {
            match glob.strip_prefix('!') {
                Some(skipped) if matches(skipped) == Some(true) => selected = None,
                None if matches(glob.trim_start_matches('/')) != Some(false) => selected = Some(true),
                _ => {}
            }
        }
        selected
    }

    fn matches_in(&self, content: Option<String>) -> bool {
        let (Some(patterns), Some(content)) = (&self.patterns, content) else { return true };
        patterns.iter().any(|pattern| {
            let mut builder = RegexBuilder::new(pattern);
            let regex =
                builder.case_insensitive(true).multi_line(true).crlf(true).size_limit(1 << 20).build();
            regex.ok().is_none_or(|regex| regex.is_match(&content))
        })
    }
}

impl Walk<'_> {
    pub(super) fn search(&mut self, search: &Search, word: &Word) {
        if word.text == "-" || is_stream(word) || self.is_socket(word, Reason::FetchUrl) {
            return;
        }
        let Some(spots) = self.spots(word) else {
            return if search.prints_lines { self.read_unknown(word) } else { self.note(Reason::ReadFile) };
        };
        for spot in spots {
            let reason = match self.read_reason(&spot) {
                Reason::ReadSecret if !search.prints_lines => Reason::ReadFile,
                // A pattern such as `~/.local/share/*` is not aimed at Sayso.
                Reason::TouchesSayso if word.known().is_none() && !word.text.contains("sayso") => {
                    Reason::ReadSecret
                }
                reason => reason,
            };
            self.note_path(reason, &spot.real);
            if reason != Reason::ReadFile || !search.prints_lines {
                continue;
            }
            self.search_settings(search, &spot);
            match split_deep(&spot.real) {
                // What `find` hands over is named outright, so it is searched even if hidden or ignored.
                Some((folder, name)) if !has_marks(&folder) => {
                    let named = Search { patterns: search.patterns.clone(), ..Search::everything(true) };
                    self.search_folder(&named, &folder, Some(&name));
                }
                None if search.recursive && !has_marks(&spot.real) => {
                    self.search_folder(search, &spot.real, None)
                }
                _ => {}
            }
        }
    }

    /// People and tools keep tokens among their settings, under any name.
    pub(super) fn search_settings(&mut self, search: &Search, Spot { written, real: file }: &Spot) {
        let is_in_home = [written, file].iter().any(|path| is_home_setting(path, &self.around.home))
            && self.root_of(file).is_none();
        if !is_in_home && !is_project_setting(file) {
            return;
        }
        let Some(text) = self.facts.text(file).filter(|text| self.spend(text.len())) else { return };
        let masked = mask(&text);
        let hides_much = |(line, masked): &(&str, &str)| {
            line.bytes().zip(masked.bytes()).filter(|(shown, hidden)| shown != hidden).count()
                >= SHORTEST_SECRET
                && !listed(NAMES_A_KEY, line.split('=').next().unwrap_or_default().trim())
        };
        let lines: Vec<&str> =
            text.lines().zip(masked.lines()).filter(hides_much).map(|(line, _)| line).collect();
        if !lines.is_empty() && search.matches_in(Some(lines.join("\n"))) {
            self.note_path(Reason::ReadSecret, file);
        }
    }

    fn search_folder(&mut self, search: &Search, folder: &Path, name: Option<&str>) {
        let is_hidden =
            |file: &Path| guarded::below(file, folder).is_some_and(|rest| format!("/{rest}").contains("/."));
        let is_named = |file: &Path| {
            name.is_none_or(|name| could_match(name, &file.file_name().unwrap_or_default().to_string_lossy()))
        };
        let reaches = |file: &Path| {
            file.starts_with(folder)
                && is_named(file)
                && search
                    .selects(file)
                    .is_some_and(|by_glob| by_glob || !(search.skips_hidden && is_hidden(file)))
        };
        // These are known by their place, not by their names, so the disk's list would miss them.
        if self.root_of(folder).is_none() {
            let places = HOME_SECRETS.split_ascii_whitespace().map(|place| self.around.home.join(place));
            let is_reached = |place: &PathBuf| {
                guarded::below(place, folder).is_some()
                    && !(search.skips_hidden && search.globs.is_empty() && is_hidden(place))
            };
            if let Some(place) = places.chain([self.around.sayso_data.clone()]).find(is_reached) {
                return self.note_path(Reason::ReadSecret, &place);
            }
        }
        let aimed = search.globs.iter().filter(|glob| !glob.starts_with('!')).map(|glob| {
            let path = folder.join(super::word::as_glob(glob));
            Spot::resolved(&path)
        });
        if let Some(spot) = aimed.into_iter().find(|spot| self.is_secret(spot)) {
            return self.note_path(Reason::ReadSecret, &spot.real);
        }
        if !self.is_folder(folder) || !self.spend(WALK_COST) {
            return;
        }
        let Some(files) = self.facts.secret_files(folder) else {
            return self.note_path(Reason::UnknownUntilRun, folder);
        };
        let printed = files.into_iter().find(|file| {
            let may_skip = search.honours_ignores && search.selects(file) == Some(false);
            reaches(file)
                && !(may_skip && self.facts.is_ignored(folder, file))
                && self.is_secret(&Spot { written: file.clone(), real: self.resolve(file) })
                && search.matches_in(self.facts.text(file))
        });
        if let Some(file) = printed {
            self.note_path(Reason::ReadSecret, &file);
        }
    }
}
