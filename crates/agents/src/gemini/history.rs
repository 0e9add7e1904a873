//! Reads a whole transcript. A message is written again whenever it changes, so a call comes several times.

use std::fs;
use std::path::{Path, PathBuf};

use sayso_engine::{Action, Call};
use serde::Deserialize;
use serde_json::Value;

use super::{Gemini, NAME, payload, tools};
use crate::history::{Damaged, History, Past, PastCall, Reader, Recent, Session, row};
use crate::install::Installer;

/// Holds the project's path, in the folder above `chats`.
const PROJECT_FILE: &str = ".project_root";
/// In the first message, this comes before a list of folders.
const WORKSPACE: &str = "**Workspace Directories:**";

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Row {
    #[serde(rename = "type")]
    role: Option<String>,
    content: Value,
    tool_calls: Vec<ToolCall>,
    timestamp: Option<String>,
    session_id: Option<String>,
    kind: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct ToolCall {
    id: String,
    name: String,
    args: Value,
    status: String,
    display_name: Option<String>,
}

impl History for Gemini {
    fn folders(&self, home: &Path) -> Vec<PathBuf> {
        let projects = self.folder(home).join("tmp").read_dir().into_iter().flatten().flatten();
        projects.map(|project| project.path().join("chats")).collect()
    }

    fn recognises(&self, row: &Value) -> bool {
        row["projectHash"].is_string() || row["type"] == "gemini"
    }

    fn reader(&self, file: &Path) -> Box<dyn Reader> {
        let file = std::path::absolute(file).unwrap_or_default();
        let mut noted = file.ancestors().skip(2).take(2).map(|folder| folder.join(PROJECT_FILE));
        let root = noted.find(|file| file.is_file()).and_then(|file| fs::read_to_string(file).ok());
        let holder =
            file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
        Box::new(Rows { root: root.as_deref().and_then(absolute), holder, ..Rows::default() })
    }
}

#[derive(Default)]
struct Rows {
    root: Option<PathBuf>,
    /// The name of the file's folder, which for a subagent is the id of its session.
    holder: String,
    id: String,
    is_subagent: bool,
    has_begun: bool,
    calls: Recent,
}

impl Reader for Rows {
    fn read(&mut self, line: &[u8], happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let Some(row) = row::<Row>(line, r#""toolCalls""#)? else { return Ok(()) };
        if let Some(id) = row.session_id {
            self.is_subagent = row.kind.as_deref() == Some("subagent");
            self.id = if self.is_subagent { self.holder.clone() } else { id };
        }
        let said = row.content.as_str().or(row.content[0]["text"].as_str());
        if row.role.is_some() && !std::mem::replace(&mut self.has_begun, true) {
            let listed =
                said.and_then(|said| said.split_once(WORKSPACE)?.1.lines().nth(1)?.trim().strip_prefix('-'));
            self.root = self.root.take().or(listed.and_then(absolute));
            let (id, folder, at) = (self.id.clone(), self.root.clone(), row.timestamp.clone());
            happened.push(Past::Session(Session {
                agent: NAME,
                id,
                is_subagent: self.is_subagent,
                folder,
                at,
            }));
        }
        if row.role.as_deref() == Some("user") && said.and_then(payload::typed).is_some() {
            happened.push(Past::Task { at: row.timestamp.clone() });
        }
        let taken: Vec<_> =
            row.tool_calls.into_iter().map(|call| self.call(call, &row.timestamp, happened)).collect();
        taken.into_iter().collect()
    }
}

impl Rows {
    fn call(&mut self, made: ToolCall, at: &Option<String>, happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let ToolCall { id, name: tool, args: input, status, display_name } = made;
        if !self.calls.has(&id) {
            self.calls.add(id.clone());
            let server =
                display_name.as_deref().and_then(|name| name.strip_suffix(" MCP Server)")?.split_once(" ("));
            let root = self.root.clone().unwrap_or_default();
            let (action, cwd) = match server {
                Some((tool, server)) => (Action::Mcp { server: server.into(), tool: tool.into() }, root),
                None => tools::action(&tool, &input, &root)?,
            };
            let call = Call { agent: NAME.into(), tool, cwd, action, input };
            happened.push(Past::Call(Box::new(PastCall {
                id: id.clone(),
                call,
                at: at.clone(),
                branch: None,
            })));
        }
        happened.extend((status == "cancelled").then_some(Past::Refused { id }));
        Ok(())
    }
}

fn absolute(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(path.trim())).filter(|path| path.is_absolute())
}
