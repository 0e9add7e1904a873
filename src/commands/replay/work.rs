//! Reads the sources side by side, and shows how far that has come.

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow};
use sayso_agents::history::{Past, Transcript};

use super::policies::Policies;
use super::session::Replayed;
use super::sources::Source;
use super::tally::Tally;
use super::{Replayer, millis};

const MAX_THREADS: usize = 8;
/// As much as a main thread has, since the analysis recurses.
const STACK_BYTES: usize = 8 << 20;
/// A smaller file is not worth sharing out.
const MIN_SHARED_BYTES: u64 = 64 << 10;

pub struct Job<'a> {
    pub source: &'a Source,
    /// Which of the source's sessions are judged.
    pub sessions: Range<usize>,
    pub policies: &'a Policies,
}

/// One thread's part of a job: every `of`th session, from the one numbered `first`.
#[derive(Clone, Copy)]
struct Share<'a> {
    job: &'a Job<'a>,
    first: usize,
    of: usize,
}

/// A list that would keep one thread busy after the rest have ended is read by all, each judging its share.
fn shares<'a>(jobs: &'a [Job<'a>], threads: usize) -> Vec<Share<'a>> {
    let fair = (jobs.iter().map(|job| job.source.bytes).sum::<u64>() / threads as u64).max(MIN_SHARED_BYTES);
    let each = jobs.iter().flat_map(|job| {
        let of = if job.source.is_list && job.source.bytes > fair { threads } else { 1 };
        (0..of).map(move |first| Share { job, first, of })
    });
    let mut largest_first: Vec<Share> = each.collect();
    largest_first.sort_by_key(|share| std::cmp::Reverse(share.job.source.bytes));
    largest_first
}

impl Replayer<'_> {
    pub fn run(&self, jobs: &[Job]) -> anyhow::Result<Tally> {
        let (next, read) = (AtomicUsize::new(0), AtomicU64::new(0));
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let shares = shares(jobs, threads);
        let work = || {
            let mut tally = Tally::default();
            while let Some(share) = shares.get(next.fetch_add(1, Relaxed)) {
                match self.replay(*share, &mut tally, &read) {
                    Err(error) if share.job.source.is_named => return Err(error),
                    Err(error) if share.first == 0 => tally.problems.push(format!("{error:#}")),
                    _ => {}
                }
            }
            Ok(tally)
        };
        let threads = threads.min(shares.len());
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let start = |running| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, move || (work(), running).0)
            };
            let workers = std::iter::repeat_n(running, threads).map(start).collect::<io::Result<Vec<_>>>()?;
            show_progress(&ended, &read, jobs.iter().map(|job| job.source.bytes).sum());
            workers.into_iter().try_fold(Tally::default(), |mut sum, worker| {
                sum.add(worker.join().map_err(|_| anyhow!("the replay failed; this is a fault in Sayso"))??);
                Ok(sum)
            })
        })
    }

    fn replay(&self, share: Share, tally: &mut Tally, read: &AtomicU64) -> anyhow::Result<()> {
        let Share { job, first, of } = share;
        let (source, mut copied) = (job.source, job.source.copied);
        let mut subagents = source.subagents.iter().peekable();
        let (mut session, mut number) = (None::<Replayed>, 0);
        // A subagent's calls belong to the task in which it began.
        let mut end_task = |session: &mut Option<Replayed>, until: Option<i64>, tally: &mut Tally| {
            let Some(session) = session else { return };
            while let Some((_, file)) = subagents.next_if(|(began, _)| *began < until) {
                let taken = each_event(file, tally, Some(read), |past, _, tally| {
                    take(session, past, tally);
                    Ok(())
                });
                tally.problems.extend(taken.err().map(|error| format!("{error:#}")));
            }
            session.end_task(tally);
        };
        let is_known =
            each_event(&source.file, tally, (first == 0).then_some(read), |past, is_list, tally| {
                match past {
                    Past::Session(next) => {
                        end_task(&mut session, None, tally);
                        let name = is_list.then(|| source.file.display().to_string());
                        let begin = || Replayed::begin(self, job.policies, &next, name);
                        let is_mine = job.sessions.contains(&number) && number % of == first;
                        session = is_mine.then(begin).transpose()?;
                        number += 1;
                    }
                    Past::Task { at } => end_task(&mut session, millis(at.as_deref()), tally),
                    Past::Call(_) if copied > 0 => copied -= 1,
                    past => {
                        session.iter_mut().zip([past]).for_each(|(session, past)| take(session, past, tally))
                    }
                }
                Ok(())
            })?;
        end_task(&mut session, Some(i64::MAX), tally);
        if !is_known && source.is_named && source.bytes > 0 {
            let form = "those are UTF-8, with one JSON object on each line";
            tally
                .problems
                .push(format!("{} is no transcript or list of calls; {form}", source.file.display()));
        }
        Ok(())
    }
}

fn take(session: &mut Replayed, past: Past, tally: &mut Tally) {
    match past {
        Past::Call(call) => session.call(call, tally),
        Past::Refused { id } => session.refused(&id),
        Past::Session(_) | Past::Task { .. } => {}
    }
}

/// `take` is also told whether the file is a list of calls. Returns whether the file's format is known.
/// Without `read`, another thread counts the file, its bytes and its damaged lines.
fn each_event(
    file: &Path,
    tally: &mut Tally,
    read: Option<&AtomicU64>,
    mut take: impl FnMut(Past, bool, &mut Tally) -> anyhow::Result<()>,
) -> anyhow::Result<bool> {
    let about = || format!("cannot read {}", file.display());
    let mut transcript = Transcript::open(file).with_context(about)?;
    loop {
        let past = transcript.read().with_context(about)?;
        if let Some(read) = read {
            read.fetch_add(std::mem::take(&mut transcript.bytes_read), Relaxed);
        }
        let Some(past) = past else { break };
        take(past, transcript.is_list, tally)?;
    }
    if read.is_some() {
        tally.files += u64::from(transcript.is_recognised());
        tally.damaged_lines += transcript.damaged_lines;
    }
    Ok(transcript.is_recognised())
}

/// Until the workers have ended. A terminal gets one line that changes, and a log a line now and then.
fn show_progress(ended: &mpsc::Receiver<()>, read: &AtomicU64, bytes: u64) {
    const WIDTH: u64 = 30;
    let is_terminal = io::stderr().is_terminal();
    let pause = Duration::from_millis(if is_terminal { 100 } else { 2000 });
    while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let done = read.load(Relaxed);
        let all = bytes.max(done).max(1);
        let amount = format!("{} of {} MB", done >> 20, all.div_ceil(1 << 20));
        if is_terminal {
            let bar: String =
                (0..WIDTH).map(|cell| if cell < done * WIDTH / all { '█' } else { '░' }).collect();
            eprint!("\rReplaying {bar} {amount}");
        } else {
            eprintln!("Replaying: {amount}");
        }
    }
    if is_terminal {
        eprint!("\r\x1b[K");
    }
}
