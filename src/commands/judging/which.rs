//! The policy that a command acts on: this machine's file, or on a member's terminal that of a space.

use anyhow::{Context, ensure};
use clap::Args;
use sayso_desk::policy::views::{PolicyVersion, WrittenPolicy};
use sayso_desk::team::views::SpaceDetail;
use sayso_engine::policy::Document;
use sayso_engine::policy::edit::Change;
use sayso_protocol::paths::Paths;
use sayso_protocol::team::Space;

use crate::client::{self, Client};
use crate::enrolment::note_own_file;
use crate::terminal::visible;

#[derive(Args, Clone, Copy, Default)]
pub struct Which {
    /// On a member's terminal: act on this machine's own file, and not on the space's policy
    #[arg(long, global = true)]
    local: bool,
}

pub struct SpacePolicy(Client);

impl Which {
    /// `None` for the file. On a machine that has joined, it says which of the two it is.
    pub fn space(self, paths: &Paths) -> anyhow::Result<Option<SpacePolicy>> {
        if self.local || !paths.has_joined_as_member() {
            ensure!(client::space().is_none(), "--space takes a member's terminal, and no --local.");
            note_own_file(paths);
            return Ok(None);
        }
        let client = Client::connect(paths)?;
        let SpaceDetail { name, .. } = client.get("space")?;
        eprintln!("sayso: This is about the policy of the space {}, on all of its machines.", visible(&name));
        Ok(Some(SpacePolicy(client)))
    }
}

/// The space that `--space` names, as a gate would have it.
pub fn named_space(paths: &Paths) -> anyhow::Result<Option<Space>> {
    if client::space().is_none() {
        return Ok(None);
    }
    ensure!(paths.has_joined_as_member(), "--space takes a member's terminal.");
    let client = Client::connect(paths)?;
    let SpaceDetail { name, settings, assigned, .. } = client.get("space")?;
    let WrittenPolicy { text, .. } = client.get("policy")?;
    let latest: Vec<PolicyVersion> = client.get("policy/versions?limit=1")?;
    let version = latest.first().context("the space has no policy")?.number;
    Ok(Some(Space { name, policy: text, version, settings, assigned }))
}

impl SpacePolicy {
    pub fn document(&self) -> anyhow::Result<Document> {
        let WrittenPolicy { text, .. } = self.0.get("policy")?;
        Document::parse(&text)
            .ok()
            .context("cannot read the space's policy; this Sayso may be older than the desk")
    }

    pub fn change(&self, change: &Change) -> anyhow::Result<()> {
        self.0.post::<serde::de::IgnoredAny>("policy", change).map(drop)
    }
}
