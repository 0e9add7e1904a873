//! The routes for the policy and its versions.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::{Extension, Json};
use sayso_engine::policy::edit::Change;
use sayso_protocol::policy::Trial;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Body, Reply};
use crate::policy::views::{
    Impact, PolicyVersion, Restoration, RuleChoices, Sample, VersionDetail, WrittenPolicy,
};
use crate::team::Caller;
use crate::views::Problem;
use crate::{Error, uninterrupted};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(read_policy, change_policy))
        .routes(routes!(impact))
        .routes(routes!(try_sample))
        .routes(routes!(rule_choices))
        .routes(routes!(versions))
        .routes(routes!(version))
        .routes(routes!(restore))
}

/// The policy as it is written.
#[utoipa::path(get, path = "/api/policy", responses(
    (status = 200, body = WrittenPolicy, description = "The policy"),
    (status = 400, body = Problem, description = "The file cannot be read"),
))]
async fn read_policy(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<WrittenPolicy> {
    desk.written_policy(&caller.space).await.map(Json)
}

/// Change one rule or mode. Comments stay, and so does whatever else has changed meanwhile.
#[utoipa::path(post, path = "/api/policy", request_body = Change, responses(
    (status = 200, body = WrittenPolicy, description = "The change is in force"),
    (status = 400, body = Problem, description = "The policy does not load, with the change or without"),
    (status = 409, body = Problem, description = "`old` is not what the policy has"),
))]
async fn change_policy(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    change: Body<Change>,
) -> Reply<WrittenPolicy> {
    let Json(change) = change?;
    uninterrupted(async move { desk.change_policy(&caller, &change).await }).await.map(Json)
}

/// Judge the latest calls again, with a change and without. Saves nothing.
#[utoipa::path(post, path = "/api/policy/impact", request_body = Change, responses(
    (status = 200, body = Impact, description = "The calls whose verdict would change"),
    (status = 400, body = Problem, description = "The policy does not load, with the change or without"),
    (status = 409, body = Problem, description = "`old` is not what the policy has"),
))]
async fn impact(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    change: Body<Change>,
) -> Reply<Impact> {
    desk.impact(&caller, &change?.0).await.map(Json)
}

/// Judge one call with a change and without. Saves nothing and runs nothing.
#[utoipa::path(post, path = "/api/policy/sample", request_body = Sample, responses(
    (status = 200, body = Trial, description = "The two verdicts"),
    (status = 400, body = Problem, description = "The call is wrong, or the policy does not load"),
    (status = 409, body = Problem, description = "`old` is not what the policy has"),
))]
async fn try_sample(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    sample: Body<Sample>,
) -> Reply<Trial> {
    desk.try_sample(&caller, sample?.0).await.map(Json)
}

/// The commands, tools, servers and folders of the latest calls.
#[utoipa::path(get, path = "/api/policy/choices", responses((status = 200, body = RuleChoices, description = "The values")))]
async fn rule_choices(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<RuleChoices> {
    desk.rule_choices(&caller.space).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct VersionPage {
    /// Only versions with a lower number.
    before: Option<i64>,
    /// 50 if absent.
    limit: Option<u32>,
}

/// The policy's versions, newest first.
#[utoipa::path(get, path = "/api/policy/versions", params(VersionPage), responses(
    (status = 200, body = [PolicyVersion], description = "One page"),
    (status = 400, body = Problem, description = "A parameter is wrong"),
))]
async fn versions(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    page: Result<Query<VersionPage>, QueryRejection>,
) -> Reply<Vec<PolicyVersion>> {
    let Query(VersionPage { before, limit }) = page?;
    desk.versions(&caller.space, before, limit.unwrap_or(50)).await.map(Json)
}

/// One version, with what it changed and what restoring it would change.
#[utoipa::path(get, path = "/api/policy/versions/{id}",
    params(("id" = i64, Path, description = "The version's number")),
    responses(
        (status = 200, body = VersionDetail, description = "The version"),
        (status = 404, body = Problem, description = "No such version"),
    ))]
async fn version(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Reply<VersionDetail> {
    desk.version(&caller.space, number(&id)?).await.map(Json)
}

/// Make a version's text the policy again.
#[utoipa::path(post, path = "/api/policy/versions/{id}/restore", request_body = Restoration,
    params(("id" = i64, Path, description = "The version's number")),
    responses(
        (status = 200, body = WrittenPolicy, description = "It is in force"),
        (status = 400, body = Problem, description = "That version does not load"),
        (status = 404, body = Problem, description = "No such version"),
        (status = 409, body = Problem, description = "The policy is no longer at `current`"),
    ))]
async fn restore(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    restoration: Body<Restoration>,
) -> Reply<WrittenPolicy> {
    let (number, Json(Restoration { current })) = (number(&id)?, restoration?);
    uninterrupted(async move { desk.restore(&caller, number, current).await }).await.map(Json)
}

fn number(id: &str) -> Result<i64, Error> {
    id.parse().map_err(|_| Error::NotFound("version"))
}
