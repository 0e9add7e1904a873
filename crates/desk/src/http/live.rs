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
    while send(socket, json(&event)?).await {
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
    LiveEvent::Snapshot {
        now: clock::now(),
        requests: desk.pending_for(caller),
        policy: desk.policy_for(caller),
    }
}

fn json(event: &LiveEvent) -> Result<Message, Error> {
    Ok(Message::text(serde_json::to_string(event)?))
}

async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(SEND_PATIENCE, socket.send(message)).await, Ok(Ok(())))
}
