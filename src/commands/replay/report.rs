//! A replay's report, for a person.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use sayso_engine::{Outcome, Reason};
use sayso_protocol::paths::Paths;
use sayso_protocol::words::Language;

use super::tally::{Counts, Examples, Tally};
use super::{Suggested, USUAL_RULES};
use crate::commands::suggest;
use crate::dialogue::short;
use crate::terminal::{self, BOLD, CAUTION, DANGER, DIM, GOOD, excerpt};

const USUAL_ROWS: usize = 6;
const EXAMPLE_WIDTH: usize = 84;
const BAR_WIDTH: u64 = 24;
/// The critical steps that are hardest to take back come first.
const GRAVEST: [Reason; 13] = {
    use Reason::*;
    [
        TouchesSayso,
        SendData,
        RunDownloaded,
        ChangeDatabase,
        ForcePush,
        DeleteForGood,
        Publish,
        ReadSecret,
        Elevate,
        ChangeRemote,
        LoseWork,
        RunsLater,
        GovernsAgent,
    ]
};

pub struct Report<'a> {
    pub paths: &'a Paths,
    pub tally: &'a Tally,
    pub suggested: &'a [Suggested],
    pub second: Option<Second<'a>>,
    pub shows_all: bool,
    /// The numbers of the rules that were saved, if that was asked for.
    pub saved: Option<Vec<usize>>,
}

/// What the second figures are of.
#[derive(Clone, Copy)]
pub enum Second<'a> {
    Policy(&'a Path),
    /// The policy without the rules that the first figures had learnt.
    Untaught,
}

impl Report<'_> {
    pub fn print(&self) -> io::Result<()> {
        let (out, total) = (&mut terminal::out(), self.tally.total(0));
        if total.calls == 0 {
            writeln!(out, "No tool calls were found. Name transcripts or folders: sayso replay FILE...")?;
            return self.notes(out, &total);
        }
        let (calls, tasks) = (many(total.calls, "call"), many(total.tasks, "task"));
        let (sessions, projects) =
            (many(total.sessions, "session"), many(self.tally.projects.len() as u64, "project"));
        writeln!(out, "{BOLD}{calls}{BOLD:#} in {tasks}, from {sessions} in {projects}. Nothing was run.")?;
        match self.second {
            None => self.figures(out, "With this policy", &total)?,
            Some(Second::Policy(file)) => {
                self.figures(out, "With this policy", &total)?;
                self.figures(out, &format!("With {}", short(self.paths, file)), &self.tally.total(1))?;
                self.changes(out)?;
            }
            Some(Second::Untaught) => {
                writeln!(out, "These are the second half of each project's sessions.")?;
                self.figures(out, "With no new rules", &self.tally.total(1))?;
                self.figures(out, "With the rules learnt from the first half", &total)?;
            }
        }
        self.projects(out)?;
        self.causes(out)?;
        self.riskiest(out)?;
        self.rules(out)?;
        self.notes(out, &total)
    }

    fn most(&self, usual: usize) -> usize {
        if self.shows_all { usize::MAX } else { usual }
    }

    fn figures(&self, out: &mut impl Write, title: &str, counts: &Counts) -> io::Result<()> {
        heading(out, title)?;
        let passed = counts.calls - counts.asked - counts.denied;
        let rows = [
            (GOOD, passed, "pass unasked", false),
            (CAUTION, counts.asked, "would ask", true),
            (CAUTION, counts.asked_with_grants, "would ask if you approve for the task", true),
            (DANGER, counts.denied, "would be denied", false),
        ];
        for (style, count, what, per_task) in
            rows.into_iter().filter(|(style, count, ..)| *count > 0 || *style != DANGER)
        {
            let (number, share) = (grouped(count), percent(count, counts.calls));
            let each = format!(", {:.2} a task", count as f64 / counts.tasks.max(1) as f64);
            let each = if per_task { each.as_str() } else { "" };
            writeln!(out, "{number:>9}  {style}{share:>6}{style:#}  {what}{DIM}{each}{DIM:#}")?;
        }
        let [none, one, two, more] = counts.tasks_by_prompts.map(|tasks| percent(tasks, counts.tasks));
        writeln!(
            out,
            "{:19}{DIM}Then {none} of tasks never stop, {one} once, {two} twice and {more} more often.{DIM:#}",
            ""
        )
    }

    fn changes(&self, out: &mut impl Write) -> io::Result<()> {
        heading(out, "What would change")?;
        if self.tally.changes.is_empty() {
            return writeln!(out, "  Nothing: both policies give every call the same outcome.");
        }
        for ((from, to), examples) in &self.tally.changes {
            let style = if to > from { CAUTION } else { GOOD };
            writeln!(out, "{:>9}  {style}{} → {}{style:#}", grouped(examples.count), from.name(), to.name())?;
            show_examples(out, examples, self.most(3))?;
        }
        Ok(())
    }

    fn projects(&self, out: &mut impl Write) -> io::Result<()> {
        let mut projects: Vec<_> =
            self.tally.projects.iter().filter_map(|(name, counts)| Some((name, counts.first()?))).collect();
        if projects.len() < 2 {
            return Ok(());
        }
        projects.sort_by_key(|(_, counts)| Reverse(counts.calls));
        heading(out, "By project")?;
        writeln!(out, "{DIM}{:>9}  {:>6}  {:>11}{DIM:#}", "calls", "ask", "with grants")?;
        for (name, Counts { calls, asked, asked_with_grants, .. }) in
            projects.iter().take(self.most(USUAL_ROWS))
        {
            let (asked, granted) = (percent(*asked, *calls), percent(*asked_with_grants, *calls));
            writeln!(
                out,
                "{:>9}  {asked:>6}  {granted:>11}  {}",
                grouped(*calls),
                short(self.paths, Path::new(name))
            )?;
        }
        left_out(out, projects.len(), self.most(USUAL_ROWS))
    }

    fn causes(&self, out: &mut impl Write) -> io::Result<()> {
        let causes = commonest_first(&self.tally.causes);
        let Some(most) = causes.first().map(|(_, examples)| examples.count) else { return Ok(()) };
        heading(out, "Why calls ask")?;
        for (reason, examples) in causes.iter().take(self.most(USUAL_ROWS)) {
            let bar = "■".repeat((examples.count * BAR_WIDTH).div_ceil(most) as usize);
            let (style, width) = (terminal::risk_style(reason.risk()), BAR_WIDTH as usize);
            writeln!(
                out,
                "{:>9}  {style}{bar:<width$}{style:#}  {}",
                grouped(examples.count),
                Language::ENGLISH.reason(reason.code())
            )?;
            let doers: Vec<_> = examples.commonest(3).iter().map(|(doer, _)| excerpt(doer, 32)).collect();
            writeln!(out, "{:11}{:width$}  {DIM}{}{DIM:#}", "", "", doers.join(", "))?;
        }
        left_out(out, causes.len(), self.most(USUAL_ROWS))
    }

    fn riskiest(&self, out: &mut impl Write) -> io::Result<()> {
        let mut critical = commonest_first(&self.tally.critical);
        critical.sort_by_key(|(reason, _)| {
            GRAVEST.iter().position(|grave| grave == reason).unwrap_or(usize::MAX)
        });
        if !critical.is_empty() {
            heading(out, "The riskiest things that your agents did")?;
        }
        for (reason, examples) in critical.iter().take(self.most(USUAL_ROWS)) {
            writeln!(
                out,
                "{DANGER}{:>9}{DANGER:#}  {}",
                grouped(examples.count),
                Language::ENGLISH.reason(reason.code())
            )?;
            show_examples(out, examples, if self.shows_all { 10 } else { 2 })?;
        }
        left_out(out, critical.len(), self.most(USUAL_ROWS))
    }

    fn rules(&self, out: &mut impl Write) -> io::Result<()> {
        let is_learnt = matches!(self.second, Some(Second::Untaught));
        if self.suggested.is_empty() {
            return self
                .saved
                .iter()
                .try_for_each(|_| writeln!(out, "\nNo rule is suggested, so none was saved."));
        }
        heading(
            out,
            match self.saved {
                Some(_) => "Rules added to your policy",
                None if is_learnt => "The rules that were learnt",
                None => "Rules that would help most",
            },
        )?;
        let is_shown = |number: &usize| {
            self.saved.as_ref().map_or(*number <= self.most(USUAL_RULES), |saved| saved.contains(number))
        };
        for (number, suggested) in (1..).zip(self.suggested).filter(|(number, _)| is_shown(number)) {
            suggest::show(out, number, suggested, &evidence(suggested))?;
        }
        if self.saved.is_some() {
            return writeln!(
                out,
                "\nThe other rules now have new numbers. Run this without --save to see them."
            );
        }
        left_out(out, self.suggested.len(), self.most(USUAL_RULES))?;
        if is_learnt {
            Ok(())
        } else {
            writeln!(out, "\nTo add some, run this again with --save=1,2 or the like.")
        }
    }

    fn notes(&self, out: &mut impl Write, total: &Counts) -> io::Result<()> {
        if total.sessions_elsewhere > 0 {
            let sessions = many(total.sessions_elsewhere, "session");
            writeln!(
                out,
                "\n{DIM}The folder of {sessions} is not on this machine, so those calls were judged by their words \
                 alone.\nWhat only the disk could settle, such as whether git can restore a file, counts as asking.{DIM:#}"
            )?;
        }
        match self.tally.damaged_lines {
            0 => Ok(()),
            lines => writeln!(out, "\n{CAUTION}Skipped {}.{CAUTION:#}", many(lines, "damaged line")),
        }
    }
}

pub fn in_short(total: &Counts) -> String {
    let (asked, granted) = (percent(total.asked, total.calls), percent(total.asked_with_grants, total.calls));
    format!(
        "Of {}, {asked} would have asked, or {granted} if you approve for the task.",
        many(total.calls, "call")
    )
}

pub fn evidence(suggested: &Suggested) -> String {
    match suggested.rule.outcome {
        Outcome::Allow => {
            format!(
                "Spares {}. Ran {}, never refused",
                many(suggested.spares, "prompt"),
                many(suggested.approved, "time")
            )
        }
        Outcome::Ask | Outcome::Deny => format!("Refused {}, never ran", many(suggested.denied, "time")),
    }
}

pub fn commonest_first(by_reason: &BTreeMap<Reason, Examples>) -> Vec<(Reason, &Examples)> {
    let mut all: Vec<_> = by_reason.iter().map(|(reason, examples)| (*reason, examples)).collect();
    all.sort_by_key(|(_, examples)| Reverse(examples.count));
    all
}

fn heading(out: &mut impl Write, title: &str) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}")
}

fn show_examples(out: &mut impl Write, examples: &Examples, most: usize) -> io::Result<()> {
    examples.commonest(most).into_iter().try_for_each(|(text, count)| {
        let times = if count > 1 { format!("  ×{}", grouped(count)) } else { String::new() };
        writeln!(out, "{:11}{DIM}{}{times}{DIM:#}", "", excerpt(text, EXAMPLE_WIDTH))
    })
}

fn left_out(out: &mut impl Write, all: usize, shown: usize) -> io::Result<()> {
    match all.saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(out, "{:11}{DIM}and {more} more, which --all shows{DIM:#}", ""),
    }
}

fn many(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}
