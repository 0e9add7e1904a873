//! A plain list of calls, one a line: `{"session", "task", "cwd", "tool", "input"}`.
//!
//! Such lists are made to be shared, so an input may have lost everything but its command or its paths.

use std::path::{Path, PathBuf};

use sayso_engine::{Action, Call};
use serde::Deserialize;
use serde_json::Value;

use super::{Damaged, Past, PastCall, Reader, Session};
use crate::{claude, codex, gemini};

/// Where a call with no `cwd` is taken to run.
const USUAL_FOLDER: &str = "/home/dev/project";

#[derive(Deserialize)]
struct Row {
    #[serde(default)]
    session: Value,
    #[serde(default)]
    task: Value,
    agent: Option<String>,
    cwd: Option<PathBuf>,
    tool: String,
    #[serde(default)]
    input: Value,
}

#[derive(Default)]
pub struct Listed {
    session: Option<Value>,
    task: Value,
}

impl Listed {
    pub fn recognises(row: &Value) -> bool {
        row["tool"].is_string() && row["input"].is_object() && row.get("type").is_none()
    }
}

impl Reader for Listed {
    fn read(&mut self, line: &[u8], happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let Row { session, task, agent, cwd, tool, input } = super::row(line, "")?.ok_or(Damaged)?;
        let folder = Some(cwd.unwrap_or_else(|| USUAL_FOLDER.into())).filter(|cwd| cwd.is_absolute());
        let (action, cwd) = action(&tool, &input, folder.as_deref().ok_or(Damaged)?)?;
        if self.session.as_ref() != Some(&session) {
            let id = session.to_string();
            happened.push(Past::Session(Session { agent: "", id, is_subagent: false, folder, at: None }));
            self.session = Some(session);
        }
        // With no task named, each call stands alone.
        if task != self.task || task.is_null() {
            happened.push(Past::Task { at: None });
            self.task = task;
        }
        let call = Call { agent: agent.unwrap_or_else(|| claude::NAME.into()), tool, cwd, action, input };
        happened.push(Past::Call(Box::new(PastCall { id: String::new(), call, at: None, branch: None })));
        Ok(())
    }
}

/// The tool is taken for that of the first agent that knows its name.
fn action(tool: &str, input: &Value, cwd: &Path) -> Result<(Action, PathBuf), Damaged> {
    let action = match (tool, input["paths"].as_array()) {
        ("apply_patch", Some(paths)) => {
            let write = |path: &str| Action::Write { path: path.into(), content: String::new() };
            Action::all(paths.iter().filter_map(Value::as_str).map(write).collect())
        }
        ("WebFetch", _) if input.get("url").is_none() => Action::Fetch { url: String::new() },
        ("view_image", _) if input.get("path").is_none() => Action::List { path: ".".into() },
        _ => match claude::tools::action(tool, input, None)? {
            Action::Other => codex::history::action(tool, input)?,
            known => known,
        },
    };
    Ok(if action == Action::Other { gemini::tools::action(tool, input, cwd)? } else { (action, cwd.into()) })
}
