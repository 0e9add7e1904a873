//! The relay as a client of an HTTP server.

use std::io::Read;

use serde_json::json;

use super::client::read_response;
use super::*;
use crate::process::PATIENCE;

const JSON: &str = "content-type: application/json\r\n";

#[test]
fn the_server_gets_the_relays_credentials_and_never_the_clients() {
    let daemon = daemon("");
    for front in [Pipes, Http] {
        let mut rig = Rig::open(
            &daemon,
            (front, Http),
            "--bearer-env SECRET --header-env X-Key=SECRET --header 'X-Team: a'",
        );
        rig.client.send(&call(1, "read"));
        let got = rig.server.gets("tools/call");
        let sent =
            ["authorization", "x-key", "x-team", "mcp-session-id"].map(|name| got.header(name).unwrap());
        assert_eq!(sent, ["Bearer upstream-secret", "upstream-secret", "a", "upstream-session"]);

        // They follow a redirect only on the same server.
        got.respond(307, "location: /mcp/\r\n", "");
        let (moved, elsewhere) = (rig.server.gets("tools/call"), crate::mock::Mock::accepting());
        assert!(moved.head.first.starts_with("POST /mcp/ "));
        moved.respond(
            307,
            &format!("{JSON}location: {}\r\n", elsewhere.url),
            r#"{"id":1,"error":{"code":1}}"#,
        );
        assert!(rig.client.gets()["error"].is_object() && elsewhere.calls().is_empty());
    }
}

#[test]
fn a_status_passes_at_once_and_becomes_an_error_after_a_wait() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Http, Http), "");
    let post = |rig: &Rig, message: Value| {
        rig.client.connect("POST /mcp", &rig.client.usual_headers(), &message.to_string())
    };
    let unsupported = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"No session"}}"#;
    for (message, status, body) in
        [(request(1, "server/discover", json!({})), 400, unsupported), (call(2, "read"), 404, "Gone")]
    {
        let stream = post(&rig, message);
        rig.server.next().respond(status, JSON, body);
        let (given, _, text) = read_response(stream);
        assert_eq!((given, &*text), (status, body));
    }

    let stream = post(&rig, call(3, "read"));
    rig.server.next().respond(401, "www-authenticate: Bearer resource_metadata=\"x\"\r\n", "");
    let (status, head, body) = read_response(stream);
    assert!(status == 401 && body.contains("mcp-remote") && !head.headers.contains_key("www-authenticate"));

    rig.client.send(&call(4, "send"));
    let id = daemon.answers_next("approve");
    rig.server.next().respond(404, JSON, unsupported);
    let error = rig.client.response();
    assert_eq!((&error["id"], &error["error"]["message"]), (&json!(4), &json!("No session")));
    daemon.reaches(&id, "result", "failed");
}

#[test]
fn events_keep_their_ids_for_an_http_client() {
    let home = Home::new();
    let rig = Rig::open(&home, (Http, Http), "");
    let stream = rig.client.connect("GET /mcp", &(rig.client.usual_headers() + "last-event-id: 6\r\n"), "");
    let mut listener = rig.server.streams.recv_timeout(PATIENCE).unwrap();
    assert_eq!(listener.header("last-event-id"), Some("6"));
    let events =
        "id: 7\nretry: 500\ndata: \n\n: alive\n\nevent: message\nid: 8\ndata: {\"method\":\"x\"}\n\n";
    listener.write(events);
    drop(listener);
    assert_eq!(read_response(stream).2, events);
}

#[test]
fn a_stdio_client_has_its_streams_resumed_and_its_session_renewed_and_ended() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Http), "");
    let stream = |rig: &Rig| rig.server.streams.recv_timeout(PATIENCE).unwrap();
    let mut listener = stream(&rig);
    listener.write("data: {\"method\":\r\ndata: \"notifications/tools/list_changed\"}\r\r");
    assert_eq!(rig.client.gets()["method"], "notifications/tools/list_changed");

    rig.client.send(&call(1, "read"));
    let mut got = rig.server.gets("tools/call");
    assert_eq!(got.header("mcp-protocol-version"), Some("2025-11-25"));
    got.write("id: 7\nretry: 10\ndata:\n\nid: 8\ndata: {\"cut");
    drop(got);
    let mut resumed = stream(&rig);
    assert_eq!(resumed.header("last-event-id"), Some("7"));
    resumed.say(r#"{"id":1,"result":{}}"#);
    assert_eq!(rig.client.gets()["id"], 1);

    rig.client.send(&call(2, "read"));
    rig.server.gets("tools/call").respond(404, "", "");
    rig.server.gets("initialize").respond(
        200,
        &format!("{JSON}mcp-session-id: second\r\n"),
        "{\n\"id\":0,\n\"result\":{}}\n",
    );
    rig.server.gets("notifications/initialized");
    assert_eq!(rig.runs(2).header("mcp-session-id"), Some("second"));

    rig.client.send(&call(3, "read"));
    rig.server.gets("tools/call").write(": nothing more\n\n");
    assert!(rig.client.gets()["error"]["message"].as_str().unwrap().contains("broke off"));
    rig.client.input = None;
    assert!(rig.server.next().head.first.starts_with("DELETE"));
}

#[test]
fn a_modern_stdio_client_has_its_headers_made_even_with_no_list_before() {
    let daemon = daemon("");
    let mut rig = Rig::new(&daemon, (Pipes, Http), "");
    let marked = |name| json!({"x-mcp-header": name});
    let schema =
        json!({"properties": {"to": marked("To"), "count": marked("Count"), "absent": marked("Absent")}});
    rig.client
        .send(&modern(with_params(call(1, "read"), json!({"arguments": {"to": "Zoë\r\nx: y", "count": 3}}))));
    rig.server.gets("tools/list").answer(json!({"tools": [], "nextCursor": ""}));
    let mut second = rig.server.gets("tools/list");
    assert_eq!(second.json()["params"]["cursor"], "");
    second.answer(json!({"tools": [{"name": "read", "inputSchema": schema}]}));

    let mut got = rig.server.gets("tools/call");
    let names = ["protocol-version", "method", "name", "param-to", "param-count", "param-absent"];
    let sent = names.map(|name| got.header(&format!("mcp-{name}")).unwrap_or("none"));
    assert_eq!(sent, ["2026-07-28", "tools/call", "read", "=?base64?Wm/Dqw0KeDogeQ==?=", "3", "none"]);

    rig.client.send(&cancel(1));
    got.stream.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(got.stream.read(&mut [0]).unwrap(), 0);
    rig.client.is_modern = true;
    rig.is_quiet();
}

#[test]
fn a_call_can_be_cancelled_at_any_stage_and_spoils_no_other() {
    let daemon = daemon("");
    let mut rig = Rig::new(&daemon, (Pipes, Http), "");
    rig.client.send(&modern(call(1, "read")));
    let mut list = rig.server.gets("tools/list");
    rig.client.send(&cancel(1));
    list.stream.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(list.stream.read(&mut [0]).unwrap(), 0);

    rig.client.send(&modern(call(2, "read")));
    let mut got = rig.server.gets("tools/call");
    assert_eq!(got.json()["id"], 2);
    // More than the sockets hold, so that the relay has begun to pass it on.
    got.write(&format!(r#"data: {{"id":2,"result":{{"content":["{}"#, "a".repeat(30 << 20)));
    rig.client.send(&cancel(2));
    rig.client.send(&modern(request(3, "ping", json!({}))));
    rig.server.gets("ping").answer(json!({}));
    assert!(rig.client.gets_text().ends_with("aaa"));
    assert_eq!(rig.client.gets()["id"], 3);
}
