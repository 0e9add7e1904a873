//! A forked session's transcript begins with a copy of another's. Those calls were made once.

use std::collections::HashMap;
use std::path::Path;

use sayso_agents::history::{Past, PastCall, Transcript};

use super::sources::Source;

/// A shorter id may be a counter, which begins anew in each session.
const UNIQUE_ID_BYTES: usize = 20;
/// A fork is compared with this many of the sessions that begin as it does.
const MAX_RELATIVES: usize = 16;

/// Sets how many of each source's first calls an earlier source has too.
pub fn mark_copies(sources: &mut [Source]) {
    let mut families: HashMap<String, Vec<usize>> = HashMap::new();
    for at in 0..sources.len() {
        let source = &sources[at];
        let Some(session) = source.session.as_ref().filter(|_| !source.is_list) else { continue };
        let first = calls(&source.file).next().filter(|call| call.id.len() >= UNIQUE_ID_BYTES);
        let Some(first) = first else { continue };
        let family = families.entry(first.id).or_default();
        let relatives = family.iter().rev().take(MAX_RELATIVES).map(|earlier| &sources[*earlier]);
        let others =
            relatives.filter(|other| other.session.as_ref().is_some_and(|other| other.id != session.id));
        let copied = others.map(|other| shared_start(&source.file, &other.file)).max();
        sources[at].copied = copied.unwrap_or(0);
        family.push(at);
    }
}

fn shared_start(one: &Path, other: &Path) -> usize {
    let pairs = calls(one).zip(calls(other));
    pairs.take_while(|(one, other)| one.id == other.id && one.call.input == other.call.input).count()
}

/// A file that cannot be read is reported when its turn comes.
fn calls(file: &Path) -> impl Iterator<Item = PastCall> {
    let mut transcript = Transcript::open(file).ok();
    std::iter::from_fn(move || transcript.as_mut()?.read().ok()?).filter_map(|past| match past {
        Past::Call(call) => Some(*call),
        _ => None,
    })
}
