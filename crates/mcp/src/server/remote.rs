//! A Streamable HTTP server. The relay holds the credentials for it, and sends them nowhere else.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Method, Response, StatusCode, Url};
use sayso_protocol::hosts::is_loopback;
use sayso_protocol::relay::End;

use crate::glance::Glance;
use crate::json::{self, Id};
use crate::outlet::Outlet;
use crate::source::{Gathered, MAX_KEPT, SMALL, Source};
use crate::watch::{Watch, note_tools};
use crate::{Relay, replies};

/// The only time limit: an answer may take as long as its client waits.
const CONNECTING: Duration = Duration::from_secs(20);
const MAX_REDIRECTS: usize = 5;

pub struct Remote {
    pub relay: Arc<Relay>,
    http: reqwest::Client,
    url: Url,
    credentials: HeaderMap,
}

impl Remote {
    pub fn new(relay: Arc<Relay>, url: Url, credentials: HeaderMap) -> io::Result<Self> {
        let origin = url.origin();
        let redirects = Policy::custom(move |attempt| {
            let keeps_method = matches!(attempt.status().as_u16(), 307 | 308);
            let follows =
                keeps_method && attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS;
            if follows { attempt.follow() } else { attempt.stop() }
        });
        let mut http =
            reqwest::Client::builder().redirect(redirects).referer(false).connect_timeout(CONNECTING);
        http = http.user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")));
        if url.scheme() == "http" {
            // Saves reading the system's certificates.
            http = http.tls_certs_only([]);
        }
        if url.host_str().is_some_and(is_loopback) {
            http = http.no_proxy();
        } else if url.scheme() == "http" {
            tracing::warn!(
                "the server's address is plain HTTP: anyone on the way can read calls and credentials"
            );
        }
        let http = http.build().map_err(|error| io::Error::other(causes(&error)))?;
        Ok(Self { relay, http, url, credentials })
    }

    /// The error is the response for the client.
    pub async fn send(
        &self,
        method: Method,
        mut headers: HeaderMap,
        body: Option<Bytes>,
        mut watch: Option<&mut Watch>,
    ) -> Result<Response, Bytes> {
        headers.extend(self.credentials.clone());
        let mut request = self.http.request(method, self.url.clone());
        if let Some(body) = body {
            // Never the client's own: another charset would make other text of these bytes.
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            request = request.body(body);
        }
        watch.iter_mut().for_each(|watch| watch.sent());
        request.headers(headers).send().await.map_err(|error| {
            if let Some(watch) = watch.as_mut().filter(|_| error.is_connect()) {
                watch.end(End::Failed);
            }
            let name = &self.relay.name;
            // The address may hold a secret.
            let why = format!("The server {name} did not answer: {}.", causes(&error.without_url()));
            replies::no_answer(watch.as_ref().map(|watch| &watch.id), &why)
        })
    }

    /// A response with a bad status as a JSON-RPC error: the server's own, if it sent one.
    pub async fn failure(&self, response: Response, id: Option<&Id>) -> Bytes {
        let (name, status) = (&self.relay.name, response.status());
        if status == StatusCode::UNAUTHORIZED {
            let advice = if self.credentials.contains_key(AUTHORIZATION) {
                "Check the token that `sayso mcp` is given"
            } else {
                "Give `sayso mcp` a token with --bearer-env or, for OAuth, let it run mcp-remote"
            };
            return replies::no_answer(
                id,
                &format!("The server {name} wants credentials ({status}). {advice}."),
            );
        }
        match Source::response(response, None).gather(SMALL).await {
            Ok(Gathered::Whole(body))
                if Glance::at(&body).is_some_and(|glance| glance.error_code.is_some()) =>
            {
                json::edited(body, &["id"], id.map(Id::raw))
            }
            _ => replies::no_answer(id, &format!("The server {name} answered {status}.")),
        }
    }

    /// Passes on the messages of a response until one answers `watch`. `None` if it ends without that.
    pub async fn pass(
        &self,
        source: &mut Source,
        watch: Option<&mut Watch>,
        outlet: &Outlet,
    ) -> Option<Glance> {
        let passed = self.pass_messages(source, watch, outlet).await;
        passed.inspect_err(|error| tracing::warn!("the server broke off: {error}")).ok()?
    }

    async fn pass_messages(
        &self,
        source: &mut Source,
        mut watch: Option<&mut Watch>,
        outlet: &Outlet,
    ) -> io::Result<Option<Glance>> {
        loop {
            let mut gathered = source.gather(SMALL).await?;
            // A list can also come on a resumed stream, where nothing expects it.
            let keeps_all = matches!(gathered, Gathered::Begun)
                && (watch.as_ref().is_some_and(|watch| watch.lists_tools)
                    || source.glance().is_some_and(|start| start.tools.is_some()));
            if keeps_all {
                gathered = source.gather(MAX_KEPT).await?;
            }
            let glance = match gathered {
                Gathered::Nothing => return Ok(None),
                Gathered::Begun if keeps_all => {
                    outlet.message(replies::too_large(watch.map(|watch| &watch.id))).await;
                    return Ok(Some(Glance::default()));
                }
                Gathered::Begun => source.pass(Some(outlet)).await?.unwrap_or_default(),
                Gathered::Whole(message) => {
                    let Some(mut glance) = Glance::at(&message) else {
                        source.pass_as_it_is(message).await;
                        continue;
                    };
                    let mut message = note_tools(&self.relay.gate, message, &mut glance).await;
                    if let Some(watch) = &mut watch {
                        message = watch.keep_rising(message, &glance);
                    }
                    outlet.message(message).await;
                    glance
                }
            };
            if let Some(watch) = watch.as_mut().filter(|watch| glance.answers(&watch.id)) {
                watch.end(glance.end.clone().unwrap_or(End::Unknown));
                return Ok(Some(glance));
            }
        }
    }

    pub fn broke_off(&self, id: &Id) -> Bytes {
        replies::no_answer(Some(id), &format!("The server {} broke off before it answered.", self.relay.name))
    }
}

fn causes(error: &(dyn Error + 'static)) -> String {
    let causes: Vec<String> =
        std::iter::successors(Some(error), |error| (*error).source()).map(ToString::to_string).collect();
    causes.join(": ")
}
