//! The address by which other devices reach the desk, and the Cloudflare tunnel that may stand behind it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::Notifier;
use super::notice::line;
use super::programs::{Tethered, find_program};
use super::views::{NewAddress, PublicAddress, Way};
use crate::Error;

const KEPT: &str = "address";
/// Below what the terminal waits for the desk.
const PATIENCE: Duration = Duration::from_secs(18);

/// Locked for the whole of a change of address.
#[derive(Default)]
pub struct Tunnel(Mutex<Option<Tethered>>);

impl Notifier {
    pub(super) async fn restore_address(&self) -> Result<(), Error> {
        self.address.open(self.desk.store.kept(KEPT).await?);
        Ok(())
    }

    pub(crate) async fn open_address(
        self: &Arc<Self>,
        NewAddress { way, url }: NewAddress,
    ) -> Result<(), Error> {
        if self.desk.is_shared() && way != Way::Own {
            return Err(Error::Invalid("A shared desk opens no tunnel. Give its proxy's address.".into()));
        }
        let mut tunnel = self.tunnel.0.lock().await;
        match (way, url) {
            (Way::Cloudflare, None) if tunnel.is_some() => {}
            (Way::Cloudflare, None) => {
                let (child, mut log) = start_cloudflared(&self.address.local_url())?;
                let url = tokio::time::timeout(PATIENCE, read_address(&mut log)).await;
                let url =
                    url.map_err(|_| Error::Invalid("cloudflared gave no address in time.".into()))??;
                // Its name is new on every start, so there is nothing to keep.
                self.desk.store.forget(KEPT).await?;
                let address = PublicAddress { way, url };
                self.address.open(Some(address.clone()));
                *tunnel = Some(child);
                tokio::spawn(self.clone().close_after(log, address));
            }
            (Way::Cloudflare, Some(_)) | (_, None) => {
                return Err(Error::Invalid("Give `url` for every way but `cloudflare`.".into()));
            }
            (_, Some(url)) => {
                let address = PublicAddress { way, url: crate::http::Address::https_origin(&url)? };
                self.desk.store.keep(KEPT, &address).await?;
                self.address.open(Some(address));
                *tunnel = None;
                self.announce_reach().await;
            }
        }
        Ok(())
    }

    pub(crate) async fn close_address(&self) -> Result<(), Error> {
        let mut tunnel = self.tunnel.0.lock().await;
        self.address.open(None);
        *tunnel = None;
        self.desk.store.forget(KEPT).await?;
        self.announce_reach().await;
        Ok(())
    }

    /// The log ends when the tunnel does.
    async fn close_after(self: Arc<Self>, mut log: UnboundedReceiver<String>, address: PublicAddress) {
        while log.recv().await.is_some() {}
        let mut tunnel = self.tunnel.0.lock().await;
        if self.address.opened() == Some(address) {
            tracing::warn!("cloudflared stopped; `sayso pair --cloudflare` opens a new tunnel");
            self.address.open(None);
            *tunnel = None;
        }
    }
}

fn start_cloudflared(local: &str) -> Result<(Tethered, UnboundedReceiver<String>), Error> {
    let program = find_program("cloudflared").ok_or_else(|| {
        Error::Invalid(
            "`cloudflared` is not on the PATH of `sayso serve`. Install it, then try again.".into(),
        )
    })?;
    // The rules in a config file of the user's would win over `--url`, and expose other services.
    let arguments =
        ["tunnel", "--config", "/dev/null", "--no-autoupdate", "--grace-period", "1s", "--url", local];
    let mut child = Tethered::start(&program, &arguments, Stdio::piped())?;
    let stderr = child.stderr.take();
    let (lines, log) = unbounded_channel();
    thread::Builder::new().spawn(move || {
        for text in
            stderr.into_iter().flat_map(|stderr| BufReader::new(stderr).split(b'\n')).map_while(Result::ok)
        {
            lines.send(String::from_utf8_lossy(&text).into_owned()).ok();
        }
    })?;
    Ok((child, log))
}

async fn read_address(log: &mut UnboundedReceiver<String>) -> Result<String, Error> {
    let mut last = String::new();
    while let Some(text) = log.recv().await {
        if let Some(address) = text.split_whitespace().find(|word| is_quick_tunnel(word)) {
            return Ok(address.into());
        }
        last = text;
    }
    Err(Error::Invalid(format!("cloudflared stopped: {}", line(&last, 300))))
}

/// Its errors name `api.trycloudflare.com`.
fn is_quick_tunnel(word: &str) -> bool {
    let name = word.strip_prefix("https://").and_then(|host| host.strip_suffix(".trycloudflare.com"));
    name.is_some_and(|name| {
        name != "api" && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    })
}
