//! One soak, from the start of its parts to its verdict.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, ScopedJoinHandle, sleep};
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::checker::{self, Recorded};
use crate::log::{self, Kind, Log};
use crate::part::LOG;
use crate::process::PATIENCE;
use crate::relays::Servers;
use crate::site::{SetUp, Site};
use crate::{agents, devices, faults, relays};

const AGENTS: u64 = 50;
/// Of the agents, this many call through a relay.
const RELAYED: u64 = 6;
/// Only a failing soak goes this long without getting anywhere.
const STALL: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub calls: u64,
    pub kills: u64,
    /// Fixes each agent's calls and the order of the faults. How they meet is up to the scheduler.
    pub seed: u64,
}

pub struct Soak {
    pub site: Site,
    pub servers: Servers,
    size: Size,
    log: Mutex<Log>,
    is_calm: AtomicBool,
    is_over: AtomicBool,
}

/// Ends the threads, also when the test fails.
struct Ending<'a>(&'a Soak);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.is_calm.store(true, Ordering::Relaxed);
        self.0.is_over.store(true, Ordering::Relaxed);
    }
}

/// Fails if a promise is broken, or if Sayso does not recover.
pub fn soak(set_up: SetUp, size: Size) -> Log {
    let _shared = crate::crowd::MACHINE.read();
    crate::crowd::raise_open_files();
    let (began, mut dice) = (Instant::now(), Rng::with_seed(size.seed));
    let (site, mut gate, mut desks) = Site::open(set_up);
    let (log, is_calm, is_over) = Default::default();
    let soak = &Soak { site, servers: Servers::start(), size, log, is_calm, is_over };
    thread::scope(|scope| {
        let _ending = Ending(soak);
        let mut spawn = |work: fn(&Soak, u64, Rng), number| {
            let dice = dice.fork();
            scope.spawn(move || work(soak, number, dice))
        };
        let mut users = vec![spawn(devices::terminal, 0)];
        users.extend((0..soak.site.tokens.len() as u64).map(|number| spawn(devices::browser, number)));
        users.extend((0..RELAYED).map(|number| spawn(relays::work, number)));
        users.extend((RELAYED..AGENTS).map(|number| spawn(agents::work, number)));

        let lanes = faults::lanes(set_up, &mut gate, &mut desks);
        let wanted = faults::all(&lanes);
        let lanes = Vec::from_iter(lanes.into_iter().map(|lane| {
            let dice = dice.fork();
            scope.spawn(move || lane.run(soak, dice))
        }));
        soak.wait("the faults", [&users, &lanes], |log| {
            let missing = wanted.iter().filter(|fault| !log.faults.contains_key(fault)).count() as u64;
            let approvals = size.calls / 100;
            let counts = [(size.calls, log.calls), (size.kills, log.kills()), (approvals, log.approvals())];
            counts.iter().map(|(wanted, done)| wanted.saturating_sub(*done)).sum::<u64>() + missing
        });
        soak.is_calm.store(true, Ordering::Relaxed);
        lanes.into_iter().for_each(|lane| lane.join().unwrap());

        let calm_from = soak.log().runs.len();
        soak.wait("a pass and an approval after the faults", [&users], |log| {
            let has_run = |kind| log.runs[calm_from..].iter().any(|run| run.mark.is(kind));
            u64::from(!has_run(Kind::Routine)) + u64::from(!has_run(Kind::Asks))
        });
    });
    let mut log = std::mem::take(&mut *soak.log());
    log.runs.extend(soak.servers.runs(&soak.site));
    let violations = soak.violations(&log);
    println!(
        "{set_up:?}, seed {}, {:.0?}: {}",
        size.seed,
        began.elapsed(),
        log::figures(std::slice::from_ref(&log))
    );
    desks.iter_mut().chain([&mut gate]).for_each(|part| part.kill());
    let said = String::from_utf8_lossy(&std::fs::read(soak.site.home.path(LOG)).unwrap()).into_owned();
    assert!(!said.contains("panicked"), "{said}");
    assert!(
        violations.is_empty(),
        "{} violations: {:?}",
        violations.len(),
        &violations[..violations.len().min(40)]
    );
    log
}

impl Soak {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap()
    }

    pub fn is_calm(&self) -> bool {
        self.is_calm.load(Ordering::Relaxed)
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    /// Counts an agent's next call, after a pause that spreads the calls over the kills. False at the end.
    pub fn next_call(&self, dice: &mut Rng) -> bool {
        let log = self.log();
        let Size { calls, kills, .. } = self.size;
        let is_ahead = log.calls * kills >= calls * kills.min(log.kills() + 1);
        drop(log);
        let pause = dice.u64(..1000);
        sleep(Duration::from_millis(if is_ahead { pause } else { pause / 10 }));
        self.log().calls += u64::from(!self.is_over());
        !self.is_over()
    }

    /// Until `left` is zero. It has to fall now and then, and no thread may fail meanwhile.
    fn wait<const GROUPS: usize>(
        &self,
        what: &str,
        threads: [&[ScopedJoinHandle<()>]; GROUPS],
        left: impl Fn(&Log) -> u64,
    ) {
        let (mut least, mut since) = (u64::MAX, Instant::now());
        while least > 0 {
            sleep(Duration::from_millis(100));
            let now = left(&self.log());
            if now < least {
                (least, since) = (now, Instant::now());
            }
            assert!(since.elapsed() < STALL, "gave up waiting for {what}: {:?}", self.log().faults);
            assert!(!threads.iter().copied().flatten().any(ScopedJoinHandle::is_finished), "a thread failed");
        }
    }

    /// Gives the record time to catch up with the journal.
    fn violations(&self, log: &Log) -> Vec<(checker::Violation, log::Mark)> {
        let began = Instant::now();
        loop {
            let is_last = began.elapsed() > PATIENCE;
            let exported = self.site.home.stdout("export");
            let record: Vec<Recorded> =
                exported.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let violations = checker::check(log, &record);
            if violations.is_empty() || is_last {
                return violations;
            }
            sleep(Duration::from_secs(1));
        }
    }
}
