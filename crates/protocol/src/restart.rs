//! The mark that says the gate will be back in a moment. Standard library only, because the hook uses it.
//!
//! A caller that loses the gate, or cannot reach it, asks again for as long as the mark is fresh. It had no
//! answer, so its call has not run.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

/// A mark that is left behind, as after a restart that failed, stops counting at this age.
pub const LONGEST: Duration = Duration::from_secs(15);

pub fn announce(socket: &Path) -> io::Result<()> {
    fs::write(mark(socket), "restarting\n")
}

pub fn call_off(socket: &Path) {
    fs::remove_file(mark(socket)).ok();
}

pub fn is_under_way(socket: &Path) -> bool {
    let age = fs::metadata(mark(socket)).and_then(|file| file.modified()).map(|written| written.elapsed());
    matches!(age, Ok(Ok(age)) if age < LONGEST)
}

fn mark(socket: &Path) -> PathBuf {
    socket.with_extension("restarting")
}
