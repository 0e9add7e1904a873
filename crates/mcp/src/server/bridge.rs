//! Plays the HTTP client for a stdio one: keeps its session, makes its headers, and resumes its streams.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use reqwest::{Method, Response, StatusCode};
use sayso_protocol::relay::End;
use serde_json::json;
use tokio::sync::oneshot;
use tokio::task::AbortHandle;
use tokio::time::timeout;

use super::remote::Remote;
use super::stream::Stream;
use crate::admission::{Admitted, Preparation};
use crate::glance::Glance;
use crate::json::Id;
use crate::mirror::{self, SESSION, VERSION};
use crate::outlet::Outlet;
use crate::source::Source;
use crate::strict::Message;
use crate::watch::Watch;
use crate::{lock, replies};

/// How long the relay stays to end a session.
const FAREWELL: Duration = Duration::from_secs(1);
const MAX_PAGES: usize = 100;
const INITIALIZED: &[u8] = br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

pub struct Bridge {
    remote: Remote,
    outlet: Outlet,
    /// Locked during a handshake, so that what follows it has the session.
    session: tokio::sync::Mutex<Session>,
    requests: Mutex<Vec<Request>>,
    listener: Mutex<Option<AbortHandle>>,
}

/// One that is under way.
struct Request {
    id: Id,
    is_modern: bool,
    is_subscription: bool,
    /// Dropped to hang up.
    stay: oneshot::Sender<()>,
}

/// Of the legacy era.
#[derive(Default)]
struct Session {
    /// The client's `initialize`, to be sent again if the server forgets the session.
    opening: Option<Message>,
    headers: HeaderMap,
}

impl Bridge {
    pub fn new(remote: Remote, outlet: Outlet) -> Arc<Self> {
        let session = Session::default().into();
        Arc::new(Self { remote, outlet, session, requests: Mutex::default(), listener: Mutex::default() })
    }

    /// A modern call's headers depend on its tool's schema, and a client need not have listed the tools.
    pub fn learn_tool(self: &Arc<Self>, message: &Message) -> Option<Preparation> {
        let is_unknown = |tool: &&str| message.version().is_some() && !self.remote.relay.gate.tools.has(tool);
        let tool =
            message.params["name"].as_str().filter(|_| message.is_call()).filter(is_unknown)?.to_owned();
        let (bridge, mut params) = (self.clone(), json!({ "_meta": message.params["_meta"] }));
        Some(Box::pin(async move {
            for _ in 0..MAX_PAGES {
                match bridge.list_tools(&params).await.and_then(|page| page.next_cursor) {
                    Some(cursor) if !bridge.remote.relay.gate.tools.has(&tool) => {
                        params["cursor"] = cursor.into()
                    }
                    _ => return,
                }
            }
        }))
    }

    async fn list_tools(&self, params: &serde_json::Value) -> Option<Glance> {
        let request = Message::read(replies::request(&Id::fresh("sayso-")?, "tools/list", params)).ok()?;
        let headers = mirror::headers(&request, &self.remote.relay.gate.tools);
        let response = self.post(headers, request.bytes.clone(), None).await.ok()?;
        self.remote
            .pass(&mut Source::response(response, None), Watch::of(&request).as_mut(), &Outlet::new().0)
            .await
    }

    /// Returns once the server has answered. `turn` is dropped when the next message may follow.
    pub async fn send(self: &Arc<Self>, admitted: Admitted, turn: Option<oneshot::Sender<()>>) {
        let (message, watch) = admitted.into_parts();
        let Some(mut watch) = watch else { return self.notify(&message).await };
        drop(turn);
        let (stay, cancelled) = oneshot::channel();
        lock(&self.requests).retain(|request| !request.stay.is_closed());
        let (is_modern, is_subscription) = (message.version().is_some(), message.is("subscriptions/listen"));
        lock(&self.requests).push(Request { id: watch.id.clone(), is_modern, is_subscription, stay });
        let exchange = async {
            if message.is("initialize") && !is_modern {
                self.open(&mut *self.session.lock().await, &message, &self.outlet).await
            } else {
                self.request(&message, &mut watch).await
            }
        };
        tokio::select! {
            biased;
            _ = cancelled => {}
            exchanged = exchange => if let Err(error) = exchanged {
                self.outlet.message(error).await;
            }
        }
    }

    /// They have no end of their own.
    pub fn end_subscriptions(&self) {
        lock(&self.requests).retain(|request| !request.is_subscription);
    }

    /// Ends the session.
    pub async fn close(&self) {
        lock(&self.listener).take().inspect(|listener| listener.abort());
        let end = async {
            let headers = self.session.lock().await.headers.clone();
            if headers.contains_key(SESSION) {
                self.remote.send(Method::DELETE, headers, None, None).await.ok();
            }
        };
        timeout(FAREWELL, end).await.ok();
    }

    /// Sends a notification or a response.
    async fn notify(self: &Arc<Self>, message: &Message) {
        let is_named = |request: &mut Request| message.cancels.as_ref() == Some(&request.id);
        // A modern server takes the closed connection for the cancellation.
        let cancels_modern = lock(&self.requests).extract_if(.., is_named).any(|request| request.is_modern);
        if cancels_modern {
            return;
        }
        let session = self.session.lock().await;
        let headers = self.headers(message, &session);
        let opens = message.is("notifications/initialized");
        let session = opens.then_some(session);
        if let Ok(response) = self.post(headers, message.bytes.clone(), None).await
            && !response.status().is_success()
        {
            tracing::warn!("the server answered {} to a notification", response.status());
        }
        session.inspect(|session| self.listen(session.headers.clone()));
    }

    fn headers(&self, message: &Message, session: &Session) -> HeaderMap {
        if message.version().is_some() {
            mirror::headers(message, &self.remote.relay.gate.tools)
        } else {
            session.headers.clone()
        }
    }

    async fn post(
        &self,
        mut headers: HeaderMap,
        body: Bytes,
        watch: Option<&mut Watch>,
    ) -> Result<Response, Bytes> {
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        self.remote.send(Method::POST, headers, Some(body), watch).await
    }

    /// Here and below, the error is the response for the client.
    async fn open(&self, session: &mut Session, opening: &Message, outlet: &Outlet) -> Result<(), Bytes> {
        let Some(mut watch) = Watch::of(opening) else { return Ok(()) };
        let response = self.post(HeaderMap::new(), opening.bytes.clone(), Some(&mut watch)).await?;
        let mut headers = HeaderMap::new();
        response.headers().get(SESSION).map(|id| headers.insert(SESSION, id.clone()));
        let result = self.follow(response, &headers, &mut watch, outlet).await?;
        result.version.and_then(|version| headers.insert(VERSION, version.parse().ok()?));
        *session = Session { opening: Some(opening.clone()), headers };
        Ok(())
    }

    async fn request(self: &Arc<Self>, message: &Message, watch: &mut Watch) -> Result<(), Bytes> {
        let mut headers = self.headers(message, &*self.session.lock().await);
        let mut response = self.post(headers.clone(), message.bytes.clone(), Some(watch)).await?;
        // The server has lost the session, so it ran nothing. A stdio client cannot know to start over.
        if response.status() == StatusCode::NOT_FOUND
            && headers.contains_key(SESSION)
            && let Some(renewed) = self.renew(&headers).await
        {
            headers = renewed;
            response = self.post(headers.clone(), message.bytes.clone(), Some(watch)).await?;
        }
        self.follow(response, &headers, watch, &self.outlet).await.map(drop)
    }

    async fn renew(self: &Arc<Self>, lost: &HeaderMap) -> Option<HeaderMap> {
        let mut session = self.session.lock().await;
        if session.headers == *lost {
            let opening = session.opening.clone()?;
            self.open(&mut session, &opening, &Outlet::new().0).await.ok()?;
            self.post(session.headers.clone(), Bytes::from_static(INITIALIZED), None).await.ok()?;
            self.listen(session.headers.clone());
        }
        Some(session.headers.clone())
    }

    /// Passes on a request's messages, over as many connections as the server spreads them.
    async fn follow(
        &self,
        response: Response,
        session: &HeaderMap,
        watch: &mut Watch,
        outlet: &Outlet,
    ) -> Result<Glance, Bytes> {
        if !response.status().is_success() {
            watch.end(End::Failed);
            return Err(self.remote.failure(response, Some(&watch.id)).await);
        }
        let (mut stream, mut response) = (Stream::new(session.clone()), Some(response));
        loop {
            if let Some(result) = stream.pass(&self.remote, response, Some(watch), outlet).await {
                return Ok(result);
            } else if !stream.can_resume() {
                return Err(self.remote.broke_off(&watch.id));
            }
            stream.pause().await;
            response = stream.get(&self.remote).await.filter(|response| response.status().is_success());
        }
    }

    /// Keeps the session's own stream open, if the server has one.
    fn listen(self: &Arc<Self>, session: HeaderMap) {
        let bridge = self.clone();
        let task = tokio::spawn(async move {
            let mut stream = Stream::new(session);
            loop {
                let response = stream.get(&bridge.remote).await;
                if response.as_ref().is_some_and(|response| response.status().is_client_error()) {
                    return;
                }
                let response = response.filter(|response| crate::events::is_event_stream(response.headers()));
                stream.pass(&bridge.remote, response, None, &bridge.outlet).await;
                stream.pause().await;
            }
        });
        lock(&self.listener).replace(task.abort_handle()).inspect(|earlier| earlier.abort());
    }
}
