//! The terminal as a device: it uses the same HTTP API as the app.

mod tls;

use std::fs;
use std::io::{self, Write};
use std::net::TcpStream;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use sayso_desk::views::Problem;
use sayso_protocol::paths::Paths;
use sayso_protocol::socket::{self, Envelope, PROBE, Reply};
use sayso_protocol::words::Language;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{ClientRequestBuilder, HandshakeError, WebSocket};
use ureq::http::{Request, Response, StatusCode, Uri};
use ureq::middleware::MiddlewareNext;

use crate::enrolment;
use crate::instance::About;

const PROBE_PATIENCE: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(20);
const REVOKED: &str =
    "This terminal was revoked. `sayso restart` pairs it again, or on a shared desk `sayso join`.";

/// What `--space` names.
static SPACE: OnceLock<String> = OnceLock::new();

pub fn choose_space(space: &str) {
    SPACE.get_or_init(|| space.to_owned());
}

pub fn space() -> Option<&'static str> {
    SPACE.get().map(String::as_str)
}

/// The desk lists the requests and sessions of all a member's spaces, and `--space` narrows that to one.
pub fn is_chosen(name: &str) -> bool {
    space().is_none_or(|chosen| chosen == name)
}

fn name_space(mut request: Request<ureq::SendBody>, next: MiddlewareNext) -> Sent {
    if let Some(space) = space().and_then(|space| space.parse().ok()) {
        request.headers_mut().insert("sayso-space", space);
    }
    next.handle(request)
}

pub struct Client {
    pub about: About,
    authorization: String,
    http: ureq::Agent,
}

/// Asks the gate where the desk is. A saved address could be stale, and hand the token to a stranger.
pub fn probe(paths: &Paths) -> anyhow::Result<About> {
    let connected = socket::short_path(&paths.socket()).and_then(UnixStream::connect);
    let mut gate = connected.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => {
            anyhow!("Sayso is not running. Start it with `sayso start`.")
        }
        _ => anyhow!("cannot reach {}: {error}", paths.socket().display()),
    })?;
    gate.set_read_timeout(Some(PROBE_PATIENCE))?;
    let reply = gate
        .write_all(&Envelope { agent: PROBE, ..Envelope::default() }.encode())
        .and_then(|()| Reply::read(gate));
    match reply {
        Ok(Reply::Answer { stdout, .. }) => Ok(serde_json::from_str(&stdout)?),
        Ok(Reply::Unreadable { why }) => bail!("{why}. Run `sayso restart`."),
        Ok(Reply::Hold { .. }) | Err(_) => bail!("Sayso does not respond. Run `sayso restart`."),
    }
}

impl Client {
    /// To the shared desk that this terminal has joined, or else to the one beside the gate.
    pub fn connect(paths: &Paths) -> anyhow::Result<Self> {
        if let Some(member) = enrolment::read(&paths.member_enrolment())? {
            return Ok(Self::new(
                About { url: member.url, ..probe(paths).unwrap_or_default() },
                &member.token,
            ));
        }
        if paths.has_joined_as_gate() {
            bail!(
                "This machine is a gate of a shared desk, which can ask and never decide. Use a member's device, or join as a member too."
            );
        }
        let about = probe(paths)?;
        let token = fs::read_to_string(paths.terminal_token());
        Ok(Self::new(
            about,
            &token.context("cannot read the terminal's token; `sayso restart` makes a new one")?,
        ))
    }

    /// With no token yet.
    pub fn stranger(url: &str) -> Self {
        Self::new(About { url: url.into(), ..About::default() }, "")
    }

    fn new(about: About, token: &str) -> Self {
        let mut config = ureq::Agent::config_builder()
            .middleware(name_space)
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        // Reading the system's roots takes longer than a call on loopback.
        if about.url.starts_with("https:") {
            config = config.tls_config(tls::for_requests());
        }
        Self { about, authorization: format!("Bearer {token}"), http: config.build().into() }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<T> {
        body(self.http.get(self.url(path)).header("authorization", &self.authorization).call())
    }

    /// For a body of any size, which may take any time.
    pub fn download(&self, path: &str) -> anyhow::Result<impl io::Read + use<>> {
        let request = self.http.get(self.url(path)).header("authorization", &self.authorization);
        let request = request.config().timeout_global(None).timeout_connect(Some(PATIENCE)).build();
        Ok(checked(request.call())?.into_reader())
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, json: &impl Serialize) -> anyhow::Result<T> {
        body(self.http.post(self.url(path)).header("authorization", &self.authorization).send_json(json))
    }

    pub fn delete(&self, path: &str) -> anyhow::Result<()> {
        checked(self.http.delete(self.url(path)).header("authorization", &self.authorization).call())
            .map(drop)
    }

    /// The desk's live events. It pings well within the time that a read may take.
    pub fn live(&self) -> anyhow::Result<WebSocket<Box<dyn tls::Stream>>> {
        let address: Uri = self.url("live").replacen("http", "ws", 1).parse()?;
        let is_secure = address.scheme_str() == Some("wss");
        let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
        let port = address.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
        let stream = TcpStream::connect((host, port)).context("cannot reach the desk")?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let stream: Box<dyn tls::Stream> =
            if is_secure { Box::new(tls::around(stream, host)?) } else { Box::new(stream) };
        let mut request = ClientRequestBuilder::new(address)
            .with_sub_protocol("sayso")
            .with_sub_protocol(self.authorization.replace("Bearer ", "bearer."));
        if let Some(space) = space() {
            request = request.with_header("sayso-space", space);
        }
        // One message holds all that is pending, and the desk limits that.
        let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        match tungstenite::client::client_with_config(request, stream, Some(unlimited)) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(tungstenite::Error::Http(refusal)))
                if refusal.status() == StatusCode::UNAUTHORIZED =>
            {
                bail!(REVOKED)
            }
            Err(HandshakeError::Failure(tungstenite::Error::Http(refusal)))
                if refusal.status() == StatusCode::NOT_FOUND && space().is_some() =>
            {
                bail!("There is no such space.")
            }
            Err(error) => bail!("cannot reach the desk: {error}"),
        }
    }

    fn url(&self, path: &str) -> String {
        format!("{}/api/{path}", self.about.url)
    }
}

/// The query of a URL, from the parameters that have a value.
pub fn query<const N: usize>(parameters: [(&str, Option<String>); N]) -> String {
    let given = parameters.into_iter().filter_map(|(name, value)| Some((name, value?)));
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish()
}

/// For clap: an id goes into a URL, so it may hold nothing else.
pub fn id(text: &str) -> Result<String, &'static str> {
    let is_id = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_id.then(|| text.to_ascii_lowercase()).ok_or("an id has only letters and digits")
}

/// For clap: a space's name goes into a header.
pub fn space_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim().to_ascii_lowercase();
    let is_name =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    is_name.then_some(name).ok_or("a space's name has only a-z, 0-9, `-`, `_` and `.`")
}

type Sent = Result<Response<ureq::Body>, ureq::Error>;

fn body<T: DeserializeOwned>(sent: Sent) -> anyhow::Result<T> {
    let reader = io::BufReader::new(checked(sent)?.into_reader());
    serde_json::from_reader(reader).context("cannot read the desk's answer")
}

fn checked(sent: Sent) -> anyhow::Result<ureq::Body> {
    let (head, mut body) = sent.context("cannot reach the desk")?.into_parts();
    match head.status {
        status if status.is_success() => Ok(body),
        status => match body.read_json::<Problem>() {
            Ok(problem) if problem.error == "not-paired" => bail!(REVOKED),
            // A terminal spends a code only to join.
            Ok(problem) if problem.error == "wrong-code" => {
                bail!(Language::ENGLISH.say("team-pair-wrong-code", &[]))
            }
            Ok(problem) => bail!(problem.message),
            Err(_) => bail!("the desk answered {status}"),
        },
    }
}
