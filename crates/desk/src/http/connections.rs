//! Accepts connections, and keeps those that stall from using up the open files that hooks need.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tower_http::timeout::RequestBodyDeadlineLayer;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Further ones queue in the kernel. One that has become a WebSocket has shown a token, and no longer counts.
    connections: usize,
    /// For a request's head, for its body, between requests, and for the client to take more of a reply.
    patience: Duration,
}

/// A proxy keeps an idle connection for about a minute, and must be the one to close it.
pub const LIMITS: Limits = Limits { connections: 2000, patience: Duration::from_secs(100) };
/// Of a request's address and headers together.
const HEAD_BYTES: usize = 64 << 10;

pub async fn serve(mut listener: TcpListener, router: Router, limits: Limits) {
    let places = Arc::new(Semaphore::new(limits.connections));
    let router = router.layer(RequestBodyDeadlineLayer::new(limits.patience));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.patience).max_buf_size(HEAD_BYTES);
    while let Ok(place) = places.clone().acquire_owned().await {
        let (stream, _) = Listener::accept(&mut listener).await;
        // Small messages must not wait for more to join them.
        stream.set_nodelay(true).ok();
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(limits.patience));
        let connection =
            http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            connection.with_upgrades().await.ok();
            drop(place);
        });
    }
}

#[cfg(test)]
mod tests {
    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;
    use tokio::time::{Instant, timeout};

    use super::*;

    #[tokio::test]
    async fn a_stalled_connection_is_closed_and_the_next_in_the_queue_is_served() {
        let stalls = ["", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", "GET / HTTP/1.1\r\n\r\n"]
            .map(str::as_bytes);
        for stall in stalls {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let (address, start) = (listener.local_addr().unwrap(), Instant::now());
            let mut stalled = TcpStream::connect(address).await.unwrap();
            stalled.write_all(stall).await.unwrap();
            let mut queued = TcpStream::connect(address).await.unwrap();
            queued.write_all(b"GET /other HTTP/1.0\r\n\r\n").await.unwrap();
            let more_than_the_kernel_holds = async || vec![0_u8; 64 << 20];
            let router = Router::new().route("/", get(more_than_the_kernel_holds).post(async |_: String| ()));
            let limits = Limits { connections: 1, patience: Duration::from_secs(1) };
            tokio::spawn(serve(listener, router, limits));
            let mut answer = String::new();
            timeout(Duration::from_secs(60), queued.read_to_string(&mut answer)).await.unwrap().unwrap();
            assert!(answer.contains(" 404 ") && start.elapsed() >= limits.patience, "{answer}");
        }
    }
}
