//! Every refusal as a status and a [`Problem`].

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::Error;
use crate::views::Problem;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, code) = match self {
            Self::NotPaired => (StatusCode::UNAUTHORIZED, "not-paired"),
            Self::WrongCode => (StatusCode::UNAUTHORIZED, "wrong-code"),
            Self::TooManyAttempts => (StatusCode::TOO_MANY_REQUESTS, "too-many-attempts"),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, "forbidden"),
            Self::Lacks { .. } => (StatusCode::FORBIDDEN, "lacks-role"),
            Self::Barred(_) => (StatusCode::FORBIDDEN, "barred"),
            Self::NeedsPasskey => (StatusCode::FORBIDDEN, "needs-passkey"),
            Self::WrongPasskey(_) => (StatusCode::FORBIDDEN, "wrong-passkey"),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, "not-found"),
            Self::Invalid(_) => (StatusCode::BAD_REQUEST, "invalid"),
            Self::AlreadySettled(_) => (StatusCode::CONFLICT, "already-settled"),
            Self::Conflict(_) => (StatusCode::CONFLICT, "conflict"),
            Self::WrongDigest => (StatusCode::CONFLICT, "wrong-digest"),
            Self::SilentGate => (StatusCode::GATEWAY_TIMEOUT, "silent-gate"),
            Self::Database(_) | Self::Migration(_) | Self::Stored(_) | Self::Io(_) => {
                tracing::error!("{self}");
                (StatusCode::INTERNAL_SERVER_ERROR, "failed")
            }
        };
        (status, Json(Problem { error: code.into(), message: self.to_string() })).into_response()
    }
}

impl From<JsonRejection> for Error {
    fn from(rejection: JsonRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}

impl From<QueryRejection> for Error {
    fn from(rejection: QueryRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}
