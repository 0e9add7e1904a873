//! How the hook answers when the gate does not.

use std::fmt::Write as _;
use std::io::{self, Write};

use sayso_protocol::socket::MAX_PAYLOAD;

const KEEP_LANGUAGE: &str = "Keep answering in the user's language.";

/// The kind of event that this process serves, which says how it has to fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// Before a tool call.
    Gate,
    /// At the agent's own prompt.
    Permission,
    /// Gates nothing, so it never blocks the agent.
    Notice,
    /// The prompt `/safe` or `/strict`. The user has to know if it went unheard.
    Tightening(&'static str),
}

pub enum Failure {
    Absent(io::Error),
    Lost(io::Error),
    Silent,
    PastDeadline,
    AgentLeft,
    Oversized,
    Unreadable(String),
}

pub struct Output {
    pub code: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Returns the exit code.
    pub fn print(&self) -> io::Result<u8> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(self.stdout.as_bytes())?;
        stdout.flush()?;
        // The agent reads standard output; this is its second source.
        io::stderr().write_all(self.stderr.as_bytes()).ok();
        Ok(self.code)
    }
}

impl Event {
    /// The seconds of silence after which the gate counts as frozen. A waiting gate speaks every second.
    pub fn patience(self) -> u32 {
        match self {
            Self::Gate | Self::Permission | Self::Tightening(_) => 5,
            Self::Notice => 1,
        }
    }

    pub fn fail(self, agent: &str, failure: &Failure) -> Output {
        let why = failure.message(agent);
        let quoted = json_string(&why);
        let (code, stdout) = match self {
            Self::Notice => return Output { code: 0, stdout: "{}".into(), stderr: String::new() },
            Self::Tightening(command) => {
                let reason = json_string(&format!(
                    "[Sayso] /{command} did not take effect, because Sayso did not answer. Your message was not \
                     sent to the agent. Run `sayso start`, then type it again."
                ));
                return Output {
                    code: 0,
                    stdout: format!(r#"{{"decision":"block","reason":{reason}}}"#),
                    stderr: String::new(),
                };
            }
            // One form for every agent: each honours exit 2 with a reason, and finds here the keys
            // that it reads and none that it refuses.
            Self::Gate => (
                2,
                format!(
                    r#"{{"decision":"block","reason":{quoted},"hookSpecificOutput":{{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":{quoted}}}}}"#
                ),
            ),
            Self::Permission => (
                0,
                format!(
                    r#"{{"hookSpecificOutput":{{"hookEventName":"PermissionRequest","decision":{{"behavior":"deny","message":{quoted}}}}}}}"#
                ),
            ),
        };
        Output { code, stdout, stderr: why }
    }
}

impl Failure {
    fn message(&self, agent: &str) -> String {
        // A program of the user's own runs the hook itself, so there is nothing to uninstall.
        let or_remove = match agent {
            "generic" => String::new(),
            _ => format!(", or to remove the gate with `sayso uninstall {agent}`"),
        };
        let way_out = format!("Ask the user to start it with `sayso start`{or_remove}.");
        let what = match self {
            Self::Absent(error) => format!("Sayso is not running ({error}). {way_out}"),
            Self::Lost(error) if error.kind() == io::ErrorKind::InvalidData => {
                format!("Sayso's reply could not be understood. {way_out}")
            }
            Self::Lost(_) => format!("Sayso stopped before it answered. {way_out}"),
            Self::Silent => format!("Sayso does not respond, or the payload never ended. {way_out}"),
            Self::PastDeadline => {
                "no answer came before the deadline. Tell the user what needs their approval.".into()
            }
            Self::AgentLeft => "the agent stopped waiting.".into(),
            Self::Oversized => {
                format!("the call is larger than {} MiB. Split it into smaller calls.", MAX_PAYLOAD >> 20)
            }
            Self::Unreadable(why) => format!(
                "Sayso could not read this call: {why}. Try the call again. If that fails too, ask the user to \
                 run `sayso restart`{or_remove}."
            ),
        };
        format!("[Sayso] Denied: {what} {KEEP_LANGUAGE}")
    }
}

fn json_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | ..' ' => drop(write!(quoted, "\\u{:04x}", u32::from(character))),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
