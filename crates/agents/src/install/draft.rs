//! Changes to several files, made in memory, so that none is written unless all can be.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::SettingsError;

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("cannot read {}", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    #[error("left {} as it is", .0.display())]
    Unfit(PathBuf, #[source] SettingsError),
}

#[derive(Debug, Clone, Default)]
pub struct Draft {
    /// In the order of their first edit. `None` stands for no file.
    pub files: Vec<(PathBuf, Option<String>)>,
}

impl Draft {
    /// The file as it would be if the draft were saved.
    pub fn read(&self, path: &Path) -> Result<Option<String>, InstallError> {
        if let Some((_, text)) = self.files.iter().find(|(drafted, _)| drafted == path) {
            return Ok(text.clone());
        }
        match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            text => text.map(Some).map_err(|error| InstallError::Unreadable(path.into(), error)),
        }
    }

    pub(crate) fn edit(
        &mut self,
        path: &Path,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>, SettingsError>,
    ) -> Result<(), InstallError> {
        let text =
            change(self.read(path)?.as_deref()).map_err(|why| InstallError::Unfit(path.into(), why))?;
        match self.files.iter_mut().find(|(drafted, _)| drafted == path) {
            Some((_, drafted)) => *drafted = text,
            None => self.files.push((path.into(), text)),
        }
        Ok(())
    }
}
