//! Reads a whole transcript. A subagent's is a file of its own, whose rows name the session that started it.

use std::path::{Path, PathBuf};

use sayso_engine::Call;
use serde::Deserialize;
use serde_json::Value;

use super::{Claude, NAME, tools};
use crate::history::{Damaged, History, Past, PastCall, Reader, Recent, Session, row};
use crate::install::Installer;

/// How the result of a refused call begins, in versions that do not mark it.
const REFUSALS: [&str; 3] = ["The user doesn't want to", "Permission to use", "Permission for this"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    #[serde(rename = "type")]
    kind: String,
    message: Message,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    git_branch: Option<String>,
    timestamp: Option<String>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    tool_denial_kind: Option<Value>,
}

#[derive(Deserialize)]
struct Message {
    content: Value,
}

impl History for Claude {
    fn folders(&self, home: &Path) -> Vec<PathBuf> {
        vec![self.folder(home).join("projects")]
    }

    fn recognises(&self, row: &Value) -> bool {
        matches!(row["type"].as_str(), Some("user" | "assistant")) && row["message"].is_object()
    }

    fn reader(&self, _file: &Path) -> Box<dyn Reader> {
        Box::new(Rows::default())
    }
}

#[derive(Default)]
struct Rows {
    has_begun: bool,
    cwd: PathBuf,
    calls: Recent,
}

impl Reader for Rows {
    fn read(&mut self, line: &[u8], happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let Some(mut row) = row::<Row>(line, r#""type":"tool_use""#)? else { return Ok(()) };
        let (folder, is_subagent) =
            (row.cwd.take().filter(|cwd| cwd.is_absolute()), row.is_sidechain == Some(true));
        if !std::mem::replace(&mut self.has_begun, true) {
            let (id, at) = (row.session_id.take().unwrap_or_default(), row.timestamp.clone());
            happened.push(Past::Session(Session {
                agent: NAME,
                id,
                is_subagent,
                folder: folder.clone(),
                at,
            }));
        }
        if let Some(folder) = folder {
            self.cwd = folder;
        }
        let blocks = row.message.content.as_array_mut().map(std::mem::take).unwrap_or_default();
        let is_system_made = is_subagent || row.is_meta == Some(true) || row.is_compact_summary == Some(true);
        if row.kind == "user" && !is_system_made && !blocks.iter().any(|block| block["type"] == "tool_result")
        {
            happened.push(Past::Task { at: row.timestamp.clone() });
        }
        let taken: Vec<_> = blocks.into_iter().map(|block| self.block(block, &row, happened)).collect();
        taken.into_iter().collect()
    }
}

impl Rows {
    fn block(&mut self, mut block: Value, row: &Row, happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let is_refusal = |said: &str| REFUSALS.iter().any(|start| said.starts_with(start));
        match block["type"].as_str() {
            Some("tool_use") if !block["id"].as_str().is_some_and(|id| self.calls.has(id)) => {
                let (id, tool, input) = (text(&block["id"]), text(&block["name"]), block["input"].take());
                let action = tools::action(&tool, &input, None)?;
                let call = Call { agent: NAME.into(), tool, cwd: self.cwd.clone(), action, input };
                let branch = row.git_branch.clone().filter(|branch| !matches!(branch.as_str(), "" | "HEAD"));
                self.calls.add(id.clone());
                happened.push(Past::Call(Box::new(PastCall { id, call, at: row.timestamp.clone(), branch })));
            }
            Some("tool_result") if block["is_error"] == true => {
                let said = block["content"].as_str().or(block["content"][0]["text"].as_str());
                if row.tool_denial_kind.is_some() || said.is_some_and(is_refusal) {
                    happened.push(Past::Refused { id: text(&block["tool_use_id"]) });
                }
            }
            _ => {}
        }
        Ok(())
    }
}
