//! The Bot API. The token is part of every address, and of no message or log.

use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use ureq::http::{Request, header};

use super::Chat;
use super::message::Message;
use crate::Error;
use crate::notify::outbound::{self, Failure, PATIENCE};
use crate::notify::views::BotName;

const SERVICE: &str = "Telegram";
/// How long Telegram holds a poll that has nothing to say.
const POLL: Duration = Duration::from_secs(25);

#[derive(Clone)]
pub struct Bot {
    api: String,
    token: String,
}

#[derive(Deserialize)]
pub struct Sent {
    pub message_id: i64,
}

impl Bot {
    pub fn new(api: &str, token: &str) -> Result<Self, Error> {
        let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":_-".contains(&byte));
        if !is_plain || !token.contains(':') {
            return Err(Error::Invalid(
                "That is not a bot token. @BotFather gives one like 123456:ABC-def.".into(),
            ));
        }
        Ok(Self { api: api.trim_end_matches('/').into(), token: token.into() })
    }

    pub async fn name(&self) -> Result<BotName, Error> {
        self.call("getMe", json!({}), PATIENCE).await.map_err(|failure| Error::Invalid(failure.why))
    }

    /// Unparsed, so that one odd update cannot block the rest. Asking from `offset` confirms those before.
    pub async fn updates(&self, offset: i64) -> Result<Vec<Value>, Failure> {
        let wanted = json!({"offset": offset, "limit": 20, "timeout": POLL.as_secs(),
                            "allowed_updates": ["message", "callback_query"]});
        self.call("getUpdates", wanted, POLL + PATIENCE).await
    }

    /// Returns the message's id.
    pub async fn send(&self, chat: Chat, message: &Message) -> Result<i64, Failure> {
        Ok(self.call::<Sent>("sendMessage", message.fields(chat), PATIENCE).await?.message_id)
    }

    pub async fn delete(&self, chat: Chat, id: i64) -> Result<(), Failure> {
        let fields = json!({"chat_id": chat.user, "message_id": id});
        self.call("deleteMessage", fields, PATIENCE).await.map(|IgnoredAny| ())
    }

    pub async fn edit(&self, chat: Chat, id: i64, message: &Message) -> Result<(), Failure> {
        let mut fields = message.fields(chat);
        fields["message_id"] = id.into();
        self.call("editMessageText", fields, PATIENCE).await.map(|IgnoredAny| ())
    }

    /// Without this the button keeps spinning.
    pub async fn acknowledge(&self, press: &str, text: &str) -> Result<(), Failure> {
        let fields = json!({"callback_query_id": press, "text": text});
        self.call("answerCallbackQuery", fields, PATIENCE).await.map(|IgnoredAny| ())
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        fields: Value,
        patience: Duration,
    ) -> Result<T, Failure> {
        let head = Request::post(format!("{}/bot{}/{method}", self.api, self.token));
        let head = head.header(header::CONTENT_TYPE, "application/json");
        let mut reply = outbound::send(SERVICE, head, fields.to_string().into(), patience).await?;
        let mut said: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        if reply.status.is_success() {
            let result = said.get_mut("result").and_then(|result| serde_json::from_value(result.take()).ok());
            return result.ok_or_else(|| Failure::lasting("Telegram's answer cannot be read."));
        }
        reply.retry_after =
            said["parameters"]["retry_after"].as_u64().map(Duration::from_secs).or(reply.retry_after);
        Err(reply
            .failure(SERVICE, &said["description"].as_str().unwrap_or_default().replace(&self.token, "…")))
    }
}
