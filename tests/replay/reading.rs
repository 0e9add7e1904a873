//! Transcripts as the agents write them, and as they get damaged.

use std::fs;

use super::*;

fn codex(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "2026-01-02T00:00:00Z", "type": kind, "payload": payload})
}

fn codex_session(rows: &[Value]) -> Vec<Value> {
    let start = [
        codex("session_meta", json!({"id": "one", "cwd": PROJECT, "git": {"branch": "work"}})),
        codex("event_msg", json!({"type": "task_started"})),
    ];
    [&start, rows].concat()
}

fn codex_calls(name: &str, arguments: Value) -> Value {
    let call =
        json!({"type": "function_call", "call_id": "own", "name": name, "arguments": arguments.to_string()});
    codex("response_item", call)
}

fn codex_script(script: &str) -> Value {
    codex(
        "response_item",
        json!({"type": "custom_tool_call", "call_id": "outer", "name": "exec", "input": script}),
    )
}

fn codex_ran(id: &str, command: &str) -> Value {
    let item = json!({"type": "CommandExecution", "id": id, "command": ["/bin/bash", "-lc", command],
        "cwd": format!("file://{PROJECT}"), "status": "completed"});
    codex("event_msg", json!({"type": "item_completed", "item": item}))
}

fn gemini_session(kind: &str, id: &str, command: &str) -> Vec<Value> {
    let reply = |status: &str| {
        let call =
            json!({"id": id, "name": "run_shell_command", "args": {"command": command}, "status": status});
        json!({"id": "reply", "timestamp": "2026-01-02T00:01:00Z", "type": "gemini", "content": "", "toolCalls": [call]})
    };
    vec![
        json!({"sessionId": id, "projectHash": "1a", "kind": kind}),
        json!({"id": "prompt", "timestamp": "2026-01-02T00:00:00Z", "type": "user", "content": [{"text": "Go."}]}),
        reply("scheduled"),
        json!({"$set": {"lastUpdated": "2026-01-02T00:01:00Z"}}),
        reply("success"),
    ]
}

#[test]
fn with_no_files_it_reads_each_agents_own_and_a_subagent_shares_its_sessions_task() {
    let home = Home::new();
    home.check("", json!({"calls": 0, "asked": 0}));
    let prompt = |minute| claude(minute, "user", json!("Go."));
    home.rows(
        ".claude/projects/p/one.jsonl",
        &[prompt(0), claude_runs(1, "frob"), prompt(5), claude_runs(6, "ls")],
    );
    let mut subagent = [prompt(2), claude_runs(3, "grok")];
    subagent.iter_mut().for_each(|row| row["isSidechain"] = true.into());
    home.rows(".claude/projects/p/one/subagents/agent-a.jsonl", &subagent);
    home.check(
        "",
        json!({"calls": 3, "asked": 2, "asked_with_grants": 1, "tasks": 2, "sessions": 1, "files": 2}),
    );

    home.rows(
        ".codex/sessions/2026/rollout.jsonl",
        &codex_session(&[codex_calls("exec_command", json!({"cmd": "frob"}))]),
    );
    home.write(".gemini/tmp/p/.project_root", PROJECT);
    home.rows(".gemini/tmp/p/chats/session.jsonl", &gemini_session("main", "two", "frob"));
    home.rows(".gemini/tmp/p/chats/two/three.jsonl", &gemini_session("subagent", "three", "grok"));
    home.check("", json!({"calls": 6, "asked": 5, "asked_with_grants": 3, "sessions": 3, "damaged": 0}));
    assert_eq!(home.found("", "project").len(), 1);
    assert!(!home.path(".config").exists() && !home.path(".local").exists());
}

#[test]
fn each_of_codexs_calls_counts_once() {
    let output =
        codex("response_item", json!({"type": "custom_tool_call_output", "call_id": "outer", "output": []}));
    let patch = "*** Begin Patch\n*** Add File: /etc/motd\n+hello\n*** End Patch";
    let spelled = codex_script("text(await tools.exec_command({cmd: 'frob'}))");
    let table = [
        (vec![codex_calls("exec_command", json!({"cmd": "frob"})), codex_ran("own", "frob")], 1, 1),
        (vec![codex_calls("shell", json!({"command": ["bash", "-lc", "git status"]}))], 1, 0),
        (vec![codex_calls("shell", json!({"command": ["apply_patch", patch]}))], 1, 1),
        (vec![codex_calls("exec_command", json!({"cmd": "cargo test", "workdir": "/opt/other"}))], 1, 1),
        (
            vec![codex_calls(
                "exec_command",
                json!({"cmd": "cargo test", "sandbox_permissions": "require_escalated"}),
            )],
            1,
            1,
        ),
        (
            vec![codex_calls("write_stdin", json!({"chars": ""})), codex_calls("mcp__notes__add", json!({}))],
            2,
            1,
        ),
        (vec![spelled.clone()], 1, 1),
        (vec![spelled.clone(), codex_ran("inner", "frob"), output.clone()], 1, 1),
        (vec![spelled, output, codex_ran("inner", "frob")], 1, 1),
        (vec![codex_script("tools.exec_command({cmd: next()})"), codex_ran("inner", "frob")], 1, 1),
        (
            vec![
                codex_script("['ls', 'frob'].map(cmd => tools.exec_command({cmd}))"),
                codex_ran("inner", "ls"),
            ],
            2,
            1,
        ),
        (vec![codex_script(&format!("await tools.apply_patch({})", json!(patch)))], 1, 1),
    ];
    let home = Home::new();
    for (rows, calls, asked) in table {
        home.rows("project/codex.jsonl", &codex_session(&rows));
        home.check("codex.jsonl", json!({"calls": calls, "asked": asked, "damaged": 0}));
    }
}

#[test]
fn damaged_lines_are_counted_and_nothing_around_them_is_lost() {
    let home = Home::new();
    let (good, no_command) =
        (claude_runs(1, "frob").to_string(), claude_runs(2, "ls").to_string().replace("command", "x"));
    let damaged = [
        &good[..good.len() / 2],
        "not json",
        "[1]",
        &no_command,
        &"[".repeat(100_000),
        &"x".repeat(33 << 20),
    ];
    let text = format!("\u{feff}{good}\r\n\r\n{}\n{{\"type\": \"new\"}}\n", damaged.join("\n"));
    let last = claude_runs(3, "ls").to_string();
    fs::write(
        home.path("project/a.jsonl"),
        [text.as_bytes(), b"{\"a\": \"\xff\"}\n", last.as_bytes()].concat(),
    )
    .unwrap();
    home.check("a.jsonl", json!({"calls": 2, "asked": 1, "damaged": 7}));
    assert!(home.stdout("replay a.jsonl").contains("Skipped 7 damaged lines"));
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let home = Home::new();
    home.refuses("replay missing.jsonl", "cannot read missing.jsonl");
    home.write("project/bad.toml", "mode = 'opn'");
    home.refuses("replay --compare bad.toml", "bad.toml:1");
    home.write("project/other.json", "{\"name\": \"other\"}");
    let stderr = home.sayso("replay other.json").output().unwrap().stderr;
    assert!(String::from_utf8(stderr).unwrap().contains("other.json is no transcript"));
}

#[test]
fn the_report_masks_secrets_and_spells_out_control_characters() {
    let home = Home::new();
    let secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    let commands =
        [format!("frob status --token {secret} '\x1b[2J\u{202e}'"), format!("sudo frob {secret} '\x1b[2J'")];
    home.sessions(&[&[&commands[0], &commands[0], &commands[0], &commands[1], secret, "'\x1b[2J'"]]);
    for flags in ["--all", "--json"] {
        let report = home.stdout(&format!("replay calls.jsonl {flags}"));
        assert!(report.contains("frob status --token") && report.contains("sudo frob"), "{report}");
        assert!(!report.contains(&secret[8..]) && !report.contains(['\x1b', '\u{202e}']), "{report}");
    }
}

#[test]
fn a_forked_sessions_copied_calls_count_once() {
    let home = Home::new();
    for (session, calls) in [("one", "abc"), ("fork", "abde"), ("fork-of-fork", "abdf"), ("other", "g")] {
        let rows = calls.chars().map(|call| {
            let mut row = claude_runs(0, "frob status");
            row["sessionId"] = json!(session);
            row["message"]["content"][0]["id"] = json!(format!("toolu_{}", String::from(call).repeat(24)));
            row
        });
        home.rows(&format!("project/past/{session}.jsonl"), &Vec::from_iter(rows));
    }
    home.check("past", json!({"calls": 7, "sessions": 4}));
}

#[test]
fn a_large_list_is_counted_once_by_the_threads_that_share_it() {
    let home = Home::new();
    home.sessions(&vec![&["ls", "frob status", "frob status"][..]; 301]);
    home.write("project/calls.jsonl", &(home.read("project/calls.jsonl") + "{\n"));
    home.check(
        "calls.jsonl",
        json!({"calls": 903, "asked": 602, "asked_with_grants": 301, "sessions": 301, "files": 1, "damaged": 1}),
    );
}
