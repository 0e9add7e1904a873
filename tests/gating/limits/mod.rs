//! The rows of `docs/limits.md`, each tried just within its limit and past it, under a cap on memory and time.

mod api;
mod files;
mod hooks;
mod judging;

use std::process::Command;

use crate::daemon::Daemon;
use crate::process::{Said, eventually};
use crate::support::Home;

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// Makes an input of a size, or sends one and returns the answer.
pub type OfSize<'a> = &'a dyn Fn(usize) -> String;

/// Seconds of processor time, which other load does not use up, and KiB of memory. macOS does not count mapped
/// memory toward any limit, so there only the time is capped.
const CAPS: &str =
    if cfg!(target_os = "macos") { "ulimit -t 60" } else { "ulimit -t 60 && ulimit -d 1048576" };

impl Home {
    /// Like [`Home::sayso`]. The system ends it at a cap.
    pub fn capped(&self, line: &str) -> Command {
        let (sayso, mut shell) = (self.sayso(line), self.command("/bin/sh", "-c"));
        shell.arg(format!(r#"{CAPS} && exec "$0" "$@""#)).arg(sayso.get_program()).args(sayso.get_args());
        shell
    }

    /// All that it printed. It may fail, but no cap or crash may end it.
    #[track_caller]
    fn printed(&self, mut command: Command) -> String {
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code().is_some_and(|code| code < 100), "{}: {printed:.500}", output.status);
        printed
    }
}

impl Daemon {
    pub fn under_caps() -> Self {
        let home = Home::new();
        let serve = home.capped("serve --listen 127.0.0.1:0");
        Self::launch(home, serve)
    }

    #[track_caller]
    pub fn still_serves(&self) {
        eventually(|| (self.send(&self.bash("ls")).said() == Said::Allow).then_some(()));
        assert_eq!(self.api("GET", "/api/status", &serde_json::Value::Null).0, 200);
    }
}

pub fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}
