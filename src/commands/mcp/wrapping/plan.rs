//! What wrapping or unwrapping would make of one file.

use anyhow::{Context, ensure};
use sayso_protocol::paths::Paths;
use serde::Serialize;
use serde_json::Value;

use super::clients::{Client, ServerFile};
use super::entry::{self, Entry, Launch};
use super::patch;
use crate::user_file::UserFile;

const PART: &str = "MCP relays";

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Wrap(&'a Launch),
    Unwrap,
    /// Only finds out what is not wrapped.
    Pass(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Wrapped,
    Unwrapped,
    AlreadyWrapped,
    Left,
}

/// What becomes of one server.
pub struct Step {
    pub server: String,
    /// The project, for a server that Claude Code keeps for one.
    pub project: Option<String>,
    pub fate: Fate,
    pub why: Option<String>,
    pub entry: Entry,
}

pub struct Plan {
    pub file: ServerFile,
    pub steps: Vec<Step>,
    source: UserFile,
    text: String,
    /// The file with no relay in it.
    plain: Option<String>,
    holds_relay: bool,
}

impl Plan {
    /// `None` if there is no such file. With no `servers` named, the task is for all.
    pub fn new(
        paths: &Paths,
        file: &ServerFile,
        task: Task,
        servers: &[String],
    ) -> anyhow::Result<Option<Self>> {
        if !file.path.exists() {
            return Ok(None);
        }
        let source = UserFile::read(paths, &file.path, PART)?;
        let Some(before) = &source.text else { return Ok(None) };
        // A fault in a file that holds no relay must not stop an uninstall.
        if matches!(task, Task::Unwrap) && !before.contains("sayso") {
            return Ok(None);
        }
        let left = || format!("left {} as it is", file.path.display());
        let (text, steps) = rewrite(file.client, before, task, servers).with_context(left)?;
        let (bare, remaining) = rewrite(file.client, &text, Task::Unwrap, &[]).with_context(left)?;
        // Unwrapping what has just been wrapped would not give every byte back.
        let plain = source.without_part(|before| match remaining.is_empty() {
            true => Ok(Some(bare)),
            false => Ok(Some(rewrite(file.client, before, Task::Unwrap, &[]).with_context(left)?.0)),
        })?;
        let plan =
            Self { file: file.clone(), steps, text, plain, holds_relay: !remaining.is_empty(), source };
        if plan.changes_file() {
            plan.source.check_writable()?;
        }
        Ok(Some(plan))
    }

    pub fn changes_file(&self) -> bool {
        self.source.text.as_ref() != Some(&self.text)
    }

    pub fn holds_relay(&self) -> bool {
        self.holds_relay
    }

    pub fn save(self) -> anyhow::Result<()> {
        match self.holds_relay {
            true => self.source.put_in(self.plain, &self.text),
            false => self.source.take_out(self.plain),
        }
    }
}

fn rewrite(
    client: Client,
    text: &str,
    task: Task,
    servers: &[String],
) -> anyhow::Result<(String, Vec<Step>)> {
    let old = patch::read(client, text)?;
    let (mut new, mut steps) = (old.clone(), Vec::new());
    for (project, table) in tables(client, &mut new)? {
        for (name, entry) in table {
            let is_chosen =
                servers.is_empty() || servers.iter().any(|server| server.eq_ignore_ascii_case(name));
            let Some(entry) = entry.as_object_mut().filter(|_| is_chosen) else { continue };
            let (fate, changed) = match (task, entry::is_wrapped(entry)) {
                (Task::Wrap(launch), _) => {
                    (Fate::Wrapped, entry::wrap(client, name, entry, launch).map(|entry| (entry, None)))
                }
                (Task::Unwrap, true) => (Fate::Unwrapped, entry::unwrap(client, entry)),
                (Task::Unwrap, false) => continue,
                (Task::Pass(_), true) => (Fate::AlreadyWrapped, Ok((entry.clone(), None))),
                (Task::Pass(why), false) => (Fate::Left, Err(why.to_owned())),
            };
            let (fate, why) = match changed {
                Ok((changed, _)) if changed == *entry => (Fate::AlreadyWrapped, None),
                Ok((changed, note)) => {
                    *entry = changed;
                    (fate, note)
                }
                Err(why) => (Fate::Left, Some(why)),
            };
            steps.push(Step {
                server: name.clone(),
                project: project.clone(),
                fate,
                why,
                entry: entry.clone(),
            });
        }
    }
    Ok((patch::apply(client, text, &old, &new)?, steps))
}

/// Each table of servers, with the project that it is for.
fn tables(client: Client, settings: &mut Value) -> anyhow::Result<Vec<(Option<String>, &mut Entry)>> {
    ensure!(settings.is_object() || settings.is_null(), "it should hold an object");
    let mut tables = Vec::new();
    for (key, value) in settings.as_object_mut().into_iter().flatten() {
        if client.tables().contains(&key.as_str()) && !value.is_null() {
            tables.push((
                None,
                value.as_object_mut().with_context(|| format!("`{key}` should be a table of servers"))?,
            ));
        } else if client == Client::Claude && key == "projects" {
            let projects = value.as_object_mut().into_iter().flatten();
            tables.extend(projects.filter_map(|(path, own)| {
                Some((Some(path.clone()), own.get_mut("mcpServers")?.as_object_mut()?))
            }));
        }
    }
    Ok(tables)
}
