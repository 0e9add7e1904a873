//! Many agents and devices against the real binaries, while the parts are killed, stopped, cut off and starved.
//! `docs/security.md` has the method. The commands in payloads are text: to run one is to note it.

// Limits are set on a running process, clocks are faked by preloading, and memory is read from /proc.
#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, clippy::expect_used, reason = "a test's helpers fail the test")]

mod agents;
mod checker;
mod crowd;
#[path = "../gating/daemon.rs"]
#[expect(dead_code, reason = "shared with other tests")]
mod daemon;
mod devices;
mod faults;
mod log;
#[path = "../gating/mock.rs"]
#[expect(dead_code, reason = "shared with other tests")]
mod mock;
mod part;
#[path = "../support/postgres.rs"]
mod postgres;
#[path = "../gating/process.rs"]
#[expect(dead_code, reason = "shared with other tests")]
mod process;
#[path = "../support/proxy.rs"]
mod proxy;
mod relays;
mod run;
#[path = "../gating/screen.rs"]
#[expect(dead_code, reason = "shared with other tests")]
mod screen;
mod site;
#[path = "../support/sql.rs"]
mod sql;
#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "shared with other tests")]
mod support;

use std::env;

use crate::run::{Size, soak};
use crate::site::SetUp;

/// Each fault comes at least once, whatever the size.
const SHORT: Size = Size { calls: 500, kills: 2, seed: 1 };

#[test]
fn every_promise_holds_through_faults_alone() {
    soak(SetUp::Alone, SHORT);
}

#[test]
fn every_promise_holds_through_faults_with_a_shared_desk() {
    soak(SetUp::OnSqlite, SHORT);
}

#[test]
#[ignore = "takes minutes, and wants release binaries"]
fn the_long_soak() {
    let setting = |name, usual| env::var(name).map_or(usual, |text| text.parse().expect(name));
    let mut set_ups = vec![SetUp::Alone, SetUp::OnSqlite, SetUp::OnPostgres];
    if let Ok(only) = env::var("SOAK_ONLY") {
        set_ups.retain(|set_up| format!("{set_up:?}").eq_ignore_ascii_case(&only));
        assert!(!set_ups.is_empty(), "SOAK_ONLY is Alone, OnSqlite or OnPostgres");
    }
    let share = |total: u64| total.div_ceil(set_ups.len() as u64);
    let size = Size {
        calls: share(setting("SOAK_CALLS", 100_000)),
        kills: share(setting("SOAK_KILLS", 200).max(1)),
        seed: setting("SOAK_SEED", 1),
    };
    let logs = Vec::from_iter(set_ups.iter().map(|set_up| soak(*set_up, size)));
    if logs.len() > 1 {
        println!("In all: {}", log::figures(&logs));
    }
}
