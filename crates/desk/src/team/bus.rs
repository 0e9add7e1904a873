//! Spreads news between the desks on one PostgreSQL, by LISTEN and NOTIFY. Whole requests pass this way, so
//! they are in no table. News can be lost: the database stays the truth, and the sweep mends what was missed.

use std::sync::Arc;
use std::time::Duration;

use sqlx::PgPool;
use sqlx::postgres::PgListener;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use crate::gossip::Gossip;
use crate::{Desk, Error};

const CHANNEL: &str = "sayso";
/// A notification holds under 8,000 bytes.
const PIECE_BYTES: usize = 7800;
const SENT_AT_ONCE: usize = 200;
const RETRY: Duration = Duration::from_millis(500);
/// A connection that is silent this long is asked whether it still works.
const SILENCE: Duration = Duration::from_secs(10);

/// Sends what this desk has to say, in order. What cannot be sent is tried again.
pub async fn speak(pool: PgPool, desk: String, mut outbox: UnboundedReceiver<Gossip>) {
    let mut waiting = Vec::new();
    while outbox.recv_many(&mut waiting, SENT_AT_ONCE).await > 0 {
        let pieces = pieces(&desk, &serde_json::to_string(&waiting).unwrap_or_default());
        // One statement, so the pieces arrive together and in order.
        let notify = || {
            sqlx::query("SELECT pg_notify($1, piece) FROM unnest($2) AS piece").bind(CHANNEL).bind(&pieces)
        };
        while let Err(error) = notify().execute(&pool).await {
            tracing::warn!("cannot tell the other desks: {error}");
            sleep(RETRY).await;
        }
        waiting.clear();
    }
}

/// Each is `DESK LEFT TEXT`. The count of those left also keeps PostgreSQL from dropping one that repeats another.
fn pieces(desk: &str, mut text: &str) -> Vec<String> {
    let mut texts = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
        texts.push(piece);
        text = rest;
    }
    texts.iter().zip((0..texts.len()).rev()).map(|(piece, left)| format!("{desk} {left} {piece}")).collect()
}

pub async fn listen(pool: PgPool, desk: Arc<Desk>) {
    loop {
        if let Err(error) = hear(&pool, &desk).await {
            tracing::warn!("cannot hear the other desks: {error}");
        }
        sleep(RETRY).await;
    }
}

/// Returns when the connection is lost.
async fn hear(pool: &PgPool, desk: &Desk) -> Result<(), Error> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.eager_reconnect(false);
    listener.listen(CHANNEL).await?;
    desk.spread(Gossip::Listening).await;
    let mut text = String::new();
    loop {
        let Ok(heard) = timeout(SILENCE, listener.try_recv()).await else {
            // Comes back through this very connection, if that still works.
            let probe = timeout(SILENCE, listener.listen(CHANNEL)).await;
            probe.map_err(|_| std::io::Error::other("the database has gone silent"))??;
            continue;
        };
        let Some(notification) = heard? else { return Ok(()) };
        let mut fields = notification.payload().splitn(3, ' ');
        let (Some(from), Some(left), Some(piece)) = (fields.next(), fields.next(), fields.next()) else {
            continue;
        };
        if from == desk.name {
            continue;
        }
        text.push_str(piece);
        if left == "0" {
            match serde_json::from_str::<Vec<Gossip>>(&std::mem::take(&mut text)) {
                Ok(news) => {
                    for gossip in news {
                        desk.hear(gossip).await;
                    }
                }
                Err(error) => {
                    tracing::warn!("skipped another desk's news ({:?}); is it newer?", error.classify())
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_news_is_cut_between_characters_into_pieces_that_differ() {
        let text = "界".repeat(PIECE_BYTES);
        let pieces = pieces("desk", &text);
        assert!(pieces.iter().all(|piece| piece.len() < 8000) && pieces[0] != pieces[1]);
        assert_eq!(pieces.iter().filter_map(|piece| piece.splitn(3, ' ').nth(2)).collect::<String>(), text);
        assert!(pieces.last().unwrap().starts_with("desk 0 "));
    }
}
