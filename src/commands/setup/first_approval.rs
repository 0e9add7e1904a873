//! The last two steps of the set-up: pairing a device, and a practice request to answer on it.

use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use sayso_agents::install::Finding;
use sayso_desk::http::Address;
use sayso_desk::views::{Device, DeviceKind, Request, State};
use sayso_protocol::paths::Paths;
use serde_json::json;

use crate::client::Client;
use crate::commands::pair::Pair;
use crate::commands::subcommand;
use crate::dialogue::step;
use crate::terminal::{self, visible};
use crate::{card, dialogue};

/// The life of a pairing code, and of a practice request.
const PATIENCE: Duration = Duration::from_secs(5 * 60);
const WAYS: [&str; 6] = ["tailscale", "funnel", "cloudflare", "telegram", "local", NO_WAY];
const NO_WAY: &str = "none";

#[derive(Args)]
pub struct FirstApproval {
    /// How to pair a device: tailscale, funnel, cloudflare, telegram, local, an https:// address of yours, or none [with --yes: local]
    #[arg(long, value_name = "WAY", value_parser = way)]
    pair: Option<String>,
    /// End with a practice request and wait for its answer, even with --yes
    #[arg(long)]
    practice: bool,
    /// Make no practice request
    #[arg(long, conflicts_with = "practice")]
    no_practice: bool,
}

impl FirstApproval {
    /// With `yes` nobody may be there, so nothing waits and nothing is opened unless a flag says so.
    pub fn run(&self, paths: &Paths, yes: bool) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let mut devices = paired(&client)?;
        let pairs = self.pair.as_deref().map_or(devices.is_empty(), |way| way != NO_WAY);
        if pairs {
            step("Your phone or browser")?;
            if self.pair(paths, yes)? && !yes {
                writeln!(terminal::out(), "\nWaiting for the device. Press Enter to go on without one.")?;
                let is_new = |device: &Device| devices.iter().all(|known| known.id != device.id);
                match until_enter(|| Ok(paired(&client)?.into_iter().find(is_new)))? {
                    Ended::Found(device) => dialogue::done(format!("Paired {}", visible(&device.name)))?,
                    Ended::Typed(_) => dialogue::report(&Finding::warning(
                        "Nothing was paired",
                        "`sayso pair` does it later.",
                    ))?,
                }
                devices = paired(&client)?;
            }
        }
        if self.practice || !yes && !self.no_practice && pairs {
            step("A practice request")?;
            practise(&client, !devices.is_empty())?;
        }
        Ok(())
    }

    /// Returns whether a code is on show. A way that fails from the menu leads back to the menu.
    fn pair(&self, paths: &Paths, yes: bool) -> anyhow::Result<bool> {
        let flag = self.pair.as_deref().or(yes.then_some("local")).map(|way| match WAYS.contains(&way) {
            true => format!("--{way}"),
            false => format!("--url={way}"),
        });
        loop {
            let Err(error) = subcommand::<Pair>(flag.as_deref())?.run(paths) else { return Ok(true) };
            if flag.is_some() {
                return Err(error);
            }
            eprintln!("{}", terminal::visible_lines(&format!("{error:#}")));
            if !dialogue::agrees(false, "Choose again?")? {
                return Ok(false);
            }
        }
    }
}

fn way(text: &str) -> Result<String, String> {
    if WAYS.contains(&text) {
        return Ok(text.into());
    }
    Address::https_origin(text).map_err(|_| format!("write {}, or an https:// address", WAYS.join(", ")))
}

fn paired(client: &Client) -> anyhow::Result<Vec<Device>> {
    let devices: Vec<Device> = client.get("devices")?;
    Ok(devices.into_iter().filter(|device| device.kind != DeviceKind::Terminal).collect())
}

fn practise(client: &Client, has_device: bool) -> anyhow::Result<()> {
    let request: Request = client.post("practice", &())?;
    let (mut out, path) = (terminal::out(), format!("requests/{}", request.ask.id));
    // No call stands behind it, so no preview is on its way.
    card::print(&mut out, &Request { preview: Some(Default::default()), ..request.clone() })?;
    let how = match (has_device, io::stdin().is_terminal()) {
        (true, true) => "Answer it on your device. Or here: Enter approves it, and `no` denies it.".into(),
        (false, true) => "Press Enter to approve it, or type `no`.".into(),
        (_, false) => {
            format!("Answer it on a device, or with `sayso approve {}`.", card::short_id(&request.ask.id))
        }
    };
    writeln!(out, "{how}")?;
    let answered =
        || Ok(Some(client.get::<Request>(&path)?).filter(|now| now.standing.state != State::Pending));
    let answered = match until_enter(answered)? {
        Ended::Found(answered) => answered,
        Ended::Typed(line) => {
            let agrees = ["", "y", "yes"].contains(&line.trim().to_lowercase().as_str());
            let answer = if agrees { "approve" } else { "deny" };
            client
                .post(&format!("{path}/decision"), &json!({"digest": request.ask.digest, "answer": answer}))?
        }
    };
    Ok(dialogue::done(answered.standing.summary)?)
}

enum Ended<T> {
    Found(T),
    /// Empty also if the time ran out.
    Typed(String),
}

/// What `look` finds, unless the user presses Enter or the time runs out first.
fn until_enter<T>(look: impl Fn() -> anyhow::Result<Option<T>>) -> anyhow::Result<Ended<T>> {
    let start = Instant::now();
    let mut line = String::new();
    while line.is_empty() && start.elapsed() < PATIENCE {
        if let Some(found) = look()? {
            return Ok(Ended::Found(found));
        }
        // A terminal has nothing to read until a line is complete.
        if io::stdin().is_terminal() && rustix::io::ioctl_fionread(io::stdin())? > 0 {
            io::stdin().read_line(&mut line)?;
        } else {
            thread::sleep(Duration::from_millis(150));
        }
    }
    Ok(Ended::Typed(line))
}
