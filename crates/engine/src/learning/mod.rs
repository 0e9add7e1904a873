//! Rules made from calls.

mod habit;
mod narrow;
mod wording;

pub use habit::Habit;
pub use narrow::narrow_rules;
