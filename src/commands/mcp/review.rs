//! `sayso mcp tools`, `sayso mcp review` and `sayso mcp forget`.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, bail, ensure};
use clap::Args;
use sayso_engine::mcp::{Mark, server_key, tool_key};
use sayso_protocol::paths::Paths;
use sayso_protocol::tools::{McpServer, McpTool, NewMark, NewReview};
use serde_json::json;

use crate::card;
use crate::client::Client;
use crate::commands::Format;
use crate::terminal::{self, BOLD, CAUTION, DIM, visible};

const SUMMARY_CHARACTERS: usize = 60;

#[derive(Args)]
pub struct Tools {
    /// Only this server's tools
    server: Option<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Args)]
pub struct Review {
    server: String,
    /// The mark is read, sql, routine, sensitive, critical or none. Without any, each tool is put to you
    #[arg(value_name = "TOOL=MARK", value_parser = marking)]
    marks: Vec<(String, Option<Mark>)>,
    /// Also give each unreviewed tool its suggestion, which rests on the server's own claims
    #[arg(long)]
    suggested: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Args)]
pub struct Forget {
    server: String,
}

fn marking(text: &str) -> Result<(String, Option<Mark>), String> {
    let (tool, mark) = text.rsplit_once('=').ok_or("write it like `list_tables=read`")?;
    Ok((tool.to_owned(), if mark.eq_ignore_ascii_case("none") { None } else { Some(mark.parse()?) }))
}

fn named(servers: Vec<McpServer>, name: &str) -> Option<McpServer> {
    servers.into_iter().find(|server| server_key(&server.name) == server_key(name))
}

fn unknown(server: &str) -> String {
    format!(
        "no tools of {} are known yet; use the server once, wrapped or under an agent's hooks",
        visible(server)
    )
}

fn is_changed(tool: &McpTool) -> bool {
    tool.about.as_ref().is_some_and(|about| about.change.is_some())
}

fn new_mark(tool: &McpTool, mark: Option<Mark>) -> NewMark {
    NewMark {
        name: tool.name.clone(),
        mark,
        definition: tool.about.as_ref().map(|about| about.definition.clone()),
    }
}

impl Tools {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let mut servers: Vec<McpServer> = Client::connect(paths)?.get("servers")?;
        if let Some(name) = &self.server {
            servers = vec![named(servers, name).with_context(|| unknown(name))?];
        }
        if servers.is_empty() && !self.format.json {
            writeln!(
                terminal::out(),
                "No MCP tools have been seen yet. `sayso mcp wrap` puts the gate before them."
            )?;
        }
        servers.iter().try_for_each(|server| print(server, self.format))
    }
}

impl Review {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let known = named(client.get("servers")?, &self.server);
        let tools = if self.marks.is_empty() && !self.suggested {
            interview(known.as_ref().with_context(|| unknown(&self.server))?)?
        } else {
            ensure!(known.is_some() || !self.marks.is_empty(), unknown(&self.server));
            self.given(known.as_ref().map_or(&[], |server| &server.tools))?
        };
        let server = known.map_or(self.server, |server| server.name);
        let saved = client.post("reviews", &NewReview { server: server.clone(), tools })?;
        named(saved, &server).map_or(Ok(()), |server| print(&server, self.format))
    }

    /// A later mark for the same tool wins.
    fn given(&self, tools: &[McpTool]) -> anyhow::Result<Vec<NewMark>> {
        let fresh = tools.iter().filter(|tool| self.suggested && tool.mark.is_none() && !is_changed(tool));
        let mut marks: Vec<_> =
            fresh.filter_map(|tool| Some(new_mark(tool, Some(tool.suggestion?)))).collect();
        for (name, mark) in &self.marks {
            marks.push(match tools.iter().find(|tool| tool_key(&tool.name) == tool_key(name)) {
                Some(tool) => new_mark(tool, *mark),
                // Only a relay sees the whole list.
                None if tools.iter().any(|tool| tool.about.is_some()) => {
                    bail!("{} lists no tool {}; see `sayso mcp tools`", visible(&self.server), visible(name))
                }
                None => NewMark { name: name.clone(), mark: *mark, definition: None },
            });
        }
        Ok(marks)
    }
}

impl Forget {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let escaped: String = self.server.bytes().map(|byte| format!("%{byte:02x}")).collect();
        Client::connect(paths)?.delete(&format!("servers/{escaped}"))?;
        Ok(writeln!(terminal::out(), "Forgot the tools of {}, and their marks.", visible(&self.server))?)
    }
}

fn interview(server: &McpServer) -> anyhow::Result<Vec<NewMark>> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask in; give marks, as in `list_tables=read`"
    );
    let (mut out, mut marks) = (terminal::out(), Vec::new());
    for tool in server.tools.iter().filter(|tool| tool.mark.is_none() || is_changed(tool)) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}", visible(&tool.name), standing(tool))?;
        for line in tool
            .about
            .iter()
            .flat_map(|about| [card::tool::description(about), card::tool::change(about)].concat())
        {
            writeln!(out, "  {line}")?;
        }
        loop {
            write!(out, "read, sql, routine, sensitive or critical? Enter skips it: ")?;
            out.flush()?;
            let mut answer = String::new();
            ensure!(io::stdin().read_line(&mut answer)? > 0, "nothing was changed");
            match answer.trim().parse() {
                Ok(mark) => marks.push(new_mark(tool, Some(mark))),
                Err(_) if answer.trim().is_empty() => {}
                Err(why) => {
                    writeln!(out, "{}", visible(&why))?;
                    continue;
                }
            }
            break;
        }
    }
    Ok(marks)
}

fn standing(tool: &McpTool) -> String {
    match (tool.mark, tool.suggestion) {
        (Some(mark), _) => mark.name().to_owned(),
        (None, Some(suggestion)) => format!("unreviewed ({}?)", suggestion.name()),
        (None, None) => "unreviewed".to_owned(),
    }
}

fn print(server: &McpServer, format: Format) -> anyhow::Result<()> {
    if format.json {
        for McpTool { name, mark, suggestion, about } in &server.tools {
            terminal::json_line(
                &json!({ "server": server.name, "tool": name, "mark": mark, "suggestion": suggestion, "about": about }),
            )?;
        }
        return Ok(());
    }
    let mut out = terminal::out();
    writeln!(out, "{BOLD}{}{BOLD:#}", visible(&server.name))?;
    for tool in &server.tools {
        let words = tool.about.as_ref().and_then(|about| about.description.trim().lines().next());
        let summary: String = words.unwrap_or_default().chars().take(SUMMARY_CHARACTERS).collect();
        let changed = if is_changed(tool) { "changed  " } else { "" };
        let (name, standing, summary) = (visible(&tool.name), standing(tool), visible(&summary));
        writeln!(out, "  {name:<28}  {standing:<18}  {CAUTION}{changed}{CAUTION:#}{DIM}{summary}{DIM:#}")?;
        for line in tool.about.iter().flat_map(card::tool::change) {
            writeln!(out, "    {line}")?;
        }
    }
    Ok(())
}
