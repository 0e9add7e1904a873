//! A policy whose paths are kept up with the disk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_engine::policy::{Place, Policy, Problem};

/// Following every path in a policy costs too much to do for each call, or all in one.
const ROUND_INTERVAL: Duration = Duration::from_secs(1);
const PATHS_PER_CALL: usize = 8;

pub struct Loaded {
    policy: Arc<Policy>,
    next_path: usize,
    round_ended: Instant,
}

impl Loaded {
    pub fn new(policy: Policy) -> Self {
        Self { policy: Arc::new(policy), next_path: 0, round_ended: Instant::now() }
    }

    pub fn policy(&mut self, place: &Place) -> Arc<Policy> {
        if self.round_ended.elapsed() >= ROUND_INTERVAL {
            let paths = self.next_path..self.next_path + PATHS_PER_CALL;
            self.next_path = paths.end;
            if !self.policy.follow_links(paths, place.facts) {
                (self.next_path, self.round_ended) = (0, Instant::now());
            }
        }
        Arc::clone(&self.policy)
    }
}

/// Loads the text of a user's policy file.
pub fn load_own(text: &str, place: &Place) -> Result<Policy, Problem> {
    Policy::load(text, place)?.for_agents(&crate::agent_names())
}

/// A problem, and then what holds until it is mended.
pub fn with_consequence(problem: &str, has_last_good: bool) -> String {
    let meanwhile = if has_last_good { "the last good version is in force" } else { "the mode is strict" };
    format!("{problem}\nUntil this is mended, {meanwhile}.")
}
