//! The relay as an HTTP server.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::client::read_response;
use super::*;

#[test]
fn the_relays_endpoint_needs_its_token_and_a_local_host_and_origin() {
    let daemon = daemon("");
    for back in [Pipes, Http] {
        let mut rig = Rig::open(&daemon, (Http, back), "");
        let (usual, token) = (rig.client.usual_headers(), rig.client.token.clone());
        let anonymous = usual.replace("authorization", "x-none");
        let note = json!({"jsonrpc": "2.0", "method": "note"}).to_string();
        for (target, headers, status) in [
            ("POST /mcp", anonymous.clone(), 401),
            ("GET /mcp", anonymous.clone(), 401),
            ("POST /mcp", usual.replace(&token, &token[1..]), 401),
            ("POST /mcp", usual.replace(&token, &daemon.token()), 401),
            ("POST /mcp", usual.replace("host: 127.0.0.1", "host: rebound.example"), 403),
            ("POST /mcp", usual.clone() + "origin: http://localhost.example\r\n", 403),
            ("POST /mcp", usual.clone() + "origin: null\r\n", 403),
            ("POST /mcp", usual.replace("application/json", "text/plain"), 415),
            ("PUT /mcp", usual.clone(), 405),
            ("POST /other", usual.clone(), 404),
            ("POST /mcp", usual.clone() + "origin: http://localhost:6274\r\n", 202),
            (&format!("POST /mcp/{token}"), anonymous.clone(), 202),
        ] {
            assert_eq!(
                read_response(rig.client.connect(target, &headers, &note)).0,
                status,
                "{target}\n{headers}"
            );
            if status == 202 {
                rig.server.gets("note");
            }
        }
        rig.is_quiet();
    }
    assert_eq!(
        daemon.path(DATA).join("mcp-mail.token").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn a_header_that_contradicts_the_body_is_refused() {
    let daemon = daemon("");
    let schema = json!({"properties": {"to": {"type": "string", "x-mcp-header": "To"}}});
    for back in [Pipes, Http] {
        let mut rig = Rig::open(&daemon, (Http, back), "");
        rig.client.send(&request(1, "tools/list", json!({})));
        rig.server.gets("tools/list").answer(json!({"tools": [{"name": "read", "inputSchema": schema}]}));
        rig.client.gets();
        for header in [
            "mcp-method: ping",
            "mcp-name: drop",
            "mcp-name: read\r\nmcp-name: drop",
            "mcp-name: =?base64?ZHJvcA==?=",
            "mcp-param-to: eve",
        ] {
            let headers = format!("{}{header}\r\n", rig.client.usual_headers());
            let (status, _, body) =
                read_response(rig.client.connect("POST /mcp", &headers, &call(2, "read").to_string()));
            assert!(status == 400 && body.contains("-32020"), "{header}: {body}");
        }
        let headers = rig.client.usual_headers() + "mcp-name: =?base64?cmVhZA==?=\r\nmcp-param-other: 1\r\n";
        let _waiting = rig.client.connect("POST /mcp", &headers, &call(3, "read").to_string());
        assert_eq!(rig.server.gets("tools/call").header("mcp-param-other"), (back == Http).then_some("1"));
    }
}

#[test]
fn a_held_call_has_its_headers_at_once_and_no_event_id() {
    let daemon = daemon("");
    let rig = Rig::open(&daemon, (Http, Http), "--hold 1s");
    let silent = with_params(call(1, "send"), json!({"_meta": {}})).to_string();
    let (status, head, body) =
        read_response(rig.client.connect("POST /mcp", &rig.client.usual_headers(), &silent));
    assert_eq!(
        (status, &*head.headers["content-type"], &*head.headers["x-accel-buffering"]),
        (200, "text/event-stream", "no")
    );
    assert!(
        body.starts_with(": ")
            && body.contains(WAITING)
            && !body.contains("\nid:")
            && !body.contains("progress"),
        "{body}"
    );
}

#[test]
fn modern_clients_of_one_stdio_server_may_use_the_same_id() {
    let daemon = daemon("");
    let mut rig = Rig::new(&daemon, (Http, Pipes), "");
    let mut other = Client::http(rig.client.address.clone(), rig.client.token.clone());
    rig.client.send(&modern(call(1, "read")));
    let mut first = rig.server.gets("tools/call");
    other.send(&modern(call(1, "read")));
    let mut second = rig.server.gets("tools/call");
    let params = json!({"progressToken": second.json()["params"]["_meta"]["progressToken"], "progress": 1});
    second.say(json!({"method": "notifications/progress", "params": params}));
    second.answer(json!({"for": "second", "padding": [" ".repeat(300_000)]}));
    first.answer(json!({"for": "first"}));
    other.is_held(1);
    for (client, name) in [(&other, "second"), (&rig.client, "first")] {
        let response = client.gets();
        assert_eq!((&response["id"], &response["result"]["for"]), (&json!(1), &json!(name)));
    }

    other.send(&modern(call(2, "read")));
    rig.server.gets("tools/call");
    other.hang_up();
    assert_eq!(rig.server.gets("notifications/cancelled").json()["params"]["requestId"], 2);
}

#[test]
fn abandoned_sessions_do_not_pile_up() {
    let home = Home::new();
    let mut rig = Rig::open(&home, (Http, Pipes), "");
    let oldest = rig.client.usual_headers();
    for _ in 0..32 {
        rig.client.send(&request(0, "initialize", json!({})));
        rig.server.gets("initialize").answer(json!({}));
        rig.client.gets();
    }
    assert_eq!(read_response(rig.client.connect("GET /mcp", &oldest, "")).0, 404);
    rig.is_quiet();
}
