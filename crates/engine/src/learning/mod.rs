//! Rules made from calls.

mod narrow;

pub use narrow::narrow_rules;
