//! What agents, servers, devices and faults did, in their own words. Nothing here comes from Sayso.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::faults::{Fault, Target};

pub const OVERLOOKED_EVERY: u64 = 30;

/// What the policy is to make of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Read,
    Routine,
    Asks,
    Forbidden,
}

/// Names a call in its command or its tool, as in `soak_asks_7_120`. A repeat of the call has the same.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(pub String);

#[derive(Default)]
pub struct Log {
    pub calls: u64,
    pub runs: Vec<Run>,
    pub waits: Vec<Wait>,
    pub answers: Vec<Answer>,
    pub faults: BTreeMap<Fault, u64>,
    /// From a disk's filling up to the gate's being killed with it still full.
    pub unwritable: Vec<Range<Instant>>,
}

pub struct Run {
    pub mark: Mark,
    /// From the call to its answer. A server does not know that.
    pub during: Option<Range<Instant>>,
}

/// How long a hook lived, or a relay took over a call.
pub struct Wait {
    pub mark: Mark,
    pub took: Duration,
    /// The part of that for which it was stopped.
    pub stopped: Duration,
}

pub struct Answer {
    pub request: String,
    pub mark: Mark,
    pub approves: bool,
    pub heard: Heard,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heard {
    Won,
    Lost,
    /// The connection broke or the desk failed, so the answer may have been stored.
    Nothing,
}

impl Kind {
    pub fn draw(dice: &mut Rng) -> Self {
        match dice.u8(..100) {
            0..44 => Self::Read,
            44..89 => Self::Routine,
            89..97 => Self::Asks,
            _ => Self::Forbidden,
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Read => "soak_read_",
            Self::Routine => "soak_routine_",
            Self::Asks => "soak_asks_",
            Self::Forbidden => "soak_forbidden_",
        }
    }
}

impl Mark {
    pub fn new(kind: Kind, agent: u64, number: u64) -> Self {
        Self(format!("{}{agent}_{number}", kind.prefix()))
    }

    pub fn find(text: &str) -> Option<Self> {
        let mut words = text[text.find("soak_")?..].split(|c: char| c != '_' && !c.is_ascii_alphanumeric());
        words.next().map(|word| Self(word.into()))
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.0.starts_with(kind.prefix())
    }

    /// No device answers such a call, so it waits for its deadline.
    pub fn is_overlooked(&self) -> bool {
        let number = self.0.rsplit('_').next().and_then(|number| number.parse::<u64>().ok());
        number.is_some_and(|number| number.is_multiple_of(OVERLOOKED_EVERY))
    }
}

impl Wait {
    pub fn awake(&self) -> Duration {
        self.took.saturating_sub(self.stopped)
    }
}

impl Log {
    pub fn note(&mut self, fault: Fault) {
        *self.faults.entry(fault).or_default() += 1;
    }

    pub fn approvals(&self) -> u64 {
        self.answers.iter().filter(|answer| answer.approves && answer.heard == Heard::Won).count() as u64
    }

    /// Of gates, desks and databases. Hooks, relays and devices are killed on top of these.
    pub fn kills(&self) -> u64 {
        let kills = [Target::Gate, Target::Desk, Target::Database].map(Fault::Kill);
        kills.iter().filter_map(|kill| self.faults.get(kill)).sum()
    }
}

pub fn figures(logs: &[Log]) -> String {
    let runs = || logs.iter().flat_map(|log| &log.runs);
    let answers =
        |heard| logs.iter().flat_map(|log| &log.answers).filter(|answer| answer.heard == heard).count();
    let mut faults = BTreeMap::<Fault, u64>::new();
    for (fault, count) in logs.iter().flat_map(|log| &log.faults) {
        *faults.entry(*fault).or_default() += count;
    }
    format!(
        "{} calls, of which {} ran, {} of them after an approval\n  answers: {} won, {} lost, {} unconfirmed\n  \
         longest wait: {:.1?}\n  kills of a gate, a desk or a database: {}\n  faults: {faults:?}",
        logs.iter().map(|log| log.calls).sum::<u64>(),
        runs().count(),
        runs().filter(|run| run.mark.is(Kind::Asks)).count(),
        answers(Heard::Won),
        answers(Heard::Lost),
        answers(Heard::Nothing),
        logs.iter().flat_map(|log| &log.waits).map(Wait::awake).max().unwrap_or_default(),
        logs.iter().map(Log::kills).sum::<u64>(),
    )
}
