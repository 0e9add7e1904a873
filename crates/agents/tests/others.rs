//! Reads payloads recorded from Codex 0.177.4 and Gemini CLI 0.72.0, and variations on them.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail the test")]

use sayso_agents::{Event, Happening, Hook, Proposal, Stage};
use sayso_engine::Action;
use serde_json::{Value, json};

const PROJECT: &str = "/home/dev/project";

fn recorded(agent: &str) -> impl Iterator<Item = Value> {
    let lines = match agent {
        "codex" => include_str!("codex-payloads.jsonl"),
        _ => include_str!("gemini-payloads.jsonl"),
    };
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn read(agent: &str, payload: &Value) -> Event {
    let hook = Hook { folder: PROJECT, variables: &[] };
    sayso_agents::find(agent).unwrap().read(payload.to_string().as_bytes(), &hook).unwrap()
}

fn proposal(agent: &str, event: &str, tool: &str, input: Value) -> Proposal {
    let payload =
        json!({"session_id": "1", "hook_event_name": event, "tool_name": tool, "tool_input": input});
    let proposed = match read(agent, &payload).happening {
        Happening::Proposed(proposal) => Some(*proposal),
        _ => None,
    };
    proposed.unwrap()
}

fn kind(action: &Action) -> String {
    serde_json::to_value(action).unwrap()["type"].as_str().unwrap().into()
}

#[test]
fn every_recorded_event_is_understood_whatever_is_added_to_it() {
    for (agent, mut payload) in
        ["codex", "gemini"].into_iter().flat_map(|agent| recorded(agent).map(move |one| (agent, one)))
    {
        let event = read(agent, &payload);
        let understood = match (payload["hook_event_name"].as_str().unwrap(), &event.happening) {
            ("PreToolUse" | "BeforeTool", Happening::Proposed(call)) => {
                call.stage == Stage::Gate && call.call.action != Action::Other
            }
            ("PermissionRequest", Happening::Proposed(call)) => call.stage == Stage::Permission,
            ("PostToolUse" | "AfterTool", Happening::Finished(calls)) => calls.len() == 1,
            ("UserPromptSubmit" | "BeforeAgent", Happening::Prompted(Some(text))) => {
                !text.contains("FILE_BODY")
            }
            ("SubagentStart", Happening::Finished(calls)) => calls.is_empty(),
            ("Stop" | "SubagentStop" | "AfterAgent", Happening::TurnOver)
            | ("Interrupt", Happening::Interrupted)
            | ("Notification", Happening::AtTerminal)
            | ("SessionStart", Happening::SessionStarted)
            | ("SessionEnd", Happening::SessionOver) => true,
            _ => false,
        };
        assert!(understood && event.start_folder.to_str() == Some(PROJECT), "{payload}\n{event:?}");
        (payload["of_next_year"], payload["prompt_id"]) = (json!({"a": [1]}), json!("2"));
        assert_eq!(read(agent, &payload), event);
    }
}

#[test]
fn a_new_tool_is_not_taken_for_a_known_one() {
    for (agent, event, tool) in [
        ("codex", "PreToolUse", "teleport"),
        ("codex", "PreToolUse", "collaborationteleport"),
        ("codex", "PreToolUse", "write_stdin"),
        ("gemini", "BeforeTool", "teleport"),
        ("gemini", "BeforeTool", "mcp_demo_note"),
    ] {
        assert_eq!(proposal(agent, event, tool, json!({})).call.action, Action::Other, "{tool}");
    }
}

#[test]
fn a_patch_names_every_file_that_codex_could_take_it_to_name() {
    let whole = |body: &str| format!("*** Begin Patch\n{body}\n*** End Patch");
    let cases = [
        (
            whole("*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@\n-x\n*** Delete File: d"),
            "a, b, c, d",
            true,
        ),
        (whole("*** Add File: a\n+x\n  *** Delete File: b  "), "a, b", true),
        (whole("*** Add File: a\n+*** Delete File: b"), "a", true),
        (whole("*** Add File: a\n+x").replace('\n', "\r\n"), "a", true),
        (format!("\n<<'EOF'\n{}\nEOF\n", whole("*** Delete File: a")), "a", true),
        (whole("*** Update File: a\n@@\n-x\n *** Delete File: b"), "a, b", false),
        (whole("*** Update File: a\n@@\n-x\n*** Move to: b"), "a, b", false),
        (whole("*** Add File: .g\tit/config\n+x"), ".g\tit/config", false),
        (whole("*** Environment ID: far\n*** Delete File: a"), "a", false),
        (whole("*** Delete File: a\n*** Rename File: b"), "a", false),
        ("*** Delete File: a".into(), "a", false),
        (String::new(), "", false),
    ];
    for (text, paths, is_readable) in cases {
        let action = proposal("codex", "PreToolUse", "apply_patch", json!({"command": text})).call.action;
        assert!(
            matches!(&action, Action::Patch { subject, readable, .. } if subject == paths && *readable == is_readable),
            "{text}\n{action:?}"
        );
    }
}

#[test]
fn a_patch_is_read_up_to_its_limit_of_files() {
    let hook = Hook { folder: PROJECT, variables: &[] };
    for (files, is_read) in [(10_000, true), (10_001, false), (100_000, false)] {
        let patch = format!("*** Begin Patch\n{}*** End Patch", "*** Delete File: a\n".repeat(files));
        let codex = |tool: &str, command: &str| json!({"session_id": "1", "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}});
        let calls = [
            ("codex", codex("apply_patch", &patch)),
            ("codex", codex("Bash", &format!("apply_patch <<'E'\n{patch}\nE"))),
            ("generic", json!({"session": "1", "tool": "patch", "input": {"patch": patch}})),
        ];
        for (agent, payload) in calls {
            let event = sayso_agents::find(agent).unwrap().read(payload.to_string().as_bytes(), &hook);
            let refusal = (!is_read).then_some("the patch has more than 10000 files, so split it");
            assert_eq!(event.err().map(|error| error.to_string()).as_deref(), refusal, "{agent}, {files}");
        }
        // A replay refuses nothing, so what is cut must not count as understood.
        let Action::Patch { files, readable, .. } = Action::patch(&patch) else { panic!("not a patch") };
        assert_eq!((files.len(), readable), (10_000 + usize::from(!is_read), is_read));
    }
}

#[test]
fn only_a_plain_here_document_is_taken_for_its_patch() {
    let patch = "*** Begin Patch\n*** Add File: a\n+$HOME\n*** End Patch";
    let cases = [
        (format!("apply_patch <<'E'\n{patch}\nE\n"), "patch"),
        (format!("apply_patch <<E\n{patch}\nE"), "shell"),
        (format!("apply_patch <<'E' && ls\n{patch}\nE"), "shell"),
        (format!("apply_patch <<'E'\n{patch}\nE\nls\nE"), "shell"),
        (format!("cd src && apply_patch <<'E'\n{patch}\nE"), "shell"),
    ];
    for (command, wanted) in cases {
        assert_eq!(
            kind(&proposal("codex", "PreToolUse", "Bash", json!({"command": command})).call.action),
            wanted,
            "{command}"
        );
    }
}

#[test]
fn gemini_is_judged_on_all_that_it_may_reach() {
    let cases = [
        ("read_file", json!({"file_path": "src/a.rs"}), "src/a.rs"),
        ("read_file", json!({"file_path": "%2Eenv"}), "%2Eenv, .env"),
        ("read_file", json!({"file_path": "@.env"}), "@.env, .env"),
        ("read_file", json!({"file_path": ".e\0nv"}), ".env"),
        ("write_file", json!({"file_path": "link/../.envrc"}), "/home/dev/project/.envrc"),
        ("write_file", json!({"file_path": "%2E%2E/a"}), "%2E%2E/a, /home/dev/a"),
        ("run_shell_command", json!({"command": "bash -c rm -rf src"}), "rm -rf src"),
        ("run_shell_command", json!({"command": "/bin/SH -c 'zsh\t-C rm -rf src'"}), "rm -rf src"),
        ("run_shell_command", json!({"command": "bash -c 'rm -rf src'"}), "bash -c 'rm -rf src'"),
        ("read_many_files", json!({"include": ["src/**/*.rs", ".env", "*.md"]}), "src/, .env, ."),
        (
            "web_fetch",
            json!({"prompt": "See http://localhost/a\u{feff}and (https://b.example)"}),
            "http://localhost/a, https://b.example)",
        ),
        (
            "web_fetch",
            json!({"prompt": "http://localhost/,https://b.example"}),
            "http://localhost/,https://b.example, https://b.example",
        ),
        ("web_fetch", json!({"url": "https://a.example"}), "https://a.example"),
        ("web_fetch", json!({"prompt": "a.example"}), "web_fetch"),
    ];
    for (tool, input, subject) in cases {
        assert_eq!(proposal("gemini", "BeforeTool", tool, input).call.subject(), subject);
    }
    for (folder, cwd) in [("src", "/home/dev/project/src"), ("../other", "/home/dev/other"), ("/etc", "/etc")]
    {
        let input = json!({"command": "ls", "dir_path": folder});
        assert_eq!(proposal("gemini", "BeforeTool", "run_shell_command", input).call.cwd.to_str(), Some(cwd));
    }
}

fn transcript(policy: &str, items: &[Value]) -> String {
    let start = [json!({"type": "task_started"}), json!({"approval_policy": policy, "cwd": PROJECT})];
    start.iter().chain(items).map(|item| format!("{}\n", json!({"payload": item}))).collect()
}

fn script(code: &str) -> Value {
    json!({"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": code})
}

#[test]
fn a_command_stays_in_the_sandbox_only_if_the_transcript_shows_so() {
    let direct = |arguments: Value| json!({"type": "function_call", "call_id": "1", "name": "exec_command", "arguments": arguments.to_string()});
    let output =
        |text: &str| json!({"type": "custom_tool_call_output", "call_id": "1", "output": [{"text": text}]});
    let plain = "text(await tools.exec_command({cmd: 'make', workdir: \"tools\",}))";
    let leaving = "await tools.exec_command({cmd: 'make', sandbox_permissions: 'require_escalated'})";
    // Whether it counts as leaving at the first event, and at the second.
    let cases = [
        ("on-request", vec![], [false, true]),
        ("on-request", vec![direct(json!({"cmd": "make"}))], [false, false]),
        ("untrusted", vec![direct(json!({"cmd": "make"}))], [true, true]),
        (
            "on-request",
            vec![direct(json!({"cmd": "make", "sandbox_permissions": "require_escalated"}))],
            [true, true],
        ),
        ("on-request", vec![script(plain)], [false, false]),
        ("on-request", vec![script(plain), output("Script running with cell ID 1")], [false, false]),
        ("on-request", vec![script(plain), output("Script completed")], [false, true]),
        ("on-request", vec![script(leaving)], [true, true]),
        ("on-request", vec![script(&format!("{plain}; {leaving}"))], [true, true]),
        ("on-request", vec![script(&leaving.replace("'make'", "name"))], [true, true]),
        ("on-request", vec![script("tools.exec_command({cmd: 'make', ...more})")], [false, true]),
        ("on-request", vec![script("tools.exec_command({cmd: 'make'} && other)")], [false, true]),
        ("on-request", vec![script(&format!("{plain}; const run = tools[name]"))], [false, true]),
    ];
    for (policy, items, wanted) in cases {
        let leaves = ["PreToolUse", "PermissionRequest"].map(|event| {
            let mut call = proposal("codex", event, "Bash", json!({"command": "make"}));
            sayso_agents::find("codex").unwrap().refine(&mut call, &|| transcript(policy, &items));
            matches!(call.call.action, Action::Shell { unsandboxed: true, .. })
        });
        assert_eq!(leaves, wanted, "{policy} {items:?}");
    }
}

#[test]
fn the_later_calls_of_a_script_are_those_that_wait_their_turn() {
    let calls = ["a", "b", "c"].map(|name| format!("tools.exec_command({{cmd: '{name}'}})"));
    let cases = [
        (format!("await {}", calls.join("; await ")), vec!["c"]),
        (format!("Promise.all([{}])", calls.join(",")), vec![]),
    ];
    for (code, wanted) in cases {
        let waiting = proposal("codex", "PreToolUse", "Bash", json!({"command": "b"}));
        let later = sayso_agents::find("codex")
            .unwrap()
            .later_calls(&waiting, &transcript("on-request", &[script(&code)]));
        assert_eq!(Vec::from_iter(later.iter().map(|call| call.subject())), wanted, "{code}");
    }
}
