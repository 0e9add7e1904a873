//! What the routes for notifications take and give.

use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Whether a device is notified, and how that last went.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Notifications {
    pub on: bool,
    /// When the last one was sent or failed. A service that takes one does not promise to deliver it.
    #[schema(required)]
    pub last_at: Option<i64>,
    /// Why the last one failed.
    #[schema(required)]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PushKey {
    /// The `applicationServerKey`, in base64url.
    pub key: String,
}

/// As a browser's `PushSubscription.toJSON()` gives it, with the browser's language.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Subscription {
    pub endpoint: String,
    pub keys: SubscriptionKeys,
    /// Of the notifications. English unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SubscriptionKeys {
    pub p256dh: String,
    pub auth: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TestResult {
    /// The device or the channel.
    pub name: String,
    #[schema(required)]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Presence {
    /// Whether a person can see the pending requests. It holds for 40 seconds.
    pub visible: bool,
}

/// How other devices reach the desk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    TailscaleServe,
    TailscaleFunnel,
    Cloudflare,
    /// A proxy or tunnel that the user runs.
    Own,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PublicAddress {
    pub way: Way,
    pub url: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAddress {
    pub way: Way,
    /// Not for `cloudflare`, where the desk runs the tunnel and learns the address.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Reach {
    /// The address in links.
    pub url: String,
    /// What `sayso pair` opened.
    #[schema(required)]
    pub opened: Option<PublicAddress>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBot {
    /// From @BotFather. Without it, the saved one is checked.
    pub token: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct BotName {
    pub username: String,
}
