//! What the API takes and gives about spaces, members and gates.

use sayso_protocol::team::{Assigned, SpaceSettings, Spaces};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Ordered so that each can do all that the one before can.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Viewer,
    Approver,
    Admin,
}

/// The gate that a request comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Origin {
    /// Its id. That of the gate beside one person's desk is empty.
    pub gate: String,
    pub name: String,
    /// The name of the member whose agents it gates.
    pub owner: String,
    /// The space of the calls that are assigned to no other.
    pub home: String,
}

/// Why this member cannot approve a pending request. Only `role` also keeps them from denying it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Barred {
    Role,
    OwnRequest,
    /// The rule names other approvers.
    NotNamed,
    /// It waits for the others.
    AlreadyApproved,
}

/// Who is calling. A desk that serves one person has no member and no spaces.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Me {
    #[schema(required)]
    pub member: Option<String>,
    pub spaces: Vec<OwnSpace>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OwnSpace {
    pub name: String,
    pub role: Role,
    /// Whom to ask for more.
    pub admins: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SpaceDetail {
    pub name: String,
    pub settings: SpaceSettings,
    pub assigned: Assigned,
    pub members: Vec<Member>,
    pub gates: Vec<EnrolledGate>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: String,
    pub role: Role,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct EnrolledGate {
    #[serde(flatten)]
    pub origin: Origin,
    pub is_linked: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSpace {
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewInvitation {
    pub name: String,
    /// Absent for a gate.
    pub role: Option<Role>,
    /// For a gate: the member whose agents it gates. The gate's own name unless given.
    pub owner: Option<String>,
    /// Says that the member of this name in another space is the person meant. They get the role, and no code.
    #[serde(default)]
    pub is_member: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Invitation {
    /// Absent if the person was a member already: they have the role now, on the devices that they have.
    #[schema(required)]
    pub code: Option<crate::views::PairingCode>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Joined {
    /// Shown this once. The desk keeps only its hash.
    pub token: String,
    /// Of the gate or the member.
    pub name: String,
    /// For a gate: the policies that it starts with.
    #[schema(value_type = Option<Object>)]
    pub spaces: Option<Spaces>,
}

/// A change to a space, as the record has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[schema(as = SpaceChange)]
pub enum Change {
    Created,
    /// From one person's desk.
    Imported {
        calls: u64,
    },
    Policy {
        version: i64,
    },
    Settings {
        settings: SpaceSettings,
    },
    Assigned {
        assigned: Assigned,
    },
    /// A role is absent for a gate.
    Invited {
        name: String,
        role: Option<Role>,
    },
    Role {
        name: String,
        role: Role,
    },
    MemberRemoved {
        name: String,
    },
    GateJoined {
        name: String,
        owner: String,
    },
    GateRemoved {
        name: String,
    },
    DevicePaired {
        member: String,
        name: String,
    },
    PasskeyAdded {
        member: String,
        name: String,
    },
    PasskeyRemoved {
        member: String,
        name: String,
    },
    DeviceRevoked {
        member: String,
        name: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RecordedChange {
    pub at: i64,
    /// Both are absent for a change made with the database's address, or by whoever joined.
    #[schema(required)]
    pub member: Option<String>,
    #[schema(required)]
    pub device: Option<String>,
    pub change: Change,
}
