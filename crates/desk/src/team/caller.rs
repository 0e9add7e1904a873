//! Who is calling, and what they may see and decide. The API, the WebSocket and notifications all ask here.

use std::collections::BTreeMap;

use sayso_engine::policy::is_same_name;
use sayso_protocol::team::FIRST_SPACE;

use super::views::{Barred, Role};
use crate::requests::masked_card;
use crate::views::{Device, LiveEvent, Request, State};
use crate::{Audience, Desk, Error};

/// No space's name can begin with this.
const PRIVATE: char = '@';

pub(crate) fn is_private(space: &str) -> bool {
    space.starts_with(PRIVATE)
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub device: Device,
    /// By space.
    pub roles: BTreeMap<String, Role>,
    /// The space that the call is about, where it is about one.
    pub space: String,
    /// Whether a passkey has confirmed this very call.
    pub is_confirmed: bool,
}

impl Caller {
    /// Empty on a desk that serves one person.
    pub fn name(&self) -> &str {
        self.device.member.as_deref().unwrap_or_default()
    }

    /// Holds the member's practice requests. It is no space of the desk's, and nobody else has a role in it.
    pub(crate) fn private_space(&self) -> String {
        self.device.member.as_ref().map_or_else(|| FIRST_SPACE.into(), |member| format!("{PRIVATE}{member}"))
    }

    fn role_in(&self, space: &str) -> Option<Role> {
        match space.strip_prefix(PRIVATE) {
            Some(member) => (member == self.name()).then_some(Role::Approver),
            None => self.roles.get(space).copied(),
        }
    }

    pub fn sees(&self, space: &str) -> bool {
        self.role_in(space).is_some()
    }

    pub fn has(&self, role: Role, space: &str) -> bool {
        self.role_in(space).is_some_and(|own| own >= role)
    }

    pub fn barred(&self, request: &Request) -> Option<Barred> {
        let (card, name) = (&request.ask.card, self.name());
        let owner = request.origin.as_ref().map_or("", |origin| &origin.owner);
        if !self.has(Role::Approver, &card.space) {
            Some(Barred::Role)
        } else if request.approved_by.iter().any(|voter| is_same_name(voter, name)) {
            Some(Barred::AlreadyApproved)
        } else if card.terms.is_empty() || card.terms.iter().any(|terms| terms.admits(name, owner)) {
            None
        } else if card.terms.iter().any(|terms| terms.names(name)) {
            Some(Barred::OwnRequest)
        } else {
            Some(Barred::NotNamed)
        }
    }

    /// The request as this member may see it, if at all. It is whole only for those who may decide it.
    pub fn view(&self, mut request: Request) -> Option<Request> {
        let role = self.role_in(&request.ask.card.space)?;
        if request.standing.state == State::Pending {
            request.barred = self.barred(&request);
            if role < Role::Admin {
                (request.ask.card.offers.project, request.ask.card.offers.everywhere) = (None, None);
            }
            if role < Role::Approver {
                request.ask.card = serde_json::from_value(masked_card(&request.ask.card).ok()?).ok()?;
                (request.preview, request.siblings) = (None, Vec::new());
            }
        }
        if is_private(&request.ask.card.space) {
            request.ask.card.space.clone_from(&self.space);
        }
        Some(request)
    }
}

impl Desk {
    /// Roles are read afresh, so a change holds for the very next call at any desk.
    pub(crate) async fn caller(&self, device: Device) -> Result<Caller, Error> {
        let roles = match (&self.team, &device.member) {
            (None, None) => BTreeMap::from([(FIRST_SPACE.to_owned(), Role::Admin)]),
            (Some(_), Some(member)) => self.store.roles(member).await?,
            // A database can be used both ways, and the devices of one way count for nothing in the other.
            _ => BTreeMap::new(),
        };
        let usual = roles.keys().min_by_key(|space| *space != FIRST_SPACE).ok_or(Error::NotPaired)?.clone();
        Ok(Caller { device, roles, space: usual, is_confirmed: false })
    }

    pub(crate) async fn caller_on(&self, device: &str) -> Result<Caller, Error> {
        self.caller(self.store.device_with_id(device).await?.ok_or(Error::NotPaired)?).await
    }

    /// The error says whom to ask.
    pub(crate) async fn require(&self, caller: &Caller, role: Role, space: &str) -> Result<(), Error> {
        if caller.has(role, space) {
            Ok(())
        } else if caller.sees(space) {
            Err(Error::Lacks { role, admins: self.store.admins(space).await? })
        } else {
            Err(Error::NotFound("space"))
        }
    }

    /// Oldest first.
    pub(crate) fn pending_ids_for(&self, caller: &Caller) -> Vec<String> {
        self.pending_ids(|request| caller.sees(&request.ask.card.space))
    }

    pub(crate) fn pending_for(&self, caller: &Caller, id: &str) -> Option<Request> {
        caller.view(self.pending_request(id)?)
    }

    pub(crate) fn event_for(
        &self,
        caller: &Caller,
        audience: &Audience,
        event: &LiveEvent,
    ) -> Option<LiveEvent> {
        match (audience, event) {
            (Audience::Space(space), _) if !caller.sees(space) => None,
            (Audience::Owner(owner), _) if !is_same_name(owner, caller.name()) => None,
            (_, LiveEvent::Request { request }) => {
                Some(LiveEvent::Request { request: Box::new(caller.view(Request::clone(request))?) })
            }
            (Audience::Space(space), LiveEvent::Preview { .. } | LiveEvent::Siblings { .. }) => {
                caller.has(Role::Approver, space).then(|| event.clone())
            }
            (_, LiveEvent::Policy { .. }) => Some(LiveEvent::Policy { policy: self.policy_for(caller) }),
            _ => Some(event.clone()),
        }
    }
}
