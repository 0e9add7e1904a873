//! `sayso mode`.

use std::io::Write;

use clap::Args;
use sayso_engine::Mode;
use sayso_engine::mcp::server_key;
use sayso_engine::policy::Document;
use sayso_engine::policy::edit::{self, Change};
use sayso_gate::rulebook::Rulebook;
use sayso_gate::rulebook::editing::{self, Draft};
use sayso_protocol::paths::Paths;
use serde_json::json;

use super::which::{SpacePolicy, Which};
use crate::terminal::{self, BOLD, visible};

#[derive(Args)]
pub struct ShowOrSet {
    /// strict, safe, normal or open
    mode: Option<Mode>,
    /// Set the mode of this MCP server alone
    #[arg(long, value_name = "NAME", requires = "mode", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    server: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl ShowOrSet {
    fn in_space(&self, space: &SpacePolicy) -> anyhow::Result<Document> {
        let current = space.document()?;
        let Some(mode) = self.mode else { return Ok(current) };
        space.change(&match self.server.clone() {
            None => Change::Mode { old: current.mode, mode },
            Some(server) => {
                let old = current.servers.iter().find(|(name, _)| server_key(name) == server_key(&server));
                Change::ServerMode { old: old.map(|(_, own)| own.mode), server, mode: Some(mode) }
            }
        })?;
        space.document()
    }

    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let ((mode, problems), servers) = if let Some(space) = self.which.space(paths)? {
            let document = self.in_space(&space)?;
            ((document.mode.unwrap_or(Mode::Normal), Vec::new()), document.servers)
        } else {
            if let Some(mode) = self.mode {
                Draft::begin(paths)?.save(|text| edit::set_mode(text, self.server.as_deref(), mode))?;
            }
            // A file that does not load is among the problems.
            let servers = editing::document(paths).map(|document| document.servers).unwrap_or_default();
            (Rulebook::open(paths).state(), servers)
        };
        super::warn(&problems);
        if self.json {
            return Ok(terminal::json_line(
                &json!({ "mode": mode, "servers": servers, "problems": problems }),
            )?);
        }
        let mut out = terminal::out();
        writeln!(out, "{BOLD}{}{BOLD:#}: {}", mode.name(), meaning(mode))?;
        for (name, server) in servers.iter().filter(|_| mode != Mode::Strict) {
            writeln!(out, "{BOLD}{}{BOLD:#} for the MCP server {}", server.mode.name(), visible(name))?;
        }
        Ok(())
    }
}

fn meaning(mode: Mode) -> &'static str {
    match mode {
        Mode::Strict => "everything asks, and allow rules are suspended",
        Mode::Safe => "reading passes, and what a rule allows",
        Mode::Normal => "reading and routine work pass, and what a rule allows",
        Mode::Open => "everything passes but what is critical or stopped by a rule",
    }
}
