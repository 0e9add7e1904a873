//! A legacy stream of events, which outlasts its connections.

use std::time::Duration;

use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use reqwest::{Method, Response};
use tokio::time::sleep;

use super::remote::Remote;
use crate::glance::Glance;
use crate::outlet::Outlet;
use crate::source::Source;
use crate::watch::Watch;

const RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// Tries in a row to resume a request's stream.
const MAX_TRIES: u32 = 3;
const LAST_EVENT: &str = "last-event-id";

pub struct Stream {
    headers: HeaderMap,
    retry: Duration,
    failures: u32,
}

impl Stream {
    pub fn new(mut headers: HeaderMap) -> Self {
        headers.insert(ACCEPT, HeaderValue::from_static("text/event-stream"));
        Self { headers, retry: RETRY, failures: 0 }
    }

    pub async fn get(&self, remote: &Remote) -> Option<Response> {
        remote.send(Method::GET, self.headers.clone(), None, None).await.ok()
    }

    pub async fn pass(
        &mut self,
        remote: &Remote,
        response: Option<Response>,
        watch: Option<&mut Watch>,
        outlet: &Outlet,
    ) -> Option<Glance> {
        self.failures = if response.is_some() { 0 } else { self.failures + 1 };
        let mut source = Source::response(response?, None);
        if let Some(result) = remote.pass(&mut source, watch, outlet).await {
            source.drain();
            return Some(result);
        }
        let events = source.events()?;
        self.retry = events.retry.unwrap_or(self.retry);
        events.last_id.as_ref().and_then(|id| self.headers.insert(LAST_EVENT, id.parse().ok()?));
        None
    }

    pub fn can_resume(&self) -> bool {
        self.headers.contains_key(LAST_EVENT) && self.failures < MAX_TRIES
    }

    pub async fn pause(&self) {
        let backoff = (RETRY * self.failures.saturating_pow(2)).min(LONGEST_RETRY);
        sleep(self.retry.max(backoff).max(RETRY / 20)).await;
    }
}
