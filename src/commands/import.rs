//! `sayso import`: an agent's own allow, ask and deny rules become rules of the policy.

use std::collections::HashSet;
use std::io::Write;

use clap::Args;
use sayso_agents::install::NativeRule;
use sayso_engine::policy::{Document, Place, Policy, Rule, edit};
use sayso_gate::disk::Disk;
use sayso_gate::rulebook::editing::{self, Draft};
use sayso_protocol::paths::Paths;
use serde::Serialize;

use super::Format;
use crate::dialogue::{self, short};
use crate::installation::Target;
use crate::terminal::{self, CAUTION, DIM, GOOD, counted, visible};

/// Of each kind, in `sayso setup`.
const SHOWN_IN_BRIEF: usize = 6;
const LONGEST_TEXT: usize = 90;

#[derive(Args)]
pub struct Import {
    /// Only this agent's rules
    #[arg(value_parser = Target::parser(), ignore_case = true)]
    agent: Option<Target>,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    /// Only list them
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    #[command(flatten)]
    format: Format,
}

/// The rules that the agents have, each with what becomes of it.
pub struct Found(Vec<Entry>);

#[derive(Serialize)]
struct Entry {
    agent: &'static str,
    file: String,
    text: String,
    status: Status,
    rule: Option<Rule>,
    why: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    New,
    /// The policy has it.
    Known,
    Skipped,
}

impl Import {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let found = Found::in_agents(
            paths,
            &self.agent.map_or_else(|| Target::all().collect(), |agent| vec![agent]),
        )?;
        if self.format.json {
            found.0.iter().try_for_each(terminal::json_line)?;
        } else {
            found.show(usize::MAX)?;
        }
        let new = found.count(Status::New);
        if new > 0 && !self.dry_run {
            dialogue::confirm(self.yes, &found.question())?;
            found.save(paths)?;
        }
        match new {
            _ if self.format.json => {}
            0 => writeln!(terminal::out(), "There is no rule to import that the policy lacks.")?,
            _ if self.dry_run => {}
            _ => dialogue::done(found.summary())?,
        }
        Ok(())
    }
}

impl Found {
    pub fn in_agents(paths: &Paths, targets: &[Target]) -> anyhow::Result<Self> {
        let identity = |rule: &Rule| serde_json::to_string(&(rule.outcome, &rule.when)).unwrap_or_default();
        let mut known: HashSet<String> = editing::document(paths)?.rules.iter().map(identity).collect();
        let mut entries = Vec::new();
        for target in targets {
            for NativeRule { file, text, rule } in target.installer.rules(&target.site(paths)) {
                let (status, rule, why) = match rule.and_then(|rule| as_loaded(paths, &rule)) {
                    Ok(rule) if known.insert(identity(&rule)) => (Status::New, Some(rule), None),
                    Ok(rule) => (Status::Known, Some(rule), None),
                    Err(why) => (Status::Skipped, None, Some(why)),
                };
                entries.push(Entry {
                    agent: target.name(),
                    file: short(paths, &file),
                    text,
                    status,
                    rule,
                    why,
                });
            }
        }
        Ok(Self(entries))
    }

    /// Lists the new rules in brief, and adds them if the user agrees.
    pub fn offer(&self, paths: &Paths, yes: bool) -> anyhow::Result<()> {
        self.show(SHOWN_IN_BRIEF)?;
        if self.has_new() && dialogue::agrees(yes, &self.question())? {
            self.save(paths)?;
            dialogue::done(self.summary())?;
        }
        Ok(())
    }

    pub fn has_new(&self) -> bool {
        self.count(Status::New) > 0
    }

    pub fn has_skipped(&self) -> bool {
        self.count(Status::Skipped) > 0
    }

    fn question(&self) -> String {
        format!(
            "Add {} to Sayso's policy? Each holds for its own agent.",
            counted(self.count(Status::New), "rule")
        )
    }

    fn summary(&self) -> String {
        format!("Imported {}. `sayso rule list` shows them", counted(self.count(Status::New), "rule"))
    }

    fn save(&self, paths: &Paths) -> anyhow::Result<()> {
        let new =
            self.0.iter().filter(|entry| entry.status == Status::New).filter_map(|entry| entry.rule.clone());
        crate::enrolment::note_own_file(paths);
        Ok(Draft::begin(paths)?.save(|text| edit::add_rules(text, &new.collect::<Vec<_>>()))?)
    }

    fn count(&self, status: Status) -> usize {
        self.0.iter().filter(|entry| entry.status == status).count()
    }

    /// At most `most` new rules and as many skipped ones, for each file.
    fn show(&self, most: usize) -> anyhow::Result<()> {
        let mut out = terminal::out();
        for entries in self.0.chunk_by(|one, next| one.file == next.file) {
            if let Some(first) = entries.iter().find(|entry| entry.status != Status::Known) {
                writeln!(out, "  {}", first.file)?;
            }
            for (status, style, word) in [(Status::New, GOOD, "import"), (Status::Skipped, CAUTION, "skip  ")]
            {
                let mut listed = entries.iter().filter(|entry| entry.status == status);
                for entry in listed.by_ref().take(most) {
                    let text = terminal::shortened(&entry.text, LONGEST_TEXT);
                    let why = entry.why.as_deref().map(|why| format!("  {DIM}{}{DIM:#}", visible(why)));
                    writeln!(out, "    {style}{word}{style:#} {text}{}", why.unwrap_or_default())?;
                }
                let more = listed.count();
                if more > 0 {
                    writeln!(
                        out,
                        "    {style}{word}{style:#} {DIM}{more} more; `sayso import --dry-run` lists them{DIM:#}"
                    )?;
                }
            }
        }
        if self.count(Status::Skipped) > 0 {
            writeln!(out, "  The agents' files stay as they are, so their deny rules still hold.")?;
        }
        Ok(())
    }
}

/// `rule` as a policy file would give it back, or why no policy would load with it.
fn as_loaded(paths: &Paths, rule: &Rule) -> Result<Rule, String> {
    let place = Place { home: &paths.home, facts: &Disk::default() };
    let loaded =
        edit::add_rule("", rule).and_then(|text| Policy::load(&text, &place).and(Document::parse(&text)));
    loaded.map_err(|problem| problem.message)?.rules.pop().ok_or_else(|| "it is empty".into())
}
