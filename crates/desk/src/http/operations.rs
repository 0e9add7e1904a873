//! What a load balancer and Prometheus ask a shared desk. These take no token, and give nothing but counts.

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;

use super::App;

pub fn routes() -> Router<App> {
    Router::new().route("/health", get(health)).route("/metrics", get(metrics))
}

async fn health(State(App { desk, .. }): State<App>) -> (StatusCode, &'static str) {
    match desk.team.as_ref().is_some_and(|team| team.meters.is_healthy.load(Relaxed)) {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
    }
}

async fn metrics(State(App { desk, .. }): State<App>) -> impl IntoResponse {
    let mut text = String::new();
    for meters in desk.team.iter().map(|team| &team.meters) {
        let series = [
            (
                "database_up",
                "Whether the database answered at the last look.",
                meters.is_healthy.load(Relaxed).into(),
            ),
            ("linked_gates", "The gates that are linked to this desk.", desk.gates.count_here()),
            ("open_screens", "The apps and inboxes that follow this desk.", desk.news.receiver_count()),
            ("pending_requests", "The requests that wait, at any desk.", desk.pending_count()),
            ("requests_total", "The requests made at this desk.", meters.requests.load(Relaxed)),
            ("approvals_total", "The requests approved at this desk.", meters.approvals.load(Relaxed)),
            ("denials_total", "The requests denied at this desk.", meters.denials.load(Relaxed)),
            (
                "journal_entries_total",
                "The journal entries that this desk has stored.",
                meters.entries.load(Relaxed),
            ),
        ];
        for (name, help, value) in series {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            writeln!(text, "# HELP sayso_{name} {help}\n# TYPE sayso_{name} {kind}\nsayso_{name} {value}")
                .ok();
        }
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text)
}
