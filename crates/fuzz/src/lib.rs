//! The laws that Sayso's parsers keep on any input. `cargo test` tries them on the seeds, and
//! `scripts/fuzz` looks for input that breaks them. Nothing here runs a command.

#![expect(clippy::unwrap_used, clippy::panic, reason = "all of this is a test: a broken law panics")]

pub mod hunt;
mod mutate;
mod scene;
mod seeds;

mod targets;

use std::hash::{DefaultHasher, Hash, Hasher};

/// Choices that look random and depend only on the input, so that a finding can be repeated.
struct Dice(DefaultHasher);

impl Dice {
    fn of(input: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        Self(hasher)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.write_u8(0);
        self.0.finish() as usize % limit
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}
