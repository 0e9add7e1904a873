//! What each of Gemini CLI's tools asks for.

use std::path::{Path, PathBuf};

use sayso_engine::{Action, folded};
use serde_json::Value;

use super::paths::readings;
use crate::UnreadablePayload;
use crate::event::MAX_TARGETS;
use crate::payload::Arguments;

/// Tools that touch nothing but the agent's own state. A subagent's calls are gated one by one.
const BOOKKEEPING: [&str; 16] = [
    "activate_skill",
    "complete_task",
    "enter_plan_mode",
    "get_internal_docs",
    "invoke_agent",
    "list_background_processes",
    "list_mcp_resources",
    "read_background_output",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "write_todos",
];

/// As many as Gemini takes off.
const MAX_WRAPPERS: usize = 5;

/// Also returns the folder that the call works in. `root` is the one that Gemini was started in.
pub fn action(tool: &str, input: &Value, root: &Path) -> Result<(Action, PathBuf), UnreadablePayload> {
    let arguments = Arguments(input);
    let each_reading = |path: String, action: &dyn Fn(String) -> Action| {
        Action::all(readings(&path, root).into_iter().map(action).collect())
    };
    let file = || arguments.required("file_path");
    let action = match tool {
        "run_shell_command" => {
            let command = arguments.required("command")?;
            let unsandboxed = !input["additional_permissions"].is_null();
            let action = Action::Shell { command: unwrapped(&command).unwrap_or(command), unsandboxed };
            return Ok((action, folded(root, &arguments.folder("dir_path")?)));
        }
        "read_file" => each_reading(file()?, &|path| Action::Read { path }),
        "read_many_files" => many_files(input, root)?,
        "list_directory" | "glob" => Action::List { path: arguments.folder("dir_path")? },
        "grep_search" | "search_file_content" => {
            let (pattern, glob) = (arguments.or_empty("pattern")?, arguments.optional("include_pattern")?);
            each_reading(arguments.folder("dir_path")?, &|path| Action::Search {
                pattern: if input["fixed_strings"] == true {
                    regex::escape(&pattern)
                } else {
                    pattern.clone()
                },
                path,
                glob: glob.clone(),
                prints_lines: input["names_only"] != true,
                reads_ignored: input["no_ignore"] == true,
            })
        }
        "write_file" => {
            let content = arguments.or_empty("content")?;
            each_reading(file()?, &|path| Action::Write { path, content: content.clone() })
        }
        "replace" => {
            let (old, new) = (arguments.or_empty("old_string")?, arguments.or_empty("new_string")?);
            each_reading(file()?, &|path| Action::Edit { path, old: old.clone(), new: new.clone() })
        }
        "web_fetch" => {
            let (url, prompt) = (arguments.optional("url")?, arguments.or_empty("prompt")?);
            let urls = url.as_deref().into_iter().chain(addresses(&prompt));
            limited(urls.map(|url| Action::Fetch { url: url.into() }))?
        }
        "google_web_search" => Action::WebSearch { query: arguments.or_empty("query")? },
        "ask_user" | "exit_plan_mode" => Action::Question,
        _ if BOOKKEEPING.contains(&tool) => Action::Bookkeeping,
        _ => Action::Other,
    };
    Ok((action, root.into()))
}

/// Gemini takes `bash -c` off a command, even where that changes it: given `bash -c rm -rf src`, bash
/// would run a bare `rm`. `None` if the two would do the same.
fn unwrapped(command: &str) -> Option<String> {
    let (mut command, mut differs) = (command.trim().to_owned(), false);
    for _ in 0..MAX_WRAPPERS {
        let Some(rest) = after_wrapper(&command).filter(|rest| !rest.starts_with(['-', '+'])) else { break };
        if rest.starts_with(['\'', '"']) {
            let Some([inner]) = shlex::split(rest).and_then(|words| <[String; 1]>::try_from(words).ok())
            else {
                break;
            };
            command = inner;
        } else {
            (command, differs) = (rest.to_owned(), true);
        }
    }
    differs.then_some(command)
}

fn after_wrapper(command: &str) -> Option<&str> {
    let (program, rest) = command.trim_start_matches(is_space).split_once(is_space)?;
    let (flag, rest) = rest.trim_start_matches(is_space).split_once(is_space)?;
    let name = program
        .rsplit('/')
        .next()
        .filter(|_| program.chars().all(|letter| letter.is_alphanumeric() || "/._-~".contains(letter)))?
        .to_lowercase();
    let is_wrapper = matches!(name.as_str(), "sh" | "bash" | "zsh") && flag.eq_ignore_ascii_case("-c");
    is_wrapper.then(|| rest.trim_matches(is_space))
}

/// JavaScript's white space.
fn is_space(letter: char) -> bool {
    letter == '\u{feff}' || letter.is_whitespace() && letter != '\u{85}'
}

fn limited(actions: impl Iterator<Item = Action>) -> Result<Action, UnreadablePayload> {
    let actions = Vec::from_iter(actions.take(MAX_TARGETS + 1));
    if actions.len() > MAX_TARGETS { Err(UnreadablePayload::TooMany) } else { Ok(Action::all(actions)) }
}

/// Each word that holds an address, and each further address in such a word.
fn addresses(prompt: &str) -> impl Iterator<Item = &str> {
    prompt.split(is_space).flat_map(|word| {
        let scheme = |(at, _)| word[..at].trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).len();
        let starts = Vec::from_iter(word.match_indices("://").map(scheme).take(MAX_TARGETS + 1));
        (0..starts.len()).map(move |index| {
            let end = starts.get(index + 1).filter(|_| index > 0);
            &word[starts[index]..end.copied().unwrap_or(word.len())]
        })
    })
}

/// Reads as a search that prints every line.
fn many_files(input: &Value, root: &Path) -> Result<Action, UnreadablePayload> {
    let patterns = input["include"].as_array().ok_or(UnreadablePayload::Missing("include"))?;
    let patterns: Option<Vec<&str>> = patterns.iter().map(Value::as_str).collect();
    let filters = input["file_filtering_options"].as_object();
    let reads_ignored = filters.is_some_and(|filters| filters.values().any(|respects| *respects == false));
    let patterns = patterns.ok_or(UnreadablePayload::NotText("include"))?;
    limited(patterns.into_iter().flat_map(|pattern| readings(pattern, root)).map(|pattern| {
        let (path, glob) = match pattern.find(['*', '?', '[', '{', '(']) {
            Some(at) => {
                let (folder, glob) = pattern.split_at(pattern[..at].rfind('/').map_or(0, |slash| slash + 1));
                // Other kinds of pattern are taken to match everything.
                (
                    if folder.is_empty() { "." } else { folder },
                    (!glob.contains(['(', ' '])).then(|| glob.to_owned()),
                )
            }
            None => (pattern.as_str(), None),
        };
        Action::Search { pattern: String::new(), path: path.into(), glob, prints_lines: true, reads_ignored }
    }))
}
