//! Calls to outside services. Their addresses hold secrets, so no failure names one.

use std::thread;
use std::time::Duration;

use sayso_protocol::hosts::is_loopback;
use tokio::sync::oneshot;
use ureq::http::{Request, StatusCode, header, request};

use super::notice::line;
use crate::Error;

/// Below what the app waits for the result of a test.
pub const PATIENCE: Duration = Duration::from_secs(8);
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60 * 60);
const MAX_REPLY: u64 = 4 << 20;
const REASON_CHARACTERS: usize = 160;

#[derive(Debug)]
pub struct Failure {
    /// A sentence for the person.
    pub why: String,
    pub retry: Retry,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Never,
    Soon,
    After(Duration),
}

impl Failure {
    pub fn lasting(why: impl Into<String>) -> Self {
        Self { why: why.into(), retry: Retry::Never }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { why: error.to_string(), retry: Retry::Soon }
    }
}

#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    /// How long to pause before trying again, or `None` if that is of no use.
    pub fn after(&mut self, failure: Option<&Failure>) -> Option<Duration> {
        match failure.map_or(Retry::Never, |failure| failure.retry) {
            Retry::Never => {
                self.0 = Duration::ZERO;
                None
            }
            Retry::Soon => {
                self.0 = (self.0 * 2).clamp(FIRST_RETRY, LONGEST_BACKOFF);
                Some(self.0)
            }
            Retry::After(pause) => Some(pause.clamp(Duration::from_secs(1), LONGEST_RETRY_AFTER)),
        }
    }
}

pub struct Reply {
    pub status: StatusCode,
    pub retry_after: Option<Duration>,
    pub body: String,
}

impl Reply {
    /// `reason` is what the service said, and may be empty.
    pub fn failure(&self, service: &str, reason: &str) -> Failure {
        let is_passing = self.status == StatusCode::TOO_MANY_REQUESTS || self.status.is_server_error();
        let retry =
            if is_passing { self.retry_after.map_or(Retry::Soon, Retry::After) } else { Retry::Never };
        let why = format!("{service} answered {}. {}", self.status, line(reason.trim(), REASON_CHARACTERS));
        Failure { why: why.trim_end().into(), retry }
    }

    pub fn checked(&self, service: &str) -> Result<(), Failure> {
        if self.status.is_success() { Ok(()) } else { Err(self.failure(service, &self.body)) }
    }
}

/// Follows no redirect.
pub async fn send(
    service: &str,
    head: request::Builder,
    body: Vec<u8>,
    patience: Duration,
) -> Result<Reply, Failure> {
    let request =
        head.body(body).map_err(|error| Failure::lasting(format!("{service} cannot be called: {error}.")))?;
    apart(move || call(request, patience)).await?.map_err(|error| {
        let cause = match error {
            ureq::Error::BadUri(_) | ureq::Error::RequireHttpsOnly(_) => "its address is wrong".into(),
            ureq::Error::Timeout(_) => "it did not answer in time".into(),
            ureq::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        };
        Failure { why: format!("{service} could not be reached: {cause}."), retry: Retry::Soon }
    })
}

/// Runs blocking work on a thread that, unlike the runtime's own, does not hold up the daemon's exit.
pub async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    let (done, result) = oneshot::channel();
    thread::Builder::new().spawn(move || done.send(work()).ok())?;
    Ok(result.await.map_err(std::io::Error::other)?)
}

fn call(request: Request<Vec<u8>>, patience: Duration) -> Result<Reply, ureq::Error> {
    let mut config = ureq::Agent::config_builder()
        .user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")))
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(patience));
    if request.uri().host().is_some_and(is_loopback) {
        config = config.proxy(None);
    }
    let (head, mut body) = config.build().new_agent().run(request)?.into_parts();
    let seconds =
        head.headers.get(header::RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    Ok(Reply {
        status: head.status,
        retry_after: seconds.map(Duration::from_secs),
        body: body.with_config().limit(MAX_REPLY).lossy_utf8(true).read_to_string()?,
    })
}
