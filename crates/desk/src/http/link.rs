//! The WebSocket over which a gate reaches a shared desk.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::Response;
use futures_util::stream::SplitStream;
use futures_util::{SinkExt, StreamExt};
use sayso_protocol::link::{Down, Up};
use sayso_protocol::team::{LINK_PROTOCOL, MAX_LINK_MESSAGE};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::{App, access};
use crate::gossip::Gossip;
use crate::link::Link;
use crate::views::Problem;
use crate::{Desk, Error};

/// A gate pings three times as often.
const SILENCE: Duration = Duration::from_secs(35);

/// The link of a gate. It takes a gate's token, which no other route does.
#[utoipa::path(get, path = "/api/link", responses(
    (status = 101, description = "Switching to WebSocket"),
    (status = 401, body = Problem, description = "No gate's token"),
))]
pub async fn link(
    State(App { desk, .. }): State<App>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, axum::extract::ws::rejection::WebSocketUpgradeRejection>,
) -> Result<Response, Error> {
    let origin = desk.authenticate_gate(access::token(&headers).ok_or(Error::NotPaired)?).await?;
    let upgrade = upgrade.map_err(|refusal| Error::Invalid(refusal.body_text()))?.protocols([LINK_PROTOCOL]);
    // The gate's space may have been made a moment ago, on the database's command line.
    if desk.directory().is_some_and(|directory| directory.space(&origin.home).is_none()) {
        desk.reload_directory().await?;
    }
    let upgrade =
        upgrade.read_buffer_size(2048).max_message_size(MAX_LINK_MESSAGE).max_frame_size(MAX_LINK_MESSAGE);
    Ok(upgrade.on_upgrade(async move |socket| {
        let (down, mut outbox) = unbounded_channel();
        let ((mut sink, stream), link) = (socket.split(), Arc::new(Link { origin, down }));
        let replaced = desk.gates.link(&link.origin.gate, link.down.clone());
        let write = async {
            while let Some(Ok(json)) = outbox.recv().await.map(|message| serde_json::to_string(&message)) {
                sink.send(Message::text(json)).await.ok()?;
            }
            Some(())
        };
        // In a task of its own, so that a message is never left half taken.
        let (_is_open, closed) = oneshot::channel();
        let reading = tokio::spawn(read(desk.clone(), link.clone(), stream, closed));
        tokio::select! {
            _ = write => {}
            _ = reading => {}
            // Left open, it would seem to work and bring no answer.
            _ = replaced => {}
            () = send_spaces(&desk, &link.origin, &link.down) => {}
        }
        if desk.gates.unlink(&link.origin.gate, &link.down) {
            desk.spread(Gossip::Gone(link.origin.gate.clone())).await;
        }
    }))
}

/// Ends the link if the database fails. The gate then says everything again, so nothing is lost.
async fn read(
    desk: Arc<Desk>,
    link: Arc<Link>,
    mut stream: SplitStream<WebSocket>,
    mut closed: oneshot::Receiver<()>,
) {
    loop {
        let heard = tokio::select! {
            biased;
            _ = &mut closed => return,
            heard = timeout(SILENCE, stream.next()) => heard,
        };
        let Ok(Some(Ok(message))) = heard else { return };
        let Message::Text(json) = message else { continue };
        match serde_json::from_str::<Up>(&json) {
            Ok(message) => {
                if let Err(error) = desk.take(&link, message).await {
                    return tracing::warn!("dropped the link of a gate: {error}");
                }
            }
            Err(error) => {
                tracing::warn!("skipped a message of a gate ({:?}); is it newer?", error.classify())
            }
        }
    }
}

/// Returns when the gate is removed.
async fn send_spaces(desk: &Desk, origin: &crate::team::views::Origin, down: &UnboundedSender<Down>) {
    let Some(mut directory) = desk.team.as_ref().map(|team| team.directory.subscribe()) else { return };
    let mut told = None;
    loop {
        let current = directory.borrow_and_update().clone();
        if current.removed_gates.contains(&origin.gate) {
            return;
        }
        let spaces = current.spaces_of(origin);
        let digest = sayso_protocol::ids::digest(&spaces).ok();
        if digest != told {
            told = digest;
            down.send(Down::Spaces(spaces)).ok();
        }
        drop(current);
        if directory.changed().await.is_err() {
            return;
        }
    }
}
