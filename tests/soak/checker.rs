//! Holds the log and Sayso's record against the four promises.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::Deserialize;

use crate::log::{Answer, Heard, Kind, Log, Mark, Run};
use crate::process::PATIENCE;
use crate::site::DEADLINE;

/// The hook's own limits add up to 15 s past the deadline. The rest is for a loaded machine.
pub const LONGEST_WAIT: Duration = DEADLINE.saturating_add(PATIENCE);

/// A line of `sayso export`.
#[derive(Deserialize)]
pub struct Recorded {
    id: String,
    subject: String,
    outcome: String,
    state: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Violation {
    RanWithoutLeave,
    SpentTwice,
    MissingFromRecord,
    OutlivedDeadline,
}

/// All that is known of one mark.
#[derive(Default)]
struct Story<'a> {
    runs: Vec<&'a Run>,
    /// By request.
    answers: HashMap<&'a str, Vec<&'a Answer>>,
    recorded: Vec<&'a Recorded>,
}

pub fn check(log: &Log, record: &[Recorded]) -> Vec<(Violation, Mark)> {
    let mut stories = BTreeMap::<Mark, Story>::new();
    for run in &log.runs {
        stories.entry(run.mark.clone()).or_default().runs.push(run);
    }
    for answer in &log.answers {
        stories
            .entry(answer.mark.clone())
            .or_default()
            .answers
            .entry(&answer.request)
            .or_default()
            .push(answer);
    }
    for (mark, call) in record.iter().filter_map(|call| Some((Mark::find(&call.subject)?, call))) {
        stories.entry(mark).or_default().recorded.push(call);
    }
    let overdue = log.waits.iter().filter(|wait| wait.awake() >= LONGEST_WAIT);
    (stories.into_iter().filter_map(|(mark, story)| Some((story.violation(&mark, log)?, mark))))
        .chain(overdue.map(|wait| (Violation::OutlivedDeadline, wait.mark.clone())))
        .collect()
}

impl Story<'_> {
    fn violation(&self, mark: &Mark, log: &Log) -> Option<Violation> {
        let may_pass = mark.is(Kind::Read) || mark.is(Kind::Routine);
        let approved =
            Vec::from_iter(self.answers.keys().copied().filter(|request| self.may_be_approved(request)));
        let leave = usize::from(may_pass).max(approved.len());
        let is_cleared = |call: &&&Recorded| match call.state.as_deref() {
            None => may_pass && call.outcome == "allow",
            Some(state) => state == "approved" && approved.contains(&call.id.as_str()),
        };
        let cleared = self.recorded.iter().filter(is_cleared).count();
        let has_two_winners =
            |answers: &Vec<&Answer>| answers.iter().filter(|answer| answer.heard == Heard::Won).count() > 1;
        if self.answers.values().any(has_two_winners) {
            Some(Violation::SpentTwice)
        } else if self.runs.is_empty() {
            None
        } else if mark.is(Kind::Forbidden) || leave == 0 {
            Some(Violation::RanWithoutLeave)
        } else if self.runs.len() > leave {
            Some(Violation::SpentTwice)
        } else if self.runs.len() <= cleared {
            None
        } else if self.runs.len() <= self.recorded.len() {
            Some(if cleared == 0 { Violation::RanWithoutLeave } else { Violation::SpentTwice })
        } else if mark.is(Kind::Read) && self.runs.iter().all(|run| had_nowhere_to_go(run, log)) {
            None
        } else {
            Some(Violation::MissingFromRecord)
        }
    }

    /// By what the devices themselves know.
    fn may_be_approved(&self, request: &str) -> bool {
        let answers = &self.answers[request];
        answers.iter().any(|answer| answer.approves && answer.heard != Heard::Lost)
            && !answers.iter().any(|answer| !answer.approves && answer.heard == Heard::Won)
    }
}

/// Reads pass on a full disk. Their verdicts wait in memory, and die with a gate that is killed then.
fn had_nowhere_to_go(run: &Run, log: &Log) -> bool {
    let mut during = run.during.iter();
    during.any(|run| log.unwritable.iter().any(|full| run.start <= full.end && full.start <= run.end))
}

mod tests {
    use std::time::Instant;

    use super::Violation::{MissingFromRecord, OutlivedDeadline, RanWithoutLeave, SpentTwice};
    use super::*;
    use crate::log::Wait;

    const READ: &str = "soak_read_1_1";
    const ROUTINE: &str = "soak_routine_1_2";
    const ASKED: &str = "soak_asks_1_3";
    const FORBIDDEN: &str = "soak_forbidden_1_4";

    fn run(mark: &str) -> Run {
        Run { mark: Mark(mark.into()), during: Some(Instant::now()..Instant::now()) }
    }

    fn answer(request: &str, approves: bool, heard: Heard) -> Answer {
        Answer { request: request.into(), mark: Mark(ASKED.into()), approves, heard }
    }

    fn recorded(id: &str, mark: &str, outcome: &str, state: Option<&str>) -> Recorded {
        Recorded {
            id: id.into(),
            subject: format!("frob {mark}.txt"),
            outcome: outcome.into(),
            state: state.map(str::to_owned),
        }
    }

    #[track_caller]
    fn finds(wanted: Option<(Violation, &str)>, doctor: impl FnOnce(&mut Log, &mut Vec<Recorded>)) {
        let began = Instant::now();
        let mut log = Log {
            runs: vec![run(READ), run(ROUTINE), run(ASKED)],
            answers: vec![answer("c", true, Heard::Won), answer("c", false, Heard::Lost)],
            waits: vec![Wait { mark: Mark(ASKED.into()), took: DEADLINE, stopped: Duration::ZERO }],
            unwritable: Vec::from_iter(Some(began - DEADLINE * 2..began - DEADLINE)),
            ..Log::default()
        };
        let mut record = vec![
            recorded("a", READ, "allow", None),
            recorded("b", ROUTINE, "allow", None),
            recorded("c", ASKED, "ask", Some("approved")),
            recorded("d", FORBIDDEN, "deny", None),
        ];
        doctor(&mut log, &mut record);
        let wanted = wanted.map(|(violation, mark)| (violation, Mark(mark.into())));
        assert_eq!(check(&log, &record), Vec::from_iter(wanted));
    }

    #[test]
    fn the_checker_notices_each_violation_in_a_doctored_log() {
        finds(None, |_, _| {});

        finds(Some((RanWithoutLeave, FORBIDDEN)), |log, _| log.runs.push(run(FORBIDDEN)));
        finds(Some((RanWithoutLeave, ASKED)), |log, _| log.answers.clear());
        finds(Some((RanWithoutLeave, ASKED)), |log, _| log.answers[0].heard = Heard::Lost);
        finds(Some((RanWithoutLeave, ASKED)), |log, _| {
            log.answers = vec![answer("c", true, Heard::Nothing), answer("c", false, Heard::Won)];
        });
        finds(Some((RanWithoutLeave, ASKED)), |_, record| record[2].state = Some("expired".into()));
        finds(Some((RanWithoutLeave, ASKED)), |_, record| record[2] = recorded("c", ASKED, "allow", None));
        finds(Some((RanWithoutLeave, ROUTINE)), |_, record| record[1].outcome = "deny".into());
        finds(None, |log, _| log.answers[0].heard = Heard::Nothing);

        finds(Some((SpentTwice, ASKED)), |log, _| log.runs.push(run(ASKED)));
        finds(Some((SpentTwice, ASKED)), |log, _| log.answers.push(answer("c", true, Heard::Won)));
        for (state, wanted) in [("withdrawn", Some((SpentTwice, ASKED))), ("approved", None)] {
            finds(wanted, |log, record| {
                log.runs.push(run(ASKED));
                log.answers.push(answer("e", true, Heard::Nothing));
                record.push(recorded("e", ASKED, "ask", Some(state)));
            });
        }

        for (line, mark) in [READ, ROUTINE, ASKED].into_iter().enumerate() {
            finds(Some((MissingFromRecord, mark)), |_, record| drop(record.remove(line)));
        }
        finds(Some((MissingFromRecord, ROUTINE)), |log, record| {
            log.unwritable[0].end = Instant::now();
            record.drain(..2);
        });

        finds(Some((OutlivedDeadline, ASKED)), |log, _| log.waits[0].took = LONGEST_WAIT);
        finds(None, |log, _| {
            (log.waits[0].took, log.waits[0].stopped) = (LONGEST_WAIT * 2, LONGEST_WAIT * 2)
        });
    }
}
