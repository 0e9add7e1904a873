//! Codex's patch format: many files added, updated, moved and deleted in one call.

use std::str::Lines;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Action;

/// A patch is read no further than the file after these.
pub const MAX_PATCHED_FILES: usize = 10_000;
const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const MOVE: &str = "*** Move to: ";
const END_OF_FILE: &str = "*** End of File";
const HEADERS: [(&str, Change); 3] = [
    ("*** Add File: ", Change::Add),
    ("*** Update File: ", Change::Update),
    ("*** Delete File: ", Change::Delete),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PatchedFile {
    pub path: String,
    pub change: Change,
    #[schema(required)]
    pub moved_to: Option<String>,
    /// Its part of the patch, as written.
    pub body: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Replaces a file that is there.
    Add,
    Update,
    Delete,
}

impl Action {
    /// Finds every file that Codex could take `text` to name. Whatever else is amiss makes it unreadable.
    pub fn patch(text: &str) -> Self {
        let mut lines = text.trim().lines();
        // Some models wrap the patch as they would for a shell.
        unwrap_lines(&mut lines, |first, last| {
            matches!(first, "<<EOF" | "<<'EOF'" | "<<\"EOF\"") && last.ends_with("EOF")
        });
        let mut readable =
            unwrap_lines(&mut lines, |first, last| first.trim() == BEGIN && last.trim() == END);
        let mut files = Vec::new();
        for line in lines {
            readable &= take_line(&mut files, line);
            if files.len() > MAX_PATCHED_FILES {
                readable = false;
                break;
            }
        }
        let paths = || files.iter().flat_map(PatchedFile::paths);
        // Codex drops a tab from a path, which makes it another.
        readable &= !files.is_empty() && !paths().any(|path| path.contains(char::is_control));
        Self::Patch { subject: Vec::from_iter(paths()).join(", "), files, readable }
    }
}

/// Takes off the first line and the last, if they are such a pair.
fn unwrap_lines(lines: &mut Lines, is_pair: impl Fn(&str, &str) -> bool) -> bool {
    let mut inner = lines.clone();
    let is_wrapped = inner.next().zip(inner.next_back()).is_some_and(|(first, last)| is_pair(first, last));
    if is_wrapped {
        *lines = inner;
    }
    is_wrapped
}

/// False for a line that is not understood.
fn take_line(files: &mut Vec<PatchedFile>, line: &str) -> bool {
    let marker = line.trim();
    let header = HEADERS.iter().find_map(|(start, change)| Some((marker.strip_prefix(start)?, *change)));
    if let Some((path, change)) = header {
        // After an update, an indented header may be a line of that file.
        let is_clear = line.starts_with('*') || files.last().is_none_or(|file| file.change != Change::Update);
        files.push(PatchedFile { path: path.into(), change, moved_to: None, body: String::new() });
        return is_clear;
    }
    let Some(file) = files.last_mut() else { return false };
    if let Some(path) = marker.strip_prefix(MOVE).filter(|_| file.moved_to.is_none()) {
        file.moved_to = Some(path.into());
        return line.starts_with('*') && file.change == Change::Update && file.body.is_empty();
    }
    file.body.extend([line, "\n"]);
    match file.change {
        Change::Add => line.starts_with('+'),
        Change::Update => {
            line.is_empty()
                || line.starts_with(['+', '-', ' '])
                || line.starts_with("@@")
                || marker == END_OF_FILE
        }
        Change::Delete => false,
    }
}

/// Lines to find in a file, and those that take their place.
#[derive(Default)]
struct Chunk<'a> {
    /// A line somewhere before them.
    after: Option<&'a str>,
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    ends_file: bool,
}

impl PatchedFile {
    /// Its own, then the one that it moves to.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [self.path.as_str()].into_iter().chain(self.moved_to.as_deref())
    }

    /// The file's lines afterwards. `None` where Codex would refuse, or would look for a near match.
    pub fn applied<'a>(&'a self, before: &[&'a str]) -> Option<Vec<&'a str>> {
        match self.change {
            Change::Add => return self.body.lines().map(|line| line.strip_prefix('+')).collect(),
            Change::Delete => return Some(Vec::new()),
            Change::Update => {}
        }
        let (mut after, mut appended) = (Vec::new(), Vec::new());
        let (mut kept, mut from) = (0, 0);
        for Chunk { after: landmark, old, new, ends_file } in self.chunks() {
            if let Some(landmark) = landmark {
                from += before[from..].iter().position(|line| *line == landmark)? + 1;
            }
            if old.is_empty() {
                appended.extend(new);
                continue;
            }
            if ends_file {
                from = before.len().checked_sub(old.len()).filter(|last| *last >= from)?;
            }
            let start = from + find(&before[from..], &old)?;
            after.extend(before[kept..start].iter().chain(&new));
            (kept, from) = (start + old.len(), start + old.len());
        }
        after.extend(before[kept..].iter().chain(&appended));
        Some(after)
    }

    fn chunks(&self) -> Vec<Chunk<'_>> {
        let (mut chunks, mut chunk) = (Vec::new(), Chunk::default());
        for line in self.body.lines() {
            if let Some(landmark) = line.trim_end().strip_prefix("@@") {
                let next = Chunk { after: landmark.strip_prefix(' '), ..Chunk::default() };
                chunks.push(std::mem::replace(&mut chunk, next));
            } else if line.trim_end() == END_OF_FILE {
                chunk.ends_file = true;
            } else if !chunk.ends_file {
                let text = line.get(1..).unwrap_or_default();
                chunk.old.extend((!line.starts_with('+')).then_some(text));
                chunk.new.extend((!line.starts_with('-')).then_some(text));
            }
        }
        chunks.push(chunk);
        chunks
    }
}

/// Gives up where many near matches would make the search quadratic.
fn find(lines: &[&str], wanted: &[&str]) -> Option<usize> {
    let mut budget = 8 * lines.len();
    for (start, window) in lines.windows(wanted.len()).enumerate() {
        let alike = window.iter().zip(wanted).take_while(|(line, wanted)| line == wanted).count();
        if alike == wanted.len() {
            return Some(start);
        }
        budget = budget.checked_sub(alike)?;
    }
    None
}
