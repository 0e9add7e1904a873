//! A rule's condition tree, ready to be tried on an effect.

use super::argument::Argument;
use super::command::Prefix;
use super::directory::Folder;
use super::pattern::Glob;
use super::scene::{Scene, Subject};
use super::truth::{Reading, Truth};
use super::{target, vocabulary};
use crate::{EffectKind, Reason};

#[derive(Debug)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Agent(Glob),
    Server(Glob),
    Tool(Glob, Reading),
    ToolType(String),
    Project(Folder),
    Command(Prefix),
    Directory(Folder),
    /// Both `effect` and `risk` come down to a set of reasons.
    Reasons(Vec<Reason>, Reading),
    Target(Glob, Reading),
    Argument(Box<Argument>),
}

impl Condition {
    pub fn test(&self, subject: Subject) -> Truth {
        match self {
            Self::All(each) => Truth::all(each.iter().map(|condition| condition.test(subject))),
            Self::Any(each) => Truth::any(each.iter().map(|condition| condition.test(subject))),
            Self::Not(condition) => !condition.test(subject),
            Self::Command(prefix) => prefix.test(subject),
            Self::Directory(folder) => folder.test(subject),
            Self::Reasons(reasons, _) if reasons.contains(&subject.effect.reason) => Truth::True,
            Self::Reasons(reasons, Reading::Broad) if subject.effect.reason == Reason::UnknownPath => {
                let changes_files =
                    |reason: &Reason| matches!(reason.kind(), EffectKind::Write | EffectKind::Delete);
                Truth::doubt(reasons.iter().any(changes_files))
            }
            Self::Reasons(_, reading) => Truth::doubt(*reading == Reading::Broad && subject.is_opaque()),
            Self::Target(glob, reading) => target::test(glob, *reading, subject),
            Self::Argument(argument) => argument.test(subject),
            _ => self.test_call(subject.scene),
        }
    }

    /// What can be said from the call alone. Whatever depends on the effect is unknown.
    pub fn test_call(&self, scene: &Scene) -> Truth {
        let call = scene.call;
        let names = &scene.names;
        match self {
            Self::All(each) => Truth::all(each.iter().map(|condition| condition.test_call(scene))),
            Self::Any(each) => Truth::any(each.iter().map(|condition| condition.test_call(scene))),
            Self::Not(condition) => !condition.test_call(scene),
            Self::Agent(glob) => glob.matches(&call.agent).into(),
            Self::Server(glob) => names.server.as_ref().is_some_and(|server| glob.matches(server)).into(),
            Self::Tool(glob, reading) => {
                // A server's `read` is not the agent's `Read`.
                let is_own = |tool: &str| {
                    glob.matches(tool) && (*reading == Reading::Broad || !glob.differs_in_case(tool))
                };
                // `*list*` must not allow every tool of a server whose name has that in it.
                let may_be_prefixed = *reading == Reading::Broad || glob.starts_with("mcp_");
                match names.server {
                    Some(_) => {
                        is_own(&names.tool)
                            || may_be_prefixed && names.prefixed.iter().any(|name| glob.matches(name))
                    }
                    None => glob.matches(&names.tool),
                }
                .into()
            }
            Self::ToolType(name) => (vocabulary::tool_type(&call.action) == name).into(),
            Self::Project(folder) => folder.holds_project(scene),
            Self::Command(_)
            | Self::Directory(_)
            | Self::Reasons(..)
            | Self::Target(..)
            | Self::Argument(_) => Truth::Unknown,
        }
    }

    /// The programs of which a command must name one for this to hold, if it is tied to any.
    pub fn programs(&self) -> Option<Vec<&str>> {
        match self {
            Self::Command(prefix) => Some(vec![prefix.name()]),
            Self::All(each) => each.iter().find_map(Self::programs),
            Self::Any(each) => Some(each.iter().map(Self::programs).collect::<Option<Vec<_>>>()?.concat()),
            _ => None,
        }
    }
}
