//! The MCP relay, between a client and a server that the test plays itself, over each pair of transports.

mod client;
mod endpoint;
mod holding;
mod hooks;
mod lifetime;
mod limits;
mod passing;
mod remote;
mod rounds;
pub mod secrets;
mod server;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use self::client::Client;
use self::server::{Got, Server};
use crate::daemon::{DATA, Daemon};
use crate::process::{Process, eventually};
use crate::support::{Home, POLICY};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Transport {
    Stdio,
    Http,
}

use Transport::{Http, Stdio as Pipes};

/// The client's transport, then the server's.
const PATHS: [(Transport, Transport); 4] = [(Pipes, Pipes), (Pipes, Http), (Http, Pipes), (Http, Http)];
const RULES: &str = "[[rule]]\noutcome = 'allow'\ntool = 'read'\n[[rule]]\noutcome = 'deny'\ntool = 'drop'\n";
const WAITING: &str = "Repeat the identical call";

/// The tool `read` passes, `drop` is denied, and any other asks.
fn daemon(flags: &str) -> Daemon {
    let home = Home::new();
    home.write(POLICY, RULES);
    Daemon::start(home, flags)
}

struct Rig {
    process: Process,
    client: Client,
    server: Server,
}

impl Rig {
    /// Before any message.
    fn new(home: &Home, (front, back): (Transport, Transport), flags: &str) -> Self {
        eprintln!("from {front:?} to {back:?}");
        Self::to(home, front, Server::start(back), flags)
    }

    fn to(home: &Home, front: Transport, server: Server, flags: &str) -> Self {
        let listen = if front == Http { "--listen 127.0.0.1:0" } else { "" };
        let mut relay = home.capped(&format!("mcp --name mail {listen} {flags} {}", server.arguments));
        relay.env("PATH", "/usr/bin:/bin").env("SECRET", "upstream-secret");
        let mut process = Process(relay.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let mut output = BufReader::new(process.0.stdout.take().unwrap());
        let client = if front == Http {
            let mut line = String::new();
            output.read_line(&mut line).unwrap();
            let address = line.split('/').nth(2).unwrap().to_owned();
            Client::http(address, home.read(&format!("{DATA}/mcp-mail.token")))
        } else {
            Client::stdio(process.0.stdin.take().unwrap(), output)
        };
        Self { process, client, server }
    }

    /// After a legacy handshake, of a client that has a chat.
    fn open(home: &Home, path: (Transport, Transport), flags: &str) -> Self {
        let mut rig = Self::new(home, path, flags);
        rig.client.send(&request(0, "initialize", json!({"capabilities": {"elicitation": {}}})));
        rig.server.gets("initialize").answer(json!({"protocolVersion": "2025-11-25"}));
        rig.client.gets();
        rig.client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        rig.server.gets("notifications/initialized");
        rig
    }

    /// Shows that nothing else has reached the server, nor any response the client, and that the way is clear.
    #[track_caller]
    fn is_quiet(&mut self) {
        self.client.send(&modern_if(self.client.is_modern, request("quiet", "ping", json!({}))));
        self.server.gets("ping").answer(json!({}));
        assert_eq!(self.client.response()["id"], "quiet");
    }

    /// The next thing that the server gets is a call, and its result is the client's next response.
    #[track_caller]
    fn runs(&mut self, id: i64) -> Got {
        let mut got = self.server.gets("tools/call");
        assert_eq!(got.json()["id"], id);
        got.answer(json!({"content": [{"type": "text", "text": "done"}]}));
        let response = self.client.response();
        assert_eq!(
            (&response["id"], &response["result"]["content"][0]["text"]),
            (&json!(id), &json!("done"))
        );
        got
    }

    #[track_caller]
    fn is_refused(&mut self, id: i64, because: &str) -> Value {
        let response = self.client.response();
        assert_eq!(
            (&response["id"], &response["result"]["isError"]),
            (&json!(id), &json!(true)),
            "{response}"
        );
        assert!(response["result"]["content"][0]["text"].as_str().unwrap().contains(because), "{response}");
        response
    }
}

impl Daemon {
    /// The ids of the pending requests, once there are this many.
    #[track_caller]
    fn requests<const COUNT: usize>(&self) -> [String; COUNT] {
        eventually(|| {
            let pending = self.api("GET", "/api/requests", &Value::Null).1;
            let ids = pending.as_array()?.iter().map(|request| request["id"].as_str().unwrap().to_owned());
            ids.collect::<Vec<_>>().try_into().ok()
        })
    }

    #[track_caller]
    fn answers_next(&self, answer: &str) -> String {
        let [id] = self.requests();
        assert_eq!(self.answer(&id, answer).0, 200);
        id
    }

    /// Waits until the record has these outcomes and results, oldest first.
    #[track_caller]
    fn has_recorded(&self, wanted: Value) {
        let recorded = || -> Value {
            self.json("log --json").iter().map(|entry| json!([entry["outcome"], entry["result"]])).collect()
        };
        eventually(|| (recorded() == wanted).then_some(()));
    }
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

fn call(id: i64, tool: &str) -> Value {
    let meta = json!({"progressToken": format!("token-{id}")});
    request(
        id,
        "tools/call",
        json!({"name": tool, "arguments": {"to": "ada", "body": "Hello"}, "_meta": meta}),
    )
}

fn cancel(id: i64) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

fn modern(mut request: Value) -> Value {
    let meta = &mut request["params"]["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({"elicitation": {}});
    request
}

fn modern_if(is_modern: bool, request: Value) -> Value {
    if is_modern { modern(request) } else { request }
}

/// `request` with some of its params replaced.
fn with_params(mut request: Value, params: Value) -> Value {
    request["params"] = crate::daemon::with(&request["params"], params);
    request
}
