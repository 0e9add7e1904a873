//! `sayso devices`.

use std::io::Write;

use anyhow::ensure;
use clap::{Args, Subcommand};
use sayso_desk::notify::views::TestResult;
use sayso_desk::views::{Device, DeviceKind, PairingCode};
use sayso_protocol::paths::Paths;

use super::Format;
use crate::client::{self, Client};
use crate::terminal::{self, BOLD, DANGER, DIM, GOOD, visible};

#[derive(Args)]
pub struct Devices {
    #[command(subcommand)]
    action: Option<DeviceAction>,
    #[command(flatten)]
    format: Format,
}

#[derive(Subcommand)]
enum DeviceAction {
    /// List the paired devices (the default)
    List,
    /// For an admin: list the devices of the space's members, any of which you can revoke
    Members,
    /// Send a test notification to every device, the webhook and this desktop
    Test,
    /// Cut a device off at once
    Revoke {
        /// The device's id, as `sayso devices` shows it
        #[arg(value_parser = client::id)]
        id: String,
    },
    /// Forget the Telegram bot's token, and revoke its chats
    ForgetTelegram,
}

impl Devices {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let (path, revoked) = match self.action.unwrap_or(DeviceAction::List) {
            DeviceAction::List => return list(&client, "devices", self.format),
            DeviceAction::Members => return list(&client, "space/devices", self.format),
            DeviceAction::Test => return test(&client, self.format),
            DeviceAction::Revoke { id } => (format!("devices/{id}"), id),
            DeviceAction::ForgetTelegram => ("telegram".into(), "telegram".into()),
        };
        client.delete(&path)?;
        if self.format.json {
            return Ok(terminal::json_line(&serde_json::json!({"revoked": revoked}))?);
        }
        Ok(writeln!(terminal::out(), "Revoked.")?)
    }
}

fn list(client: &Client, path: &str, format: Format) -> anyhow::Result<()> {
    let mut out = terminal::out();
    for device in client.get::<Vec<Device>>(path)? {
        if format.json {
            terminal::json_line(&device)?;
            continue;
        }
        let whose = device.member.as_ref().map(|member| format!("{member}: ")).unwrap_or_default();
        let (name, seen) = (visible(&(whose + &device.name)), terminal::time(device.last_seen_at));
        let notified = match (device.kind, device.notifications.on) {
            (DeviceKind::Terminal, _) => "",
            (_, true) => ", notifications on",
            (_, false) => ", notifications off",
        };
        writeln!(out, "{BOLD}{}{BOLD:#}  {name:<24}  {DIM}last seen {seen}{notified}{DIM:#}", device.id)?;
        if let (Some(problem), Some(at)) = (&device.notifications.problem, device.notifications.last_at) {
            let (at, problem) = (terminal::time(at), visible(problem));
            writeln!(out, "          {DANGER}The last notification failed{DANGER:#} ({at}): {problem}")?;
        }
    }
    Ok(())
}

fn test(client: &Client, format: Format) -> anyhow::Result<()> {
    let results: Vec<TestResult> = client.post("test-notifications", &())?;
    ensure!(!results.is_empty(), "Nothing takes notifications yet. `sayso pair` sets up a phone.");
    let mut out = terminal::out();
    for result in &results {
        let name = visible(&result.name);
        match &result.problem {
            _ if format.json => terminal::json_line(result)?,
            None => writeln!(out, "{GOOD}sent{GOOD:#}    {name}")?,
            Some(problem) => writeln!(out, "{DANGER}failed{DANGER:#}  {name}: {}", visible(problem))?,
        }
    }
    ensure!(results.iter().all(|result| result.problem.is_none()), "not every notification was sent");
    Ok(())
}

pub fn new_code(client: &Client) -> anyhow::Result<PairingCode> {
    client.post("pairing-codes", &())
}
