//! The WebSocket that keeps a screen up to date.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use sayso_protocol::clock;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, interval_at, timeout};

use super::App;
use super::access::Token;
use crate::team::Caller;
use crate::views::LiveEvent;
use crate::{Desk, Error, News};

const PING: Duration = Duration::from_secs(10);
/// A screen that takes longer over one message has gone.
const SEND_PATIENCE: Duration = Duration::from_secs(120);
/// A message is in memory twice while it is sent, and its buffer stays with the socket.
const SNAPSHOT_BYTES: usize = 1 << 20;
const REVOKED: u16 = 4401;

/// A WebSocket of `LiveEvent` messages.
///
/// Offer the subprotocols `sayso` and `bearer.TOKEN`. It closes with code 4401 when the device is revoked.
#[utoipa::path(get, path = "/api/live", responses((status = 101, description = "Switching to WebSocket")))]
pub async fn live(
    State(App { desk, .. }): State<App>,
    Extension(Token(token)): Extension<Token>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade =
        upgrade.protocols(["sayso"]).read_buffer_size(1024).max_message_size(1024).max_frame_size(1024);
    upgrade.on_upgrade(async move |mut socket| {
        if let Err(Error::NotPaired) = follow(&desk, &token, &mut socket).await {
            send(&mut socket, Message::Close(Some(CloseFrame { code: REVOKED, reason: "revoked".into() })))
                .await;
        }
    })
}

async fn follow(desk: &Desk, token: &str, socket: &mut WebSocket) -> Result<(), Error> {
    // Subscribed before the snapshot is taken, so that nothing falls between the two.
    let mut news = desk.news.subscribe();
    let mut pings = interval_at(Instant::now() + PING, PING);
    let check = async || desk.caller(desk.authenticate(token).await?).await;
    let mut caller = check().await?;
    let mut event = snapshot(desk, &caller);
    while show(desk, &caller, socket, event).await? {
        event = loop {
            let ping = tokio::select! {
                heard = news.recv() => match heard {
                    Ok(News::Event(news)) => match desk.event_for(&caller, &news.0, &news.1) {
                        Some(event) => break event,
                        None => continue,
                    },
                    Ok(News::Access) => None,
                    // A revocation may be among what was missed.
                    Ok(News::Missed) | Err(RecvError::Lagged(_)) => {
                        news = news.resubscribe();
                        caller = check().await?;
                        break snapshot(desk, &caller);
                    }
                    Err(RecvError::Closed) => return Ok(()),
                },
                _ = pings.tick() => Some(LiveEvent::Ping { now: clock::now() }),
                said = socket.recv() => match said {
                    Some(Ok(_)) => continue,
                    _ => return Ok(()),
                },
            };
            // This also keeps the device's "last seen" true.
            let before = std::mem::replace(&mut caller, check().await?);
            match ping {
                _ if before.roles != caller.roles => break snapshot(desk, &caller),
                Some(ping) => break ping,
                None => break LiveEvent::Policy { policy: desk.policy_for(&caller) },
            }
        };
    }
    Ok(())
}

fn snapshot(desk: &Desk, caller: &Caller) -> LiveEvent {
    let (mut ids, mut requests, mut bytes) = (desk.pending_ids_for(caller).into_iter(), Vec::new(), 0);
    for request in ids.by_ref().filter_map(|id| desk.pending_for(caller, &id)) {
        bytes += serde_json::to_vec(&request).map_or(0, |json| json.len());
        requests.push(request);
        if bytes >= SNAPSHOT_BYTES {
            break;
        }
    }
    LiveEvent::Snapshot { now: clock::now(), requests, more: ids.collect(), policy: desk.policy_for(caller) }
}

/// Sends the event, and after a snapshot the requests that it had no room for. False if the screen has gone.
async fn show(desk: &Desk, caller: &Caller, socket: &mut WebSocket, event: LiveEvent) -> Result<bool, Error> {
    let mut is_there = send(socket, json(&event)?).await;
    let LiveEvent::Snapshot { more, .. } = event else { return Ok(is_there) };
    for id in more {
        if let Some(request) = desk.pending_for(caller, &id).filter(|_| is_there) {
            is_there = send(socket, json(&LiveEvent::Request { request: Box::new(request) })?).await;
        }
    }
    Ok(is_there)
}

fn json(event: &LiveEvent) -> Result<Message, Error> {
    Ok(Message::text(serde_json::to_string(event)?))
}

async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(SEND_PATIENCE, socket.send(message)).await, Ok(Ok(())))
}
