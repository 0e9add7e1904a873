//! What people say to the bot. Anyone can write to it, so only a paired user's id counts.

use std::sync::Arc;
use std::time::Duration;

use sayso_protocol::link::{Answer, Reach};
use sayso_protocol::words::Language;
use serde::Deserialize;
use tokio::time::sleep;

use super::Chat;
use super::absence::Command;
use super::bot::{Bot, Sent};
use super::message::Message;
use super::presses::Pressed;
use crate::notify::Notifier;
use crate::notify::notice::{self, line};
use crate::notify::outbound::{Backoff, Failure};
use crate::notify::reader::Recipient;
use crate::views::{Device, DeviceKind, NewDecision, NewDevice, Request};
use crate::{Error, lock, uninterrupted};

/// After a refusal that may not pass by itself, such as a second poller on the same bot.
const REFUSED_PAUSE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Update {
    message: Option<Said>,
    callback_query: Option<Pressed>,
}

#[derive(Deserialize)]
struct Said {
    from: User,
    chat: User,
    #[serde(default)]
    text: String,
    reply_to_message: Option<Sent>,
}

#[derive(Deserialize)]
pub(super) struct User {
    id: i64,
    #[serde(default)]
    first_name: String,
    /// Telegram does not always send it.
    language_code: Option<Language>,
}

pub async fn poll(notifier: Arc<Notifier>, bot: Bot) {
    let (mut offset, mut backoff, mut problem) = (0, Backoff::default(), None);
    loop {
        let polled = bot.updates(offset).await;
        let pause = backoff.after(polled.as_ref().err());
        let why = polled.as_ref().err().map(|failure| failure.why.clone());
        if why != problem {
            // The buttons are dead while polling fails, and the person has to be able to see that.
            for (device, _) in notifier.chats().await.unwrap_or_default() {
                notifier.note_delivery(&device.id, &polled).await;
            }
            why.iter().for_each(|why| tracing::warn!("{why}"));
            problem = why;
        }
        let Ok(updates) = polled else {
            sleep(pause.unwrap_or(REFUSED_PAUSE)).await;
            continue;
        };
        for update in updates {
            offset = update["update_id"].as_i64().map_or(offset, |id| id.saturating_add(1));
            let taken = match serde_json::from_value(update) {
                Ok(Update { message: Some(said), .. }) => notifier.take_message(&bot, said).await,
                Ok(Update { callback_query: Some(pressed), .. }) => notifier.take_press(&bot, pressed).await,
                _ => Ok(()),
            };
            if let Err(failure) = taken {
                tracing::warn!("{}", failure.why);
            }
        }
    }
}

impl Notifier {
    /// The user's chat, and its device if it is paired. A change of language is kept.
    pub(super) async fn chat_of(&self, user: &User) -> Result<(Chat, Option<Device>), Error> {
        let Some((device, kept)) = self.chats().await?.into_iter().find(|(_, chat)| chat.user == user.id)
        else {
            return Ok((Chat { user: user.id, language: user.language_code.unwrap_or_default() }, None));
        };
        let chat = Chat { language: user.language_code.unwrap_or(kept.language), ..kept };
        if chat != kept {
            self.desk.store.set_destination(&device.id, &chat).await?;
        }
        Ok((chat, Some(device)))
    }

    async fn take_message(self: &Arc<Self>, bot: &Bot, said: Said) -> Result<(), Failure> {
        // In a group, others would read the requests.
        if said.chat.id != said.from.id {
            return Ok(());
        }
        let (chat, device) = self.chat_of(&said.from).await?;
        if let (Some(command), Some(device)) = (Command::read(&said.text), &device) {
            return self.follow_command(bot, chat, device, command).await;
        }
        let replied = said.reply_to_message.map(|to| (chat.user, to.message_id));
        let request = replied.and_then(|place| lock(&self.telegram.shown).get(&place).cloned());
        let done = match (said.text.strip_prefix("/start "), device, request) {
            (Some(code), None, _) => return self.pair_chat(bot, chat, &said.from, code).await,
            (_, None, _) => return Ok(()),
            (_, Some(device), Some(id)) if !said.text.is_empty() => {
                self.deny(&id, &device, &said.text, chat.language).await
            }
            (_, Some(_), _) => Err(Error::Invalid(chat.language.say("telegram-help", &[]))),
        };
        match done {
            Ok(()) => Ok(()),
            Err(error) => bot.send(chat, &Message::plain(&error.said_in(chat.language))).await.map(drop),
        }
    }

    async fn pair_chat(
        self: &Arc<Self>,
        bot: &Bot,
        chat: Chat,
        user: &User,
        code: &str,
    ) -> Result<(), Failure> {
        let name = format!("Telegram ({})", line(&user.first_name, 40));
        let device =
            match self.desk.pair_as(NewDevice { code: code.into(), name }, DeviceKind::Telegram).await {
                Ok(paired) => paired.device,
                // A guesser must not be able to keep the bot busy with answers.
                Err(Error::TooManyAttempts) => return Ok(()),
                Err(error) => {
                    return bot.send(chat, &Message::plain(&error.said_in(chat.language))).await.map(drop);
                }
            };
        self.desk.store.set_destination(&device.id, &chat).await?;
        let greeted = bot.send(chat, &Message::plain(&chat.language.say("telegram-paired", &[]))).await;
        self.announce_reach().await;
        self.desk.practice(&self.desk.caller(device).await?).await?;
        greeted.map(drop)
    }

    pub(super) async fn request_for(&self, device: &Device, id: &str) -> Result<Request, Error> {
        Recipient::on(&self.desk, &device.id).await?.request(&self.desk, id).await
    }

    async fn deny(&self, id: &str, device: &Device, message: &str, language: Language) -> Result<(), Error> {
        let request = self.request_for(device, id).await?;
        if notice::is_question(&request.ask.card) {
            return Err(Error::Invalid(language.say("telegram-answer-in-app", &[])));
        }
        self.decide(&request, device, Answer::Deny, Some(message), Reach::default()).await.map(drop)
    }

    pub(super) async fn decide(
        &self,
        request: &Request,
        device: &Device,
        answer: Answer,
        message: Option<&str>,
        reach: Reach,
    ) -> Result<(), Error> {
        let digest = request.ask.digest.clone();
        let decision =
            NewDecision { digest, answer, message: message.map(str::to_owned), answers: Vec::new(), reach };
        let caller = self.desk.caller(device.clone()).await?;
        let (desk, id) = (self.desk.clone(), request.ask.id.clone());
        uninterrupted(async move { desk.decide(&caller, &id, decision).await }).await.map(drop)
    }
}
