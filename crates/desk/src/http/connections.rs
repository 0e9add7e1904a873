//! Accepts connections, and keeps those that say nothing from using up the open files that hooks need.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Further ones queue in the kernel. One that has become a WebSocket has shown a token, and no longer counts.
    connections: usize,
    /// For a request's head, and between requests.
    patience: Duration,
}

/// A proxy keeps an idle connection for about a minute, and must be the one to close it.
pub const LIMITS: Limits = Limits { connections: 2000, patience: Duration::from_secs(100) };
/// Of a request's address and headers together.
const HEAD_BYTES: usize = 64 << 10;

pub async fn serve(mut listener: TcpListener, router: Router, limits: Limits) {
    let places = Arc::new(Semaphore::new(limits.connections));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.patience).max_buf_size(HEAD_BYTES);
    while let Ok(place) = places.clone().acquire_owned().await {
        let (stream, _) = Listener::accept(&mut listener).await;
        // Small messages must not wait for more to join them.
        stream.set_nodelay(true).ok();
        let connection =
            http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            connection.with_upgrades().await.ok();
            drop(place);
        });
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;
    use tokio::time::Instant;

    use super::*;

    #[tokio::test]
    async fn a_silent_connection_is_closed_and_the_next_in_the_queue_is_served() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, start) = (listener.local_addr().unwrap(), Instant::now());
        let mut silent = TcpStream::connect(address).await.unwrap();
        let mut queued = TcpStream::connect(address).await.unwrap();
        queued.write_all(b"GET / HTTP/1.0\r\n\r\n").await.unwrap();
        let limits = Limits { connections: 1, patience: Duration::from_secs(1) };
        tokio::spawn(serve(listener, Router::new(), limits));
        let mut answer = String::new();
        queued.read_to_string(&mut answer).await.unwrap();
        assert!(answer.contains(" 404 ") && start.elapsed() >= limits.patience, "{answer}");
        silent.read_to_string(&mut answer).await.unwrap();
    }
}
