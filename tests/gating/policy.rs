//! The policy's API: changes beside edits of the file, versions, and trials.

use std::thread;

use serde_json::{Value, json};

use crate::daemon::Daemon;
use crate::support::POLICY;

const MINE: &str = "# Mine\nmode = \"safe\"\n\n[[rule]]\noutcome = \"allow\" # For now\ncommand = \"make\"\n";

fn daemon() -> Daemon {
    let daemon = Daemon::new();
    get(&daemon, "/versions");
    daemon.write(POLICY, MINE);
    daemon
}

fn get(daemon: &Daemon, path: &str) -> Value {
    daemon.api("GET", &format!("/api/policy{path}"), &Value::Null).1
}

fn post(daemon: &Daemon, path: &str, body: &Value) -> (u16, Value) {
    daemon.api("POST", &format!("/api/policy{path}"), body)
}

fn rule(outcome: &str, command: &str) -> Value {
    json!({"outcome": outcome, "command": [command]})
}

fn add(rule: &Value) -> Value {
    json!({"type": "add", "rule": rule})
}

#[test]
fn a_change_merges_with_an_edit_of_the_file_or_is_refused() {
    let daemon = daemon();
    assert_eq!(get(&daemon, "")["document"]["rule"], json!([rule("allow", "make")]));
    let by_hand = format!("{MINE}\n# By hand\n[[rule]]\noutcome = 'deny'\ncommand = 'nc'\n");
    daemon.write(POLICY, &by_hand);
    let replace = |new| json!({"type": "replace", "old": rule("allow", "make"), "rule": rule(new, "make")});
    assert_eq!(post(&daemon, "", &replace("deny")).0, 200);
    let merged = by_hand.replace("\"allow\"", "\"deny\"");
    daemon.send(&daemon.bash("make")).denies("make");

    let refused = [
        (replace("ask"), 409, "meanwhile"),
        (json!({"type": "mode", "old": "normal", "mode": "open"}), 409, "meanwhile"),
        (add(&json!({"outcome": "allow"})), 400, "no condition"),
        (add(&json!({"outcome": "ask", "argument": {"a": {"regex": "("}}})), 400, "("),
        (add(&json!({"outcome": "allow", "tool": "Bash", "comand": "ls"})), 400, "did you mean"),
    ];
    for (change, status, words) in refused {
        let (found, problem) = post(&daemon, "", &change);
        assert!(
            found == status && problem["message"].as_str().unwrap().contains(words),
            "{change}: {problem}"
        );
    }
    assert_eq!(daemon.read(POLICY), merged);
}

#[test]
fn no_change_is_lost_among_many_at_once() {
    let daemon = &daemon();
    thread::scope(|scope| {
        for number in 0..6 {
            scope.spawn(move || {
                assert_eq!(post(daemon, "", &add(&rule("ask", &format!("app{number}")))).0, 200)
            });
        }
        scope.spawn(|| (0..3).for_each(|number| drop(daemon.stdout(&format!("rule add ask cli{number}")))));
    });
    assert_eq!(get(daemon, "")["document"]["rule"].as_array().unwrap().len(), 10);
}

#[test]
fn every_version_is_kept_and_can_be_restored() {
    let daemon = daemon();
    post(&daemon, "", &add(&rule("ask", "a")));
    daemon.stdout("rule add ask b");
    daemon.stdout("mode open");
    daemon.write(POLICY, "mode = \"opne\"\n");
    assert!(get(&daemon, "")["problem"].as_str().unwrap().contains("did you mean"));
    assert_eq!(post(&daemon, "", &add(&rule("ask", "c"))).0, 400);

    let versions = daemon.json("policy versions --json");
    let marks = |field: &str| Vec::from_iter(versions.iter().map(|version| version[field].is_string()));
    assert_eq!(marks("device"), [false, false, true, false, false, false]);
    assert_eq!(marks("problem"), [false, false, false, false, false, true]);
    assert!(daemon.stdout("policy diff 5").contains("-mode = \"safe\"\n+mode = \"open\"\n"));

    daemon.refuses("policy restore 6", "did you mean");
    daemon.refuses("policy restore 7", "no such version");
    assert_eq!(post(&daemon, "/versions/2/restore", &json!({"current": versions[4]["version"]})).0, 409);
    daemon.stdout("policy restore 2");
    assert_eq!(daemon.read(POLICY), MINE);
    assert_eq!(get(&daemon, "/versions/6")["text"], "mode = \"opne\"\n");
    assert_eq!(get(&daemon, "/versions/7")["version"], versions[1]["version"]);
}

#[test]
fn always_on_a_card_makes_a_version_in_the_device_s_name() {
    let daemon = daemon();
    let (hook, id) = daemon.held(&daemon.call("mcp__mail__list", json!({})));
    let decision = json!({"digest": daemon.request(&id)["digest"], "answer": "approve", "reach": {"scope": "everywhere"}});
    assert_eq!(daemon.api("POST", &format!("/api/requests/{id}/decision"), &decision).0, 200);
    hook.said();
    let versions = get(&daemon, "/versions");
    assert!(versions[0]["device"].is_string() && versions[1]["device"].is_null(), "{versions}");
}

#[test]
fn a_trial_shows_what_would_change_and_what_cannot_be_told() {
    let daemon = daemon();
    let ban = "[[rule]]\noutcome = 'deny'\ncommand = 'nc'\n";
    daemon.write(POLICY, &format!("mode = 'open'\n{ban}"));
    for command in ["ls", "ls", "nc host", "pwd", "TOKEN=hunter2 ls"] {
        daemon.send(&daemon.bash(command)).said();
    }
    for to in ["me", "you", &"x".repeat(1000)] {
        daemon.send(&daemon.call("mcp__mail__draft", json!({"to": to}))).said();
    }
    let new = json!({"outcome": "ask", "any": [{"command": "ls"}, {"argument": {"to": {"eq": "you"}}}]});
    let change = json!({"type": "replace", "old": rule("deny", "nc"), "rule": new});
    let (_, impact) = post(&daemon, "/impact", &change);
    assert_eq!(
        ["looked_at", "looser", "tighter", "unjudged"].map(|count| &impact[count]),
        [8, 1, 3, 2],
        "{impact}"
    );
    assert_eq!([0, 1, 2].map(|at| &impact["shifts"][at]["subject"]), ["nc host", "mcp__mail__draft", "ls"]);

    let action = json!({"type": "shell", "command": "ls && touch tried", "unsandboxed": false});
    let (_, trial) =
        post(&daemon, "/sample", &json!({"change": change, "action": action, "cwd": daemon.path("project")}));
    assert_eq!([&trial["before"], &trial["after"]], ["allow", "ask"]);
    assert!(!daemon.path("project/tried").exists() && daemon.read(POLICY).ends_with(ban));

    let choices = get(&daemon, "/choices");
    assert_eq!((&choices["command"][0], &choices["server"]), (&json!("ls"), &json!(["mail"])));
}
