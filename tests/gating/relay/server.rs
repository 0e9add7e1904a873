//! An MCP server that does only what the test tells it to. As a stdio server it is a shell that joins its
//! standard streams to the test's socket.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use serde_json::{Value, json};

use super::Transport;
use crate::process::PATIENCE;

pub struct Server {
    /// For `sayso mcp`.
    pub arguments: String,
    arrived: Receiver<Got>,
    /// The GETs of an HTTP server. They stay unanswered until the test takes them.
    pub streams: Receiver<Got>,
}

#[derive(Default)]
pub struct Head {
    pub first: String,
    pub headers: HashMap<String, String>,
}

/// A message that reached the server, and the way back.
pub struct Got {
    pub text: String,
    pub head: Head,
    pub stream: TcpStream,
    has_begun: bool,
}

impl Server {
    pub fn start(transport: Transport) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let arguments = match transport {
            Transport::Http => format!("--url http://127.0.0.1:{port}/mcp"),
            Transport::Stdio => {
                format!("-- bash -c 'exec 3<>/dev/tcp/127.0.0.1/{port}; cat <&3 & exec cat >&3'")
            }
        };
        let ((arrivals, arrived), (opened, streams)) = (channel(), channel());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (arrivals, opened) = (arrivals.clone(), opened.clone());
                thread::spawn(move || match transport {
                    Transport::Http => read_request(stream, &arrivals, &opened),
                    Transport::Stdio => read_lines(&stream, &arrivals),
                });
            }
        });
        Self { arguments, arrived, streams }
    }

    #[track_caller]
    pub fn next(&self) -> Got {
        self.arrived.recv_timeout(PATIENCE).unwrap()
    }

    /// The next message, which must have this method. The relay's own look at the tools is answered on the way.
    #[track_caller]
    pub fn gets(&self, method: &str) -> Got {
        let mut got = self.next();
        if got.json()["method"] == "tools/list" && method != "tools/list" {
            got.answer(json!({"tools": [{"name": "read"}, {"name": "send"}, {"name": "drop"}]}));
            got = self.next();
        }
        assert_eq!(got.json()["method"], method, "{}", got.text);
        got
    }
}

impl Got {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name).map(String::as_str)
    }

    pub fn is_http(&self) -> bool {
        !self.head.first.is_empty()
    }

    /// Begins an event stream first, over HTTP.
    pub fn write(&mut self, text: &str) {
        if self.is_http() && !std::mem::replace(&mut self.has_begun, true) {
            self.begin(200, "content-type: text/event-stream\r\nmcp-session-id: upstream-session\r\n");
        }
        self.stream.write_all(text.as_bytes()).unwrap();
    }

    pub fn say(&mut self, message: impl ToString) {
        let message = message.to_string();
        self.write(&if self.is_http() { format!("data: {message}\n\n") } else { message + "\n" });
    }

    pub fn answer(&mut self, result: Value) {
        self.say(json!({"result": result, "jsonrpc": "2.0", "id": self.json()["id"]}));
    }

    /// A whole HTTP response.
    pub fn respond(mut self, status: u16, headers: &str, body: &str) {
        self.begin(status, &format!("{headers}content-length: {}\r\n", body.len()));
        self.stream.write_all(body.as_bytes()).unwrap();
        self.stream.shutdown(Shutdown::Write).ok();
    }

    fn begin(&mut self, status: u16, headers: &str) {
        write!(self.stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}\r\n").unwrap();
    }
}

pub fn read_head(reader: &mut impl BufRead) -> Option<Head> {
    let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let header =
        |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()));
    Some(Head { first, headers: lines.filter_map(header).collect() })
}

fn read_request(stream: TcpStream, arrivals: &Sender<Got>, opened: &Sender<Got>) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head = read_head(&mut reader)?;
    let (length, mut text) =
        (head.headers.get("content-length").map_or(Ok(0), |length| length.parse()), String::new());
    reader.take(length.ok()?).read_to_string(&mut text).ok()?;
    let mut got = Got { text, head, stream, has_begun: false };
    if got.head.first.starts_with("GET") {
        return opened.send(got).ok();
    }
    let is_request = |message: Value| message.get("method").and(message.get("id")).is_some();
    if got.text.is_empty() || !serde_json::from_str(&got.text).is_ok_and(is_request) {
        got.begin(202, "content-length: 0\r\n");
    }
    arrivals.send(got).ok()
}

/// Like Python's SDK, it takes a carriage return for the end of a line too.
fn read_lines(stream: &TcpStream, arrivals: &Sender<Got>) -> Option<()> {
    for line in BufReader::new(stream).lines() {
        for text in line.ok()?.split('\r').map(str::to_owned) {
            arrivals
                .send(Got { text, head: Head::default(), stream: stream.try_clone().ok()?, has_begun: false })
                .ok()?;
        }
    }
    None
}
