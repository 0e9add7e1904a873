//! Keeps a hook waiting while its request is pending, then answers it.

use std::future::pending;
use std::io;
use std::os::unix::net;
use std::sync::Arc;

use sayso_protocol::clock;
use sayso_protocol::journal::Fact;
use sayso_protocol::link::{Ask, Card, Up, Withdrawal};
use sayso_protocol::preview::Preview;
use sayso_protocol::socket::{DELIVERED, HEARTBEAT, Reply};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::sync::oneshot;
use tokio::task::{block_in_place, spawn_blocking};
use tokio::time::{sleep, timeout};

use crate::answers::{Answered, answer, close};
use crate::deadline::Deadline;
use crate::holds::{Ending, Held};
use crate::release::Shown;
use crate::{Gate, context, server};

/// Makes the request, waits until it is over, and answers the hook.
pub async fn wait(
    gate: &Arc<Gate>,
    Held { proposed, card, ending }: Held,
    hook: net::UnixStream,
) -> io::Result<()> {
    let case = &*proposed.case;
    let hook = hook.set_nonblocking(true).and_then(|()| UnixStream::from_std(hook));
    let mut hook = hook.inspect_err(|_| {
        gate.holds.withdraw(&case.id, Withdrawal::NobodyWaits);
        close(gate, case, |_| true);
    })?;
    let deadline = ask(gate, &proposed, *card);
    let waiting = keep_waiting(&mut hook, deadline);
    let Answered { response, is_persons } = until_answered(gate, &proposed, ending, deadline, waiting).await;
    let sent = hook.write_all(&server::answer(case.source.agent.answer(&case.proposal, &response))).await;
    if is_persons {
        let confirmation = timeout(HEARTBEAT * 10, hook.read_u8()).await;
        if sent.is_ok() && matches!(confirmation, Ok(Ok(DELIVERED))) {
            gate.journal.note(&case.id, Fact::Delivered, true);
        } else {
            close(gate, case, |_| true);
            gate.journal.note(&case.id, Fact::HeldBack, true);
        }
    }
    gate.journal.wanted.notify_one();
    sent
}

pub fn ask(gate: &Gate, Shown { case, digest, .. }: &Shown, card: Card) -> Deadline {
    let created_at = clock::now();
    let deadline = gate.deadline_after(created_at);
    let ask = Ask { id: case.id.clone(), digest: digest.clone(), created_at, deadline: deadline.wall, card };
    if gate.up.send(Up::Ask(Box::new(ask))).is_err() {
        gate.holds.end(&case.id, Ending::Refused("the desk has stopped".into()));
    }
    deadline
}

/// Sends what follows the card, until a decision comes or `waiting` says why none is awaited any more.
pub async fn until_answered(
    gate: &Arc<Gate>,
    proposed: &Arc<Shown>,
    mut ending: oneshot::Receiver<Ending>,
    deadline: Deadline,
    waiting: impl Future<Output = Withdrawal>,
) -> Answered {
    let describe = async {
        tokio::join!(send_preview(gate, proposed), context::send(gate, &proposed.case));
        pending().await
    };
    let ended = tokio::select! {
        ended = &mut ending => ended,
        why = async { tokio::select! { why = waiting => why, never = describe => never } } => {
            // A decision may have come at the same moment; then this does nothing.
            gate.holds.withdraw(&proposed.case.id, why);
            ending.await
        }
    };
    let ending = ended.unwrap_or(Ending::Withdrawn(Withdrawal::NobodyWaits));
    block_in_place(|| answer(gate, proposed, ending, deadline.wall))
}

async fn send_preview(gate: &Arc<Gate>, proposed: &Arc<Shown>) {
    let _turn = gate.previewers.acquire().await;
    let (working_gate, working) = (gate.clone(), proposed.clone());
    if let Ok(preview) = spawn_blocking(move || working.fresh_preview(&working_gate)).await {
        // The release compares only the stakes, and a diff is as large as its call.
        proposed.preview.get_or_init(|| Preview { stakes: preview.stakes.clone(), ..Preview::default() });
        gate.up.send(Up::Preview { id: proposed.case.id.clone(), preview }).ok();
    }
}

/// Sends heartbeats until the deadline passes or the hook goes away.
pub async fn keep_waiting(hook: &mut UnixStream, deadline: Deadline) -> Withdrawal {
    let heartbeat = Reply::Hold { deadline: deadline.wall }.encode();
    // The wall clock is read at every beat, since timers stand still while the machine sleeps.
    while deadline.is_ahead() {
        if !matches!(timeout(HEARTBEAT, hook.write_all(&heartbeat)).await, Ok(Ok(()))) {
            return Withdrawal::NobodyWaits;
        }
        tokio::select! {
            // A waiting hook sends nothing, so this is the end of its connection.
            _ = hook.read_u8() => return Withdrawal::NobodyWaits,
            () = sleep(deadline.left().min(HEARTBEAT)) => {}
        }
    }
    Withdrawal::Expired
}
