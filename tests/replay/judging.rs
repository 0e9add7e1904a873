//! What a replay takes past calls to have come to.

use super::*;
use crate::support::POLICY;

#[test]
fn a_task_grant_covers_what_the_gates_would() {
    let reply =
        |id: u32| format!("gh api repos/a/b/pulls/1/comments -f body='Done in {id}' -F in_reply_to={id}");
    let table: [(&[&str], u32, u32); 7] = [
        (&["ls", "cargo test"], 0, 0),
        (&["frob", "grok", "pip install pypdf"], 3, 1),
        (&["frob", "", "frob"], 2, 2),
        (&["frob", "rm -rf ~/Documents", "rm -rf ~/Documents", "git push origin work"], 4, 4),
        (&["date >> CLAUDE.md", "date >> CLAUDE.md", "date >> AGENTS.md", "frob"], 4, 3),
        (&[&reply(1), &reply(2), "gh api repos/a/b/pulls/2/comments -f body=Done"], 3, 2),
        (
            &["git worktree add -b next ../next", "cd ../next && cargo test", "cd ../other && cargo test"],
            1,
            1,
        ),
    ];
    let home = Home::new();
    for (commands, asked, with_grants) in table {
        home.sessions(&[commands]);
        home.check("calls.jsonl", json!({"asked": asked, "asked_with_grants": with_grants}));
    }
}

#[test]
fn a_grant_ends_after_an_hour_and_a_refusal_grants_nothing() {
    let home = Home::new();
    home.rows("project/a.jsonl", &[claude_runs(0, "frob"), claude_runs(30, "frob"), claude_runs(61, "frob")]);
    home.check("a.jsonl", json!({"asked_with_grants": 2}));
    home.rows("project/a.jsonl", &[claude_runs(0, "frob"), claude_refused(0), claude_runs(1, "grok")]);
    home.check("a.jsonl", json!({"asked_with_grants": 2}));
}

#[test]
fn a_push_is_judged_by_the_branch_of_its_day() {
    let home = Home::new();
    let cause = |file| home.found(file, "cause").pop().unwrap()["reason"].clone();
    home.rows("project/a.jsonl", &[claude_runs(0, "git push")]);
    assert_eq!(cause("a.jsonl"), "push-branch");
    let table: [(&[&str], &str); 3] = [
        (&["git push"], "push-default"),
        (&["git checkout -b work", "git push"], "push-branch"),
        (&["git checkout -b work", "git switch main", "git push"], "push-default"),
    ];
    for (commands, reason) in table {
        home.sessions(&[commands]);
        assert_eq!(cause("calls.jsonl"), reason, "{commands:?}");
    }
}

#[test]
fn a_project_that_is_still_here_is_judged_with_its_files_and_its_own_policy() {
    let home = Home::new();
    home.write("project/package.json", r#"{"scripts": {"frob": "echo hello"}}"#);
    home.write("project/.sayso.toml", "[[rule]]\noutcome = 'deny'\ncommand = 'ls'\n");
    let call = |command| json!({"cwd": home.path("project"), "tool": "Bash", "input": {"command": command}});
    home.rows("project/a.jsonl", &[call("npm run frob"), call("ls")]);
    home.check("a.jsonl", json!({"asked": 0, "denied": 1, "sessions_elsewhere": 0}));
}

#[test]
fn two_policies_are_compared_call_by_call() {
    let home = Home::new();
    home.sessions(&[&["frob", "cargo test", "cargo test", "date > ~/notes/a.txt"]]);
    home.write(POLICY, "[[rule]]\noutcome = 'allow'\ndirectory = '~/notes'\n");
    home.write("project/other.toml", "mode = 'open'\n[[rule]]\noutcome = 'deny'\ncommand = 'cargo'\n");
    let arguments = "calls.jsonl --compare other.toml";
    assert_eq!(home.check(arguments, json!({"asked": 1, "denied": 0}))["compared"]["denied"], 2);
    let line =
        |change: &Value| format!("{} {} {}", change["from"], change["to"], change["count"]).replace('"', "");
    assert_eq!(
        Vec::from_iter(home.found(arguments, "change").iter().map(line)),
        ["allow deny 2", "ask allow 1"]
    );
    home.check("calls.jsonl --policy other.toml", json!({"asked": 0, "denied": 2}));
}
