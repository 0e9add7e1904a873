//! Reads the files that people edit, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// For an agent's or an MCP client's settings. Claude Code keeps its history in the same file.
pub const SETTINGS_MEBIBYTES: u64 = 64;
/// For Sayso's own.
pub const OWN_MEBIBYTES: u64 = 4;

pub fn read(path: &Path, mebibytes: u64) -> io::Result<String> {
    let (most, mut bytes) = (mebibytes << 20, Vec::new());
    if File::open(path)?.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {mebibytes} MiB")));
    }
    io::read_to_string(bytes.as_slice())
}
