//! One channel's view of the board, and what its recipient may be told.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use super::Notifier;
use super::board::{Item, Items, Topic};
use crate::gossip::Gossip;
use crate::team::{Caller, is_private};
use crate::views::Request;
use crate::{Desk, Error};

/// However busy the board is, a channel looks at it no more often than this.
const BREATH: Duration = Duration::from_millis(100);

/// Whom a channel tells.
pub enum Recipient {
    Member(Box<Caller>),
    /// Whoever wrote config.toml. They hear of every space.
    Operator,
}

impl Recipient {
    /// Read afresh for each notice, so that nobody hears of a space that they have left.
    pub async fn on(desk: &Desk, device: &str) -> Result<Self, Error> {
        Ok(Self::Member(Box::new(desk.caller_on(device).await?)))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Member(caller) => caller.name(),
            Self::Operator => "",
        }
    }

    fn sees(&self, space: &str) -> bool {
        match self {
            Self::Member(caller) => caller.sees(space),
            Self::Operator => !is_private(space),
        }
    }

    pub(super) fn hears_of(&self, item: &Item) -> bool {
        match &item.topic {
            Topic::Request { space, .. } => self.sees(space),
            Topic::Digest | Topic::Session { .. } => item.is_of(self.name()),
        }
    }

    pub async fn request(&self, desk: &Desk, id: &str) -> Result<Request, Error> {
        let request = desk.find_request(id).await?;
        match self {
            Self::Member(caller) => caller.view(request).ok_or(Error::NotFound("request")),
            Self::Operator => Ok(request),
        }
    }

    pub fn waiting(&self, desk: &Desk) -> usize {
        desk.pending_count_in(|space| self.sees(space))
    }
}

#[derive(Clone)]
pub(super) struct Untold {
    number: u64,
    due: Instant,
    pub item: Arc<Item>,
}

impl Untold {
    pub fn is_due(&self) -> bool {
        self.due <= Instant::now()
    }
}

pub(super) struct Reader<'a> {
    notifier: &'a Notifier,
    /// A device's id, or the name of a channel that is no device.
    channel: &'a str,
    member: &'a str,
    items: watch::Receiver<Items>,
    /// The number of the last item that was taken in.
    read: u64,
    untold: BTreeMap<u64, Untold>,
}

impl<'a> Reader<'a> {
    pub fn new(notifier: &'a Notifier, channel: &'a str, member: &'a str) -> Self {
        let board = &notifier.desk.board;
        let (items, read) = (board.watch(), board.last_told(channel));
        Self { notifier, channel, member, items, read, untold: BTreeMap::new() }
    }

    /// Oldest first. The work grows with what is new or untold, and not with what is pending.
    pub fn untold(&mut self) -> Vec<Untold> {
        let settings = &self.notifier.settings;
        let is_watched = self.notifier.desk.board.is_watched_by(self.member);
        let items = self.items.borrow_and_update();
        for (&number, item) in items.by_number.range(self.read + 1..) {
            self.read = number;
            let is_own = item.is_of(self.member);
            // Attended is what its recipient may see without being told. Whoever sits at the agent will type again.
            let (is_wanted, is_attended) = match item.topic {
                Topic::Request { at_terminal, .. } => (true, is_watched || (at_terminal && is_own)),
                Topic::Digest => (is_own, false),
                Topic::Session { at_terminal, .. } => (is_own && (at_terminal || settings.finished), true),
            };
            let due = item.since + if is_attended { settings.delay } else { Duration::ZERO };
            self.untold.extend(is_wanted.then(|| (number, Untold { number, due, item: item.clone() })));
        }
        self.untold.retain(|number, untold| items.by_number.contains_key(number) && !untold.item.is_stale());
        self.untold.values().cloned().collect()
    }

    /// The same, after dropping for good what the recipient may not hear of.
    pub fn untold_to(&mut self, recipient: &Recipient) -> Vec<Untold> {
        let mut untold = self.untold();
        for unheard in untold.extract_if(.., |untold| !recipient.hears_of(&untold.item)) {
            self.untold.remove(&unheard.number);
        }
        untold
    }

    pub async fn mark_told(&mut self, told: &[Untold]) {
        told.iter().for_each(|told| drop(self.untold.remove(&told.number)));
        let first_untold = self.untold.keys().next().copied().unwrap_or(u64::MAX);
        if let Some(last) = told.iter().rfind(|told| told.number < first_untold) {
            let (channel, item) = (self.channel.to_owned(), last.item.id.clone());
            self.notifier.desk.spread(Gossip::Told { channel, item }).await;
        }
    }

    /// Waits until the board changes or one of `items` is due.
    pub async fn wait(&mut self, items: &[Untold]) {
        let first = items.iter().map(|item| item.due).min();
        sleep(BREATH).await;
        tokio::select! {
            // The desk outlives its channels, so this never fails.
            _ = self.items.changed() => {}
            () = sleep_until(first.unwrap_or_else(Instant::now)), if first.is_some() => {}
        }
    }
}
