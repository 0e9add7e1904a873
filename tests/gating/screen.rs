//! A device's WebSocket.

use std::net::TcpStream;

use serde_json::Value;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::daemon::Daemon;
use crate::process::PATIENCE;

pub struct Screen(pub WebSocket<TcpStream>);

impl Screen {
    /// `None` if the desk refuses.
    pub fn connect(daemon: &Daemon, token: &str, origin: &str) -> Option<Self> {
        let address = daemon.url.strip_prefix("http://").unwrap();
        let request = ClientRequestBuilder::new(format!("ws://{address}/api/live").parse().unwrap())
            .with_header("origin", origin)
            .with_sub_protocol("sayso")
            .with_sub_protocol(format!("bearer.{token}"));
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        tungstenite::client(request, stream).ok().map(|(socket, _)| Self(socket))
    }

    pub fn open(daemon: &Daemon) -> Self {
        Self::connect(daemon, &daemon.token(), &daemon.url).unwrap()
    }

    /// The next event of this type.
    pub fn next(&mut self, kind: &str) -> Value {
        let events =
            std::iter::repeat_with(|| serde_json::from_slice::<Value>(&self.0.read().unwrap().into_data()));
        // Pings keep coming, so only their number can end a wait that is in vain.
        events.map(Result::unwrap).take(10).find(|event| event["type"] == kind).unwrap()
    }

    pub fn next_state(&mut self) -> Value {
        self.next("request")["request"]["standing"]["state"].take()
    }

    pub fn close_code(&mut self) -> Option<u16> {
        std::iter::repeat_with(|| self.0.read().unwrap()).take(5).find_map(|message| match message {
            Message::Close(frame) => frame.map(|frame| frame.code.into()),
            _ => None,
        })
    }
}
