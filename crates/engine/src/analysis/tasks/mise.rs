//! Tasks in `mise.toml`, and those that are files.

use toml::{Table, Value};

use super::{Recipe, fill_templates, with_arguments};
use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::{Word, past_dashes};
use crate::wildcard::matches;

const FILES: [&str; 4] = ["mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml"];
const TASK_FOLDERS: [&str; 4] = ["mise-tasks", ".mise-tasks", ".mise/tasks", ".config/mise/tasks"];

/// A string, or those in a list.
fn strings(value: Option<&Value>) -> Vec<&str> {
    match value {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        other => other.and_then(Value::as_str).into_iter().collect(),
    }
}

fn recipe(text: &str, name: &str) -> Option<Recipe> {
    let config: Table = text.parse().ok()?;
    let tasks = config.get("tasks")?.as_table()?;
    if name.contains('*') {
        return Some(Recipe {
            needs: tasks.keys().filter(|own| matches(name, own)).cloned().collect(),
            ..Recipe::default()
        });
    }
    let by_alias = || tasks.values().find(|task| strings(task.get("alias")).contains(&name));
    let task = tasks.get(name).or_else(by_alias)?;
    let run = if task.is_table() { task.get("run").or(task.get("file")) } else { Some(task) };
    let fill =
        |text: &str| fill_templates(text, |reference| (reference == "config_root").then(|| ".".to_owned()));
    let called = run
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .flat_map(|step| strings(step.get("task").or(step.get("tasks"))));
    let needs = ["depends", "depends_post"].into_iter().flat_map(|key| strings(task.get(key))).chain(called);
    Some(Recipe {
        commands: strings(run).into_iter().map(|command| with_arguments(&fill(command))).collect(),
        needs: needs.filter_map(|need| need.split_whitespace().next()).map(str::to_owned).collect(),
        folder: task.get("dir").and_then(Value::as_str).map(fill),
    })
}

impl Walk<'_> {
    pub(in crate::analysis) fn mise(&mut self, call: &Invocation) {
        if call.operands.is_empty() {
            return self.note(Reason::Inspect);
        }
        let file = self.task_file(&FILES, true);
        let top = file.as_ref().map(|file| file.folder.clone()).or(self.cwd.clone()).unwrap_or_default();
        for words in call.operands.split(|word| word.text == ":::") {
            let Some((name, arguments)) = words.split_first() else { continue };
            let arguments = past_dashes(arguments);
            let paths = TASK_FOLDERS.iter().map(|folder| top.join(folder).join(name.text.replace(':', "/")));
            let script = paths
                .map(|path| if self.is_folder(&path) { path.join("_default") } else { path })
                .find(|path| self.exists(path));
            match script {
                Some(script) => self.run_named(&name.text, true, &script.to_string_lossy(), |walk| {
                    walk.run_program(&[&[Word::path(&script)], arguments].concat());
                }),
                None => self.run_target(file.as_ref(), name, arguments, &recipe),
            }
        }
    }
}
