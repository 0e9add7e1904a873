//! Finds the transcripts, and puts each subagent's with its session's.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sayso_agents::AGENTS;
use sayso_agents::history::{Past, Session, Transcript};

use super::{forks, millis};

/// Folders nest this deep at most, which also ends a loop of links.
const MAX_DEPTH: usize = 12;

/// What is replayed in one piece: a session with its subagents, or a list of calls.
pub struct Source {
    pub file: PathBuf,
    /// Each with the time at which it began, earliest first.
    pub subagents: Vec<(Option<i64>, PathBuf)>,
    /// Its first session, unless the file can be read only once, as a pipe can.
    pub session: Option<Session>,
    pub is_list: bool,
    /// The user named this file, as against a folder.
    pub is_named: bool,
    pub bytes: u64,
    /// How many of its first calls were copied from another source.
    pub copied: usize,
}

/// With no `named` files or folders, the user's own transcripts. The oldest come first.
pub fn find(home: &Path, named: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    let mut files = Vec::new();
    for path in named {
        let found = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if found.is_dir() {
            collect(path, MAX_DEPTH, &mut files)
                .with_context(|| format!("cannot read {}", path.display()))?;
        } else {
            files.push(path.clone());
        }
    }
    let histories = AGENTS.iter().filter_map(|agent| agent.history()).filter(|_| named.is_empty());
    for folder in histories.flat_map(|history| history.folders(home)) {
        // An agent that was never used has no folder.
        collect(&folder, MAX_DEPTH, &mut files).ok();
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    let named: BTreeSet<&PathBuf> = named.iter().collect();
    let mut sources: Vec<Source> = files.into_iter().map(|file| peek(named.contains(&file), file)).collect();
    sources.sort_by_cached_key(Source::began);
    let mut sources = joined(sources);
    forks::mark_copies(&mut sources);
    Ok(sources)
}

fn collect(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let entries: BTreeSet<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    for path in entries {
        if path.is_dir() && depth > 0 && !path.is_symlink() {
            collect(&path, depth - 1, files).ok();
        } else if path.is_file()
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
        {
            files.push(path);
        }
    }
    Ok(())
}

/// A file that cannot be read is reported when its turn comes.
fn peek(is_named: bool, file: PathBuf) -> Source {
    let mut transcript = file.is_file().then(|| Transcript::open(&file).ok()).flatten();
    let session = match transcript.as_mut().map(Transcript::read) {
        Some(Ok(Some(Past::Session(session)))) => Some(session),
        _ => None,
    };
    let is_list = transcript.is_some_and(|transcript| transcript.is_list);
    let bytes = file.metadata().map_or(0, |found| found.len());
    Source { file, subagents: Vec::new(), session, is_list, is_named, bytes, copied: 0 }
}

/// A subagent whose session is not among them stands alone.
fn joined(sources: Vec<Source>) -> Vec<Source> {
    let (subagents, mut sessions): (Vec<_>, Vec<_>) = sources
        .into_iter()
        .partition(|source| source.session.as_ref().is_some_and(|session| session.is_subagent));
    let key = |source: &Source| source.session.as_ref().map(|session| (session.agent, session.id.clone()));
    let places: HashMap<_, usize> = sessions.iter().map(key).zip(0..).collect();
    for subagent in subagents {
        match places.get(&key(&subagent)) {
            Some(place) => {
                sessions[*place].bytes += subagent.bytes;
                sessions[*place].subagents.push((subagent.began(), subagent.file));
            }
            None => sessions.push(subagent),
        }
    }
    sessions
}

impl Source {
    fn began(&self) -> Option<i64> {
        millis(self.session.as_ref()?.at.as_deref())
    }

    pub fn count_sessions(&self) -> io::Result<usize> {
        if !self.is_list {
            return Ok(1);
        }
        let (mut transcript, mut count) = (Transcript::open(&self.file)?, 0);
        while let Some(past) = transcript.read()? {
            count += usize::from(matches!(past, Past::Session(_)));
        }
        Ok(count)
    }
}
