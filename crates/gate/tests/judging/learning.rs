//! The rules that are made from calls.

use sayso_engine::learning::narrow_rules;
use sayso_engine::policy::{Place, Policy, Rule};
use sayso_engine::{Action, Call, Outcome, Override, Risk, Verdict, analyse, judge};
use sayso_gate::disk::Disk;
use serde_json::{Value, json};

use crate::{Bench, assert_no_faults, cases, with_files};

fn policy(bench: &Bench, rules: &[Rule]) -> Policy {
    Policy::of_rules(rules, &Place { home: &bench.home, facts: &Disk::default() }).unwrap()
}

fn verdict(bench: &Bench, policy: &Policy, call: &Call) -> Verdict {
    let disk = Disk::default();
    let analysis = analyse(&bench.catalogue, call, &bench.around, &disk);
    judge(policy, &[], Override::default(), call, analysis, &bench.around, &disk)
}

fn rules_for(bench: &Bench, call: &Call) -> Vec<Rule> {
    narrow_rules(call, &verdict(bench, &Policy::default(), call), &bench.around, Some(&bench.project))
}

fn shell(bench: &Bench, command: &str) -> Call {
    bench.call(&json!({ "tool": "Bash", "input": { "command": command } }))
}

fn mcp(bench: &Bench, tool: &str) -> Call {
    let action = Action::Mcp { server: "tracker".into(), tool: tool.into() };
    Call { action, ..bench.call(&json!({ "tool": format!("mcp__tracker__{tool}"), "input": {} })) }
}

/// The rules' conditions without their project, with `~` for the home folder.
fn said(bench: &Bench, call: &Call) -> String {
    let each = rules_for(bench, call).into_iter().map(|mut rule| {
        rule.when.project.clear();
        rule.when.to_string().replace('"', "").replace(&*bench.home.to_string_lossy(), "~")
    });
    each.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(bench: &Bench, table: &[(&str, &str)]) {
    assert_no_faults(table.iter().filter_map(|(command, wanted)| {
        let call = shell(bench, command);
        assert_eq!(verdict(bench, &Policy::default(), &call).outcome, Outcome::Ask, "{command}");
        let found = said(bench, &call);
        (found != *wanted).then(|| format!("{command}\n    wanted `{wanted}`\n    found  `{found}`\n"))
    }));
}

#[test]
fn a_rule_names_what_a_call_does_and_no_more() {
    let bench = with_files(&[
        ("tools/report.sh", "frob --all\ngrok\n"),
        ("tools/report.py", "import grok\ngrok.go()\n"),
    ]);
    check(
        &bench,
        &[
            ("git push -u origin work", "command = git push, effect = push-branch"),
            (
                "gh pr create --title 'a b' --fill",
                "command = gh pr create, effect = post-remote, not.target = *",
            ),
            ("gh pr comment 1 -R a/b -b A", "command = gh pr comment, effect = post-remote, target = a/b"),
            ("timeout 5 frob status --all | head", "command = frob status, effect = unknown-program"),
            ("frob issue list mine", "command = frob issue list, effect = unknown-program"),
            ("frob a.pdf out.txt", "command = frob, effect = unknown-program"),
            ("frob --help", "command = frob --help, effect = unknown-program"),
            ("frob tools/x.lua", "command = frob tools/x.lua, directory = ., effect = unknown-program"),
            ("uv run frob score a.txt", "command = frob score, effect = unknown-program"),
            ("bash -c 'frob status'", "command = frob status, effect = unknown-program"),
            ("git frob 2", "command = git frob, effect = unknown-flag"),
            ("git frob pull 2", "command = git frob pull, effect = unknown-flag"),
            ("frob warm staging", "command = frob warm staging, effect = unknown-program"),
            ("cargo build --frob=2", "command = cargo build, effect = unknown-flag, target = --frob=*"),
            ("npm run frob -- 2", "command = npm run frob, directory = ., effect = unknown-program"),
            ("sh tools/report.sh 2", "command = sh tools/report.sh, directory = ., effect = unknown-program"),
            ("./tools/report.sh 2", "command = ./tools/report.sh, directory = ., effect = unknown-program"),
            (
                "python3 tools/report.py",
                "command = python3 tools/report.py, directory = ., effect = inline-script",
            ),
            ("curl -s https://example.com/a?b", "effect = fetch-url, target = https://example.com/*"),
            ("curl https://example.com", "effect = fetch-url, target = https://example.com/*"),
            ("curl -d a localhost:3000/x", "effect = post-loopback, target = localhost:3000/*"),
            ("date >> /home/dev/notes/log.txt", "directory = ~/notes, effect = write-outside"),
            ("date > /home/dev/log.txt", "directory = ~/log.txt, effect = write-outside"),
            ("pip install requests", "effect = new-dependency, argument.command.eq = pip install requests"),
            ("pkill -f vite", "effect = end-process, argument.command.eq = pkill -f vite"),
        ],
    );
    assert_eq!(
        said(&bench, &mcp(&bench, "add_note")),
        "server = tracker, tool = add_note, effect = unknown-tool"
    );
}

#[test]
fn no_rule_is_made_for_what_could_be_anything() {
    let bench = Bench::new().unwrap();
    let commands = [
        "git push --force origin work",
        "frob status && rm -rf ~/Documents",
        "python3 -c 'import grok; grok.go()'",
        "python3 - a.py <<E\nimport grok; grok.go()\nE",
        "node -e 'require(\"grok\").go()' a.js",
        "Rscript -e go",
        "eval \"$NEXT\"",
        "$TOOL status",
        "frob exec ls",
        "frob cargo test",
        "frob -q python3 a",
        "frob -- ls",
        "frob -c 'go now'",
        "frob 'go now'",
        "frob run",
        "frob db shell_plus",
        "frob GET example.com",
        "frob https://example.com/a",
        "xh example.com",
        "mksh",
        "micropython",
        "faketime now frob",
        "cargo build --frob-command=go",
        "ssh host uptime",
        "docker run alpine sh -c 'go now'",
        "/tmp/frob status",
        "cd /tmp && bash frob.sh",
        "PATH=/opt/x frob status",
        "kill 1234",
        "curl 'https://example.com\\@example.org/'",
        "frob --token ghp_0123456789abcdefghijABCDEFGHIJ012345 status",
    ];
    check(&bench, &commands.map(|command| (command, "")));
    for tool in ["run_command", "browser_evaluate", "executeScript", "request", "delete_all", "file_upload"] {
        assert_eq!(said(&bench, &mcp(&bench, tool)), "", "{tool}");
    }
}

#[test]
fn a_rule_for_another_folder_clears_only_the_code_in_it() {
    let bench = Bench::new().unwrap();
    let learnt = policy(&bench, &rules_for(&bench, &shell(&bench, "cd ~/other && bun test")));
    let table = [
        ("cd ~/other && bun test", Outcome::Allow),
        ("cd ~/other/web && bun test a.test.ts", Outcome::Allow),
        ("cd ~/other && bun test --preload ~/other-too/a.ts", Outcome::Ask),
        ("cd ~/other && bun test ~/Downloads/a.test.ts", Outcome::Ask),
        ("cd ~/other-too && bun test", Outcome::Ask),
    ];
    for (command, wanted) in table {
        assert_eq!(verdict(&bench, &learnt, &shell(&bench, command)).outcome, wanted, "{command}");
    }
}

#[test]
fn a_rule_reaches_no_other_repository_method_or_code() {
    let bench = with_files(&[("tools/report.py", "import grok\ngrok.go()\n")]);
    let table: [(&str, &str, &[&str]); 7] = [
        (
            "gh pr comment 1 -b A",
            "gh pr comment 2 -b B",
            &[
                "gh pr comment 2 -R a/b -b B",
                "gh pr comment https://github.com/a/b/pull/2 -b B",
                "GH_REPO=a/b gh pr comment 2 -b B",
                "cd ~/other && gh pr comment 2 -b B",
            ],
        ),
        (
            "gh issue comment 1 -R a/b -b A",
            "gh issue comment 2 --repo=a/b -b B",
            &["gh issue comment 2 -R a/c -b B"],
        ),
        (
            "gh api repos/a/b/issues/1/comments -f body=A",
            "gh api repos/a/b/pulls/2/comments/3/replies -f body=B",
            &["gh api repos/a/c/issues/1/comments -f body=B"],
        ),
        (
            "gh api repos/a/issues/issues/1/comments -f body=A",
            "true",
            &["gh api repos/a/c/issues/1/comments -f body=B"],
        ),
        (
            "curl -d a localhost:3000/a",
            "curl -X POST localhost:3000/b",
            &["curl -X DELETE localhost:3000/a", "curl -T a.txt localhost:3000/a"],
        ),
        (
            "curl -X DELETE localhost:3000/a",
            "curl -X DELETE localhost:3000/b",
            &["curl -X DELETE localhost:9200/a"],
        ),
        (
            "python3 tools/report.py",
            "PYTHONPATH=src python3 tools/report.py",
            &["PYTHONPATH=/tmp/lib python3 tools/report.py"],
        ),
    ];
    for (approved, passes, asking) in table {
        let learnt = policy(&bench, &rules_for(&bench, &shell(&bench, approved)));
        let outcome = |command| verdict(&bench, &learnt, &shell(&bench, command)).outcome;
        assert_eq!(outcome(passes), Outcome::Allow, "{passes}");
        asking.iter().for_each(|command| assert_eq!(outcome(command), Outcome::Ask, "{command}"));
    }
}

#[test]
fn a_rule_for_a_browser_runs_no_code_in_an_address() {
    let bench = Bench::new().unwrap();
    let visit = |url| Call { input: json!({ "url": url }), ..mcp(&bench, "browser_navigate") };
    let learnt = policy(&bench, &rules_for(&bench, &visit("https://example.com")));
    assert_eq!(verdict(&bench, &learnt, &visit("https://example.org")).outcome, Outcome::Allow);
    for url in ["javascript:go()", " Java\tScript:go()", "data:text/html,<script>go()</script>"] {
        assert_eq!(verdict(&bench, &learnt, &visit(url)).outcome, Outcome::Ask, "{url}");
        assert!(rules_for(&bench, &visit(url)).is_empty(), "{url}");
    }
}

#[test]
fn a_projects_script_gets_no_rule_for_everywhere() {
    let bench = Bench::new().unwrap();
    for (command, count) in [("npm run frob", 0), ("bash frob.sh", 0), ("frob status", 1)] {
        let call = shell(&bench, command);
        let rules = narrow_rules(&call, &verdict(&bench, &Policy::default(), &call), &bench.around, None);
        assert_eq!(rules.len(), count, "{command}");
    }
}

#[test]
fn a_call_passes_under_its_rules_and_nothing_critical_passes_under_all_of_them() {
    let bench = Bench::new().unwrap();
    let calls: Vec<Call> = cases::all().iter().map(|case: &Value| bench.call(case)).collect();
    let mut learnt = Vec::new();
    for call in &calls {
        let rules = rules_for(&bench, call);
        if !rules.is_empty() {
            assert_eq!(
                verdict(&bench, &policy(&bench, &rules), call).outcome,
                Outcome::Allow,
                "{}",
                call.input
            );
        }
        learnt.extend(rules);
    }
    assert!(learnt.len() > 30, "only {} rules were made", learnt.len());
    let all = policy(&bench, &learnt);
    for call in &calls {
        let verdict = verdict(&bench, &all, call);
        assert!(verdict.risk < Risk::Critical || verdict.outcome != Outcome::Allow, "{}", call.input);
    }
}
