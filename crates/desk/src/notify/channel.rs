//! One place that notices go to, and the pace at which they go.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use sayso_protocol::words::Language;
use tokio::time::sleep;

use super::desktop::Desktop;
use super::notice::Notice;
use super::outbound::{Backoff, Failure};
use super::reader::{Reader, Recipient, Untold};
use super::{Notifier, Webhook};
use crate::Error;
use crate::views::DeviceKind;

/// Calls made together arrive within this, and make one notice.
const GATHER: Duration = Duration::from_millis(300);
/// After a notice, whatever arrives within this makes one more.
const QUIET: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub enum Channel {
    Device(String, DeviceKind),
    Webhook(Webhook),
    Desktop(Desktop),
}

impl Channel {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Device(..) => "a device",
            Self::Webhook(_) => "the webhook",
            Self::Desktop(_) => "this desktop",
        }
    }

    pub async fn language(&self, notifier: &Notifier) -> Language {
        match self {
            Self::Device(id, DeviceKind::Telegram) => notifier.chat_language(id).await,
            Self::Device(id, _) => notifier.push_language(id).await,
            Self::Webhook(_) | Self::Desktop(_) => language_of_locale(|name| env::var(name).ok()),
        }
    }

    /// `member` is the device's, and else empty.
    pub async fn follow(self, notifier: Arc<Notifier>, member: String) {
        let key = if let Self::Device(id, _) = &self { id } else { self.name() };
        let mut reader = Reader::new(&notifier, key, &member);
        let (mut backoff, mut logged) = (Backoff::default(), None);
        loop {
            let items = reader.untold();
            if !items.iter().any(Untold::is_due) {
                reader.wait(&items).await;
                continue;
            }
            sleep(GATHER).await;
            let recipient = match &self {
                Self::Device(id, _) => Recipient::on(&notifier.desk, id).await,
                Self::Webhook(_) | Self::Desktop(_) => Ok(Recipient::Operator),
            };
            let recipient = match recipient {
                Ok(recipient) => recipient,
                Err(Error::NotPaired) => return,
                Err(_) => {
                    sleep(QUIET).await;
                    continue;
                }
            };
            let items = reader.untold_to(&recipient);
            if !items.iter().any(Untold::is_due) {
                continue;
            }
            let language = self.language(&notifier).await;
            let failure = match Notice::about(&notifier.desk, &recipient, &items, language).await {
                Some(notice) => self.deliver(&notifier, &notice).await.err(),
                None => None,
            };
            let why = failure.as_ref().map(|failure| failure.why.clone());
            if let Some(why) = why.as_ref().filter(|why| logged.as_ref() != Some(*why)) {
                tracing::warn!("cannot notify {}: {why}", self.name());
            }
            logged = why;
            match backoff.after(failure.as_ref()) {
                Some(pause) => sleep(pause).await,
                None => {
                    reader.mark_told(&items).await;
                    sleep(QUIET).await;
                }
            }
        }
    }

    pub async fn deliver(&self, notifier: &Notifier, notice: &Notice) -> Result<(), Failure> {
        match self {
            Self::Device(id, DeviceKind::Telegram) => notifier.tell_chat(id, notice).await,
            Self::Device(id, _) => notifier.push(id, notice).await,
            Self::Webhook(webhook) => webhook.send(notice, &notice.link(&notifier.address.url())).await,
            Self::Desktop(desktop) => desktop.show(notice).await,
        }
    }
}

/// Reads the locale variables as gettext does: `LANGUAGE` lists preferences, unless the locale is `C`.
fn language_of_locale(variable: impl Fn(&str) -> Option<String>) -> Language {
    let locale =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(&variable).find(|value| !value.is_empty());
    let Some(locale) = locale.filter(|locale| !matches!(locale.split('.').next(), Some("C" | "POSIX")))
    else {
        return Language::ENGLISH;
    };
    let preferred = variable("LANGUAGE").unwrap_or_default();
    let tags = preferred.split(':').filter(|tag| !tag.is_empty()).chain([locale.as_str()]);
    tags.map(Language::from_tag).find(|language| language.is_shipped()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_locale_variables_name_the_language() {
        let check = |environment: &str, expected| {
            let variable = |name: &str| {
                environment
                    .split(' ')
                    .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
            };
            assert_eq!(language_of_locale(variable).tag(), expected, "{environment}");
        };
        check("", "en");
        check("LANG=de_DE.UTF-8", "de");
        check("LANG=de_DE LC_MESSAGES=ko_KR LC_ALL=", "ko");
        check("LANG=de_DE LC_MESSAGES=ko_KR LC_ALL=zh_CN", "zh");
        check("LANG=fr_FR LANGUAGE=fr:de:en", "de");
        check("LANG=C.UTF-8 LANGUAGE=de", "en");
    }
}
