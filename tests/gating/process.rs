//! Child processes that end with their test, and waiting for a condition.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use serde_json::Value;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting");
        thread::sleep(Duration::from_millis(20));
    }
}

pub struct Process(pub Child);

/// A hook's answer, as Claude Code reads it.
#[derive(Debug, PartialEq, Eq)]
pub enum Said {
    Allow,
    Ask,
    Deny(String),
    Nothing,
}

impl Process {
    pub fn with_input(mut command: Command, input: &[u8]) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A hook that is missing reads nothing.
        child.stdin.take().unwrap().write_all(input).ok();
        Self(child)
    }

    /// A stop is awaited: until one thread has taken the signal, the others run on.
    pub fn signal(&self, signal: Signal) {
        let pid = Pid::from_child(&self.0);
        kill_process(pid, signal).unwrap();
        if signal == Signal::STOP {
            let options = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            waitid(WaitId::Pid(pid), options).unwrap();
        }
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap()).code()
    }

    #[track_caller]
    fn finish(mut self) -> (Option<i32>, String) {
        let (code, mut stdout) = (self.exit_code(), String::new());
        self.0.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        (code, stdout)
    }

    #[track_caller]
    pub fn reply(self) -> Value {
        serde_json::from_str(&self.finish().1).unwrap()
    }

    #[track_caller]
    pub fn answer(self) -> Value {
        self.reply()["hookSpecificOutput"].take()
    }

    #[track_caller]
    pub fn said(self) -> Said {
        let (code, stdout) = self.finish();
        let reply: Value = serde_json::from_str(&stdout).unwrap();
        let answer = &reply["hookSpecificOutput"];
        let at_gate = answer["hookEventName"] == "PreToolUse";
        let (word, why) = match at_gate {
            true => (&answer["permissionDecision"], &answer["permissionDecisionReason"]),
            false => (&answer["decision"]["behavior"], &answer["decision"]["message"]),
        };
        assert_eq!(code, Some(if at_gate && word == "deny" { 2 } else { 0 }), "{stdout}");
        match word.as_str() {
            Some("allow") => Said::Allow,
            Some("ask") => Said::Ask,
            Some("deny") => Said::Deny(why.as_str().unwrap().into()),
            _ => {
                assert_eq!(stdout, "{}");
                Said::Nothing
            }
        }
    }

    #[track_caller]
    pub fn denies(self, because: &str) {
        let said = self.said();
        assert!(matches!(&said, Said::Deny(why) if why.contains(because)), "{said:?}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
