//! What a device may send.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::Message;

use super::{KIB, MIB, OfSize, nested};
use crate::daemon::{Daemon, RISKY};
use crate::process::PATIENCE;
use crate::screen::Screen;

/// The whole response, as far as it came. The desk may answer and hang up before it has read the request.
fn exchange(daemon: &Daemon, target: &str, body: &str) -> String {
    let address = daemon.url.trim_start_matches("http://");
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let (token, length, mut response) = (daemon.token(), body.len(), Vec::new());
    let headers =
        format!("host: {address}\r\nauthorization: Bearer {token}\r\ncontent-type: application/json");
    stream
        .write_all(
            format!("{target} HTTP/1.0\r\n{headers}\r\ncontent-length: {length}\r\n\r\n{body}").as_bytes(),
        )
        .ok();
    stream.read_to_end(&mut response).ok();
    String::from_utf8(response).unwrap()
}

#[test]
fn the_api_takes_input_up_to_its_limits() {
    let daemon = Daemon::under_caps();
    let get = |query: String| exchange(&daemon, &format!("GET /api/record?{query}"), "");
    let post = |path: &str, body: String| exchange(&daemon, &format!("POST /api/{path}"), &body);
    let control =
        |kind: &str, seconds| post("controls", json!({"type": kind, "seconds": seconds}).to_string());
    let deny = |size: usize| {
        let (_hook, id) = daemon.ask_to(RISKY);
        let decision =
            json!({"digest": daemon.request(&id)["digest"], "answer": "deny", "message": "é".repeat(size)});
        post(&format!("requests/{id}/decision"), decision.to_string())
    };
    let pair = |size: usize| {
        let code = daemon.api("POST", "/api/pairing-codes", &Value::Null).1["code"].take();
        post("pair", json!({"code": code, "name": "é".repeat(size)}).to_string())
    };
    let (day, resume) = (24 * 60 * 60, r#"{"type":"resume"}"#);
    // Sends something of a size. Then the sizes that are taken and refused, and the cause.
    let rows: [(OfSize, usize, [usize; 2], &str); 7] = [
        (
            &|size| post("controls", resume.to_owned() + &" ".repeat(size - resume.len())),
            128 * KIB,
            [128 * KIB + 1, 32 * MIB],
            "length limit",
        ),
        (&|size| get(format!("search={}", "a".repeat(size))), 1000, [1001, 60 * KIB], "1000 bytes"),
        (&|size| get(format!("limit={size}")), 1000, [1001, 4_000_000_000], "1000 at most"),
        (&deny, 8000, [8001, 60_000], "8000 characters"),
        (&pair, 80, [81, 60_000], "80 characters"),
        (&|seconds| control("pause", seconds), day, [day + 1, 4_000_000_000], "24 hours"),
        (&|seconds| control("away", seconds), 30 * day, [30 * day + 1, 4_000_000_000], "30 days"),
    ];
    for (send, within, past, cause) in rows {
        let response = send(within);
        assert!(response.starts_with("HTTP/1.0 200"), "{cause}: {response}");
        for size in past {
            let response = send(size);
            // A connection that is closed with bytes unread may lose its last answer.
            let is_cut = response.is_empty() && size == 32 * MIB;
            assert!(
                is_cut || (response.contains(" 400 ") && response.contains(cause)),
                "{cause}: {response}"
            );
        }
    }
    let deep = format!(r#"{{"type":"resume","a":{}}}"#, nested("[", "", "]", 60_000));
    assert!(post("controls", deep).contains("recursion limit"));
    assert!(get(format!("a={}", "a".repeat(60 * KIB))).contains(" 200 "));
    let response = get(format!("a={}", "a".repeat(8 * MIB)));
    assert!(response.is_empty() || response.contains(" 431 "), "{response}");
    assert!(post("controls", resume.into()).contains(" 200 "));
    daemon.still_serves();
}

#[test]
fn a_screen_that_says_too_much_is_closed() {
    let daemon = Daemon::under_caps();
    for (size, stays_open) in [(KIB, true), (KIB + 1, false), (8 * MIB, false)] {
        let Screen(mut socket) = Screen::open(&daemon);
        socket
            .send(Message::text("a".repeat(size)))
            .and_then(|()| socket.send(Message::Ping("a".into())))
            .ok();
        let mut heard = std::iter::from_fn(|| socket.read().ok());
        assert_eq!(heard.any(|message| message.is_pong()), stays_open, "{size}");
    }
    daemon.still_serves();
}
