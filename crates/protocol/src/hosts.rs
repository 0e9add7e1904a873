//! Which host names stand for this machine.

use std::net::IpAddr;

/// For a host as a URL has it, so with an IPv6 address in brackets.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
