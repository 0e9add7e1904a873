//! `/away 8h` and `/back`.

use sayso_protocol::trust::Control;
use sayso_protocol::words::Language;

use super::Chat;
use super::bot::Bot;
use super::message::{self, Message};
use crate::notify::Notifier;
use crate::notify::notice::Notice;
use crate::notify::outbound::Failure;
use crate::scopes;
use crate::team::Caller;
use crate::views::Device;

pub enum Command<'a> {
    /// With the length of time, as it was typed.
    Away(&'a str),
    Back,
}

impl<'a> Command<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        // A client may add the bot's name.
        match first.split('@').next()?.to_lowercase().as_str() {
            "/away" => Some(Self::Away(rest)),
            "/back" => Some(Self::Back),
            _ => None,
        }
    }
}

impl Notifier {
    pub(super) async fn follow_command(
        &self,
        bot: &Bot,
        chat: Chat,
        device: &Device,
        command: Command<'_>,
    ) -> Result<(), Failure> {
        let say = |id| chat.language.say(id, &[]);
        let caller = self.desk.caller(device.clone()).await?;
        let Command::Away(length) = command else { return self.come_back(bot, chat, &caller).await };
        let control = scopes::seconds(length).map(|seconds| Control::Away { seconds });
        let reply = match control.ok().filter(|control| control.check().is_ok()) {
            None => say("trust-away-usage"),
            Some(control) => match self.desk.control(&caller, control).await {
                Ok(_) => ["trust-away-on", "trust-away-detail", "trust-away-end"].map(say).join("\n"),
                Err(error) => error.said_in(chat.language),
            },
        };
        bot.send(chat, &Message::plain(&reply)).await.map(drop)
    }

    async fn come_back(&self, bot: &Bot, chat: Chat, caller: &Caller) -> Result<(), Failure> {
        self.desk.control(caller, Control::Back {}).await?;
        bot.send(chat, &self.digest_message(caller, chat.language).await?).await?;
        // Only now, so that a digest that was not sent can still be read elsewhere.
        Ok(self.desk.control(caller, Control::DigestRead {}).await.map(drop)?)
    }

    async fn digest_message(&self, caller: &Caller, language: Language) -> Result<Message, Failure> {
        const LISTED: usize = 12;
        Ok(match self.desk.digest(caller.name()).await? {
            Some(digest) => message::of_notice(&Notice::of_digest(&digest, "trust-digest", LISTED, language)),
            None => Message::plain(&language.say("trust-not-away", &[])),
        })
    }
}
