//! Rules that say who must approve.

use serde_json::{Value, json};

use super::{Desk, Member, Team};
use crate::daemon::Daemon;
use crate::process::Said;

/// The gate is Ana's.
fn four_members(team: &Team) -> (Desk, Daemon, [Member; 4]) {
    let desk = team.desk();
    let members = ["admin --name Ana", "approver --name bo", "approver --name cy", "viewer --name vi"]
        .map(|whom| team.member(&desk.url, whom));
    let gate = team.gate(&desk.url, "--name laptop --owner ana");
    (desk, gate, members)
}

#[test]
fn a_quorum_takes_that_many_different_members_and_never_the_one_who_asked() {
    let team = Team::on_postgres();
    let (desk, gate, [ana, bo, cy, vi]) = four_members(&team);
    ana.add_rule(
        &gate,
        json!({"outcome": "ask", "command": "ls", "approval": {"count": 2, "not_own": true}}),
    );
    // Claude's own prompt must not get to race the approvers.
    let mut hook = gate.hook("");
    hook.env("CLAUDE_CODE_SESSION_ATTENDED", "1").env("CLAUDE_CODE_ENTRYPOINT", "cli");
    let hook = crate::process::Process::with_input(hook, gate.bash("ls").to_string().as_bytes());
    let request = bo.request("ls");
    assert_eq!(request["card"]["offers"]["task"], Value::Null);
    assert_eq!(bo.answer(&request, "approve").1["standing"]["state"], "pending");
    let second_device = team.member(&desk.url, "approver --name BO");
    for (member, barred) in [(&ana, "own-request"), (&second_device, "already-approved"), (&vi, "role")] {
        assert_eq!(member.request("ls")["barred"], barred);
        assert_eq!(member.answer(&request, "approve").0, 403, "{barred}");
    }
    let edit = format!("requests/{}/edit", request["id"].as_str().unwrap());
    assert_eq!(cy.api("POST", &edit, &json!({"command": "pwd"})).0, 400);
    assert_eq!(cy.answer(&request, "approve").1["approved_by"], json!(["bo", "cy"]));
    assert_eq!(hook.said(), Said::Allow);
}

#[test]
fn every_rule_that_stops_a_call_gets_its_approvers_and_one_denial_ends_it() {
    let team = Team::on_sqlite();
    let (_desk, gate, [ana, bo, cy, _]) = four_members(&team);
    ana.add_rule(&gate, json!({"name": "a", "outcome": "ask", "command": "frob", "approval": {"by": "Bo"}}));
    ana.add_rule(&gate, json!({"name": "b", "outcome": "ask", "tool": "Bash", "approval": {"by": "cy"}}));
    let hook = gate.send(&gate.bash("frob"));
    let request = ana.request("frob");
    assert_eq!((&request["barred"], ana.answer(&request, "approve").0), (&json!("not-named"), 403));
    assert_eq!(bo.answer(&request, "approve").1["standing"]["state"], "pending");
    assert_eq!(ana.answer(&request, "deny").0, 200);
    assert_eq!(cy.answer(&request, "approve").0, 409);
    hook.denies("denied it");
}

#[test]
fn a_removed_members_approval_no_longer_counts() {
    let team = Team::on_sqlite();
    let (_desk, gate, [ana, bo, cy, _]) = four_members(&team);
    ana.add_rule(&gate, json!({"outcome": "ask", "command": "frob", "approval": {"count": 2}}));
    let _hook = gate.send(&gate.bash("frob"));
    let request = bo.request("frob");
    bo.answer(&request, "approve");
    ana.ok("DELETE", "space/members/bo", Value::Null);
    assert_eq!(bo.api("GET", "requests", &Value::Null).0, 401);
    assert_eq!(cy.answer(&request, "approve").1["standing"]["state"], "pending");
}

#[test]
fn an_approval_does_not_survive_a_rule_that_asks_for_more_approvers() {
    let team = Team::on_sqlite();
    let (_desk, gate, [ana, bo, ..]) = four_members(&team);
    let hook = gate.send(&gate.bash("frob"));
    let request = bo.request("frob");
    ana.add_rule(&gate, json!({"outcome": "ask", "command": "frob", "approval": {"count": 2}}));
    bo.answer(&request, "approve");
    hook.denies("changed while it waited");
}

#[test]
fn the_approval_of_a_revoked_device_or_of_a_names_earlier_holder_is_taken_back() {
    let team = Team::on_postgres();
    let (desk, gate, [ana, mut bo, cy, _]) = four_members(&team);
    ana.add_rule(&gate, json!({"outcome": "ask", "command": "frob", "approval": {"count": 2}}));
    let hook = gate.send(&gate.bash("frob"));
    let request = bo.request("frob");
    let device = format!("devices/{}", bo.get("devices")[0]["id"].as_str().unwrap());
    for removed in [device.as_str(), "space/members/bo"] {
        assert_eq!(bo.answer(&request, "approve").1["approved_by"], json!(["bo"]));
        (if removed == device { &bo } else { &ana }).api("DELETE", removed, &Value::Null);
        bo = team.member(&desk.url, "approver --name bo");
        assert_eq!(bo.request("frob")["barred"], Value::Null, "{removed}");
    }
    assert_eq!(cy.answer(&request, "approve").1["standing"]["state"], "pending");
    bo.answer(&request, "approve");
    assert_eq!(hook.said(), Said::Allow);
}

#[test]
fn where_the_asker_is_not_known_one_more_must_approve_and_the_export_names_each() {
    let team = Team::on_sqlite();
    let (desk, _, [ana, bo, ..]) = four_members(&team);
    let gate = team.gate(&desk.url, "--name somebodys-laptop");
    ana.add_rule(&gate, json!({"outcome": "ask", "command": "frob", "approval": {"not_own": true}}));
    let hook = gate.send(&gate.bash("frob"));
    let request = ana.request("frob");
    assert_eq!(ana.answer(&request, "approve").1["standing"]["state"], "pending");
    bo.answer(&request, "approve");
    assert_eq!(hook.said(), Said::Allow);
    ana.record(1);
    let approvers = ana.json("export")[0]["approvers"].as_str().unwrap().to_owned();
    assert!(approvers.starts_with("Ana (the terminal") && approvers.contains("; bo ("), "{approvers}");
}
