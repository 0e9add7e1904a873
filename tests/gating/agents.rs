//! What is particular to Codex, Gemini CLI and the generic call, without their clients.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::daemon::{DATA, Daemon, RISKY, ran, second_event, with};
use crate::mock::Mock;
use crate::notifying::SECRET;
use crate::process::{Process, Said, eventually};
use crate::support::{Home, POLICY};

const HOOK: &str = env!("CARGO_BIN_EXE_sayso-hook");

impl Home {
    pub fn send_as(&self, agent_and_flags: &str, payload: &Value) -> Process {
        Process::with_input(self.command(HOOK, agent_and_flags), payload.to_string().as_bytes())
    }

    pub fn codex(&self, tool: &str, command: &str) -> Value {
        with(&self.call(tool, json!({"command": command})), json!({"turn_id": "first"}))
    }

    pub fn patch(&self, body: &str) -> Value {
        self.codex("apply_patch", &format!("*** Begin Patch\n{body}\n*** End Patch"))
    }

    pub fn gemini(&self, tool: &str, input: Value) -> Value {
        with(&self.call(tool, input), json!({"hook_event_name": "BeforeTool"}))
    }
}

impl Daemon {
    /// The hook, and its request, which is the only one.
    #[track_caller]
    fn held_as(&self, agent: &str, payload: &Value) -> (Process, Value) {
        let hook = self.send_as(agent, payload);
        (hook, eventually(|| self.json("pending --json").pop()))
    }

    fn approve(&self, request: &Value) {
        assert_eq!(self.answer(request["id"].as_str().unwrap(), "approve").0, 200);
    }

    /// As in `ask write-outside`.
    #[track_caller]
    fn verdict(&self, agent: &str, payload: &Value) -> String {
        let session = sayso_protocol::ids::new_id().unwrap();
        let _hook = self.send_as(agent, &with(payload, json!({"session_id": session})));
        let entry =
            eventually(|| self.json("log --json").into_iter().find(|entry| entry["session"] == *session));
        let asked = eventually(|| match entry["outcome"].as_str().unwrap() {
            "ask" => self.json("pending --json").into_iter().find(|request| request["id"] == entry["id"]),
            _ => Some(Value::Null),
        });
        format!("{} {}", entry["outcome"].as_str().unwrap(), reasons(&asked)).trim().into()
    }
}

fn reasons(request: &Value) -> String {
    let causes = request["card"]["causes"].as_array().into_iter().flatten();
    Vec::from_iter(causes.map(|cause| cause["reason"].as_str().unwrap())).join(" ")
}

#[test]
fn a_patch_is_judged_file_by_file() {
    let daemon = Daemon::new();
    daemon.write("project/src/deep/kept.rs", "a\n");
    daemon.write(
        POLICY,
        "[[rule]]\noutcome = 'deny'\ntool_type = 'write'\nargument.file_path.glob = '*.lock'\n",
    );
    symlink("src/deep", daemon.path("project/link")).unwrap();
    symlink(".git", daemon.path("project/inner")).unwrap();
    let cases = [
        ("*** Add File: a.rs\n+a\n*** Update File: src/deep/kept.rs\n*** Move to: b.rs\n@@\n-a", "allow"),
        ("*** Add File: a.rs\n+a\n*** Add File: /srv/a\n+a", "ask write-outside"),
        ("*** Update File: a.rs\n*** Move to: .git/hooks/pre-push\n@@\n-a", "ask runs-later"),
        ("*** Update File: .env\n*** Move to: notes.txt\n@@\n+a", "ask write-secret"),
        ("*** Delete File: src/deep/kept.rs", "ask delete-for-good"),
        ("*** Add File: link/../inner/config\n+a", "ask runs-later"),
        ("*** Add File: .g\tit/config\n+a", "ask unreadable runs-later"),
        ("*** Add File: a.rs\n+a\n*** Add File: x.lock\n+a", "deny"),
        ("Anything\n*** Delete File: ../.config/sayso/policy.toml", "deny"),
    ];
    for (body, wanted) in cases {
        assert_eq!(daemon.verdict("codex", &daemon.patch(body)), wanted, "{body}");
    }
}

#[test]
fn a_patchs_secrets_are_not_stored() {
    let daemon = Daemon::new();
    let key = "+-----BEGIN RSA PRIVATE KEY-----\n+MIIEowIBAAKCAQEAhunter4\n+-----END RSA PRIVATE KEY-----";
    for body in [
        "*** Add File: .env\n+hunter2".to_owned(),
        format!("*** Add File: /srv/a\n+{SECRET}\n+DB_PASSWORD=hunter3\n{key}"),
    ] {
        let (hook, request) = daemon.held_as("codex", &daemon.patch(&body));
        assert!(daemon.stdout("pending").contains("hunter"));
        daemon.approve(&request);
        assert_eq!(hook.said(), Said::Nothing);
    }
    assert_eq!(daemon.json("log --json").len(), 2);
    for file in fs::read_dir(daemon.path(DATA)).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(
            ["hunter2", "hunter3", "hunter4", SECRET].iter().find(|secret| text.contains(*secret)),
            None
        );
    }
}

#[test]
fn an_approval_does_not_cover_leaving_the_sandbox_unless_the_card_said_so() {
    let daemon = Daemon::new();
    let call = daemon.codex("Bash", "frobnicate");
    let (hook, request) = daemon.held_as("codex", &call);
    assert_eq!(reasons(&request), "unknown-program");
    daemon.stdout(&format!("approve {} --for task", request["id"].as_str().unwrap()));
    assert_eq!(hook.said(), Said::Nothing);
    let (hook, request) = daemon.held_as("codex", &second_event(&call));
    assert_eq!(
        (reasons(&request).as_str(), &request["card"]["at_terminal"]),
        ("leave-sandbox", &json!(false))
    );
    daemon.approve(&request);
    assert_eq!(hook.said(), Said::Allow);
}

#[test]
fn only_what_is_fully_known_leaves_the_sandbox_unasked() {
    let daemon = Daemon::new();
    for (command, passes) in
        [("git fetch", true), ("git add -A", true), ("cargo test", false), ("touch a", false)]
    {
        let call = daemon.codex("Bash", command);
        assert_eq!(daemon.send_as("codex", &call).said(), Said::Nothing);
        if passes {
            assert_eq!(daemon.send_as("codex", &second_event(&call)).said(), Said::Allow, "{command}");
        } else {
            let (hook, request) = daemon.held_as("codex", &second_event(&call));
            daemon.answer(request["id"].as_str().unwrap(), "deny");
            hook.denies("denied");
            daemon.send_as("codex", &with(&call, json!({"hook_event_name": "Stop"}))).said();
        }
        daemon.send_as("codex", &ran(&call)).said();
    }
    assert_eq!(daemon.json("log --json").len(), 4);
}

#[test]
fn a_prompt_from_codexs_own_rules_goes_to_a_person() {
    let fetch = "prefix_rule(pattern=['git', ['pull', 'fetch']], decision='prompt')";
    let cases = [
        (".codex", fetch, "git fetch", true),
        (".codex", fetch, "ls && git 'fe'tch origin", true),
        (".codex", fetch, "git add -A", false),
        ("project/.codex", fetch, "git fetch", true),
        (".codex", "prefix_rule(pattern=['git'])\n# decision='prompt'", "git fetch", false),
        (".codex", "for word in WORDS:\n  prefix_rule(pattern=[word], decision='prompt')", "git fetch", true),
    ];
    for (folder, rules, command, asks) in cases {
        let daemon = Daemon::new();
        daemon.write(&format!("{folder}/rules/mine.rules"), rules);
        let call = daemon.codex("Bash", command);
        assert_eq!(daemon.send_as("codex", &call).said(), Said::Nothing);
        let hook = daemon.send_as("codex", &second_event(&call));
        if asks {
            let request = eventually(|| daemon.json("pending --json").pop());
            assert_eq!(reasons(&request), "agent-asks", "{rules}: {command}");
            daemon.approve(&request);
        }
        assert_eq!(hook.said(), Said::Allow, "{rules}: {command}");
    }
}

#[test]
fn an_mcp_tool_that_codex_is_set_to_prompt_for_goes_to_a_person() {
    let daemon = Daemon::new();
    daemon.write(POLICY, "mode = 'open'\n");
    daemon.write(".codex/config.toml", "[mcp_servers.my-notes.tools.add]\napproval_mode = 'prompt'\n");
    let [list, add] = ["list", "add"].map(|tool| daemon.codex(&format!("mcp__my_notes__{tool}"), "a"));
    for call in [&list, &add] {
        assert_eq!(daemon.send_as("codex", call).said(), Said::Nothing);
    }
    assert_eq!(daemon.send_as("codex", &second_event(&list)).said(), Said::Allow);
    assert_eq!(reasons(&daemon.held_as("codex", &second_event(&add)).1), "agent-asks");
}

#[test]
fn typing_into_a_running_program_always_asks() {
    let daemon = Daemon::new();
    let typed = |chars| second_event(&daemon.call("write_stdin", json!({"session_id": 1, "chars": chars})));
    assert_eq!(daemon.verdict("codex", &typed("ls\n")), "ask agent-asks");
    assert!(daemon.verdict("codex", &typed(RISKY)).contains("force-push"));
}

#[test]
fn a_working_folder_never_moves_the_project() {
    let daemon = Daemon::new();
    let codex = with(&daemon.codex("Bash", "touch a"), json!({"cwd": "/srv/other"}));
    let gemini = daemon.gemini("run_shell_command", json!({"command": "touch a", "dir_path": "/srv/other"}));
    assert_eq!(
        [daemon.verdict("codex", &codex), daemon.verdict("gemini", &gemini)],
        ["ask write-outside"; 2]
    );
}

#[test]
fn gemini_is_judged_on_every_target() {
    let daemon = Daemon::new();
    daemon.write("project/.env", "TOKEN=1\n");
    daemon.write("project/.gemini/settings.json", "{}");
    daemon.write(
        POLICY,
        "[[rule]]\noutcome = 'allow'\ntool_type = 'fetch'\nargument.url.glob = 'https://docs.rs/*'\n",
    );
    let fetch = |prompt| daemon.gemini("web_fetch", json!({"prompt": prompt}));
    let cases = [
        (fetch("Compare https://docs.rs/a with http://localhost:3000"), "allow"),
        (fetch("Compare https://docs.rs/a with https://example.com"), "ask fetch-url"),
        (
            daemon.gemini("write_file", json!({"file_path": daemon.path(".gemini/tmp/a/1/plans/b.md")})),
            "allow",
        ),
        (
            daemon.gemini("write_file", json!({"file_path": daemon.path(".gemini/tmp/bin/rg")})),
            "ask governs-agent",
        ),
        (daemon.gemini("read_file", json!({"file_path": "%2Eenv"})), "ask read-secret"),
        (daemon.gemini("read_many_files", json!({"include": ["*.md", "**/*"]})), "ask read-secret"),
        (daemon.gemini("read_many_files", json!({"include": ["*.md"]})), "allow"),
        (daemon.gemini("grep_search", json!({"pattern": "TOKEN", "no_ignore": true})), "ask read-secret"),
        (daemon.gemini("grep_search", json!({"pattern": "TOKEN", "names_only": true})), "allow"),
    ];
    for (call, wanted) in cases {
        assert_eq!(daemon.verdict("gemini", &call), wanted, "{call}");
    }
    let searching =
        daemon.gemini("replace", json!({"file_path": "settings.json", "old_string": "{}", "new_string": ""}));
    daemon.send_as("gemini", &searching).denies("give its absolute path");
}

#[test]
fn a_new_prompt_ends_geminis_task_and_its_requests() {
    let daemon = Daemon::new();
    let call = daemon.gemini("run_shell_command", json!({"command": RISKY}));
    let (hook, _) = daemon.held_as("gemini", &call);
    daemon
        .send_as("gemini", &with(&call, json!({"hook_event_name": "BeforeAgent", "prompt": "Never mind."})))
        .said();
    assert_eq!(hook.reply()["decision"], "deny");
}

#[test]
fn an_interruption_ends_a_turn_that_was_kept_open() {
    let daemon = Daemon::new();
    let call = daemon.codex("Bash", RISKY);
    let event = |name| daemon.send_as("codex --event notice", &with(&call, json!({"hook_event_name": name})));
    let (hook, _) = daemon.held_as("codex", &call);
    let mut stop = event("Stop");
    // Longer than the hook bears a silent gate.
    std::thread::sleep(std::time::Duration::from_millis(2500));
    assert!(stop.0.try_wait().unwrap().is_none());
    event("Interrupt").said();
    hook.denies("withdrawn");
    assert_eq!(stop.said(), Said::Nothing);
}

#[test]
fn a_pause_never_leaves_a_call_with_no_guard() {
    let daemon = Daemon::new();
    daemon.stdout("pause 30m");
    let gemini = |folder| {
        let mut hook = daemon.command(HOOK, "gemini");
        hook.env("SAYSO_PASS", "1234");
        let call = daemon.gemini("run_shell_command", json!({"command": RISKY, "dir_path": folder}));
        Process::with_input(hook, call.to_string().as_bytes())
    };
    // With no pass added, Gemini's own prompt is back.
    assert_eq!(gemini(".").said(), Said::Nothing);
    let generic = json!({"session": "1", "tool": "shell", "input": {"command": RISKY}});
    let _held = [gemini("sayso-1234/.."), daemon.send_as("generic", &generic)];
    eventually(|| (daemon.json("pending --json").len() == 2).then_some(()));
}

#[test]
fn a_waiting_terminal_is_notified() {
    let mock = Mock::accepting();
    let daemon = Daemon::notifying(Home::new(), &format!("webhook = '{}'\ndelay = '1s'", mock.url));
    daemon
        .send_as(
            "gemini",
            &with(&daemon.event("Notification"), json!({"notification_type": "ToolPermission"})),
        )
        .said();
    assert_eq!(mock.call(0).json()["title"], "Waiting at its terminal");
}

#[test]
fn safe_is_refused_aloud_when_the_gate_does_not_hear_it() {
    let check = |home: &Home| {
        let cases = [
            (json!({"prompt": "/safe"}), true),
            (json!({"a": {"b": ["}\\\""]}, "prompt": "\n $STRICT\tnow"}), true),
            (json!({"prompt": "/safely"}), false),
            (json!({"prompt": "Say \"prompt\":\"/safe\""}), false),
            (json!({"input": {"prompt": "/safe"}}), false),
            (json!({"prompt": "/safe", "stop_hook_active": false}), false),
        ];
        let hooks = cases.map(|(payload, blocks)| (home.send_as("any --event notice", &payload), blocks));
        for (hook, blocks) in hooks {
            let reply = hook.reply();
            let is_told = reply["reason"].as_str().is_some_and(|why| why.contains("did not take effect"));
            assert!(
                if blocks { is_told && reply["decision"] == "block" } else { reply == json!({}) },
                "{reply}"
            );
        }
    };
    let daemon = Daemon::new();
    daemon.process.signal(Signal::STOP);
    check(&daemon);
    check(&daemon.crash());
}

#[test]
fn the_generic_example_runs_only_what_is_let_through() {
    let daemon = Daemon::new();
    let run = |command: &str| {
        let mut example =
            daemon.command(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gated_agent.py"), command);
        example.env("PATH", format!("{}:{}", Path::new(HOOK).parent().unwrap().display(), env!("PATH")));
        Process::with_input(example, b"")
    };
    assert_eq!(run("touch routine").exit_code(), Some(0));
    daemon.write(POLICY, "[[rule]]\noutcome = 'ask'\ncommand = 'touch'\n");
    for answer in ["approve", "deny"] {
        let mut example = run(&format!("touch {answer}"));
        let request = eventually(|| daemon.json("pending --json").pop());
        daemon.answer(request["id"].as_str().unwrap(), answer);
        assert_eq!(example.exit_code(), Some(i32::from(answer == "deny")));
    }
    assert_eq!(
        ["routine", "approve", "deny"].map(|name| daemon.path("project").join(name).exists()),
        [true, true, false]
    );
}
