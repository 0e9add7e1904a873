//! The language in which the gate speaks to the model.

use serde_json::json;

use crate::daemon::{Daemon, RISKY, with};
use crate::process::Process;

const SCHEDULED: &str = "Check whether the build has finished and report what went wrong with it.";

#[track_caller]
fn is_denied_with(daemon: &Daemon, words: &str) {
    let (hook, id) = daemon.held(&daemon.bash(RISKY));
    daemon.stdout(&format!("deny {id} -m 'Open a {{ $PR }} first.'"));
    let reason = hook.answer()["permissionDecisionReason"].as_str().unwrap().to_owned();
    assert!(reason.starts_with("[Sayso] ") && reason.contains(words), "{reason}");
    assert!(reason.ends_with("\nOpen a { $PR } first."), "{reason}");
}

#[test]
fn a_denial_is_in_the_language_of_the_users_last_real_message() {
    let tasks = [
        ("请修复登录页面的 bug，然后 push 到 main 分支。", "拒绝了此调用"),
        ("Bitte behebe den Fehler auf der Anmeldeseite und pushe die Änderung.", "abgelehnt"),
        ("로그인 페이지의 버그를 고치고 main 브랜치에 push 해 주세요.", "거부하여"),
        (
            "Corrige le bogue de la page de connexion, puis pousse la branche.",
            "keep answering in the user's language",
        ),
        ("Please fix the login page and then push the branch.", "not from the user. The user reviewed"),
    ];
    let daemon = Daemon::new();
    for (task, words) in tasks {
        daemon.prompt(task);
        daemon.send(&daemon.call("ScheduleWakeup", json!({"prompt": SCHEDULED}))).said();
        for other in [
            "<task-notification><summary>The background command has completed</summary></task-notification>",
            "[Sayso] A call is still waiting for the user, so do not end the turn yet.",
            SCHEDULED,
            "ok",
            "```\nfor file in files: print(file)\n```",
        ] {
            daemon.prompt(other);
        }
        is_denied_with(&daemon, words);
    }
}

#[test]
fn the_reason_at_the_agents_own_prompt_is_in_that_language_too() {
    let daemon = Daemon::new();
    daemon.prompt("请修复登录页面的错误。");
    let mut hook = daemon.hook("");
    hook.env("CLAUDE_CODE_SESSION_ATTENDED", "1").env("CLAUDE_CODE_ENTRYPOINT", "cli");
    let answer = Process::with_input(hook, daemon.bash("sudo frob").to_string().as_bytes()).answer();
    let reason = answer["permissionDecisionReason"].as_str().unwrap().replace("Sayso", "");
    assert!(reason.contains("高危"), "{reason}");
    assert!(reason.chars().filter(char::is_ascii_alphabetic).count() < 8, "{reason}");
}

#[test]
fn a_session_keeps_its_own_language_through_a_restart() {
    let daemon = Daemon::new();
    daemon.prompt("请修复登录页面的错误。");
    let english =
        json!({"session_id": "two", "prompt": "Please fix the login page and then push the branch."});
    daemon.send(&with(&daemon.event("UserPromptSubmit"), english)).said();
    let daemon = Daemon::start(daemon.crash(), "");
    daemon.send(&with(&daemon.event("Stop"), json!({"session_crons": [{"prompt": SCHEDULED}]}))).said();
    daemon.prompt(SCHEDULED);
    is_denied_with(&daemon, "拒绝了此调用");
    assert!(daemon.prompt("/safe")["reason"].as_str().unwrap().contains("安全模式"));
}
