//! How much of a shared desk one gate may take. A gate keeps below these by itself, unless it is broken.

use sayso_protocol::clock::{self, Millis};
use sayso_protocol::link::Ask;
use serde::Serialize;

use crate::{Desk, Error};

const MAX_PENDING: usize = 2000;
/// Twice what a gate holds of payloads, since previews count too.
const MAX_MEBIBYTES: usize = 256;
/// A gate's longest, and an hour for its clock.
const LONGEST_HOURS: Millis = 13;
/// A gate lists those that wait, and a few hundred more.
pub const MAX_SESSIONS: usize = 2 * MAX_PENDING;

impl Desk {
    pub(crate) fn check_room(&self, gate: &str, ask: &Ask) -> Result<(), Error> {
        if !self.is_shared() || self.with_live(&ask.id, |_| ()).is_some() {
            return Ok(());
        }
        if ask.deadline > clock::now() + LONGEST_HOURS * 60 * 60 * 1000 {
            return Err(Error::Invalid(format!(
                "its deadline is more than {LONGEST_HOURS} hours away; check this machine's clock"
            )));
        }
        if !fits(&self.pending_sizes(gate), 1, self.weigh(ask)) {
            return Err(Error::Invalid(format!(
                "a gate may have {MAX_PENDING} requests pending, with {MAX_MEBIBYTES} MiB; answer some first"
            )));
        }
        Ok(())
    }

    /// For what follows a card.
    pub(crate) fn has_room_for(&self, gate: &str, part: &impl Serialize) -> bool {
        !self.is_shared() || fits(&self.pending_sizes(gate), 0, self.weigh(part))
    }

    /// Beside its own desk, a gate's limits are enough, and nothing is weighed.
    pub(crate) fn weigh(&self, part: &impl Serialize) -> usize {
        let json = self.is_shared().then(|| serde_json::to_vec(part).ok()).flatten();
        json.map_or(0, |json| json.len())
    }
}

fn fits(sizes: &[usize], more_requests: usize, more_bytes: usize) -> bool {
    sizes.len() + more_requests <= MAX_PENDING
        && sizes.iter().sum::<usize>() + more_bytes <= MAX_MEBIBYTES << 20
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gate_has_room_for_so_many_requests_and_so_many_bytes() {
        let cases = [
            (1999, 1000, 1, true),
            (2000, 1000, 1, false),
            (2000, 1000, 0, true),
            (15, 16 << 20, 1, true),
            (16, 16 << 20, 1, false),
            (16, 16 << 20, 0, false),
        ];
        for (count, bytes, more, has_room) in cases {
            assert_eq!(fits(&vec![bytes; count], more, bytes), has_room, "{count} of {bytes}");
        }
    }
}
