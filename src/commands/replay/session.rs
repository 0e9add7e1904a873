//! Replays one session.
//!
//! The simulated person refuses what the transcript shows was refused. They approve all else, for the whole task
//! whenever the card would offer that. That never covers a critical file, so they approve that one file for the task.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use sayso_agents::history::{PastCall, Session};
use sayso_engine::policy::Policy;
use sayso_engine::trust::{Denial, Grant, LONGEST_TASK, Moment, Offers, Scope, Term, Trust};
use sayso_engine::{Call, Catalogue, Outcome, Override, Risk, Surroundings, Verdict, analyse, judge};

use super::policies::Policies;
use super::recalled::Recalled;
use super::tally::{Counts, Tally};
use super::{Replayer, millis};

/// A refusal comes a few lines after its call, so this many calls wait to be judged.
const MAX_WAITING: usize = 64;
/// Below the home folder. It stands for the folder of a session whose transcript names none.
const UNKNOWN_FOLDER: &str = "unknown-project";

pub struct Replayed<'a> {
    machine: Recalled<'a>,
    folder: PathBuf,
    /// What the report calls the project.
    name: String,
    catalogue: Arc<Catalogue>,
    policies: Arc<[Policy]>,
    /// The project's own policy.
    limit: Option<Arc<Policy>>,
    /// One for each policy.
    tracks: Vec<Track>,
    /// Each with whether it was refused.
    waiting: VecDeque<(Box<PastCall>, bool)>,
    now: Moment,
    has_calls: bool,
}

/// The current task under one policy.
#[derive(Default)]
struct Track {
    trust: Trust,
    counts: Counts,
}

impl<'a> Replayed<'a> {
    /// `name` is for a session that is not reported under its project's path.
    pub fn begin(
        replayer: &'a Replayer,
        policies: &Policies,
        session: &Session,
        name: Option<String>,
    ) -> anyhow::Result<Self> {
        let folder = session.folder.clone().unwrap_or_else(|| replayer.paths.home.join(UNKNOWN_FOLDER));
        let machine = Recalled::new(replayer.paths, &replayer.disk, &folder);
        let policies = policies.in_home(&machine.around.home, &replayer.disk)?;
        let project = machine.around.project.as_deref();
        Ok(Self {
            name: name.unwrap_or_else(|| project.unwrap_or(&folder).display().to_string()),
            catalogue: replayer.rulebook.catalogue(),
            limit: project.and_then(|project| replayer.rulebook.project_policy(project)),
            tracks: policies.iter().map(|_| Track::default()).collect(),
            policies,
            machine,
            folder,
            waiting: VecDeque::new(),
            now: Moment::default(),
            has_calls: false,
        })
    }

    pub fn call(&mut self, call: Box<PastCall>, tally: &mut Tally) {
        // One with no id cannot be refused, so it waits only behind others.
        let room = if call.id.is_empty() && self.waiting.is_empty() { 0 } else { MAX_WAITING };
        self.waiting.push_back((call, false));
        self.judge_all_but(room, tally);
    }

    pub fn refused(&mut self, id: &str) {
        self.waiting.iter_mut().filter(|(call, _)| call.id == id).for_each(|(_, refused)| *refused = true);
    }

    pub fn end_task(&mut self, tally: &mut Tally) {
        self.judge_all_but(0, tally);
        let counts: Vec<Counts> = self.tracks.iter_mut().map(|track| std::mem::take(track).counts).collect();
        if counts.first().is_some_and(|counts| counts.calls > 0) {
            let is_first = !std::mem::replace(&mut self.has_calls, true);
            tally.task(&self.name, &counts, is_first.then(|| self.machine.is_on_disk()));
        }
    }

    fn judge_all_but(&mut self, left: usize, tally: &mut Tally) {
        while self.waiting.len() > left
            && let Some((call, refused)) = self.waiting.pop_front()
        {
            self.judge(*call, refused, tally);
        }
    }

    fn judge(&mut self, PastCall { mut call, at, branch, .. }: PastCall, refused: bool, tally: &mut Tally) {
        if call.cwd.is_relative() {
            call.cwd = self.folder.join(&call.cwd);
        }
        // Subagents are replayed after the rest of their task, so time must not go back.
        let time = millis(at.as_deref()).unwrap_or(0).max(self.now.wall);
        self.now = Moment { wall: time, steady: time };
        self.machine.note_branch(branch);
        let (machine, around) = (&self.machine, &self.machine.around);
        let analysis = analyse(&self.catalogue, &call, around, machine);
        let each = self.policies.iter().zip(std::iter::repeat_n(analysis, self.policies.len()));
        let limits = self.limit.as_deref();
        let verdicts: Vec<Verdict> = each
            .map(|(policy, analysis)| {
                judge(policy, limits.as_slice(), Override::default(), &call, analysis, around, machine)
            })
            .collect();
        tally.call(&call, &verdicts, around, refused);
        if let Some(verdict) = verdicts.first().filter(|_| !refused) {
            self.machine.follow(verdict);
        }
        for (track, verdict) in self.tracks.iter_mut().zip(verdicts) {
            track.answer(&call, verdict, &self.machine.around, refused, self.now);
        }
    }
}

impl Track {
    fn answer(&mut self, call: &Call, verdict: Verdict, around: &Surroundings, refused: bool, now: Moment) {
        self.counts.calls += 1;
        self.counts.asked += u64::from(verdict.outcome == Outcome::Ask);
        self.counts.denied += u64::from(verdict.outcome == Outcome::Deny);
        let verdict = self.trust.apply(call, verdict, now);
        if verdict.outcome != Outcome::Ask {
            return;
        }
        self.counts.asked_with_grants += 1;
        let id = self.counts.calls.to_string();
        if refused {
            return self.trust.deny(Denial::all_of(&id, call, &verdict));
        }
        self.trust.lift(&verdict);
        let offers = Offers::of(call, &verdict, around);
        let scope =
            if verdict.risk == Risk::Critical && offers.has(Scope::Kind) { Scope::Kind } else { Scope::Task };
        if let Some(cover) = offers.cover(scope).cloned() {
            self.trust.grant(Grant { id, scope, cover, term: Term { since: now, millis: LONGEST_TASK } });
        }
    }
}
