//! The log of a daemon in the background. It holds warnings and errors, and two megabytes at most.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use sayso_gate::files;
use sayso_protocol::paths::Paths;

const LONGEST: u64 = 1 << 20;

pub fn file(paths: &Paths) -> PathBuf {
    paths.data.join("sayso.log")
}

pub fn read(paths: &Paths) -> String {
    read_from(paths, 0)
}

pub(super) fn open(paths: &Paths) -> io::Result<File> {
    files::create_private_folder(&paths.data)?;
    shorten(paths)?;
    File::options().create(true).append(true).mode(0o600).open(file(paths))
}

pub(super) fn length(paths: &Paths) -> u64 {
    file(paths).metadata().map_or(0, |file| file.len())
}

/// Moves a full log to `sayso.log.old`. The file itself stays, since the daemon has it open.
pub(super) fn shorten(paths: &Paths) -> io::Result<()> {
    if length(paths) > LONGEST {
        let last = read_from(paths, length(paths).saturating_sub(LONGEST));
        files::replace(&file(paths).with_extension("log.old"), &last)?;
        File::options().write(true).open(file(paths))?.set_len(0)?;
    }
    Ok(())
}

/// The error with which a daemon ended, if it logged one after the first `start` bytes.
pub(super) fn failure_since(paths: &Paths, start: u64) -> Option<String> {
    let new = read_from(paths, start);
    let error = new.strip_prefix("sayso: ").or_else(|| Some(new.split_once("\nsayso: ")?.1))?;
    Some(error.split_once('\n')?.0.into())
}

fn read_from(paths: &Paths, start: u64) -> String {
    let log = fs::read(file(paths)).unwrap_or_default();
    // A log that is shorter than that was emptied meanwhile.
    String::from_utf8_lossy(usize::try_from(start).ok().and_then(|start| log.get(start..)).unwrap_or(&log))
        .into()
}
