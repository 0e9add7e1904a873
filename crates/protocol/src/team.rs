//! What a shared desk tells its gates, and what a machine keeps of its enrolment.

use std::path::Path;

use sayso_engine::Mode;
use sayso_engine::mcp::server_key;
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use crate::hosts::is_loopback;

/// The space of one person's desk, and the first of a team's.
pub const FIRST_SPACE: &str = "default";
/// The WebSocket subprotocol of the link. Choose another when a message changes in a way that the other end cannot skip.
pub const LINK_PROTOCOL: &str = "sayso-link-1";
/// Room for the largest call with its preview.
pub const MAX_LINK_MESSAGE: usize = 64 << 20;

pub fn first_space() -> String {
    FIRST_SPACE.into()
}

/// The spaces that one gate's calls can fall in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spaces {
    /// Takes every call that is assigned to no other.
    pub home: String,
    pub all: Vec<Space>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Space {
    pub name: String,
    /// The policy's text, and the number of its version.
    pub policy: String,
    pub version: i64,
    pub settings: SpaceSettings,
    pub assigned: Assigned,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SpaceSettings {
    /// While this is off, the space's calls are left to the agents' own prompts.
    pub approvals: bool,
    /// The loosest mode that a session can be given.
    pub floor: Mode,
    pub passkey_for_critical: bool,
    pub passkey_for_looser_policy: bool,
}

impl Default for SpaceSettings {
    fn default() -> Self {
        Self {
            approvals: true,
            floor: Mode::Normal,
            passkey_for_critical: false,
            passkey_for_looser_policy: false,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Assigned {
    /// Each is the name of a project's folder, or an absolute folder with every project under it.
    pub projects: Vec<String>,
    pub servers: Vec<String>,
}

impl Assigned {
    pub fn is_empty(&self) -> bool {
        self.projects.is_empty() && self.servers.is_empty()
    }

    /// How closely `project` is named: a longer folder beats a shorter one, and any beats a bare name.
    fn fit(&self, project: &Path) -> Option<usize> {
        let fits = |named: &String| match named.starts_with('/') {
            true => project.starts_with(named).then(|| Path::new(named).components().count()),
            false => project.file_name().is_some_and(|name| name.eq_ignore_ascii_case(named)).then_some(0),
        };
        self.projects.iter().filter_map(fits).max()
    }
}

impl Spaces {
    /// The place in `all` of the space that a call falls in: its server's, else its project's, else the gate's own.
    pub fn place_of(&self, server: Option<&str>, project: Option<&Path>) -> Option<usize> {
        let server = server.map(server_key);
        let has_server = |space: &Space| {
            server
                .as_ref()
                .is_some_and(|own| space.assigned.servers.iter().any(|name| server_key(name) == *own))
        };
        let by_project = || {
            let fits = self
                .all
                .iter()
                .enumerate()
                .filter_map(|(place, space)| Some((space.assigned.fit(project?)?, place)));
            fits.max().map(|(_, place)| place)
        };
        (self.all.iter().position(has_server))
            .or_else(by_project)
            .or_else(|| self.all.iter().position(|space| space.name == self.home))
    }
}

/// A credential for a shared desk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enrolment {
    pub url: String,
    pub token: String,
    /// The one that a gate was invited to. Empty for a member.
    #[serde(default)]
    pub space: String,
    /// Of the gate or the member.
    pub name: String,
}

/// The origin of a shared desk. The error is for the person.
pub fn desk_origin(text: &str) -> Result<String, String> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let origin = url.as_ref().map(|url| url.origin().ascii_serialization());
    let (url, origin) = (url.zip(origin).filter(|(url, origin)| url.as_str() == format!("{origin}/")))
        .ok_or_else(|| {
            format!("`{text}` is not a desk's address; write it like https://sayso.example.com")
        })?;

    if url.scheme() == "http" && !url.host_str().is_some_and(is_loopback) {
        return Err(format!(
            "{origin} is plain HTTP, which others could read and change; use the desk's https address"
        ));
    }
    Ok(origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_falls_in_its_servers_space_then_its_projects_then_the_gates() {
        let space = |name: &str, projects: &[&str], servers: &[&str]| Space {
            name: name.into(),
            policy: String::new(),
            version: 1,
            settings: SpaceSettings::default(),
            assigned: Assigned {
                projects: projects.iter().map(|name| (*name).into()).collect(),
                servers: servers.iter().map(|name| (*name).into()).collect(),
            },
        };
        let all = vec![
            space("pay", &["Payments", "/srv/ops/billing"], &["crm", "pay.db"]),
            space("home", &[], &[]),
            space("ops", &["/srv/ops"], &[]),
        ];
        let spaces = Spaces { home: "home".into(), all };
        let cases = [
            (None, "/home/a/payments", "pay"),
            (None, "/home/a/payments-old", "home"),
            (None, "/srv/ops/payments", "ops"),
            (None, "/srv/ops/billing/api", "pay"),
            (Some("CRM"), "/srv/ops/x", "pay"),
            (Some("pay_db"), "/srv/ops/x", "pay"),
            (Some("mail"), "/srv/ops/x", "ops"),
        ];
        for (server, project, wanted) in cases {
            assert_eq!(
                spaces.all[spaces.place_of(server, Some(Path::new(project))).unwrap()].name,
                wanted,
                "{project}"
            );
        }
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        for good in
            ["https://sayso.example.com/", "http://127.0.0.1:9", "http://localhost:9", "http://[::1]:9"]
        {
            assert_eq!(desk_origin(good).unwrap(), good.trim_end_matches('/'));
        }
        for bad in [
            "http://10.0.0.5",
            "http://localhost.example.com",
            "https://a.example/path",
            "https://me@a.example",
            "a.example",
        ] {
            assert!(desk_origin(bad).is_err(), "{bad}");
        }
    }
}
