//! What each route takes. A route that is missing here is closed on a shared desk.

use axum::http::Method;
use sayso_protocol::team::FIRST_SPACE;

use crate::team::Caller;
use crate::team::views::Role;
use crate::{Desk, Error};

#[derive(Clone, Copy)]
enum Right {
    /// Any member. The route keeps to their own things, or checks the space of the thing that it is given.
    Member,
    /// This role in the space that the call is about.
    In(Role),
    /// An admin both of that space and of the first, since this reaches into other spaces.
    Steward,
    /// An admin of the first space, since this is for the whole desk.
    Keeper,
}

fn right(method: &Method, route: &str) -> Option<Right> {
    use Right::*;
    Some(match (method.as_str(), route.strip_prefix("/api/")?) {
        (
            "GET",
            "me" | "status" | "live" | "sessions" | "devices" | "requests" | "requests/{id}" | "address",
        )
        | ("POST", "requests/{id}/decision" | "requests/{id}/edit" | "controls" | "pairing-codes")
        | ("DELETE", "devices/{id}") => Member,
        (
            "GET",
            "record"
            | "record/export"
            | "stats"
            | "changes"
            | "space"
            | "policy"
            | "policy/choices"
            | "policy/versions"
            | "policy/versions/{id}",
        ) => In(Role::Viewer),
        ("PUT", "space/settings" | "space/members")
        | (
            "POST",
            "space/invitations"
            | "policy"
            | "policy/impact"
            | "policy/sample"
            | "policy/versions/{id}/restore",
        )
        | ("DELETE", "space/members/{name}" | "space/gates/{id}") => In(Role::Admin),
        ("GET" | "POST", "passkeys") | ("POST", "passkey-challenges") | ("DELETE", "passkeys/{id}") => Member,
        ("POST", "spaces") | ("PUT", "space/assigned") => Steward,
        ("GET" | "PUT" | "DELETE", "push")
        | ("PUT", "presence")
        | ("GET", "digest")
        | ("POST", "test-notifications" | "practice" | "telegram") => Member,
        ("GET", "suggestions" | "servers" | "changes/export") => In(Role::Viewer),
        ("DELETE", "suggestions/{id}" | "servers/{name}")
        | ("POST", "reviews")
        | ("GET", "space/devices") => In(Role::Admin),
        ("POST" | "DELETE", "address") | ("DELETE", "telegram") => Keeper,
        _ => return None,
    })
}

pub async fn check(desk: &Desk, caller: &Caller, method: &Method, route: &str) -> Result<(), Error> {
    if !desk.is_shared() {
        let is_for_teams = route.starts_with("/api/space") || route.starts_with("/api/passkey");
        return if is_for_teams { Err(Error::NotFound("space")) } else { Ok(()) };
    }
    match right(method, route) {
        None => Err(Error::Forbidden("A shared desk does not do this.".into())),
        Some(Right::Member) => Ok(()),
        Some(Right::In(role)) => desk.require(caller, role, &caller.space).await,
        Some(Right::Steward) => {
            require_keeper(desk, caller).await?;
            desk.require(caller, Role::Admin, &caller.space).await
        }
        Some(Right::Keeper) => require_keeper(desk, caller).await,
    }
}

pub async fn require_keeper(desk: &Desk, caller: &Caller) -> Result<(), Error> {
    match caller.has(Role::Admin, FIRST_SPACE) {
        true => Ok(()),
        false => Err(Error::Lacks { role: Role::Admin, admins: desk.store.admins(FIRST_SPACE).await? }),
    }
}
