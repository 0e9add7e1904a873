//! Keeps the computer from falling asleep while a request waits.

use std::process::Stdio;
use std::time::Duration;

use tokio::sync::watch;

use super::board::Items;
use super::programs::{Tethered, find_program};

/// A request that is answered at once starts no program.
const SETTLE: Duration = Duration::from_secs(2);

const KEEPER: (&str, &[&str]) = if cfg!(target_os = "macos") {
    ("caffeinate", &["-i"])
} else {
    (
        "systemd-inhibit",
        &["--what=idle:sleep", "--who=Sayso", "--why=A request waits for an answer", "sleep", "infinity"],
    )
};

pub async fn follow(mut items: watch::Receiver<Items>) {
    let (name, arguments) = KEEPER;
    let Some(program) = find_program(name) else { return };
    let any_waits = |items: &Items| items.by_number.values().any(|item| item.is_request());
    while items.wait_for(any_waits).await.is_ok() {
        tokio::time::sleep(SETTLE).await;
        if !any_waits(&items.borrow()) {
            continue;
        }
        let _keeper = Tethered::start(&program, arguments, Stdio::null())
            .inspect_err(|error| tracing::warn!("cannot keep the computer awake: {name}: {error}"));
        items.wait_for(|items| !any_waits(items)).await.ok();
    }
}
