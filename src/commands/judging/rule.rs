//! `sayso rule add`, `list` and `remove`.

use std::io::{self, Write};

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use sayso_engine::policy::edit::Change;
use sayso_engine::policy::{Conditions, Rule, edit};
use sayso_engine::{Outcome, Risk};
use sayso_gate::rulebook::editing::{self, Draft};
use sayso_protocol::paths::Paths;
use serde::Serialize;

use super::outcome_style;
use super::which::SpacePolicy;
use crate::terminal::{self, DIM, visible};

#[derive(Subcommand)]
pub enum Command {
    /// Add a rule. Different conditions must all hold; a repeated one holds for any of its values
    #[command(after_help = "Examples:
  sayso rule add allow 'git push'
  sayso rule add deny --directory ~/Documents --why 'Not part of any task.'
  sayso rule add ask --server api --when 'argument.method.eq = \"DELETE\"'")]
    Add(Box<NewRule>),
    /// List the rules with their numbers
    List {
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Remove a rule
    Remove {
        /// Its name, or its number in `sayso rule list`
        rule: String,
    },
}

#[derive(Args)]
pub struct NewRule {
    /// allow, ask or deny
    outcome: Outcome,
    /// The first words of a command, in quotes
    #[arg(value_name = "COMMAND")]
    prefix: Option<String>,
    /// The same as COMMAND, and may be repeated
    #[arg(long)]
    command: Vec<String>,
    /// A command that the rule does not cover
    #[arg(long, value_name = "COMMAND")]
    except: Vec<String>,
    /// A folder with everything in it, or one file
    #[arg(long, value_name = "PATH", value_parser = full_path)]
    directory: Vec<String>,
    /// Only in this project, or in the projects under this folder
    #[arg(long, value_name = "PATH", value_parser = full_path)]
    project: Vec<String>,
    /// A tool's name, or a glob
    #[arg(long, value_name = "NAME")]
    tool: Vec<String>,
    /// shell, read, write, fetch, web-search, mcp, bookkeeping or other
    #[arg(long, value_name = "TYPE")]
    tool_type: Vec<String>,
    /// An MCP server's name, or a glob
    #[arg(long, value_name = "NAME")]
    server: Vec<String>,
    /// An agent, such as claude
    #[arg(long, value_name = "NAME")]
    agent: Vec<String>,
    /// A kind of effect, or a code that `sayso check` shows
    #[arg(long)]
    effect: Vec<String>,
    /// This risk or less for allow; this risk or more for ask and deny
    #[arg(long)]
    risk: Option<Risk>,
    /// Any other condition, in the TOML of the policy file
    #[arg(long, value_name = "TOML")]
    when: Vec<String>,
    /// The highest risk that an allow rule clears [default: sensitive]
    #[arg(long, value_name = "RISK")]
    up_to: Option<Risk>,
    /// A note for the person who is asked and the model that is denied
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    /// A name to show and to remove the rule by
    #[arg(long)]
    name: Option<String>,
}

#[derive(Serialize)]
struct Listed<'a> {
    number: usize,
    #[serde(flatten)]
    rule: &'a Rule,
}

impl Command {
    pub fn run(self, paths: &Paths, space: Option<&SpacePolicy>) -> anyhow::Result<()> {
        match self {
            Self::Add(new) => add(paths, space, &new.into_rule()?),
            Self::List { json } => list(paths, space, json),
            Self::Remove { rule } => remove(paths, space, &rule),
        }
    }
}

impl NewRule {
    fn into_rule(self) -> anyhow::Result<Rule> {
        let Self { agent, server, tool, tool_type, directory, project, effect, risk, .. } = self;
        let command = self.prefix.into_iter().chain(self.command).collect();
        let excepted = Conditions { command: self.except, ..Conditions::default() };
        let not = (!excepted.command.is_empty()).then(|| Box::new(excepted));
        let flags = Conditions {
            agent,
            server,
            tool,
            tool_type,
            command,
            directory,
            project,
            effect,
            risk,
            not,
            ..Conditions::default()
        };
        // Going through the file's own reader checks the flags' words and gives them their spelling.
        let when = format!("{}\n{}", flags.lines(), self.when.join("\n")).parse()?;
        Ok(Rule {
            name: self.name,
            outcome: self.outcome,
            when,
            up_to: self.up_to,
            why: self.why,
            approval: None,
        })
    }
}

/// On the command line a relative path starts here, while in the file it starts at each project.
fn full_path(path: &str) -> io::Result<String> {
    if path.starts_with('~') {
        return Ok(path.to_owned());
    }
    std::path::absolute(path)?.into_os_string().into_string().map_err(|_| io::Error::other("it is not UTF-8"))
}

/// A policy that is about to be changed.
enum Opened<'a> {
    File(Draft<'a>),
    Space(&'a SpacePolicy),
}

fn open<'a>(paths: &'a Paths, space: Option<&'a SpacePolicy>) -> anyhow::Result<(Vec<Rule>, Opened<'a>)> {
    if let Some(space) = space {
        return Ok((space.document()?.rules, Opened::Space(space)));
    }
    let draft = Draft::begin(paths)?;
    Ok((draft.document()?.rules, Opened::File(draft)))
}

fn add(paths: &Paths, space: Option<&SpacePolicy>, rule: &Rule) -> anyhow::Result<()> {
    let (rules, opened) = open(paths, space)?;
    if let Some(index) = rules.iter().position(|other| other == rule) {
        return Ok(show(&format!("Already rule {}:", index + 1), rule)?);
    }
    match opened {
        Opened::File(draft) => draft.save(|text| edit::add_rule(text, rule))?,
        Opened::Space(space) => space.change(&Change::Add { rule: Box::new(rule.clone()) })?,
    }
    Ok(show(&format!("Added rule {}:", rules.len() + 1), rule)?)
}

fn list(paths: &Paths, space: Option<&SpacePolicy>, json: bool) -> anyhow::Result<()> {
    let rules = space.map_or_else(|| Ok(editing::document(paths)?), SpacePolicy::document)?.rules;
    if rules.is_empty() && !json {
        writeln!(terminal::out(), "No rules yet. Add one like this: sayso rule add allow 'git push'")?;
    }
    for (number, rule) in (1..).zip(&rules) {
        if json {
            terminal::json_line(&Listed { number, rule })?;
        } else {
            show(&format!("{number:>3} "), rule)?;
        }
    }
    Ok(())
}

fn remove(paths: &Paths, space: Option<&SpacePolicy>, wanted: &str) -> anyhow::Result<()> {
    let (rules, opened) = open(paths, space)?;
    let named = rules
        .iter()
        .position(|rule| rule.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted)));
    let numbered = wanted
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(1))
        .filter(|index| *index < rules.len());
    let index =
        named.or(numbered).with_context(|| format!("there is no rule `{wanted}`; see `sayso rule list`"))?;
    ensure!(
        numbered.is_none_or(|other| other == index),
        "`{wanted}` is one rule's name and another's number; edit the file"
    );
    match opened {
        Opened::File(draft) => draft.save(|text| edit::remove_rule(text, index))?,
        Opened::Space(space) => space.change(&Change::Remove { old: Box::new(rules[index].clone()) })?,
    }
    Ok(show(&format!("Removed rule {}:", index + 1), &rules[index])?)
}

fn show(lead: &str, rule: &Rule) -> io::Result<()> {
    let style = outcome_style(rule.outcome);
    let notes = [
        rule.up_to.map(|risk| format!("  up to {}", risk.name())),
        rule.approval.as_ref().map(|terms| format!("  {terms}")),
        rule.name.as_ref().map(|name| format!("  [{name}]")),
        rule.why.as_ref().map(|why| format!("  “{why}”")),
    ];
    let (when, notes) =
        (visible(&rule.when.to_string()), visible(&notes.into_iter().flatten().collect::<String>()));
    writeln!(terminal::out(), "{lead} {style}{:<5}{style:#}  {when}{DIM}{notes}{DIM:#}", rule.outcome.name())
}
