//! Keeps an agent's turn open while a call of it waits. Codex's model goes on after half a minute,
//! and may end its turn long before a person has answered.

use std::io;
use std::os::unix::net;
use std::time::Duration;

use sayso_agents::{Happening, Output};
use sayso_protocol::clock;
use tokio::io::AsyncWriteExt;
use tokio::net::UnixStream;
use tokio::time::sleep;

use crate::case::Source;
use crate::messages::Message;
use crate::{Gate, events, holding, lock, server};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Whether the turn that is about to end has a call waiting, and can be made to go on.
pub fn is_needed(gate: &Gate, source: &Source) -> bool {
    source.agent.go_on("").is_some() && is_waiting(gate, source)
}

fn is_waiting(gate: &Gate, Source { session, turn, .. }: &Source) -> bool {
    lock(&gate.sessions).waits(session, turn)
}

/// Holds the hook of the turn's end until no call waits, then sends the model to collect the results.
pub async fn linger(gate: &Gate, source: Source, hook: net::UnixStream) -> io::Result<()> {
    hook.set_nonblocking(true)?;
    let mut hook = UnixStream::from_std(hook)?;
    // Each call has a deadline of its own, so this one only ends a script that keeps making more.
    let deadline = gate.deadline_after(clock::now());
    let answered = async {
        while is_waiting(gate, &source) {
            sleep(LOOK_EVERY).await;
        }
    };
    let has_left = tokio::select! {
        () = answered => false,
        _ = holding::keep_waiting(&mut hook, deadline) => deadline.is_ahead(),
    };
    let is_same_task =
        lock(&gate.sessions).trusted(&source.session).is_some_and(|own| own.task() == source.task);
    // A subagent may outlast the turn that started it.
    let goes_on = is_same_task || source.turn.subagent.is_some();
    if has_left && goes_on {
        events::count_task(gate, &source.session, &source.turn, &Happening::TurnOver);
        events::follow(gate, &source, &Happening::TurnOver);
    }
    // After an interruption or a new prompt there is nothing to go on with.
    let message = goes_on.then(|| gate.tell(&source.session, &Message::WaitIsOver));
    let output = message.and_then(|message| source.agent.go_on(&message));
    hook.write_all(&server::answer(output.unwrap_or_else(Output::silent))).await
}
