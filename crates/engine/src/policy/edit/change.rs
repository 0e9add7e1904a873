//! One change to a policy. It names what it replaces, so it applies to any text in which that still stands.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{add_rule, remove_rule, remove_server, replace_rule, set_mode};
use crate::Mode;
use crate::mcp::server_key;
use crate::policy::{Document, Problem, Rule};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
#[schema(as = PolicyChange)]
pub enum Change {
    /// Does nothing if the policy has this rule already.
    Add {
        rule: Box<Rule>,
    },
    Replace {
        old: Box<Rule>,
        rule: Box<Rule>,
    },
    Remove {
        old: Box<Rule>,
    },
    /// `old` is the mode as written, and absent if none is.
    Mode {
        old: Option<Mode>,
        mode: Mode,
    },
    /// Without `mode`, the server follows the policy's.
    ServerMode {
        server: String,
        old: Option<Mode>,
        mode: Option<Mode>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("What this replaces has been changed or removed meanwhile. Nothing was saved.")]
    Conflict,
    #[error(transparent)]
    Problem(#[from] Problem),
}

impl Change {
    /// `text` with this change made. If the change has been made already, that is `text` itself.
    pub fn apply(&self, text: &str) -> Result<String, Refusal> {
        let Document { mode: written, servers, rules, .. } = Document::parse(text)?;
        let place = |rule: &Rule| rules.iter().position(|known| known == rule);
        let of_server = |server: &str| {
            servers.iter().find(|(name, _)| server_key(name) == server_key(server)).map(|(_, own)| own.mode)
        };
        let edited = match self {
            Self::Add { rule } if place(rule).is_some() => Ok(text.to_owned()),
            Self::Add { rule } => add_rule(text, rule),
            Self::Replace { old, rule } => match place(old) {
                Some(index) => replace_rule(text, index, rule),
                None => Ok(place(rule).map(|_| text.to_owned()).ok_or(Refusal::Conflict)?),
            },
            // The rule may live on in another form, which the person has not seen.
            Self::Remove { old } => remove_rule(text, place(old).ok_or(Refusal::Conflict)?),
            Self::Mode { mode, .. } if written == Some(*mode) => Ok(text.to_owned()),
            Self::Mode { old, mode } if written == *old => set_mode(text, None, *mode),
            Self::ServerMode { server, mode, .. } if of_server(server) == *mode => Ok(text.to_owned()),
            Self::ServerMode { server, old, mode } if of_server(server) == *old => match mode {
                Some(mode) => set_mode(text, Some(server), *mode),
                None => remove_server(text, server),
            },
            Self::Mode { .. } | Self::ServerMode { .. } => return Err(Refusal::Conflict),
        };
        Ok(edited?)
    }
}
