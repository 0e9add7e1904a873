//! The routes of analytics and export.

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HeaderName};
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
    OpenApiRouter::new().routes(routes!(stats)).routes(routes!(export)).routes(routes!(export_changes))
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
    let pages = desk.export(caller.space.clone(), format, page?.0).await?;
    Ok((attachment("record", format), Body::from_stream(pages)))
}

/// Every change to the space's policy, settings, members, devices and gates as a file, newest first.
#[utoipa::path(get, path = "/api/changes/export", params(File), responses((status = 200, description = "JSON Lines or CSV")))]
async fn export_changes(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    file: Result<Query<File>, QueryRejection>,
) -> Result<impl IntoResponse, Error> {
    let format = file?.format.unwrap_or_default();
    Ok((attachment("changes", format), desk.export_changes(&caller.space, format).await?))
}

fn attachment(name: &str, format: Format) -> [(HeaderName, String); 2] {
    let (kind, ending) = match format {
        Format::Jsonl => ("application/jsonl", "jsonl"),
        Format::Csv => ("text/csv", "csv"),
    };
    [
        (CONTENT_TYPE, format!("{kind}; charset=utf-8")),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"sayso-{name}.{ending}\"")),
    ]
}
