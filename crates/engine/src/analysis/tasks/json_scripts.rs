//! The scripts of `composer.json` and the tasks of `deno.json`.

use serde_json::Value;

use super::{Recipe, with_arguments};
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::past_dashes;
use crate::wildcard::listed;

/// A string, or those in a list.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

fn composer_script(text: &str, name: &str) -> Option<Recipe> {
    let package: Value = serde_json::from_str(text).ok()?;
    let mut recipe = Recipe::default();
    for line in strings(package["scripts"].get(name)?) {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        match line.strip_prefix('@') {
            Some(command) if listed("@php @composer", first) => recipe.commands.push(with_arguments(command)),
            Some(_) if first == "@putenv" => recipe.commands.push(line.replacen(first, "export", 1)),
            Some(_) => {
                recipe.commands.push(with_arguments(&format!("composer run {} -- {rest}", &first[1..])))
            }
            // A method of a PHP class reads as an unknown program, which only a routine name lets pass.
            None => recipe.commands.push(with_arguments(line)),
        }
    }
    Some(recipe)
}

fn deno_task(text: &str, name: &str) -> Option<Recipe> {
    let config: Value = serde_json::from_str(text).ok()?;
    let task = config["tasks"].get(name)?;
    Some(Recipe {
        commands: strings(task.get("command").unwrap_or(task)).into_iter().map(with_arguments).collect(),
        needs: strings(&task["dependencies"]).into_iter().map(str::to_owned).collect(),
        folder: None,
    })
}

impl Walk<'_> {
    pub(in crate::analysis) fn composer(&mut self, call: &Invocation) {
        self.run_json_script(call, "composer.json", composer_script);
    }

    pub(in crate::analysis) fn deno(&mut self, call: &Invocation) {
        self.run_json_script(call, "deno.json", deno_task);
    }

    fn run_json_script(
        &mut self,
        call: &Invocation,
        file_name: &str,
        find: fn(&str, &str) -> Option<Recipe>,
    ) {
        if let Some((name, arguments)) = call.operands.split_first() {
            let file = self.task_file(&[file_name], true);
            self.run_target(file.as_ref(), name, past_dashes(arguments), &find);
        }
    }
}
