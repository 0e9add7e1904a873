//! Changes the user's policy file. No change is lost to another, and none leaves a file that does not load.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sayso_engine::policy::{self, Document, Place, Problem, STARTER};
use sayso_protocol::paths::Paths;
use sayso_protocol::policy::PolicyText;

use super::loaded::load_own;
use super::watched::{self, Author, Content, USER_KIBIBYTES};
use crate::disk::Disk;
use crate::files;

/// The name that the starter's first line points to.
const SCHEMA_FILE: &str = "policy.schema.json";

/// The policy file, held against other writers until this is dropped.
pub struct Draft<'a> {
    paths: &'a Paths,
    text: String,
    _lock: File,
}

impl<'a> Draft<'a> {
    /// In place of a missing or empty file, begins from the last good one or the starter.
    pub fn begin(paths: &'a Paths) -> io::Result<Self> {
        files::create_private_folder(&paths.config).map_err(about(&paths.config))?;
        // The file itself is replaced, so a lock on it would not last.
        let lock = File::open(&paths.config).and_then(|folder| folder.lock().map(|()| folder));
        Ok(Self { _lock: lock.map_err(about(&paths.config))?, text: written(paths)?.1, paths })
    }

    pub fn document(&self) -> io::Result<Document> {
        load(self.paths, &self.paths.policy(), &self.text)
    }

    /// Saves what `edit` makes of the text.
    pub fn save(self, edit: impl FnOnce(&str) -> Result<String, Problem>) -> io::Result<()> {
        self.document()?;
        let edited = edit(&self.text).map_err(io::Error::other)?;
        self.write(edited)
    }

    /// Saves `text` in place of `version`, even if that does not load.
    pub fn replace(self, version: &str, text: String) -> io::Result<()> {
        if PolicyText::new(self.text.clone(), None).version != version {
            return Err(changed_meanwhile());
        }
        self.write(text)
    }

    fn write(self, mut text: String) -> io::Result<()> {
        if text.len() as u64 > USER_KIBIBYTES << 10 {
            return Err(io::Error::other(format!("the policy would be larger than {USER_KIBIBYTES} KiB")));
        }
        let place = Place { home: &self.paths.home, facts: &Disk::default() };
        load_own(&text, &place).map_err(io::Error::other)?;
        if policy::is_blank(&text) {
            // An empty file is taken for an accident.
            text.push_str("mode = \"normal\"\n");
        }
        // An editor takes no lock.
        let is_untouched =
            || (written(self.paths)?.1 == self.text).then_some(()).ok_or_else(changed_meanwhile);
        let (file, last_good) = (self.paths.policy(), self.paths.last_good_policy());
        files::replace_if(&file, &text, is_untouched).map_err(about(&file))?;
        files::replace(&last_good, &text).map_err(about(&last_good))?;
        write_schema(self.paths);
        Ok(())
    }
}

/// The user's policy as it is written. Writes nothing.
pub fn document(paths: &Paths) -> io::Result<Document> {
    let (path, text) = written(paths)?;
    load(paths, &path, &text)
}

/// The same as text, also if it does not load.
pub fn text(paths: &Paths) -> io::Result<PolicyText> {
    let (path, text) = written(paths)?;
    let problem = load(paths, &path, &text).err().map(|problem| problem.to_string());
    Ok(PolicyText::new(text, problem))
}

fn changed_meanwhile() -> io::Error {
    io::Error::new(io::ErrorKind::ResourceBusy, "it has just been changed by something else; try again")
}

/// Puts a missing policy file in place, and the schema beside it.
pub(super) fn create_missing(paths: &Paths) -> io::Result<()> {
    if paths.policy().symlink_metadata().is_err() {
        let draft = Draft::begin(paths)?;
        files::replace(&paths.policy(), &draft.text).map_err(about(&paths.policy()))?;
    }
    write_schema(paths);
    Ok(())
}

/// The schema only helps editors, so a read-only folder is no reason to stop.
fn write_schema(paths: &Paths) {
    let (path, schema) = (paths.config.join(SCHEMA_FILE), policy::schema());
    if watched::read(&path, Author::User) != Content::Text(schema.clone())
        && let Err(error) = files::replace(&path, &schema)
    {
        tracing::warn!("cannot write {}: {error}", path.display());
    }
}

fn written(paths: &Paths) -> io::Result<(PathBuf, String)> {
    for path in [paths.policy(), paths.last_good_policy()] {
        match watched::read(&path, Author::User) {
            Content::Text(text) => return Ok((path, text)),
            Content::Unreadable(problem) => return Err(io::Error::other(problem)),
            Content::Missing | Content::Blank => {}
        }
    }
    Ok((paths.policy(), STARTER.to_owned()))
}

/// The document of a policy that loads. The error names `path` and the line.
pub fn load(paths: &Paths, path: &Path, text: &str) -> io::Result<Document> {
    let loaded = load_own(text, &Place { home: &paths.home, facts: &Disk::default() });
    loaded
        .and_then(|_| Document::parse(text))
        .map_err(|problem| io::Error::other(problem.report(path.display(), text)))
}

fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
