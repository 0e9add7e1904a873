//! Who may call: the right Host, the right Origin, and a device's token. Loopback and proxy headers
//! earn no trust.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Mutex;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::{Host, Url};

use super::App;
use crate::notify::views::PublicAddress;
use crate::team::views::Role;
use crate::views::PairingCode;
use crate::{Error, lock};

/// Which of the caller's spaces a call is about. Without it, the first.
const SPACE: HeaderName = HeaderName::from_static("sayso-space");
const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
];

/// Where the desk is reached.
#[derive(Debug)]
pub struct Address {
    listen: SocketAddr,
    /// From the settings.
    public: Option<Url>,
    /// From `sayso pair`. Links prefer it.
    opened: Mutex<Option<PublicAddress>>,
}

/// The token that a request came with, for connections that have to check it again.
#[derive(Clone)]
pub(super) struct Token(pub String);

impl Address {
    /// `public` is the address of a tunnel or proxy in front of `listen`.
    pub fn new(listen: SocketAddr, public: Option<&str>) -> Result<Self, Error> {
        let public = public.map(|text| parse_origin(text, &["http", "https"])).transpose()?;
        Ok(Self { listen, public, opened: Mutex::default() })
    }

    /// Phones give a plain HTTP page no notifications, and others on the network could read it.
    pub fn https_origin(text: &str) -> Result<String, Error> {
        parse_origin(text, &["https"]).map(|url| origin(&url))
    }

    pub(crate) fn open(&self, address: Option<PublicAddress>) {
        *lock(&self.opened) = address;
    }

    pub(crate) fn opened(&self) -> Option<PublicAddress> {
        lock(&self.opened).clone()
    }

    /// For programs on this machine.
    pub fn local_url(&self) -> String {
        let ip =
            if self.listen.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.listen.ip() };
        format!("http://{}", SocketAddr::new(ip, self.listen.port()))
    }

    /// For other devices.
    pub fn url(&self) -> String {
        self.public_urls().next().as_ref().map_or_else(|| self.local_url(), origin)
    }

    pub(crate) fn pairing(&self, code: String, expires_at: i64) -> PairingCode {
        // In the fragment, which a browser does not send, so that no proxy logs it.
        PairingCode { link: format!("{}/#pair={code}", self.url()), code, expires_at }
    }

    fn public_urls(&self) -> impl Iterator<Item = Url> {
        let opened = self.opened().and_then(|opened| Url::parse(&opened.url).ok());
        opened.into_iter().chain(self.public.clone())
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Error> {
        let host = text(headers, header::HOST).unwrap_or_default();
        let reached =
            Url::parse(&format!("http://{host}")).ok().filter(|_| !host.contains(['@', '/', '\\', '?', '#']));
        // Any other name may have been pointed at this machine by a web page.
        let Some(reached) = reached.filter(|url| url.host().is_some_and(|host| self.is_ours(&host))) else {
            return Err(Error::Forbidden(
                "Sayso does not answer to this host name. Name it with `sayso pair --url`.".into(),
            ));
        };
        let is_own = |given: &HeaderValue| {
            *given == origin(&reached)
                || *given == self.url()
                || self.public_urls().any(|url| *given == origin(&url))
        };
        if headers.get_all(header::ORIGIN).iter().all(is_own) {
            Ok(())
        } else {
            Err(Error::Forbidden("Requests from other web pages are refused.".into()))
        }
    }

    fn is_ours(&self, host: &Host<&str>) -> bool {
        let is_listening =
            |ip: IpAddr| ip.is_loopback() || ip == self.listen.ip() || self.listen.ip().is_unspecified();
        self.public_urls().any(|url| url.host().as_ref() == Some(host))
            || match *host {
                Host::Domain(name) => name == "localhost",
                Host::Ipv4(ip) => is_listening(ip.into()),
                Host::Ipv6(ip) => is_listening(ip.into()),
            }
    }
}

pub(super) async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let mut response = match app.address.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => error.into_response(),
    };
    let headers = response.headers_mut();
    headers.extend(SECURITY_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    if app.desk.is_shared() {
        // So that the app can speak of invitations before it is paired.
        headers.insert("sayso-desk", HeaderValue::from_static("shared"));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

pub(super) async fn require_device(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response, Error> {
    let token = token(request.headers()).ok_or(Error::NotPaired)?.to_owned();
    let device = app.desk.authenticate(&token).await?;
    let mut caller = app.desk.caller(device.clone()).await?;
    if let Some(space) = text(request.headers(), SPACE).filter(|_| app.desk.is_shared()) {
        caller.space = space.trim().to_ascii_lowercase();
        app.desk.require(&caller, Role::Viewer, &caller.space).await?;
    }
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str).to_owned();
    super::rights::check(&app.desk, &caller, &request.method().clone(), &route).await?;
    request = super::passkeys::confirm(&app, &mut caller, request).await?;
    request.extensions_mut().insert(caller);
    request.extensions_mut().insert(device);
    request.extensions_mut().insert(Token(token));
    Ok(next.run(request).await)
}

/// Never a cookie, which a browser would also send to the agent's dev server on another port.
/// A browser cannot set headers on a WebSocket, so there it is a subprotocol.
pub(super) fn token(headers: &HeaderMap) -> Option<&str> {
    let bearer = text(headers, header::AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .and_then(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer").then_some(token.trim()));
    bearer.or_else(|| {
        text(headers, header::SEC_WEBSOCKET_PROTOCOL)?
            .split(',')
            .find_map(|offer| offer.trim().strip_prefix("bearer."))
    })
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn parse_origin(text: &str, schemes: &[&str]) -> Result<Url, Error> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| schemes.contains(&url.scheme()) && url.as_str() == format!("{}/", origin(url)));
    url.ok_or_else(|| {
        Error::Invalid(format!("the public address `{text}` should look like https://name.example.com"))
    })
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}
