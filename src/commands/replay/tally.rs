//! What a replay has found. Its size does not grow with the number of calls.

use std::collections::BTreeMap;

use sayso_engine::learning::{Evidence, Lesson, Names, Seen};
use sayso_engine::mask::mask;
use sayso_engine::{Call, Judged, Outcome, Reason, Risk, Surroundings, Verdict};
use serde::Serialize;

/// The different examples that are kept under one heading.
const MAX_EXAMPLES: usize = 300;
const MAX_EXAMPLE_BYTES: usize = 300;
/// More than an example keeps, so that a secret is still recognised where the cut goes through it.
const MAX_MASKED_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub calls: u64,
    /// If each approval covers only its own call.
    pub asked: u64,
    pub asked_with_grants: u64,
    pub denied: u64,
    /// Only those with a call count, as for sessions.
    pub tasks: u64,
    /// With grants: the tasks with no prompt, one, two, and more.
    pub tasks_by_prompts: [u64; 4],
    pub sessions: u64,
    /// The sessions whose folder is not on this machine.
    pub sessions_elsewhere: u64,
}

/// How often something happened, and in which words.
#[derive(Debug, Default)]
pub struct Examples {
    pub count: u64,
    texts: BTreeMap<String, u64>,
}

#[derive(Debug, Default)]
pub struct Tally {
    /// By project, then by policy.
    pub projects: BTreeMap<String, Vec<Counts>>,
    /// Why calls ask, with the programs or tools concerned.
    pub causes: BTreeMap<Reason, Examples>,
    pub critical: BTreeMap<Reason, Examples>,
    /// By the outcomes under the first policy and the second.
    pub changes: BTreeMap<(Outcome, Outcome), Examples>,
    pub evidence: Evidence,
    pub files: u64,
    pub damaged_lines: u64,
    /// The files that were left out, and why.
    pub problems: Vec<String>,
}

impl Counts {
    fn add(&mut self, other: &Self) {
        self.calls += other.calls;
        self.asked += other.asked;
        self.asked_with_grants += other.asked_with_grants;
        self.denied += other.denied;
        self.tasks += other.tasks;
        self.sessions += other.sessions;
        self.sessions_elsewhere += other.sessions_elsewhere;
        self.tasks_by_prompts.iter_mut().zip(other.tasks_by_prompts).for_each(|(sum, more)| *sum += more);
    }
}

impl Examples {
    fn add(&mut self, text: String, times: u64) {
        self.count += times;
        if self.texts.len() >= MAX_EXAMPLES && !self.texts.contains_key(&text) {
            let kept =
                self.commonest(MAX_EXAMPLES / 2).into_iter().map(|(text, times)| (text.to_owned(), times));
            self.texts = kept.collect();
        }
        *self.texts.entry(text).or_default() += times;
    }

    /// Of those that are as common, the shortest come first.
    pub fn commonest(&self, most: usize) -> Vec<(&str, u64)> {
        let mut texts: Vec<_> = self.texts.iter().map(|(text, times)| (text.as_str(), *times)).collect();
        texts.sort_by_key(|(text, times)| (std::cmp::Reverse(*times), text.len()));
        texts.truncate(most);
        texts
    }
}

impl Tally {
    pub fn call(&mut self, call: &Call, verdicts: &[Verdict], around: &Surroundings, refused: bool) {
        let Some(verdict) = verdicts.first() else { return };
        let other = verdicts.get(1).filter(|other| other.outcome != verdict.outcome);
        if verdict.outcome == Outcome::Allow && verdict.risk < Risk::Critical && other.is_none() {
            return;
        }
        let subject = mask(&call.subject()[..call.subject().floor_char_boundary(MAX_MASKED_BYTES)]);
        let step = |judged: Option<&Judged>| {
            let span = judged.and_then(|judged| judged.effect.span);
            clipped(span.and_then(|span| subject.get(span.start..span.end)).unwrap_or(&subject))
        };
        if let Some(other) = other {
            let stricter = if other.outcome > verdict.outcome { other } else { verdict };
            self.changes.entry((verdict.outcome, other.outcome)).or_default().add(step(stricter.cause()), 1);
        }
        if let Some(critical) =
            verdict.effects.iter().find(|judged| judged.effect.risk() == Risk::Critical && !refused)
        {
            self.critical.entry(critical.effect.reason).or_default().add(step(Some(critical)), 1);
        }
        let Some(cause) = verdict.cause().filter(|_| verdict.outcome == Outcome::Ask) else { return };
        self.causes.entry(cause.effect.reason).or_default().add(doer(call, verdict, cause), 1);
        let project = around.project.as_ref().map(|project| project.display().to_string());
        let seen = Seen { times: 1, example: step(Some(cause)) };
        if !refused {
            self.evidence.approve(project, Names::of(call, verdict, around), seen);
        } else if let Some(Lesson { names, traces }) = Lesson::of(call, verdict, around) {
            self.evidence.deny(project, names, traces, seen);
        }
    }

    /// `first` is given with a session's first task: whether its folder is on this machine.
    pub fn task(&mut self, project: &str, counts: &[Counts], first: Option<bool>) {
        let each = counts.iter().map(|counts| Counts {
            tasks: 1,
            tasks_by_prompts: [0, 1, 2, 3]
                .map(|prompts| u64::from(counts.asked_with_grants.min(3) == prompts)),
            sessions: u64::from(first.is_some()),
            sessions_elsewhere: u64::from(first == Some(false)),
            ..*counts
        });
        add_each(self.projects.entry(project.to_owned()).or_default(), &each.collect::<Vec<_>>());
    }

    pub fn add(&mut self, other: Self) {
        fn add_all<K: Ord>(sum: &mut BTreeMap<K, Examples>, more: BTreeMap<K, Examples>) {
            for (key, more) in more {
                let sum = sum.entry(key).or_default();
                let count = sum.count + more.count;
                more.texts.into_iter().for_each(|(text, times)| sum.add(text, times));
                sum.count = count;
            }
        }
        for (project, counts) in other.projects {
            add_each(self.projects.entry(project).or_default(), &counts);
        }
        add_all(&mut self.causes, other.causes);
        add_all(&mut self.critical, other.critical);
        add_all(&mut self.changes, other.changes);
        self.evidence.add(other.evidence);
        self.files += other.files;
        self.damaged_lines += other.damaged_lines;
        self.problems.extend(other.problems);
    }

    /// Under the first policy, or the second.
    pub fn total(&self, policy: usize) -> Counts {
        let mut total = Counts::default();
        self.projects.values().filter_map(|counts| counts.get(policy)).for_each(|counts| total.add(counts));
        total
    }
}

fn add_each(sums: &mut Vec<Counts>, more: &[Counts]) {
    sums.resize(sums.len().max(more.len()), Counts::default());
    sums.iter_mut().zip(more).for_each(|(sum, more)| sum.add(more));
}

/// The program with its subcommand, or else the tool.
fn doer(call: &Call, verdict: &Verdict, cause: &Judged) -> String {
    let mut words = verdict.part_of(&cause.effect).into_iter().flat_map(|part| &part.plain_words).flatten();
    let Some(program) = words.next() else { return clipped(&mask(&call.tool)) };
    let is_subcommand =
        |word: &&String| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut doer =
        words.next().filter(is_subcommand).map_or(program.clone(), |word| format!("{program} {word}"));
    let source = call.subject();
    sayso_engine::mask::mask_excerpts(&source[..source.floor_char_boundary(MAX_MASKED_BYTES)], [&mut doer]);
    clipped(&doer)
}

fn clipped(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_EXAMPLE_BYTES)].to_owned()
}
