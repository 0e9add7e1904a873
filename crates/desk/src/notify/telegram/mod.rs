//! Telegram, by long polling, so that it needs no inbound port. A paired chat is a device.

mod absence;
mod bot;
mod chat;
mod message;
mod panels;
mod updates;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub use chat::follow;
use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};
use tokio::task::AbortHandle;

use self::bot::Bot;
use super::Notifier;
use super::notice::Notice;
use super::outbound::Failure;
use super::views::BotName;
use crate::views::{Device, DeviceKind};
use crate::{Error, lock};

const KEPT: &str = "telegram-token";

#[derive(Default)]
pub struct Telegram {
    /// With the task that polls it.
    bot: Mutex<Option<(Bot, AbortHandle)>>,
    /// The request that each message shows, by chat and message, so that a reply can deny it.
    shown: Mutex<HashMap<(i64, i64), String>>,
}

/// A private chat has the id of its user.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Chat {
    user: i64,
    /// As of the user's last message or press.
    #[serde(default)]
    language: Language,
}

impl Notifier {
    pub(super) async fn restore_bot(self: &Arc<Self>) -> Result<(), Error> {
        if let Some(token) = self.desk.store.kept::<String>(KEPT).await? {
            self.use_bot(Some(Bot::new(&self.settings.telegram_api, &token)?));
        }
        Ok(())
    }

    /// Checks a new token with Telegram and keeps it, or checks the kept one.
    pub(crate) async fn set_bot(self: &Arc<Self>, token: Option<&str>) -> Result<BotName, Error> {
        let Some(token) = token.map(str::trim) else {
            return self.bot().ok_or(Error::NotFound("Telegram bot"))?.name().await;
        };
        let bot = Bot::new(&self.settings.telegram_api, token)?;
        let name = bot.name().await?;
        self.desk.store.keep(KEPT, &token).await?;
        self.use_bot(Some(bot));
        Ok(name)
    }

    /// Forgets the token and revokes every chat.
    pub(crate) async fn forget_bot(self: &Arc<Self>) -> Result<(), Error> {
        self.use_bot(None);
        for (device, _) in self.chats().await? {
            self.desk.revoke(&device.id).await?;
        }
        self.desk.store.forget(KEPT).await?;
        self.desk.store.drop_old_versions().await
    }

    /// Stops the last poller: Telegram allows one for each bot.
    fn use_bot(self: &Arc<Self>, bot: Option<Bot>) {
        let mut current = lock(&self.telegram.bot);
        if let Some((_, poller)) = current.take() {
            poller.abort();
        }
        *current =
            bot.map(|bot| (bot.clone(), tokio::spawn(updates::poll(self.clone(), bot)).abort_handle()));
    }

    fn bot(&self) -> Option<Bot> {
        lock(&self.telegram.bot).as_ref().map(|(bot, _)| bot.clone())
    }

    async fn chats(&self) -> Result<Vec<(Device, Chat)>, Error> {
        let mut chats = Vec::new();
        for device in self.desk.store.devices().await? {
            if device.kind == DeviceKind::Telegram
                && let Some(chat) = self.desk.store.destination(&device.id).await?
            {
                chats.push((device, chat));
            }
        }
        Ok(chats)
    }

    /// Read afresh for every message, so that a revoked chat gets none.
    async fn chat(&self, device: &str) -> Result<(Bot, Chat), Failure> {
        let chat = self.desk.store.destination(device).await?;
        self.bot()
            .zip(chat)
            .ok_or_else(|| Failure::lasting("Telegram is not set up. Run `sayso pair --telegram`."))
    }

    pub(super) async fn chat_language(&self, device: &str) -> Language {
        self.chat(device).await.map(|(_, chat)| chat.language).unwrap_or_default()
    }

    pub(super) async fn tell_chat(&self, device: &str, notice: &Notice) -> Result<(), Failure> {
        let (bot, chat) = self.chat(device).await?;
        let sent = bot.send(chat, &message::of_notice(notice)).await;
        self.note_delivery(device, &sent).await;
        sent.map(drop)
    }
}
