//! Who may use the relay's endpoint. Being on this machine is not enough.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, Uri};
use sayso_protocol::hosts::is_loopback;
use sayso_protocol::ids;

const PATH: &str = "/mcp";

pub struct Guard {
    /// Digests are compared, so that the time it takes says nothing about the token.
    token_digest: String,
    is_local: bool,
}

impl Guard {
    pub fn new(token: &str, address: IpAddr) -> std::io::Result<Self> {
        Ok(Self { token_digest: ids::digest(&token)?, is_local: address.is_loopback() })
    }

    pub fn check(&self, request: &Parts) -> Result<(), (StatusCode, &'static str)> {
        let host = request.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let is_local_origin = |origin: &HeaderValue| {
            Uri::try_from(origin.as_bytes()).is_ok_and(|origin| origin.host().is_some_and(is_loopback))
        };
        if self.is_local && !host.is_some_and(|host| is_loopback(host.host())) {
            return Err((StatusCode::FORBIDDEN, "its Host is not this machine"));
        } else if !request.headers.get_all(ORIGIN).iter().all(is_local_origin) {
            return Err((StatusCode::FORBIDDEN, "its Origin is not this machine"));
        }
        let in_path = match request.uri.path().strip_prefix(PATH) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => rest.trim_matches('/'),
            _ => return Err((StatusCode::NOT_FOUND, "the endpoint is /mcp")),
        };
        let authorization =
            request.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let in_header = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = in_header.filter(|_| in_path.is_empty()).map_or(in_path, |(_, token)| token.trim());
        if ids::digest(&token).is_ok_and(|digest| digest == self.token_digest) {
            Ok(())
        } else {
            Err((StatusCode::UNAUTHORIZED, "it lacks the relay's token; send `Authorization: Bearer TOKEN`"))
        }
    }
}
