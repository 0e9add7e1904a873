//! The built-in catalogue with the user's own files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use sayso_engine::Catalogue;

use super::loaded::with_consequence;
use super::watched::{Author, Content, Watched};

pub struct Catalogues {
    /// Absent where the user's files have no say.
    folder: Option<PathBuf>,
    folder_problem: Option<String>,
    files: BTreeMap<PathBuf, Entry>,
    built_in: Arc<Catalogue>,
    whole: Arc<Catalogue>,
}

struct Entry {
    file: Watched,
    content: Content,
    last_good: Option<String>,
    problem: Option<String>,
}

impl Catalogues {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let built_in = Arc::new(Catalogue::built_in());
        Self { folder, folder_problem: None, files: BTreeMap::new(), whole: Arc::clone(&built_in), built_in }
    }

    pub fn in_force(&mut self) -> Arc<Catalogue> {
        if self.refresh() {
            let mut whole = Catalogue::clone(&self.built_in);
            for entry in self.files.values_mut() {
                entry.add_to(&mut whole);
            }
            self.whole = Arc::new(whole);
        }
        Arc::clone(&self.whole)
    }

    /// Whether a file has never loaded. It may be one that makes a command riskier.
    pub fn is_incomplete(&self) -> bool {
        self.folder_problem.is_some()
            || self.files.values().any(|entry| entry.problem.is_some() && entry.last_good.is_none())
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        let of_files = self
            .files
            .values()
            .filter_map(|entry| Some((entry.problem.as_ref()?, entry.last_good.is_some())));
        let of_folder = self.folder_problem.iter().map(|problem| (problem, false));
        of_folder.chain(of_files).map(|(problem, has_last_good)| with_consequence(problem, has_last_good))
    }

    /// Returns whether anything changed.
    fn refresh(&mut self) -> bool {
        let Some(folder) = &self.folder else { return false };
        let listing = toml_files(folder);
        self.folder_problem = listing.as_ref().err().map(|error| format!("{}: {error}", folder.display()));
        for path in listing.unwrap_or_default() {
            self.files.entry(path).or_insert_with_key(|path| Entry {
                file: Watched::new(path.clone(), Author::User),
                content: Content::Missing,
                last_good: None,
                problem: None,
            });
        }
        let mut has_changed = false;
        self.files.retain(|_, entry| {
            if let Some(content) = entry.file.changed() {
                (entry.content, has_changed) = (content, true);
            }
            let is_absent = matches!(entry.content, Content::Missing | Content::Blank);
            if is_absent && entry.last_good.is_some() && !entry.file.may_be_saving() {
                (entry.last_good, has_changed) = (None, true);
            }
            entry.content != Content::Missing || entry.last_good.is_some()
        });
        has_changed
    }
}

impl Entry {
    fn add_to(&mut self, whole: &mut Catalogue) {
        let name = self.file.path().display().to_string();
        self.problem = match &self.content {
            Content::Text(text) => match add(whole, &name, text) {
                Ok(()) => {
                    (self.last_good, self.problem) = (Some(text.clone()), None);
                    return;
                }
                Err(problem) => Some(problem),
            },
            Content::Unreadable(problem) => Some(problem.clone()),
            Content::Missing | Content::Blank => None,
        };
        self.last_good.take_if(|text| add(whole, &name, text).is_err());
    }
}

/// Adds all of a file or none of it.
fn add(whole: &mut Catalogue, name: &str, text: &str) -> Result<(), String> {
    let mut draft = whole.clone();
    draft.add(name, text)?;
    *whole = draft;
    Ok(())
}

fn toml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // Editors and macOS leave hidden files such as `.#git.toml` and `._git.toml`.
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    Ok(paths)
}
