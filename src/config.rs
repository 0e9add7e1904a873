//! `config.toml`, and the flags that override it.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};
use jiff::SignedDuration;
use sayso_agents::text_file;
use sayso_desk::notify::{self, Webhook, WebhookFormat};
use sayso_engine::handwritten;
use sayso_protocol::paths::Paths;
use serde::{Deserialize, Deserializer};

pub const USUAL_ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 7477);
pub const USUAL_DEADLINE: Duration = Duration::from_secs(10 * 60);
/// The installed hooks' own timeout is twice this.
const LONGEST_DEADLINE: Duration = Duration::from_secs(12 * 60 * 60);
const USUAL_DELAY: Duration = Duration::from_secs(8);
const LONGEST_DELAY: Duration = Duration::from_secs(5 * 60);
const TELEGRAM_API: &str = "https://api.telegram.org";

#[derive(Debug, Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// Where the app and the API listen; port 0 picks a free one [default: 127.0.0.1:7477]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    #[serde(default, deserialize_with = "address_field")]
    pub listen: Option<SocketAddr>,

    /// How long a request waits before it is denied, such as 90s or 1h [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = deadline)]
    #[serde(default, deserialize_with = "deadline_field")]
    pub deadline: Option<Duration>,

    /// The address of a tunnel or proxy in front of Sayso, such as https://sayso.example.com
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,

    /// Let an approval that names no scope cover its whole task, also one given at Claude Code's own prompt
    #[arg(long)]
    #[serde(default)]
    pub approval_covers_task: bool,

    /// The MCP servers whose requests can also be answered in the client's own chat.
    #[arg(skip)]
    #[serde(default)]
    pub ask_in_chat: Vec<String>,

    /// For how many days the record keeps a call. It has no flag, so that no trial run removes anything.
    #[arg(skip)]
    #[serde(default, deserialize_with = "keep_field")]
    pub keep_record: Option<NonZeroU32>,

    #[arg(skip)]
    #[serde(default)]
    pub notify: Notify,
}

/// The `[notify]` table. It has no flags, since a process's arguments are no place for a webhook's secret.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notify {
    #[serde(deserialize_with = "delay_field")]
    delay: Option<Duration>,
    finished: bool,
    desktop: Option<bool>,
    keep_awake: Option<bool>,
    webhook: Option<String>,
    webhook_format: Option<WebhookFormat>,
    webhook_token: Option<String>,
    push_services: Vec<String>,
    telegram_api: Option<String>,
}

impl Notify {
    pub fn settings(self) -> anyhow::Result<notify::Settings> {
        let webhook = self.webhook.map(|url| Webhook::new(&url, self.webhook_format, self.webhook_token));
        Ok(notify::Settings {
            delay: self.delay.unwrap_or(USUAL_DELAY),
            finished: self.finished,
            desktop: self.desktop.unwrap_or(true),
            keep_awake: self.keep_awake.unwrap_or(true),
            webhook: webhook.transpose().context("config.toml")?,
            push_services: self.push_services,
            telegram_api: self.telegram_api.unwrap_or_else(|| TELEGRAM_API.into()),
        })
    }
}

impl Config {
    /// What `config.toml` says, with no flags.
    pub fn saved(paths: &Paths) -> anyhow::Result<Self> {
        Self::default().or_file(&paths.settings())
    }

    /// Fails if a daemon could not start with `config.toml` as it is.
    pub fn check(paths: &Paths) -> anyhow::Result<()> {
        Self::saved(paths)?.notify.settings().map(drop)
    }

    /// Fills what the flags left open from `file`, which need not exist.
    pub fn or_file(self, file: &Path) -> anyhow::Result<Self> {
        let saved: Self = match text_file::read(file, text_file::OWN_MEBIBYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", file.display())),
            Ok(text) => handwritten::settings(&text, &["webhook_format"])
                .map_err(|problem| anyhow!(problem.report(file.display(), &text)))?,
        };
        Ok(Self {
            listen: self.listen.or(saved.listen),
            deadline: self.deadline.or(saved.deadline),
            public_url: self.public_url.or(saved.public_url),
            approval_covers_task: self.approval_covers_task || saved.approval_covers_task,
            ask_in_chat: saved.ask_in_chat,
            keep_record: saved.keep_record,
            notify: saved.notify,
        })
    }
}

pub fn address(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.trim().to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("`{text}` is not an address with a port; write it like {USUAL_ADDRESS}"))
}

fn time(text: &str) -> Option<Duration> {
    text.trim().to_lowercase().parse::<SignedDuration>().ok()?.try_into().ok()
}

pub fn deadline(text: &str) -> Result<Duration, String> {
    time(text)
        .filter(|time| (Duration::from_secs(1)..=LONGEST_DEADLINE).contains(time))
        .ok_or_else(|| format!("`{text}` is not a time between 1s and 12h; write it like 90s or 10m"))
}

/// Only days are taken: `6m` could be minutes or months, and a wrong guess would remove the record.
pub fn days(text: &str) -> Result<NonZeroU32, String> {
    let number = ["days", "day", "d"]
        .iter()
        .find_map(|unit| text.trim().to_lowercase().strip_suffix(unit)?.trim().parse().ok());
    number.ok_or_else(|| format!("`{text}` is not a number of days, 1 or more; write it like 90d"))
}

/// A bare number is read as text, so that its refusal shows what to write.
fn as_text<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    let value = serde_json::Value::deserialize(field)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn keep_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<NonZeroU32>, D::Error> {
    let text = as_text(field)?;
    let days = (!text.trim().eq_ignore_ascii_case("forever")).then(|| days(&text));
    days.transpose().map_err(|why| serde::de::Error::custom(format!("{why}, or as forever")))
}

fn address_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<SocketAddr>, D::Error> {
    address(&as_text(field)?).map(Some).map_err(serde::de::Error::custom)
}

fn delay_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Duration>, D::Error> {
    let text = as_text(field)?;
    let delay = time(&text).filter(|time| *time <= LONGEST_DELAY).map(Some);
    delay.ok_or_else(|| {
        serde::de::Error::custom(format!("`{text}` is not a time between 0s and 5m; write it like 8s"))
    })
}

fn deadline_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Duration>, D::Error> {
    deadline(&as_text(field)?).map(Some).map_err(serde::de::Error::custom)
}
