//! The routes of analytics and export.

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use crate::Error;
use crate::export::Format;
use crate::stats::views::{Stats, StatsQuery};
use crate::team::Caller;
use crate::views::{Problem, RecordPage};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(stats)).routes(routes!(export))
}

/// What became of the calls of a period, how long answers took, and which rules did not match.
#[utoipa::path(get, path = "/api/stats", params(StatsQuery), responses(
    (status = 200, body = Stats, description = "The figures"),
    (status = 400, body = Problem, description = "A parameter is wrong"),
))]
async fn stats(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    query: Result<Query<StatsQuery>, QueryRejection>,
) -> Result<Json<Stats>, Error> {
    desk.stats(&caller.space, &query?.0).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct File {
    /// `jsonl` unless given.
    #[param(inline)]
    format: Option<Format>,
}

/// The record as a file, newest first, with secrets masked. With no `limit`, it holds every call that matches.
#[utoipa::path(get, path = "/api/record/export", params(File, RecordPage), responses(
    (status = 200, description = "JSON Lines or CSV"),
    (status = 400, body = Problem, description = "A parameter is wrong"),
))]
async fn export(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    file: Result<Query<File>, QueryRejection>,
    page: Result<Query<RecordPage>, QueryRejection>,
) -> Result<impl IntoResponse, Error> {
    let format = file?.format.unwrap_or_default();
    let (kind, name) = match format {
        Format::Jsonl => ("application/jsonl; charset=utf-8", "attachment; filename=\"sayso-record.jsonl\""),
        Format::Csv => ("text/csv; charset=utf-8", "attachment; filename=\"sayso-record.csv\""),
    };
    let pages = desk.export(caller.space.clone(), format, page?.0).await?;
    Ok(([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, name)], Body::from_stream(pages)))
}
