//! Tells people that a request waits. The desk only writes on a [`Board`]; each channel reads it in a
//! task of its own, so a slow or dead service delays neither a request nor another channel.

mod awake;
mod board;
mod channel;
mod desktop;
mod duty;
mod notice;
mod outbound;
mod programs;
mod push;
mod reader;
mod telegram;
mod tunnel;
pub mod views;
mod webhook;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use board::Board;
pub use programs::find_program;
use sayso_protocol::clock;
use sayso_protocol::team::FIRST_SPACE;
use tokio::task::JoinSet;
pub use webhook::{Webhook, WebhookFormat};

use self::channel::Channel;
use self::notice::Notice;
use self::outbound::Failure;
use self::reader::Recipient;
use self::views::TestResult;
use crate::gossip::Gossip;
use crate::http::Address;
use crate::team::Caller;
use crate::team::views::Role;
use crate::views::DeviceKind;
use crate::{Desk, Error};

#[derive(Debug, Clone)]
pub struct Settings {
    /// How long a notification waits when the agent's terminal or an open app can answer first.
    pub delay: Duration,
    /// Also tell when an agent finishes its turn.
    pub finished: bool,
    pub desktop: bool,
    pub keep_awake: bool,
    pub webhook: Option<Webhook>,
    /// Origins that may take pushes, beside those of the browser makers.
    pub push_services: Vec<String>,
    pub telegram_api: String,
}

pub struct Notifier {
    pub(crate) desk: Arc<Desk>,
    pub(crate) address: Arc<Address>,
    settings: Settings,
    signer: push::Signer,
    telegram: telegram::Telegram,
    tunnel: tunnel::Tunnel,
    /// The channels that belong to no device.
    shared: Vec<Channel>,
}

impl Notifier {
    /// Takes up what the last run kept, and starts every channel.
    pub async fn start(desk: Arc<Desk>, address: Address, settings: Settings) -> Result<Arc<Self>, Error> {
        let desktop = settings.desktop.then(desktop::Desktop::find).flatten().map(Channel::Desktop);
        let notifier = Arc::new(Self {
            signer: push::Signer::open(&desk.store).await?,
            telegram: telegram::Telegram::default(),
            tunnel: tunnel::Tunnel::default(),
            shared: settings.webhook.clone().map(Channel::Webhook).into_iter().chain(desktop).collect(),
            address: Arc::new(address),
            desk,
            settings,
        });
        notifier.restore_address().await?;
        tokio::spawn(duty::run(notifier.clone()));
        if notifier.desk.is_shared() {
            tokio::spawn(duty::follow_address(notifier.clone()));
        }
        if notifier.settings.keep_awake {
            tokio::spawn(awake::follow(notifier.desk.board.watch()));
        }
        Ok(notifier)
    }

    /// Has whichever desk runs the channels look again at the subscriptions and the bot.
    async fn announce_reach(&self) {
        self.desk.spread(Gossip::Reach).await;
    }

    /// Sends a test to the caller's device, or from the terminal to all of theirs, and says how each took it.
    pub(crate) async fn test(self: &Arc<Self>, caller: &Caller) -> Result<Vec<TestResult>, Error> {
        let to_all = caller.device.kind == DeviceKind::Terminal;
        let devices = self.desk.devices_of(caller).await?.into_iter();
        let devices = devices.filter(|device| device.notifications.on && (to_all || device.current));
        let channels = devices.map(|device| (device.name, Channel::Device(device.id, device.kind)));
        let shared = self.shared.iter().filter(|_| to_all && caller.has(Role::Admin, FIRST_SPACE));
        let shared = shared.map(|channel| (channel.name().into(), channel.clone()));
        let waiting = Recipient::Member(Box::new(caller.clone())).waiting(&self.desk);
        let mut tests = JoinSet::new();
        for (name, channel) in channels.chain(shared) {
            let notifier = self.clone();
            tests.spawn(async move {
                let notice = Notice::test(channel.language(&notifier).await, waiting);
                let sent = channel.deliver(&notifier, &notice).await;
                TestResult { name, problem: sent.err().map(|failure| failure.why) }
            });
        }
        let mut results = tests.join_all().await;
        results.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(results)
    }

    async fn note_delivery<T>(&self, device: &str, sent: &Result<T, Failure>) {
        let problem = sent.as_ref().err().map(|failure| failure.why.as_str());
        if let Err(error) = self.desk.store.note_delivery(device, clock::now(), problem).await {
            tracing::error!("{error}");
        }
    }
}
