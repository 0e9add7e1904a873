//! Addresses.

use url::{Host, Url};

use super::Walk;

use super::word::{CLASS, NAME, ONE, Word, is_mark};
use crate::Reason;

/// No server on the internet is asked for these.
const PRIVATE_DOMAINS: &str = "*.localhost *.local *.internal *.svc";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Address {
    Sayso,
    Loopback,
    Elsewhere,
}

impl Walk<'_> {
    pub(super) fn address(&self, text: &str) -> Address {
        // Unquoted, `[::1]` and `?` are patterns that match nothing.
        let text = &text.replace(CLASS, "[").replace(ONE, "?");
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // Clients disagree on a backslash, and curl expands braces.
        let is_plain = !authority.contains(|letter| is_mark(letter) || "\\{ ".contains(letter))
            && authority.matches('@').count() < 2;
        let host = authority.rsplit('@').next().unwrap_or_default();
        let Ok(url) = Url::parse(&format!("http://{host}")) else { return Address::Elsewhere };
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => {
                name.trim_end_matches('.') == "localhost" || name.ends_with(".localhost")
            }
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback() || address.is_unspecified(),
            None => false,
        };
        if is_loopback && url.port_or_known_default() == self.around.sayso_port {
            Address::Sayso
        } else if is_loopback
            && is_plain
            && !crate::wildcard::listed("gopher* dict telnet", &scheme.to_lowercase())
        {
            Address::Loopback
        } else {
            Address::Elsewhere
        }
    }

    pub(super) fn names_sayso_address(&self, text: &str) -> bool {
        self.around.sayso_port.is_some() && text.contains(':') && self.address(text) == Address::Sayso
    }

    pub(super) fn fetch(&mut self, url: &Word) {
        if url.text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) {
            let path =
                Url::parse(&url.text).ok().filter(|_| !url.is_open()).and_then(|url| url.to_file_path().ok());
            return self.read(&path.map_or_else(Word::unknown, |path| Word::path(&path)));
        }
        let reason = match self.address(&url.text) {
            Address::Sayso => Reason::TouchesSayso,
            Address::Loopback => Reason::FetchLoopback,
            Address::Elsewhere if url.is_open() && self.shell.has_found_sayso => Reason::TouchesSayso,
            Address::Elsewhere if carries_local_data(url) || has_local_host_name(url) => Reason::SendData,
            Address::Elsewhere => Reason::FetchUrl,
        };
        self.note_on(reason, &url.text);
    }

    /// A word that a client may take for a host.
    pub(super) fn look_up(&mut self, word: &Word) {
        if has_local_host_name(word) {
            self.note_on(Reason::SendData, &word.text);
        }
    }

    /// Judges bash's `/dev/tcp/host/port`, and says whether the word was one.
    pub(super) fn is_socket(&mut self, word: &Word, reason: Reason) -> bool {
        let Some(rest) = word.text.strip_prefix("/dev/tcp/").or_else(|| word.text.strip_prefix("/dev/udp/"))
        else {
            return false;
        };
        let address = rest.replacen('/', ":", 1);
        self.note_on(
            if self.names_sayso_address(&address) { Reason::TouchesSayso } else { reason },
            &address,
        );
        true
    }
}

/// As in `$(whoami).example.com`: looking the name up tells it to whoever serves the domain.
fn has_local_host_name(word: &Word) -> bool {
    if !word.origin.local {
        return false;
    }
    let address = word.text.split_once("://").map_or(word.text.as_str(), |(_, rest)| rest);
    let authority = address.split('/').next().and_then(|start| start.rsplit(['@', '=']).next());
    let host = authority.and_then(|authority| authority.split(':').next()).unwrap_or_default();
    let is_name = !host.starts_with('.')
        && host.chars().all(|letter| letter.is_alphanumeric() || is_mark(letter) || "-_.".contains(letter));
    let domain = host.rsplit_once(is_mark).map_or("", |(_, domain)| domain.trim_end_matches('.'));
    is_name
        && domain.matches('.').count() > 1
        && domain.ends_with(char::is_alphabetic)
        && !crate::wildcard::listed(PRIVATE_DOMAINS, domain)
}

/// Whether something from this machine is added to a word whose start is written out.
pub fn carries_local_data(word: &Word) -> bool {
    word.origin.local && !word.text.starts_with(is_mark) && word.text.contains(|c| is_mark(c) && c != NAME)
}
