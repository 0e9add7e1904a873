//! Analytics, export and retention.

use serde_json::{Value, json};
use sqlx::Connection;

use crate::daemon::{Daemon, RISKY, with};
use crate::process::eventually;
use crate::support::Home;

const POLICY: &str = r#"rule = [
    { name = "outranked", outcome = "allow", command = "echo" },
    { name = "decisive", outcome = "deny", command = "echo no" },
    { name = "idle", outcome = "ask", command = "frobnicate" },
]"#;
const DAY: i64 = 24 * 60 * 60 * 1000;

/// Three calls pass, one is blocked, two are approved and one is denied.
fn busy_daemon() -> Daemon {
    let home = Home::new();
    home.write(".config/sayso/policy.toml", POLICY);
    let daemon = Daemon::start(home, "");
    for command in ["echo 100%", "echo '中文 \"Quoted\"'", "ls", "echo no"] {
        daemon.send(&daemon.bash(command)).said();
    }
    for (command, answer) in
        [("npm publish", "approve"), ("npm publish --tag next", "approve"), (RISKY, "deny")]
    {
        let (hook, id) = daemon.held(&with(&daemon.bash(command), json!({"session_id": "two"})));
        daemon.answer(&id, answer);
        hook.said();
        // The gate notes this after the hook has ended, and a round trip counts only with it.
        eventually(|| daemon.request(&id)["standing"]["delivered_at"].as_i64());
    }
    daemon
}

fn count(home: &Home, sql: &'static str) -> i64 {
    let address = format!("sqlite://{}", home.path(".local/share/sayso/desk.db").display());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut database = sqlx::SqliteConnection::connect(&address).await.unwrap();
        let rows = sqlx::raw_sql(sql).fetch_all(&mut database).await.unwrap();
        rows.last().map_or(0, |row| sqlx::Row::get(row, 0))
    })
}

/// Moves every call ten days back, and starts again with `config`.
fn aged(daemon: Daemon, config: &str) -> Daemon {
    daemon.stdout("log");
    let home = daemon.crash();
    // Or the journal's entries would come again, as of today.
    std::fs::remove_dir_all(home.path(".local/share/sayso/journal")).unwrap();
    count(
        &home,
        "UPDATE record SET judged_at = judged_at - 864000000, delivered_at = delivered_at - 864000000;
         UPDATE requests SET created_at = created_at - 864000000, settled_at = settled_at - 864000000;
         INSERT INTO stale_quarters SELECT DISTINCT judged_at / 900000, 0 FROM record",
    );
    home.write(".config/sayso/config.toml", config);
    let daemon = Daemon::start(home, "");
    let behind = "SELECT COUNT(*) FROM stale_quarters WHERE quarter < unixepoch() / 900 - 96";
    eventually(|| (count(&daemon, behind) == 0).then_some(()));
    daemon
}

fn stats(daemon: &Daemon, flags: &str) -> Value {
    daemon.json(&format!("stats --json {flags}")).remove(0)
}

fn fates(stats: &Value) -> [i64; 4] {
    ["passed", "blocked", "approved", "denied"].map(|fate| stats["total"][fate].as_i64().unwrap())
}

#[test]
fn stats_sum_up_the_record() {
    let daemon = busy_daemon();
    let all = stats(&daemon, "");
    assert_eq!(fates(&all), [3, 1, 2, 1]);
    assert_eq!(all["most_approved"][0]["calls"], 2, "{all}");
    assert_eq!(all["round_trips"][0]["channel"], "terminal");
    assert_eq!(all["round_trips"][0]["answers"], 3);
    assert_eq!(all["idle_rules"], json!([{"title": "idle", "outcome": "ask", "last_at": null}]));
    assert_eq!(fates(&stats(&daemon, "--agent codex")), [0; 4]);
    assert_eq!(fates(&stats(&daemon, "--project /nowhere")), [0; 4]);
    assert!(daemon.stdout("stats --period day").contains("3 asked (42.9%)"));
    assert_eq!(daemon.api("GET", "/api/stats?zone=Mars", &Value::Null).0, 400);

    let (_hook, id) = daemon.held(&daemon.bash("frobnicate"));
    assert_eq!(stats(&daemon, "")["total"]["unanswered"], 1);
    daemon.answer(&id, "deny");
    assert_eq!(fates(&stats(&daemon, "")), [3, 1, 2, 2]);
}

#[test]
fn old_calls_are_kept_by_default_and_found_through_the_index() {
    let daemon = busy_daemon();
    let filters = [
        ("--search PUBLISH", 2),
        ("--search 0%", 1),
        ("--search 中文", 1),
        ("--search 文", 1),
        ("--search '\"quoted'", 1),
        ("--search 'ls bash'", 1),
        ("--search absent", 0),
        // Not two letters, which the random name of the home could hold.
        ("--search z@", 0),
        ("--search echo --outcome deny", 1),
        ("--search echo --outcome allow --risk read", 2),
        ("--search publish --state approved --outcome ask", 2),
        ("--search bash --state denied --risk critical", 1),
        ("--session two --search npm", 2),
        ("--state denied", 1),
        ("--outcome allow -n 2", 2),
    ];
    let check = |daemon: &Daemon| {
        for (flags, found) in filters {
            assert_eq!(daemon.json(&format!("export {flags}")).len(), found, "{flags}");
        }
    };
    check(&daemon);
    let daemon = aged(daemon, "");
    check(&daemon);
    assert_eq!(fates(&stats(&daemon, "--period week")), [0; 4]);
    let month = stats(&daemon, "--period month");
    assert_eq!(fates(&month), [3, 1, 2, 1]);
    assert!(month["first_at"].as_i64().unwrap() < month["since"].as_i64().unwrap() + 21 * DAY);
}

#[test]
fn retention_removes_old_calls_with_all_that_is_theirs() {
    let daemon = aged(busy_daemon(), "keep_record = '11 days'");
    assert_eq!(daemon.json("export").len(), 7);
    let daemon = aged(daemon, "keep_record = '11d'");
    let left = "SELECT COUNT(*) FROM (SELECT 1 FROM record UNION ALL SELECT 1 FROM requests UNION ALL SELECT 1 FROM cards
        UNION ALL SELECT 1 FROM lessons UNION ALL SELECT 1 FROM record_text WHERE rowid >> 32 < unixepoch() / 900 - 1500)";
    eventually(|| (count(&daemon, left) == 0).then_some(()));
    daemon.send(&daemon.bash("ls")).said();
    assert_eq!(daemon.json("export").len(), 1);
    assert_eq!(stats(&daemon, "")["keep_days"], 11);

    let home = daemon.crash();
    for wrong in ["6m", "0d", "-1d"] {
        home.write(".config/sayso/config.toml", &format!("keep_record = '{wrong}'"));
        home.refuses("serve --listen 127.0.0.1:0", "write it like 90d");
    }
}

#[test]
fn an_export_says_what_decided_each_call() {
    let daemon = busy_daemon();
    let (hook, grant) = daemon.held(&daemon.bash("npm install left-pad"));
    daemon.stdout(&format!("approve {grant} --for task"));
    hook.said();
    daemon.send(&daemon.bash("npm install left-pad")).said();
    let calls = daemon.json("export");
    let deciders = Vec::from_iter(calls.iter().map(|call| call["decided_by"].as_str().unwrap()));
    assert_eq!(deciders, ["grant", "person", "person", "person", "person", "rule", "mode", "mode", "mode"]);
    assert_eq!((&calls[0]["grant"], &calls[0]["channel"]), (&json!(grant), &json!("terminal")));
    assert_eq!(calls[5]["rule"], "decisive");

    daemon.send(&daemon.call("Read", json!({"file_path": "=1+1"}))).said();
    let sheet = daemon.stdout("export --format csv");
    assert!(sheet.starts_with("\u{feff}id,time,agent,"));
    assert!(sheet.contains(r#","echo '中文 ""Quoted""'","#) && !sheet.contains("\"=1+1"), "{sheet}");
}
