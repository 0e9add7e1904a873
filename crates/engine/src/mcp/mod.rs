//! What the call of an MCP tool does, going by a person's review of the tool and by the SQL in its arguments.

mod names;
mod sql;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) use self::names::{Spellings, plain_pattern};
pub use self::names::{server_key, tool_key};
use crate::{Action, Analysis, Call, Decider, Effect, Mode, Outcome, Reason, Verdict};

/// What a person says that a tool is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Read,
    /// It runs the SQL that it is given, so a call is a read if all of that SQL is.
    Sql,
    Routine,
    /// The same as a tool that nobody has reviewed.
    Sensitive,
    Critical,
}

impl Mark {
    pub const ALL: [Self; 5] = [Self::Read, Self::Sql, Self::Routine, Self::Sensitive, Self::Critical];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Sql => "sql",
            Self::Routine => "routine",
            Self::Sensitive => "sensitive",
            Self::Critical => "critical",
        }
    }

    /// What to offer a person, going by the names and by the server's own claims. It decides nothing.
    pub fn suggested(server: &str, tool: &str, parameters: &[&str], claims_read_only: bool) -> Option<Self> {
        let takes_sql = parameters.iter().any(|key| sql::is_meant_for_sql(server, tool, key));
        takes_sql.then_some(Self::Sql).or(claims_read_only.then_some(Self::Read))
    }
}

impl FromStr for Mark {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Ok(Self::ALL[crate::policy::position("mark", word, &Self::ALL.map(Self::name))?])
    }
}

/// Adds to `analysis` that the tool now has `definition`, which is not the one that was trusted.
pub fn note_change(analysis: &mut Analysis, definition: &str) {
    analysis.effects.insert(0, effect(Reason::ToolChanged, Some(definition)));
}

/// Takes the tool's `mark` and the SQL in its arguments into account.
pub(crate) fn refine(analysis: &mut Analysis, call: &Call, mark: Option<Mark>, mode: Mode) {
    let Action::Mcp { server, tool } = &call.action else { return };
    let effects = &mut analysis.effects;
    // Nothing about this tool was trusted: a new one would pass just as well.
    if mark.is_none() && mode == Mode::Open {
        effects.retain(|effect| effect.reason != Reason::ToolChanged);
    }
    let sql = sql::read(server, tool, &call.input, mark == Some(Mark::Sql));
    let is_changed = effects.iter().any(|effect| effect.reason == Reason::ToolChanged);
    let known = match mark {
        Some(Mark::Critical) => Some(Reason::CriticalTool),
        _ if is_changed => None,
        Some(Mark::Read) => Some(Reason::ReadRemote),
        Some(Mark::Sql) if sql.is_found => Some(Reason::ReadRemote),
        Some(Mark::Routine) => Some(Reason::RoutineTool),
        Some(Mark::Sql | Mark::Sensitive) | None => None,
    };
    if let Some(reason) = known {
        // These two are guesses from the tool's name.
        effects.retain(|effect| !matches!(effect.reason, Reason::UnknownTool | Reason::ChangeRemote));
        effects.insert(0, effect(reason, Some(&call.tool)));
    }
    if mark.is_some() && is_changed {
        effects.retain(|effect| effect.reason != Reason::UnknownTool);
    }
    effects.extend(sql.reasons.into_iter().map(|reason| effect(reason, None)));
}

/// No mode, allow rule or grant clears a tool that has changed. An ask or deny rule keeps its say.
pub(crate) fn stop_if_changed(verdict: Verdict) -> Verdict {
    if !verdict.effects.iter().any(|judged| judged.effect.reason == Reason::ToolChanged) {
        return verdict;
    }
    verdict.revised(|judged, _| {
        let is_open_to_trust = judged.outcome == Outcome::Allow || matches!(judged.by, Decider::Mode { .. });
        let is_the_tool = matches!(judged.effect.reason, Reason::ToolChanged | Reason::UnknownTool);
        (is_open_to_trust && is_the_tool).then_some((Outcome::Ask, Decider::Sayso))
    })
}

fn effect(reason: Reason, target: Option<&str>) -> Effect {
    Effect { reason, target: target.map(str::to_owned), span: None, part: None }
}
