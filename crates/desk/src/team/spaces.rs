//! What admins do to a space.

use std::collections::HashSet;

use sayso_engine::mcp::server_key;
use sayso_engine::policy::STARTER;
use sayso_protocol::team::{Assigned, SpaceSettings};

use super::Caller;
use super::views::{EnrolledGate, Me, Member, OwnSpace, Role, SpaceDetail};
use crate::gossip::Gossip;
use crate::{Desk, Error};

const MAX_NAME: usize = 40;
const MAX_ASSIGNED: usize = 500;

impl Desk {
    pub(crate) async fn me(&self, caller: &Caller) -> Result<Me, Error> {
        let mut spaces = Vec::new();
        for (name, role) in caller.roles.iter().filter(|_| self.is_shared()) {
            spaces.push(OwnSpace { name: name.clone(), role: *role, admins: self.store.admins(name).await? });
        }
        Ok(Me { member: caller.device.member.clone(), spaces })
    }

    /// Returns the space's name as it is kept, and whether it is new. Whoever makes it is its admin.
    pub(crate) async fn add_space(&self, name: &str, by: Option<&Caller>) -> Result<(String, bool), Error> {
        let name = name.trim().to_ascii_lowercase();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.');
        if name.is_empty() || name.len() > MAX_NAME || !name.chars().all(is_plain) {
            return Err(Error::Invalid(format!(
                "Name a space with 1 to {MAX_NAME} of a-z, 0-9, `-`, `_` and `.`."
            )));
        }
        let device = by.map(|caller| caller.device.id.as_str());
        let is_new = self.store.insert_space(&name, STARTER, device).await?;
        if let Some(caller) = by.filter(|_| is_new) {
            self.give_role(&name, caller.name(), Some(Role::Admin), device).await?;
        }
        Ok((name, is_new))
    }

    pub(crate) async fn space(&self, name: &str) -> Result<SpaceDetail, Error> {
        self.reload_directory().await?;
        let space = self
            .directory()
            .and_then(|directory| directory.space(name).cloned())
            .ok_or(Error::NotFound("space"))?;
        let linked = self.gates.linked(|origin| origin.home == name);
        let gates = self.store.gates(name).await?.into_iter();
        Ok(SpaceDetail {
            members: self.store.members(name).await?,
            gates: gates
                .map(|origin| EnrolledGate { is_linked: linked.contains(&origin.gate), origin })
                .collect(),
            name: space.name,
            settings: space.settings,
            assigned: space.assigned,
        })
    }

    pub(crate) async fn set_settings(&self, caller: &Caller, settings: SpaceSettings) -> Result<(), Error> {
        self.guard_settings(caller, settings).await?;
        self.store.set_settings(&caller.space, settings, &caller.device.id).await?;
        self.spread(Gossip::Directory).await;
        Ok(())
    }

    pub(crate) async fn assign(&self, caller: &Caller, mut assigned: Assigned) -> Result<(), Error> {
        for names in [&mut assigned.projects, &mut assigned.servers] {
            // A name fits in any letter case, and a folder only in its own.
            let tidy =
                |name: &str| if name.starts_with('/') { name.to_owned() } else { name.to_ascii_lowercase() };
            *names = names.iter().map(|name| tidy(name.trim().trim_end_matches('/'))).collect();
            names.sort();
            names.dedup();
            let is_bad = |name: &String| {
                name.is_empty()
                    || name.len() > 1000
                    || name.contains(char::is_control)
                    || (name.contains('/') && !name.starts_with('/'))
            };
            if names.len() > MAX_ASSIGNED || names.iter().any(is_bad) {
                return Err(Error::Invalid(format!(
                    "Give up to {MAX_ASSIGNED} of each: a server's name, a project folder's name, or a folder's absolute path."
                )));
            }
        }
        // It moves calls between spaces, and any of them may be the tighter one.
        self.guard_looser(caller, |_| true).await?;
        let directory = self.directory().unwrap_or_default();
        let others = directory.spaces.iter().filter(|space| space.name != caller.space);
        let taken: HashSet<String> =
            others.flat_map(|space| &space.assigned.servers).map(|name| server_key(name)).collect();
        if let Some(name) = assigned.servers.iter().find(|name| taken.contains(&server_key(name))) {
            return Err(Error::Conflict(format!("The server `{name}` is assigned to another space.")));
        }
        self.store.assign(&caller.space, assigned, &caller.device.id).await?;
        self.spread(Gossip::Directory).await;
        Ok(())
    }

    /// With no role, removes the member.
    pub(crate) async fn change_member(
        &self,
        caller: &Caller,
        name: &str,
        role: Option<Role>,
    ) -> Result<(), Error> {
        let members = self.store.members(&caller.space).await?;
        let is_named = |member: &&Member| sayso_engine::policy::is_same_name(&member.name, name);
        let member = members.iter().find(is_named).ok_or(Error::NotFound("member"))?;
        if role > Some(member.role) {
            self.guard_looser(caller, |space| space == caller.space).await?;
        }
        self.give_role(&caller.space, &member.name, role, Some(&caller.device.id)).await
    }

    pub(crate) async fn remove_gate(&self, caller: &Caller, gate: &str) -> Result<(), Error> {
        let gates = self.store.gates(&caller.space).await?;
        let origin = gates.iter().find(|origin| origin.gate == gate).ok_or(Error::NotFound("gate"))?;
        self.store.remove_gate(origin, &caller.device.id).await?;
        self.spread(Gossip::Directory).await;
        self.withdraw_all_but(gate, &[]).await
    }
}
