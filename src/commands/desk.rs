//! `sayso desk`.

use std::env;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroU32;

use anyhow::{Context, anyhow, bail};
use clap::{Args, Subcommand, ValueEnum};
use sayso_desk::Desk;
use sayso_desk::http::Address;
use sayso_desk::notify::Notifier;
use sayso_desk::team::views::{NewInvitation, Role};
use sayso_protocol::paths::Paths;
use sayso_protocol::team::{FIRST_SPACE, desk_origin};
use tokio::signal::unix::{SignalKind, signal};

use crate::client::{self, Client};
use crate::config::{self, Config, Notify, USUAL_ADDRESS};
use crate::instance;
use crate::terminal::{self, BOLD};

const DATABASE_VARIABLE: &str = "SAYSO_DATABASE";

#[derive(Args)]
pub struct SharedDesk {
    /// Such as postgres://USER@HOST/NAME or sqlite:desk.db. SAYSO_DATABASE keeps a password off the command line
    #[arg(long, value_name = "URL", global = true)]
    database: Option<String>,
    /// Where the app, the API and the gates' links listen; port 0 picks a free one [default: 127.0.0.1:7477]
    #[arg(long, value_name = "ADDRESS", value_parser = config::address)]
    listen: Option<SocketAddr>,
    /// The https address of the proxy or load balancer in front of the desk
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Remove calls from the record after this many days, such as 365d [default: `keep_record` in config.toml, or never]
    #[arg(long, value_name = "DAYS", value_parser = config::days)]
    keep_record: Option<NonZeroU32>,
    #[command(subcommand)]
    command: Option<DeskCommand>,
}

#[derive(Subcommand)]
enum DeskCommand {
    /// Print a one-time code that enrols a gate or a member, and nothing else. A missing --space is made
    Invite(Invite),
    /// Copy this machine's record and policy into a space. It can be run again. A missing --space is made
    Import,
}

#[derive(Args)]
struct Invite {
    /// What the code enrols
    #[arg(long = "as", value_name = "ROLE", ignore_case = true)]
    role: Invitee,
    /// The member's name, or the gate's
    #[arg(long)]
    name: String,
    /// For a gate: the member whose agents it gates [default: its own name]
    #[arg(long, value_name = "MEMBER")]
    owner: Option<String>,
    /// Give the role to the member of this name, although an admin invited them and not you
    #[arg(long)]
    existing: bool,
    /// Give the role although the member has a higher one in the space
    #[arg(long)]
    demote: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Invitee {
    Gate,
    Admin,
    Approver,
    Viewer,
}

impl SharedDesk {
    pub fn run(self) -> anyhow::Result<()> {
        let database = (self.database.clone().or_else(|| env::var(DATABASE_VARIABLE).ok()))
            .with_context(|| format!("name the database with --database or {DATABASE_VARIABLE}"))?;
        let space = client::space().unwrap_or(FIRST_SPACE);
        terminal::start_log();
        instance::prepare_process();
        tokio::runtime::Runtime::new()?.block_on(async {
            // The address may hold a password, so no message repeats it.
            let desk = Desk::open_shared(&database, sayso_gate::agent_names())
                .await
                .context("cannot open the database")?;
            match self.command {
                None => {
                    let saved = Config::saved(&Paths::from_env()?)?;
                    tokio::spawn(desk.clone().keep_up(self.keep_record.or(saved.keep_record)));
                    serve(desk, self.listen.unwrap_or(USUAL_ADDRESS), self.public_url, saved.notify).await
                }
                Some(DeskCommand::Import) => import(&desk, &Paths::from_env()?, space).await,
                Some(DeskCommand::Invite(Invite { role, name, owner, existing, demote })) => {
                    let role = match role {
                        Invitee::Gate => None,
                        Invitee::Admin => Some(Role::Admin),
                        Invitee::Approver => Some(Role::Approver),
                        Invitee::Viewer => Some(Role::Viewer),
                    };
                    let code = desk
                        .invite_by_operator(
                            space,
                            NewInvitation { name, role, owner, is_member: existing },
                            demote,
                        )
                        .await?;
                    Ok(writeln!(io::stdout(), "{code}")?)
                }
            }
        })
    }
}

async fn import(desk: &Desk, paths: &Paths, space: &str) -> anyhow::Result<()> {
    if !paths.database().exists() {
        bail!("There is no record at {}.", paths.database().display());
    }
    // Has a running gate complete the record first.
    Client::connect(paths).and_then(|client| client.get::<serde_json::Value>("status")).ok();
    let policy = sayso_gate::rulebook::editing::text(paths)?;
    if let Some(problem) = policy.problem {
        bail!("Mend the policy first. {problem}");
    }
    let (calls, took_policy) = desk.import(&paths.database(), policy.text, space).await?;
    let policy =
        if took_policy { "It has this machine's policy now." } else { "It keeps the policy that it had." };
    Ok(writeln!(terminal::out(), "Copied {calls} calls into the space {space}. {policy}")?)
}

async fn serve(
    desk: std::sync::Arc<Desk>,
    listen: SocketAddr,
    public_url: Option<String>,
    notify: Notify,
) -> anyhow::Result<()> {
    let public_url = public_url.as_deref().map(desk_origin).transpose().map_err(|why| anyhow!(why))?;
    if !listen.ip().is_loopback() && !public_url.as_ref().is_some_and(|url| url.starts_with("https:")) {
        bail!(
            "{listen} would be plain HTTP on the network. Put a TLS proxy in front, and name it with --public-url."
        );
    }
    let listener = instance::bind_http(listen).await?;
    let address = Address::new(listener.local_addr()?, public_url.as_deref())?;
    let (url, mut terminate) = (address.url(), signal(SignalKind::terminate())?);
    // Nobody sits at this machine.
    let settings = sayso_desk::notify::Settings { desktop: false, keep_awake: false, ..notify.settings()? };
    if settings.webhook.is_some() {
        eprintln!("sayso: The webhook in config.toml is told of the requests of every space.");
    }
    let notifier = Notifier::start(desk, address, settings).await.context("cannot start notifications")?;
    writeln!(
        terminal::out(),
        "The desk is running at {BOLD}{url}{BOLD:#}\nInvite its first admin with `sayso desk invite`."
    )
    .ok();
    tokio::select! {
        served = sayso_desk::http::serve(notifier, listener) => Ok(served?),
        _ = tokio::signal::ctrl_c() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}
