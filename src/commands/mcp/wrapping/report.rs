//! Shows a plan. An entry's variables are named and never shown, since they hold its secrets.

use std::io::{self, Write};

use sayso_engine::mask::mask;
use serde_json::{Value, json};

use super::plan::{Fate, Plan, Step};
use crate::terminal::{self, BOLD, CAUTION, DIM, GOOD, visible};

pub fn print(plan: &Plan) -> io::Result<()> {
    let mut out = terminal::out();
    let (title, path) = (plan.file.client.title(), visible(&plan.file.path.to_string_lossy()));
    writeln!(out, "{BOLD}{title}{BOLD:#}  {path}")?;
    for step in &plan.steps {
        let (style, verb) = match step.fate {
            Fate::Wrapped => (GOOD, "wrap"),
            Fate::Unwrapped => (GOOD, "unwrap"),
            Fate::AlreadyWrapped => (DIM, "wrapped"),
            Fate::Left => (CAUTION, "leave"),
        };
        let project = step.project.as_ref().map(|project| format!(" (in {project})")).unwrap_or_default();
        writeln!(out, "  {style}{verb:<8}{style:#}{}", visible(&format!("{}{project}", step.server)))?;
        for line in step.why.iter().cloned().chain(details(plan, step)) {
            writeln!(out, "          {DIM}{}{DIM:#}", visible(&line))?;
        }
    }
    Ok(())
}

pub fn json(plan: &Plan, is_written: bool) -> Vec<Value> {
    let line = |step: &Step| {
        json!({
            "client": plan.file.client,
            "file": plan.file.path.to_string_lossy(),
            "project": step.project,
            "server": step.server,
            "outcome": step.fate,
            "why": step.why,
            "command": command(step),
            "written": is_written && matches!(step.fate, Fate::Wrapped | Fate::Unwrapped),
        })
    };
    plan.steps.iter().map(line).collect()
}

fn details(plan: &Plan, step: &Step) -> Vec<String> {
    if step.fate != Fate::Wrapped {
        return Vec::new();
    }
    let timeout = plan
        .file
        .client
        .timeout()
        .and_then(|timeout| Some(format!("{} = {}", timeout.key, step.entry.get(timeout.key)?)));
    let is_remote = step.entry["args"].as_array().is_some_and(|words| !words.contains(&json!("--")));
    let moved = is_remote.then(|| "its address and headers move to `env`".to_owned());
    [command(step), moved, timeout].into_iter().flatten().collect()
}

fn command(step: &Step) -> Option<String> {
    let arguments = step.entry.get("args").and_then(Value::as_array).into_iter().flatten();
    let words = [step.entry.get("command")?].into_iter().chain(arguments).filter_map(Value::as_str);
    Some(mask(&shlex::try_join(words).ok()?).to_string())
}
