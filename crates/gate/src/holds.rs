//! The calls that wait. Whoever takes one out ends its wait, so that happens once.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use rustix::process::{Resource, getrlimit};
use sayso_engine::trust::Offers;
use sayso_protocol::link::{Card, Decision, Edit, MAX_EDITS, Withdrawal};
use tokio::sync::oneshot;

use crate::case::Case;
use crate::messages::Message;
use crate::release::Shown;
use crate::sessions::SessionKey;
use crate::{Gate, lock};

const GONE: &str = "The call no longer waits.";
const MAX_HELD: usize = 2000;
/// Of all their payloads together. The gate and the desk each keep a few copies.
const MAX_HELD_BYTES: usize = 128 << 20;
/// Each waiting hook takes an open file. These are kept for judging, the database and devices.
const SPARE_FILES: u64 = 160;

/// What ends a wait.
pub enum Ending {
    Decided(Decision, Forms),
    Withdrawn(Withdrawal),
    /// The desk could not take the request.
    Refused(String),
}

/// The hook's side of a waiting call.
pub struct Held {
    pub proposed: Arc<Shown>,
    pub card: Box<Card>,
    pub ending: oneshot::Receiver<Ending>,
}

/// All that a decision can name.
pub struct Forms {
    /// As proposed, then each edit.
    own: Vec<Arc<Shown>>,
    pub siblings: Vec<Arc<Shown>>,
}

impl Forms {
    pub fn named(&self, digest: &str) -> Option<&Arc<Shown>> {
        self.own.iter().find(|form| form.digest == digest)
    }
}

struct Hold {
    forms: Forms,
    waiter: oneshot::Sender<Ending>,
    payload_bytes: usize,
}

#[derive(Default)]
pub struct Holds(Mutex<HashMap<String, Hold>>);

impl Holds {
    /// The message says why there is no room for it.
    pub fn enter(
        &self,
        gate: &Gate,
        case: Case,
        offers: Offers,
        payload_bytes: usize,
    ) -> io::Result<Result<Held, Message>> {
        let (proposed, card) = Shown::new(gate, case, offers, false)?;
        let proposed = Arc::new(proposed);
        let mut waiting = lock(&self.0);
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        Ok(check_room(waiting.values().map(|hold| hold.payload_bytes), payload_bytes, files).map(|()| {
            let (waiter, ending) = oneshot::channel();
            waiting.insert(
                proposed.case.id.clone(),
                Hold {
                    forms: Forms { own: vec![proposed.clone()], siblings: Vec::new() },
                    waiter,
                    payload_bytes,
                },
            );
            Held { proposed, card: Box::new(card), ending }
        }))
    }

    /// Whether the call was still waiting.
    pub fn decide(&self, decision: Decision) -> bool {
        let Some(Hold { forms, waiter, .. }) = lock(&self.0).remove(&decision.id) else { return false };
        waiter.send(Ending::Decided(decision, forms)).is_ok()
    }

    pub fn withdraw(&self, id: &str, why: Withdrawal) {
        self.end(id, Ending::Withdrawn(why));
    }

    pub fn end(&self, id: &str, ending: Ending) {
        if let Some(Hold { waiter, .. }) = lock(&self.0).remove(id) {
            waiter.send(ending).ok();
        }
    }

    /// The session's waiting calls, as proposed.
    pub fn of_session(&self, session: &SessionKey) -> Vec<Arc<Shown>> {
        let waiting = lock(&self.0);
        let proposed = waiting.values().filter_map(|hold| hold.forms.own.first());
        proposed.filter(|shown| shown.case.source.session == *session).cloned().collect()
    }

    /// Says whether they differ from those that the call had.
    pub fn set_siblings(&self, id: &str, siblings: Vec<Arc<Shown>>) -> bool {
        let mut waiting = lock(&self.0);
        let Some(Hold { forms, .. }) = waiting.get_mut(id) else { return false };
        let differ = !siblings.iter().map(|new| &new.digest).eq(forms.siblings.iter().map(|old| &old.digest));
        if differ {
            forms.siblings = siblings;
        }
        differ
    }

    /// Judges a person's edit of a waiting command, and keeps it for a decision to name. Blocks.
    pub fn edit(&self, gate: &Gate, id: &str, command: String) -> Result<Edit, String> {
        let proposed = lock(&self.0).get(id).and_then(|hold| hold.forms.own.first().cloned()).ok_or(GONE)?;
        let (edited, edit) = proposed.edited(gate, command)?;
        let mut waiting = lock(&self.0);
        let forms = &mut waiting.get_mut(id).ok_or(GONE)?.forms.own;
        forms.retain(|form| !form.is_edited || form.digest != edited.digest);
        if forms.len() > MAX_EDITS {
            forms.remove(1);
        }
        forms.push(Arc::new(edited));
        Ok(edit)
    }
}

fn check_room(
    held: impl ExactSizeIterator<Item = usize>,
    payload_bytes: usize,
    files: u64,
) -> Result<(), Message> {
    let count = held.len();
    if count >= MAX_HELD || held.sum::<usize>() + payload_bytes > MAX_HELD_BYTES {
        Err(Message::TooMany)
    } else if count as u64 >= files.saturating_sub(SPARE_FILES).max(files / 4) {
        Err(Message::FewFiles(files))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_calls_are_limited_by_number_and_by_size() {
        let cases = [(1999, 1000, true), (2000, 1000, false), (7, 16 << 20, true), (8, 16 << 20, false)];
        for (count, bytes, fits) in cases {
            assert_eq!(
                check_room(std::iter::repeat_n(bytes, count), bytes, 10_000).is_ok(),
                fits,
                "{count} of {bytes}"
            );
        }
    }
}
