//! What an agent tells Sayso and what it can be told, in words that all agents share.

use std::path::PathBuf;

use sayso_engine::{Call, MAX_PATCHED_FILES, Question};

/// The bytes of a folder's path or of an id, which the gate keeps for as long as the session.
pub const MAX_NAME: usize = 4096;
/// JSON readers stop at 128, and a request wraps the input in a few more levels.
pub const MAX_DEPTH: usize = 100;

/// The paths or addresses that one call may list.
pub const MAX_TARGETS: usize = 1000;

/// The process in which the agent ran the hook.
#[derive(Debug, Clone, Copy)]
pub struct Hook<'a> {
    pub folder: &'a str,
    /// Each is `NAME=value`.
    pub variables: &'a [&'a str],
}

impl<'a> Hook<'a> {
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.variables.iter().find_map(|variable| variable.strip_prefix(name)?.strip_prefix('='))
    }

    /// The value of a variable that names an absolute path.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub session: String,
    pub turn: Turn,
    /// Where the session began.
    pub start_folder: PathBuf,
    /// Where the agent keeps its settings, if not in the usual place.
    pub settings_folder: Option<PathBuf>,
    /// Prompts that the agent has scheduled for itself. When one comes, nothing else tells it from the user's.
    pub scheduled: Vec<String>,
    pub happening: Happening,
}

/// Who in a session is acting, and on which of the user's prompts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Turn {
    pub task: Option<String>,
    pub subagent: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Happening {
    Proposed(Box<Proposal>),
    Finished(Vec<Finish>),
    /// A message went to the model. It starts a task unless it was typed in the middle of one.
    /// It has no text here if the agent is known to have made it.
    Prompted(Option<String>),
    /// The agent, or the event's subagent, has stopped.
    TurnOver,
    /// The user has stopped it, so its turn cannot be made to go on.
    Interrupted,
    /// The agent asks at its own terminal, where no hook can answer.
    AtTerminal,
    SessionStarted,
    SessionOver,
}

/// A call that the agent wants to make.
#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    pub call: Call,
    /// The agent's own name for the call, where the event has one.
    pub agent_id: Option<String>,
    pub stage: Stage,
    pub question: Option<Question>,
    pub transcript: Option<PathBuf>,
    /// [`Response::Prompt`] is sure to bring the call back at [`Stage::Permission`], with a person
    /// at the terminal.
    pub attended: bool,
    pub guard: Guard,
    /// The [`crate::install::Site::pass`] that the hook was installed with.
    pub pass: Option<String>,
    /// Why the model wants the call to leave its sandbox.
    pub justification: Option<String>,
    /// The call of this `agent_id` has been proposed already, in another form.
    pub repeats: bool,
}

/// What decides a call that Sayso answers with [`Response::Defer`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// Nothing may, so Sayso never steps aside.
    None,
    /// The agent's own rules and prompts, which Sayso replaces.
    Prompt,
    /// An automatic review, which [`Response::Allow`] would switch off. Only a person's word does that.
    Review,
    /// A mode in which the agent is to change nothing. Only the approval of that very call lifts it.
    Plan,
}

impl Proposal {
    /// At the gate event, with nothing else known.
    pub fn plain(call: Call) -> Self {
        Self {
            call,
            agent_id: None,
            stage: Stage::Gate,
            question: None,
            transcript: None,
            attended: false,
            pass: None,
            justification: None,
            repeats: false,
            guard: Guard::None,
        }
    }
}

/// The two events at which an agent waits for its hook's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Before every call.
    Gate,
    /// When the agent would prompt its user.
    Permission,
}

/// A call that the agent is done with.
#[derive(Debug, Clone, PartialEq)]
pub struct Finish {
    pub agent_id: Option<String>,
    pub tool: String,
    pub input: serde_json::Value,
    /// Whether it ran without error. `None` when the event does not say that it ran.
    pub succeeded: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Response {
    Allow,
    /// Allow, with this input in place of the call's own.
    AllowAs(serde_json::Value),
    /// No objection: the agent's own rules decide.
    Defer,
    /// Raise the terminal prompt, with this reason.
    Prompt(String),
    /// Refuse, with this message for the model.
    Deny(String),
}

/// What a person adds to an approval.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Amendment {
    Command(String),
    /// One for each choice of a question, and none for a plan.
    Answers(Vec<String>),
}

/// What the hook prints, and its exit code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub code: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The answer to an event that gates nothing.
    pub fn silent() -> Self {
        Self { code: 0, stdout: "{}".into(), stderr: String::new() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum UnreadablePayload {
    #[error("the payload is not the JSON of a hook event ({0})")]
    Json(#[from] serde_json::Error),
    #[error("the payload has no `{0}`")]
    Missing(&'static str),
    #[error("the call's `{0}` is not text")]
    NotText(&'static str),
    #[error("the payload's working folder is not an absolute path")]
    RelativeFolder,
    #[error("the payload's `{0}` is longer than {MAX_NAME} bytes")]
    TooLong(&'static str),
    #[error("the call's input is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the call lists more than {MAX_TARGETS} paths or addresses")]
    TooMany,
    #[error("the patch has more than {MAX_PATCHED_FILES} files, so split it")]
    TooManyFiles,
    #[error(
        "the working folder has no such file and the tool would search for one, so give its absolute path"
    )]
    UnclearFile,
}
