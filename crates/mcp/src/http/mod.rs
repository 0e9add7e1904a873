//! Serves HTTP clients at an endpoint with a token of its own.

mod children;
mod guard;
mod proxy;
mod response;

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{ALLOW, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::Response;
use axum::serve::ListenerExt;

use self::children::Children;
use self::guard::Guard;

use self::proxy::Proxy;
use crate::events::media_type;
use crate::json::Id;
use crate::replies::{HEADER_MISMATCH, INVALID_REQUEST};
use crate::server::remote::Remote;
use crate::strict::{MAX_MESSAGE, Message, Refusal};
use crate::{Listen, Relay, Upstream, mirror};

struct Endpoint {
    relay: Arc<Relay>,
    guard: Guard,
    server: Server,
}

enum Server {
    Children(Arc<Children>),
    Proxy(Arc<Proxy>),
}

/// A request that is turned away, and the status for it.
struct Rejection(StatusCode, Refusal);

impl Rejection {
    fn new(status: StatusCode, id: Option<&Id>, why: &str) -> Self {
        Self(status, Refusal { id: id.cloned(), code: INVALID_REQUEST, why: why.into() })
    }

    fn mismatch(message: &Message, why: String) -> Self {
        Self(
            StatusCode::BAD_REQUEST,
            Refusal { id: message.request_id().cloned(), code: HEADER_MISMATCH, why },
        )
    }
}

pub async fn serve(
    relay: Arc<Relay>,
    upstream: Upstream,
    Listen { listener, token }: Listen,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let guard = Guard::new(&token, listener.local_addr()?.ip())?;
    let server = match upstream {
        Upstream::Command(command) => Server::Children(Children::new(relay.clone(), command)),
        Upstream::Remote { url, headers } => {
            Server::Proxy(Proxy::new(Remote::new(relay.clone(), url, headers)?))
        }
    };
    let endpoint = Arc::new(Endpoint { relay, guard, server });
    listener.set_nonblocking(true)?;
    let listener =
        tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    let routes = axum::Router::new().fallback(handle).with_state(endpoint.clone());
    tokio::select! {
        served = axum::serve(listener, routes) => served?,
        () = stop => {}
    }
    endpoint.relay.callers.close();
    if let Server::Children(children) = &endpoint.server {
        children.stop().await;
    }
    Ok(())
}

async fn handle(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    endpoint.answer(request).await.unwrap_or_else(|Rejection(status, refusal)| {
        let mut response = response::json(status, refusal.reply());
        let headers = response.headers_mut();
        match status {
            StatusCode::UNAUTHORIZED => headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            StatusCode::METHOD_NOT_ALLOWED => headers.insert(ALLOW, HeaderValue::from_static("POST")),
            _ => None,
        };
        response
    })
}

impl Endpoint {
    async fn answer(&self, request: Request) -> Result<Response, Rejection> {
        let (request, body) = request.into_parts();
        self.guard.check(&request).map_err(|(status, why)| Rejection::new(status, None, why))?;
        let (method, headers) = (request.method, request.headers);
        if method == Method::GET || method == Method::DELETE {
            if let Some(session) = session(&headers).filter(|_| method == Method::DELETE) {
                self.relay.callers.end_session(&session);
            }
            return match &self.server {
                Server::Children(children) => children.get_or_delete(&method, &headers).await,
                Server::Proxy(proxy) => Ok(proxy.get_or_delete(method, &headers).await),
            };
        } else if method != Method::POST {
            return Err(Rejection::new(StatusCode::METHOD_NOT_ALLOWED, None, "it is not a POST"));
        } else if !media_type(&headers).eq_ignore_ascii_case("application/json") {
            return Err(Rejection::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                None,
                "it is not application/json",
            ));
        }
        let body = axum::body::to_bytes(body, MAX_MESSAGE).await;
        let body = body.map_err(|_| Rejection(StatusCode::PAYLOAD_TOO_LARGE, Refusal::oversized(None)))?;
        let message = Message::read(body).map_err(|refusal| Rejection(StatusCode::BAD_REQUEST, refusal))?;
        mirror::check(&message, &self.relay.gate.tools, &headers, false)
            .map_err(|why| Rejection::mismatch(&message, why))?;
        match &self.server {
            Server::Children(children) => children.post(message, &headers).await,
            Server::Proxy(proxy) => Ok(proxy.post(message, &headers).await),
        }
    }
}

fn session(headers: &HeaderMap) -> Option<String> {
    headers.get(mirror::SESSION).map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned())
}
