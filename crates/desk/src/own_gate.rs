//! The link to the gate in this process. It is never made anew, so what the database fails at is settled here.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;
use std::time::Duration;

use sayso_protocol::link::{Down, Up, Withdrawal};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{Instant, sleep_until};

use crate::link::Link;
use crate::team::views::Origin;
use crate::{Desk, Error};

const RETRY: Duration = Duration::from_secs(2);

struct OwnGate {
    desk: Arc<Desk>,
    link: Link,
    up: UnboundedReceiver<Up>,
    queued: VecDeque<Up>,
    /// The requests that are over, and that the database still has as pending.
    ended: Vec<(String, Withdrawal)>,
    retry_at: Instant,
}

impl Desk {
    /// Takes the gate's messages, in order, until it goes away.
    pub fn listen(
        self: Arc<Self>,
        up: UnboundedReceiver<Up>,
        down: UnboundedSender<Down>,
    ) -> impl Future<Output = ()> {
        let link = Link { origin: Origin::default(), down };
        drop(self.gates.link(&link.origin.gate, link.down.clone()));
        OwnGate { desk: self, link, up, queued: VecDeque::new(), ended: Vec::new(), retry_at: Instant::now() }
            .run()
    }
}

impl OwnGate {
    async fn run(mut self) {
        loop {
            let taken = match self.queued.pop_front() {
                Some(message) => self.take(message).await,
                None => tokio::select! {
                    message = self.up.recv() => match message {
                        Some(message) => self.take(message).await,
                        None => return,
                    },
                    () = sleep_until(self.retry_at), if !self.ended.is_empty() => self.withdraw().await,
                },
            };
            taken.unwrap_or_else(|error| tracing::error!("{error}"));
        }
    }

    async fn take(&mut self, message: Up) -> Result<(), Error> {
        match &message {
            Up::Withdraw { id, why } => {
                self.ended.push((id.clone(), *why));
                self.withdraw().await
            }
            Up::Ask(ask) => {
                let id = ask.id.clone();
                self.desk.take(&self.link, message).await.inspect_err(|error| self.refuse(id, error))
            }
            _ => self.desk.take(&self.link, message).await,
        }
    }

    /// When many agents stop at once, a write to the disk for each would keep dead cards up.
    async fn withdraw(&mut self) -> Result<(), Error> {
        self.gather();
        // One behind an ask may be that of the ask.
        let mut is_first = true;
        self.queued.retain(|message| {
            is_first &= !matches!(message, Up::Ask(_));
            let (true, Up::Withdraw { id, why }) = (is_first, message) else { return true };
            self.ended.push((id.clone(), *why));
            false
        });
        let written = self.desk.withdraw(&self.link.origin.gate, &self.ended).await;
        self.retry_at = Instant::now() + RETRY;
        if !written.as_ref().is_err_and(Error::is_passing) {
            self.ended.clear();
        }
        written
    }

    /// Also refuses the asks that came meanwhile. Each would wait for a locked database in its turn.
    fn refuse(&mut self, id: String, error: &Error) {
        self.gather();
        let refuse = |id| drop(self.link.down.send(Down::Refused { id, why: error.to_string() }));
        refuse(id);
        self.queued.retain(|message| {
            let Up::Ask(ask) = message else { return true };
            refuse(ask.id.clone());
            false
        });
    }

    fn gather(&mut self) {
        self.queued.extend(iter::from_fn(|| self.up.try_recv().ok()));
    }
}
