//! Talks to the desk, on threads of its own so that the screen never waits.

use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use sayso_desk::views::{LiveEvent, NewDecision, NewEdit, Request};
use sayso_protocol::link::Edit;
use sayso_protocol::paths::Paths;
use tungstenite::Message;

use super::News;
use crate::client::{Client, is_chosen};

const RETRY: Duration = Duration::from_secs(1);

/// What the person wants done to the request with this id.
#[derive(Debug)]
pub enum Order {
    Decide(String, NewDecision),
    DecideSeveral(Vec<(String, NewDecision)>),
    Edit(String, String),
}

pub enum Reply {
    Decided(Box<Request>),
    /// Why each that failed did.
    DecidedSeveral(Vec<String>),
    Edited(Box<Edit>),
}

/// Passes on the desk's events, and reconnects for as long as the inbox is open.
pub fn follow(paths: Paths, news: Sender<News>) {
    thread::spawn(move || {
        while let Err(error) = listen(&paths, &news) {
            if news.send(News::Offline(error.to_string())).is_err() {
                return;
            }
            thread::sleep(RETRY);
        }
    });
}

fn listen(paths: &Paths, news: &Sender<News>) -> anyhow::Result<()> {
    let mut socket = Client::connect(paths)?.live()?;
    loop {
        let event = match socket.read().context("The connection to Sayso was lost.")? {
            Message::Text(json) => serde_json::from_str(&json),
            Message::Close(_) => bail!("Sayso closed the connection."),
            _ => continue,
        };
        let mut event: Box<LiveEvent> =
            event.context("Sayso is of another version. Run `sayso restart`, and open the inbox again.")?;
        match &mut *event {
            LiveEvent::Snapshot { requests, .. } => {
                requests.retain(|request| is_chosen(&request.ask.card.space))
            }
            LiveEvent::Request { request } if !is_chosen(&request.ask.card.space) => continue,
            _ => {}
        }
        if news.send(News::Live(event)).is_err() {
            return Ok(());
        }
    }
}

pub fn send(paths: Paths, order: Order, news: Sender<News>) {
    thread::spawn(move || {
        let reply = Client::connect(&paths).and_then(|client| match order {
            Order::Decide(id, decision) => {
                client.post(&format!("requests/{id}/decision"), &decision).map(Reply::Decided)
            }
            Order::DecideSeveral(decisions) => {
                let sent = decisions.iter().map(|(id, decision)| {
                    client.post::<Request>(&format!("requests/{id}/decision"), decision)
                });
                Ok(Reply::DecidedSeveral(
                    sent.filter_map(Result::err).map(|why| format!("{why:#}")).collect(),
                ))
            }
            Order::Edit(id, command) => {
                client.post(&format!("requests/{id}/edit"), &NewEdit { command }).map(Reply::Edited)
            }
        });
        news.send(News::Replied(reply.map_err(|error| format!("{error:#}")))).ok();
    });
}
