//! The faults. Those of the gate, of the desks and of what lies between come in lanes, which overlap.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::mem;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};

use self::Fault::{ClockJump, DroppedSockets, FullDisk, Kill, LockedDatabase, Stop, TornJournal};
use self::Target::{Database, Desk, Device, Gate, Hook, Relay};
use crate::agents;
use crate::log::Heard;
use crate::part::{CLOCK, Part};
use crate::process::{Process, eventually};
use crate::run::Soak;
use crate::site::SetUp;
use crate::sql::Sql;

/// Longer than a hook's patience, the deadline and SQLite's wait for a lock.
const LONG: Duration = Duration::from_millis(5500);
const LONGEST_REST: Duration = Duration::from_millis(1500);
/// The hook is linked statically, so its clock cannot be faked. The parts' stay ahead of it, or it would
/// take every request for overdue.
const CLOCK_LEAD_MINUTES: u64 = 100 * 24 * 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Hook,
    Relay,
    Device,
    Gate,
    Desk,
    Database,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Kill(Target),
    Stop(Target),
    FullDisk(Target),
    TornJournal,
    ClockJump,
    LockedDatabase,
    DroppedSockets,
}

pub struct Lane<'a> {
    /// Dealt again and again, shuffled.
    deck: Vec<Fault>,
    parts: &'a mut [Part],
}

pub fn lanes<'a>(set_up: SetUp, gate: &'a mut Part, desks: &'a mut [Part]) -> Vec<Lane<'a>> {
    let mut of_gate = vec![Stop(Gate), FullDisk(Gate), TornJournal, TornJournal, ClockJump];
    of_gate.extend([Kill(Gate); 7]);
    let mut of_desks = vec![Kill(Desk), Kill(Desk), Stop(Desk)];
    let mut between = vec![LockedDatabase, DroppedSockets, DroppedSockets, DroppedSockets];
    match set_up {
        SetUp::Alone => of_desks.clear(),
        SetUp::OnSqlite => of_desks.push(FullDisk(Desk)),
        SetUp::OnPostgres => between.extend([Kill(Database), Stop(Database)]),
    }
    let lanes = [(of_gate, std::slice::from_mut(gate)), (of_desks, desks), (between, &mut [])];
    lanes.into_iter().filter(|(deck, _)| !deck.is_empty()).map(|(deck, parts)| Lane { deck, parts }).collect()
}

/// Those of the lanes, and those that agents and devices bring on their own processes.
pub fn all(lanes: &[Lane]) -> Vec<Fault> {
    let own = [Hook, Relay, Device].into_iter().flat_map(|target| [Kill(target), Stop(target)]);
    own.chain(lanes.iter().flat_map(|lane| lane.deck.clone())).collect()
}

/// Once in `odds`, kills or stops a process that has just been given work. Returns how long it was stopped.
pub fn harass(soak: &Soak, process: &mut Process, target: Target, odds: u32, dice: &mut Rng) -> Duration {
    let (roll, delay, kills, length) = (dice.u32(..odds), dice.u64(..60_000), dice.bool(), length(dice));
    let fault = if kills { Kill(target) } else { Stop(target) };
    // A short soak need not wait long for its first.
    let is_soon = target == Device || roll % 8 == 0;
    let is_due = roll == 0 || (is_soon && !soak.log().faults.contains_key(&fault));
    if !is_due || soak.is_calm() {
        return Duration::ZERO;
    }
    sleep(Duration::from_micros(delay >> (delay % 8)));
    if process.0.try_wait().unwrap().is_some() {
        return Duration::ZERO;
    }
    soak.log().note(fault);
    if kills {
        process.signal(Signal::KILL);
        return Duration::ZERO;
    }
    freeze(|signal| process.signal(signal), length)
}

fn length(dice: &mut Rng) -> Duration {
    let short = Duration::from_millis(dice.u64(20..600));
    if dice.u8(..6) == 0 { LONG } else { short }
}

fn freeze(signal: impl Fn(Signal), length: Duration) -> Duration {
    let began = Instant::now();
    signal(Signal::STOP);
    sleep(length);
    signal(Signal::CONT);
    began.elapsed()
}

impl Lane<'_> {
    /// Each fault is over before the next, so all is well when this returns.
    pub fn run(mut self, soak: &Soak, mut dice: Rng) {
        // The gate's lane has the most to do.
        let longest_rest = if self.deck.contains(&Kill(Gate)) { 600 } else { 3000 };
        // The first deal has each fault once, which keeps a short soak short.
        let mut deal = Vec::from_iter(BTreeSet::from_iter(self.deck.clone()));
        loop {
            dice.shuffle(&mut deal);
            for fault in mem::replace(&mut deal, self.deck.clone()) {
                rest(soak, Duration::from_millis(dice.u64(..longest_rest)));
                if soak.is_calm() {
                    return;
                }
                if self.inflict(soak, fault, &mut dice) {
                    soak.log().note(fault);
                }
            }
        }
    }

    /// Says whether it struck.
    fn inflict(&mut self, soak: &Soak, fault: Fault, dice: &mut Rng) -> bool {
        let (length, chosen) = (length(dice), dice.usize(..self.parts.len().max(1)));
        match (fault, self.parts.get_mut(chosen)) {
            (Kill(_), Some(part)) => {
                part.kill();
                part.start();
            }
            (Stop(_), Some(part)) => drop(freeze(|signal| part.signal(signal), length)),
            (FullDisk(target), Some(part)) => fill_disk(soak, part, target, dice),
            (TornJournal, Some(gate)) => return tear_journal(soak, gate, dice),
            (ClockJump, _) => jump_clock(soak),
            (LockedDatabase, _) => return lock_database(soak, length).is_ok(),
            (DroppedSockets, _) => return drop_sockets(soak, length, dice),
            (Kill(_), None) => crash_postgres(soak, dice),
            (_, _) => {
                let postmaster = postmaster(soak);
                freeze(|signal| signal_postgres(postmaster, signal), length);
            }
        }
        true
    }
}

/// Lasts a little longer if no answer came meanwhile. Faults that leave no room for any would prove little.
fn rest(soak: &Soak, length: Duration) {
    let (began, known) = (Instant::now(), soak.log().answers.len());
    sleep(length);
    let has_answer = || soak.log().answers[known..].iter().any(|answer| answer.heard == Heard::Won);
    while !has_answer() && began.elapsed() < LONGEST_REST {
        sleep(Duration::from_millis(20));
    }
}

fn fill_disk(soak: &Soak, part: &mut Part, target: Target, dice: &mut Rng) {
    let began = Instant::now();
    // With a little room left, a write stops in the middle of a line.
    part.limit_files(dice.choice([0, 100, 2000]));
    sleep(Duration::from_millis(dice.u64(300..1200)));
    if dice.u8(..3) == 0 {
        part.kill();
        soak.log().unwritable.extend((target == Gate).then(|| began..Instant::now()));
        soak.log().note(Kill(target));
        return part.start();
    }
    part.limit_files(None);
    if target == Gate {
        // It has then written again, so no later kill is one on a full disk.
        eventually(|| agents::routine_call_passes(&soak.site.home).then_some(()));
    }
}

/// Leaves what a crash in the middle of a write would: the start of a line, or zeros.
fn tear_journal(soak: &Soak, gate: &mut Part, dice: &mut Rng) -> bool {
    gate.kill();
    soak.log().note(Kill(Gate));
    let (share, is_zeros, segments) = (dice.f32(), dice.bool(), soak.site.segments());
    for segment in &segments {
        let text = fs::read(segment).unwrap();
        let line = text.split(|byte| *byte == b'\n').next().unwrap();
        let tail = if is_zeros { &[0; 512] } else { &line[..(line.len() as f32 * share) as usize] };
        File::options().append(true).open(segment).unwrap().write_all(tail).unwrap();
    }
    gate.start();
    !segments.is_empty()
}

/// Forward by an hour and back by two, so that a wait which trusts the wall clock alone never ends.
fn jump_clock(soak: &Soak) {
    let jumps = soak.log().faults.get(&ClockJump).copied().unwrap_or(0);
    let lead = CLOCK_LEAD_MINUTES - jumps * 60;
    let set = |minutes: u64| {
        let text = format!("+{minutes}m");
        sayso_gate::files::replace(&soak.site.home.path(CLOCK), &text).unwrap();
    };
    set(lead + 60);
    // libfaketime takes up to two seconds to look again.
    sleep(Duration::from_secs(2));
    thread::scope(|scope| {
        // The gate is left alone meanwhile, since its death would end any wait.
        scope.spawn(|| agents::wait_in_vain(soak, jumps));
        sleep(Duration::from_millis(300));
        set(lead - 60);
    });
}

fn lock_database(soak: &Soak, length: Duration) -> sqlx::Result<()> {
    let lock = match soak.site.postgres {
        Some(_) => "BEGIN; SET lock_timeout = '5s'; LOCK TABLE requests, record",
        None => "BEGIN IMMEDIATE",
    };
    let mut session = Sql::connect(&soak.site.database)?;
    session.run(lock)?;
    sleep(length);
    Ok(())
}

/// Cuts all that is open. The link stays down for a while, and may come back at another desk.
fn drop_sockets(soak: &Soak, length: Duration, dice: &mut Rng) -> bool {
    let site = &soak.site;
    site.link.point(None);
    let proxies = [&site.socket, &site.link, &soak.servers.proxy].into_iter().chain(&site.fronts);
    let cut = proxies.filter(|proxy| proxy.cut()).count();
    sleep(length / 4);
    site.link.point(Some(&dice.choice(&site.fronts).unwrap().address));
    cut > 0
}

/// Either every server process, which the postmaster then recovers from, or the postmaster too.
fn crash_postgres(soak: &Soak, dice: &mut Rng) {
    let (postgres, postmaster) = (soak.site.postgres.as_ref().unwrap(), postmaster(soak));
    signal_postgres(postmaster, Signal::STOP);
    children(postmaster).into_iter().for_each(|child| kill_process(child, Signal::KILL).unwrap());
    kill_process(postmaster, Signal::CONT).unwrap();
    if dice.bool() {
        postgres.stop();
        postgres.start();
    }
}

fn postmaster(soak: &Soak) -> Pid {
    let folder = soak.site.database.split("host=").nth(1).unwrap();
    let text = fs::read_to_string(format!("{folder}/data/postmaster.pid")).unwrap();
    pid(text.lines().next().unwrap())
}

/// While the postmaster is stopped it reaps no child, so each id stays that child's.
fn signal_postgres(postmaster: Pid, signal: Signal) {
    kill_process(postmaster, Signal::STOP).unwrap();
    let status = format!("/proc/{}/status", postmaster.as_raw_pid());
    eventually(|| fs::read_to_string(&status).unwrap().contains("(stopped)").then_some(()));
    children(postmaster).into_iter().for_each(|child| kill_process(child, signal).unwrap());
    kill_process(postmaster, signal).unwrap();
}

fn children(parent: Pid) -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{0}/task/{0}/children", parent.as_raw_pid())).unwrap();
    list.split_whitespace().map(pid).collect()
}

fn pid(text: &str) -> Pid {
    Pid::from_raw(text.parse().unwrap()).unwrap()
}
