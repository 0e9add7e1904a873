//! MCP clients that call through the real relay, and the servers, which note each call that reaches them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::agents;
use crate::faults::{Target, harass};
use crate::log::{Kind, Mark, Run, Wait};
use crate::mock::{Mock, Response};
use crate::process::Process;
use crate::proxy::Proxy;
use crate::run::Soak;
use crate::site::{FAR, Site};

/// Does for `initialize`, `tools/list` and `tools/call`.
const RESULT: &str = r#"{"protocolVersion":"2025-11-25","tools":[],"content":[]}"#;
const PIPED_LOG: &str = "served";

pub struct Servers {
    remote: Mock,
    /// Before the remote one.
    pub proxy: Proxy,
}

impl Servers {
    pub fn start() -> Self {
        let remote = Mock::start(|call, _| match call.json().get("id") {
            Some(id) => Response {
                header: "content-type: application/json".into(),
                ..Response::new(200, format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{RESULT}}}"#))
            },
            None => Response::new(202, ""),
        });
        let proxy = Proxy::on_loopback();
        proxy.point(Some(&remote.url));
        Self { remote, proxy }
    }

    /// For `sayso mcp`. A stdio server is a shell pipeline that logs each line, and answers those with an id.
    fn arguments(&self, site: &Site, is_remote: bool) -> Vec<String> {
        let answer =
            format!(r#"s/.*"id":\("[^"]*"\|[0-9]*\).*/{{"jsonrpc":"2.0","id":\1,"result":{RESULT}}}/p"#);
        let log = site.home.path(PIPED_LOG).display().to_string();
        match is_remote {
            true => vec!["--url".into(), format!("{}/mcp", self.proxy.address)],
            false => ["--", "/bin/sh", "-c", r#"tee -a "$0" | sed -un "$1""#, &log, &answer]
                .map(String::from)
                .into(),
        }
    }

    pub fn runs(&self, site: &Site) -> Vec<Run> {
        let (remote, piped) = (self.remote.calls(), fs::read_to_string(site.home.path(PIPED_LOG)).unwrap());
        let messages = remote.iter().map(|call| call.text()).chain(piped.lines());
        messages.filter_map(Mark::find).map(|mark| Run { mark, during: None }).collect()
    }
}

struct Client {
    relay: Process,
    output: BufReader<UnixStream>,
    last_id: u64,
}

pub fn work(soak: &Soak, number: u64, mut dice: Rng) {
    let (mut client, mut pauses, mut mishaps) = (None, dice.fork(), dice.fork());
    for count in (1..).take_while(|_| soak.next_call(&mut pauses)) {
        // No MCP call is known to only read.
        let kind = Some(Kind::draw(&mut dice)).filter(|kind| *kind != Kind::Read).unwrap_or(Kind::Routine);
        let mark = Mark::new(kind, number, count);
        // A repeat joins the request that a dead relay left, or has to take an approval of its own.
        let repeats = u64::from(kind == Kind::Asks && dice.bool());
        soak.log().calls += repeats;
        for _ in 0..=repeats {
            client = client.or_else(|| Client::start(soak, number));
            client = client.and_then(|client| client.call(soak, &mark, &mut mishaps));
        }
    }
}

impl Client {
    fn start(soak: &Soak, number: u64) -> Option<Self> {
        let home = &soak.site.home;
        let mut relay = home.sayso(&format!("mcp --name server{number}"));
        relay.args(soak.servers.arguments(&soak.site, number.is_multiple_of(2))).env("PATH", "/usr/bin:/bin");
        if number.is_multiple_of(3) {
            relay.env("SAYSO_HOME", home.path(FAR));
        }
        let (relay, output) = agents::start(relay);
        let mut client = Self { relay, output: BufReader::new(output), last_id: 0 };
        client.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}}));
        client.response().filter(|response| response["result"].is_object())?;
        client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        Some(client)
    }

    /// Gives itself back unless the relay has died.
    fn call(mut self, soak: &Soak, mark: &Mark, dice: &mut Rng) -> Option<Self> {
        let began = Instant::now();
        self.request("tools/call", json!({"name": mark.0, "arguments": {"to": "ada"}}));
        let odds = if mark.is(Kind::Asks) { 8 } else { 400 };
        let stopped = harass(soak, &mut self.relay, Target::Relay, odds, dice);
        let response = self.response();
        soak.log().waits.push(Wait { mark: mark.clone(), took: began.elapsed(), stopped });
        if response?["result"]["isError"] == true {
            sleep(Duration::from_millis(100));
        }
        Some(self)
    }

    fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
    }

    fn send(&mut self, message: &Value) {
        self.relay.0.stdin.as_ref().unwrap().write_all(format!("{message}\n").as_bytes()).ok();
    }

    fn response(&mut self) -> Option<Value> {
        let lines = (&mut self.output).lines().map_while(Result::ok);
        lines
            .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
            .find(|reply| reply["id"] == self.last_id)
    }
}
