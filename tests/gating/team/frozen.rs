//! A desk or a gate that keeps its connections open, and says nothing.

use rustix::process::Signal;
use serde_json::json;

use super::Team;
use crate::daemon::RISKY;
use crate::mock::Mock;
use crate::process::{Said, eventually};
use crate::sql::Sql;

#[test]
fn a_desk_that_freezes_in_the_middle_of_a_write_leaves_its_locks_and_its_duty_to_another() {
    let (team, webhook) = (Team::on_postgres(), Mock::accepting());
    team.home
        .write(".config/sayso/config.toml", &format!("[notify]\ndelay = '0s'\nwebhook = '{}'", webhook.url));
    let (first, mut other) = (team.desk(), Sql::connect(&team.database).unwrap());
    eventually(|| {
        other.run("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").ok().filter(|rows| *rows > 0)
    });
    let second = team.desk();
    let (stranded, gate) = (team.gate(&first.url, "--name a"), team.gate(&second.url, "--name b"));
    let admin = team.member(&second.url, "admin --name ana");

    // Every write to the record ends with a row of this table, and the same one.
    other.run("BEGIN; LOCK TABLE stale_quarters IN EXCLUSIVE MODE").unwrap();
    assert_eq!(stranded.send(&stranded.bash("ls")).said(), Said::Allow);
    let is_blocked = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'stale_quarters'::regclass";
    eventually(|| other.run(is_blocked).ok().filter(|rows| *rows > 0));
    first.process.signal(Signal::STOP);
    other.run("COMMIT").unwrap();

    let hook = gate.send(&gate.bash(RISKY));
    admin.record(1);
    assert!(webhook.call(0).text().contains(RISKY));
    admin.answer(&admin.request(RISKY), "approve");
    assert_eq!(hook.said(), Said::Allow);
    first.process.signal(Signal::CONT);
    admin.record(2);
}

#[test]
fn an_errand_to_a_frozen_gate_says_that_the_machine_does_not_answer() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name ana"), team.member(&desk.url, "admin --name ana"));
    let _hook = gate.send(&gate.bash(RISKY));
    let path = format!("requests/{}/edit", admin.request(RISKY)["id"].as_str().unwrap());
    gate.process.signal(Signal::STOP);
    let (status, problem) = admin.api("POST", &path, &json!({"command": "git push"}));
    assert_eq!((status, &problem["error"]), (504, &json!("silent-gate")));
}

#[test]
fn a_gate_that_leaves_a_frozen_desk_says_that_calls_stay_behind() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let gate = team.gate(&desk.url, "--name ana");
    desk.process.signal(Signal::STOP);
    assert_eq!(gate.send(&gate.bash("ls")).said(), Said::Allow);
    assert!(gate.stdout("leave --yes").contains("may lack the latest calls"));
}
