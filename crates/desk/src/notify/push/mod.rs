//! Web Push (RFC 8030), in the declarative format, which browsers without it hand to the service worker.

mod encrypt;
mod signer;

use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};
use serde_json::json;
pub use signer::Signer;
use ureq::http::{Request, StatusCode, header};
use url::Url;

use super::Notifier;
use super::notice::Notice;
use super::outbound::{self, Failure, PATIENCE, Reply};
use super::views::Subscription;
use crate::Error;
use crate::views::{Device, DeviceKind};

const SERVICE: &str = "The push service";
/// The browser makers' services. A leading dot stands for any subdomain.
const HOSTS: [&str; 5] = [
    ".push.apple.com",
    "fcm.googleapis.com",
    "jmt17.google.com",
    ".push.services.mozilla.com",
    ".notify.windows.com",
];
const MAX_ENDPOINT: usize = 4096;

#[derive(Serialize, Deserialize)]
struct Destination {
    subscription: Subscription,
    /// The origin at which this device has the app.
    app: String,
}

impl Notifier {
    pub(crate) fn push_key(&self) -> String {
        self.signer.public_key()
    }

    pub(crate) async fn subscribe(
        &self,
        device: &Device,
        subscription: Subscription,
        app: String,
    ) -> Result<(), Error> {
        if device.kind != DeviceKind::Browser {
            return Err(Error::Invalid("Only a browser can take pushes.".into()));
        }
        endpoint(&subscription.endpoint, &self.settings.push_services).map_err(Error::Invalid)?;
        encrypt::encrypt(&subscription.keys, b"").map_err(|failure| Error::Invalid(failure.why))?;
        self.desk.store.set_destination(&device.id, &Destination { subscription, app }).await?;
        self.announce_reach().await;
        Ok(())
    }

    pub(super) async fn push_language(&self, device: &str) -> Language {
        let to = self.desk.store.destination::<Destination>(device).await.ok().flatten();
        to.and_then(|to| to.subscription.language).unwrap_or_default()
    }

    pub(super) async fn push(&self, device: &str, notice: &Notice) -> Result<(), Failure> {
        let Some(to) = self.desk.store.destination::<Destination>(device).await? else { return Ok(()) };
        let sent = self.push_to(device, &to, notice).await;
        self.note_delivery(device, &sent).await;
        sent
    }

    async fn push_to(&self, device: &str, to: &Destination, notice: &Notice) -> Result<(), Failure> {
        let body = to.subscription.language.unwrap_or_default().say("notice-see-app", &[]);
        let short = Notice { body, ..notice.clone() };
        let fits = payload(notice, &to.app).len() <= encrypt::MAX_PLAINTEXT;
        let mut reply = self.post(to, if fits { notice } else { &short }).await?;
        if reply.status == StatusCode::PAYLOAD_TOO_LARGE && fits {
            reply = self.post(to, &short).await?;
        }
        if matches!(reply.status, StatusCode::NOT_FOUND | StatusCode::GONE) {
            self.desk.store.drop_destination(device, to).await?;
            return Err(Failure::lasting("The subscription has ended. Notifications need turning on again."));
        }
        reply.checked(SERVICE)
    }

    async fn post(&self, to: &Destination, notice: &Notice) -> Result<Reply, Failure> {
        // Checked again, since the settings may have changed.
        let url =
            endpoint(&to.subscription.endpoint, &self.settings.push_services).map_err(Failure::lasting)?;
        // No `Topic`: Apple refuses it.
        let head = Request::post(url.as_str())
            .header(header::AUTHORIZATION, self.signer.authorization(&url, &to.app)?)
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header("ttl", notice.life.as_secs().max(1))
            .header("urgency", "high");
        let body = encrypt::encrypt(&to.subscription.keys, payload(notice, &to.app).as_bytes())?;
        outbound::send(SERVICE, head, body, PATIENCE).await
    }
}

fn payload(notice: &Notice, app: &str) -> String {
    // Versions of Safari differ on where the badge goes.
    let notification = json!({"title": notice.title, "body": notice.body, "navigate": notice.link(app),
                              "app_badge": notice.waiting.to_string()});
    json!({"web_push": 8030, "notification": notification, "app_badge": notice.waiting}).to_string()
}

/// A device names the endpoint, and must not be able to aim the desk at just any address.
fn endpoint(text: &str, admitted: &[String]) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| {
        text.len() <= MAX_ENDPOINT && url.has_host() && url.username().is_empty() && url.password().is_none()
    });
    let url = url.ok_or("The subscription's endpoint is not a plain address.")?;
    let host = url.domain().unwrap_or_default();
    let is_known = |known: &&str| if known.starts_with('.') { host.ends_with(known) } else { host == *known };
    let is_public = url.scheme() == "https" && url.port().is_none() && HOSTS.iter().any(is_known);
    if is_public
        || admitted.iter().any(|origin| Url::parse(origin).is_ok_and(|own| own.origin() == url.origin()))
    {
        return Ok(url);
    }
    let origin = url.origin().ascii_serialization();
    Err(format!(
        "{origin} is not a known push service. To trust it, add it to `push_services` in config.toml."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_or_admitted_services_take_pushes() {
        let admitted = ["http://127.0.0.1:9000/".to_owned()];
        let check = |text, expected| assert_eq!(endpoint(text, &admitted).is_ok(), expected, "{text}");
        check("https://web.push.apple.com/abc", true);
        check("https://FCM.googleapis.com:443/fcm/send/abc", true);
        check("https://updates.push.services.mozilla.com/wpush/v2/abc", true);
        check("https://wns2-par02p.notify.windows.com/w/?token=abc", true);
        check("http://127.0.0.1:9000/abc", true);
        check("http://127.0.0.1:9001/abc", false);
        check("http://web.push.apple.com/abc", false);
        check("https://web.push.apple.com:8443/abc", false);
        check("https://web.push.apple.com.example.com/abc", false);
        check("https://notfcm.googleapis.com/abc", false);
        check("https://web.push.apple.com@example.com/abc", false);
        check("https://example.com\\@web.push.apple.com/abc", false);
        check("https://192.0.2.1/abc", false);
        check("blob:http://127.0.0.1:9000/abc", false);
        check("", false);
    }
}
