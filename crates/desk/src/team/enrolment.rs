//! Invites members and gates, and enrols them by a code.

use std::time::Duration;

use sayso_protocol::clock::Millis;
use sayso_protocol::ids;
use serde::{Deserialize, Serialize};

use super::Caller;
use super::views::{Change, Joined, NewInvitation, Origin, Role};
use crate::devices::{LONG_GROUPS, checked_name, new_token};
use crate::gossip::Gossip;
use crate::views::{DeviceKind, NewDevice};
use crate::{Desk, Error};

/// An invitation has to reach another person, so it lasts longer than a pairing code.
const LIFE: Duration = Duration::from_secs(24 * 60 * 60);

/// Whom a code enrols.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Invited {
    /// A device of a member. Their role is given when they are invited, so removing them voids the code.
    Member {
        name: String,
    },
    Gate {
        name: String,
        owner: String,
        space: String,
    },
}

impl Desk {
    /// For whoever has the database's address. It makes the space if that is missing, and gives a member a code too.
    pub async fn invite_by_operator(
        &self,
        space: &str,
        invitation: NewInvitation,
        may_demote: bool,
    ) -> Result<String, Error> {
        let known = self.store.member_like(checked_name(&invitation.name)?).await?;
        if let (Some(name), Some(role), false) = (&known, invitation.role, may_demote) {
            self.refuse_demotion(&space.trim().to_ascii_lowercase(), name, role).await?;
        }
        // Any admin can make a member of any free name, and keep that member's devices.
        if let (Some(name), Some(role), false) = (known, invitation.role, invitation.is_member)
            && !self.store.is_vouched_for(&name).await?
        {
            let roles = self.store.roles(&name).await?;
            if roles.get(&space.trim().to_ascii_lowercase()) == Some(&role) {
                return Ok(self.code(Some(&Invited::Member { name }), LONG_GROUPS, LIFE).await?.0);
            }
            let spaces = Vec::from_iter(roles.into_keys()).join(", ");
            return Err(Error::Conflict(format!(
                "An admin has made {name} a member already, in: {spaces}. Whoever has that member's devices \
                 would get this role. Add --existing if you mean them, or choose another name."
            )));
        }
        let space = self.add_space(space, None).await?.0;
        let invited = self.admit(&space, invitation, None).await?.0;
        Ok(self.code(Some(&invited), LONG_GROUPS, LIFE).await?.0)
    }

    /// A role is given with the invitation, before anyone has used the code.
    async fn refuse_demotion(&self, space: &str, member: &str, role: Role) -> Result<(), Error> {
        let held = match self.store.roles(member).await?.remove(space).filter(|held| *held > role) {
            None => return Ok(()),
            Some(Role::Admin) if self.store.admins(space).await?.len() == 1 => "the only admin",
            Some(Role::Admin) => "an admin",
            Some(_) => "an approver",
        };
        Err(Error::Conflict(format!(
            "{member} is {held} of the space {space}, and would lose that role at once. Add --demote if you mean \
             that. For a new code alone, invite them with the role that they have."
        )))
    }

    /// Gives no code for someone who is a member already: it would let this admin act as them in other spaces.
    pub(crate) async fn invite(
        &self,
        caller: &Caller,
        invitation: NewInvitation,
    ) -> Result<Option<(String, Millis)>, Error> {
        self.guard_looser(caller, |space| space == caller.space).await?;
        match self.admit(&caller.space, invitation, Some(caller)).await? {
            (invited, true) => self.code(Some(&invited), LONG_GROUPS, LIFE).await.map(Some),
            (_, false) => Ok(None),
        }
    }

    /// Also says whether they are new to this desk.
    async fn admit(
        &self,
        space: &str,
        NewInvitation { name, role, owner, is_member }: NewInvitation,
        by: Option<&Caller>,
    ) -> Result<(Invited, bool), Error> {
        let (name, device) = (checked_name(&name)?.to_owned(), by.map(|caller| caller.device.id.as_str()));
        let Some(role) = role else {
            let owner = checked_name(owner.as_deref().unwrap_or(&name))?.to_owned();
            self.store.note_change(space, device, &Change::Invited { name: name.clone(), role }).await?;
            return Ok((Invited::Gate { name, owner, space: space.into() }, true));
        };
        let known = self.store.member_like(&name).await?;
        if by.is_some() && known.is_some() != is_member {
            return Err(Error::Conflict(match known {
                Some(known) => {
                    format!("{known} is a member already. Say that you mean them, or choose another name.")
                }
                None => format!("No member is named {name}."),
            }));
        }
        let name = known.clone().unwrap_or(name);
        self.give_role(space, &name, Some(role), device).await?;
        Ok((Invited::Member { name }, known.is_none()))
    }

    /// With no role, takes the member out of the space. One who is then in none loses their devices and codes.
    pub(crate) async fn give_role(
        &self,
        space: &str,
        member: &str,
        role: Option<Role>,
        by: Option<&str>,
    ) -> Result<(), Error> {
        for device in self.store.set_role(space, member, role, by).await? {
            self.spread(Gossip::Revoked(device)).await;
        }
        self.spread(Gossip::Directory).await;
        self.void_votes().await
    }

    /// Enrols a machine: as a gate, or as a member's terminal.
    pub(crate) async fn join(&self, NewDevice { code, name: host }: NewDevice) -> Result<Joined, Error> {
        let host = checked_name(&host)?;
        match self.spend(&code, |invited| invited.is_some()).await? {
            Some(Invited::Gate { name, owner, space }) => {
                let token = new_token()?;
                let origin = Origin { gate: ids::random(8)?, name: name.clone(), owner, home: space };
                self.store.insert_gate(&origin, &ids::digest(&token)?).await?;
                self.reload_directory().await?;
                Ok(Joined {
                    token,
                    name,
                    spaces: self.directory().map(|directory| directory.spaces_of(&origin)),
                })
            }
            Some(Invited::Member { name }) => {
                let token = self.enrol(host, DeviceKind::Terminal, Some(name.clone())).await?.token;
                Ok(Joined { token, name, spaces: None })
            }
            None => Err(Error::WrongCode),
        }
    }

    /// A gate's token is in a table of its own, so it opens no route but the link.
    pub(crate) async fn authenticate_gate(&self, token: &str) -> Result<Origin, Error> {
        self.store.gate(&ids::digest(&token)?).await?.filter(|_| self.is_shared()).ok_or(Error::NotPaired)
    }
}
