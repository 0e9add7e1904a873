//! Knows which client each message of a stdio server is for. Its output does not say.

use std::collections::VecDeque;

use bytes::Bytes;
use tokio::sync::oneshot;

use crate::glance::{Glance, SUBSCRIPTION};
use crate::json::{self, Id};
use crate::outlet::Outlet;
use crate::strict::Message;
use crate::watch::Watch;

/// Requests that the server has not answered.
const MAX_OPEN: usize = 4096;
/// Messages that wait for an HTTP client to open a stream.
const MAX_BACKLOG: usize = 64;

/// Who talks to one server process.
pub enum Audience {
    /// One client, which gets everything.
    Stdio(Outlet),
    /// One legacy HTTP session.
    Session,
    /// All modern HTTP clients. Their ids may collide.
    Shared,
}

pub struct Routes {
    audience: Audience,
    /// Oldest first.
    open: Vec<Route>,
    /// A legacy session's stream for what belongs to no request.
    pub listener: Option<Outlet>,
    pub backlog: VecDeque<Bytes>,
}

pub struct Route {
    pub watch: Watch,
    /// `None` once the client has cancelled.
    pub outlet: Option<Outlet>,
    /// The id and the progress token that the server knows it by, if the client's own were taken.
    alias: Option<Id>,
    is_subscription: bool,
    _until_over: oneshot::Sender<()>,
}

/// A request that has gone to the server.
pub struct Sent {
    /// As the server knows it.
    pub id: Id,
    /// Ready once it is answered.
    pub over: oneshot::Receiver<()>,
}

impl Route {
    pub fn id(&self) -> &Id {
        self.alias.as_ref().unwrap_or(&self.watch.id)
    }

    fn token(&self) -> Option<&Id> {
        self.watch.token.as_ref().map(|token| self.alias.as_ref().unwrap_or(token))
    }

    fn open_outlet(&self) -> Option<&Outlet> {
        self.outlet.as_ref().filter(|outlet| outlet.is_open())
    }

    /// Puts the client's own id or token back.
    fn restore(&self, message: Bytes, path: &[&str], own: Option<&Id>) -> Bytes {
        if self.alias.is_some() { json::edited(message, path, own.map(Id::raw)) } else { message }
    }
}

impl Routes {
    pub fn new(audience: Audience) -> Self {
        Self { audience, open: Vec::new(), listener: None, backlog: VecDeque::new() }
    }

    /// Returns the request as the server gets it. The error says why it cannot go.
    pub fn open(
        &mut self,
        request: &Message,
        mut watch: Watch,
        outlet: Outlet,
    ) -> Result<(Bytes, Sent), &'static str> {
        if self.open.len() == MAX_OPEN {
            let cancelled = self.open.iter().position(|route| route.outlet.is_none());
            self.open.remove(cancelled.ok_or("too many requests wait for the server")?);
        }
        let id_taken = self.open.iter().any(|route| *route.id() == watch.id);
        let token_taken =
            watch.token.is_some() && self.open.iter().any(|route| route.token() == watch.token.as_ref());
        let (mut bytes, mut alias) = (request.bytes.clone(), None);
        if matches!(self.audience, Audience::Shared) && (id_taken || token_taken) {
            let alias = alias.insert(Id::fresh("sayso-").ok_or("there is no source of randomness")?);
            bytes = json::edited(bytes, &["id"], Some(alias.raw()));
            if watch.token.is_some() {
                bytes = json::edited(bytes, &["params", "_meta", "progressToken"], Some(alias.raw()));
            }
        } else if id_taken {
            // One request's result could be taken for the other's.
            return Err("a request with its id is still unanswered");
        }
        watch.sent();
        let (is_subscription, (_until_over, over)) = (request.is("subscriptions/listen"), oneshot::channel());
        let route = Route { watch, outlet: Some(outlet), alias, is_subscription, _until_over };
        let sent = Sent { id: route.id().clone(), over };
        self.open.push(route);
        Ok((bytes, sent))
    }

    /// Whether the client still waited. The route stays, since the server may yet answer.
    pub fn cancel(&mut self, id: &Id) -> bool {
        self.open.iter_mut().find(|route| route.id() == id).is_some_and(|route| route.outlet.take().is_some())
    }

    /// Where a large message can go before its end is read, if that is sure.
    pub fn ahead(&self, start: impl FnOnce() -> Option<Glance>) -> Option<Outlet> {
        if self.open.iter().any(|route| route.watch.lists_tools) {
            return None;
        } else if let Audience::Stdio(outlet) = &self.audience {
            return Some(outlet.clone());
        }
        let response = start().filter(|glance| glance.end.is_some())?;
        // Some servers put the id last.
        let may_be =
            |route: &&Route| response.id.as_ref().map_or(!route.is_subscription, |id| route.id() == id);
        let mut candidates = self.open.iter().filter(may_be);
        let route = candidates.next().filter(|_| candidates.next().is_none())?;
        route.outlet.clone().filter(|_| route.alias.is_none())
    }

    /// Takes out the request that a response answers.
    pub fn close(&mut self, response: &Glance) -> Option<Route> {
        let mut route = self.open.remove(self.open.iter().position(|route| response.answers(route.id()))?);
        route.watch.end(response.end.clone()?);
        Some(route)
    }

    /// The message as the client gets it, and the way there. `answered` is from [`Self::close`].
    pub fn direct(
        &mut self,
        message: Bytes,
        glance: &Glance,
        answered: Option<&Route>,
    ) -> Option<(Bytes, Outlet)> {
        let (message, outlet) = if let Some(route) = answered {
            let mut message = route.restore(message, &["id"], Some(&route.watch.id));
            if route.is_subscription {
                message = route.restore(message, &["result", "_meta", SUBSCRIPTION], Some(&route.watch.id));
            }
            (message, route.outlet.clone())
        } else if let Some((token, _)) = &glance.progress
            && let Some(route) = self.open.iter_mut().find(|route| route.token() == Some(token))
        {
            let message = route.restore(message, &["params", "progressToken"], route.watch.token.as_ref());
            (route.watch.keep_rising(message, glance), route.outlet.clone())
        } else if let Some(route) =
            self.open.iter().find(|route| Some(route.id()) == glance.subscription.as_ref())
        {
            (
                route.restore(message, &["params", "_meta", SUBSCRIPTION], Some(&route.watch.id)),
                route.outlet.clone(),
            )
        } else {
            let outlet = self.unrelated(&message, glance);
            (message, outlet)
        };
        match &self.audience {
            Audience::Stdio(outlet) => Some((message, outlet.clone())),
            Audience::Session | Audience::Shared => Some((message, outlet?)),
        }
    }

    /// News goes to the session's own stream. Anything else most likely belongs to the latest request.
    fn unrelated(&mut self, message: &Bytes, glance: &Glance) -> Option<Outlet> {
        let method = glance.method.as_deref()?;
        let is_news = method.ends_with("/list_changed") || method.ends_with("/updated");
        let latest =
            self.open.iter().rev().filter(|route| !route.is_subscription).find_map(Route::open_outlet);
        let listener = self.listener.as_ref().filter(|listener| listener.is_open());
        let outlet = match self.audience {
            Audience::Stdio(_) => return None,
            Audience::Shared => return latest.filter(|_| !is_news && glance.progress.is_none()).cloned(),
            Audience::Session if is_news => listener.or(latest),
            Audience::Session => latest.or(listener),
        };
        if outlet.is_none() && self.backlog.len() < MAX_BACKLOG {
            self.backlog.push_back(message.clone());
        }
        outlet.cloned()
    }

    pub fn has_callers(&self) -> bool {
        self.open.iter().any(|route| !route.is_subscription && route.open_outlet().is_some())
    }

    /// Takes out every request, since the server is gone.
    pub fn end(&mut self) -> Vec<Route> {
        (self.audience, self.listener) = (Audience::Session, None);
        std::mem::take(&mut self.open)
    }
}
