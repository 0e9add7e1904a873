//! A transcript: its end, as the gate reads it for a card, and the whole, as a replay does.

use std::fs;

use sayso_agents::history::{Past, Transcript};
use sayso_agents::{AGENTS, Proposal};
use tempfile::NamedTempFile;

use crate::scene::shell;
use crate::seeds::{self, Seeds};

pub fn seeds() -> Seeds {
    seeds::samples("transcript")
}

pub fn check(input: &[u8]) {
    let tail = String::from_utf8_lossy(input);
    for agent in AGENTS {
        let mut proposal = Proposal { agent_id: Some("first".into()), ..Proposal::plain(shell("ls")) };
        agent.last_said(&tail);
        agent.is_abandoned(&tail);
        agent.later_calls(&proposal, &tail);
        agent.refine(&mut proposal, &|| tail.to_string());
        assert_eq!(proposal.call.subject(), "ls", "a transcript changed the command");
    }
    let whole = history(input);
    // An agent may be in the middle of writing a row.
    assert_eq!(history(&[input, b"\n{\"type\":\"assi"].concat()), whole);
}

fn history(text: &[u8]) -> Vec<Past> {
    thread_local!(static FILE: NamedTempFile = NamedTempFile::new().unwrap());
    let path = FILE.with(|file| file.path().to_owned());
    fs::write(&path, text).unwrap();
    let mut transcript = Transcript::open(&path).unwrap();
    let happened = Vec::from_iter(std::iter::from_fn(|| transcript.read().unwrap()));
    assert_eq!(transcript.bytes_read, text.len() as u64);
    happened
}
