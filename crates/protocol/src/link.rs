//! The messages between a gate and the desk.

use sayso_engine::mask::{asks_for_secret, mask_excerpts, mask_whole};
use sayso_engine::policy::Terms;
use sayso_engine::trust::{Offers, Scope};
use sayso_engine::{Action, Decider, Highlight, Mode, Question, Reason, Risk, Span, may_hold_secrets};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::errand::{Done, Errand};
use crate::journal::Entry;
use crate::policy::PolicyText;
use crate::preview::Preview;
use crate::session::{Context, Session};
use crate::team::{Spaces, first_space};
use crate::trust::Controls;

/// How many edits of one command the gate and the desk keep. A decision can name any of them.
pub const MAX_EDITS: usize = 8;
/// How much of a call a person may have read, and so may quote.
const REPLIED_BYTES: usize = 64 << 10;

/// From the gate to the desk. None of these can decide a request.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Up {
    /// Opens a link over the network. The gate's other pending requests are over, and these are asked again.
    Hello {
        held: Vec<String>,
    },
    Ask(Box<Ask>),
    Context {
        id: String,
        context: Context,
    },
    Preview {
        id: String,
        preview: Preview,
    },
    /// The later calls of the same reply that would ask too. They can be answered with the request.
    Siblings {
        id: String,
        siblings: Vec<Edit>,
    },
    /// The grant that the approval of the request `by` made also covers these pending requests.
    Covered {
        by: String,
        ids: Vec<String>,
    },
    /// Answers the [`Down::Errand`] of this number.
    Done {
        number: u64,
        done: Done,
    },
    /// The sessions that have changed.
    Sessions {
        sessions: Vec<Session>,
    },
    Withdraw {
        id: String,
        why: Withdrawal,
    },
    /// Answered by [`Down::Recorded`]. Entries may come again.
    Journal {
        entries: Vec<Entry>,
    },
    Policy(PolicyState),
    /// The policy's file has another text than it had.
    PolicyText(PolicyText),
}

/// From the desk to the gate.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Down {
    Decision(Decision),
    /// From a shared desk: first on a new link, and after every change.
    Spaces(Spaces),
    Errand {
        number: u64,
        errand: Errand,
    },
    /// The desk could not take the request.
    Refused {
        id: String,
        why: String,
    },
    Recorded {
        stored: bool,
    },
    /// Someone is about to read the record, so send what is waiting now, and then [`Up::Done`].
    CatchUp {
        number: u64,
    },
}

/// A call that waits for a person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ask {
    pub id: String,
    /// Of `card`. A decision must name it.
    pub digest: String,
    pub created_at: i64,
    pub deadline: i64,
    pub card: Card,
}

/// Everything that a person sees before deciding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Card {
    pub agent: String,
    pub session: String,
    pub tool: String,
    pub cwd: String,
    #[schema(required)]
    pub project: Option<String>,
    pub risk: Risk,
    pub action: Action,
    /// The tool's arguments that `action` does not already show.
    #[schema(value_type = std::collections::HashMap<String, serde_json::Value>)]
    pub arguments: serde_json::Map<String, serde_json::Value>,
    /// Why it stopped, riskiest first.
    pub causes: Vec<Cause>,
    /// Unless this is set, parts of the call that no cause marks may have made it stop too.
    #[serde(default)]
    pub lists_all_causes: bool,
    /// For a shell command.
    pub highlights: Vec<Highlight>,
    /// Set when the agent asks a question, and not for leave to act.
    #[schema(required)]
    pub question: Option<Question>,
    /// The agent's own prompt shows this too, and the first answer wins.
    pub at_terminal: bool,
    /// Empty once the request is settled.
    #[serde(default)]
    #[schema(required)]
    pub offers: Offers,
    #[serde(default = "first_space")]
    #[schema(required)]
    pub space: String,
    /// Who must approve. Each of these has to be met.
    #[serde(default)]
    #[schema(required)]
    pub terms: Vec<Terms>,
}

impl Card {
    /// Without the secrets that masking each text alone would miss.
    pub fn masked_by_context(&self) -> Self {
        let mut card = self.clone();
        let writes_secret = card.causes.iter().any(|cause| cause.reason == Reason::WriteSecret.code());
        // A description may repeat what only the command shows to be a secret.
        let is_shell = matches!(card.action, Action::Shell { .. });
        let notes = card.arguments.values_mut().filter_map(|value| match value {
            serde_json::Value::String(text) if is_shell => Some(text),
            _ => None,
        });
        let targets = card.causes.iter_mut().filter_map(|cause| cause.target.as_mut());
        mask_excerpts(self.action.subject().unwrap_or_default(), targets.chain(notes));
        let written = secrets_written(&mut card.action, writes_secret);
        if written.is_empty() {
            return card;
        }
        written.into_iter().for_each(|text| *text = "*".repeat(text.len()));
        card.arguments.values_mut().for_each(mask_whole);
        card
    }

    /// Masks what a person wrote in answer to this card, which may repeat its secrets or give one that it asks for.
    pub fn mask_reply(&self, message: &mut Option<String>, answers: &mut [String]) {
        if let Some(Question::Choices { choices }) = &self.question {
            for (choice, answer) in choices.iter().zip(&mut *answers) {
                let is_option = |label: &str| choice.options.iter().any(|option| option.label == label);
                if asks_for_secret(&choice.question)
                    && !is_option(answer)
                    && !answer.split(", ").all(is_option)
                {
                    *answer = "*".repeat(answer.len());
                }
            }
        }
        if message.is_some() || !answers.is_empty() {
            let arguments = serde_json::to_string(&self.arguments).unwrap_or_default();
            let parts = [self.action.subject().unwrap_or_default(), &arguments];
            let source = parts.map(|text| &text[..text.floor_char_boundary(REPLIED_BYTES)]).join("\n");
            mask_excerpts(&source, message.iter_mut().chain(answers));
        }
    }
}

/// What goes into a file of secrets is one, whatever it looks like.
fn secrets_written(action: &mut Action, writes_secret: bool) -> Vec<&mut String> {
    match action {
        Action::Write { path, content } if writes_secret || may_hold_secrets(path.as_ref()) => vec![content],
        Action::Edit { path, old, new } if writes_secret || may_hold_secrets(path.as_ref()) => vec![old, new],
        // A rule may have cleared the secret file, so that another one made the patch ask.
        Action::Patch { files, .. } => (files.iter_mut())
            .filter(|file| writes_secret || file.paths().any(|path| may_hold_secrets(path.as_ref())))
            .map(|file| &mut file.body)
            .collect(),
        Action::Several { actions, .. } => {
            actions.iter_mut().flat_map(|action| secrets_written(action, writes_secret)).collect()
        }
        _ => Vec::new(),
    }
}

/// Another call than a request's own, which a decision can name by `digest`: a person's edit, or a sibling.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Edit {
    pub digest: String,
    /// It has no causes if the new command would pass unasked.
    pub card: Card,
    pub preview: Preview,
}

/// One effect that made a call ask.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Cause {
    /// A stable code, such as `force-push`.
    pub reason: String,
    pub risk: Risk,
    /// The reason as a sentence.
    pub why: String,
    #[schema(required)]
    pub target: Option<String>,
    #[schema(required)]
    pub span: Option<Span>,
    /// The rule that decided, if one did.
    #[schema(required)]
    pub rule: Option<String>,
    /// What decided. Absent from cards that were stored without it.
    #[schema(required)]
    pub by: Option<Decider>,
}

/// A person's answer, already on the desk's disk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub id: String,
    pub digest: String,
    pub answer: Answer,
    pub message: Option<String>,
    /// One for each choice of a question.
    pub answers: Vec<String>,
    pub reach: Reach,
}

/// How far an answer reaches beyond its own call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reach {
    /// With an approval: one that the card offers. If absent, `once`, or `task` where the card has `task_by_default`.
    pub scope: Option<Scope>,
    /// How long the scope `time` lasts.
    pub seconds: Option<u32>,
    /// The digests of the siblings that are approved too, each to run once.
    pub siblings: Vec<String>,
    /// The digests of the siblings that are denied when they come. One in neither list will ask by itself.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Approve,
    Deny,
}

/// Why the gate no longer waits for an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Withdrawal {
    Expired,
    AnsweredAtTerminal,
    /// The hook went away, or the agent's turn is over.
    NobodyWaits,
}

/// The policy that a gate has in force.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PolicyState {
    pub mode: Mode,
    /// A message for each file that does not load.
    pub problems: Vec<String>,
    pub controls: Controls,
    /// Those that it applies to.
    #[serde(default)]
    #[schema(required)]
    pub agents: Vec<AgentTitle>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AgentTitle {
    /// As in a card, a session and the record.
    pub name: String,
    /// The name that people know.
    pub title: String,
}
