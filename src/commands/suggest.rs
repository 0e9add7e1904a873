//! `sayso suggest`.

use std::io::{self, Write};

use anyhow::Context;
use clap::{Args, Subcommand};
use sayso_desk::suggestions::Suggestion;
use sayso_engine::Outcome;
use sayso_engine::learning::ENOUGH;
use sayso_engine::policy::edit::Change;
use sayso_engine::policy::{Rule, edit};
use sayso_gate::rulebook::editing::Draft;
use sayso_protocol::paths::Paths;

use super::Format;
use super::judging::which::Which;
use crate::client::Client;
use crate::terminal::{self, BOLD, DANGER, DIM, GOOD, excerpt, visible};

/// The characters of an example that one line shows.
const EXAMPLE_WIDTH: usize = 90;

#[derive(Args)]
pub struct Suggest {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    /// Add these suggestions' rules to your policy
    Accept(Chosen),
    /// Never suggest these again
    Dismiss(Chosen),
}

#[derive(Args)]
struct Chosen {
    /// A number in the list, or an id, which unlike a number never changes
    #[arg(required = true, value_name = "NUMBER")]
    names: Vec<String>,
}

impl Suggest {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let all: Vec<Suggestion> = client.get("suggestions")?;
        let (done, chosen) = match &self.command {
            None if self.format.json => return Ok(all.iter().try_for_each(terminal::json_line)?),
            None => return Ok(list(&all)?),
            Some(Command::Accept(chosen)) => {
                let chosen = chosen.among(&all)?;
                let mut rules = chosen.iter().map(|suggestion| &suggestion.rule);
                match Which::default().space(paths)? {
                    Some(space) => rules
                        .try_for_each(|rule| space.change(&Change::Add { rule: Box::new(rule.clone()) }))?,
                    None => save(paths, rules)?,
                }
                ("Added", chosen)
            }
            Some(Command::Dismiss(chosen)) => {
                let chosen = chosen.among(&all)?;
                chosen.iter().try_for_each(|one| client.delete(&format!("suggestions/{}", one.id)))?;
                ("Dismissed", chosen)
            }
        };
        for suggestion in &chosen {
            match self.format.json {
                true => terminal::json_line(suggestion)?,
                false => writeln!(terminal::out(), "{done}: {}", visible(&suggestion.title))?,
            }
        }
        // A number from the old list would now name another rule.
        let rest: Vec<Suggestion> = if self.format.json { Vec::new() } else { client.get("suggestions")? };
        if !rest.is_empty() {
            writeln!(terminal::out(), "\nThe rest, numbered anew:")?;
            list(&rest)?;
        }
        Ok(())
    }
}

impl Chosen {
    fn among<'a>(&self, all: &'a [Suggestion]) -> anyhow::Result<Vec<&'a Suggestion>> {
        let find = |name: &String| {
            let found = (1..)
                .zip(all)
                .find(|(number, one): &(usize, _)| *name == one.id || name.parse() == Ok(*number));
            let missing = || format!("there is no suggestion `{}`; see `sayso suggest`", visible(name));
            found.map(|(_, one)| one).with_context(missing)
        };
        self.names.iter().map(find).collect()
    }
}

/// Adds those of `rules` that the policy lacks, all or none.
pub fn save<'a>(paths: &Paths, rules: impl IntoIterator<Item = &'a Rule>) -> io::Result<()> {
    crate::enrolment::note_own_file(paths);
    let draft = Draft::begin(paths)?;
    let mut known = draft.document()?.rules;
    let old = known.len();
    for rule in rules {
        known.extend((!known.contains(rule)).then(|| rule.clone()));
    }
    draft.save(|text| known[old..].iter().try_fold(text.to_owned(), |text, rule| edit::add_rule(&text, rule)))
}

fn list(all: &[Suggestion]) -> io::Result<()> {
    let mut out = terminal::out();
    if all.is_empty() {
        return writeln!(
            out,
            "Nothing to suggest. A rule is suggested once you have given the same answer {ENOUGH} times.\n\
             `sayso replay` finds rules in your agents' past sessions."
        );
    }
    for (number, suggestion) in (1..).zip(all) {
        let evidence = match suggestion.rule.outcome {
            Outcome::Allow => format!("Approved {} times, never denied", suggestion.approved),
            Outcome::Ask | Outcome::Deny => format!("Denied {} times, never approved", suggestion.denied),
        };
        show(&mut out, number, suggestion, &evidence)?;
    }
    writeln!(
        out,
        "\nAdd one with `sayso suggest accept NUMBER`, or be rid of it with `sayso suggest dismiss NUMBER`."
    )
}

/// The rule, and below it where it holds, the evidence and an example.
pub fn show(out: &mut impl Write, number: usize, suggestion: &Suggestion, evidence: &str) -> io::Result<()> {
    let Rule { outcome, mut when, .. } = suggestion.rule.clone();
    let place =
        when.project.pop().map_or("everywhere".to_owned(), |project| format!("in {}", visible(&project)));
    let style = if outcome == Outcome::Allow { GOOD } else { DANGER };
    let (when, example) = (visible(&when.to_string()), excerpt(&suggestion.example, EXAMPLE_WIDTH));
    writeln!(out, "{number:>4}  {style}{:<5}{style:#}  {BOLD}{when}{BOLD:#}", outcome.name())?;
    writeln!(out, "{:13}{evidence}. Holds {place}.\n{:13}{DIM}{example}{DIM:#}", "", "")
}
