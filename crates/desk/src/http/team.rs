//! The routes for spaces, members and gates. The header `Sayso-Space` says which space a call is about.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::{Extension, Json};
use sayso_protocol::team::{Assigned, SpaceSettings};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Body, Reply};
use crate::Error;
use crate::team::Caller;
use crate::team::views::{
    Invitation, Joined, Me, Member, NewInvitation, NewSpace, RecordedChange, SpaceDetail,
};
use crate::views::{NewDevice, Problem};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(me))
        .routes(routes!(add_space))
        .routes(routes!(space))
        .routes(routes!(set_settings))
        .routes(routes!(assign))
        .routes(routes!(invite))
        .routes(routes!(set_role))
        .routes(routes!(remove_member))
        .routes(routes!(remove_gate))
        .routes(routes!(changes))
        .routes(routes!(space_devices))
}

/// The calling member, and their role in each space.
#[utoipa::path(get, path = "/api/me", responses((status = 200, body = Me, description = "The member")))]
async fn me(State(App { desk, .. }): State<App>, Extension(caller): Extension<Caller>) -> Reply<Me> {
    desk.me(&caller).await.map(Json)
}

/// Make a space, with the caller as its admin. For admins of the first space.
#[utoipa::path(post, path = "/api/spaces", request_body = NewSpace, responses(
    (status = 200, body = SpaceDetail, description = "The new space"),
    (status = 409, body = Problem, description = "The name is taken"),
))]
async fn add_space(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    new: Body<NewSpace>,
) -> Reply<SpaceDetail> {
    match desk.add_space(&new?.name, Some(&caller)).await? {
        (name, true) => desk.space(&name).await.map(Json),
        (name, false) => Err(Error::Conflict(format!("There is a space `{name}` already."))),
    }
}

/// The space's settings, members and gates.
#[utoipa::path(get, path = "/api/space", responses((status = 200, body = SpaceDetail, description = "The space")))]
async fn space(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<SpaceDetail> {
    desk.space(&caller.space).await.map(Json)
}

/// Change the space's settings. They are in force on every linked gate at once.
#[utoipa::path(put, path = "/api/space/settings", request_body = SpaceSettings, responses(
    (status = 200, body = SpaceDetail, description = "The space now"),
    (status = 403, body = Problem, description = "Not an admin. Every route can answer so, and names whom to ask"),
))]
async fn set_settings(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    settings: Body<SpaceSettings>,
) -> Reply<SpaceDetail> {
    desk.set_settings(&caller, settings?.0).await?;
    desk.space(&caller.space).await.map(Json)
}

/// Say which projects and MCP servers belong to the space. For those who are also admins of the first space.
#[utoipa::path(put, path = "/api/space/assigned", request_body = Assigned, responses(
    (status = 200, body = SpaceDetail, description = "The space now"),
    (status = 409, body = Problem, description = "One of them belongs to another space"),
))]
async fn assign(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    assigned: Body<Assigned>,
) -> Reply<SpaceDetail> {
    desk.assign(&caller, assigned?.0).await?;
    desk.space(&caller.space).await.map(Json)
}

/// Invite a member or a gate. The code works once, within a day.
#[utoipa::path(post, path = "/api/space/invitations", request_body = NewInvitation,
    responses((status = 200, body = Invitation, description = "The invitation")))]
async fn invite(
    State(App { desk, address }): State<App>,
    Extension(caller): Extension<Caller>,
    invitation: Body<NewInvitation>,
) -> Reply<Invitation> {
    let code = desk.invite(&caller, invitation?.0).await?;
    Ok(Json(Invitation { code: code.map(|(code, expires_at)| address.pairing(code, expires_at)) }))
}

/// Change a member's role.
#[utoipa::path(put, path = "/api/space/members", request_body = Member, responses(
    (status = 200, body = SpaceDetail, description = "The space now"),
    (status = 409, body = Problem, description = "It would have no admin"),
))]
async fn set_role(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    member: Body<Member>,
) -> Reply<SpaceDetail> {
    let Json(Member { name, role }) = member?;
    desk.change_member(&caller, &name, Some(role)).await?;
    desk.space(&caller.space).await.map(Json)
}

/// Take a member out of the space, and cut their connections to it.
#[utoipa::path(delete, path = "/api/space/members/{name}", params(("name" = String, Path, description = "The member's name")),
    responses(
        (status = 200, body = SpaceDetail, description = "The space now"),
        (status = 409, body = Problem, description = "It would have no admin"),
    ))]
async fn remove_member(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
) -> Reply<SpaceDetail> {
    desk.change_member(&caller, &name, None).await?;
    desk.space(&caller.space).await.map(Json)
}

/// Remove a gate, cut its link and withdraw its requests.
#[utoipa::path(delete, path = "/api/space/gates/{id}", params(("id" = String, Path, description = "The gate's id")),
    responses((status = 200, body = SpaceDetail, description = "The space now")))]
async fn remove_gate(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Reply<SpaceDetail> {
    desk.remove_gate(&caller, &id).await?;
    desk.space(&caller.space).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ChangePage {
    /// Only changes before this time.
    before: Option<i64>,
}

/// The devices of the space's members, so that an admin can revoke a lost one.
#[utoipa::path(get, path = "/api/space/devices",
    responses((status = 200, body = [crate::views::Device], description = "The devices")))]
async fn space_devices(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<crate::views::Device>> {
    desk.devices_in_space(&caller).await.map(Json)
}

/// The latest 200 changes to the space's policy, settings, members, devices and gates, newest first.
#[utoipa::path(get, path = "/api/changes", params(ChangePage),
    responses((status = 200, body = [RecordedChange], description = "The changes")))]
async fn changes(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    page: Result<Query<ChangePage>, QueryRejection>,
) -> Reply<Vec<RecordedChange>> {
    desk.store.changes(&caller.space, page?.before.unwrap_or(i64::MAX)).await.map(Json)
}

/// Exchange an invitation's code for the token of a gate, or of a member's terminal.
#[utoipa::path(post, path = "/api/join", request_body = NewDevice, security(()), responses(
    (status = 200, body = Joined, description = "Enrolled"),
    (status = 401, body = Problem, description = "The code is wrong, used or expired"),
    (status = 429, body = Problem, description = "Ten wrong codes within a minute"),
))]
pub async fn join(State(App { desk, .. }): State<App>, machine: Body<NewDevice>) -> Reply<Joined> {
    desk.join(machine?.0).await.map(Json)
}
