//! Drives the commands that read and change the policy, with an empty environment and a temporary home.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail the test")]

mod check;
mod docs;
mod editing;
mod rules;
mod saving;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Home, POLICY, succeeded};

impl Home {
    fn with_policy(text: &str) -> Self {
        let home = Self::new();
        home.write(POLICY, text);
        home
    }

    fn policy(&self) -> String {
        self.read(POLICY)
    }

    #[track_caller]
    fn check(&self, call: &str, outcome: &str) -> Value {
        let [verdict] = self.json(&format!("check --json {call}")).try_into().unwrap();
        assert_eq!(verdict["outcome"], outcome, "{call}\n{verdict:#}");
        verdict
    }
}
