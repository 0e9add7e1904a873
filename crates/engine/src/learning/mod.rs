//! Rules made from calls, and from people's answers to them.

mod habit;
mod lesson;
mod naming;
mod narrow;
mod settled;
mod suggest;
mod wording;

pub use habit::Habit;
pub use lesson::{Lesson, Names};
pub use narrow::narrow_rules;
pub use suggest::{ENOUGH, Evidence, Seen, Suggestion};
