//! One running stdio server.

use std::ffi::OsString;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::{Buf, Bytes};
use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::process::Process;
pub use super::routes::Audience;
use super::routes::{Routes, Sent};
use crate::admission::Admitted;
use crate::glance::Glance;
use crate::json::Id;
use crate::outlet::Outlet;
use crate::replies::{self, INVALID_REQUEST};
use crate::source::{Gathered, MAX_KEPT, SMALL, Source};
use crate::strict::Refusal;
use crate::watch::note_tools;
use crate::{Relay, lock};

/// How long a server may take to exit by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

pub struct Child {
    relay: Arc<Relay>,
    input: tokio::sync::Mutex<Option<ChildStdin>>,
    routes: Mutex<Routes>,
    stopping: Notify,
    exit_code: watch::Sender<Option<u8>>,
}

impl Child {
    pub fn start(relay: &Arc<Relay>, command: &[OsString], audience: Audience) -> io::Result<Arc<Self>> {
        let (process, input, output) = Process::start(command, &relay.folder)?;
        let child = Arc::new(Self {
            relay: relay.clone(),
            input: Some(input).into(),
            routes: Routes::new(audience).into(),
            stopping: Notify::new(),
            exit_code: watch::Sender::new(None),
        });
        tokio::spawn(child.clone().attend(process, Source::lines(output)));
        Ok(child)
    }

    /// A request's messages go to `outlet`.
    pub async fn send(&self, admitted: Admitted, outlet: &Outlet) -> Option<Sent> {
        let (message, watch) = admitted.into_parts();
        let Some(watch) = watch else {
            message.cancels.inspect(|id| _ = lock(&self.routes).cancel(id));
            self.write(message.bytes).await;
            return None;
        };
        if self.has_ended() {
            outlet.message(self.gone(&watch.id)).await;
            return None;
        }
        let opened = lock(&self.routes).open(&message, watch, outlet.clone());
        match opened {
            Ok((request, sent)) => {
                self.write(request).await;
                Some(sent)
            }
            Err(why) => {
                outlet
                    .message(Refusal { id: message.id, code: INVALID_REQUEST, why: why.into() }.reply())
                    .await;
                None
            }
        }
    }

    /// For a modern HTTP client, which cancels by hanging up.
    pub async fn cancel(&self, id: &Id) {
        if lock(&self.routes).cancel(id) {
            self.write(replies::cancelled(id)).await;
        }
    }

    /// Opens a legacy session's own stream.
    pub async fn listen(&self, outlet: Outlet) {
        let backlog = {
            let mut routes = lock(&self.routes);
            routes.listener = Some(outlet.clone());
            std::mem::take(&mut routes.backlog)
        };
        for message in backlog {
            outlet.message(message).await;
        }
    }

    pub fn has_callers(&self) -> bool {
        lock(&self.routes).has_callers()
    }

    pub fn has_listener(&self) -> bool {
        lock(&self.routes).listener.as_ref().is_some_and(Outlet::is_open)
    }

    pub fn has_ended(&self) -> bool {
        self.exit_code.borrow().is_some()
    }

    pub async fn close_input(&self) {
        *self.input.lock().await = None;
    }

    /// Closes the server's input, and signals it if that is not enough.
    pub fn stop(&self) {
        self.stopping.notify_one();
    }

    /// Its exit code.
    pub async fn ended(&self) -> u8 {
        self.exit_code.subscribe().wait_for(Option::is_some).await.ok().and_then(|code| *code).unwrap_or(1)
    }

    async fn write(&self, message: Bytes) {
        if let Some(input) = self.input.lock().await.as_mut()
            && input.write_all_buf(&mut message.chain(&b"\n"[..])).await.is_err()
        {
            self.stop();
        }
    }

    async fn attend(self: Arc<Self>, mut process: Process, output: Source) {
        let reading = self.clone();
        let mut reading = tokio::spawn(async move {
            if let Err(error) = reading.read(output).await {
                tracing::warn!("cannot read the server's output: {error}");
            }
            reading.stop();
        });
        tokio::select! {
            _ = process.exited() => {}
            () = async { self.stopping.notified().await; tokio::join!(timeout(GRACE, self.close_input()), sleep(GRACE)).1 } => {}
        }
        process.terminate();
        let code = process.exited().await;
        // A process that left the group may keep the pipe open.
        timeout(GRACE * 5, &mut reading).await.ok();
        reading.abort();
        let unanswered = lock(&self.routes).end();
        self.exit_code.send_replace(Some(code));
        for route in unanswered {
            if let Some(outlet) = &route.outlet {
                outlet.message(self.gone(&route.watch.id)).await;
            }
        }
    }

    fn gone(&self, id: &Id) -> Bytes {
        replies::no_answer(Some(id), &format!("The server {} ended before it answered.", self.relay.name))
    }

    async fn read(&self, mut output: Source) -> io::Result<()> {
        loop {
            let mut gathered = output.gather(SMALL).await?;
            if let Gathered::Begun = gathered {
                let outlet = lock(&self.routes).ahead(|| output.glance());
                if outlet.is_some() {
                    let passed = output.pass(outlet.as_ref()).await?;
                    drop(passed.and_then(|glance| lock(&self.routes).close(&glance)));
                    continue;
                }
                gathered = output.gather(MAX_KEPT).await?;
            }
            match gathered {
                Gathered::Nothing => return Ok(()),
                Gathered::Whole(message) => {
                    self.deliver(Glance::at(&message).unwrap_or_default(), message).await
                }
                Gathered::Begun => {
                    if let Some(response) = output.pass(None).await?.filter(|glance| glance.end.is_some()) {
                        let error = replies::too_large(response.id.as_ref());
                        self.deliver(Glance { tools: None, ..response }, error).await;
                    }
                }
            }
        }
    }

    async fn deliver(&self, mut glance: Glance, message: Bytes) {
        let message = note_tools(&self.relay.gate, message, &mut glance).await;
        let answered = lock(&self.routes).close(&glance);
        let directed = lock(&self.routes).direct(message, &glance, answered.as_ref());
        if let Some((message, outlet)) = directed {
            if answered.is_some() {
                outlet.respond(message, glance.error_code).await;
            } else {
                outlet.message(message).await;
            }
        }
    }
}
