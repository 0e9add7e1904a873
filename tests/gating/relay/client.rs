//! An MCP client that sends exactly the bytes that it is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::ChildStdin;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;

use super::server::{Head, read_head};
use crate::process::PATIENCE;

pub struct Client {
    pub input: Option<ChildStdin>,
    pub address: String,
    pub token: String,
    /// Its last message was.
    pub is_modern: bool,
    session: Arc<Mutex<Option<String>>>,
    connections: Vec<TcpStream>,
    arrivals: Sender<String>,
    arrived: Receiver<String>,
}

impl Client {
    pub fn http(address: String, token: String) -> Self {
        let (arrivals, arrived) = channel();
        let (session, connections) = Default::default();
        Self { input: None, address, token, is_modern: false, session, connections, arrivals, arrived }
    }

    pub fn stdio(input: ChildStdin, output: impl BufRead + Send + 'static) -> Self {
        let client = Self { input: Some(input), ..Self::http(String::new(), String::new()) };
        let arrivals = client.arrivals.clone();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| arrivals.send(line)));
        client
    }

    pub fn send(&mut self, message: &Value) {
        let version = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        self.is_modern = version.is_some();
        let mirrored = [("mcp-method", &message["method"]), ("mcp-name", &message["params"]["name"])];
        let mirrored =
            mirrored.iter().filter_map(|(name, value)| Some(format!("{name}: {}\r\n", value.as_str()?)));
        let headers = version
            .map(|version| format!("mcp-protocol-version: {version}\r\n{}", String::from_iter(mirrored)));
        self.send_with(&message.to_string(), &headers.unwrap_or_default());
    }

    pub fn send_text(&mut self, text: &str) {
        self.send_with(text, "");
    }

    fn send_with(&mut self, text: &str, headers: &str) {
        if let Some(input) = &mut self.input {
            return input.write_all(format!("{text}\n").as_bytes()).unwrap();
        }
        let stream = self.connect("POST /mcp", &(self.usual_headers() + headers), text);
        self.connections.push(stream.try_clone().unwrap());
        let (arrivals, session) = (self.arrivals.clone(), self.session.clone());
        thread::spawn(move || {
            let mut reader = BufReader::new(stream);
            if let Some(id) = read_head(&mut reader)?.headers.remove("mcp-session-id") {
                *session.lock().unwrap() = Some(id);
            }
            let lines = reader.lines().map_while(Result::ok);
            let messages = lines.map(|line| line.trim_start_matches("data: ").to_owned());
            messages.filter(|line| line.starts_with('{')).try_for_each(|line| arrivals.send(line)).ok()
        });
    }

    pub fn usual_headers(&self) -> String {
        let Self { address, token, .. } = self;
        let session = self.session.lock().unwrap().as_ref().map(|id| format!("mcp-session-id: {id}\r\n"));
        let session = session.unwrap_or_default();
        format!(
            "host: {address}\r\nauthorization: Bearer {token}\r\ncontent-type: application/json\r\n{session}"
        )
    }

    /// HTTP/1.0, whose bodies come with no chunk marks.
    pub fn connect(&self, target: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("{target} HTTP/1.0\r\n{headers}content-length: {}\r\n\r\n{body}", body.len());
        // A request that is too large is refused before it has been read.
        stream.write_all(request.as_bytes()).ok();
        stream
    }

    pub fn hang_up(&mut self) {
        self.connections.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }

    #[track_caller]
    pub fn gets_text(&self) -> String {
        self.arrived.recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    pub fn gets(&self) -> Value {
        serde_json::from_str(&self.gets_text()).unwrap()
    }

    /// The next message that is not progress.
    #[track_caller]
    pub fn response(&self) -> Value {
        loop {
            let message = self.gets();
            if message["method"] != "notifications/progress" {
                return message;
            }
        }
    }

    /// Waits for the first progress of this call, which shows that it is held.
    #[track_caller]
    pub fn is_held(&self, id: i64) {
        loop {
            let message = self.gets();
            assert_eq!(message["method"], "notifications/progress", "{message}");
            if message["params"]["progressToken"] == format!("token-{id}") {
                return;
            }
        }
    }
}

/// A whole HTTP response.
pub fn read_response(stream: TcpStream) -> (u16, Head, String) {
    let (mut reader, mut body) = (BufReader::new(stream), String::new());
    let head = read_head(&mut reader).unwrap();
    reader.read_to_string(&mut body).unwrap();
    (head.first.split(' ').nth(1).unwrap().parse().unwrap(), head, body)
}
