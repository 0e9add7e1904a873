//! A call that waits for a person, and the repeats that join it.

use serde_json::json;

use super::*;

#[test]
fn a_held_call_blocks_nothing_and_returns_the_servers_own_result() {
    for path in PATHS {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, path, "");
        rig.client.send(&call(1, "send"));
        let ours = rig.client.gets()["params"]["progress"].as_f64().unwrap();
        rig.client.send(&call(2, "read"));
        rig.runs(2);
        rig.is_quiet();

        let card = daemon.request(&daemon.requests::<1>()[0])["card"].take();
        assert_eq!(card["action"], json!({"type": "mcp", "server": "mail", "tool": "send"}));
        assert_eq!(card["arguments"], call(1, "send")["params"]["arguments"]);
        let id = daemon.answers_next("approve");
        let mut got = rig.server.gets("tools/call");
        assert_eq!(got.json(), call(1, "send"));
        for progress in [0, 50] {
            let params = json!({"progressToken": "token-1", "progress": progress, "total": 100});
            got.say(json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params}));
        }
        let theirs =
            std::iter::repeat_with(|| rig.client.gets()).filter(|note| note["params"]["total"] == 100);
        let theirs: Vec<f64> =
            theirs.take(2).map(|note| note["params"]["progress"].as_f64().unwrap()).collect();
        assert!(ours < theirs[0] && theirs[0] < 1.0 && theirs[1] == 50.0, "{ours} {theirs:?}");
        got.answer(json!({"content": [], "structuredContent": {"sent": true}}));
        assert_eq!(rig.client.response()["result"]["structuredContent"]["sent"], true);
        daemon.reaches(&id, "result", "ran");
    }
}

#[test]
fn a_repeat_joins_its_request_and_one_approval_runs_it_once() {
    for path in PATHS {
        let daemon = daemon("");
        let mut rig = Rig::new(&daemon, path, "--hold 1s");
        rig.client.send(&modern(call(1, "send")));
        if path == (Pipes, Http) {
            rig.server.gets("tools/list").answer(json!({"tools": [{"name": "send"}]}));
        }
        assert_eq!(rig.is_refused(1, WAITING)["result"]["resultType"], "complete");
        let id = daemon.answers_next("approve");
        rig.is_quiet();

        rig.client.send(&modern(with_params(
            call(2, "send"),
            json!({"arguments": {"to": "eve", "body": "Hello"}}),
        )));
        rig.is_refused(2, WAITING);
        rig.client.send(&modern(with_params(
            call(3, "send"),
            json!({"arguments": {"body": "Hello", "to": "ada"}}),
        )));
        rig.runs(3);
        daemon.reaches(&id, "result", "ran");
        rig.client.send(&modern(call(4, "send")));
        rig.is_refused(4, WAITING);
        daemon.requests::<2>();
        rig.is_quiet();
    }
}

#[test]
fn of_two_callers_only_the_later_runs() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    rig.client.send(&call(1, "send"));
    rig.client.send(&call(2, "send"));
    rig.is_refused(1, "taken this one's place");
    daemon.answers_next("approve");
    rig.runs(2);
    rig.is_quiet();
    daemon.has_recorded(json!([["ask", "ran"]]));
}

#[test]
fn a_denial_reaches_the_caller_or_the_next_repeat_with_its_feedback() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    let deny = || daemon.stdout(&format!("deny {} -m 'Ask Bob first.'", daemon.requests::<1>()[0]));
    rig.client.send(&call(1, "send"));
    deny();
    rig.is_refused(1, "Ask Bob first.");

    rig.client.send(&call(2, "send"));
    rig.client.is_held(2);
    rig.client.send(&cancel(2));
    rig.is_quiet();
    deny();
    rig.client.send(&call(3, "send"));
    rig.is_refused(3, "Ask Bob first.");
    rig.is_quiet();
    assert_eq!(daemon.json("log --json").len(), 2);
}

#[test]
fn a_call_runs_only_for_a_caller_that_is_waiting() {
    type Leave = fn(&mut Rig);
    let (cancels, hangs_up): (Leave, Leave) = (|rig| rig.client.send(&cancel(1)), |rig| rig.client.hang_up());
    let ways = PATHS
        .map(|path| (path, cancels))
        .into_iter()
        .chain([((Http, Pipes), hangs_up), ((Http, Http), hangs_up)]);
    for (path, leave) in ways {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, path, "");
        rig.client.send(&call(1, "send"));
        rig.client.is_held(1);
        leave(&mut rig);
        rig.client.send(&call(2, "read"));
        rig.runs(2);
        let id = daemon.answers_next("approve");
        rig.client.send(&call(3, "read"));
        rig.runs(3);
        // The approval is no orphan.
        rig.client.send(&call(4, "send"));
        rig.runs(4);
        daemon.reaches(&id, "result", "ran");
    }
}

#[test]
fn only_the_successor_of_a_relay_that_has_ended_takes_over_its_request() {
    let daemon = daemon("");
    let mut first = Rig::new(&daemon, (Pipes, Pipes), "--hold 1s");
    let arguments = first.server.arguments.clone();
    let another = || {
        let mut server = Server::start(Pipes);
        server.arguments.clone_from(&arguments);
        Rig::to(&daemon, Pipes, server, "--hold 1s")
    };
    first.client.send(&call(1, "send"));
    first.is_refused(1, WAITING);
    let id = daemon.answers_next("approve");
    let asks_anew = |mut rig: Rig| {
        rig.client.send(&call(1, "send"));
        rig.is_refused(1, WAITING);
        rig
    };
    let _beside = asks_anew(another());
    first.client.input = None;
    assert_eq!(first.process.exit_code(), Some(0));
    let _namesake = asks_anew(Rig::new(&daemon, (Pipes, Pipes), "--hold 1s"));

    let mut successor = another();
    successor.client.send(&call(1, "send"));
    first.server.gets("tools/call").answer(json!({}));
    daemon.reaches(&id, "result", "ran");
}

#[test]
fn a_relays_request_expires_and_so_does_an_approval_that_nobody_collects() {
    let daemon = daemon("--deadline 4s");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    rig.client.send(&call(1, "send"));
    rig.client.is_held(1);
    rig.client.send(&cancel(1));
    rig.is_quiet();
    let id = daemon.answers_next("approve");
    rig.client.send(&call(2, "forward"));
    rig.is_refused(2, "nobody answered");
    daemon.reaches(&id, "result", "held-back");
    rig.client.send(&call(3, "send"));
    rig.client.is_held(3);
}

#[test]
fn an_approval_that_waits_for_its_caller_does_not_beat_a_new_deny_rule() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "--hold 1s");
    rig.client.send(&call(1, "send"));
    rig.is_refused(1, WAITING);
    let id = daemon.answers_next("approve");
    daemon.write(POLICY, "[[rule]]\noutcome = 'deny'\nserver = 'mail'\n");
    rig.client.send(&call(2, "send"));
    rig.is_refused(2, "forbids this");
    daemon.reaches(&id, "result", "held-back");
    rig.is_quiet();
}

#[test]
fn numbers_that_a_float_would_round_are_shown_whole_and_told_apart() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "--hold 1s");
    let pay = |amount| call(1, "send").to_string().replace(r#""Hello""#, amount);
    rig.client.send_text(&pay("100000000000000000000001"));
    rig.is_refused(1, WAITING);
    let id = daemon.answers_next("approve");
    assert_eq!(daemon.request(&id)["card"]["arguments"]["body"], "100000000000000000000001");
    for other in ["100000000000000000000002", r#""100000000000000000000001""#] {
        rig.client.send_text(&pay(other));
        rig.is_refused(1, WAITING);
    }
    rig.client.send_text(&pay("100000000000000000000001"));
    assert_eq!(rig.runs(1).text, pay("100000000000000000000001"));
}

#[test]
fn a_relay_offers_no_task_and_its_timed_grant_covers_one_tool() {
    let daemon = daemon("--approval-covers-task");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    rig.client.send(&call(1, "send"));
    let [id] = daemon.requests();
    for scope in ["task", "kind"] {
        assert_ne!(daemon.decide(&id, "approve", json!({"scope": scope})).0, 200);
    }
    assert_eq!(daemon.decide(&id, "approve", json!({"scope": "time", "seconds": 600})).0, 200);
    rig.runs(1);
    rig.client.send(&with_params(call(2, "send"), json!({"arguments": {}})));
    rig.runs(2);
    rig.client.send(&call(3, "forward"));
    rig.client.is_held(3);

    daemon.stdout("away 1h");
    rig.client.send(&call(4, "archive"));
    rig.is_refused(4, "the user is away");
}
