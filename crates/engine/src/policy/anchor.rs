//! Where a path in a rule leads. Following links for each call would cost too much, so it is remembered.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use crate::Facts;

const MAX_PROJECTS: usize = 16;

#[derive(Debug)]
pub struct Anchor {
    /// Absolute, or relative to the project.
    written: PathBuf,
    is_relative: bool,
    follows_links: bool,
    /// Where it leads from each project. An absolute path has one entry, for `/`.
    ends: RwLock<Vec<(PathBuf, PathBuf)>>,
}

impl Anchor {
    pub fn new(written: PathBuf, follows_links: bool, facts: &dyn Facts) -> Self {
        let anchor =
            Self { is_relative: written.is_relative(), written, follows_links, ends: RwLock::default() };
        anchor.with(None, facts, |_| ());
        anchor
    }

    /// Gives `test` the absolute path. Without a project, a relative one leads nowhere.
    pub fn with<T>(
        &self,
        project: Option<&Path>,
        facts: &dyn Facts,
        test: impl FnOnce(&Path) -> T,
    ) -> Option<T> {
        let start = if self.is_relative { project? } else { Path::new("/") };
        let ends = self.ends.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, end)) = ends.iter().find(|(known, _)| known.as_os_str() == start.as_os_str()) {
            return Some(test(end));
        }
        drop(ends);
        let end = self.end_from(start, facts);
        let answer = test(&end);
        let mut ends = self.ends.write().unwrap_or_else(PoisonError::into_inner);
        ends.truncate(MAX_PROJECTS - 1);
        ends.insert(0, (start.to_owned(), end));
        Some(answer)
    }

    pub fn refresh(&self, facts: &dyn Facts) {
        let mut ends = self.ends.write().unwrap_or_else(PoisonError::into_inner);
        ends.clear();
        ends.extend((!self.is_relative).then(|| ("/".into(), self.end_from(Path::new("/"), facts))));
    }

    fn end_from(&self, start: &Path, facts: &dyn Facts) -> PathBuf {
        let path = start.join(&self.written);
        let path = if self.follows_links { facts.resolve(&path) } else { path };
        // Without any trailing slash.
        path.components().collect()
    }
}
