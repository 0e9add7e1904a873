//! Two desks on one PostgreSQL, while parts of them die.

use std::{fs, thread};

use serde_json::{Value, json};

use super::proxy::Proxy;
use super::{Desk, Member, Team};
use crate::daemon::{DATA, Daemon, RISKY, http, second_event, with};
use crate::process::{Process, Said, eventually};

impl Proxy {
    /// Cuts what is open.
    fn turn_to(&self, desk: Option<&Desk>) {
        self.point(desk.map(|desk| desk.url.as_str()));
        self.cut();
    }
}

/// The gate is linked to the first desk, and the admin uses the second.
struct Site {
    gate: Daemon,
    admin: Member,
    balancer: Proxy,
    desks: [Desk; 2],
    team: Team,
}

impl Site {
    fn new() -> Self {
        let team = Team::on_postgres();
        let desks = [team.desk(), team.desk()];
        let balancer = Proxy::on_loopback();
        balancer.turn_to(Some(&desks[0]));
        let (gate, admin) =
            (team.gate(&balancer.address, "--name laptop"), team.member(&desks[1].url, "admin --name ana"));
        Self { gate, admin, balancer, desks, team }
    }

    fn waiting(&self, command: &str) -> (Process, Value) {
        (self.gate.send(&self.gate.bash(command)), self.admin.request(command))
    }

    /// The record has each call once, and the approval of `command` was delivered and is spent.
    #[track_caller]
    fn released_once(&self, command: &str, calls: usize) {
        let is_delivered =
            |entry: &Value| entry["subject"] == command && entry["standing"]["delivered_at"].is_i64();
        let entry = eventually(|| self.admin.record(calls).into_iter().find(is_delivered));
        let standing = &entry["standing"];
        assert_eq!(
            [&standing["state"], &standing["member"], &entry["result"]],
            [&json!("approved"), &json!("ana"), &Value::Null]
        );
        assert_eq!(self.gate.send(&second_event(&self.gate.bash(command))).said(), Said::Allow);
        let (_again, request) = self.waiting(command);
        assert_ne!(request["id"], entry["id"]);
    }
}

#[test]
fn a_call_asked_at_one_desk_is_approved_at_the_other() {
    let site = Site::new();
    let command = format!("TOKEN=hunter2 frob {}", "界".repeat(20_000));
    let (hook, request) = site.waiting(&command);
    let id = request["id"].as_str().unwrap();
    let edit = site.admin.ok("POST", &format!("requests/{id}/edit"), json!({"command": "frob less"}));
    site.admin.answer(&with(&request, json!({"digest": edit["digest"]})), "approve");
    assert_eq!(hook.answer()["updatedInput"]["command"], "frob less");
    assert!(!site.admin.get(&format!("requests/{id}")).to_string().contains("hunter2"));
    let metrics = ureq::get(format!("{}/metrics", site.desks[0].url))
        .call()
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap();
    assert!(
        metrics.contains("\nsayso_linked_gates 1\n") && metrics.contains("\nsayso_requests_total 1\n"),
        "{metrics}"
    );
}

#[test]
fn of_two_answers_at_two_desks_one_wins_and_the_hook_gets_that_one() {
    let site = Site::new();
    let other = site.team.member(&site.desks[0].url, "approver --name bo");
    for round in 0..10 {
        let (hook, request) = site.waiting(&format!("frob{round}"));
        let [approved, denied] = thread::scope(|scope| {
            [(&site.admin, "approve"), (&other, "deny")]
                .map(|(member, answer)| scope.spawn(|| member.answer(&request, answer).0))
                .map(|answering| answering.join().unwrap())
        });
        assert_eq!([approved.min(denied), approved.max(denied)], [200, 409]);
        assert_eq!(hook.said() == Said::Allow, approved == 200);
    }
}

#[test]
fn killing_a_desk_mid_wait_loses_no_decision() {
    let mut site = Site::new();
    let ((before, first), (after, second)) = (site.waiting(RISKY), site.waiting("frob"));
    site.desks[0].process.0.kill().unwrap();
    assert_eq!(site.admin.answer(&first, "approve").0, 200);
    site.balancer.turn_to(Some(&site.desks[1]));
    assert_eq!(before.said(), Said::Allow);
    // A desk that starts later learns of what waits.
    site.desks[0] = site.team.desk();
    let late = site.team.member(&site.desks[0].url, "approver --name bo");
    assert_eq!(late.request("frob")["digest"], second["digest"]);
    late.answer(&second, "deny");
    after.denies("denied it");
    site.released_once(RISKY, 2);
}

#[test]
fn restarting_postgresql_mid_wait_loses_no_request_and_no_record() {
    let site = Site::new();
    let (before, request) = site.waiting(RISKY);
    let postgres = site.team.postgres.as_ref().unwrap();
    postgres.stop();
    assert_eq!(site.gate.send(&site.gate.bash("ls")).said(), Said::Allow);
    let during = site.gate.send(&site.gate.bash("frob"));
    assert_eq!(site.admin.answer(&request, "approve").0, 500);
    let health = || http("GET", &format!("{}/health", site.desks[1].url), &[], &Value::Null).0;
    eventually(|| (health() == 503).then_some(()));
    postgres.start();
    eventually(|| (health() == 200).then_some(()));
    site.admin.answer(&request, "approve");
    assert_eq!(before.said(), Said::Allow);
    site.admin.answer(&site.admin.request("frob"), "deny");
    during.denies("denied it");
    site.released_once(RISKY, 3);
}

#[test]
fn while_the_link_is_cut_verdicts_go_on_and_nothing_is_lost() {
    let mut site = Site::new();
    site.admin.add_rule(&site.gate, json!({"outcome": "allow", "command": "twiddle"}));
    let ((answered, request), (abandoned, gone)) = (site.waiting(RISKY), site.waiting("frob abandoned"));
    site.balancer.turn_to(None);
    site.gate.is_linked(false);
    drop(abandoned);
    site.admin.answer(&request, "approve");
    let during = site.gate.send(&site.gate.bash("frob"));
    site.balancer.turn_to(Some(&site.desks[0]));
    assert_eq!(answered.said(), Said::Allow);
    site.admin.answer(&site.admin.request("frob"), "deny");
    during.denies("denied it");
    assert_eq!(site.admin.answer(&gone, "approve").0, 409);
    site.released_once(RISKY, 3);

    // The cached policy also outlives the gate, and what it journals meanwhile catches up.
    site.balancer.turn_to(None);
    site.gate = Daemon::start(site.gate.crash(), "--deadline 1s");
    for _ in 0..50 {
        assert_eq!(site.gate.send(&site.gate.bash("twiddle")).said(), Said::Allow);
    }
    site.gate.send(&site.gate.bash("frob")).denies("deadline");
    site.balancer.turn_to(Some(&site.desks[1]));
    site.admin.record(55);
    assert_eq!(site.admin.get("requests"), json!([]));
}

#[test]
fn a_gate_that_was_slow_once_is_still_linked_at_the_other_desk() {
    let site = Site::new();
    let is_linked = || (site.admin.get("space")["gates"][0]["is_linked"] == true).then_some(());
    eventually(is_linked);
    let pid = rustix::process::Pid::from_child(&site.gate.process.0);
    rustix::process::kill_process(pid, rustix::process::Signal::STOP).unwrap();
    site.admin.get("sessions");
    rustix::process::kill_process(pid, rustix::process::Signal::CONT).unwrap();
    eventually(is_linked);
}

#[test]
fn an_entry_that_the_database_refuses_holds_up_no_other_and_pages_skip_none() {
    let mut site = Site::new();
    site.balancer.turn_to(None);
    site.gate.is_linked(false);
    site.gate.send(&site.gate.bash("ls")).said();
    let home = site.gate.crash();
    let mut files = fs::read_dir(home.path(DATA)).unwrap().flatten();
    let journal = files.find(|file| file.file_name().to_string_lossy().starts_with("journal-")).unwrap();
    let segment = fs::read_dir(journal.path()).unwrap().next().unwrap().unwrap().path();
    let entry = serde_json::from_str(&fs::read_to_string(&segment).unwrap()).unwrap();
    let entry = with(&entry, json!({"project": "/pro\0ject"}));
    // All have one time and one number, as those of several gates can.
    let copies =
        ["first", "no\0id", "second", "third"].map(|id| format!("{}\n", with(&entry, json!({"call": id}))));
    fs::write(segment, copies.concat()).unwrap();
    site.gate = Daemon::start(home, "");
    site.balancer.turn_to(Some(&site.desks[0]));
    site.admin.record(3);
    assert_eq!(site.admin.get("record?limit=1&before=third")[0]["id"], "second");
}
