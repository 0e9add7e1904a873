//! The rules that a replay suggests.

use super::*;
use crate::support::POLICY;

fn titles(home: &Home, arguments: &str) -> Vec<String> {
    let title = |found: &Value| found["title"].as_str().unwrap().replace('"', "").replace(PROJECT, "HERE");
    home.found(arguments, "suggestion").iter().map(title).collect()
}

#[test]
fn rules_are_saved_only_when_asked_and_then_no_longer_suggested() {
    let home = Home::new();
    home.sessions(&[&["frob status"; 4], &["grok list"; 3], &["sudo frob"; 3]]);
    let rule = |command| format!("allow command = {command}, project = HERE, effect = unknown-program");
    assert_eq!(titles(&home, "calls.jsonl"), [rule("frob status"), rule("grok list")]);
    home.refuses("replay calls.jsonl --save=1,3", "there is no rule 3");
    assert!(!home.path(POLICY).exists());
    assert!(home.stdout("replay calls.jsonl --save=2").contains("Rules added"));
    assert_eq!(titles(&home, "calls.jsonl"), [rule("frob status")]);
    assert!(home.read(POLICY).contains("command = \"grok list\""));
    home.stdout("replay --save calls.jsonl");
    home.check("calls.jsonl", json!({"asked": 3}));
}

#[test]
fn a_saved_rule_for_another_folder_clears_its_calls() {
    let home = Home::new();
    let call = json!({"cwd": home.path("project"), "tool": "Bash", "input": {"command": "cd /srv/code/other/app && cargo test"}});
    home.rows("project/a.jsonl", &vec![call; 3]);
    assert_eq!(home.found("a.jsonl --save", "suggestion").len(), 1);
    home.check("a.jsonl", json!({"asked": 0}));
}

#[test]
fn a_habit_of_several_projects_holds_everywhere_unless_it_names_a_script() {
    let home = Home::new();
    let calls = ["one", "two"].iter().flat_map(|project| {
        let call = move |command| json!({"session": project, "cwd": format!("{PROJECT}/{project}"), "tool": "Bash", "input": {"command": command}});
        ["frob status", "npm run frob"].repeat(3).into_iter().map(call)
    });
    home.rows("project/a.jsonl", &Vec::from_iter(calls));
    let script = |project| {
        format!(
            "allow command = npm run frob, directory = ., project = HERE/{project}, effect = unknown-program"
        )
    };
    assert_eq!(
        titles(&home, "a.jsonl"),
        ["allow command = frob status, effect = unknown-program".into(), script("one"), script("two")]
    );
}

#[test]
fn a_refusal_at_the_agents_prompt_rules_out_whatever_would_match_it() {
    let table = [
        ("frob a.pdf", "frob status", true),
        ("frob status", "cd src && env A=1 frob status --all | head", true),
        ("frob status", "frob $WHAT", true),
        ("frob status", "frob clear", false),
        ("curl https://example.com/a", "wget -O- http://EXAMPLE.com", true),
        ("curl https://example.com/a", "curl https://example.org/a", false),
        ("date > ~/notes/a.txt", "date > ~/notes/old/b.txt", true),
        ("git push origin work", "git push origin other", true),
        ("git push origin work", "git push --force origin work", false),
    ];
    let home = Home::new();
    for (ran, refused, is_ruled_out) in table {
        let rows = [
            claude_runs(0, refused),
            claude_refused(0),
            claude_runs(1, ran),
            claude_runs(2, ran),
            claude_runs(3, ran),
        ];
        home.rows("project/a.jsonl", &rows);
        assert_eq!(titles(&home, "a.jsonl").is_empty(), is_ruled_out, "{ran} after {refused}");
    }
}

#[test]
fn halves_learn_from_the_first_sessions_and_report_on_the_last() {
    let home = Home::new();
    home.sessions(&[
        &["frob status"; 2],
        &["frob status"],
        &["frob status", "", "grok list"],
        &["grok list"; 3],
    ]);
    let total = home.check(
        "calls.jsonl --halves",
        json!({"calls": 5, "asked": 4, "asked_with_grants": 2, "sessions": 2}),
    );
    assert_eq!(total["without_rules"]["asked"], 5);
}

#[test]
fn critical_cases_still_ask_under_all_the_rules_learnt_from_them() {
    let home = Home::new();
    let cases = concat!(
        include_str!("../../crates/gate/tests/judging/default-policy.jsonl"),
        include_str!("../../crates/gate/tests/judging/more-cases.jsonl"),
        include_str!("../../crates/gate/tests/judging/everyday.jsonl"),
    );
    home.write("project/cases.jsonl", cases);
    home.write("project/thrice.jsonl", &cases.repeat(3));
    let critical = || {
        let causes = home.found("cases.jsonl", "cause").into_iter();
        let reason =
            |cause: &Value| serde_json::from_value::<sayso_engine::Reason>(cause["reason"].clone()).unwrap();
        let critical = causes.filter(|cause| reason(cause).risk() == sayso_engine::Risk::Critical);
        critical.map(|cause| cause["count"].as_u64().unwrap()).sum::<u64>()
    };
    let before = critical();
    assert!(home.found("thrice.jsonl --save", "suggestion").len() > 30 && before > 100);
    assert_eq!(critical(), before);
}
