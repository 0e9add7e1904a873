//! Reads a whole transcript.
//!
//! In code mode the model's call is a script. Its own calls are taken from the items that Codex notes as they
//! end, and from the script's text for those that left no item.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sayso_engine::{Action, Call, folded};
use serde::Deserialize;
use serde_json::{Value, json};

use super::spelled::Spelled;
use super::{Codex, NAME, tools};
use crate::history::{Damaged, History, Past, PastCall, Reader, Recent, Session, row};
use crate::install::Installer;

const SHELL_TOOLS: [&str; 5] = ["exec_command", "shell", "shell_command", "container.exec", "local_shell"];
/// A refusal is short, and a command's own output begins with a header.
const REFUSAL_BYTES: usize = 300;
const REFUSALS: [&str; 3] = ["rejected by user", "Rejected(", "blocked by PreToolUse hook"];

#[derive(Deserialize)]
struct Row {
    #[serde(rename = "type")]
    kind: String,
    timestamp: Option<String>,
    payload: Value,
}

impl History for Codex {
    fn folders(&self, home: &Path) -> Vec<PathBuf> {
        ["sessions", "archived_sessions"].map(|name| self.folder(home).join(name)).into()
    }

    fn recognises(&self, row: &Value) -> bool {
        row["payload"].is_object()
            && matches!(row["type"].as_str(), Some("session_meta" | "turn_context" | "response_item"))
    }

    fn reader(&self, _file: &Path) -> Box<dyn Reader> {
        Box::new(Rows::default())
    }
}

/// Like [`tools::action`], and also for the tools that no hook sees.
pub fn action(tool: &str, input: &Value) -> Result<Action, Damaged> {
    Ok(match tool {
        "write_stdin" => Action::Bookkeeping,
        "web_search" => Action::WebSearch { query: String::new() },
        _ => tools::action(tool, input)?,
    })
}

#[derive(Default)]
struct Rows {
    has_begun: bool,
    cwd: PathBuf,
    branch: Option<String>,
    at: Option<String>,
    /// The ids of the model's own calls, whose items say nothing new.
    calls: Recent,
    /// The latest script, less the commands that items have accounted for.
    script: Spelled,
    /// The commands that were taken from a script's text. One that runs long has its item later.
    spelled: Recent,
}

impl Reader for Rows {
    fn read(&mut self, line: &[u8], happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let Some(Row { kind, timestamp, payload }) = row(line, r#""call_id""#)? else { return Ok(()) };
        self.at = timestamp;
        if matches!(kind.as_str(), "session_meta" | "turn_context") {
            let folder = payload["cwd"].as_str().map(PathBuf::from).filter(|cwd| cwd.is_absolute());
            self.cwd = folder.unwrap_or_else(|| self.cwd.clone());
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            happened.push(Past::Session(self.session(&payload)));
        }
        match (kind.as_str(), payload["type"].as_str().unwrap_or_default()) {
            ("event_msg", "task_started" | "user_message") => {
                self.finish(happened);
                happened.push(Past::Task { at: self.at.clone() });
            }
            ("event_msg", "item_completed") => self.item(&payload["item"], happened)?,
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.finish(happened);
                let output = payload["output"].as_str().unwrap_or_default();
                let start = &output[..output.floor_char_boundary(REFUSAL_BYTES)];
                if start.lines().next().is_some_and(|line| REFUSALS.iter().any(|words| line.contains(words)))
                {
                    happened.push(Past::Refused { id: text(&payload["call_id"]) });
                }
            }
            ("response_item", kind) if kind.ends_with("_call") => {
                self.models_call(kind, &payload, happened)?
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, happened: &mut Vec<Past>) {
        for input in std::mem::take(&mut self.script.commands) {
            self.spelled.add(text(&input["cmd"]));
            happened.extend(self.shell_tool("", &input));
        }
    }
}

impl Rows {
    fn session(&mut self, meta: &Value) -> Session {
        self.branch = meta["git"]["branch"].as_str().map(str::to_owned);
        let parent = &meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"];
        let id = [&meta["session_id"], parent, &meta["id"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default();
        let is_subagent = meta["id"].as_str().is_some_and(|own| own != id);
        let folder = Some(self.cwd.clone()).filter(|cwd| cwd.is_absolute());
        Session { agent: NAME, id: id.into(), is_subagent, folder, at: self.at.clone() }
    }

    fn models_call(&mut self, kind: &str, made: &Value, happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let id = text(&made["call_id"]);
        let name = made["name"].as_str().unwrap_or(kind.trim_end_matches("_call"));
        let input = match made["arguments"].as_str() {
            Some(arguments) => serde_json::from_str(arguments).map_err(|_| Damaged)?,
            None => made.get("action").or(made.get("arguments")).unwrap_or(made).clone(),
        };
        self.calls.add(id.clone());
        match name {
            "exec" if kind == "custom_tool_call" => {
                self.finish(happened);
                self.script = Spelled::read(&text(&input["input"]));
                happened.extend(self.script.patches.iter().map(|patch| self.patch("", patch)));
            }
            "apply_patch" => happened.push(self.patch(&id, input["input"].as_str().ok_or(Damaged)?)),
            _ if SHELL_TOOLS.contains(&name) => happened.push(self.shell_tool(&id, &input)?),
            _ => {
                let namespace = made["namespace"].as_str().map(|namespace| namespace.trim_end_matches('_'));
                let tool = namespace.map_or(name.to_owned(), |namespace| format!("{namespace}__{name}"));
                happened.push(self.call(&id, &tool, action(&tool, &input)?, input, None));
            }
        }
        Ok(())
    }

    fn item(&mut self, item: &Value, happened: &mut Vec<Past>) -> Result<(), Damaged> {
        let id = text(&item["id"]);
        match item["type"].as_str().unwrap_or_default() {
            _ if self.calls.has(&id) => {}
            "CommandExecution" if item["source"] != "user_shell" => {
                let command = command(&item["command"])?;
                let written = text(&item["cwd"]);
                let folder =
                    written.strip_prefix("file://").map(|url| percent_decode_str(url).decode_utf8_lossy());
                let folder = folder.as_deref().unwrap_or(&written);
                let expected = self.script.commands.iter().position(|spelled| spelled["cmd"] == command);
                if let Some(at) = expected {
                    let input = self.script.commands.remove(at);
                    let escalates = input["sandbox_permissions"] == "require_escalated";
                    happened.push(self.shell(&id, command, Some(folder), escalates));
                } else if !self.spelled.remove(&command) {
                    happened.push(self.shell(&id, command, Some(folder), self.script.may_escalate));
                }
            }
            "FileChange" if self.script.patches.pop().is_none() => {
                let paths = item["changes"].as_object().into_iter().flat_map(|changes| changes.keys());
                let writes = paths.map(|path| Action::Write { path: path.clone(), content: String::new() });
                happened.push(self.call(&id, "apply_patch", Action::all(writes.collect()), json!({}), None));
            }
            "McpToolCall" => {
                let (server, tool) = (text(&item["server"]), text(&item["tool"]));
                let name = format!("mcp__{server}__{tool}");
                happened.push(self.call(
                    &id,
                    &name,
                    Action::Mcp { server, tool },
                    item["arguments"].clone(),
                    None,
                ));
            }
            _ => {}
        }
        happened.extend((item["status"] == "declined").then_some(Past::Refused { id }));
        Ok(())
    }

    fn shell_tool(&self, id: &str, input: &Value) -> Result<Past, Damaged> {
        let given = input.get("cmd").unwrap_or(&input["command"]);
        if let Some(patch) = given[1].as_str().filter(|_| given[0] == "apply_patch") {
            return Ok(self.patch(id, patch));
        }
        let folder = input["workdir"].as_str().or(input["working_directory"].as_str());
        let escalates = input["sandbox_permissions"] == "require_escalated"
            || input["with_escalated_permissions"] == true;
        Ok(self.shell(id, command(given)?, folder, escalates))
    }

    fn shell(&self, id: &str, command: String, folder: Option<&str>, unsandboxed: bool) -> Past {
        let input = json!({ "command": command });
        self.call(id, "Bash", Action::Shell { command, unsandboxed }, input, folder)
    }

    fn patch(&self, id: &str, patch: &str) -> Past {
        self.call(id, "apply_patch", Action::patch(patch), json!({ "command": patch }), None)
    }

    fn call(&self, id: &str, tool: &str, action: Action, input: Value, folder: Option<&str>) -> Past {
        let cwd = folded(&self.cwd, folder.unwrap_or_default());
        let call = Call { agent: NAME.into(), tool: tool.into(), cwd, action, input };
        Past::Call(Box::new(PastCall {
            id: id.into(),
            call,
            at: self.at.clone(),
            branch: self.branch.clone(),
        }))
    }
}

/// Shell text, from itself or from a list of words such as `["bash", "-lc", TEXT]`.
fn command(given: &Value) -> Result<String, Damaged> {
    let Some(words) = given.as_array() else { return given.as_str().map(str::to_owned).ok_or(Damaged) };
    match words.iter().map(Value::as_str).collect::<Option<Vec<_>>>().ok_or(Damaged)?[..] {
        [shell, "-c" | "-lc", text] if shell.ends_with("sh") => Ok(text.into()),
        ref words => shlex::try_join(words.iter().copied()).map_err(|_| Damaged),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
