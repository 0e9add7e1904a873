//! Gathers where a request comes from and which calls follow it, after its card has appeared.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::iter;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use sayso_agents::Happening;
use sayso_engine::Facts;
use sayso_protocol::link::Up;
use sayso_protocol::session::Context;
use tokio::process::Command;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::case::{Case, Pane};
use crate::disk::Disk;
use crate::trust::batches;
use crate::{Gate, card, events, lock};

/// Claude writes a reply to its transcript when it is complete, which may be long after its first hook has started.
const FIRST_LOOKS_MILLIS: [u64; 6] = [0, 100, 100, 200, 400, 800];
const LATER_LOOKS_MILLIS: u64 = 1500;
/// One row can hold a whole file that the agent wrote.
const TAIL_BYTES: u64 = 1 << 20;
const TMUX_PATIENCE: Duration = Duration::from_millis(500);

pub async fn send(gate: &Arc<Gate>, case: &Arc<Case>) {
    let tmux = match &case.source.pane {
        Some(pane) => Some(pane_name(pane).await.unwrap_or_else(|| pane.id.clone())),
        None => None,
    };
    let (mut told, mut read_at) = (None, None);
    for wait in FIRST_LOOKS_MILLIS.into_iter().chain(iter::repeat(LATER_LOOKS_MILLIS)) {
        sleep(Duration::from_millis(wait)).await;
        let length = case.proposal.transcript.as_deref().and_then(length);
        if read_at.replace(length) == Some(length) {
            match case.proposal.transcript {
                Some(_) => continue,
                None => return,
            }
        }
        let (reader, reading) = (gate.clone(), case.clone());
        let turn = gate.readers.acquire().await;
        let Ok((branch, agent_said)) = spawn_blocking(move || read(&reader, &reading)).await else { return };
        drop(turn);
        let Some(story) = lock(&gate.sessions).story(&case.source.session).cloned() else { return };
        let context = Context {
            host: gate.host.clone(),
            branch,
            tmux: tmux.clone(),
            prompt: story.prompt,
            agent_said,
            session_started_at: story.started_at,
            approved: story.approved,
        };
        if told.as_ref() != Some(&context) {
            gate.up.send(Up::Context { id: case.id.clone(), context: context.clone() }).ok();
            told = Some(context);
        }
    }
}

/// Sends the call's siblings, and returns the branch and what the agent said.
fn read(gate: &Gate, case: &Case) -> (Option<String>, Option<String>) {
    let tail = case.proposal.transcript.as_deref().and_then(tail).unwrap_or_default();
    if case.source.agent.is_abandoned(&tail) {
        events::count_task(gate, &case.source.session, &case.source.turn, &Happening::Interrupted);
        events::follow(gate, &case.source, &Happening::Interrupted);
    }
    let (shown, siblings) = batches::siblings(gate, case, &tail).into_iter().unzip();
    if gate.holds.set_siblings(&case.id, shown) {
        gate.up.send(Up::Siblings { id: case.id.clone(), siblings }).ok();
    }
    let said = case.source.agent.last_said(&tail);
    (Disk::default().branches(&case.proposal.call.cwd).current, said.as_deref().map(card::masked))
}

/// Of a plain file only, since opening a pipe would block.
fn length(transcript: &Path) -> Option<u64> {
    transcript.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
}

pub fn tail(transcript: &Path) -> Option<String> {
    let length = length(transcript)?;
    let mut file = File::open(transcript).ok()?;
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES))).ok()?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

async fn pane_name(Pane { socket, id }: &Pane) -> Option<String> {
    let mut tmux = Command::new("tmux");
    tmux.args([
        "-u",
        "-S",
        socket,
        "display-message",
        "-p",
        "-t",
        id,
        "#{session_name}:#{window_index}.#{pane_index}",
    ]);
    let output =
        timeout(TMUX_PATIENCE, tmux.stdin(Stdio::null()).kill_on_drop(true).output()).await.ok()?.ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
