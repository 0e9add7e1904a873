//! The way to a client: its standard output, or the body of one HTTP response.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode};
use bytes::Bytes;
use tokio::sync::{Mutex, MutexGuard, mpsc};

pub enum Piece {
    /// How an HTTP response begins. It is ignored once the response has begun.
    Head(StatusCode, HeaderMap),
    /// The next message is a request's last, with this error code. If it is also its first, it needs no stream.
    Response(Option<i32>),
    /// Lines of an event stream that are no message, such as an event's id or a comment.
    Aside(Bytes),
    /// A message, or some of a large one.
    Part { bytes: Bytes, is_first: bool, is_last: bool },
}

#[derive(Clone)]
pub struct Outlet {
    pieces: mpsc::Sender<Piece>,
    /// Held while a message is sent in parts, so that no other comes between them.
    turn: Arc<Mutex<()>>,
}

impl Outlet {
    /// A client that reads slowly slows the server down, and costs no memory.
    pub fn new() -> (Self, mpsc::Receiver<Piece>) {
        let (pieces, receiver) = mpsc::channel(4);
        (Self { pieces, turn: Arc::default() }, receiver)
    }

    pub async fn message(&self, bytes: Bytes) {
        let _turn = self.turn().await;
        self.piece(Piece::Part { bytes, is_first: true, is_last: true }).await;
    }

    pub async fn respond(&self, response: Bytes, error_code: Option<i32>) {
        self.piece(Piece::Response(error_code)).await;
        self.message(response).await;
    }

    /// Starts an event stream, or shows that it is alive.
    pub async fn keep_alive(&self) {
        self.piece(Piece::Aside(Bytes::from_static(KEEP_ALIVE))).await;
    }

    pub async fn turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().await
    }

    /// What is sent to a client that has gone is dropped.
    pub async fn piece(&self, piece: Piece) {
        self.pieces.send(piece).await.ok();
    }

    /// Waits until the client's side has taken all that was sent.
    pub async fn emptied(&self) {
        self.pieces.reserve_many(self.pieces.max_capacity()).await.ok();
    }

    pub async fn closed(&self) {
        self.pieces.closed().await;
    }

    pub fn is_open(&self) -> bool {
        !self.pieces.is_closed()
    }
}

pub const KEEP_ALIVE: &[u8] = b": waiting\n\n";
