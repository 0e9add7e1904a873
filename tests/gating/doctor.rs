//! `sayso doctor`: each fault is found, and its mend works.

use serde_json::{Value, json};

use crate::daemon::DATA;
use crate::service::Background;
use crate::support::POLICY;

const CLAUDE: &str = ".claude/settings.json";
const REWRITER: &str = r#"echo '{"hookSpecificOutput": {"updatedInput": {}}}'"#;

fn installed() -> Background {
    let home = Background::new();
    for (agent, version) in
        [("claude", "2.1.358 (Claude Code)"), ("codex", "codex-cli 0.177.4"), ("gemini", "0.72.0")]
    {
        home.stand_in(agent, &format!("[ \"$1\" != --version ] || echo '{version}'"));
        home.run(&format!("install {agent} --yes --root ../root"));
    }
    home.stand_in("bash", r#"exec /bin/sh "$@""#);
    home.run("start");
    home
}

/// The lines of `level`. The exit code must say whether there is a fault.
#[track_caller]
fn findings(home: &Background, level: &str) -> Vec<Value> {
    let output = home.run_with_stand_ins("doctor --json");
    let lines = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(output.status.success(), lines.iter().all(|line| line["level"] != "fault"));
    assert!(lines.iter().all(|line| line["mend"].is_string() == (line["level"] != "ok")));
    lines.into_iter().filter(|line| line["level"] == level).collect()
}

#[track_caller]
fn only_fault(home: &Background, area: &str, words: &str) -> String {
    let faults = findings(home, "fault");
    assert!(
        faults.len() == 1 && faults[0]["area"] == area && faults[0]["what"].as_str().unwrap().contains(words),
        "{faults:#?}"
    );
    faults[0]["mend"].as_str().unwrap().into()
}

#[test]
fn a_sound_install_passes_and_the_drill_leaves_no_trace() {
    let home = installed();
    let tree = home.tree();
    assert_eq!(findings(&home, "fault"), Vec::<Value>::new());
    let good = json!(findings(&home, "ok")).to_string();
    assert_eq!(good.matches(" answered").count(), 3);
    assert!(good.contains("Level: one OS user"));
    for listing in ["pending --json", "log --json", "sessions --json"] {
        assert_eq!(home.stdout(listing), "");
    }
    assert_eq!((home.read(&format!("{DATA}/sayso.log")), home.tree()), (String::new(), tree));
}

#[test]
fn what_installing_again_mends() {
    let damage = [
        ("claude", CLAUDE, "/sayso-hook claude", "/gone/sayso-hook claude", "is missing or crashes"),
        (
            "claude",
            CLAUDE,
            "gate.sock --event notice",
            "other.sock --event notice",
            "do not reach this Sayso: PostToolUse",
        ),
        ("claude", CLAUDE, "\"block\"", "\"pass\"", "not as this Sayso installs them"),
        ("claude", CLAUDE, "sayso-hook", "other-hook", "hooks are gone"),
        (
            "codex",
            ".codex/hooks.json",
            "\"Stop\": [",
            "\"Stop\": [{\"hooks\": []},",
            "does not trust Sayso's hooks, and skips them: Stop",
        ),
        ("codex", ".codex/config.toml", "trusted_hash", "enabled = false\ntrusted_hash", "does not trust"),
        ("codex", ".codex/config.toml", "tty = false", "tty = true", "type into a running shell"),
        ("gemini", ".gemini/settings.json", "2073600000", "60000", "not as this Sayso installs them"),
    ];
    let home = installed();
    for (agent, file, old, new, words) in damage {
        home.write(file, &home.read(file).replace(old, new));
        let install = format!("sayso install {agent}");
        assert!(only_fault(&home, agent, words).contains(&install));
        home.run(&format!("install {agent} --yes"));
        assert_eq!(findings(&home, "fault"), Vec::<Value>::new(), "{words}");
    }
}

#[test]
fn what_the_user_has_to_mend() {
    let hook = |command: &str| {
        json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
    };
    let files = [
        (
            "claude",
            "project/.claude/settings.local.json",
            "{\"disableAllHooks\": true}",
            "calls in this project are not gated",
        ),
        (
            "codex",
            "project/.codex/config.toml",
            "[features]\nhooks = false",
            "calls in this project are not gated",
        ),
        (
            "gemini",
            "project/.gemini/settings.json",
            "{\"hooksConfig\": {\"enabled\": false}}",
            "calls in this project are not gated",
        ),
        (
            "claude",
            "root/etc/claude-code/managed-settings.json",
            "{\"allowManagedHooksOnly\": true}",
            "skips a user's hooks",
        ),
        ("claude", "project/.claude/settings.json", &hook(REWRITER), "rewrites calls"),
        (
            "claude",
            "project/.claude/settings.json",
            &hook("sh \"$CLAUDE_PROJECT_DIR\"/shorten.sh"),
            "rewrites calls",
        ),
        ("codex", "project/.codex/hooks.json", &hook("shorten --hook"), "rewrites calls"),
        ("codex", ".codex/work.config.toml", "features.hooks = false", "--profile work` is not gated"),
        ("codex", ".codex/work.config.toml", "features.unified_exec_tty = true", "a running shell"),
        ("sayso", POLICY, "mode = \"sfe\"", "policy.toml:1"),
        ("sayso", "project/.sayso.toml", "[[rule]]", ".sayso.toml:1"),
        ("sayso", ".config/sayso/config.toml", "lisen = 1", "lisen"),
    ];
    let home = installed();
    home.stand_in("shorten", REWRITER);
    home.write("project/shorten.sh", REWRITER);
    let is_system_file = |file: &str| file.starts_with("root/");
    for (area, file, text, words) in
        files.into_iter().filter(|(_, file, ..)| cfg!(target_os = "linux") || !is_system_file(file))
    {
        let before = std::fs::read_to_string(home.path(file));
        home.write(file, text);
        only_fault(&home, area, words);
        match before {
            Ok(before) => home.write(file, &before),
            Err(_) => std::fs::remove_file(home.path(file)).unwrap(),
        }
    }
    assert!(!home.stand_in_calls().contains("--hook"), "another tool's hook is never run");

    home.write("project/.claude/settings.json", &hook("true"));
    assert!(json!(findings(&home, "warning")).to_string().contains("could rewrite a call"));
}

#[test]
fn an_mcp_server_for_which_gemini_still_prompts_is_named() {
    let (home, file) = (installed(), ".gemini/settings.json");
    let servers = json!({"notes": {"command": "a"}, "mail": {"command": "b", "trust": true}});
    home.write(file, &home.read(file).replacen('{', &format!("{{\"mcpServers\": {servers},"), 1));
    let warnings = json!(findings(&home, "warning")).to_string();
    assert!(warnings.contains("notes") && !warnings.contains("mail"), "{warnings}");
    assert!(warnings.contains("mcp wrap"), "{warnings}");
    home.run("mcp wrap --yes");
    let warnings = json!(findings(&home, "warning")).to_string();
    assert!(warnings.contains("notes") && !warnings.contains("mcp wrap"), "{warnings}");
}

#[test]
fn settings_that_make_claude_skip_its_hooks() {
    let home = installed();
    let sound = home.read(CLAUDE);
    for (start, words) in [
        ("{ // mine", "a comment"),
        ("{\"disableAllHooks\": true,", "disableAllHooks"),
        ("{{", "not valid JSON"),
    ] {
        home.write(CLAUDE, &sound.replacen('{', start, 1));
        only_fault(&home, "claude", words);
    }
    home.write(CLAUDE, &sound);
    let report = |line: &str| {
        home.stand_in(
            "claude",
            &format!("printf '2.1.358\\nInvalid settings\\n- %s › {line}\\n' \"$HOME/{CLAUDE}\""),
        )
    };
    report("model: Expected string, but received number");
    only_fault(&home, "claude", "model: Expected string");
    report("permissions.allow: Invalid permission rule was skipped");
    assert_eq!(findings(&home, "fault"), Vec::<Value>::new());
}

#[test]
fn an_old_client_a_stopped_daemon_and_a_noisy_shell() {
    let home = installed();
    home.stand_in("bash", r#"echo Welcome; exec /bin/sh "$@""#);
    only_fault(&home, "gemini", "prints text of its own");
    home.run("stop");
    assert!(only_fault(&home, "sayso", "not running").contains("sayso start"));
    home.run("uninstall gemini --yes");
    home.run("start");
    home.stand_in("claude", "echo '2.1.99 (Claude Code)'");
    only_fault(&home, "claude", "2.1.99 is too old");
    assert!(home.run("install claude --yes").contains("too old"));
}

#[test]
fn codexs_own_word_on_its_trust_counts() {
    let home = installed();
    home.stand_in("codex", r#"echo 0.177.4; echo '{"id": 2, "result": {"data": [{"hooks": []}]}}'"#);
    only_fault(&home, "codex", "does not trust");
}

#[test]
fn a_webhook_that_fails_is_reported() {
    let home = Background::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let settings = format!(
        "listen = \"127.0.0.1:0\"\n[notify]\nwebhook = \"http://{}/\"\n",
        closed.local_addr().unwrap()
    );
    std::thread::spawn(move || closed.incoming().for_each(drop));
    home.write(".config/sayso/config.toml", &settings);
    home.run("start");
    let _waiting = home.send(&home.bash(crate::daemon::RISKY));
    crate::process::eventually(|| {
        json!(findings(&home, "warning")).to_string().contains("to the webhook failed").then_some(())
    });
}
