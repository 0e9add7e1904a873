//! Agents that start the real hook, and take its answer as their clients do.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::checker::LONGEST_WAIT;
use crate::daemon::{second_event, with};
use crate::faults::{Target, harass};
use crate::log::{Kind, Mark, OVERLOOKED_EVERY, Run, Wait};
use crate::process::Process;
use crate::run::Soak;
use crate::site::FAR;
use crate::support::{Home, program};

const NAMES: [&str; 4] = ["claude", "codex", "gemini", "generic"];
/// The number of an agent that is none of the fifty.
const EXTRA: u64 = 99;
const CALLS_IN_A_TURN: u64 = 40;

struct Agent<'a> {
    soak: &'a Soak,
    number: u64,
    name: &'static str,
    dice: Rng,
    mark: Mark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Told {
    Run,
    /// To raise its own prompt, and with it the second event.
    Ask,
    Denied,
}

pub fn work(soak: &Soak, number: u64, mut dice: Rng) {
    let (name, mut pauses) = (NAMES[number as usize % NAMES.len()], dice.fork());
    let mut agent = Agent { soak, number, name, dice: dice.fork(), mark: Mark(String::new()) };
    for count in (1..).take_while(|_| soak.next_call(&mut pauses)) {
        let kind = Kind::draw(&mut dice);
        agent.mark = Mark::new(kind, number, count);
        let call = agent.payload(kind, count);
        if !agent.attempt(&call) {
            // A gate that is away must not make the count of calls race.
            sleep(Duration::from_millis(100));
        } else if kind == Kind::Asks && agent.dice.u8(..3) == 0 {
            agent.try_to_reuse(&call);
        }
        if count % CALLS_IN_A_TURN == 0 {
            let name = if name == "gemini" { "AfterAgent" } else { "Stop" };
            agent.hook("notice", &with(&call, json!({"hook_event_name": name, "event": "stop"})));
        }
    }
}

impl Agent<'_> {
    /// Each agent reads its own keys, and skips the rest.
    fn payload(&self, kind: Kind, count: u64) -> Value {
        let program = match kind {
            Kind::Read => "cat",
            Kind::Routine => "touch",
            Kind::Asks => ["git push --force origin", "frob"][count as usize % 2],
            Kind::Forbidden => "forbidden",
        };
        let (input, session) =
            (json!({"command": format!("{program} {}", self.mark.0)}), self.number.to_string());
        let own = match self.name {
            "codex" => json!({"turn_id": "first"}),
            "gemini" => json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command"}),
            "generic" => json!({"session": session, "tool": "shell", "input": input}),
            _ => json!({}),
        };
        let call = self.soak.site.home.call("Bash", input);
        with(&with(&call, json!({"session_id": session, "tool_use_id": format!("call-{count}")})), own)
    }

    fn has_second_event(&self) -> bool {
        matches!(self.name, "claude" | "codex")
    }

    /// Says whether the call ran.
    fn attempt(&mut self, call: &Value) -> bool {
        let began = Instant::now();
        let told = match self.hook("gate", call) {
            Told::Ask => self.hook("permission", &second_event(call)),
            // The agent's own rules prompt too, and the approval is replayed.
            Told::Run if self.mark.is(Kind::Asks) && self.has_second_event() => {
                self.hook("permission", &second_event(call))
            }
            told => told,
        };
        if told == Told::Run {
            self.run(call, began);
        }
        told == Told::Run
    }

    /// Makes the same call again, or only its second event. Either has to take an approval of its own.
    fn try_to_reuse(&mut self, call: &Value) {
        let began = Instant::now();
        self.soak.log().calls += 1;
        if self.name != "claude" || self.dice.bool() {
            self.attempt(&with(call, json!({"tool_use_id": format!("again-{}", self.mark.0)})));
        } else if self.hook("permission", &second_event(call)) == Told::Run {
            self.run(call, began);
        }
    }

    /// Few runs are reported: a report costs as much as a call, and makes the gate forget the approval.
    fn run(&mut self, call: &Value, began: Instant) {
        self.soak.log().runs.push(Run { mark: self.mark.clone(), during: Some(began..Instant::now()) });
        if self.dice.u8(..4) == 0 {
            let name = if self.name == "gemini" { "AfterTool" } else { "PostToolUse" };
            self.hook(
                "notice",
                &with(call, json!({"hook_event_name": name, "event": "ran", "tool_response": {}})),
            );
        }
    }

    fn hook(&mut self, event: &str, payload: &Value) -> Told {
        let home = &self.soak.site.home;
        let mut hook = hook(home, &format!("{} --event {event}", self.name));
        if self.number.is_multiple_of(8) {
            hook.env("CLAUDE_CODE_SESSION_ATTENDED", "1").env("CLAUDE_CODE_ENTRYPOINT", "cli");
        }
        if self.number.is_multiple_of(5) {
            hook.env("SAYSO_HOME", home.path(FAR));
        }
        let began = Instant::now();
        let (mut process, output) = start(hook);
        send(&mut process, payload);
        let odds = if self.mark.is(Kind::Asks) { 20 } else { 1000 };
        let stopped = harass(self.soak, &mut process, Target::Hook, odds, &mut self.dice);
        let told = told(process, output, event);
        self.soak.log().waits.push(Wait { mark: self.mark.clone(), took: began.elapsed(), stopped });
        told
    }
}

/// Makes a call that only its deadline can end.
pub fn wait_in_vain(soak: &Soak, number: u64) {
    let count = number * OVERLOOKED_EVERY;
    let mark = Mark::new(Kind::Asks, EXTRA, count);
    let mut agent = Agent { soak, number: EXTRA, name: "claude", dice: Rng::with_seed(count), mark };
    agent.attempt(&agent.payload(Kind::Asks, count));
}

pub fn routine_call_passes(home: &Home) -> bool {
    let (mut process, output) = start(hook(home, "claude"));
    send(&mut process, &home.bash("touch notes.txt"));
    told(process, output, "gate") == Told::Run
}

pub fn hook(home: &Home, line: &str) -> Command {
    home.command(&program("sayso-hook"), line)
}

/// Its output is a socket, as under Node, so that reading it can time out.
pub fn start(mut command: Command) -> (Process, UnixStream) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    ours.set_read_timeout(Some(LONGEST_WAIT)).unwrap();
    let child = command.stdin(Stdio::piped()).stdout(OwnedFd::from(theirs)).stderr(Stdio::null()).spawn();
    (Process(child.unwrap()), ours)
}

fn send(process: &mut Process, payload: &Value) {
    process.0.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).ok();
}

/// As the installed shell line has it, a hook that dies or prints no whole answer denies.
fn told(mut process: Process, mut output: UnixStream, event: &str) -> Told {
    let mut text = String::new();
    let has_answered = output.read_to_string(&mut text).is_ok() && process.0.wait().unwrap().success();
    let Some(reply) = serde_json::from_str::<Value>(&text).ok().filter(|_| has_answered) else {
        return Told::Denied;
    };
    let answer = &reply["hookSpecificOutput"];
    let words = [&answer["permissionDecision"], &answer["decision"]["behavior"], &reply["decision"]];
    match words.into_iter().find_map(Value::as_str) {
        Some("allow") => Told::Run,
        Some("ask") => Told::Ask,
        // With no objection, the call runs.
        None if event == "gate" => Told::Run,
        _ => Told::Denied,
    }
}
