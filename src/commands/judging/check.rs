//! `sayso check`: the hook's judgement of a call that is never made.

use std::env;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::{ArgGroup, Args};
use sayso_engine::{Action, Call, Judged, Outcome, Risk};
use sayso_gate::rulebook::Rulebook;
use sayso_gate::{disk, surroundings};
use sayso_protocol::paths::Paths;
use serde::Serialize;
use serde_json::{Value, json};

use super::explain::explain;
use crate::terminal;

const MAX_STDIN_MEBIBYTES: u64 = 16;

#[derive(Args)]
#[command(group(ArgGroup::new("call").args(["command", "read", "write", "fetch", "mcp"])))]
pub struct Check {
    /// The shell command, in quotes. Without one, it is read from standard input
    command: Vec<String>,
    /// Check the reading of a file
    #[arg(long, value_name = "PATH")]
    read: Option<String>,
    /// Check the writing of a file
    #[arg(long, value_name = "PATH")]
    write: Option<String>,
    /// Check the fetching of an address
    #[arg(long, value_name = "URL")]
    fetch: Option<String>,
    /// Check a call of an MCP server's tool
    #[arg(long, num_args = 2, value_names = ["SERVER", "TOOL"], action = clap::ArgAction::Set)]
    mcp: Vec<String>,
    /// The MCP tool's arguments, as a JSON object
    #[arg(long, value_name = "JSON", requires = "mcp", conflicts_with_all = ["command", "read", "write", "fetch"])]
    input: Option<String>,
    /// The agent that makes the call
    #[arg(long, default_value = "claude", value_parser = crate::commands::agent_name)]
    agent: String,
    /// The agent's name for the tool, if it is not Claude Code's
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// The folder that the agent works in, if not this one
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    outcome: Outcome,
    risk: Risk,
    effects: Vec<ReportedEffect<'a>>,
    problems: &'a [String],
}

#[derive(Serialize)]
struct ReportedEffect<'a> {
    #[serde(flatten)]
    judged: &'a Judged,
    risk: Risk,
}

impl Check {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let call = self.call()?;
        let temp = env::var_os("TMPDIR").map(PathBuf::from);
        let rulebook = match super::which::named_space(paths)? {
            Some(space) => Rulebook::in_space(paths, space),
            None => Rulebook::open(paths),
        };
        let around = surroundings::pin(paths, &call.cwd, temp.as_deref());
        let verdict = rulebook.judge(&call, &around);
        match rulebook.governing(call.server(), around.project.as_deref()) {
            Some(space) if space.settings.approvals => {
                super::warn(&[format!(
                    "By version {} of the policy of the space {}.",
                    space.version, space.name
                )]);
            }
            Some(space) => super::warn(&[format!(
                "Approvals are off in the space {}, so this call is left to the agent's own prompts.",
                space.name
            )]),
            None if rulebook.is_shared() => {}
            None => crate::enrolment::note_own_file(paths),
        }
        let problems = rulebook.state().1;
        super::warn(&problems);
        if self.json {
            let effects =
                verdict.effects.iter().map(|judged| ReportedEffect { judged, risk: judged.effect.risk() });
            let (outcome, risk) = (verdict.outcome, verdict.risk);
            terminal::json_line(&Report { outcome, risk, effects: effects.collect(), problems: &problems })?;
        } else {
            explain(&mut terminal::out(), &call, &verdict)?;
        }
        Ok(())
    }

    fn call(&self) -> anyhow::Result<Call> {
        let cwd = std::path::absolute(self.cwd.as_deref().unwrap_or(".".as_ref()))
            .context("cannot find this folder")?;
        ensure!(cwd.is_dir(), "{} is not a folder", cwd.display());
        let (tool, input, action) = if let Some(path) = self.read.clone() {
            ("Read".into(), json!({ "file_path": path }), Action::Read { path })
        } else if let Some(path) = self.write.clone() {
            (
                "Write".into(),
                json!({ "file_path": path, "content": "" }),
                Action::Write { path, content: String::new() },
            )
        } else if let Some(url) = self.fetch.clone() {
            ("WebFetch".into(), json!({ "url": url }), Action::Fetch { url })
        } else if let [server, tool] = self.mcp.as_slice() {
            let input: Value =
                serde_json::from_str(self.input.as_deref().unwrap_or("{}")).context("--input is not JSON")?;
            ensure!(input.is_object(), "--input must be a JSON object, such as '{{\"to\": \"me\"}}'");
            (
                format!("mcp__{server}__{tool}"),
                input,
                Action::Mcp { server: server.clone(), tool: tool.clone() },
            )
        } else {
            let command = self.shell_command()?;
            ("Bash".into(), json!({ "command": command }), Action::Shell { command, unsandboxed: false })
        };
        let tool = self.tool.clone().unwrap_or(tool);
        Ok(Call { agent: self.agent.clone(), tool, cwd: disk::resolve(&cwd), action, input })
    }

    fn shell_command(&self) -> anyhow::Result<String> {
        match self.command.as_slice() {
            [] if io::stdin().is_terminal() => bail!("give a command: sayso check -- 'git push'"),
            [] => read_stdin(),
            [only] if only == "-" => read_stdin(),
            [only] => Ok(only.clone()),
            // The user's shell has taken the quotes off these.
            words => Ok(shlex::try_join(words.iter().map(String::as_str))?),
        }
    }
}

fn read_stdin() -> anyhow::Result<String> {
    let (mut command, most) = (String::new(), MAX_STDIN_MEBIBYTES << 20);
    let size = io::stdin().take(most + 1).read_to_string(&mut command).context("cannot read the command")?;
    ensure!(size as u64 <= most, "the command is larger than {MAX_STDIN_MEBIBYTES} MiB");
    ensure!(size > 0, "give a command: sayso check -- 'git push'");
    Ok(command.strip_suffix('\n').unwrap_or(&command).to_owned())
}
