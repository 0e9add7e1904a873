//! Enrolment, and what a space's admin sets for its gates.

use serde_json::{Value, json};

use super::Team;
use crate::daemon::{DATA, Daemon, RISKY, http, with};
use crate::process::{Said, eventually};
use crate::support::{Home, POLICY};

/// By the same policy as the hook's, without waiting for anyone.
#[track_caller]
fn becomes(gate: &Daemon, command: &str, outcome: &str) {
    let check = || gate.sayso(&format!("check --json -- '{command}'")).output().unwrap().stdout;
    eventually(|| (serde_json::from_slice::<Value>(&check()).unwrap()["outcome"] == outcome).then_some(()));
}

fn settings(changes: Value) -> Value {
    with(
        &json!({"approvals": true, "floor": "normal", "passkey_for_critical": false, "passkey_for_looser_policy": false}),
        changes,
    )
}

#[test]
fn a_code_works_once_and_plain_http_only_on_loopback() {
    let (team, home) = (Team::on_sqlite(), Home::new());
    let (desk, code) = (team.desk(), team.invite("viewer --name vi"));
    assert!(code.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-'), "{code}");
    home.refuses(&format!("join http://desk.example.com {code}"), "plain HTTP");
    home.refuses(&format!("desk --database {} --listen 0.0.0.0:0", team.database), "plain HTTP");
    home.stdout(&format!("join {} {}", desk.url, code.to_lowercase()));
    Home::new().refuses(&format!("join {} {code}", desk.url), "wrong, used or expired");
}

#[test]
fn a_gates_credential_can_ask_and_never_decide() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    let _hook = gate.send(&gate.bash(RISKY));
    let request = admin.request(RISKY);
    let id = request["id"].as_str().unwrap();
    gate.refuses(&format!("approve {id}"), "never decide");
    let enrolment: Value = serde_json::from_str(&gate.read(&format!("{DATA}/gate.json"))).unwrap();
    let bearer = format!("Bearer {}", enrolment["token"].as_str().unwrap());
    let decision = json!({"digest": request["digest"], "answer": "approve"});
    let url = format!("{}/api/requests/{id}/decision", desk.url);
    assert_eq!(http("POST", &url, &[("authorization", &bearer)], &decision).0, 401);
    let as_browser = json!({"code": team.invite("gate --name other"), "name": "browser"});
    assert_eq!(http("POST", &format!("{}/api/pair", desk.url), &[], &as_browser).0, 401);

    let gate_id = request["origin"]["gate"].as_str().unwrap();
    admin.ok("DELETE", &format!("space/gates/{gate_id}"), Value::Null);
    gate.is_linked(false);
    assert_eq!(admin.answer(&request, "approve").0, 409);
}

#[test]
fn a_rule_is_in_force_on_every_gate_and_local_settings_only_tighten() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gates, admin) = (
        ["a", "b"].map(|name| team.gate(&desk.url, &format!("--name {name}"))),
        team.member(&desk.url, "admin --name ana"),
    );
    admin.add_rule(&gates[0], json!({"outcome": "deny", "command": "make"}));
    admin.add_rule(&gates[0], json!({"outcome": "allow", "command": "twiddle"}));
    for gate in &gates {
        becomes(gate, "twiddle", "allow");
        gate.send(&gate.bash("make")).denies("forbids");
    }
    let local = "mode = 'open'\n[[rule]]\noutcome = 'allow'\ncommand = ['frob', 'make']\n[[rule]]\noutcome = 'ask'\ncommand = 'twiddle'\n";
    gates[0].write(POLICY, local);
    for (command, outcome) in [("twiddle", "ask"), ("frob", "ask"), ("make", "deny")] {
        becomes(&gates[0], command, outcome);
    }
    let record = admin.record(2);
    assert_eq!([&record[0]["policy_version"], &record[0]["gate"]], [&json!(3), &json!("b")]);
    let changes = admin.get("changes");
    assert_eq!(
        [&changes[0]["member"], &changes[0]["change"]],
        [&json!("ana"), &json!({"type": "policy", "version": 3})]
    );
}

#[test]
fn a_session_is_loosened_only_down_to_the_floor() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name ana"), team.member(&desk.url, "admin --name ana"));
    gate.send(&gate.bash("ls")).said();
    eventually(|| admin.get("sessions").get(0).map(drop));
    let open = json!({"type": "mode", "session": {"agent": "claude", "id": "one"}, "mode": "open"});
    for control in [&open, &json!({"type": "pause", "seconds": 60})] {
        assert_eq!(admin.api("POST", "controls", control).0, 403);
    }
    admin.ok("PUT", "space/settings", settings(json!({"floor": "open"})));
    gate.learns(r#""floor":"open""#);
    admin.ok("POST", "controls", open);
    assert_eq!(gate.send(&gate.bash("frob")).said(), Said::Allow);
    admin.ok("PUT", "space/settings", settings(json!({})));
    gate.learns(r#""floor":"normal""#);
    let _hook = gate.send(&gate.bash("frob"));
    admin.request("frob");
}

#[test]
fn while_approvals_are_off_calls_are_left_to_the_agent() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name ana"), team.member(&desk.url, "admin --name ana"));
    admin.ok("PUT", "space/settings", settings(json!({"approvals": false})));
    gate.learns(r#""approvals":false"#);
    assert_eq!(gate.send(&gate.bash(RISKY)).said(), Said::Nothing);
    gate.send(&gate.bash("sayso join https://example.com CODE")).denies("Only the user can");
}

#[test]
fn an_assigned_server_is_governed_decided_and_recorded_in_its_own_space() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, ana) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    ana.ok("POST", "spaces", json!({"name": "Sales"}));
    let (bo, dev) = (
        team.member(&desk.url, "admin --name bo --space sales"),
        team.member(&desk.url, "approver --name dev"),
    );
    let assigned = json!({"projects": [], "servers": ["crm"]});
    let (status, refusal) = bo.api("PUT", "space/assigned", &assigned);
    assert!(status == 403 && refusal["message"].as_str().unwrap().contains("Ask ana"), "{refusal}");
    assert_eq!(ana.api_in(Some("sales"), "PUT", "space/assigned", &assigned).0, 200);
    gate.learns(r#""servers":["crm"]"#);

    let hook = gate.send(&gate.call("mcp__crm__add_note", json!({})));
    let request = eventually(|| bo.get("requests").get(0).cloned());
    assert_eq!(dev.get("requests"), json!([]));
    assert_eq!(dev.answer(&request, "approve").0, 404);
    bo.answer(&request, "approve");
    assert_eq!(hook.said(), Said::Allow);
    assert_eq!(dev.answer(&request, "approve").0, 404);
    bo.record(1);
    dev.record(0);
}

#[test]
fn an_admin_cannot_invite_their_way_into_another_members_spaces() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (ana, bo) =
        (team.member(&desk.url, "admin --name Ana"), team.member(&desk.url, "admin --name bo --space sales"));
    let invitation = json!({"name": "ANA", "role": "viewer"});
    assert_eq!(bo.api("POST", "space/invitations", &invitation).0, 409);
    assert_eq!(
        bo.ok("POST", "space/invitations", with(&invitation, json!({"is_member": true}))),
        json!({"code": null})
    );
    assert_eq!(ana.get("me")["spaces"][1]["role"], "viewer");
    let code =
        bo.ok("POST", "space/invitations", json!({"name": "cy", "role": "approver"}))["code"]["code"].take();
    bo.ok("DELETE", "space/members/cy", Value::Null);
    Home::new().refuses(&format!("join {} {}", desk.url, code.as_str().unwrap()), "wrong, used or expired");
}

#[test]
fn a_server_is_in_its_space_however_an_agent_spells_its_name() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, ana) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    ana.ok("POST", "spaces", json!({"name": "sales"}));
    let assign = |space, server| {
        ana.api_in(Some(space), "PUT", "space/assigned", &json!({"projects": [], "servers": [server]})).0
    };
    assert_eq!([assign("sales", "crm.prod"), assign("default", "crm-prod")], [200, 409]);
    gate.learns(r#""servers":["crm.prod"]"#);
    let _hook = gate.send(&gate.call("mcp__crm_prod__add_note", json!({})));
    assert_eq!(eventually(|| ana.get("requests").get(0).cloned())["card"]["space"], "sales");
}

#[test]
fn a_new_sqlite_file_can_be_opened_by_several_commands_at_once() {
    let home = Home::new();
    let invite = |database: &str| format!("desk invite --database '{database}' --as gate --name laptop");
    for (name, options) in [("a.db", ""), ("b.db", "?mode=rwc"), ("c.db", "?cache=private")] {
        let line = invite(&format!("sqlite://{}{options}", home.path(name).display()));
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| home.stdout(&line)))));
    }
    home.refuses(&invite("sqlite::memory:"), "name a file");
}

#[test]
fn sessions_leave_with_their_gates_run_and_with_their_gate() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, ana) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    let lists = |count| eventually(|| (ana.get("sessions").as_array()?.len() == count).then_some(()));
    gate.send(&gate.bash("ls")).said();
    lists(1);
    let gate = Daemon::start(gate.crash(), "");
    lists(0);
    gate.send(&gate.bash("ls")).said();
    lists(1);
    let id = ana.get("space")["gates"][0]["gate"].take();
    ana.ok("DELETE", &format!("space/gates/{}", id.as_str().unwrap()), Value::Null);
    lists(0);
}

#[test]
fn only_a_members_gate_is_given_the_calls_of_other_gates_to_try() {
    let team = Team::on_postgres();
    let desk = team.desk();
    let ana = team.member(&desk.url, "admin --name ana");
    let mut gates = Vec::new();
    for (flags, tried) in [("--name a", 1), ("--name b", 1), ("--name c --owner ana", 3)] {
        let gate = team.gate(&desk.url, flags);
        gate.send(&gate.bash("ls")).said();
        gates.push(gate);
        ana.record(gates.len());
        let change = json!({"type": "add", "rule": {"outcome": "ask", "command": "ls"}});
        assert_eq!(ana.ok("POST", "policy/impact", change)["looked_at"], tried, "{flags}");
    }
}
