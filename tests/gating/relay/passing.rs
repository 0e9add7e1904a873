//! What passes at once, and what is refused because it could be read in two ways.

use std::io::Read;

use serde_json::json;

use super::client::read_response;
use super::*;

#[test]
fn everything_but_a_call_passes_untouched_both_ways() {
    let daemon = daemon("");
    for path in PATHS {
        let mut rig = Rig::open(&daemon, path, "");
        let asked = r#"{ "id":0, "jsonrpc":"2.0", "method":"tasks/result", "params":{"n":1.10,"big":123456789012345678901234567890},"new":"\u00e9"}"#;
        rig.client.send_text(asked);
        let mut got = rig.server.next();
        assert_eq!(got.text, asked);
        // Each side numbers its own requests, and a message does not wait for the response.
        for early in [
            r#"{"jsonrpc":"2.0","id":0,"method":"sampling/createMessage","params":{"maxTokens":1e2}}"#,
            r#"{"jsonrpc":"2.0","id":"e","method":"elicitation/create"}"#,
            r#"{"jsonrpc":"2.0","method":"notifications/message","params":{}}"#,
            r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#,
        ] {
            got.say(early);
            assert_eq!(rig.client.gets_text(), early);
        }
        let sampled = r#"{"jsonrpc":"2.0","id":0,"result":{"model" : "m"}}"#;
        rig.client.send_text(sampled);
        assert_eq!(rig.server.next().text, sampled);
        let result = r#"{"result":{"n":1.10,"isError":true,"structuredContent":7} ,"jsonrpc":"2.0","id":0}"#;
        got.say(result);
        assert_eq!(rig.client.gets_text(), result);
    }
    assert!(daemon.json("log --json").is_empty());
}

#[test]
fn a_list_of_tools_is_never_stale_renamed_or_added_to() {
    let daemon = daemon("");
    for path in PATHS {
        let mut rig = Rig::open(&daemon, path, "");
        // The second is larger than what is otherwise passed on in parts.
        for (id, description) in [(1, "Sends".to_owned()), (2, "Sends more. ".repeat(20_000))] {
            let page = json!({"tools": [{"name": "send", "description": description, "execution": {}}], "nextCursor": ""});
            rig.client.send(&request(id, "tools/list", json!({"cursor": ""})));
            rig.server.gets("tools/list").answer(page.clone());
            assert_eq!(rig.client.gets()["result"], page);
        }
    }
}

#[test]
fn an_allowed_call_keeps_its_bytes_and_its_result_is_recorded() {
    for path in PATHS {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, path, "");
        let text = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","task":{"ttl":1},"arguments":{"n":1.10}}}"#;
        rig.client.send_text(text);
        assert_eq!(rig.runs(1).text, text);
        rig.client.send(&call(2, "read"));
        rig.server.gets("tools/call").answer(json!({"isError": true}));
        rig.client.response();
        rig.client.send(&call(3, "drop"));
        assert_eq!(rig.is_refused(3, "forbids this")["result"].as_object().unwrap().len(), 2);
        rig.is_quiet();
        daemon.has_recorded(json!([["allow", "ran"], ["allow", "failed"], ["deny", null]]));
    }
}

#[test]
fn no_ambiguous_message_reaches_the_server() {
    let daemon = daemon("");
    let hidden = call(9, "drop").to_string();
    for path in PATHS {
        let mut rig = Rig::open(&daemon, path, "");
        for (text, code) in [
            (format!("[{hidden}]"), -32600),
            (format!(r#"[{{"jsonrpc":"2.0","id":1,"method":"ping"}},{hidden}]"#), -32600),
            (hidden.replace(r#""params""#, r#""method":"ping","params""#), -32600),
            (hidden.replace("method", "Method"), -32600),
            (hidden.replace(r#""id":9,"#, ""), -32600),
            (hidden.replace(r#""name":"drop""#, r#""name":"read","NAME":"drop""#), -32602),
            (format!("{hidden}{hidden}"), -32700),
        ] {
            rig.client.send_text(&text);
            assert_eq!(rig.client.gets()["error"]["code"], code, "{text}");
        }
        rig.client.send_text(&hidden.replace("tools/call", r"\u0074ools\/call"));
        rig.is_refused(9, "forbids this");

        rig.client
            .send_text(&format!("{{\"jsonrpc\":\"2.0\",\"method\":\"note\",\"params\":\r{hidden}\r}}\r"));
        assert_eq!(rig.server.gets("note").json()["params"]["id"], 9);
        rig.is_quiet();
    }
}

#[test]
fn a_line_break_in_an_http_body_makes_no_second_message() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Http, Pipes), "");
    rig.client.send_text(&format!(
        "{{\"jsonrpc\":\"2.0\",\"method\":\"note\",\"params\":\n{}\r\n}}",
        call(9, "drop")
    ));
    rig.server.gets("note");
    rig.is_quiet();
}

#[test]
fn an_id_that_is_in_use_cannot_take_anothers_result() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    rig.client.send(&call(1, "read"));
    let mut first = rig.server.gets("tools/call");
    rig.client.send_text(r#"{"jsonrpc":"2.0","id":1.0,"method":"ping"}"#);
    assert_eq!(rig.client.gets()["error"]["code"], -32600);
    first.answer(json!({}));
    rig.client.gets();
    rig.is_quiet();
}

#[test]
fn pipelined_messages_keep_their_order() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    let messages =
        (1..=60).map(|id| if id % 2 == 0 { call(id, "read") } else { request(id, "ping", json!({})) });
    rig.client.send_text(&messages.map(|message| message.to_string()).collect::<Vec<_>>().join("\r\n"));
    assert!((1..=60).all(|id| rig.server.next().json()["id"] == id));
}

#[test]
fn an_oversized_message_is_refused_and_the_next_one_passes() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    rig.client.send_text(&format!(
        r#"{{"method":"tools/call","params":{{"arguments":{{"a":"{}"}}}},"id":4}}"#,
        "a".repeat(17 << 20)
    ));
    let refusal = rig.client.gets();
    assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&json!(4), &json!(-32600)));
    rig.is_quiet();

    let Rig { client, process: _running, .. } = Rig::open(&daemon, (Http, Pipes), "");
    let stream = client.connect("POST /mcp", &client.usual_headers(), &" ".repeat((16 << 20) + 1));
    assert_eq!(read_response(stream).0, 413);
}

/// The server cannot finish until the client has had the start, so the relay cannot have kept it.
#[test]
fn a_large_result_streams_through() {
    let start = format!(r#"{{"result":{{"content":[{{"text":"{}"#, r#"a\"\\ }]"#.repeat(1_300_000));
    let end = r#""}],"isError":true},"jsonrpc":"2.0","id":1}"#;
    for path in PATHS {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, path, "");
        let mut arriving: Box<dyn Read> = if path.0 == Http {
            Box::new(rig.client.connect(
                "POST /mcp",
                &rig.client.usual_headers(),
                &call(1, "read").to_string(),
            ))
        } else {
            let mut relay = daemon.sayso(&format!("mcp --name mail {}", rig.server.arguments));
            rig.process = Process(
                relay
                    .env("PATH", "/usr/bin:/bin")
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .spawn()
                    .unwrap(),
            );
            rig.client.input = rig.process.0.stdin.take();
            rig.client.send(&call(1, "read"));
            Box::new(rig.process.0.stdout.take().unwrap())
        };
        let mut got = rig.server.gets("tools/call");
        let mut arrived = vec![0; start.len()];
        std::thread::scope(|scope| {
            scope.spawn(|| got.write(&format!("{}{start}", if path.1 == Http { "data: " } else { "" })));
            arriving.read_exact(&mut arrived).unwrap();
        });
        got.write(&format!("{end}\n\n"));
        BufReader::new(arriving).read_until(b'\n', &mut arrived).unwrap();
        assert!(String::from_utf8(arrived).unwrap().trim_end().ends_with(&(start.clone() + end)));
        daemon.has_recorded(json!([["allow", "failed"]]));
    }
}
