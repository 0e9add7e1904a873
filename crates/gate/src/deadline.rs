//! When a wait ends.

use std::time::{Duration, Instant};

use sayso_protocol::clock::{self, Millis};

/// It comes by whichever clock is first. The steady one stands still while the machine sleeps, and the wall
/// clock can be set back.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub wall: Millis,
    steady: Instant,
}

impl Deadline {
    pub fn after(start: Millis, length: Duration) -> Self {
        Self { wall: start.saturating_add(clock::millis(length)), steady: Instant::now() + length }
    }

    pub fn left(self) -> Duration {
        clock::until(self.wall).min(self.steady.saturating_duration_since(Instant::now()))
    }

    pub fn is_ahead(self) -> bool {
        !self.left().is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_sleep_nor_a_clock_that_is_set_back_prolongs_a_wait() {
        let (hour, day) = (Duration::from_secs(3600), 24 * 3_600_000);
        for (jump, length, is_ahead) in [(0, hour, true), (day, hour, false), (-day, Duration::ZERO, false)] {
            assert_eq!(Deadline::after(clock::now() - jump, length).is_ahead(), is_ahead, "{jump}");
        }
    }
}
