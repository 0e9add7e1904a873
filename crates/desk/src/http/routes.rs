//! The API's routes. Their doc comments become the OpenAPI document.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures_util::stream;
use sayso_protocol::link::Edit;
use sayso_protocol::session::Session;
use sayso_protocol::trust::{Control, Controls};

use super::{App, Body, Reply};
use crate::digest::Digest;
use crate::team::Caller;
use crate::views::{
    Device, MAX_PAGE, NewDecision, NewDevice, NewEdit, Paired, PairingCode, Problem, RecordEntry, RecordPage,
    Request, Status,
};
use crate::{Error, uninterrupted};

/// The state of this desk.
#[utoipa::path(get, path = "/api/status", responses(
    (status = 200, body = Status, description = "The state"),
    (status = 401, body = Problem, description = "No paired device's token. Every route but pairing can answer so"),
))]
pub async fn status(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Status> {
    desk.catch_up().await;
    let devices = desk.devices_of(&caller).await?.len();
    let policy = desk.policy_for(&caller);
    Ok(Json(Status {
        version: env!("CARGO_PKG_VERSION").into(),
        pending: desk.pending_count_for(&caller),
        devices,
        policy,
    }))
}

/// Every pending request, oldest first.
#[utoipa::path(get, path = "/api/requests", responses((status = 200, body = [Request], description = "The requests")))]
pub async fn pending(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> impl IntoResponse {
    // One at a time, since all of them together can be many megabytes.
    let requests =
        desk.pending_ids_for(&caller).into_iter().filter_map(move |id| desk.pending_for(&caller, &id));
    let items = requests.enumerate().map(|(position, request)| {
        let mut item = Vec::from(if position == 0 { "" } else { "," });
        serde_json::to_writer(&mut item, &request).map(|()| item)
    });
    let list = [Ok("[".into())].into_iter().chain(items).chain([Ok("]".into())]);
    ([(CONTENT_TYPE, "application/json")], axum::body::Body::from_stream(stream::iter(list)))
}

/// One request, pending or settled.
#[utoipa::path(get, path = "/api/requests/{id}",
    params(("id" = String, Path, description = "The id, or its first four or more characters")),
    responses(
        (status = 200, body = Request, description = "The request"),
        (status = 400, body = Problem, description = "Several ids start like that"),
        (status = 404, body = Problem, description = "No such request"),
    ))]
pub async fn request(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Reply<Request> {
    caller.view(desk.find_request(&id).await?).map(Json).ok_or(Error::NotFound("request"))
}

/// Approve or deny a request. The first answer wins.
#[utoipa::path(post, path = "/api/requests/{id}/decision", request_body = NewDecision,
    params(("id" = String, Path, description = "The whole id")),
    responses(
        (status = 200, body = Request, description = "The decision is stored"),
        (status = 400, body = Problem, description = "The body is not a decision"),
        (status = 404, body = Problem, description = "No such request"),
        (status = 409, body = Problem, description = "Already settled, or the digest is wrong"),
    ))]
pub async fn decide(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    decision: Body<NewDecision>,
) -> Reply<Request> {
    let Json(decision) = decision?;
    uninterrupted(async move { desk.decide(&caller, &id, decision).await }).await.map(Json)
}

/// Judge another command in place of a request's. Nothing runs until a decision names the edit's digest.
#[utoipa::path(post, path = "/api/requests/{id}/edit", request_body = NewEdit,
    params(("id" = String, Path, description = "The whole id")),
    responses(
        (status = 200, body = Edit, description = "The new command, judged"),
        (status = 400, body = Problem, description = "The policy denies it, or the request is no command"),
        (status = 404, body = Problem, description = "No such request"),
        (status = 409, body = Problem, description = "Already settled"),
    ))]
pub async fn edit(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    edit: Body<NewEdit>,
) -> Reply<Edit> {
    desk.edit(&caller, &id, edit?.0.command).await.map(Json)
}

/// Set a mode, start or end a grant, go away or pause: for one session or for all.
#[utoipa::path(post, path = "/api/controls", request_body = Control, responses(
    (status = 200, body = Controls, description = "It is in force. This is what is now set for all sessions"),
    (status = 400, body = Problem, description = "The body is no control, or names no such session or grant"),
))]
pub async fn control(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    control: Body<Control>,
) -> Reply<Controls> {
    desk.control(&caller, control?.0).await.map(Json)
}

/// What passed and what was denied in the absence that is on, or that is over and unread.
#[utoipa::path(get, path = "/api/digest", responses(
    (status = 200, body = Option<Digest>, description = "The digest, or null if there is no such absence"),
))]
pub async fn digest(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Option<Digest>> {
    desk.digest(caller.name()).await.map(Json)
}

/// The sessions seen since the gate started, the most recently active first.
#[utoipa::path(get, path = "/api/sessions", responses((status = 200, body = [Session], description = "The sessions")))]
pub async fn sessions(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Json<Vec<Session>> {
    desk.catch_up().await;
    Json(desk.sessions(&caller))
}

/// The record of calls, newest first, with secrets masked.
#[utoipa::path(get, path = "/api/record", params(RecordPage), responses(
    (status = 200, body = [RecordEntry], description = "One page"),
    (status = 400, body = Problem, description = "A parameter is wrong"),
    (status = 404, body = Problem, description = "`before` names no call"),
))]
pub async fn record(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    page: Result<Query<RecordPage>, QueryRejection>,
) -> Reply<Vec<RecordEntry>> {
    let Query(page) = page?;
    let limit = page.limit.unwrap_or(50);
    if limit > MAX_PAGE {
        return Err(Error::Invalid(format!(
            "The limit is {MAX_PAGE} at most. Use `before` to read further."
        )));
    }
    desk.catch_up().await;
    desk.store.recorded(&caller.space, limit, &page).await.map(Json)
}

/// The paired devices.
#[utoipa::path(get, path = "/api/devices", responses((status = 200, body = [Device], description = "The devices")))]
pub async fn devices(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<Device>> {
    desk.devices_of(&caller).await.map(Json)
}

/// Revoke a device, and close its connections. An admin can revoke those of the space's members.
#[utoipa::path(delete, path = "/api/devices/{id}", params(("id" = String, Path, description = "The device's id")),
    responses(
        (status = 204, description = "Revoked"),
        (status = 404, body = Problem, description = "No such device"),
    ))]
pub async fn revoke(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Result<StatusCode, Error> {
    uninterrupted(async move { desk.revoke_for(&caller, &id).await }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a code that pairs one more device within five minutes.
#[utoipa::path(post, path = "/api/pairing-codes", responses((status = 200, body = PairingCode, description = "The code")))]
pub async fn pairing_code(
    State(App { desk, address }): State<App>,
    Extension(device): Extension<Device>,
) -> Reply<PairingCode> {
    let (code, expires_at) = desk.pairing_code(device.member).await?;
    Ok(Json(address.pairing(code, expires_at)))
}

/// Exchange a pairing code for a device's token.
#[utoipa::path(post, path = "/api/pair", request_body = NewDevice, security(()), responses(
    (status = 200, body = Paired, description = "Paired"),
    (status = 400, body = Problem, description = "The body or the name is wrong"),
    (status = 401, body = Problem, description = "The code is wrong, used or expired"),
    (status = 429, body = Problem, description = "Ten wrong codes within a minute"),
))]
pub async fn pair(State(App { desk, .. }): State<App>, device: Body<NewDevice>) -> Reply<Paired> {
    desk.pair(device?.0).await.map(Json)
}
