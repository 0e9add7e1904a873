//! The HTTP API and the web app.

mod access;
mod address;
mod assets;
mod connections;
mod insight;
mod link;
mod live;
mod operations;
mod passkeys;
mod policy;
mod problem;
mod reach;
mod rights;
mod routes;
mod servers;
mod suggestions;
mod team;

use std::sync::Arc;

pub use address::Address;
use axum::extract::DefaultBodyLimit;
use axum::extract::rejection::JsonRejection;
use axum::routing::{any, get};
use axum::{Extension, Json, Router, middleware};
use tokio::net::TcpListener;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::notify::Notifier;
use crate::views::LiveEvent;
use crate::{Desk, Error};

const MAX_BODY: usize = 128 << 10;

type Reply<T> = Result<Json<T>, Error>;
type Body<T> = Result<Json<T>, JsonRejection>;

#[derive(Clone)]
struct App {
    desk: Arc<Desk>,
    address: Arc<Address>,
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Sayso", description = "Answer the requests of AI agents. Times are milliseconds since 1970."),
    components(schemas(LiveEvent)),
    security(("device" = []))
)]
struct Description;

/// The routes that need a device's token.
fn paired_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(routes::status))
        .routes(routes!(routes::pending))
        .routes(routes!(routes::request))
        .routes(routes!(routes::decide))
        .routes(routes!(routes::edit))
        .routes(routes!(routes::sessions))
        .routes(routes!(routes::control))
        .routes(routes!(routes::digest))
        .routes(routes!(routes::record))
        .routes(routes!(routes::devices))
        .routes(routes!(routes::revoke))
        .routes(routes!(routes::pairing_code))
        .routes(routes!(live::live))
        .merge(passkeys::routes())
        .merge(insight::routes())
        .merge(policy::routes())
        .merge(reach::routes())
        .merge(team::routes())
        .merge(servers::routes())
        .merge(suggestions::routes())
}

fn api(paired: OpenApiRouter<App>) -> (Router<App>, utoipa::openapi::OpenApi) {
    let mut description = Description::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("device", bearer);
    OpenApiRouter::with_openapi(description)
        .routes(routes!(routes::pair))
        .routes(routes!(team::join))
        .routes(routes!(link::link))
        .merge(paired)
        .split_for_parts()
}

/// The OpenAPI document that `/api/openapi.json` serves.
pub fn description() -> utoipa::openapi::OpenApi {
    api(paired_routes()).1
}

pub async fn serve(notifier: Arc<Notifier>, listener: TcpListener) -> std::io::Result<()> {
    let app = App { desk: notifier.desk.clone(), address: notifier.address.clone() };
    // A layer, so that no route can forget the check.
    let paired =
        paired_routes().route_layer(middleware::from_fn_with_state(app.clone(), access::require_device));
    let router = (api(paired).0)
        .route("/api/openapi.json", get(async || Json(description())))
        .route("/api/{*unknown}", any(async || Error::NotFound("route")))
        .merge(assets::routes())
        .layer(Extension(notifier))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn_with_state(app.clone(), access::guard))
        // Past the guard, since a load balancer calls a desk by its address and not by its name.
        .merge(if app.desk.is_shared() { operations::routes() } else { Router::new() })
        .with_state(app);
    connections::serve(listener, router, connections::LIMITS).await;
    Ok(())
}
