//! The routes of suggestions.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Reply};
use crate::Error;
use crate::suggestions::Suggestion;
use crate::team::Caller;
use crate::views::Problem;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(suggestions)).routes(routes!(dismiss_suggestion))
}

/// The rules that past answers speak for and the policy lacks, those that would have removed the most prompts first.
#[utoipa::path(get, path = "/api/suggestions", responses((status = 200, body = [Suggestion], description = "Up to 50")))]
async fn suggestions(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<Suggestion>> {
    desk.suggestions(&caller).await.map(Json)
}

/// Never suggest this again.
#[utoipa::path(delete, path = "/api/suggestions/{id}",
    params(("id" = String, Path, description = "The suggestion's id")),
    responses(
        (status = 204, description = "It is dismissed"),
        (status = 404, body = Problem, description = "That is no suggestion's id"),
    ))]
async fn dismiss_suggestion(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<StatusCode, Error> {
    desk.dismiss_suggestion(&caller.space, &id).await.map(|()| StatusCode::NO_CONTENT)
}
