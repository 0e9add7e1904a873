//! The review of MCP servers' tools.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use sayso_protocol::tools::{McpServer, NewReview};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Body, Reply};
use crate::Error;
use crate::team::Caller;
use crate::views::Problem;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(servers)).routes(routes!(review_tools)).routes(routes!(forget_server))
}

/// The MCP servers that the gate has seen, or a space's gates, with their tools.
#[utoipa::path(get, path = "/api/servers", responses((status = 200, body = [McpServer], description = "In order of name")))]
async fn servers(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<McpServer>> {
    desk.servers(&caller).await.map(Json)
}

/// Mark some of a server's tools. The marks go into the policy, all or none.
#[utoipa::path(post, path = "/api/reviews", request_body = NewReview, responses(
    (status = 200, body = [McpServer], description = "The marks are in force. These are the servers now"),
    (status = 400, body = Problem, description = "A tool has changed meanwhile, or the policy cannot be saved"),
))]
async fn review_tools(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    review: Body<NewReview>,
) -> Reply<Vec<McpServer>> {
    desk.review_tools(&caller, review?.0).await?;
    desk.servers(&caller).await.map(Json)
}

/// Forget a server's tools and their marks. Its rules and its mode stay.
#[utoipa::path(delete, path = "/api/servers/{name}", params(("name" = String, Path, description = "The server's name")),
    responses(
        (status = 204, description = "Forgotten"),
        (status = 400, body = Problem, description = "No such server, or the policy cannot be saved"),
    ))]
async fn forget_server(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(server): Path<String>,
) -> Result<StatusCode, Error> {
    desk.forget_server(&caller, server).await?;
    Ok(StatusCode::NO_CONTENT)
}
