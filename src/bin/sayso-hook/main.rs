//! Carries one event of an agent to the gate and prints the gate's reply.
//!
//! It runs before every tool call, so it has no runtime, database or policy in it. Whatever goes
//! wrong, it still answers, and never with an allow.

// Started from `system`, without the set-up that Rust does before `main`.
#![no_main]

mod failure;
mod prompt;
mod system;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

use sayso_protocol::paths::Paths;
use sayso_protocol::socket::{self, DELIVERED, Envelope, MAX_PAYLOAD, Reply};
use sayso_protocol::{clock, restart};

use crate::failure::{Event, Failure, Output};

const USAGE: &str = "usage: sayso-hook AGENT [--event gate|permission|notice] [--socket PATH]\n\
    Agents run this with a payload on standard input. `sayso setup` arranges that.\n\
    AGENT is one that `sayso install` takes, or `generic` for a program of your own.\n";
/// How long to look for a gate that may be restarting.
const RETRIES: Duration = Duration::from_millis(1500);
const RETRY_PAUSE: Duration = Duration::from_millis(25);
/// The gate ends a wait at its deadline. This much later the hook does so itself.
const DEADLINE_GRACE: clock::Millis = 3000;

struct Options {
    agent: String,
    event: Event,
    socket: Option<PathBuf>,
}

impl Options {
    fn fail(&self, failure: &Failure) -> Output {
        self.event.fail(&self.agent, failure)
    }

    fn prepare_to_fail(&self) {
        system::on_signal(self.fail(&Failure::Silent), self.fail(&Failure::AgentLeft));
        system::time_out_in(self.event.patience());
    }
}

/// Returns the exit code.
fn run(words: impl Iterator<Item = OsString>) -> u8 {
    let printed = match options(words) {
        Ok(mut options) => consult(&mut options).unwrap_or_else(|failure| {
            system::cancel_timeout();
            options.fail(&failure).print()
        }),
        Err(usage) => usage.print(),
    };
    printed.unwrap_or(2)
}

fn options(mut words: impl Iterator<Item = OsString>) -> Result<Options, Output> {
    let usage = || Output { code: 2, stdout: String::new(), stderr: USAGE.into() };
    let told = |stdout: String| Output { code: 0, stdout, stderr: String::new() };
    let mut options = match words.next().as_ref().and_then(|word| word.to_str()) {
        Some("--help" | "-h") => return Err(told(USAGE.into())),
        Some("--version" | "-V") => return Err(told(format!("sayso-hook {}\n", env!("CARGO_PKG_VERSION")))),
        // Only the gate knows the agents, and it refuses any other name.
        Some(agent) if agent.starts_with(char::is_alphabetic) && agent != socket::PROBE => {
            Options { agent: agent.into(), event: Event::Gate, socket: None }
        }
        _ => return Err(usage()),
    };
    while let Some(flag) = words.next() {
        let value = words.next().ok_or_else(usage)?;
        match (flag.to_str(), value.to_str()) {
            (Some("--socket"), _) => options.socket = Some(value.into()),
            (Some("--event"), Some("gate")) => options.event = Event::Gate,
            (Some("--event"), Some("permission")) => options.event = Event::Permission,
            (Some("--event"), Some("notice")) => options.event = Event::Notice,
            _ => return Err(usage()),
        }
    }
    Ok(options)
}

/// Prints the gate's answer, and returns its exit code.
fn consult(options: &mut Options) -> Result<io::Result<u8>, Failure> {
    options.prepare_to_fail();
    let payload = payload()?;
    if let Some(command) = prompt::command(&payload) {
        options.event = Event::Tightening(command);
        options.prepare_to_fail();
    }
    let (envelope, patience) = (envelope(&options.agent, &payload), options.event.patience());
    let path = options.socket.clone().map_or_else(|| Paths::from_env().map(|paths| paths.socket()), Ok);
    let path = path.map_err(Failure::Absent)?;
    loop {
        match ask(&path, &envelope, options.event) {
            Err(Failure::Absent(_) | Failure::Lost(_)) if restart::is_under_way(&path) => {
                system::time_out_in(patience);
                thread::sleep(RETRY_PAUSE);
            }
            answered => return answered,
        }
    }
}

fn ask(path: &Path, envelope: &[u8], event: Event) -> Result<io::Result<u8>, Failure> {
    let patience = event.patience();
    let mut gate = connect(path, event).map_err(Failure::Absent)?;
    system::time_out_in(patience);
    gate.write_all(envelope).map_err(Failure::Lost)?;
    let mut held_until = None;
    loop {
        if held_until.is_some() && !system::wait_unless_agent_leaves(&gate) {
            return Err(Failure::AgentLeft);
        }
        let reply = Reply::read(&gate).map_err(Failure::Lost)?;
        // Also true of an approval that sat unread while this process was stopped.
        if held_until.is_some_and(|deadline| clock::now() - DEADLINE_GRACE > deadline) {
            return Err(Failure::PastDeadline);
        }
        match reply {
            Reply::Hold { deadline } => held_until = Some(deadline),
            Reply::Unreadable { why } => return Err(Failure::Unreadable(why)),
            Reply::Answer { code, stdout, stderr } => {
                system::cancel_timeout();
                let printed = Output { code, stdout, stderr }.print();
                if printed.is_ok() && held_until.is_some() {
                    // The answer stands whether or not the gate hears of it.
                    gate.write_all(&[DELIVERED]).ok();
                }
                return Ok(printed);
            }
        }
        // The end of a turn can be held too.
        system::time_out_in(Event::Gate.patience());
    }
}

fn payload() -> Result<Vec<u8>, Failure> {
    let unreadable = |error: io::Error| Failure::Unreadable(error.to_string());
    let mut payload = Vec::with_capacity(4096);
    io::stdin().take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut payload).map_err(unreadable)?;
    if payload.len() > MAX_PAYLOAD {
        // An agent that cannot finish writing reports that, and not our reason.
        io::copy(&mut io::stdin().take(16 * MAX_PAYLOAD as u64), &mut io::sink()).map_err(unreadable)?;
        return Err(Failure::Oversized);
    }
    if payload.trim_ascii().is_empty() {
        return Err(Failure::Unreadable("the payload is empty".into()));
    }
    Ok(payload)
}

fn envelope(agent: &str, payload: &[u8]) -> Vec<u8> {
    let folder = env::current_dir().unwrap_or_default();
    let set = env::vars_os().filter(|(name, _)| socket::is_forwarded(name.as_encoded_bytes()));
    let written = set.filter_map(|(name, value)| Some(format!("{}={}", name.to_str()?, value.to_str()?)));
    let variables: Vec<String> = written.take(socket::MAX_VARIABLES).collect();
    let variables = variables.iter().map(String::as_str).collect();
    Envelope { agent, folder: &folder.to_string_lossy(), variables, payload }.encode()
}

fn connect(path: &Path, event: Event) -> io::Result<UnixStream> {
    let start = Instant::now();
    loop {
        match socket::short_path(path).and_then(UnixStream::connect) {
            Err(_) if event != Event::Notice && start.elapsed() < RETRIES => thread::sleep(RETRY_PAUSE),
            connected => return connected,
        }
    }
}
