//! The gate's socket: one connection for each event of an agent, and one for each MCP relay.
//!
//! Plain threads wait in `accept`, so an automatic verdict wakes one thread and may block on the
//! disk as it likes. Only a call that has to wait for a person moves to the async runtime.

use std::io::{self, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use sayso_agents::Output;
use sayso_protocol::relay;
use sayso_protocol::socket::{self, Envelope, Reply};
use tokio::runtime::Handle;

use crate::events::{self, Handled, Heard};
use crate::{Gate, card, holding, lingering, relays};

/// How long a hook may take over any part of its envelope or of its answer.
const PATIENCE: Duration = Duration::from_secs(5);
/// Further connections queue in the kernel.
const MAX_THREADS: usize = 64;
const MAX_IDLE_THREADS: usize = 2;

struct Server {
    gate: Arc<Gate>,
    listener: UnixListener,
    runtime: Handle,
    /// The threads that are waiting for a connection, or about to.
    idle: AtomicUsize,
}

/// Serves hooks until the process ends.
pub fn start(gate: Arc<Gate>, listener: UnixListener) -> io::Result<()> {
    Arc::new(Server { gate, listener, runtime: Handle::current(), idle: AtomicUsize::new(0) }).add_thread()
}

impl Server {
    fn add_thread(self: &Arc<Self>) -> io::Result<()> {
        let server = self.clone();
        thread::Builder::new().name("gate".into()).spawn(move || server.attend()).map(drop)
    }

    fn attend(self: Arc<Self>) {
        let join_idle = |idle| (idle < MAX_IDLE_THREADS).then_some(idle + 1);
        while self.idle.fetch_update(Ordering::AcqRel, Ordering::Acquire, join_idle).is_ok() {
            let accepted = self.listener.accept();
            // Each thread holds one reference. Another stands ready, in case this call is slow.
            if self.idle.fetch_sub(1, Ordering::AcqRel) == 1 && Arc::strong_count(&self) < MAX_THREADS {
                self.add_thread().ok();
            }
            match accepted {
                // A broken connection or a panic needs no answer: its hook denies.
                Ok((hook, _)) => drop(catch_unwind(AssertUnwindSafe(|| self.converse(hook)))),
                Err(error) => {
                    tracing::warn!("cannot accept a hook's connection: {error}");
                    thread::sleep(Duration::from_millis(200));
                }
            }
        }
    }

    fn converse(&self, mut hook: UnixStream) -> io::Result<()> {
        hook.set_read_timeout(Some(PATIENCE))?;
        hook.set_write_timeout(Some(PATIENCE))?;
        let (version, body) = socket::read_frame(&hook)?;
        if version == relay::TAG {
            return relays::welcome(self.gate.clone(), self.runtime.clone(), hook, &body);
        }
        let handled = match Envelope::decode(&body) {
            _ if version != socket::VERSION => {
                Err("the running gate and sayso-hook are of different versions".into())
            }
            Ok(envelope) => events::handle(&self.gate, &envelope),
            Err(error) => Err(error.to_string()),
        };
        match handled {
            Ok(Heard::Handled(Handled::Now(output))) => hook.write_all(&answer(output)),
            Ok(Heard::Handled(Handled::Later(held))) => {
                let gate = self.gate.clone();
                self.runtime.spawn(async move { holding::wait(&gate, held, hook).await.ok() });
                Ok(())
            }
            Ok(Heard::Lingers(source)) => {
                let gate = self.gate.clone();
                self.runtime.spawn(async move { lingering::linger(&gate, source, hook).await.ok() });
                Ok(())
            }
            Err(why) => {
                // It may quote the payload.
                let why = card::masked(&why);
                tracing::warn!("refused an event: {}", why.replace(char::is_control, " "));
                hook.write_all(&Reply::Unreadable { why }.encode())
            }
        }
    }
}

pub fn answer(Output { code, stdout, stderr }: Output) -> Vec<u8> {
    Reply::Answer { code, stdout, stderr }.encode()
}
