//! The desk's end of the link.

use std::iter::Peekable;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::vec::Drain;

use sayso_protocol::journal::Entry;
use sayso_protocol::link::{Down, Up};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;

use crate::views::LiveEvent;
use crate::{Desk, Error};

/// How long a reader waits for the gate before it takes the record as it is.
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(2);
const TAKEN_AT_ONCE: usize = 1000;

#[derive(Default)]
pub struct CatchUp {
    asked: AtomicU64,
    reached: watch::Sender<u64>,
}

impl Desk {
    /// Takes the gate's messages, in order, until the gate goes away.
    pub async fn listen(self: Arc<Self>, mut up: UnboundedReceiver<Up>) {
        let mut waiting = Vec::new();
        while up.recv_many(&mut waiting, TAKEN_AT_ONCE).await > 0 {
            let mut messages = waiting.drain(..).peekable();
            while let Some(message) = messages.next() {
                if let Err(error) = self.take(message, &mut messages).await {
                    tracing::error!("{error}");
                }
            }
        }
    }

    async fn take(&self, message: Up, later: &mut Peekable<Drain<'_, Up>>) -> Result<(), Error> {
        match message {
            Up::Ask(ask) => {
                let id = ask.id.clone();
                self.ask(*ask).await.inspect_err(|error| {
                    self.down.send(Down::Refused { id, why: error.to_string() }).ok();
                })
            }
            Up::Context { id, context } => {
                self.add_context(id, context).await;
                Ok(())
            }
            Up::Preview { id, preview } => {
                self.add_preview(id, preview).await;
                Ok(())
            }
            Up::Siblings { id, siblings } => {
                self.add_siblings(id, siblings).await;
                Ok(())
            }
            Up::Covered { by, ids } => self.approve_covered(&by, &ids).await,
            Up::Done { number, done } => {
                self.errands.answer(number, done);
                Ok(())
            }
            Up::Sessions { sessions } => {
                self.update_sessions(sessions);
                Ok(())
            }
            Up::Withdraw { id, why } => {
                // When many agents stop at once, a write to the disk for each would keep dead cards up.
                let mut run = vec![(id, why)];
                while let Some(Up::Withdraw { id, why }) =
                    later.next_if(|up| matches!(up, Up::Withdraw { .. }))
                {
                    run.push((id, why));
                }
                self.withdraw(&run).await
            }
            Up::Journal { entries } => self.record(&entries).await,
            Up::Policy(policy) => {
                self.policy.send_replace(policy.clone());
                self.publish(&LiveEvent::Policy { policy });
                Ok(())
            }
            Up::PolicyText(text) => self.keep_version(&text).await,
            Up::CaughtUp { number } => {
                self.catch_up.reached.send_replace(number);
                Ok(())
            }
        }
    }

    async fn record(&self, entries: &[Entry]) -> Result<(), Error> {
        let changed = self.store.record(entries).await;
        self.down.send(Down::Recorded { stored: changed.is_ok() }).ok();
        for id in changed? {
            match self.announce(&id).await {
                // The agent's own prompt can settle an `ask` before a request is made.
                Ok(_) | Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Waits until the desk knows everything that the gate knew when this was called.
    pub async fn catch_up(&self) {
        let number = self.catch_up.asked.fetch_add(1, Ordering::Relaxed) + 1;
        let mut reached = self.catch_up.reached.subscribe();
        if self.down.send(Down::CatchUp { number }).is_ok() {
            tokio::time::timeout(CATCH_UP_PATIENCE, reached.wait_for(|reached| *reached >= number))
                .await
                .ok();
        }
    }
}
