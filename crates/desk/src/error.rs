//! Everything that the desk can refuse or fail at.

use sayso_protocol::words::Language;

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
    #[error("{0}")]
    Conflict(String),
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
    /// The refusals that a person meets in ordinary use are translated. The rest are in English.
    pub(crate) fn said_in(&self, language: Language) -> String {
        let id = match self {
            Self::NotPaired => "problem-not-paired",
            Self::WrongCode => "problem-wrong-code",
            Self::TooManyAttempts => "problem-too-many-attempts",
            Self::WrongDigest => "problem-wrong-digest",
            _ => return self.to_string(),
        };
        language.say(id, &[])
    }
}
