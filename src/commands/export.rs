//! `sayso export`. It only prints, so the shell's redirection is all that an agent could write with.

use std::io::{self, BufRead, BufReader, IsTerminal, Write};

use anyhow::Context;
use clap::Args;
use sayso_protocol::paths::Paths;

use crate::client::{self, Client};
use crate::terminal::visible;

const STATES: [&str; 6] = ["pending", "approved", "denied", "expired", "withdrawn", "answered-at-terminal"];

#[derive(Args)]
pub struct Export {
    /// JSON Lines, or CSV for a spreadsheet
    #[arg(long, default_value = "jsonl", value_parser = ["jsonl", "csv"])]
    format: String,
    /// Only calls with this text in the command, path, tool or folder
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
    /// Only calls with this verdict
    #[arg(long, value_parser = ["allow", "ask", "deny"])]
    outcome: Option<String>,
    /// Only calls of this risk
    #[arg(long, value_parser = ["read", "routine", "sensitive", "critical"])]
    risk: Option<String>,
    /// Only calls whose request stands like this
    #[arg(long, value_parser = STATES)]
    state: Option<String>,
    /// Only the calls of this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only the latest N
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<u32>,
    /// In place of calls, a space's changes of policy, settings, members, devices and gates
    #[arg(long, conflicts_with_all = ["search", "outcome", "risk", "state", "session", "limit"])]
    changes: bool,
}

impl Export {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let query = client::query([
            ("format", Some(self.format)),
            ("search", self.search),
            ("outcome", self.outcome),
            ("risk", self.risk),
            ("state", self.state),
            ("session", self.session),
            ("limit", self.limit.map(|limit| limit.to_string())),
        ]);
        let what = if self.changes { "changes" } else { "record" };
        let mut file = BufReader::new(Client::connect(paths)?.download(&format!("{what}/export?{query}"))?);
        let mut out = io::stdout().lock();
        let printed = if out.is_terminal() {
            // A file gets an agent's text as it is, which a terminal would obey.
            file.lines()
                .try_for_each(|line| writeln!(out, "{}", visible(line?.trim_start_matches('\u{feff}'))))
        } else {
            io::copy(&mut file, &mut out).and_then(|_| out.flush())
        };
        printed.context("the export is incomplete")
    }
}
