//! Serves one client on standard input and output.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Buf;
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::admission::{Caller, admit};
use crate::client::Client;
use crate::outlet::{Outlet, Piece};
use crate::server::bridge::Bridge;
use crate::server::child::{Audience, Child};
use crate::server::remote::Remote;
use crate::source::{Gathered, Source};
use crate::strict::{MAX_MESSAGE, Message, Refusal};
use crate::{Relay, Upstream, json};

/// Messages reach the server in order, unless one waits for a person or for longer than this.
const TURN: Duration = Duration::from_millis(500);
/// How long answers are still awaited after the client's last message.
const LAST_ANSWERS: Duration = Duration::from_secs(30);
const FLUSHING: Duration = Duration::from_secs(5);

#[derive(Clone)]
enum Server {
    Child(Arc<Child>),
    Bridge(Arc<Bridge>),
}

/// Returns the exit code, which is the server's if it ended first.
pub async fn serve(relay: Arc<Relay>, upstream: Upstream, stop: impl Future<Output = ()>) -> io::Result<u8> {
    let (outlet, pieces) = Outlet::new();
    let input = Source::lines(input()?);
    let writing = tokio::spawn(write(pieces));
    let server = match upstream {
        Upstream::Command(command) => {
            Server::Child(Child::start(&relay, &command, Audience::Stdio(outlet.clone()))?)
        }
        Upstream::Remote { url, headers } => {
            Server::Bridge(Bridge::new(Remote::new(relay.clone(), url, headers)?, outlet.clone()))
        }
    };
    let ended = tokio::select! {
        read = read(&relay, input, &server, &outlet) => read.map(|()| 0),
        code = server.ended() => Ok(code),
        () = outlet.closed() => Ok(0),
        () = stop => Ok(0),
    };
    server.stop().await;
    drop((server, outlet));
    timeout(FLUSHING, writing).await.ok();
    ended
}

/// Until the input ends, and what it asked for is answered.
async fn read(relay: &Arc<Relay>, mut input: Source, server: &Server, outlet: &Outlet) -> io::Result<()> {
    let (mut client, mut carrying) = (Client::default(), JoinSet::new());
    loop {
        let read = match input.gather(MAX_MESSAGE).await? {
            Gathered::Nothing => break,
            Gathered::Whole(line) if line.trim_ascii().is_empty() => continue,
            Gathered::Whole(line) => Message::read(line),
            Gathered::Begun => {
                let request = input.pass(None).await.ok().flatten().filter(|glance| glance.method.is_some());
                Err(Refusal::oversized(request.and_then(|request| request.id)))
            }
        };
        let message = match read {
            Ok(message) => message,
            Err(refusal) => {
                outlet.message(refusal.reply()).await;
                continue;
            }
        };
        if message.is("initialize") {
            client = Client::of(&message).unwrap_or(client);
        }
        let (turn, turn_over) = oneshot::channel();
        let caller = Caller { client, session: None, outlet: outlet.clone(), turn: Some(turn) };
        carrying.spawn(server.clone().carry(relay.clone(), message, caller));
        timeout(TURN, turn_over).await.ok();
        while carrying.try_join_next().is_some() {}
    }
    relay.callers.close();
    timeout(LAST_ANSWERS, server.finish(carrying)).await.ok();
    Ok(())
}

impl Server {
    async fn carry(self, relay: Arc<Relay>, message: Message, mut caller: Caller) {
        let learning = if let Self::Bridge(bridge) = &self { bridge.learn_tool(&message) } else { None };
        let Some(admitted) = admit(&relay, message, &mut caller, learning).await else { return };
        match self {
            Self::Child(child) => drop(child.send(admitted, &caller.outlet).await),
            Self::Bridge(bridge) => bridge.send(admitted, caller.turn).await,
        }
    }

    async fn finish(&self, mut carrying: JoinSet<()>) {
        if let Self::Bridge(bridge) = self {
            bridge.end_subscriptions();
        }
        while carrying.join_next().await.is_some() {}
        if let Self::Child(child) = self {
            child.close_input().await;
            while child.has_callers() {
                sleep(Duration::from_millis(20)).await;
            }
        }
    }

    async fn ended(&self) -> u8 {
        match self {
            Self::Child(child) => child.ended().await,
            Self::Bridge(_) => std::future::pending().await,
        }
    }

    async fn stop(&self) {
        match self {
            Self::Child(child) => {
                child.stop();
                child.ended().await;
            }
            Self::Bridge(bridge) => bridge.close().await,
        }
    }
}

async fn write(mut pieces: mpsc::Receiver<Piece>) -> io::Result<()> {
    let mut pipe = unblocked(io::stdout().as_fd())?.map(pipe::Sender::from_owned_fd_unchecked).transpose()?;
    let (line_end, mut is_amid) = (|is_due| if is_due { &b"\n"[..] } else { b"" }, false);
    while let Some(piece) = pieces.recv().await {
        let Piece::Part { bytes, is_first, is_last } = piece else { continue };
        // A large message stops short when its request is cancelled.
        let follows_stump = std::mem::replace(&mut is_amid, !is_last) && is_first;
        let mut line = Buf::chain(line_end(follows_stump), json::on_one_line(bytes)).chain(line_end(is_last));
        match &mut pipe {
            Some(pipe) => pipe.write_all_buf(&mut line).await?,
            None => io::copy(&mut line.reader(), &mut io::stdout()).and_then(|_| io::stdout().flush())?,
        }
    }
    Ok(())
}

/// The runtime cannot watch a file or, on macOS, a terminal, so a thread copies those into a pipe.
fn input() -> io::Result<pipe::Receiver> {
    if let Some(input) = unblocked(io::stdin().as_fd())? {
        return pipe::Receiver::from_owned_fd_unchecked(input);
    }
    let (reader, mut writer) = io::pipe()?;
    std::thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut writer))?;
    pipe::Receiver::from_owned_fd(reader.into())
}

/// A pipe or a socket, ready for the runtime. Tokio's own standard streams take a thread's hop each way.
fn unblocked(stream: BorrowedFd) -> io::Result<Option<OwnedFd>> {
    let file = File::from(stream.try_clone_to_owned()?);
    let kind = file.metadata()?.file_type();
    if !kind.is_fifo() && !kind.is_socket() {
        return Ok(None);
    }
    rustix::io::ioctl_fionbio(&file, true)?;
    Ok(Some(file.into()))
}
