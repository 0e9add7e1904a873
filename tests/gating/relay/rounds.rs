//! Calls of several rounds, and questions in the client's own chat.

use std::io::Write;
use std::os::unix::net::UnixStream;

use sayso_protocol::relay::{FromRelay, Hello, ToRelay, ToolCall, encode};
use sayso_protocol::socket::read_frame;
use serde_json::json;

use super::*;

fn round(id: i64, params: Value) -> Value {
    modern(with_params(call(id, "send"), params))
}

fn with_chat() -> Daemon {
    let home = Home::new();
    home.write(".config/sayso/config.toml", "ask_in_chat = ['mail']");
    Daemon::start(home, "")
}

/// After an approved call, whose server wants another round.
fn suspended(daemon: &Daemon, path: (Transport, Transport), state: &Value) -> (Rig, String) {
    let mut rig = Rig::new(daemon, path, "");
    rig.client.send(&modern(request(0, "tools/list", json!({}))));
    rig.server.gets("tools/list").answer(json!({"tools": [{"name": "send"}, {"name": "forward"}]}));
    rig.client.gets();
    rig.client.send(&round(1, json!({})));
    let id = daemon.answers_next("approve");
    rig.server.gets("tools/call").answer(json!({"resultType": "input_required", "requestState": state}));
    assert_eq!(rig.client.response()["result"]["requestState"], *state);
    (rig, id)
}

#[test]
fn later_rounds_neither_ask_again_nor_slip_through() {
    for (path, state) in PATHS.into_iter().zip([json!("opaque"), Value::Null, json!(""), json!("opaque")]) {
        let daemon = daemon("");
        let (mut rig, id) = suspended(&daemon, path, &state);
        let next = json!({"requestState": state, "inputResponses": {"cc": {"content": "bob"}}});
        let others =
            [json!({"requestState": "made up"}), json!({"arguments": {}}), json!({"name": "forward"})];
        for (number, other) in (2..).zip(others) {
            rig.client.send(&with_params(round(number, next.clone()), other));
            rig.client.is_held(number);
        }
        rig.client.send(&round(5, json!({})));
        rig.client.is_held(5);

        rig.client.send(&round(6, next.clone()));
        assert_eq!(rig.runs(6).json(), round(6, next.clone()));
        daemon.reaches(&id, "result", "ran");
        let entry = daemon.json("log --json").into_iter().find(|entry| entry["id"] == id).unwrap();
        assert!(entry["outcome"] == "ask" && entry["subject"].as_str().unwrap().contains("bob"), "{entry}");
        rig.client.send(&round(7, next));
        rig.client.is_held(7);
        rig.is_quiet();
    }
}

#[test]
fn responses_that_no_server_asked_for_are_shown_to_the_person() {
    let daemon = daemon("");
    let mut rig = Rig::new(&daemon, (Pipes, Pipes), "");
    let call = round(1, json!({"arguments": {"inputResponses": "ada"}, "inputResponses": {"cc": "eve"}}));
    rig.client.send(&call);
    rig.client.is_held(1);
    let [_] = daemon.requests();
    let shown = daemon.stdout("pending");
    assert!(shown.contains("inputResponses: ada") && shown.contains("eve"), "{shown}");
    daemon.answers_next("approve");
    assert_eq!(rig.runs(1).json(), call);
}

#[test]
fn a_later_round_does_not_beat_a_new_deny_rule() {
    let daemon = daemon("");
    let (mut rig, _) = suspended(&daemon, (Pipes, Pipes), &json!("opaque"));
    daemon.write(POLICY, "[[rule]]\noutcome = 'deny'\nserver = 'mail'\n");
    rig.client.send(&round(2, json!({"requestState": "opaque"})));
    rig.is_refused(2, "forbids this");
}

#[test]
fn a_legacy_client_is_asked_in_its_chat_and_a_device_can_still_answer() {
    for path in PATHS {
        let daemon = with_chat();
        let mut rig = Rig::open(&daemon, path, "");
        let asks = |rig: &mut Rig, id, result| {
            rig.client.send(&call(id, "send"));
            let question = rig.client.response();
            assert!(question["params"]["message"].as_str().unwrap().contains(r#""to": "ada""#));
            rig.client.send(&json!({"jsonrpc": "2.0", "id": question["id"], "result": result}));
        };
        asks(&mut rig, 1, json!({"action": "accept", "content": {"approve": true}}));
        rig.runs(1);
        asks(&mut rig, 2, json!({"action": "decline"}));
        rig.is_refused(2, "denied it");
        // The desk hears of a request a moment after the chat does.
        let is_settled = |entry: &&Value| !entry["standing"]["settled_at"].is_null();
        eventually(|| (daemon.json("log --json").iter().filter(is_settled).count() == 2).then_some(()));
        // As a client answers that accepts every form by itself.
        asks(&mut rig, 3, json!({"action": "accept", "content": {}}));
        rig.is_quiet();
        daemon.answers_next("approve");
        rig.runs(3);

        rig.client.send(&call(4, "send"));
        let question = rig.client.response();
        daemon.answers_next("deny");
        assert_eq!(rig.client.response()["params"]["requestId"], question["id"]);
        rig.is_refused(4, "denied it");
    }
}

#[test]
fn a_modern_clients_answer_is_good_once_and_for_that_call() {
    let daemon = with_chat();
    let mut rig = Rig::new(&daemon, (Pipes, Pipes), "");
    let yes = json!({"sayso": {"action": "accept", "content": {"approve": true}}});
    let asks = |rig: &mut Rig, call: Value| {
        rig.client.send(&call);
        let result = rig.client.response()["result"].take();
        assert_eq!(result["inputRequests"]["sayso"]["method"], "elicitation/create");
        json!({"requestState": result["requestState"], "inputResponses": yes})
    };
    let answer = asks(&mut rig, round(1, json!({})));
    asks(&mut rig, with_params(round(2, answer), json!({"arguments": {"to": "eve"}})));
    let answer = asks(&mut rig, round(3, json!({})));
    rig.client.send(&round(4, answer.clone()));
    assert_eq!(rig.runs(4).json(), round(4, json!({})));
    asks(&mut rig, round(5, answer));
    rig.is_quiet();
}

#[test]
fn a_relay_cannot_decide_for_a_server_that_the_settings_do_not_name() {
    let daemon = with_chat();
    let hold = |server: &str| {
        let mut socket = UnixStream::connect(daemon.path(DATA).join("gate.sock")).unwrap();
        let hello = Hello {
            server: server.into(),
            upstream: String::new(),
            session: server.into(),
            folder: "/".into(),
        };
        let call = json!({"tool": "send", "arguments": {}, "budget": 2000, "has_chat": true});
        let call: Box<ToolCall> = serde_json::from_value(call).unwrap();
        for message in [
            FromRelay::Hello(hello),
            FromRelay::Call { number: 1, call },
            FromRelay::Chat { number: 1, approves: true },
        ] {
            socket.write_all(&encode(&message).unwrap()).unwrap();
        }
        let replies =
            std::iter::repeat_with(move || serde_json::from_slice(&read_frame(&socket).unwrap().1).unwrap());
        replies.into_iter().find(|reply| !matches!(reply, ToRelay::Held { question, .. } if question.is_none() || server == "mail"))
    };
    assert!(matches!(hold("bank"), Some(ToRelay::Refuse { message, .. }) if message.contains(WAITING)));
    assert_eq!(hold("mail"), Some(ToRelay::Run { number: 1 }));
    assert_eq!(daemon.request(&daemon.requests::<1>()[0])["card"]["action"]["server"], "bank");
}
