//! The routes for a member's passkeys, and the header with which one confirms a call.

use axum::body::{Body as Bytes, to_bytes};
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderName};
use axum::{Extension, Json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Body, MAX_BODY, Reply};
use crate::Error;
use crate::team::Caller;
use crate::team::passkeys::views::{Challenge, IntendedCall, NewChallenge, NewPasskey, Passkey};
use crate::views::Problem;

const ASSERTION: HeaderName = HeaderName::from_static("sayso-passkey");

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(passkeys, add_passkey))
        .routes(routes!(remove_passkey))
        .routes(routes!(challenge))
}

/// Marks the caller as confirmed if the call carries an assertion for exactly itself. A bad one refuses the call.
pub async fn confirm(app: &App, caller: &mut Caller, request: Request) -> Result<Request, Error> {
    let Some(assertion) = request.headers().get(ASSERTION).cloned() else { return Ok(request) };
    let (head, body) = request.into_parts();
    let body = to_bytes(body, MAX_BODY).await.ok().and_then(|bytes| String::from_utf8(bytes.into()).ok());
    let call = IntendedCall {
        method: head.method.to_string(),
        path: head.uri.path_and_query().map(ToString::to_string).unwrap_or_default(),
        body: body.ok_or_else(|| Error::Invalid("The body is too long, or is not UTF-8.".into()))?,
    };
    let assertion = assertion.to_str().unwrap_or_default();
    app.desk.confirm(caller, &call, &app.address.page_origin(&head.headers), assertion).await?;
    caller.is_confirmed = true;
    Ok(Request::from_parts(head, Bytes::from(call.body)))
}

/// The calling member's passkeys.
#[utoipa::path(get, path = "/api/passkeys", responses((status = 200, body = [Passkey], description = "The passkeys")))]
async fn passkeys(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<Passkey>> {
    desk.store.passkeys(caller.name()).await.map(Json)
}

/// Register a passkey. Any but the first takes one that the member has.
#[utoipa::path(post, path = "/api/passkeys", request_body = NewPasskey, responses(
    (status = 200, body = [Passkey], description = "The passkeys now"),
    (status = 403, body = Problem, description = "`needs-passkey` or `wrong-passkey`"),
))]
async fn add_passkey(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    new: Body<NewPasskey>,
) -> Reply<Vec<Passkey>> {
    app.desk.add_passkey(&caller, &app.address.page_origin(&headers), new?.0).await?;
    app.desk.store.passkeys(caller.name()).await.map(Json)
}

/// Remove a passkey. This takes one.
#[utoipa::path(delete, path = "/api/passkeys/{id}", params(("id" = String, Path, description = "The passkey's id")),
    responses((status = 200, body = [Passkey], description = "The passkeys now")))]
async fn remove_passkey(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Reply<Vec<Passkey>> {
    desk.remove_passkey(&caller, &id).await?;
    desk.store.passkeys(caller.name()).await.map(Json)
}

/// Get a challenge for a call that was refused with `needs-passkey`, or for making a passkey.
///
/// Send that call again within two minutes, with the header
/// `Sayso-Passkey: ID.CLIENT_DATA.AUTHENTICATOR_DATA.SIGNATURE`. A challenge works once.
#[utoipa::path(post, path = "/api/passkey-challenges", request_body = NewChallenge,
    responses((status = 200, body = Challenge, description = "The challenge")))]
async fn challenge(
    State(App { desk, .. }): State<App>,
    Extension(caller): Extension<Caller>,
    new: Body<NewChallenge>,
) -> Reply<Challenge> {
    let Json(NewChallenge { call }) = new?;
    desk.challenge(&caller, call.as_ref()).await.map(Json)
}
