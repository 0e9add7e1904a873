//! What the record has seen, for the builder to offer.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::{io, iter};

use sayso_engine::{Action, Reason, Span, Syntax, highlight};

use super::trials::LATEST_CALLS;
use super::views::RuleChoices;
use crate::store::PastCall;
use crate::{Desk, Error};

const MAX_CHOICES: usize = 200;
/// As much of a command as is searched for programs, and the longest value offered.
const COMMAND_BYTES: usize = 400;

impl Desk {
    pub(crate) async fn rule_choices(&self, space: &str) -> Result<RuleChoices, Error> {
        self.catch_up().await;
        let past = self.store.past_calls(space, None, LATEST_CALLS).await?;
        let choices = move || RuleChoices {
            agent: commonest(&past, |call| vec![&call.agent]),
            server: commonest(&past, |call| Vec::from_iter(mcp(call).map(|(server, _)| server))),
            tool: commonest(&past, |call| vec![mcp(call).map_or(&call.tool, |(_, tool)| tool)]),
            command: commonest(&past, commands),
            directory: commonest(&past, folders),
            project: commonest(&past, |call| Vec::from_iter(call.project.as_deref())),
            effect: Reason::ALL.iter().map(|reason| reason.code().to_owned()).collect(),
        };
        Ok(tokio::task::spawn_blocking(choices).await.map_err(io::Error::other)?)
    }
}

fn commonest(past: &[PastCall], values: impl Fn(&PastCall) -> Vec<&str>) -> Vec<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for call in past {
        for value in values(call).into_iter().filter(|value| (1..=COMMAND_BYTES).contains(&value.len())) {
            *counts.entry(value).or_default() += call.count;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.into_iter().take(MAX_CHOICES).map(|(value, _)| value.to_owned()).collect()
}

fn action(call: &PastCall) -> Option<&Action> {
    call.outline.as_ref().map(|outline| &outline.action)
}

fn mcp(call: &PastCall) -> Option<(&str, &str)> {
    match action(call)? {
        Action::Mcp { server, tool } => Some((server, tool)),
        _ => None,
    }
}

fn folders(call: &PastCall) -> Vec<&str> {
    let is_file =
        matches!(action(call), Some(Action::Read { .. } | Action::Write { .. } | Action::Edit { .. }));
    let holder = Path::new(&call.subject).parent().and_then(Path::to_str).filter(|_| is_file);
    vec![holder.filter(|holder| holder.starts_with('/')).unwrap_or(&call.cwd)]
}

fn commands(call: &PastCall) -> Vec<&str> {
    match action(call) {
        Some(Action::Shell { .. }) => {
            first_words(&call.subject[..call.subject.floor_char_boundary(COMMAND_BYTES)])
        }
        _ => Vec::new(),
    }
}

/// Each program with the next word and the next two, as far as they look like subcommands.
fn first_words(command: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for program in highlight(command).into_iter().filter(|part| part.syntax == Syntax::Program) {
        let Span { start, end } = program.span;
        let longer = iter::successors(Some(end), |end| subcommand_end(command, *end)).take(3);
        let ends = longer.skip(usize::from(subcommand_end(command, end).is_some()));
        found.extend(ends.filter_map(|end| command.get(start..end)));
    }
    found
}

fn subcommand_end(command: &str, after: usize) -> Option<usize> {
    let word = command.get(after..)?.strip_prefix(' ')?.split([' ', '\n', ';', '&', '|', ')']).next()?;
    let is_subcommand = word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_subcommand.then(|| after + 1 + word.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_offers_its_programs_and_subcommands() {
        let cases: [(&str, &[&str]); 4] = [
            ("gh pr create now", &["gh pr", "gh pr create"]),
            ("git status; git diff --stat | head -3", &["git status", "git diff", "head"]),
            ("A=1 cat src/é.rs && echo 'rm x'", &["cat", "echo"]),
            ("", &[]),
        ];
        for (command, expected) in cases {
            assert_eq!(first_words(command), expected, "{command}");
        }
    }
}
