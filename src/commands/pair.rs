//! `sayso pair`. A flag or a choice from the menu is the consent to open an address; nothing else is.

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Color, Style};
use anyhow::{Context, bail, ensure};
use clap::Args;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use sayso_desk::http::Address;
use sayso_desk::notify::views::{BotName, NewAddress, NewBot, PublicAddress, Reach, Way};
use sayso_desk::views::PairingCode;
use sayso_protocol::paths::Paths;

use super::tailscale::Tailscale;
use super::{Format, devices};
use crate::client::Client;
use crate::terminal::{self, BOLD, DIM, visible};

/// Fixed colours, so that the code scans in light and dark terminals alike.
const QR: Style = AnsiColor::BrightWhite.on_default().bg_color(Some(Color::Ansi(AnsiColor::Black)));

const MENU: &str = "How should your phone reach this computer?

  1  Tailscale Serve    Private. Needs Tailscale here and on the phone.
  2  Tailscale Funnel   On the internet, for paired devices only. Needs Tailscale here.
  3  Cloudflare tunnel  On the internet, for a first try: no account, but Cloudflare can
                        read the traffic, and you pair again after every restart.
  4  My own address     An HTTPS proxy that you run.
  5  Telegram           Opens nothing. Telegram can read the requests.
  6  No phone           Pair a browser on this computer.

Choose [6]: ";

#[derive(Args)]
pub struct Pair {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    format: Format,
}

#[derive(Args, Default, PartialEq)]
#[group(multiple = false)]
struct Choice {
    /// Open Sayso to your tailnet, with Tailscale Serve
    #[arg(long)]
    tailscale: bool,
    /// Open Sayso to the internet, with Tailscale Funnel
    #[arg(long)]
    funnel: bool,
    /// Open Sayso to the internet until it stops, with a Cloudflare quick tunnel
    #[arg(long)]
    cloudflare: bool,
    /// Answer to the address of your own HTTPS proxy
    #[arg(long, value_name = "URL", value_parser = Address::https_origin)]
    url: Option<String>,
    /// Pair a Telegram chat; the first time, the bot's token is read from standard input
    #[arg(long)]
    telegram: bool,
    /// Ask nothing and open nothing
    #[arg(long)]
    local: bool,
    /// Close the address that was opened, and pair nothing
    #[arg(long)]
    close: bool,
}

impl Pair {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let mut reach: Reach = client.get("address")?;
        let can_ask = !self.format.json && io::stdin().is_terminal() && io::stdout().is_terminal();
        let is_member = paths.has_joined_as_member();
        let must_ask =
            can_ask && !is_member && self.choice == Choice::default() && reach.url == client.about.url;
        let choice = if must_ask { Choice::ask()? } else { self.choice };
        ensure!(
            !is_member || choice.way().is_none_or(|way| way == Way::Own),
            "A shared desk opens no tunnel. Your phone reaches it at its own address, so run `sayso pair` alone."
        );
        if choice.close {
            return close(&client, reach.opened, self.format);
        }
        if choice.telegram {
            return pair_telegram(&client, self.format);
        }
        if let Some(way) = choice.way() {
            reach = open(&client, reach.opened, way, choice.url)?;
        }
        let pairing = devices::new_code(&client)?;
        let mut notes = vec![format!("Or go to {} and type {BOLD}{}{BOLD:#}", reach.url, pairing.code)];
        let advice = match reach.opened.map(|opened| opened.way) {
            Some(Way::TailscaleFunnel) => {
                "A new Funnel name can take ten minutes to work. `sayso pair --close` closes it."
            }
            Some(Way::Cloudflare) => "This address ends when Sayso stops, or with `sayso pair --close`.",
            Some(Way::TailscaleServe | Way::Own) => "`sayso pair --close` closes this address.",
            None if is_member => "",
            None if is_loopback(&reach.url) => {
                "Only this computer can open that address. `sayso pair --help` lists the ways for a phone."
            }
            None => "",
        };
        notes.extend((!advice.is_empty()).then(|| format!("{DIM}{advice}{DIM:#}")));
        show(&pairing, &notes, self.format)
    }
}

impl Choice {
    fn ask() -> anyhow::Result<Self> {
        let mut choice = Self::default();
        match ask(MENU)?.as_str() {
            "1" => choice.tailscale = true,
            "2" => choice.funnel = true,
            "3" => choice.cloudflare = true,
            "4" => choice.url = Some(Address::https_origin(&ask("Its address: ")?)?),
            "5" => choice.telegram = true,
            "6" | "" => choice.local = true,
            other => bail!("`{other}` is not a number from 1 to 6; nothing was opened"),
        }
        Ok(choice)
    }

    fn way(&self) -> Option<Way> {
        let ways = [
            (self.tailscale, Way::TailscaleServe),
            (self.funnel, Way::TailscaleFunnel),
            (self.cloudflare, Way::Cloudflare),
            (self.url.is_some(), Way::Own),
        ];
        ways.into_iter().find_map(|(chosen, way)| chosen.then_some(way))
    }
}

fn ask(question: &str) -> anyhow::Result<String> {
    eprint!("{question}");
    let mut answer = String::new();
    ensure!(io::stdin().read_line(&mut answer)? > 0, "no answer was given; nothing was changed");
    Ok(answer.trim().into())
}

fn open(
    client: &Client,
    old: Option<PublicAddress>,
    way: Way,
    mut url: Option<String>,
) -> anyhow::Result<Reach> {
    let mut old = old.filter(|old| Tailscale::serves(old.way));
    if Tailscale::serves(way) {
        let tailscale = Tailscale::find()?;
        // Both would use one port, and a Funnel must not stay public behind a private address.
        if let Some(old) = old.take_if(|old| old.way != way) {
            shut(client, &old)?;
        }
        url = Some(tailscale.open(way, &client.about.url)?);
    }
    let reach: Reach = client.post("address", &NewAddress { way, url })?;
    // Last, so that a way that fails leaves the old one working.
    if let Some(old) = old.filter(|old| old.url != reach.url) {
        stop_forwarding(client, &old)?;
    }
    Ok(reach)
}

pub(super) fn shut(client: &Client, address: &PublicAddress) -> anyhow::Result<()> {
    // The desk stops answering to the name even if Tailscale then fails.
    client.delete("address")?;
    if Tailscale::serves(address.way) { stop_forwarding(client, address) } else { Ok(()) }
}

fn stop_forwarding(client: &Client, address: &PublicAddress) -> anyhow::Result<()> {
    let closed = Tailscale::find().and_then(|tailscale| tailscale.close(address, &client.about.url));
    closed
        .with_context(|| format!("Tailscale may still forward {}; see `tailscale serve status`", address.url))
}

fn close(client: &Client, opened: Option<PublicAddress>, format: Format) -> anyhow::Result<()> {
    opened.iter().try_for_each(|address| shut(client, address))?;
    let closed = opened.map(|address| address.url);
    if format.json {
        return Ok(terminal::json_line(&serde_json::json!({"closed": closed}))?);
    }
    let mut out = terminal::out();
    match closed {
        Some(url) => writeln!(out, "Closed {url}.")?,
        None => writeln!(out, "`sayso pair` has opened no address.")?,
    }
    if let Some(url) = &client.about.public_url {
        writeln!(out, "Sayso still answers to {url}, its `public_url`.")?;
    }
    Ok(())
}

fn pair_telegram(client: &Client, format: Format) -> anyhow::Result<()> {
    let BotName { username } = client.post("telegram", &NewBot { token: None }).or_else(|problem| {
        eprintln!(
            "{} Send /newbot to @BotFather in Telegram, and paste its token here.",
            visible(&problem.to_string())
        );
        client.post("telegram", &NewBot { token: Some(ask_secret("Token (not shown): ")?) })
    })?;
    let (username, pairing) = (visible(&username), devices::new_code(client)?);
    let note = format!("Then press Start. Or send @{username} this: {BOLD}/start {}{BOLD:#}", pairing.code);
    let link = format!("https://t.me/{username}?start={}", pairing.code);
    show(&PairingCode { link, ..pairing }, &[note], format)
}

/// Without echo, so that the secret is not left in the terminal's history for an agent to capture.
fn ask_secret(question: &str) -> anyhow::Result<String> {
    let Ok(usual) = tcgetattr(io::stdin()) else { return ask(question) };
    let mut quiet = usual.clone();
    quiet.local_modes.remove(LocalModes::ECHO);
    quiet.local_modes.insert(LocalModes::ECHONL);
    tcsetattr(io::stdin(), OptionalActions::Now, &quiet)?;
    let secret = ask(question);
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    secret
}

fn is_loopback(url: &str) -> bool {
    url.starts_with("http://127.") || url.starts_with("http://[::1]")
}

fn show(pairing: &PairingCode, notes: &[String], format: Format) -> anyhow::Result<()> {
    if format.json {
        return Ok(terminal::json_line(pairing)?);
    }
    let mut out = terminal::out();
    // No phone could open what it scanned there.
    if is_loopback(&pairing.link) {
        writeln!(out, "Open {BOLD}{}{BOLD:#}", pairing.link)?;
    } else {
        let qr = QrCode::with_error_correction_level(&pairing.link, EcLevel::L)?;
        // Blocks are drawn in the light colour.
        let picture = qr.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        for line in picture.lines() {
            writeln!(out, "  {QR}{line}{QR:#}")?;
        }
        writeln!(out, "\nScan the code, or open {BOLD}{}{BOLD:#}", pairing.link)?;
    }
    writeln!(out, "It works once, within five minutes.")?;
    Ok(notes.iter().try_for_each(|note| writeln!(out, "{note}"))?)
}
