//! Carries the link to a shared desk, over an outbound WebSocket that is made anew whenever it breaks.

mod memory;

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use futures_util::{SinkExt, StreamExt};
use sayso_protocol::ids;
use sayso_protocol::link::{Down, Up};
use sayso_protocol::paths::Paths;
use sayso_protocol::team::{Enrolment, LINK_PROTOCOL, MAX_LINK_MESSAGE};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tokio::time::{Instant, interval, sleep, timeout};
use tokio_tungstenite::tungstenite::http::{StatusCode, Uri};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use self::memory::Memory;

const FIRST_RETRY: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
const PING: Duration = Duration::from_secs(10);
/// A link that is silent this long is dead, as after a laptop's sleep.
const SILENCE: Duration = Duration::from_secs(30);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Uplink {
    pub enrolment: Enrolment,
    pub up: UnboundedReceiver<Up>,
    pub down: UnboundedSender<Down>,
    /// Why the desk is out of reach, while it is.
    pub problem: watch::Sender<Option<String>>,
}

impl Uplink {
    /// Runs until the gate goes away.
    pub async fn run(mut self) {
        let (mut memory, mut wait) = (Memory::default(), Duration::ZERO);
        loop {
            let enrolment = self.enrolment.clone();
            let connecting = async move {
                sleep(spread(wait)).await;
                timeout(CONNECT_PATIENCE, connect(&enrolment))
                    .await
                    .unwrap_or_else(|_| Err("it does not answer".into()))
            };
            tokio::pin!(connecting);
            let connected = loop {
                tokio::select! {
                    connected = &mut connecting => break connected,
                    message = self.up.recv() => match message {
                        Some(message) => drop(memory.sent(&message)),
                        None => return,
                    },
                }
            };
            let began = Instant::now();
            let why = match connected {
                Ok(socket) => match self.converse(socket, &mut memory).await {
                    Some(why) => why,
                    None => return,
                },
                Err(why) => why,
            };
            wait = if began.elapsed() > LONGEST_RETRY {
                FIRST_RETRY
            } else {
                (wait * 2).clamp(FIRST_RETRY, LONGEST_RETRY)
            };
            if self.problem.send_replace(Some(why.clone())).as_ref() != Some(&why) {
                tracing::warn!("cannot reach the desk at {}: {why}", self.enrolment.url);
            }
        }
    }

    /// Returns why the connection ended, or nothing if the gate did.
    async fn converse(&mut self, socket: Socket, memory: &mut Memory) -> Option<String> {
        let ((mut sink, mut stream), (outbox, mut queued)) = (socket.split(), unbounded_channel());
        let queue = |message| drop(outbox.send(message));
        memory.replay().into_iter().for_each(queue);
        // Apart from reading, so that neither end can block the other with a large message.
        let write = async {
            while let Some(message) = queued.recv().await {
                sink.send(message).await?;
            }
            Ok::<(), Error>(())
        };
        tokio::pin!(write);
        let (mut pings, mut heard_at) = (interval(PING), Instant::now());
        loop {
            tokio::select! {
                written = &mut write => return written.err().map(|error| error.to_string()),
                message = self.up.recv() => memory.sent(&message?).into_iter().for_each(queue),
                _ = pings.tick() => match heard_at.elapsed() < SILENCE {
                    true => queue(Message::Ping(Default::default())),
                    false => return Some("it has gone silent".into()),
                },
                heard = stream.next() => {
                    heard_at = Instant::now();
                    match heard {
                        Some(Ok(Message::Text(json))) => self.take(&json, memory),
                        Some(Ok(Message::Close(_))) | None => return Some("it closed the link".into()),
                        Some(Ok(_)) => {}
                        Some(Err(error)) => return Some(error.to_string()),
                    }
                }
            }
        }
    }

    fn take(&self, json: &str, memory: &mut Memory) {
        self.problem.send_if_modified(|problem| problem.take().is_some());
        match serde_json::from_str(json) {
            Ok(message) if memory.heard(&message) => drop(self.down.send(message)),
            Ok(_) => {}
            Err(error) => {
                tracing::warn!("skipped a message of the desk ({:?}); is it newer?", error.classify())
            }
        }
    }
}

/// A name for the shared desk and space that this machine has joined, if any.
pub(crate) fn desk(paths: &Paths) -> io::Result<Option<String>> {
    let Enrolment { url, space, .. } = match fs::read(paths.gate_enrolment()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => serde_json::from_slice(&read?)?,
    };
    Ok(Some(format!("{:.16}", ids::digest(&(url, space))?)))
}

/// Each desk and space has a journal of its own, so what one has yet to record never goes to another.
pub(crate) fn journal(paths: &Paths, desk: Option<&str>) -> PathBuf {
    desk.map_or_else(|| paths.journal(), |desk| paths.data.join(format!("journal-{desk}")))
}

async fn connect(Enrolment { url, token, .. }: &Enrolment) -> Result<Socket, String> {
    let address = format!("{}/api/link", url.replacen("http", "ws", 1));
    let request = ClientRequestBuilder::new(address.parse::<Uri>().map_err(|error| error.to_string())?)
        .with_header("authorization", format!("Bearer {token}"))
        .with_sub_protocol(LINK_PROTOCOL);
    let config = (WebSocketConfig::default().read_buffer_size(4096))
        .max_message_size(Some(MAX_LINK_MESSAGE))
        .max_frame_size(Some(MAX_LINK_MESSAGE));
    match connect_async_with_config(request, Some(config), true).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(refusal)) if refusal.status() == StatusCode::UNAUTHORIZED => {
            Err("it has removed this gate; ask an admin for a new code, and run `sayso join`".into())
        }
        Err(error) => Err(error.to_string()),
    }
}

/// Between a half and the whole of `wait`, so that the gates of a desk that died do not all come back at once.
fn spread(wait: Duration) -> Duration {
    wait / 2 + wait * u32::from(getrandom::u32().unwrap_or(0).to_le_bytes()[0]) / 512
}
