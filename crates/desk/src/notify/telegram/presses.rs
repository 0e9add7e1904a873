//! What a press of a button does.

use sayso_engine::Risk;
use sayso_protocol::link::{Answer, Reach};
use serde::Deserialize;

use super::Chat;
use super::bot::{Bot, Sent};
use super::message::{self, Press};
use super::panels::{Outcome, Step};
use super::updates::User;
use crate::Error;
use crate::notify::Notifier;
use crate::notify::notice::line;
use crate::notify::outbound::{Failure, apart};
use crate::views::{Device, Request, State};

#[derive(Deserialize)]
pub(super) struct Pressed {
    id: String,
    from: User,
    message: Sent,
    data: String,
}

impl Notifier {
    pub(super) async fn take_press(&self, bot: &Bot, pressed: Pressed) -> Result<(), Failure> {
        let (chat, device) = self.chat_of(&pressed.from).await?;
        let Some(device) = device else {
            return bot.acknowledge(&pressed.id, &chat.language.say("telegram-not-paired", &[])).await;
        };
        let outcome = self.obey(bot, chat, &device, &pressed).await.unwrap_or_else(|failure| failure.why);
        bot.acknowledge(&pressed.id, &line(&outcome, 190)).await
    }

    /// Returns a few words for the person.
    async fn obey(
        &self,
        bot: &Bot,
        chat: Chat,
        device: &Device,
        pressed: &Pressed,
    ) -> Result<String, Failure> {
        let request = self.request_for(device, Press::request_id(&pressed.data)).await?;
        let say = |id| chat.language.say(id, &[]);
        let redraw = async |confirming| {
            let message = self.message(&request, confirming, chat.language).await?;
            bot.edit(chat, pressed.message.message_id, &message).await
        };
        if request.standing.state != State::Pending {
            // A message from before a restart still has its buttons.
            redraw(false).await.ok();
            return Ok(chat
                .language
                .say("too-late", &[("standing", &request.standing.summary_in(chat.language))]));
        }
        if let Some(barred) =
            request.barred.filter(|_| Press::read(&pressed.data, &request.ask) != Some(Press::Deny))
        {
            return Ok(Error::Barred(barred).said_in(chat.language));
        }
        if let Some(step) = Step::read(&pressed.data) {
            return self.take_step(bot, chat, device, pressed, step, request).await;
        }
        let card = &request.ask.card;
        let Some(press) = Press::read(&pressed.data, &request.ask) else {
            return Ok(Error::WrongDigest.said_in(chat.language));
        };
        match press {
            Press::Deny => Ok(self
                .decide(&request, device, Answer::Deny, None, Reach::default())
                .await
                .map(|()| say("telegram-denied"))?),
            _ if !message::can_approve(card) => Ok(say("telegram-approve-in-app")),
            Press::Back => redraw(false).await.map(|()| String::new()),
            Press::Approve if card.risk == Risk::Critical => redraw(true).await.map(|()| String::new()),
            Press::Approve | Press::Confirm => Ok(self
                .decide(&request, device, Answer::Approve, None, Reach::default())
                .await
                .map(|()| say("telegram-approved"))?),
        }
    }

    async fn take_step(
        &self,
        bot: &Bot,
        chat: Chat,
        device: &Device,
        pressed: &Pressed,
        step: Step,
        request: Request,
    ) -> Result<String, Failure> {
        let (data, language, panel) = (pressed.data.clone(), chat.language, pressed.message.message_id);
        let (outcome, request) = apart(move || (step.take(&data, &request, language), request)).await?;
        match outcome.ok_or(Error::WrongDigest)? {
            Outcome::Open(message) => drop(bot.send(chat, &message).await?),
            Outcome::Redraw(message) => bot.edit(chat, panel, &message).await?,
            Outcome::Close => bot.delete(chat, panel).await?,
            // The request's own message says what became of it.
            Outcome::Decide(answer, reach) => {
                self.decide(&request, device, answer, None, reach).await?;
                bot.delete(chat, panel).await.ok();
            }
        }
        Ok(String::new())
    }
}
