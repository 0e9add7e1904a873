//! A change to a space in words, for the terminal and for exports.

use std::fmt;

use super::views::{Change, Role};

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Viewer => "viewer",
            Self::Approver => "approver",
            Self::Admin => "admin",
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let on = |is_on: bool| if is_on { "on" } else { "off" };
        match self {
            Self::Created => write!(out, "The space was made"),
            Self::Imported { calls } => write!(out, "{calls} calls were imported"),
            Self::Policy { version } => write!(out, "The policy became version {version}"),
            Self::Settings { settings } => write!(
                out,
                "Settings: approvals {}, floor {}, passkey for critical approvals {}, for a looser policy {}",
                on(settings.approvals),
                settings.floor.name(),
                on(settings.passkey_for_critical),
                on(settings.passkey_for_looser_policy)
            ),
            Self::Assigned { assigned } => {
                write!(
                    out,
                    "Assigned: projects [{}], servers [{}]",
                    assigned.projects.join(", "),
                    assigned.servers.join(", ")
                )
            }
            Self::Invited { name, role } => {
                write!(out, "{name} was invited as {}", role.map_or("gate", Role::name))
            }
            Self::Role { name, role } => write!(out, "{name} became {}", role.name()),
            Self::MemberRemoved { name } => write!(out, "{name} was removed"),
            Self::GateJoined { name, owner } => write!(out, "The gate {name} of {owner} joined"),
            Self::GateRemoved { name } => write!(out, "The gate {name} was removed"),
            Self::DevicePaired { member, name } => write!(out, "{member} paired {name}"),
            Self::PasskeyAdded { member, name } => write!(out, "{member} added the passkey {name}"),
            Self::PasskeyRemoved { member, name } => write!(out, "{member}'s passkey {name} was removed"),
            Self::DeviceRevoked { member, name } => write!(out, "{member}'s device {name} was revoked"),
        }
    }
}
