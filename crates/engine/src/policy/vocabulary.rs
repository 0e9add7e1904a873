//! The fixed words of a policy file, and what to say when one is misspelt.

use std::str::FromStr;

use crate::{Action, EffectKind, Mode, Outcome, Reason, Risk};

pub const MODES: [Mode; 4] = [Mode::Strict, Mode::Safe, Mode::Normal, Mode::Open];
pub const OUTCOMES: [Outcome; 3] = [Outcome::Allow, Outcome::Ask, Outcome::Deny];
pub const RISKS: [Risk; 4] = [Risk::Read, Risk::Routine, Risk::Sensitive, Risk::Critical];
pub const TOOL_TYPES: [&str; 8] =
    ["shell", "read", "write", "fetch", "web-search", "mcp", "bookkeeping", "other"];

const KINDS: [(&str, EffectKind); 11] = [
    ("read", EffectKind::Read),
    ("write", EffectKind::Write),
    ("delete", EffectKind::Delete),
    ("run", EffectKind::Run),
    ("git", EffectKind::Git),
    ("install", EffectKind::Install),
    ("network", EffectKind::Network),
    ("remote", EffectKind::Remote),
    ("secret", EffectKind::Secret),
    ("system", EffectKind::System),
    ("unknown", EffectKind::Unknown),
];

pub fn tool_type(action: &Action) -> &'static str {
    match action {
        Action::Shell { .. } => "shell",
        Action::Read { .. } | Action::List { .. } | Action::Search { .. } => "read",
        Action::Write { .. } | Action::Edit { .. } | Action::Patch { .. } => "write",
        Action::Several { actions, .. } => actions.first().map_or("other", tool_type),
        Action::Fetch { .. } => "fetch",
        Action::WebSearch { .. } => "web-search",
        Action::Mcp { .. } => "mcp",
        Action::Bookkeeping | Action::Question => "bookkeeping",
        Action::Other => "other",
    }
}

pub fn effect_words() -> Vec<&'static str> {
    KINDS.iter().map(|(word, _)| *word).chain(Reason::ALL.iter().map(|reason| reason.code())).collect()
}

pub fn kind(word: &str) -> Option<EffectKind> {
    KINDS.iter().find(|(name, _)| *name == word).map(|(_, kind)| *kind)
}

/// Whether a person would count `reason` under `kind`, though it is filed under another.
pub fn is_also(reason: Reason, kind: EffectKind) -> bool {
    match kind {
        EffectKind::Read => reason == Reason::ReadSecret,
        EffectKind::Write => reason == Reason::WriteSecret,
        EffectKind::Git => matches!(reason, Reason::PushBranch | Reason::PushDefault | Reason::ForcePush),
        EffectKind::Network => {
            reason.kind() == EffectKind::Remote
                || matches!(reason, Reason::ReadRemote | Reason::WebSearch | Reason::RunDownloaded)
        }
        _ => false,
    }
}

/// The index of `word` among `known`, whatever its case and with `-` and `_` alike.
pub fn position(what: &str, word: &str, known: &[&str]) -> Result<usize, String> {
    let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    let found = known.iter().position(|known| known.bytes().map(fold).eq(word.bytes().map(fold)));
    found.ok_or_else(|| format!("unknown {what} `{word}`; {}", mend(word, known)))
}

fn mend(word: &str, known: &[&str]) -> String {
    let word: String = word.to_lowercase().chars().take(40).collect();
    let scored = known.iter().map(|known| (strsim::jaro_winkler(&word, known), known));
    match scored.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((likeness, nearest)) if likeness > 0.8 => format!("did you mean `{nearest}`?"),
        _ => format!("write one of `{}`", known.join("`, `")),
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Ok(MODES[position("mode", word, &MODES.map(Self::name))?])
    }
}

impl FromStr for Outcome {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Ok(OUTCOMES[position("outcome", word, &OUTCOMES.map(Self::name))?])
    }
}

impl FromStr for Risk {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Ok(RISKS[position("risk", word, &RISKS.map(Self::name))?])
    }
}
