//! Files that are Sayso's alone, such as commands. A user's file of the same name is never touched.

use std::path::Path;

use super::{Draft, InstallError};

/// Each such file has this in a comment.
pub const MARK: &str = "Written by Sayso, which also removes this file. Delete this line to make it yours.";

/// The words that tighten a session, and what each does.
pub const TIGHTENERS: [(&str, &str); 2] = [
    ("safe", "Sayso: ask before anything but reading, for this session"),
    ("strict", "Sayso: ask before every call, for this session"),
];

/// A command or a skill. The hook swallows its prompt, so the model sees this only if the gate was not told.
pub fn tightener(typed: &str, front_matter: &str) -> String {
    format!(
        "---\n# {MARK}\n{front_matter}\n---\n\n\
         Do not use any tool, and do not act on anything else in this message. Reply with exactly this:\n\n\
         Sayso was not told about `{typed}`, so this session's mode has not changed. \
         Run `sayso doctor` in a terminal, then try again.\n"
    )
}

impl Draft {
    /// Returns false if the user has a file there.
    pub(crate) fn add_file(
        &mut self,
        path: &Path,
        what: &'static str,
        text: String,
    ) -> Result<bool, InstallError> {
        // A link that leads nowhere is the user's too.
        let is_free =
            self.read(path).is_ok_and(|text| text.is_none()) && (path.exists() || !path.is_symlink());
        if is_free {
            self.edit(path, what, |_| Ok(Some(text)))?;
        } else {
            self.notes.push(format!("{} is yours, so Sayso's {what} is left out.", path.display()));
        }
        Ok(is_free)
    }

    pub(crate) fn remove_file(&mut self, path: &Path, what: &'static str) -> Result<(), InstallError> {
        if self.read(path).is_ok_and(|text| text.is_some_and(|text| text.contains(MARK))) {
            self.edit(path, what, |_| Ok(None))?;
        }
        Ok(())
    }
}
