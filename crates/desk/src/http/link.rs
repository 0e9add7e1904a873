//! The WebSocket over which a gate reaches a shared desk.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::Response;
use futures_util::stream::SplitStream;
use futures_util::{Sink, SinkExt, StreamExt};
use sayso_protocol::link::{Down, Up};
use sayso_protocol::team::{LINK_PROTOCOL, MAX_LINK_MESSAGE};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::{App, access};
use crate::gossip::Gossip;
use crate::link::Link;
use crate::team::Directory;
use crate::team::views::Origin;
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
        let Some(directory) = desk.team.as_ref().map(|team| team.directory.subscribe()) else { return };
        let (down, outbox) = unbounded_channel();
        let ((sink, stream), link) = (socket.split(), Arc::new(Link { origin, down }));
        let replaced = desk.gates.link(&link.origin.gate, link.down.clone());
        // In a task of its own, so that a message is never left half taken.
        let (_is_open, closed) = oneshot::channel();
        let reading = tokio::spawn(read(desk.clone(), link.clone(), stream, closed));
        tokio::select! {
            _ = write(&link.origin, directory.clone(), outbox, sink) => {}
            _ = reading => {}
            // Left open, it would seem to work and bring no answer.
            _ = replaced => {}
            () = removal(&link.origin, directory) => {}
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

/// Sends the gate's messages, each after the spaces as they were when it was queued. So a gate that has caught
/// up with a change of policy judges by it.
async fn write(
    origin: &Origin,
    mut directory: watch::Receiver<Arc<Directory>>,
    mut outbox: UnboundedReceiver<Down>,
    mut sink: impl Sink<Message> + Unpin,
) -> Option<()> {
    let (mut seen, mut told, mut queued) = (None, None, None);
    loop {
        let current = directory.borrow_and_update().clone();
        if current.removed_gates.contains(&origin.gate) {
            return None;
        }
        let is_new = seen.replace(current.revision) != Some(current.revision);
        let spaces = is_new.then(|| current.spaces_of(origin)).filter(|spaces| {
            let digest = sayso_protocol::ids::digest(spaces).ok();
            std::mem::replace(&mut told, digest) != told
        });
        drop(current);
        for message in spaces.map(Down::Spaces).into_iter().chain(queued) {
            sink.send(Message::text(serde_json::to_string(&message).ok()?)).await.ok()?;
        }
        queued = tokio::select! {
            message = outbox.recv() => Some(message?),
            changed = directory.changed() => changed.ok().map(|()| None)?,
        };
    }
}

/// Returns when the gate is removed.
async fn removal(origin: &Origin, mut directory: watch::Receiver<Arc<Directory>>) {
    directory.wait_for(|directory| directory.removed_gates.contains(&origin.gate)).await.ok();
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::{FutureExt, future, sink};
    use sayso_protocol::team::Space;

    use super::*;

    fn directory(version: i64) -> Arc<Directory> {
        let mut directory = Directory::default();
        directory.revision = version;
        directory.spaces.push(Space {
            name: String::new(),
            policy: String::new(),
            version,
            settings: Default::default(),
            assigned: Default::default(),
        });
        Arc::new(directory)
    }

    #[test]
    fn no_message_overtakes_a_change_of_the_spaces() {
        let (origin, mut sent) = (Origin::default(), Vec::<Message>::new());
        let ((changes, watched), (down, outbox)) = (watch::channel(directory(0)), unbounded_channel());
        {
            let sink = pin!(sink::unfold(&mut sent, |sent, message| {
                sent.push(message);
                future::ok::<_, ()>(sent)
            }));
            let mut writing = pin!(write(&origin, watched, outbox, sink));
            for number in 1..=40_u8 {
                changes.send_replace(directory(number.into()));
                down.send(Down::CatchUp { number: number.into() }).unwrap();
                assert_eq!(writing.as_mut().now_or_never(), None);
            }
        }
        let is_spaces = |message: &Message| {
            matches!(serde_json::from_str(message.to_text().unwrap()), Ok(Down::Spaces(_)))
        };
        assert_eq!(Vec::from_iter(sent.iter().map(is_spaces)), [true, false].repeat(40));
    }
}
