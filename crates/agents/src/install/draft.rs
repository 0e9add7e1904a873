//! Changes to several files, made in memory, so that none is written unless all can be.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Handler, hook_table, toml_file};

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("cannot read {}", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    #[error("left {} as it is", .0.display())]
    Unfit(PathBuf, #[source] SettingsError),
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("it is not valid JSON: {0}")]
    Json(String),
    #[error("it is not valid TOML: {0}")]
    Toml(String),
    #[error("{0} should be {1}")]
    Shape(String, &'static str),
    #[error("{0} appears twice; merge the two")]
    Repeated(String),
    #[error("the path {0:?} cannot be written in a command")]
    Unquotable(String),
}

#[derive(Debug, Clone, Default)]
pub struct Draft {
    /// In the order of their first edit.
    pub changes: Vec<Change>,
    /// What the user should know about what was left out.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    /// Sayso's part of the file, in a few words.
    pub what: &'static str,
    /// `None` stands for no file.
    pub text: Option<String>,
}

impl Draft {
    /// The file as it would be if the draft were saved.
    pub fn read(&self, path: &Path) -> Result<Option<String>, InstallError> {
        if let Some(change) = self.changes.iter().find(|change| change.path == path) {
            return Ok(change.text.clone());
        }
        match crate::text_file::read(path, crate::text_file::SETTINGS_MEBIBYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            text => text.map(Some).map_err(|error| InstallError::Unreadable(path.into(), error)),
        }
    }

    /// A JSON or TOML file's content. It is null if there is no file.
    pub fn value(&self, path: &Path) -> Result<Value, InstallError> {
        let Some(text) = self.read(path)? else { return Ok(Value::Null) };
        let is_toml = path.extension().is_some_and(|extension| extension == "toml");
        let value = if is_toml { toml_file::value(&text) } else { hook_table::value(&text) };
        value.map_err(|why| InstallError::Unfit(path.into(), why))
    }

    /// Every hook in a file, whoever put it there.
    pub fn handlers(&self, path: &Path) -> Result<Vec<Handler>, InstallError> {
        Ok(hook_table::handlers(&self.value(path)?))
    }

    pub(crate) fn edit(
        &mut self,
        path: &Path,
        what: &'static str,
        change: impl FnOnce(Option<&str>) -> Result<Option<String>, SettingsError>,
    ) -> Result<(), InstallError> {
        let text =
            change(self.read(path)?.as_deref()).map_err(|why| InstallError::Unfit(path.into(), why))?;
        match self.changes.iter_mut().find(|change| change.path == path) {
            Some(change) => change.text = text,
            None => self.changes.push(Change { path: path.into(), what, text }),
        }
        Ok(())
    }

    pub(crate) fn add_hooks(
        &mut self,
        path: &Path,
        handlers: impl FnOnce() -> Result<Vec<(&'static str, Value)>, SettingsError>,
    ) -> Result<(), InstallError> {
        self.edit(path, "hooks", |text| hook_table::add(text.unwrap_or("{}\n"), &handlers()?).map(Some))
    }

    pub(crate) fn remove_hooks(&mut self, path: &Path, agent: &str) -> Result<(), InstallError> {
        self.edit(path, "hooks", |text| text.map(|text| hook_table::remove(text, agent)).transpose())
    }
}

impl InstallError {
    /// Why the file cannot be used, without its name.
    pub fn cause(&self) -> String {
        match self {
            Self::Unreadable(_, why) => why.to_string(),
            Self::Unfit(_, why) => why.to_string(),
        }
    }
}
