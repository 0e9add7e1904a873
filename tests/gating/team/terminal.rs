//! The commands of a member's terminal, and of a machine that is only a gate.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};

use super::Team;
use crate::daemon::{DATA, Daemon, RISKY, with};
use crate::process::{Process, Said, eventually};
use crate::servers::{offer, relay, send};
use crate::support::{Home, POLICY, succeeded};

#[track_caller]
fn says(home: &Home, line: &str, parts: &[&str]) {
    let output = home.sayso(line).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(parts.iter().all(|part| said.contains(part)), "{line}\n{said}");
}

#[test]
fn a_member_sees_a_quorums_progress_and_who_decided() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let gate = team.gate(&desk.url, "--name laptop --owner cy");
    let [ana, bo, viewer] = ["admin --name ana", "approver --name bo", "viewer --name vi"]
        .map(|whom| team.member(&desk.url, whom));
    ana.add_rule(&gate, json!({"outcome": "ask", "command": "twiddle", "approval": {"count": 2}}));
    says(&viewer, "rule list", &["approval.count = 2"]);
    let hook = gate.send(&gate.bash("twiddle"));
    let id = ana.request("twiddle")["id"].as_str().unwrap().to_owned();
    says(&viewer, "pending", &["From laptop, of cy", "0 of 2 approvals", "Your role"]);
    says(&viewer, "status", &["vi: viewer in default", "Pending   1"]);
    viewer.refuses(&format!("approve {id}"), "Ask ana");
    says(&ana, &format!("approve {id}"), &["1 of 2 approvals (ana)", "waits for the others"]);
    says(&bo, &format!("approve {id}"), &["Approved by bo on the terminal"]);
    assert_eq!(hook.said(), Said::Allow);
    viewer.record(1);
    says(
        &viewer,
        "log",
        &["Approved by bo", "laptop, policy 2", "became version 2 (by ana", "bo became approver"],
    );
    says(&viewer, "export", &[r#""member":"bo""#, r#""policy_version":2"#]);
    says(&viewer, "export --changes --format csv", &[r#""ana","the terminal on"#, "became version 2"]);
    says(&viewer, "sessions", &["claude"]);
    says(&viewer, "doctor", &["This terminal is a member's", "0 faults"]);
    viewer.refuses("pair --tailscale", "no tunnel");
    viewer.refuses("log --space other", "no such space");
}

#[test]
fn rule_and_mode_act_on_the_space_or_say_that_they_do_not() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let gate = team.gate(&desk.url, "--name laptop --space ops");
    let (ana, bo) =
        (team.member(&desk.url, "admin --name ana"), team.member(&desk.url, "approver --name bo"));
    team.invite("admin --name ana --space ops");
    says(&ana, "--space ops rule add deny make", &["the space ops", "Added rule"]);
    says(&ana, "mode safe --space OPS", &["the space ops", "safe"]);
    assert!(!ana.path(POLICY).exists() && !ana.stdout("rule list").contains("make"));
    gate.learns(r#""version":3"#);
    gate.send(&gate.bash("make")).denies("forbids");
    says(&gate, "check make", &["version 3 of the policy of the space ops"]);
    says(
        &ana,
        "check make --space ops --json",
        &["version 3 of the policy of the space ops", r#""outcome":"deny""#],
    );
    gate.refuses("check make --space ops", "takes a member's terminal");
    ana.refuses("rule add deny --agent claude-code", "unknown agent `claude-code`; write one of `claude`, ");
    bo.refuses("mode open", "Ask ana");
    says(&bo, "rule add allow make --local", &["machine's own", "No gate"]);
    says(&gate, "rule add allow make", &["machine's own", "only tighten"]);
    says(&ana, "rule remove 1 --space ops", &["Removed rule 1"]);
}

#[test]
fn a_running_machine_joins_and_leaves_and_each_record_gets_its_own_calls() {
    let (team, machine) = (Team::on_sqlite(), Daemon::new());
    let desk = team.desk();
    let admin = team.member(&desk.url, "admin --name ana");
    machine.send(&machine.bash("echo alone")).said();
    let folder = machine.path(&format!("{DATA}/journal"));
    let line = fs::read_to_string(fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path()).unwrap();
    let unsent: Value =
        serde_json::from_str(&line.lines().next().unwrap().replace("alone", "unsent")).unwrap();
    let waiting = machine.held(&machine.bash(RISKY)).0;

    says(&machine, &format!("join {} {}", desk.url, team.invite("gate --name laptop")), &["restarted"]);
    fs::write(folder.join("0.jsonl"), format!("{}\n", with(&unsent, json!({"call": "left0ver"})))).unwrap();
    admin.answer(&admin.request(RISKY), "approve");
    assert_eq!(waiting.said(), Said::Allow);
    says(&machine, "doctor", &["Linked to the desk", "Level: a separate desk"]);
    says(&machine, "restart", &["restarted as a gate of"]);
    machine.is_linked(true);
    machine.send(&machine.bash("echo joined")).said();
    machine.send(&machine.bash("sayso leave --yes")).denies("");

    let said = machine.stdout("leave --yes");
    assert!(said.contains("its own policy again") && !said.contains("may lack"), "{said}");
    let (own, shared) = (machine.stdout("log"), admin.stdout("log"));
    let has = |log: &str| ["echo alone", "echo unsent", "echo joined"].map(|call| log.contains(call));
    assert_eq!([has(&own), has(&shared)], [[true, true, false], [false, false, true]]);
    says(&admin, "leave --yes", &["revoked"]);
    assert_eq!(admin.api("GET", "me", &Value::Null).0, 401);
}

#[test]
fn a_tightened_session_stays_so_through_joining_and_leaving() {
    let (team, machine) = (Team::on_sqlite(), Daemon::new());
    let desk = team.desk();
    let says_to = |session: &str, command| {
        machine.attended(&with(&machine.bash(command), json!({"session_id": session})))
    };
    machine.prompt("/strict");
    says_to("two", "ls");
    let session = json!({"agent": "claude", "id": "two"});
    for control in [
        json!({"type": "mode", "session": session, "mode": "safe"}),
        json!({"type": "mode", "mode": "open", "seconds": 600}),
    ] {
        eventually(|| (machine.api("POST", "/api/controls", &control).0 == 200).then_some(()));
    }

    machine.stdout(&format!("join {} {}", desk.url, team.invite("gate --name laptop")));
    let admin = team.member(&desk.url, "admin --name ana");
    let hook = machine.send(&machine.bash("ls"));
    admin.answer(&admin.request("ls"), "approve");
    assert_eq!(hook.said(), Said::Allow);
    machine.stdout("leave --yes");
    for (session, command) in [("one", "pwd"), ("two", "touch notes.md"), ("three", "frob")] {
        assert_eq!(says_to(session, command), Said::Ask, "{session}");
    }
}

#[test]
fn an_invitation_lowers_a_role_only_when_told_to() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let ana = team.member(&desk.url, "admin --name ana");
    let line = format!("desk invite --database {} --as viewer --name Ana --existing", team.database);
    Home::new().refuses(&line, "ana is the only admin of the space default");
    team.invite("admin --name ana");
    team.invite("viewer --name ana --space other");
    says(&ana, "status", &["admin in default"]);
    team.member(&desk.url, "viewer --name ana --demote");
    says(&ana, "status", &["viewer in default"]);
}

#[test]
fn a_used_code_is_replaced_by_an_admin() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let line = format!("join {} {}", desk.url, team.invite("gate --name laptop"));
    Home::new().stdout(&line);
    Home::new().refuses(&line, "Ask an admin for a new invitation");
}

#[test]
fn marks_go_into_the_policy_of_the_servers_space_and_a_relay_follows_them() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    let ops = |method, path, body: Value| admin.api_in(Some("ops"), method, path, &body);
    admin.ok("POST", "spaces", json!({"name": "ops"}));
    assert_eq!(ops("PUT", "space/assigned", json!({"projects": [], "servers": ["crm"]})).0, 200);
    gate.learns(r#""servers":["crm"]"#);
    offer(&gate, json!([{"name": "frob", "inputSchema": {"type": "object"}}]));
    let _listing = relay(&gate, "crm", &[]);
    let tool = eventually(|| ops("GET", "servers", Value::Null).1[0]["tools"].get(0).cloned());
    assert_eq!(admin.get("servers"), json!([]));
    let review = json!({"server": "crm", "tools": [{"name": "frob", "mark": "read", "definition": tool["about"]["definition"]}]});
    assert_eq!(admin.api("POST", "reviews", &review).0, 400);
    let (status, servers) = ops("POST", "reviews", review);
    assert_eq!((status, &servers[0]["tools"][0]["mark"]), (200, &json!("read")), "{servers}");
    assert!(
        ops("GET", "policy", Value::Null).1["text"].as_str().unwrap().contains("frob")
            && !gate.path(POLICY).exists()
    );

    let outcome = |tool: &str| {
        let _relay = send(&gate, "relay", ["crm", tool], &json!({}));
        let record = || ops("GET", "record", Value::Null).1.as_array().cloned().unwrap();
        eventually(|| record().into_iter().find(|call| call["tool"].as_str().unwrap().ends_with(tool)))["outcome"].take()
    };
    assert_eq!([outcome("frob"), outcome("erase")], ["allow", "ask"]);
    let off = json!({"approvals": false, "floor": "normal", "passkey_for_critical": false, "passkey_for_looser_policy": false});
    assert_eq!(ops("PUT", "space/settings", off).0, 200);
    gate.learns(r#""approvals":false"#);
    assert_eq!(outcome("delete_all"), "allow");
    assert_eq!(ops("DELETE", "servers/crm", Value::Null).0, 204);
    assert!(!ops("GET", "policy", Value::Null).1["text"].as_str().unwrap().contains("frob"));
}

#[test]
fn a_digest_counts_only_the_callers_own_gates() {
    let team = Team::on_postgres();
    let desk = team.desk();
    let gates = ["ana", "bo"].map(|name| team.gate(&desk.url, &format!("--name {name}")));
    let members = ["ana", "bo"].map(|name| team.member(&desk.url, &format!("approver --name {name}")));
    members.iter().for_each(|member| drop(member.stdout("away 1h")));
    gates[0].send(&gates[0].bash(RISKY)).denies("");
    eventually(|| (members[0].get("digest")["denied"] == 1).then_some(()));
    assert_eq!(members[1].get("digest")["denied"], 0);
}

/// Ends TLS on loopback in front of `desk`. Returns its address and the file of its certificate.
fn proxy(home: &Home, desk: &str) -> (String, PathBuf) {
    home.write("project/tls.cnf", "[req]\nprompt=no\ndistinguished_name=name\nx509_extensions=more\n[name]\nCN=desk\n[more]\nsubjectAltName=IP:127.0.0.1\n");
    let make =
        "req -x509 -sha256 -newkey rsa:2048 -nodes -days 2 -config tls.cnf -keyout key.pem -out cert.pem";
    succeeded(
        Command::new("openssl").args(make.split(' ')).current_dir(home.path("project")).output().unwrap(),
    );
    let (file, key) =
        (home.path("project/cert.pem"), PrivateKeyDer::from_pem_file(home.path("project/key.pem")).unwrap());
    #[expect(deprecated, reason = "the provider that Sayso uses")]
    let config =
        rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![CertificateDer::from_pem_file(&file).unwrap()], key).unwrap();
    let (acceptor, desk) = (tokio_rustls::TlsAcceptor::from(Arc::new(config)), desk.replace("http://", ""));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let serve = async move {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        while let Ok((client, _)) = listener.accept().await {
            let (accepting, desk) = (acceptor.accept(client), desk.clone());
            tokio::spawn(async move {
                tokio::io::copy_bidirectional(
                    &mut accepting.await?,
                    &mut tokio::net::TcpStream::connect(desk).await?,
                )
                .await
            });
        }
    };
    std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serve));
    (url, file)
}

#[test]
fn a_gate_and_a_terminal_reach_a_desk_through_tls() {
    let (team, member, machine) = (Team::on_sqlite(), Home::new(), Home::new());
    let desk = team.desk();
    let (url, roots) = proxy(&member, &desk.url);
    let trusting = |home: &Home, line: &str| {
        let mut command = home.sayso(line);
        command.env("SSL_CERT_FILE", &roots);
        command
    };
    let run = |home: &Home, line: &str| succeeded(trusting(home, line).output().unwrap());
    let join = format!("join {url} {}", team.invite("approver --name ana"));
    member.refuses(&join, "cannot reach the desk");
    run(&member, &join);
    run(&machine, &format!("join {url} {}", team.invite("gate --name laptop")));
    let mut serve = trusting(&machine, "serve");
    serve.stderr(Stdio::null());
    let gate = Daemon::launch(machine, serve);
    let hook = gate.send(&gate.bash(RISKY));
    let pending = eventually(|| serde_json::from_str::<Value>(&run(&member, "pending --json")).ok());
    // `script` gives the inbox a terminal.
    member.write(
        "project/inbox.sh",
        &format!("stty rows 40 cols 120; exec '{}' inbox", env!("CARGO_BIN_EXE_sayso")),
    );
    let flags =
        if cfg!(target_os = "macos") { "-qF screen sh inbox.sh" } else { "-qfc 'sh inbox.sh' screen" };
    let mut script = member.command("script", flags);
    script
        .env("PATH", "/usr/bin:/bin")
        .env("SSL_CERT_FILE", &roots)
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let _inbox = Process(script.spawn().unwrap());
    eventually(|| {
        fs::read_to_string(member.path("project/screen")).ok().filter(|screen| screen.contains("--force"))
    });
    run(&member, &format!("approve {}", pending["id"].as_str().unwrap()));
    assert_eq!(hook.said(), Said::Allow);
}
