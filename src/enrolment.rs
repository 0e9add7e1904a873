//! What this machine keeps of having joined a shared desk.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::Context;
use sayso_protocol::paths::Paths;
use sayso_protocol::team::Enrolment;

use crate::terminal::visible;

/// What `sayso join` saved in `file`, if anything.
pub fn read(file: &Path) -> anyhow::Result<Option<Enrolment>> {
    match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => (|| anyhow::Ok(Some(serde_json::from_slice(&read?)?)))()
            .with_context(|| format!("cannot read {}; run `sayso join` again", file.display())),
    }
}

/// For every command that reads or changes the policy's file, so that nobody takes that for a space's policy.
pub fn note_own_file(paths: &Paths) {
    let effect = match (paths.has_joined_as_gate(), paths.has_joined_as_member()) {
        (true, _) => {
            "It can only tighten the space's policy, so its allow rules and a looser mode do nothing."
        }
        (false, true) => "No gate of the shared desk follows it.",
        (false, false) => return,
    };
    eprintln!(
        "sayso: This is about this machine's own {}. {effect}",
        visible(&paths.policy().to_string_lossy())
    );
}
