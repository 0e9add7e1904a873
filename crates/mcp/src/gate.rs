//! The relay's connection to the gate. It is made at first need, kept, and made again after a restart.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use sayso_protocol::relay::{self, End, FromRelay, Hello, ToRelay, ToolCall, ToolDefinition, ToolPage};
use sayso_protocol::socket::{self, MAX_FRAME};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout};

use crate::lock;
use crate::tools::Tools;

/// How long to look for a gate that may be restarting.
const RETRIES: Duration = Duration::from_millis(1500);
const RETRY_PAUSE: Duration = Duration::from_millis(25);
/// A gate that says nothing for this long, not even a heartbeat, counts as gone.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a list of tools waits for the gate to take note of it.
const NOTING: Duration = Duration::from_secs(2);
const WAY_OUT: &str = "Do not work around this. Ask the user to check `sayso status`.";

pub struct Gate {
    socket: PathBuf,
    hello: Hello,
    pub tools: Tools,
    connection: tokio::sync::Mutex<Option<Arc<Connection>>>,
    numbers: AtomicU64,
}

struct Connection {
    frames: UnboundedSender<Vec<u8>>,
    listeners: Mutex<HashMap<u64, UnboundedSender<ToRelay>>>,
    task: OnceLock<AbortHandle>,
}

/// One call's place at the gate. Dropping it tells the gate how the call ended, or that its caller left.
pub struct Ticket {
    connection: Arc<Connection>,
    number: u64,
    replies: UnboundedReceiver<ToRelay>,
    pub end: Option<End>,
}

impl Gate {
    pub fn new(socket: PathBuf, hello: Hello) -> Self {
        Self { socket, hello, tools: Tools::default(), connection: None.into(), numbers: AtomicU64::new(1) }
    }

    /// The error is for the model.
    pub async fn ask(&self, call: ToolCall) -> Result<Ticket, String> {
        let start = Instant::now();
        let connection = loop {
            match self.connect().await {
                Ok(connection) => break connection,
                Err(_) if start.elapsed() < RETRIES => sleep(RETRY_PAUSE).await,
                Err(_) if self.comes_back().await => {}
                Err(error) => return Err(denied(&format!("Sayso is not running ({error})"))),
            }
        };
        let ticket = self.ticket(connection);
        let sent = ticket.connection.send(&FromRelay::Call { number: ticket.number, call: Box::new(call) });
        sent.map(|()| ticket).map_err(|error| denied(&error.to_string()))
    }

    /// Whether the gate is being restarted, so that a call that it left unanswered is to be asked again.
    pub async fn comes_back(&self) -> bool {
        sleep(RETRY_PAUSE).await;
        sayso_protocol::restart::is_under_way(&self.socket)
    }

    /// Tells the gate about tools before the client hears of them. A gate that is away is told on its return.
    pub async fn note(&self, tools: Vec<ToolDefinition>) -> Result<(), String> {
        let connection = self.connect().await;
        self.tools.remember(&tools)?;
        if let Ok(connection) = connection {
            let mut ticket = self.ticket(connection);
            ticket.connection.send(&self.page(ticket.number, tools)).map_err(|error| error.to_string())?;
            timeout(NOTING, ticket.replies.recv()).await.ok();
        }
        Ok(())
    }

    fn page(&self, number: u64, tools: Vec<ToolDefinition>) -> FromRelay {
        FromRelay::Tools { number, page: ToolPage { server: self.hello.server.clone(), tools } }
    }

    fn ticket(&self, connection: Arc<Connection>) -> Ticket {
        let number = self.numbers.fetch_add(1, Ordering::Relaxed);
        let (listener, replies) = unbounded_channel();
        lock(&connection.listeners).insert(number, listener);
        Ticket { connection, number, replies, end: None }
    }

    async fn connect(&self) -> io::Result<Arc<Connection>> {
        let mut kept = self.connection.lock().await;
        if let Some(connection) = kept.as_ref().filter(|connection| !connection.frames.is_closed()) {
            return Ok(connection.clone());
        }
        let (reader, writer) = UnixStream::connect(socket::short_path(&self.socket)?).await?.into_split();
        let (frames, queued) = unbounded_channel();
        let connection = Arc::new(Connection { frames, listeners: Mutex::default(), task: OnceLock::new() });
        connection.send(&FromRelay::Hello(self.hello.clone()))?;
        self.tools.in_pages(|known| connection.send(&self.page(0, known)))?;
        let running = connection.clone();
        let task = tokio::spawn(async move {
            tokio::select! {
                _ = running.listen(reader) => {}
                () = write(queued, writer) => {}
            }
            lock(&running.listeners).clear();
        });
        connection.task.get_or_init(|| task.abort_handle());
        Ok(kept.insert(connection).clone())
    }
}

impl Connection {
    fn send(&self, message: &FromRelay) -> io::Result<()> {
        let frame = relay::encode(message)?;
        if frame.len() > MAX_FRAME {
            return Err(io::Error::other("this is too large to judge"));
        }
        self.frames.send(frame).map_err(|_| io::Error::other("Sayso has stopped"))
    }

    async fn listen(&self, reader: OwnedReadHalf) -> io::Result<()> {
        let mut reader = BufReader::new(reader);
        loop {
            let (tag, length) = (reader.read_u8().await?, reader.read_u32_le().await? as usize);
            if tag != relay::TAG || length > MAX_FRAME {
                tracing::warn!("the running Sayso is of another version; restart it, and this client");
                return Ok(());
            }
            let mut body = vec![0; length];
            reader.read_exact(&mut body).await?;
            let reply: ToRelay = serde_json::from_slice(&body)?;
            if let Some(listener) = lock(&self.listeners).get(&reply.number()) {
                listener.send(reply).ok();
            }
        }
    }
}

async fn write(mut queued: UnboundedReceiver<Vec<u8>>, mut writer: OwnedWriteHalf) {
    while let Some(frame) = queued.recv().await
        && writer.write_all(&frame).await.is_ok()
    {}
}

impl Ticket {
    /// The gate's next word on the call. The error is for the model.
    pub async fn next(&mut self) -> Result<ToRelay, String> {
        let Ok(reply) = timeout(PATIENCE, self.replies.recv()).await else {
            self.connection.task.get().inspect(|task| task.abort());
            return Err(denied("Sayso does not respond"));
        };
        reply.ok_or_else(|| denied("Sayso stopped before it answered"))
    }

    pub fn answer_from_chat(&self, approves: bool) {
        self.connection.send(&FromRelay::Chat { number: self.number, approves }).ok();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let number = self.number;
        lock(&self.connection.listeners).remove(&number);
        let last =
            self.end.take().map_or(FromRelay::Leave { number }, |end| FromRelay::Finished { number, end });
        self.connection.send(&last).ok();
    }
}

pub fn denied(why: &str) -> String {
    format!("[Sayso] Denied, not executed: {why}. {WAY_OUT}")
}
