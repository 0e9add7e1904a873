//! Everything that the desk can refuse or fail at.

use sayso_protocol::words::Language;

use crate::team::views::{Barred, Role};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", self.said_in(Language::ENGLISH))]
    NotPaired,
    #[error("{}", self.said_in(Language::ENGLISH))]
    WrongCode,
    #[error("{}", self.said_in(Language::ENGLISH))]
    TooManyAttempts,
    #[error("{0}")]
    Forbidden(String),
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("{0}")]
    Invalid(String),
    #[error("{}", Language::ENGLISH.say("too-late", &[("standing", .0)]))]
    AlreadySettled(String),
    #[error("{}", self.said_in(Language::ENGLISH))]
    WrongDigest,
    #[error("{}", self.said_in(Language::ENGLISH))]
    SilentGate,
    #[error("{0}")]
    Conflict(String),
    #[error("{}", self.said_in(Language::ENGLISH))]
    Lacks { role: Role, admins: Vec<String> },
    #[error("{}", self.said_in(Language::ENGLISH))]
    Barred(Barred),
    #[error("{}", self.said_in(Language::ENGLISH))]
    NeedsPasskey,
    #[error("The passkey was refused: {0}.")]
    WrongPasskey(&'static str),
    #[error("the database failed: {0}")]
    Database(#[from] sqlx::Error),
    #[error("the database is damaged, or was written by a newer Sayso: {0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database holds a value that cannot be read: {0}")]
    Stored(#[from] serde_json::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether trying again later may work. It will not for a value that the database refuses.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(self, Self::Database(_)) && !self.is_refusal()
    }

    /// PostgreSQL's classes for bad data, broken constraints and limits.
    pub(crate) fn is_refusal(&self) -> bool {
        let Self::Database(sqlx::Error::Database(error)) = self else { return false };
        let is_of_class = |code: &str| ["22", "23", "54"].iter().any(|class| code.starts_with(class));
        error.code().is_some_and(|code| code.len() == 5 && is_of_class(&code))
    }

    /// The refusals that a person meets in ordinary use are translated. The rest are in English.
    pub(crate) fn said_in(&self, language: Language) -> String {
        let id = match self {
            Self::NotPaired => "problem-not-paired",
            Self::WrongCode => "problem-wrong-code",
            Self::TooManyAttempts => "problem-too-many-attempts",
            Self::WrongDigest => "problem-wrong-digest",
            Self::SilentGate => "problem-silent-gate",
            Self::NeedsPasskey => "team-needs-passkey",
            Self::Barred(Barred::Role) => "team-barred-role",
            Self::Barred(Barred::OwnRequest) => "team-barred-own-request",
            Self::Barred(Barred::NotNamed) => "team-barred-not-named",
            Self::Barred(Barred::AlreadyApproved) => "team-barred-already-approved",
            Self::Lacks { role, admins } => {
                let lacks = language
                    .say(if *role == Role::Admin { "team-lacks-admin" } else { "team-lacks-approver" }, &[]);
                let whom = if admins.is_empty() { "team-ask-operator" } else { "team-ask-admins" };
                return format!("{lacks} {}", language.say(whom, &[("admins", &admins.join(", "))]));
            }
            _ => return self.to_string(),
        };
        language.say(id, &[])
    }
}
