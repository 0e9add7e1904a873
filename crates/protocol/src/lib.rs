//! The messages of the gate's socket and of the link, and where a local instance keeps its files.

mod cause;
pub mod clock;
pub mod errand;
pub mod hosts;
pub mod ids;
pub mod journal;
pub mod link;
pub mod paths;
pub mod policy;
pub mod preview;
pub mod relay;
pub mod restart;
pub mod session;
pub mod socket;
pub mod team;
pub mod text;
pub mod tools;
pub mod trust;
pub mod words;

pub use sayso_engine::weight;
