//! The relay's command line.

use std::ffi::OsString;
use std::io::Write;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use sayso_gate::files;
use sayso_mcp::{HeaderMap, HeaderName, HeaderValue, Listen, Settings, Upstream, Url};
use sayso_protocol::ids;
use sayso_protocol::paths::Paths;

use crate::config;

const MAX_NAME: usize = 256;
const SHORTEST_TOKEN: usize = 16;

#[derive(Args)]
pub struct Relay {
    /// The server's name in rules and on cards; use the name that the client has for it
    #[arg(long, value_parser = name)]
    name: String,

    /// The address of a Streamable HTTP server, in place of a command
    #[arg(long, conflicts_with_all = ["command", "url_env"])]
    url: Option<String>,

    /// Like --url, for an address that holds a secret: read it from this variable
    #[arg(long, value_name = "VARIABLE", conflicts_with = "command")]
    url_env: Option<String>,

    /// Send this header to the server; other users can see it, so use --header-env for a secret
    #[arg(long, value_name = "NAME: VALUE", conflicts_with = "command")]
    header: Vec<String>,

    /// Send a header whose value is in an environment variable
    #[arg(long, value_name = "NAME=VARIABLE", conflicts_with = "command")]
    header_env: Vec<String>,

    /// Send `Authorization: Bearer` with the token in this variable
    #[arg(long, value_name = "VARIABLE", conflicts_with = "command")]
    bearer_env: Option<String>,

    /// Serve HTTP clients at this address, in place of standard input and output
    #[arg(long, value_name = "ADDRESS", value_parser = config::address)]
    listen: Option<SocketAddr>,

    /// The file with the token that HTTP clients must send; made if missing [default: in the data folder]
    #[arg(long, value_name = "FILE", requires = "listen")]
    token_file: Option<PathBuf>,

    /// How long a call waits before the client is told to repeat it, such as 50s or 10m [default: by client]
    #[arg(long, value_name = "TIME", value_parser = config::deadline)]
    hold: Option<Duration>,

    /// Sayso's data folder, for clients that do not pass on SAYSO_HOME or XDG_DATA_HOME
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,

    /// A key that the client's entry had before it was wrapped, and that unwrapping therefore keeps
    #[arg(long = "had", value_name = "KEY", hide = true)]
    _had: Option<String>,

    /// The command that starts a stdio server
    #[arg(last = true, required_unless_present_any = ["url", "url_env"])]
    command: Vec<OsString>,
}

impl Relay {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        crate::terminal::start_log();
        let paths = match &self.data {
            Some(data) => {
                Paths { data: std::path::absolute(data)?, home: PathBuf::new(), config: PathBuf::new() }
            }
            None => Paths::from_env()?,
        };
        let settings = Settings {
            upstream: self.upstream()?,
            listen: self.listen.map(|address| self.listen(address, &paths)).transpose()?,
            name: self.name,
            hold: self.hold,
            socket: paths.socket(),
            folder: env::current_dir().context("cannot find the working folder")?,
        };
        Ok(sayso_mcp::run(settings)?.into())
    }

    /// No error quotes an address or a header's value, which may be secrets.
    fn upstream(&self) -> anyhow::Result<Upstream> {
        let Some(url) = self.url_env.as_deref().map(variable).transpose()?.or(self.url.clone()) else {
            return Ok(Upstream::Command(self.command.clone()));
        };
        let url = Url::parse(&url).context("the server's address is not a URL")?;
        ensure!(
            matches!(url.scheme(), "http" | "https"),
            "the server's address must begin with https:// or http://"
        );
        let mut given = Vec::new();
        for header in &self.header {
            let (name, value) = header.split_once(':').context("write --header as 'NAME: VALUE'")?;
            given.push((name, value.to_owned()));
        }
        for header in &self.header_env {
            let (name, holder) = header.split_once('=').context("write --header-env as NAME=VARIABLE")?;
            given.push((name, variable(holder)?));
        }
        if let Some(holder) = &self.bearer_env {
            given.push(("Authorization", format!("Bearer {}", variable(holder)?)));
        }
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let name = HeaderName::try_from(name.trim()).context("a header's name is not valid")?;
            let value = HeaderValue::try_from(value.trim())
                .map_err(|_| anyhow!("the header {name} has a control character"))?;
            headers.append(name, value);
        }
        Ok(Upstream::Remote { url, headers })
    }

    fn listen(&self, address: SocketAddr, paths: &Paths) -> anyhow::Result<Listen> {
        let name = self.name.replace('%', "%25").replace('/', "%2F");
        let file = self.token_file.clone().unwrap_or_else(|| paths.data.join(format!("mcp-{name}.token")));
        let token =
            token(&std::path::absolute(&file)?).with_context(|| format!("cannot use {}", file.display()))?;
        let listener = TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            tracing::warn!("{address} is plain HTTP: anyone on the network can read calls and the token");
        }
        let (name, file) = (&self.name, file.display());
        writeln!(io::stdout(), "Relaying {name} at http://{address}/mcp\nClients send the token in {file}")
            .ok();
        Ok(Listen { listener, token })
    }
}

fn name(text: &str) -> Result<String, String> {
    if text.trim().is_empty() || text.len() > MAX_NAME || text.contains(char::is_control) {
        return Err(format!("a name has 1 to {MAX_NAME} bytes, and no control characters"));
    }
    Ok(text.to_owned())
}

fn variable(name: &str) -> anyhow::Result<String> {
    match env::var(name) {
        Ok(value) if !value.trim().is_empty() => Ok(value.trim().to_owned()),
        _ => bail!("the variable {name} is not set; the client must pass it on to this server"),
    }
}

fn token(file: &Path) -> anyhow::Result<String> {
    if !file.try_exists()? {
        files::replace(file, &ids::random(52)?)?;
    }
    let text = fs::read_to_string(file)?;
    let token = text.trim_start_matches('\u{feff}').trim();
    ensure!(
        token.len() >= SHORTEST_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic()),
        "a token has at least {SHORTEST_TOKEN} ASCII characters, and no spaces"
    );
    Ok(token.to_owned())
}
