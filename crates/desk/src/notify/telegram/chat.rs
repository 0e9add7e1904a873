//! Keeps one chat up to date: a message for each request, rewritten once the request is settled.

use std::slice;
use std::time::Duration;

use sayso_protocol::clock;
use sayso_protocol::words::Language;
use tokio::time::sleep;

use super::message;
use crate::notify::Notifier;
use crate::notify::notice::{Notice, request_link};
use crate::notify::outbound::{Backoff, Failure, Retry, apart};
use crate::notify::reader::{Reader, Recipient, Untold};
use crate::team::views::Barred;
use crate::views::{Request, State};
use crate::{Error, lock};

/// The rest of a burst makes one message, and is shown as these are answered.
const OPEN_AT_ONCE: usize = 5;
/// Settled messages that are still rewritten when their call runs or fails.
const FOLLOWED: usize = 10;
/// Telegram takes about one message a second in a chat.
const PACE: Duration = Duration::from_secs(1);

struct Shown {
    request: String,
    /// The chat and the message.
    place: (i64, i64),
    summary: String,
    siblings: usize,
    barred: Option<Barred>,
    is_open: bool,
}

struct Follower<'a> {
    notifier: &'a Notifier,
    device: &'a str,
    reader: Reader<'a>,
    shown: Vec<Shown>,
    /// Whether the chat knows that more requests wait than it shows.
    told_of_more: bool,
}

pub async fn follow(notifier: &Notifier, device: &str, member: &str) {
    let reader = Reader::new(notifier, device, member);
    let mut follower = Follower { notifier, device, reader, shown: Vec::new(), told_of_more: false };
    let mut backoff = Backoff::default();
    loop {
        let failure = follower.step().await.err();
        sleep(backoff.after(failure.as_ref()).unwrap_or(PACE)).await;
    }
}

impl Follower<'_> {
    /// Waits until there is something to say, and says one thing.
    async fn step(&mut self) -> Result<(), Failure> {
        loop {
            if self.reader.untold().is_empty() && self.shown.is_empty() {
                self.reader.wait(&[]).await;
                continue;
            }
            let recipient = Recipient::on(&self.notifier.desk, self.device).await?;
            let items = self.reader.untold_to(&recipient);
            if let Some((index, request)) = self.outdated(&recipient).await {
                return self.rewrite(index, request).await;
            }
            let (due, early): (Vec<_>, Vec<_>) = items.into_iter().partition(Untold::is_due);
            let (requests, others): (Vec<_>, Vec<_>) = due.into_iter().partition(|due| due.item.is_request());
            let has_room = self.shown.iter().filter(|shown| shown.is_open).count() < OPEN_AT_ONCE;
            let language = self.notifier.chat_language(self.device).await;
            match requests.first() {
                Some(item) if has_room => {
                    let sent = self.show(&recipient, &item.item.id).await;
                    if is_over(&sent) {
                        self.reader.mark_told(slice::from_ref(item)).await;
                    }
                    return sent;
                }
                Some(_) if !self.told_of_more => {
                    let title = language.counted("telegram-more-title", requests.len());
                    let notice = Notice::plain(&title, &language.say("telegram-more-body", &[]), 0);
                    let sent = self.notifier.tell_chat(self.device, &notice).await;
                    self.told_of_more = is_over(&sent);
                    return sent;
                }
                Some(_) => {}
                None => self.told_of_more = false,
            }
            if let Some(notice) = Notice::about(&self.notifier.desk, &recipient, &others, language).await {
                let sent = self.notifier.tell_chat(self.device, &notice).await;
                if is_over(&sent) {
                    self.reader.mark_told(&others).await;
                }
                return sent;
            }
            self.reader.wait(&early).await;
        }
    }

    async fn show(&mut self, recipient: &Recipient, request: &str) -> Result<(), Failure> {
        let request = recipient.request(&self.notifier.desk, request).await?;
        if request.standing.state != State::Pending || request.ask.deadline <= clock::now() {
            return Ok(());
        }
        let (bot, chat) = self.notifier.chat(self.device).await?;
        let sent = bot.send(chat, &self.notifier.message(&request, false, chat.language).await?).await;
        if let Ok(id) = sent {
            let place = (chat.user, id);
            lock(&self.notifier.telegram.shown).insert(place, request.ask.id.clone());
            self.shown.push(Shown {
                request: request.ask.id,
                barred: request.barred,
                place,
                summary: request.standing.summary,
                siblings: request.siblings.len(),
                is_open: true,
            });
        }
        self.notifier.note_delivery(self.device, &sent).await;
        sent.map(drop)
    }

    async fn outdated(&mut self, recipient: &Recipient) -> Option<(usize, Request)> {
        for (index, shown) in self.shown.iter_mut().enumerate() {
            match recipient.request(&self.notifier.desk, &shown.request).await {
                Ok(request) => {
                    let now = (&request.standing.summary, request.siblings.len(), request.barred);
                    if now != (&shown.summary, shown.siblings, shown.barred) {
                        return Some((index, request));
                    }
                }
                // The member has left its space, and its place is free for another.
                Err(Error::NotFound(_)) => shown.is_open = false,
                Err(_) => {}
            }
        }
        None
    }

    async fn rewrite(&mut self, index: usize, request: Request) -> Result<(), Failure> {
        let (bot, chat) = self.notifier.chat(self.device).await?;
        let shown = &mut self.shown[index];
        let sent = bot
            .edit(chat, shown.place.1, &self.notifier.message(&request, false, chat.language).await?)
            .await;
        if is_over(&sent) {
            shown.is_open = request.standing.state == State::Pending;
            (shown.siblings, shown.barred) = (request.siblings.len(), request.barred);
            shown.summary = request.standing.summary;
        }
        if self.shown.len() > OPEN_AT_ONCE + FOLLOWED
            && let Some(oldest) = self.shown.iter().position(|shown| !shown.is_open)
        {
            lock(&self.notifier.telegram.shown).remove(&self.shown.remove(oldest).place);
        }
        sent
    }
}

/// Whether trying again is of no use, because it worked or never will.
fn is_over(sent: &Result<(), Failure>) -> bool {
    sent.as_ref().err().is_none_or(|failure| failure.retry == Retry::Never)
}

impl Notifier {
    /// Off the runtime's threads, since masking a large payload takes a while.
    pub(super) async fn message(
        &self,
        request: &Request,
        confirming: bool,
        language: Language,
    ) -> Result<message::Message, Failure> {
        let (link, request) = (request_link(&self.address.url(), &request.ask.id), request.clone());
        Ok(apart(move || message::of_request(&request, &link, confirming, language)).await?)
    }
}
