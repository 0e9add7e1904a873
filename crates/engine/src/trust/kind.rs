//! The kind of a step: what a grant names when it does not name a whole class of effects.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::effect::UNKNOWN;
use crate::{Action, Call, Effect, EffectKind, Part, Reason, Risk};

/// Their values are prose, which is no part of a step's verb or target.
const PROSE_FLAGS: [&str; 7] = ["--body", "-b", "--title", "-t", "--message", "-m", "--description"];
/// A post through an API has its text, and the comment that it answers, in fields of these names.
const FIELD_FLAGS: [&str; 4] = ["-f", "-F", "--field", "--raw-field"];
const PROSE_FIELDS: [&str; 3] = ["body=", "title=", "in_reply_to="];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Kind {
    /// What one program does on this machine, apart from changing files outside the project.
    Program { name: String },
    /// An MCP server's tool, or a tool of the agent's that Sayso does not know.
    Tool {
        #[schema(required)]
        server: Option<String>,
        name: String,
    },
    /// Reading or changing one file. This is the only kind that can be critical.
    File { path: String, changes: bool, critical: bool },
    /// Fetching from one site.
    Site { host: String },
    /// A change to something remote: this command, from this folder, whatever its prose says.
    Remote {
        command: String,
        #[schema(required)]
        target: Option<String>,
        folder: String,
        /// What else in the call may steer it. It can hold secrets, so it stays in the gate.
        #[serde(skip)]
        setting: String,
    },
    /// Running outside the agent's sandbox.
    Sandbox,
}

impl Kind {
    /// `None` when no grant can name the effect.
    pub fn of(call: &Call, effect: &Effect, part: Option<&Part>) -> Option<Self> {
        use Reason::*;
        let target = effect.target.as_deref().filter(|target| !target.contains(UNKNOWN));
        let critical = effect.risk() == Risk::Critical;
        let file = |changes| {
            let path = target.filter(|path| path.starts_with('/'))?.to_owned();
            Some(Self::File { path, changes, critical })
        };
        match effect.reason {
            ReadSecret => file(false),
            WriteOutside | WriteSecret | RunsLater | GovernsAgent => file(true),
            _ if critical => None,
            AgentAsks | AsksUser => None,
            LeaveSandbox => Some(Self::Sandbox),
            FetchUrl => Some(Self::Site { host: host(target?)? }),
            reason if reason.kind() == EffectKind::Remote => remote(call, effect, part?),
            _ => match &call.action {
                Action::Mcp { server, tool } => {
                    Some(Self::Tool { server: Some(server.clone()), name: tool.clone() })
                }
                Action::Other => Some(Self::Tool { server: None, name: call.tool.clone() }),
                _ => program(effect, part?),
            },
        }
    }
}

/// Whether the effect is a sensitive step that changes nothing beyond this machine, as far as can be seen.
pub fn is_local(call: &Call, effect: &Effect, part: Option<&Part>) -> bool {
    effect.risk() == Risk::Sensitive
        && effect.reason.kind() != EffectKind::Remote
        && !matches!(effect.reason, Reason::LeaveSandbox | Reason::AgentAsks)
        && !matches!(call.action, Action::Mcp { .. } | Action::Other)
        && !hides_command(effect, part)
}

/// As in `$command`, `eval "$text"` or `git $verb`, which could be any step at all.
fn hides_command(effect: &Effect, part: Option<&Part>) -> bool {
    part.is_some_and(|part| matches!(part.words.first(), Some(None)))
        || (effect.reason == Reason::UnknownUntilRun && effect.target.is_none())
        || (effect.reason == Reason::UnknownFlag && effect.target.as_deref().is_some_and(hides_subcommand))
        || (effect.reason == Reason::UnknownUntilRun && part.is_some_and(may_hide_a_method))
        || (effect.reason == Reason::UnknownPath && part.is_some_and(copies_between_hosts))
}

fn hides_subcommand(target: &str) -> bool {
    !target.starts_with('-') && target.contains(UNKNOWN)
}

/// Its unknown word may be the option that turns a read into a remote change.
fn may_hide_a_method(part: &Part) -> bool {
    let words: Vec<&str> = part.plain_words.iter().flatten().map(String::as_str).collect();
    match words.as_slice() {
        ["gh" | "glab", "api", ..] => true,
        ["curl" | "wget", rest @ ..] => rest.iter().any(|word| word.contains("://")),
        _ => false,
    }
}

/// Its unknown path may be on another machine.
fn copies_between_hosts(part: &Part) -> bool {
    matches!(part.plain_words.first(), Some(Some(program)) if program == "scp" || program == "rsync")
}

fn program(effect: &Effect, part: &Part) -> Option<Kind> {
    let name = part.words.first()?.as_deref().filter(|_| !hides_command(effect, Some(part)))?;
    // The same relative path is another program in another folder.
    let name = match name.contains('/') && !name.starts_with('/') {
        true => part.cwd.as_ref()?.join(name.trim_start_matches("./")).display().to_string(),
        false => name.to_owned(),
    };
    Some(Kind::Program { name })
}

fn remote(call: &Call, effect: &Effect, part: &Part) -> Option<Kind> {
    if effect.target.as_ref().is_some_and(|target| target.contains(UNKNOWN)) {
        return None;
    }
    let (mut kept, mut words) = (Vec::new(), part.words.iter().map(Option::as_deref));
    let posts = effect.reason == Reason::PostRemote;
    while let Some(word) = words.next() {
        match word? {
            flag if posts && PROSE_FLAGS.contains(&flag) => drop(words.next()),
            word if posts && word.split_once('=').is_some_and(|(flag, _)| PROSE_FLAGS.contains(&flag)) => {}
            field if posts && is_prose_field(kept.last().copied(), field) => drop(kept.pop()),
            "-u" | "--set-upstream" | "-q" | "--quiet" if effect.reason == Reason::PushBranch => {}
            "HEAD" if effect.reason == Reason::PushBranch => kept.push(effect.target.as_deref()?),
            word => kept.push(word),
        }
    }
    // A push that leaves out its remote or its branch is the same as one that spells them.
    if let Some(branch) = effect.target.as_deref().filter(|_| effect.reason == Reason::PushBranch) {
        match kept.as_slice() {
            [.., "push"] => kept.extend(["origin", branch]),
            [.., "push", _] => kept.push(branch),
            _ => {}
        }
    }
    Some(Kind::Remote {
        command: shlex::try_join(kept).ok()?,
        target: effect.target.clone(),
        folder: part.cwd.as_ref()?.display().to_string(),
        setting: setting(call, effect, part),
    })
}

/// A variable such as `GH_REPO` can change a command's target, and a remote shell runs what it is fed.
fn setting(call: &Call, effect: &Effect, part: &Part) -> String {
    let Action::Shell { command, .. } = &call.action else { return String::new() };
    let Some((before, own)) = command.split_at_checked(part.span.start) else { return command.clone() };
    let program = part.words.first().and_then(Option::as_deref);
    let prefix = own.split_whitespace().take_while(|word| Some(*word) != program);
    let variables: Vec<_> =
        before.split_whitespace().chain(prefix).filter(|word| sets_variable(word)).collect();
    let is_fed = effect.reason == Reason::RunRemote && (before.contains(['|', '<']) || own.contains('<'));
    let is_computed = variables.iter().any(|word| word.contains(['$', '`']));
    if is_fed || is_computed { command.clone() } else { variables.join(" ") }
}

/// Programs read only variables with names in capitals.
fn sets_variable(word: &str) -> bool {
    word.match_indices('=').any(|(at, _)| {
        word[..at].trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with(char::is_uppercase)
    })
}

fn is_prose_field(flag: Option<&str>, field: &str) -> bool {
    flag.is_some_and(|flag| FIELD_FLAGS.contains(&flag))
        && PROSE_FIELDS.iter().any(|name| field.strip_prefix(name).is_some_and(|text| !text.starts_with('@')))
}

pub(super) fn host(address: &str) -> Option<String> {
    // Clients disagree on where the host ends when a backslash comes before an `@`.
    let after_scheme = address.split_once("://").map_or(address, |(_, rest)| rest);
    after_scheme.split('/').next().filter(|authority| !authority.contains(['\\', '{', '[']))?;
    let whole = if address.contains("://") { address.to_owned() } else { format!("https://{address}") };
    url::Url::parse(&whole).ok()?.host_str().map(str::to_owned)
}
