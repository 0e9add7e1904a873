//! Where the desk is reached, and so which hosts and pages may call it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Mutex;

use axum::http::{HeaderMap, HeaderValue, header};
use url::{Host, Url};

use super::access::text;
use crate::notify::views::PublicAddress;
use crate::views::PairingCode;
use crate::{Error, lock};

/// Where the desk is reached.
#[derive(Debug)]
pub struct Address {
    listen: SocketAddr,
    /// From the settings.
    public: Option<Url>,
    /// From `sayso pair`. Links prefer it.
    opened: Mutex<Option<PublicAddress>>,
}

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

    /// Of the calling page, or else the desk's own. [`Self::check`] has refused any other.
    pub(super) fn page_origin(&self, headers: &HeaderMap) -> String {
        text(headers, header::ORIGIN).map_or_else(|| self.url(), str::to_owned)
    }

    pub(super) fn check(&self, headers: &HeaderMap) -> Result<(), Error> {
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
