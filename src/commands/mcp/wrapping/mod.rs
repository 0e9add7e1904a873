//! `sayso mcp wrap` and `sayso mcp unwrap`.

mod clients;
mod entry;
mod patch;
mod plan;
mod remote;
mod report;

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use sayso_gate::{disk, files, surroundings};
use sayso_protocol::paths::Paths;

use self::clients::{Client, ServerFile};
use self::entry::Launch;
use self::plan::{Fate, Plan, Task};
use crate::commands::Format;
use crate::config::{Config, USUAL_DEADLINE};
use crate::dialogue::confirm;
use crate::{client, terminal};

const SHARED: &str = "other people may use this file; pass --project to wrap it for all of them";

#[derive(Args)]
pub struct Choice {
    /// Only these clients
    #[arg(ignore_case = true)]
    clients: Vec<Client>,
    /// Only the server of this name; may be repeated
    #[arg(long = "server", value_name = "NAME")]
    servers: Vec<String>,
    /// Also the files of this project [default: the one that you are in]
    #[arg(long, value_name = "FOLDER")]
    project: Option<Option<PathBuf>>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask before changing the files
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Args)]
pub struct Wrap {
    #[command(flatten)]
    choice: Choice,
    /// Write this machine's paths into the project's files too, in place of a plain `sayso`
    #[arg(long, requires = "project")]
    absolute: bool,
    /// Also wrap remote servers that have no token: they need no sign-in
    #[arg(long)]
    anonymous: bool,
}

impl Wrap {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let deadline = Config::saved(paths)?.deadline.unwrap_or(USUAL_DEADLINE);
        let text = |path: &Path| {
            path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", path.display()))
        };
        let portable = Launch { program: "sayso".into(), data: None, deadline, is_anonymous: self.anonymous };
        let own = Launch {
            program: text(&env::current_exe()?.canonicalize()?)?,
            data: Some(text(&paths.data)?),
            ..portable
        };
        let task = |file: &ServerFile| match file.is_shared {
            true if self.choice.project.is_none() => Task::Pass(SHARED),
            true if !self.absolute => Task::Wrap(&portable),
            _ => Task::Wrap(&own),
        };
        let next = match client::probe(paths) {
            Ok(_) => "Restart those clients. Then mark their tools with `sayso mcp review`, or in the app.",
            Err(_) => {
                "Run `sayso start`, and restart those clients. While Sayso is not running, their tool calls are denied."
            }
        };
        self.choice.carry_out(paths, Vec::new(), task, ["No MCP servers were found.", next])
    }
}

/// Takes the relay out of every file that it was put into, and out of the user's and this project's.
pub fn unwrap_all(paths: &Paths, yes: bool) -> anyhow::Result<()> {
    Choice { yes, ..Choice::of(Vec::new()) }.take_out(paths)
}

/// The names of an agent's wrapped servers, as far as its files can be read.
pub fn wrapped_servers(paths: &Paths, agent: &str) -> Vec<String> {
    let Ok(client) = Client::from_str(agent, true) else { return Vec::new() };
    let files = Choice::of(vec![client]).files(paths, wrapped_files(paths)).unwrap_or_default();
    let plans = files.iter().filter_map(|file| Plan::new(paths, file, Task::Unwrap, &[]).ok()?);
    plans.flat_map(|plan| plan.steps).map(|step| step.server).collect()
}

impl Choice {
    fn of(clients: Vec<Client>) -> Self {
        let format = Format { json: false };
        Self { clients, servers: Vec::new(), project: None, dry_run: false, yes: false, format }
    }

    pub fn take_out(self, paths: &Paths) -> anyhow::Result<()> {
        let words = ["No MCP server is wrapped.", "Restart those clients."];
        self.carry_out(paths, wrapped_files(paths), |_| Task::Unwrap, words)
    }

    /// A file that cannot be changed is reported, and stops none of the others.
    fn carry_out<'a>(
        &self,
        paths: &Paths,
        further: Vec<ServerFile>,
        task: impl Fn(&ServerFile) -> Task<'a>,
        [nothing, next]: [&str; 2],
    ) -> anyhow::Result<()> {
        let (mut plans, mut problems) = (Vec::new(), Vec::new());
        for file in self.files(paths, further)? {
            match Plan::new(paths, &file, task(&file), &self.servers) {
                Ok(plan) => plans.extend(plan.filter(|plan| !plan.steps.is_empty())),
                Err(problem) => problems.push(format!("{problem:#}")),
            }
        }
        let steps = || plans.iter().flat_map(|plan| &plan.steps);
        let missing =
            self.servers.iter().filter(|name| !steps().any(|step| step.server.eq_ignore_ascii_case(name)));
        problems.extend(missing.map(|name| format!("found no server named {name} to change")));
        let count = steps().filter(|step| matches!(step.fate, Fate::Wrapped | Fate::Unwrapped)).count();
        let tell = |text: &str| if self.format.json { Ok(()) } else { writeln!(terminal::out(), "{text}") };
        if plans.is_empty() && problems.is_empty() {
            tell(nothing)?;
        }
        plans.iter().filter(|_| !self.format.json).try_for_each(report::print)?;
        let writes = count > 0 && !self.dry_run;
        if writes {
            confirm(self.yes, "Change these entries? Everything else in their files stays as it is.")?;
        }
        let mut has_written = false;
        for plan in plans {
            let [done, undone] = [true, false].map(|is_written| report::json(&plan, is_written));
            let saved = (writes && plan.changes_file()).then(|| save(paths, plan));
            let is_written = matches!(saved, Some(Ok(())));
            has_written |= is_written;
            problems.extend(saved.and_then(Result::err).map(|problem| format!("{problem:#}")));
            let lines = if is_written { done } else { undone };
            lines.iter().filter(|_| self.format.json).try_for_each(terminal::json_line)?;
        }
        if has_written {
            tell(&format!("Done. {next}"))?;
        }
        if !problems.is_empty() {
            bail!(problems.join("\n"));
        }
        Ok(())
    }

    /// Each file once, though links or a project in the home folder may give it several names.
    fn files(&self, paths: &Paths, further: Vec<ServerFile>) -> anyhow::Result<Vec<ServerFile>> {
        let projects = match self.project.clone().flatten() {
            Some(folder) => {
                ensure!(folder.is_dir(), "{} is not a folder", folder.display());
                vec![std::path::absolute(folder)?]
            }
            None => {
                let here = env::current_dir().context("cannot find this folder")?;
                surroundings::pin(paths, &here, None).project.into_iter().chain([here]).collect()
            }
        };
        let clients = Client::value_variants().iter();
        let own = clients.clone().flat_map(|client| client.user_files(&paths.home));
        let shared = projects
            .iter()
            .flat_map(|project| clients.clone().filter_map(|client| client.project_file(project)));
        let mut seen = HashSet::new();
        let files = own
            .chain(shared)
            .chain(further)
            .filter(|file| self.clients.is_empty() || self.clients.contains(&file.client));
        Ok(files.filter(|file| seen.insert(disk::resolve(&file.path))).collect())
    }
}

fn list_of_files(paths: &Paths) -> PathBuf {
    paths.receipts().join("mcp-files.json")
}

/// These may be in other projects, or where a variable that is no longer set had moved them.
fn wrapped_files(paths: &Paths) -> Vec<ServerFile> {
    files::read_json(&list_of_files(paths)).unwrap_or_default()
}

fn save(paths: &Paths, plan: Plan) -> anyhow::Result<()> {
    let mut listed = wrapped_files(paths);
    listed.retain(|file| *file != plan.file);
    listed.extend(plan.holds_relay().then(|| plan.file.clone()));
    plan.save()?;
    if listed.is_empty() {
        fs::remove_file(list_of_files(paths)).ok();
        return Ok(());
    }
    Ok(files::replace(&list_of_files(paths), &serde_json::to_string(&listed)?)?)
}
