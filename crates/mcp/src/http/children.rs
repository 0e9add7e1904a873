//! An HTTP client of a stdio server. Each legacy session has a process, and modern requests share one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use sayso_protocol::ids;
use tokio::time::{Instant, sleep};

use super::response::{self, Form};
use super::{Rejection, session};
use crate::admission::{Caller, admit};
use crate::client::Client;
use crate::json::Id;
use crate::mirror::{self, SESSION, VERSION};
use crate::outlet::Outlet;
use crate::replies::INVALID_PARAMS;
use crate::server::child::{Audience, Child};
use crate::strict::{Message, Refusal};
use crate::{Relay, lock};

/// Few clients end their sessions. Past this, the one that has been idle longest makes room.
const MAX_SESSIONS: usize = 32;
/// Past this, the version that was asked for last makes room. It is most likely one that the server refuses.
const MAX_VERSIONS: usize = 4;
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 60);
const FIRST_MODERN: &[u8] = b"2026-07-28";

pub struct Children {
    relay: Arc<Relay>,
    command: Vec<OsString>,
    sessions: Mutex<HashMap<String, Session>>,
    /// By protocol version, oldest first. A stdio server looks at the version of its first message only.
    shared: Mutex<Vec<(String, Arc<Child>)>>,
}

struct Session {
    child: Arc<Child>,
    client: Client,
    used_at: Instant,
}

impl Children {
    pub fn new(relay: Arc<Relay>, command: Vec<OsString>) -> Arc<Self> {
        let children =
            Arc::new(Self { relay, command, sessions: Mutex::default(), shared: Mutex::default() });
        let sweeping = children.clone();
        tokio::spawn(async move {
            loop {
                sleep(LONGEST_IDLE / 30).await;
                while sweeping.end_idlest(|session| {
                    session.used_at.elapsed() > LONGEST_IDLE && !session.child.has_listener()
                }) {}
            }
        });
        children
    }

    pub async fn stop(&self) {
        let mut all: Vec<_> = lock(&self.sessions).drain().map(|(_, session)| session.child).collect();
        all.extend(lock(&self.shared).drain(..).map(|(_, child)| child));
        all.iter().for_each(|child| child.stop());
        for child in all {
            child.ended().await;
        }
    }

    pub async fn get_or_delete(&self, method: &Method, headers: &HeaderMap) -> Result<Response, Rejection> {
        let no_session = || Rejection::new(StatusCode::METHOD_NOT_ALLOWED, None, "it names no session");
        let id = session(headers).ok_or_else(no_session)?;
        let (child, _) = self.find(&id, None)?;
        if method == Method::DELETE {
            lock(&self.sessions).remove(&id);
            child.stop();
            return Ok(StatusCode::OK.into_response());
        }
        let (outlet, pieces) = Outlet::new();
        outlet.keep_alive().await;
        tokio::spawn(async move { child.listen(outlet).await });
        Ok(response::of(pieces, Form { is_request: true, is_modern: false, is_ours: true }).await)
    }

    pub async fn post(&self, message: Message, headers: &HeaderMap) -> Result<Response, Rejection> {
        let request = message.request_id();
        let is_modern = message.version().is_some()
            || headers.get(VERSION).is_some_and(|version| version.as_bytes() >= FIRST_MODERN);
        let mut opened = None;
        let (child, client) = match session(headers) {
            // The id may be another client's, so a call that runs is cancelled only by hanging up.
            _ if is_modern && (message.cancels.is_some() || message.method.is_none()) => {
                message.cancels.inspect(|id| _ = self.relay.callers.cancel(&None, id));
                return Ok(StatusCode::ACCEPTED.into_response());
            }
            _ if is_modern => (self.shared(&message, headers)?, Client::default()),
            _ if message.is("initialize") => self.find(opened.insert(self.open(&message)?), request)?,
            Some(id) => self.find(&id, request)?,
            None => return Err(Rejection::new(StatusCode::BAD_REQUEST, request, "it names no session")),
        };
        let form = Form { is_request: request.is_some(), is_modern, is_ours: true };
        let (relay, (outlet, pieces)) = (self.relay.clone(), Outlet::new());
        let mut caller = Caller { client, session: session(headers), outlet, turn: None };
        tokio::spawn(async move {
            let Some(admitted) = admit(&relay, message, &mut caller, None).await else { return };
            if let Some(mut sent) = child.send(admitted, &caller.outlet).await.filter(|_| is_modern) {
                tokio::select! {
                    biased;
                    _ = &mut sent.over => {}
                    () = caller.outlet.closed() => child.cancel(&sent.id).await,
                }
            }
        });
        let mut response = response::of(pieces, form).await;
        if let Some(id) = opened.and_then(|id| HeaderValue::try_from(id).ok()) {
            response.headers_mut().insert(SESSION, id);
        }
        Ok(response)
    }

    /// Checks what an HTTP server must, and a stdio server cannot.
    fn shared(&self, message: &Message, headers: &HeaderMap) -> Result<Arc<Child>, Rejection> {
        let request = message.request_id();
        if request.is_some()
            && (message.version().is_none() || !message.meta("clientCapabilities").is_object())
        {
            let why = "its _meta lacks the protocol version or the client's capabilities".into();
            return Err(Rejection(
                StatusCode::BAD_REQUEST,
                Refusal { id: request.cloned(), code: INVALID_PARAMS, why },
            ));
        }
        mirror::check(message, &self.relay.gate.tools, headers, request.is_some())
            .map_err(|why| Rejection::mismatch(message, why))?;
        let version = message
            .version()
            .or(headers.get(VERSION).and_then(|given| given.to_str().ok()))
            .unwrap_or_default();
        let mut shared = lock(&self.shared);
        shared.retain(|(_, child)| !child.has_ended());
        if let Some((_, child)) = shared.iter().find(|(known, _)| known == version) {
            return Ok(child.clone());
        }
        if shared.len() == MAX_VERSIONS {
            shared.pop().inspect(|(_, child)| child.stop());
        }
        let child = self.start(Audience::Shared, request)?;
        shared.push((version.to_owned(), child.clone()));
        Ok(child)
    }

    /// Returns the new session's id.
    fn open(&self, opening: &Message) -> Result<String, Rejection> {
        let unavailable =
            |why: &str| Rejection::new(StatusCode::SERVICE_UNAVAILABLE, opening.request_id(), why);
        lock(&self.sessions).retain(|_, session| !session.child.has_ended());
        let is_full = lock(&self.sessions).len() >= MAX_SESSIONS;
        if is_full && !self.end_idlest(|_| true) {
            return Err(unavailable(&format!("{MAX_SESSIONS} sessions are busy already")));
        }
        let id = ids::random(26).map_err(|error| unavailable(&error.to_string()))?;
        let child = self.start(Audience::Session, opening.request_id())?;
        let session =
            Session { child, client: Client::of(opening).unwrap_or_default(), used_at: Instant::now() };
        lock(&self.sessions).insert(id.clone(), session);
        Ok(id)
    }

    fn start(&self, audience: Audience, request: Option<&Id>) -> Result<Arc<Child>, Rejection> {
        Child::start(&self.relay, &self.command, audience)
            .map_err(|error| Rejection::new(StatusCode::BAD_GATEWAY, request, &error.to_string()))
    }

    fn find(&self, id: &str, request: Option<&Id>) -> Result<(Arc<Child>, Client), Rejection> {
        let mut sessions = lock(&self.sessions);
        let session = sessions.get_mut(id).filter(|session| !session.child.has_ended());
        let session =
            session.ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, request, "its session has ended"))?;
        session.used_at = Instant::now();
        Ok((session.child.clone(), session.client))
    }

    /// Whether there was one to end.
    fn end_idlest(&self, may_end: impl Fn(&Session) -> bool) -> bool {
        let mut sessions = lock(&self.sessions);
        let is_busy =
            |id: &str, session: &Session| session.child.has_callers() || self.relay.callers.has_session(id);
        let idle = sessions.iter().filter(|(id, session)| !is_busy(id, session) && may_end(session));
        let idlest = idle
            .min_by_key(|(_, session)| (session.child.has_listener(), session.used_at))
            .map(|(id, _)| id.clone());
        idlest.and_then(|id| sessions.remove(&id)).map(|session| session.child.stop()).is_some()
    }
}
