//! An HTTP client of an HTTP server. Sessions, statuses and event ids are theirs, and pass through.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::Response;
use bytes::Bytes;
use sayso_protocol::relay::End;

use super::response::{self, Form};
use super::session;
use crate::admission::{Caller, admit};
use crate::client::Client;
use crate::lock;
use crate::outlet::{Outlet, Piece};
use crate::server::remote::Remote;
use crate::source::Source;
use crate::strict::Message;
use crate::watch::Watch;

/// Past this, the oldest session's client counts as unknown.
const MAX_CLIENTS: usize = 1024;
/// Besides those that begin with `mcp-`. Credentials and cookies pass in neither direction.
const TO_SERVER: [&str; 5] = ["accept", "accept-language", "last-event-id", "traceparent", "tracestate"];
const TO_CLIENT: [&str; 5] = ["allow", "cache-control", "content-type", "retry-after", "x-accel-buffering"];

pub struct Proxy {
    remote: Remote,
    /// By legacy session.
    clients: Mutex<VecDeque<(String, Client)>>,
}

/// One request to the server.
struct Exchange {
    method: Method,
    headers: HeaderMap,
    body: Option<Bytes>,
    watch: Option<Watch>,
    /// The client already has status 200 and a stream.
    has_begun: bool,
}

impl Proxy {
    pub fn new(remote: Remote) -> Arc<Self> {
        Arc::new(Self { remote, clients: Mutex::default() })
    }

    pub async fn get_or_delete(self: &Arc<Self>, method: Method, headers: &HeaderMap) -> Response {
        let (proxy, (outlet, pieces)) = (self.clone(), Outlet::new());
        let exchange = Exchange {
            method,
            headers: only(&TO_SERVER, headers),
            body: None,
            watch: None,
            has_begun: false,
        };
        tokio::spawn(async move { proxy.exchange(exchange, &outlet).await });
        response::of(pieces, Form { is_request: false, is_modern: false, is_ours: false }).await
    }

    pub async fn post(self: &Arc<Self>, message: Message, headers: &HeaderMap) -> Response {
        let (proxy, (outlet, pieces)) = (self.clone(), Outlet::new());
        let form = Form { is_request: message.request_id().is_some(), is_modern: false, is_ours: false };
        let newcomer = if message.is("initialize") { Client::of(&message) } else { None };
        let (session_id, headers) = (session(headers), only(&TO_SERVER, headers));
        let known = lock(&self.clients)
            .iter()
            .find(|(id, _)| Some(id) == session_id.as_ref())
            .map(|(_, client)| *client);
        let mut caller =
            Caller { client: known.unwrap_or_default(), session: session_id, outlet, turn: None };
        tokio::spawn(async move {
            let Some(admitted) = admit(&proxy.remote.relay, message, &mut caller, None).await else { return };
            let (has_begun, (message, watch)) = (admitted.was_held, admitted.into_parts());
            let exchange =
                Exchange { method: Method::POST, headers, body: Some(message.bytes), watch, has_begun };
            proxy.exchange(exchange, &caller.outlet).await;
        });
        let response = response::of(pieces, form).await;
        if let Some(newcomer) = session(response.headers()).zip(newcomer) {
            let mut clients = lock(&self.clients);
            clients.push_front(newcomer);
            clients.truncate(MAX_CLIENTS);
        }
        response
    }

    /// When the client hangs up, so does the relay.
    async fn exchange(&self, exchange: Exchange, outlet: &Outlet) {
        tokio::select! {
            biased;
            () = self.converse(exchange, outlet) => {}
            () = outlet.closed() => {}
        }
    }

    async fn converse(
        &self,
        Exchange { method, headers, body, mut watch, has_begun }: Exchange,
        outlet: &Outlet,
    ) {
        let fail = async |status, error| {
            outlet.piece(Piece::Head(status, response::typed("application/json"))).await;
            outlet.message(error).await;
        };
        let response = match self.remote.send(method, headers, body, watch.as_mut()).await {
            Ok(response) => response,
            Err(error) => return fail(StatusCode::BAD_GATEWAY, error).await,
        };
        let status = response.status();
        if !status.is_success() {
            watch.iter_mut().for_each(|watch| watch.end(End::Failed));
            // A login that the client began here would be for the wrong address, so no challenge is passed on.
            if has_begun || status == StatusCode::UNAUTHORIZED {
                return fail(
                    status,
                    self.remote.failure(response, watch.as_ref().map(|watch| &watch.id)).await,
                )
                .await;
            }
        }
        outlet.piece(Piece::Head(status, only(&TO_CLIENT, response.headers()))).await;
        let mut source = Source::response(response, Some(outlet.clone()));
        if self.remote.pass(&mut source, watch.as_mut(), outlet).await.is_some() {
            source.drain();
        } else if let Some(watch) =
            watch.filter(|_| has_begun && source.events().is_none_or(|events| events.last_id.is_none()))
        {
            outlet.message(self.remote.broke_off(&watch.id)).await;
        }
    }
}

fn only(names: &[&str], headers: &HeaderMap) -> HeaderMap {
    let passing = headers
        .iter()
        .filter(|(name, _)| name.as_str().starts_with("mcp-") || names.contains(&name.as_str()));
    passing.map(|(name, value)| (name.clone(), value.clone())).collect()
}
