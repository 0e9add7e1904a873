//! Every failure denies, and names the way out.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::Stdio;
use std::{fs, thread};

use rustix::process::Signal;
use sayso_protocol::socket::{MAX_PAYLOAD, Reply};
use serde_json::{Value, json};

use crate::daemon::{DATA, Daemon, RISKY, second_event, with};
use crate::process::{Process, Said};
use crate::support::Home;

const WAY_OUT: &str = "`sayso start`";
const NOTICES: [&str; 4] = ["UserPromptSubmit", "Stop", "SessionStart", "SessionEnd"];

#[test]
fn an_absent_daemon_denies() {
    let home = Home::new();
    let call = home.bash("ls");
    [home.send(&call), home.send(&second_event(&call))].into_iter().for_each(|hook| hook.denies(WAY_OUT));
}

#[test]
fn a_daemon_killed_mid_wait_denies() {
    for signal in [Signal::KILL, Signal::TERM] {
        let daemon = Daemon::new();
        let (hook, _) = daemon.held(&daemon.bash(RISKY));
        daemon.process.signal(signal);
        hook.denies(WAY_OUT);
    }
}

#[test]
fn a_frozen_daemon_denies() {
    let daemon = Daemon::new();
    let (waiting, id) = daemon.held(&daemon.bash(RISKY));
    daemon.process.signal(Signal::STOP);
    let too_large_to_buffer = daemon.bash(&"x".repeat(4 << 20));
    for hook in [waiting, daemon.send(&daemon.bash("ls")), daemon.send(&too_large_to_buffer)] {
        hook.denies(WAY_OUT);
    }
    daemon.process.signal(Signal::CONT);
    daemon.reaches(&id, "state", "withdrawn");
}

#[test]
fn a_hook_that_is_told_to_stop_denies() {
    let daemon = Daemon::new();
    let (hook, id) = daemon.held(&daemon.bash(RISKY));
    hook.signal(Signal::TERM);
    hook.denies("stopped waiting");
    daemon.reaches(&id, "state", "withdrawn");
}

#[test]
fn no_call_is_nested_too_deep_to_be_listed() {
    let daemon = Daemon::new();
    let nested = |depth| daemon.call("mcp__a__b", (0..depth).fold(json!(1), |inner, _| json!({"a": inner})));
    daemon.send(&nested(101)).denies("nested more than 100 deep");
    let (hook, id) = daemon.held(&nested(100));
    daemon.stdout(&format!("approve {id}"));
    assert_eq!(hook.said(), Said::Allow);
}

#[test]
fn an_unintelligible_or_overdue_gate_denies() {
    let allow = Reply::Answer { code: 0, stdout: "{}".into(), stderr: String::new() }.encode();
    let cases = [
        (b"HTTP/1.1 200 OK\r\n\r\n".to_vec(), WAY_OUT),
        (allow[..allow.len() - 1].to_vec(), WAY_OUT),
        ([Reply::Hold { deadline: 1 }.encode(), allow].concat(), "deadline"),
    ];
    for (reply, because) in cases {
        let home = Home::new();
        let gate = UnixListener::bind(home.path("s")).unwrap();
        let mut hook = home.hook("--socket");
        hook.arg(home.path("s"));
        let hook = Process::with_input(hook, home.bash("ls").to_string().as_bytes());
        let (mut connection, _) = gate.accept().unwrap();
        connection.write_all(&reply).unwrap();
        connection.shutdown(std::net::Shutdown::Write).unwrap();
        hook.denies(because);
    }
}

#[test]
fn a_bad_payload_denies() {
    let daemon = Daemon::new();
    let whole = daemon.bash("ls").to_string();
    let changed = |fields| with(&daemon.bash("ls"), fields).to_string();
    let cases = [
        (String::new(), "the payload is empty"),
        (whole[..whole.len() - 1].into(), "EOF while parsing"),
        (format!("{whole}{whole}"), "trailing characters"),
        ("[]".into(), "`sayso restart`"),
        (changed(json!({"hook_event_name": "Teleport"})), "`sayso restart`"),
        (changed(json!({"tool_input": {}})), "no `command`"),
        (changed(json!({"tool_input": {"command": ["ls"]}})), "`command` is not text"),
        (changed(json!({"cwd": "project"})), "not an absolute path"),
        (changed(json!({"cwd": "/a".repeat(3000)})), "`cwd` is longer than 4096 bytes"),
        (whole.replace("\"ls\"", &"[".repeat(100_000)), "recursion limit"),
        (whole.replace("\"ls\"", &format!("\"{}\"", " ".repeat(MAX_PAYLOAD))), "larger than 16 MiB"),
    ];
    for (payload, because) in cases {
        Process::with_input(daemon.hook(""), payload.as_bytes()).denies(because);
    }
    assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);
}

#[test]
fn a_payload_that_never_ends_denies() {
    let home = Home::new();
    Process(
        home.hook("").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
    )
    .denies("never ended");
}

#[test]
fn prompt_and_stop_events_never_block() {
    let daemon = Daemon::new();
    assert_eq!(Process::with_input(daemon.hook("--event notice"), b"{\"hook_ev").said(), Said::Nothing);
    let check = |home: &Home| {
        for hook in NOTICES.map(|event| home.send(&home.event(event))) {
            assert_eq!(hook.said(), Said::Nothing);
        }
    };
    daemon.process.signal(Signal::STOP);
    check(&daemon);
    check(&daemon.crash());
}

#[test]
fn a_missing_or_broken_binary_denies() {
    let home = Home::new();
    home.stdout("install claude --yes");
    let settings: Value = serde_json::from_str(&home.read(".claude/settings.json")).unwrap();
    let real = fs::canonicalize(env!("CARGO_BIN_EXE_sayso-hook")).unwrap();
    let installed = |event: &str| {
        let line = settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap();
        let mut shell = home.command("/bin/sh", "-c");
        shell.arg(line.replace(real.to_str().unwrap(), home.path("hook").to_str().unwrap()));
        Process::with_input(shell, b"{}")
    };
    for script in
        [None, Some(""), Some("exit 2"), Some("printf '{\"hookSpec'"), Some("printf '{}'; kill -9 $$")]
    {
        if let Some(script) = script {
            home.write("hook", &format!("#!/bin/sh\n{script}"));
            fs::set_permissions(home.path("hook"), fs::Permissions::from_mode(0o755)).unwrap();
        }
        installed("PreToolUse").denies("reinstall Sayso");
        NOTICES.into_iter().for_each(|event| assert_eq!(installed(event).exit_code(), Some(0), "{script:?}"));
    }
}

#[test]
fn without_a_journal_only_reads_pass() {
    let daemon = Daemon::new();
    let journal = daemon.path(&format!("{DATA}/journal"));
    fs::remove_dir_all(&journal).unwrap();
    fs::write(&journal, "a file in the folder's way").unwrap();
    assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);
    daemon.send(&daemon.bash("touch a")).denies("the journal cannot be written");
    daemon.send(&daemon.bash(RISKY)).denies("the journal cannot be written");
    fs::remove_file(&journal).unwrap();
    assert_eq!(daemon.send(&daemon.bash("touch a")).said(), Said::Allow);
}

#[test]
fn a_huge_command_asks_and_stalls_nobody() {
    let daemon = Daemon::new();
    let deep = format!("{}ls{}", "$(".repeat(100_000), ")".repeat(100_000));
    let long = "ls && ".repeat(200_000) + RISKY;
    thread::scope(|scope| {
        let huge = scope.spawn(|| [deep, long].map(|command| daemon.held(&daemon.bash(&command))));
        while !huge.is_finished() {
            assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);
        }
        for (_hook, id) in huge.join().unwrap() {
            assert_eq!(daemon.request(&id)["card"]["risk"], "critical");
        }
    });
}
