//! Telegram, by long polling, so that it needs no inbound port. A paired chat is a device.

mod absence;
mod bot;
mod chat;
mod message;
mod panels;
mod presses;
mod updates;

use std::collections::HashMap;
use std::sync::Mutex;

pub use chat::follow;
use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};
pub use updates::poll;

use self::bot::Bot;
use super::Notifier;
use super::notice::Notice;
use super::outbound::Failure;
use super::views::BotName;
use crate::Error;
use crate::views::{Device, DeviceKind};

const KEPT: &str = "telegram-token";

#[derive(Default)]
pub struct Telegram {
    /// The request that each message shows, by chat and message, so that a reply can deny it.
    shown: Mutex<HashMap<(i64, i64), String>>,
}

/// A private chat has the id of its user.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Chat {
    user: i64,
    /// As of the user's last message or press.
    #[serde(default)]
    language: Language,
}

impl Notifier {
    pub(super) async fn bot_token(&self) -> Result<Option<String>, Error> {
        self.desk.store.kept(KEPT).await
    }

    /// Read afresh, since any desk may have changed it.
    pub(super) async fn bot(&self) -> Result<Option<Bot>, Error> {
        self.bot_token().await?.map(|token| Bot::new(&self.settings.telegram_api, &token)).transpose()
    }

    /// Checks a new token with Telegram and keeps it, or checks the kept one.
    pub(crate) async fn set_bot(&self, token: Option<&str>) -> Result<BotName, Error> {
        let Some(token) = token.map(str::trim) else {
            return self.bot().await?.ok_or(Error::NotFound("Telegram bot"))?.name().await;
        };
        let bot = Bot::new(&self.settings.telegram_api, token)?;
        let name = bot.name().await?;
        self.desk.store.keep(KEPT, &token).await?;
        self.announce_reach().await;
        Ok(name)
    }

    /// Forgets the token and revokes every chat.
    pub(crate) async fn forget_bot(&self) -> Result<(), Error> {
        for (device, _) in self.chats().await? {
            self.desk.revoke(&device.id).await?;
        }
        self.desk.store.forget(KEPT).await?;
        self.announce_reach().await;
        self.desk.store.drop_old_versions().await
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
            .await?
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
