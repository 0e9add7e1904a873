//! The daemon's memory and open files, with 500 calls waiting and 50 agents busy.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};
use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};

use crate::agents::hook;
use crate::daemon::{Daemon, with};
use crate::process::{Process, Said, eventually};
use crate::screen::Screen;
use crate::support::{Home, POLICY, program};

const WAITING: usize = 500;
const BUSY: u64 = 50;
const MOST_MEBIBYTES: u64 = 100;
/// More than a release build takes when idle. What a debug build takes beyond it is not counted.
const IDLE_MEBIBYTES: u64 = 25;
/// How many calls are on their way at once, so that a slow machine judges each within a hook's patience.
const AT_ONCE: usize = 10;

/// Soaks share the machine, and a crowd has it alone: a waiting hook gives up if the gate is starved for 5 seconds.
pub static MACHINE: RwLock<()> = RwLock::new(());

/// The test itself holds two pipes for each hook.
pub fn raise_open_files() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
}

struct Crowd {
    daemon: Daemon,
    calls: AtomicU64,
    _alone: RwLockWriteGuard<'static, ()>,
}

impl Crowd {
    /// `flags` are those of `ulimit`.
    fn start(flags: &str) -> Self {
        let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        raise_open_files();
        let home = Home::new();
        home.write(POLICY, "[[rule]]\noutcome = 'ask'\ntool = 'Write'\n");
        let mut serve = home.command("/bin/sh", &format!(r#"-c 'ulimit {flags} 256; exec "$@"' sh"#));
        serve.arg(program("sayso")).args(["serve", "--listen", "127.0.0.1:0", "--deadline", "1h"]);
        Self { daemon: Daemon::launch(home, serve), calls: AtomicU64::new(0), _alone }
    }

    fn send(&self, session: u64, call: &Value) -> Process {
        let id = self.calls.fetch_add(1, Ordering::Relaxed).to_string();
        let call = with(call, json!({"session_id": session.to_string(), "tool_use_id": id}));
        Process::with_input(hook(&self.daemon, "claude"), call.to_string().as_bytes())
    }

    /// Every other one writes 10 to 100 kB, half of those over a file of which a tenth changes.
    fn asking(&self, number: usize) -> Value {
        if number % 2 == 1 {
            return self.daemon.bash(&format!("cargo test && git push --force origin topic-{number}"));
        }
        let path = format!("project/src/file_{number}.rs");
        let line =
            |line: usize, factor: usize| format!("    let total_{line:05} = sum(&items) * {factor};\n");
        let lines = Rng::with_seed(number as u64).usize(10_000..100_000) / line(0, 1).len();
        if number.is_multiple_of(4) {
            self.daemon
                .write(&path, &String::from_iter((0..lines).map(|at| line(at, 1 + at / (lines * 9 / 10)))));
        }
        let content = String::from_iter((0..lines).map(|at| line(at, 1)));
        self.daemon.call("Write", json!({"file_path": self.daemon.path(&path), "content": content}))
    }

    fn pending(&self) -> usize {
        self.daemon.api("GET", "/api/status", &Value::Null).1["pending"].as_u64().unwrap() as usize
    }

    /// On a machine that is loaded enough, the wait for the database runs out.
    fn approve(&self, request: &Value) {
        let answer = || self.daemon.answer(request["id"].as_str().unwrap(), "approve").0;
        assert_eq!(eventually(|| Some(answer()).filter(|status| *status != 500)), 200);
    }

    /// Makes this many calls, and returns the hooks that wait and what the others said.
    fn fill(&self, count: usize, call: impl Fn(usize) -> Value) -> (Vec<Process>, Vec<Said>) {
        let (mut waiting, mut ended) = (Vec::new(), Vec::new());
        let send = |number: usize| (number, self.send(number as u64 % BUSY, &call(number)));
        for first in (0..count).step_by(AT_ONCE) {
            waiting.extend((first..first + AT_ONCE).map(send));
            eventually(|| {
                let over = waiting.extract_if(.., |(_, hook)| hook.0.try_wait().unwrap().is_some());
                for (number, hook) in Vec::from_iter(over) {
                    match hook.said() {
                        said if is_impatient(&said) => waiting.push(send(number)),
                        said => ended.push(said),
                    }
                }
                (self.pending() == waiting.len()).then_some(())
            });
        }
        (waiting.into_iter().map(|(_, hook)| hook).collect(), ended)
    }

    /// Each agent makes routine calls, all of which pass, until `work` is done.
    fn while_busy(&self, work: impl FnOnce() + Send) {
        thread::scope(|scope| {
            let work = std::sync::Arc::new(scope.spawn(work));
            for (session, work) in (0..BUSY).zip(std::iter::repeat(work)) {
                scope.spawn(move || {
                    for count in (0..).take_while(|count| *count < 3 || !work.is_finished()) {
                        let command = ["cargo test", "git status", "grep -rn total docs"][count % 3];
                        let said = || Some(self.send(session, &self.daemon.bash(command)).said());
                        assert_eq!(eventually(|| said().filter(|said| !is_impatient(said))), Said::Allow);
                        thread::sleep(Duration::from_millis(500));
                    }
                });
            }
        });
    }

    /// A figure of /proc/PID/status.
    fn mebibytes(&self, name: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.daemon.process.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap().div_ceil(1024)
    }

    /// Opens a screen, and reads until it has been shown this many requests. Returns one of them.
    fn show(&self, count: usize) -> Value {
        let mut screen = Screen::open(&self.daemon);
        let shown = screen.next("snapshot")["requests"].take();
        (shown.as_array().unwrap().len()..count).for_each(|_| drop(screen.next("request")));
        shown[0].clone()
    }
}

/// On a machine that is loaded enough, a hook gives up before its turn, or the desk before the database's.
fn is_impatient(said: &Said) -> bool {
    denies(said, "does not respond") || denies(said, "database is locked")
}

fn denies(said: &Said, because: &str) -> bool {
    matches!(said, Said::Deny(why) if why.contains(because))
}

#[test]
fn with_500_calls_waiting_and_50_agents_busy_the_daemon_stays_under_100_mib() {
    let crowd = Crowd::start("-Sn");
    let idle = crowd.mebibytes("VmRSS");
    let (waiting, ended) = crowd.fill(WAITING, |number| crowd.asking(number));
    assert_eq!((waiting.len(), ended), (WAITING, Vec::new()));
    let has_preview = |request: &&Value| request["preview"].is_object();
    eventually(|| {
        let listed = crowd.daemon.json("pending --json");
        (listed.iter().filter(has_preview).count() == WAITING).then_some(())
    });
    let holding = crowd.mebibytes("VmRSS");
    crowd.while_busy(|| {
        let request = crowd.show(WAITING);
        crowd.approve(&request);
    });
    let peak = crowd.mebibytes("VmHWM");
    println!("{idle} MiB idle, {holding} MiB with the calls waiting, {peak} MiB at the peak");
    assert!(peak - idle.saturating_sub(IDLE_MEBIBYTES) < MOST_MEBIBYTES);
}

#[test]
fn with_a_hard_limit_of_256_open_files_further_calls_are_denied_and_the_rest_goes_on() {
    let crowd = Crowd::start("-n");
    let asking = |number| crowd.daemon.bash(&format!("git push --force origin topic-{number}"));
    let (waiting, ended) = crowd.fill(260, asking);
    assert!(waiting.len() >= BUSY as usize && !ended.is_empty(), "{} wait", waiting.len());
    assert!(ended.iter().all(|said| denies(said, "256 open files")), "{ended:?}");
    crowd.while_busy(|| {
        for request in crowd.daemon.json("pending --json") {
            crowd.approve(&request);
        }
    });
    waiting.into_iter().for_each(|hook| assert_eq!(hook.said(), Said::Allow));
    assert_eq!(crowd.fill(AT_ONCE, asking).0.len(), AT_ONCE);
}
