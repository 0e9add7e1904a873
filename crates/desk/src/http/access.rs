//! Who may call: the right Host, the right Origin, and a device's token. Loopback and proxy headers
//! earn no trust.

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;
use crate::Error;
use crate::team::views::Role;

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

/// The token that a request came with, for connections that have to check it again.
#[derive(Clone)]
pub(super) struct Token(pub String);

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

pub(super) fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
