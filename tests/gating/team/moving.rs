//! From one person's machine to a shared desk.

use serde_json::{Value, json};

use super::Team;
use crate::daemon::{Daemon, RISKY};

#[test]
fn the_record_and_the_policy_move_to_a_shared_desk_intact() {
    let alone = Daemon::new();
    alone.stdout("rule add deny make");
    alone.send(&alone.bash("ls")).said();
    let (hook, id) = alone.held(&alone.bash(RISKY));
    alone.stdout(&format!("deny {id} -m 'Not that.'"));
    hook.said();
    alone.reaches(&id, "sequel", "delivered");
    let (before, token) = (alone.json("log --json"), alone.token());

    let team = Team::on_postgres();
    let import = format!("desk import --database {} --space mine", team.database);
    assert!(alone.stdout(&import).contains("2 calls"));
    assert!(alone.stdout(&import).contains("0 calls"));
    let desk = team.desk();
    let mut admin = team.member(&desk.url, "admin --name ana --space mine");
    assert_eq!(
        admin.json("log --json").into_iter().filter(|entry| entry["subject"].is_string()).collect::<Vec<_>>(),
        before
    );
    assert_eq!(admin.get(&format!("requests/{id}"))["card"]["action"]["command"], RISKY);
    assert_eq!(admin.get("policy")["document"]["rule"][0]["command"], json!(["make"]));
    let stats = admin.get("stats");
    assert_eq!([&stats["total"]["passed"], &stats["total"]["denied"]], [1, 1]);
    assert_eq!(stats["round_trips"][0]["answers"], 1);
    assert_eq!(admin.json("export --state denied")[0]["message"], "Not that.");
    admin.token = token;
    assert_eq!(admin.api("GET", "record", &Value::Null).0, 401);
}
