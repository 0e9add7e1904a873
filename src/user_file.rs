//! Changes a file that belongs to the user, and puts it back.
//!
//! A receipt keeps each state that Sayso left the file in, with the parts that it held then. So a file
//! that nobody else has changed comes back byte for byte, in whatever order its parts go.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, ensure};
use sayso_agents::text_file;
use sayso_gate::{disk, files};
use sayso_protocol::paths::Paths;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const FOLDERS: &str = "folders.json";
/// A copy goes first, so that the file keeps its owner and its permissions.
const REPLACE: &str = r#"umask 022; mkdir -p "${1%/*}" && { [ ! -e "$1" ] || cp -p "$1" "$1.sayso"; } && cat >"$1.sayso" && mv "$1.sayso" "$1""#;
const REMOVE: &str = r#"rm "$1" && shift && { rmdir "$@" 2>/dev/null || true; }"#;

/// One file, and one part of Sayso's in it, such as its hooks or one wrapped MCP server.
pub struct UserFile {
    pub path: PathBuf,
    /// As it was read. `None`, here and below, stands for no file.
    pub text: Option<String>,
    part: String,
    receipt: Receipt,
    receipt_file: PathBuf,
    system: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Receipt {
    /// Oldest first.
    states: Vec<State>,
}

#[derive(Serialize, Deserialize)]
struct State {
    parts: BTreeSet<String>,
    text: Option<String>,
}

impl UserFile {
    pub fn read(paths: &Paths, path: &Path, part: &str) -> anyhow::Result<Self> {
        let text = read(path)?;
        let name = hex::encode(&Sha256::digest(disk::resolve(path).as_os_str().as_encoded_bytes())[..12]);
        let receipt_file = paths.receipts().join(name + ".json");
        let mut receipt: Receipt = files::read_json(&receipt_file).unwrap_or_default();
        if receipt.states.last().is_some_and(|state| state.text != text) {
            receipt.states.clear();
        }
        Ok(Self { path: path.into(), text, part: part.into(), receipt, receipt_file, system: false })
    }

    /// Marks it as a file that every account reads, and that may take `sudo` to write.
    pub fn of_system(self) -> Self {
        Self { system: true, ..self }
    }

    pub fn is_of_system(&self) -> bool {
        self.system
    }

    /// The file without the part: from the receipt if that still holds, else whatever `take_out` makes of it.
    pub fn without_part(
        &self,
        take_out: impl FnOnce(&str) -> anyhow::Result<Option<String>>,
    ) -> anyhow::Result<Option<String>> {
        let others = self.other_parts();
        let holds_part = self.holds_part();
        match (self.receipt.states.iter().find(|state| holds_part && state.parts == others), &self.text) {
            (Some(state), _) => Ok(state.text.clone()),
            (None, Some(text)) => take_out(text),
            (None, None) => Ok(None),
        }
    }

    /// Fails if the file may not be written. Ask before the first of several files is changed.
    pub fn check_writable(&self) -> anyhow::Result<()> {
        let place = self.path.display();
        ensure!(read(&self.path)? == self.text, "{place} changed meanwhile; run the command again");
        if self.system {
            return Ok(());
        }
        let locked = fs::metadata(&self.path).is_ok_and(|file| file.permissions().readonly());
        ensure!(!locked, "left {place} as it is, because it is read-only; make it writable first");
        self.folder_is_writable()
            .with_context(|| format!("left {place} as it is, because its folder cannot be written"))
    }

    /// Writes `with`, which is `without` (from [`Self::without_part`]) and the part.
    pub fn put_in(mut self, without: Option<String>, with: &str) -> anyhow::Result<()> {
        self.check_writable()?;
        let mut parts = self.reach(without);
        parts.insert(self.part.clone());
        self.receipt.states.push(State { parts, text: Some(with.into()) });
        let missing = self.path.ancestors().skip(1).take_while(|folder| !folder.exists());
        self.note_folders(|made| made.extend(missing.map(PathBuf::from)))?;
        self.save_receipt()?;
        self.write(with)
    }

    /// Writes `without`, from [`Self::without_part`].
    pub fn take_out(mut self, without: Option<String>) -> anyhow::Result<()> {
        self.check_writable()?;
        if let Some(text) = &without {
            self.write(text)?;
        } else {
            self.remove()?;
        }
        if self.reach(without).is_empty() {
            fs::remove_file(&self.receipt_file).ok();
            return Ok(());
        }
        self.save_receipt()
    }

    /// Also removes the folders that were made for Sayso's files and are now empty.
    fn remove(&self) -> anyhow::Result<()> {
        let made = self.made_folders();
        let above = self.path.ancestors().skip(1).take_while(|folder| made.contains(*folder));
        let above: Vec<PathBuf> = above.map(Into::into).collect();
        if self.system {
            self.as_administrator(REMOVE, &above, "")?;
        } else {
            fs::remove_file(disk::resolve(&self.path))
                .with_context(|| format!("cannot remove {}", self.path.display()))?;
            above.iter().try_for_each(fs::remove_dir).ok();
        }
        self.note_folders(|made| made.retain(|folder| folder.exists()))
    }

    /// Several files share a folder, so the list is kept apart from their receipts.
    fn made_folders(&self) -> BTreeSet<PathBuf> {
        files::read_json(&self.receipt_file.with_file_name(FOLDERS)).unwrap_or_default()
    }

    fn note_folders(&self, change: impl FnOnce(&mut BTreeSet<PathBuf>)) -> anyhow::Result<()> {
        let before = self.made_folders();
        let mut made = before.clone();
        change(&mut made);
        if made == before {
            return Ok(());
        }
        write(&self.receipt_file.with_file_name(FOLDERS), &serde_json::to_string(&made)?)
    }

    fn folder_is_writable(&self) -> io::Result<()> {
        let target = disk::resolve(&self.path);
        let folder = target.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&target);
        Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
    }

    fn write(&self, text: &str) -> anyhow::Result<()> {
        if self.system { self.as_administrator(REPLACE, &[], text) } else { write(&self.path, text) }
    }

    /// Runs `script` on the file and on `others`, with `sudo` if that is needed.
    fn as_administrator(&self, script: &str, others: &[PathBuf], input: &str) -> anyhow::Result<()> {
        let mut shell = Command::new("/bin/sh");
        if self.folder_is_writable().is_err() {
            shell = Command::new("sudo");
            shell.arg("/bin/sh");
        }
        shell.args(["-c", script, "sh"]).arg(disk::resolve(&self.path)).args(others);
        let mut draft = tempfile::tempfile()?;
        draft.write_all(input.as_bytes()).and_then(|()| draft.rewind())?;
        let done = shell.stdin(draft).status().is_ok_and(|status| status.success());
        ensure!(done, "cannot change {}; that takes `sudo`", self.path.display());
        Ok(())
    }

    fn holds_part(&self) -> bool {
        self.receipt.states.last().is_some_and(|state| state.parts.contains(&self.part))
    }

    fn other_parts(&self) -> BTreeSet<String> {
        let parts = self.receipt.states.last().into_iter().flat_map(|state| &state.parts);
        parts.filter(|part| **part != self.part).cloned().collect()
    }

    /// Makes the file without the part the latest state, and returns the parts that it still holds.
    fn reach(&mut self, text: Option<String>) -> BTreeSet<String> {
        let parts = self.other_parts();
        // The part is older than the receipt, so every state has it and would bring it back.
        if !self.holds_part() && text != self.text {
            self.receipt.states.clear();
        }
        self.receipt.states.retain(|state| !state.parts.contains(&self.part) && state.parts != parts);
        self.receipt.states.push(State { parts: parts.clone(), text });
        parts
    }

    fn save_receipt(&self) -> anyhow::Result<()> {
        write(&self.receipt_file, &serde_json::to_string(&self.receipt)?)
    }
}

fn read(path: &Path) -> anyhow::Result<Option<String>> {
    match text_file::read(path, text_file::SETTINGS_MEBIBYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    files::replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}
