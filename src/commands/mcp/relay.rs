//! The relay's command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use crate::config;

#[derive(Args)]
pub struct Relay {
    /// The server's name in rules and on cards; use the name that the client has for it
    #[arg(long)]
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

    /// The command that starts a stdio server
    #[arg(last = true, required_unless_present_any = ["url", "url_env"])]
    command: Vec<OsString>,
}

impl Relay {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        anyhow::bail!("cannot relay {} yet", self.name)
    }
}
