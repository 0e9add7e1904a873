//! `sayso replay`. `docs/learning.md` describes how past calls are judged.

mod forks;
mod halves;
mod lines;
mod policies;
mod recalled;
mod report;
mod session;
mod sources;
mod tally;
mod work;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use sayso_desk::suggestions::Suggestion as Suggested;
use sayso_engine::learning::Suggestion;
use sayso_gate::disk::Disk;
use sayso_gate::rulebook::{Rulebook, editing};
use sayso_protocol::paths::Paths;

use self::policies::Policies;
use self::report::{Report, Second};
use self::sources::Source;
use self::tally::Tally;
use self::work::Job;
use super::{Format, suggest};
use crate::dialogue;
use crate::terminal::{self, counted, visible};

/// The rules that a report shows unless it is asked for all.
const USUAL_RULES: usize = 8;

#[derive(Args)]
#[command(after_help = "Examples:
  sayso replay                          your own Claude Code, Codex and Gemini CLI sessions
  sayso replay --compare stricter.toml  which calls another policy would treat differently
  sayso replay --save=1,3               add two of the suggested rules to your policy")]
pub struct Replay {
    /// Transcripts, lists of calls, or folders of them [default: your agents' own transcripts]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Judge by this policy file in place of your own
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Also judge by this policy file, and show what changes
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Learn rules from the first half of each project's sessions, and report on the second half
    #[arg(long, conflicts_with_all = ["compare", "save"])]
    halves: bool,
    /// Show every cause, project and suggested rule
    #[arg(long)]
    all: bool,
    /// Add the suggested rules of these numbers to your policy, or with no numbers all of them
    #[arg(long, value_name = "NUMBERS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    save: Option<Vec<usize>>,
    #[command(flatten)]
    format: Format,
}

/// What every session of a replay is judged with.
struct Replayer<'a> {
    paths: &'a Paths,
    rulebook: Rulebook,
    disk: Disk,
}

impl Replay {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let read = |file: &Path| policies::read(file, paths);
        let policy = self.policy.as_deref().map_or_else(|| Ok(editing::document(paths)?), read)?;
        let other = self.compare.as_deref().map(read).transpose()?;
        let (replayer, sources) = (Replayer::new(paths), sources::find(&paths.home, &self.files)?);
        let (mut tally, suggested) = match self.halves {
            true => replayer.halves(&sources, &policy)?,
            false => replayer.whole(&sources, &Policies::new([policy].into_iter().chain(other).collect()))?,
        };
        tally.problems.sort();
        for problem in &tally.problems {
            eprintln!("sayso: {}", visible(problem));
        }
        let saved = self.save.as_deref().map(|numbers| save(paths, &suggested, numbers)).transpose()?;
        let second = match &self.compare {
            Some(file) => Some(Second::Policy(file)),
            None => self.halves.then_some(Second::Untaught),
        };
        let shows_all = self.all || self.save.as_ref().is_some_and(Vec::is_empty);
        let report = Report { paths, tally: &tally, suggested: &suggested, second, shows_all, saved };
        Ok(if self.format.json { lines::print(&report) } else { report.print() }?)
    }
}

/// For `sayso setup`: offers to replay the user's own sessions, and then each rule that would help most.
/// `yes` agrees to the replay, and never to a rule.
pub fn offer(paths: &Paths, yes: bool) -> anyhow::Result<()> {
    let sources = sources::find(&paths.home, &[])?;
    let question = format!(
        "Look through {} for rules that fit your work? Nothing is run or sent.",
        counted(sources.len(), "past session")
    );
    if sources.is_empty() {
        return Ok(());
    }
    dialogue::step("Your past sessions")?;
    if !dialogue::agrees(yes, &question)? {
        return Ok(());
    }
    let policies = Policies::new(vec![editing::document(paths)?]);
    let (tally, mut suggested) = Replayer::new(paths).whole(&sources, &policies)?;
    dialogue::done(report::in_short(&tally.total(0)))?;
    // A rule for a folder that is gone would help nobody.
    suggested.retain(|Suggested { rule, .. }| {
        let mut paths = rule.when.project.iter().chain(&rule.when.directory).map(Path::new);
        paths.all(|path| path.is_relative() || path.exists())
    });
    let mut out = terminal::out();
    if yes && !suggested.is_empty() {
        return Ok(writeln!(
            out,
            "    `sayso replay` shows {} that would help.",
            counted(suggested.len(), "rule")
        )?);
    }
    for (number, suggested) in (1..).zip(suggested.iter().take(USUAL_RULES)) {
        suggest::show(&mut out, number, suggested, &report::evidence(suggested))?;
        if dialogue::agrees(false, "Add this rule?")? {
            suggest::save(paths, [&suggested.rule])?;
        }
    }
    Ok(())
}

impl<'a> Replayer<'a> {
    fn new(paths: &'a Paths) -> Self {
        Self { paths, rulebook: Rulebook::open(paths), disk: Disk::default() }
    }

    fn whole(&self, sources: &[Source], policies: &Policies) -> anyhow::Result<(Tally, Vec<Suggested>)> {
        let jobs: Vec<Job> =
            sources.iter().map(|source| Job { source, sessions: 0..usize::MAX, policies }).collect();
        let tally = self.run(&jobs)?;
        let suggested = self.suggested(&tally, policies)?;
        Ok((tally, suggested))
    }

    fn suggested(&self, tally: &Tally, policies: &Policies) -> anyhow::Result<Vec<Suggested>> {
        let (home, disk) = (&self.paths.home, &self.disk);
        let policies = policies.in_home(home, disk)?;
        let is_new = |found: &&Suggestion| !found.is_settled(&policies[0], &[], home, disk);
        Ok(tally.evidence.suggestions().iter().filter(is_new).filter_map(Suggested::of).collect())
    }
}

/// Returns the numbers of the rules that are now in the policy.
fn save(paths: &Paths, suggested: &[Suggested], numbers: &[usize]) -> anyhow::Result<Vec<usize>> {
    let numbers = if numbers.is_empty() { (1..=suggested.len()).collect() } else { numbers.to_vec() };
    let rule = |number: &usize| {
        let found = number.checked_sub(1).and_then(|index| suggested.get(index));
        found
            .map(|found| &found.rule)
            .with_context(|| format!("there is no rule {number}, so none was saved"))
    };
    let rules = numbers.iter().map(rule).collect::<anyhow::Result<Vec<_>>>()?;
    if !rules.is_empty() {
        suggest::save(paths, rules)?;
    }
    Ok(numbers)
}

/// A transcript's time, since 1970.
fn millis(at: Option<&str>) -> Option<i64> {
    at?.parse().ok().map(jiff::Timestamp::as_millisecond)
}
