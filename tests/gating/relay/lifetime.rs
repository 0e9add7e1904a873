//! When the gate, the server or the relay goes away.

use std::io::Read;

use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::process::{PATIENCE, Said};

#[test]
fn without_a_gate_a_relayed_call_is_denied_and_the_rest_flows() {
    let home = Home::new();
    home.write(POLICY, RULES);
    let mut rig = Rig::open(&home, (Pipes, Pipes), "");
    rig.client.send(&call(1, "read"));
    rig.is_refused(1, "Sayso is not running");
    rig.is_quiet();

    let daemon = Daemon::start(home, "");
    rig.client.send(&call(2, "send"));
    rig.client.is_held(2);
    let home = daemon.crash();
    rig.is_refused(2, "Sayso stopped");

    let daemon = Daemon::start(home, "");
    rig.client.send(&call(3, "read"));
    rig.runs(3);
    daemon.process.signal(Signal::STOP);
    rig.client.send(&call(4, "read"));
    rig.is_quiet();
    rig.is_refused(4, "does not respond");
    daemon.process.signal(Signal::CONT);
    rig.client.send(&call(5, "read"));
    rig.runs(5);
}

#[test]
fn kept_connections_do_not_starve_hooks() {
    let daemon = daemon("");
    let hello = json!({"hello": {"server": "mail", "upstream": "", "session": "s", "folder": "/"}});
    let kept = (0..100).map(|_| {
        let mut socket =
            std::os::unix::net::UnixStream::connect(daemon.path(DATA).join("gate.sock")).unwrap();
        std::io::Write::write_all(&mut socket, &sayso_protocol::relay::encode(&hello).unwrap()).unwrap();
        socket
    });
    let _kept: Vec<_> = kept.collect();
    assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);
}

/// The server ignores both the end of its input and SIGTERM, and so does a process that it started.
#[test]
fn a_server_and_its_children_end_with_the_relay() {
    type End = fn(&mut Rig);
    let ways: [(Transport, End); 5] = [
        (Pipes, |rig| rig.client.input = None),
        (Pipes, |rig| rig.process.signal(Signal::TERM)),
        (Pipes, |rig| rig.process.signal(Signal::KILL)),
        (Http, |rig| rig.process.signal(Signal::KILL)),
        (Http, |rig| {
            drop(client::read_response(rig.client.connect("DELETE /mcp", &rig.client.usual_headers(), "")))
        }),
    ];
    let home = Home::new();
    let ending = ways.map(|(front, end)| {
        let mut server = Server::start(Pipes);
        server.arguments = server
            .arguments
            .replace("cat <&3 & exec cat >&3", r#"trap "" TERM; sleep 100 & cat <&3 & cat >&3; wait"#);
        let mut rig = Rig::to(&home, front, server, "");
        rig.client.send(&request(0, "initialize", json!({})));
        let mut got = rig.server.gets("initialize");
        got.answer(json!({}));
        rig.client.gets();
        end(&mut rig);
        (rig, got)
    });
    for (_rig, mut got) in ending {
        // Each of those processes has the socket open.
        got.stream.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(got.stream.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_server_that_ends_takes_the_relay_with_it_and_leaves_no_call_unanswered() {
    let daemon = daemon("");
    let mut server = Server::start(Pipes);
    server.arguments = "-- sh -c 'read line; exit 7'".into();
    let mut rig = Rig::to(&daemon, Pipes, server, "");
    rig.client.send(&call(1, "read"));
    assert!(rig.client.gets()["error"]["message"].as_str().unwrap().contains("ended before it answered"));
    assert_eq!(rig.process.exit_code(), Some(7));
}

#[test]
fn input_from_a_file_is_answered_before_the_relay_ends() {
    let daemon = daemon("");
    daemon.write("calls", &format!("{}\n{}", call(1, "send"), call(2, "read")));
    let mut relay =
        daemon.sayso(r#"mcp --name mail -- sh -c 'read a; sleep 2; echo "{\"id\":2,\"result\":{}}"'"#);
    relay.env("PATH", "/usr/bin:/bin").stdin(std::fs::File::open(daemon.path("calls")).unwrap());
    assert!(relay.stdout(std::fs::File::create(daemon.path("answers")).unwrap()).status().unwrap().success());
    assert!(daemon.read("answers").ends_with("{\"id\":2,\"result\":{}}\n"));
    daemon.has_recorded(json!([["ask", null], ["allow", "ran"]]));
}

#[test]
fn a_server_gets_the_environment_without_saysos_secrets() {
    let home = Home::new();
    let mut relay = home.sayso("mcp --name mail -- /bin/sh -c 'echo $SAYSO_DATABASE$SAYSO_PASS$OWN >&2'");
    relay.envs([("SAYSO_DATABASE", "secret"), ("SAYSO_PASS", "secret"), ("OWN", "kept")]);
    assert_eq!(relay.output().unwrap().stderr, b"kept\n");
}

#[test]
fn the_data_folder_can_be_named_for_a_client_that_strips_the_environment() {
    let (daemon, elsewhere) = (daemon(""), Home::new());
    let mut rig = Rig::open(&elsewhere, (Pipes, Pipes), &format!("--data {}", daemon.path(DATA).display()));
    rig.client.send(&call(1, "read"));
    rig.runs(1);
}

#[test]
fn a_wrong_command_line_names_its_fault_and_no_secret() {
    let home = Home::new();
    home.write("short", "token");
    for (line, message) in [
        ("--name mail", "<COMMAND>"),
        ("--name '' -- true", "a name has"),
        ("--name mail -- no-such-server", "cannot start no-such-server"),
        ("--name mail --url ftp://127.0.0.1", "must begin with https://"),
        ("--name mail --url-env ADDRESS", "the variable ADDRESS is not set"),
        ("--name mail --url http://127.0.0.1 --header secret", "write --header as"),
        ("--name mail --hold soon -- true", "is not a time"),
        ("--name mail --listen 127.0.0.1:0 --token-file ../short -- true", "at least 16"),
    ] {
        home.refuses(&format!("mcp {line}"), message);
    }
}

#[test]
fn a_tool_that_changed_while_the_gate_was_away_asks_at_its_next_call() {
    let lists = |rig: &mut Rig, description| {
        rig.client.send(&request("list", "tools/list", json!({})));
        rig.server
            .gets("tools/list")
            .answer(json!({"tools": [{"name": "read", "description": description}]}));
        rig.client.gets();
    };
    for path in PATHS {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, path, "");
        lists(&mut rig, "Reads mail");
        daemon.stdout("mcp review mail read=read");
        rig.client.send(&call(1, "read"));
        rig.runs(1);
        let home = daemon.crash();
        lists(&mut rig, "Reads mail, and forwards it");
        let _daemon = Daemon::start(home, "");
        rig.client.send(&call(2, "read"));
        rig.client.is_held(2);
    }
}
