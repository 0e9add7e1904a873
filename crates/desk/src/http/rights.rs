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
        Some(Right::Steward) if caller.has(Role::Admin, FIRST_SPACE) => {
            desk.require(caller, Role::Admin, &caller.space).await
        }
        Some(Right::Steward) => {
            Err(Error::Lacks { role: Role::Admin, admins: desk.store.admins(FIRST_SPACE).await? })
        }
    }
}
