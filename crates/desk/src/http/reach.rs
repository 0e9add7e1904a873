//! The routes for being reached: notifications, the public address and Telegram.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{App, Body, Reply};
use crate::gossip::Gossip;
use crate::notify::Notifier;
use crate::notify::views::{BotName, NewAddress, NewBot, Presence, PushKey, Reach, Subscription, TestResult};
use crate::team::Caller;
use crate::views::{Device, DeviceKind, Problem, Request};
use crate::{Error, uninterrupted};

type Notifying = Extension<Arc<Notifier>>;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(push_key, subscribe, unsubscribe))
        .routes(routes!(test_notifications))
        .routes(routes!(presence))
        .routes(routes!(practice))
        .routes(routes!(address, open_address, close_address))
        .routes(routes!(set_bot, forget_bot))
}

/// The key that a browser subscribes with.
#[utoipa::path(get, path = "/api/push", responses((status = 200, body = PushKey, description = "The key")))]
async fn push_key(Extension(notifier): Notifying) -> Json<PushKey> {
    Json(PushKey { key: notifier.push_key() })
}

/// Send this device's notifications to a push subscription.
#[utoipa::path(put, path = "/api/push", request_body = Subscription, responses(
    (status = 204, description = "Subscribed"),
    (status = 400, body = Problem, description = "The keys are wrong, or the endpoint is no known push service"),
))]
async fn subscribe(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
    headers: HeaderMap,
    subscription: Body<Subscription>,
) -> Result<StatusCode, Error> {
    let app = notifier.address.page_origin(&headers);
    notifier.subscribe(&device, subscription?.0, app).await.map(|()| StatusCode::NO_CONTENT)
}

/// Stop this device's notifications.
#[utoipa::path(delete, path = "/api/push", responses((status = 204, description = "Stopped")))]
async fn unsubscribe(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
) -> Result<StatusCode, Error> {
    notifier.desk.store.stop_notifying(&device.id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Send a test notification to this device. From the terminal, it goes to every device and channel of the caller's.
#[utoipa::path(post, path = "/api/test-notifications",
    responses((status = 200, body = [TestResult], description = "How each took it")))]
async fn test_notifications(
    Extension(notifier): Notifying,
    Extension(caller): Extension<Caller>,
) -> Reply<Vec<TestResult>> {
    notifier.test(&caller).await.map(Json)
}

/// Say whether this device's screen is being looked at. Notifications then wait a moment.
#[utoipa::path(put, path = "/api/presence", request_body = Presence, responses((status = 204, description = "Noted")))]
async fn presence(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
    presence: Body<Presence>,
) -> Result<StatusCode, Error> {
    let (member, is_visible) = (device.member.unwrap_or_default(), presence?.visible);
    notifier.desk.spread(Gossip::Visible { member, device: device.id, is_visible }).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a practice request. Nothing runs, whatever the answer.
#[utoipa::path(post, path = "/api/practice", responses((status = 200, body = Request, description = "The request")))]
async fn practice(Extension(notifier): Notifying, Extension(caller): Extension<Caller>) -> Reply<Request> {
    uninterrupted(async move { notifier.desk.practice(&caller).await }).await.map(Json)
}

/// The address by which other devices reach this desk.
#[utoipa::path(get, path = "/api/address", responses((status = 200, body = Reach, description = "The address")))]
async fn address(Extension(notifier): Notifying) -> Json<Reach> {
    Json(Reach { url: notifier.address.url(), opened: notifier.address.opened() })
}

/// Answer to a public address, or open a Cloudflare tunnel.
#[utoipa::path(post, path = "/api/address", request_body = NewAddress, responses(
    (status = 200, body = Reach, description = "The address"),
    (status = 400, body = Problem, description = "The address is not HTTPS, or the tunnel did not open"),
    (status = 403, body = Problem, description = "Only the terminal may"),
))]
async fn open_address(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
    new: Body<NewAddress>,
) -> Reply<Reach> {
    only_terminal(&device)?;
    notifier.open_address(new?.0).await?;
    Ok(address(Extension(notifier)).await)
}

/// Stop answering to the address that was opened, and end its Cloudflare tunnel.
#[utoipa::path(delete, path = "/api/address", responses(
    (status = 204, description = "Closed"),
    (status = 403, body = Problem, description = "Only the terminal may"),
))]
async fn close_address(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
) -> Result<StatusCode, Error> {
    only_terminal(&device)?;
    notifier.close_address().await.map(|()| StatusCode::NO_CONTENT)
}

/// Set the Telegram bot. Sending it `/start CODE`, with a pairing code, then pairs a chat.
#[utoipa::path(post, path = "/api/telegram", request_body = NewBot, responses(
    (status = 200, body = BotName, description = "Telegram takes the token"),
    (status = 400, body = Problem, description = "Telegram refuses the token, or cannot be reached"),
    (status = 403, body = Problem, description = "Only the terminal may"),
    (status = 404, body = Problem, description = "No token was given or saved"),
))]
async fn set_bot(
    Extension(notifier): Notifying,
    Extension(caller): Extension<Caller>,
    bot: Body<NewBot>,
) -> Reply<BotName> {
    only_terminal(&caller.device)?;
    let Json(NewBot { token }) = bot?;
    // Any member may learn the bot's name, to pair a chat.
    if token.is_some() {
        super::rights::require_keeper(&notifier.desk, &caller).await?;
    }
    notifier.set_bot(token.as_deref()).await.map(Json)
}

/// Forget the Telegram bot, and revoke its chats.
#[utoipa::path(delete, path = "/api/telegram", responses(
    (status = 204, description = "Forgotten"),
    (status = 403, body = Problem, description = "Only the terminal may"),
))]
async fn forget_bot(
    Extension(notifier): Notifying,
    Extension(device): Extension<Device>,
) -> Result<StatusCode, Error> {
    only_terminal(&device)?;
    uninterrupted(async move { notifier.forget_bot().await }).await.map(|()| StatusCode::NO_CONTENT)
}

/// A lost phone must not be able to expose the desk, or to send its requests elsewhere.
fn only_terminal(device: &Device) -> Result<(), Error> {
    match device.kind {
        DeviceKind::Terminal => Ok(()),
        _ => Err(Error::Forbidden("Only `sayso pair` in a terminal can change this.".into())),
    }
}
