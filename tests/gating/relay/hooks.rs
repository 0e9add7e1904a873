//! A call that passes an agent's hook, and then the relay.

use serde_json::json;

use super::*;
use crate::daemon::{ran, second_event};
use crate::process::Said;

fn hooked(daemon: &Daemon, tool: &str) -> Value {
    daemon.call(&format!("mcp__mail__{tool}"), json!({"body": "Hello", "to": "ada"}))
}

fn named(mut call: Value, tool_use_id: &str) -> Value {
    call["params"]["_meta"]["claudecode/toolUseId"] = tool_use_id.into();
    call
}

#[test]
fn an_approval_at_the_hook_passes_the_relay_once_and_only_for_that_call() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    let id = daemon.approves(&hooked(&daemon, "send"), "once");
    rig.client.send(&with_params(call(1, "send"), json!({"arguments": {"to": "eve"}})));
    rig.client.is_held(1);
    rig.client.send(&call(2, "send"));
    rig.runs(2);
    daemon.reaches(&id, "result", "ran");
    assert_eq!(daemon.json("log --json").len(), 2);
    rig.client.send(&call(3, "send"));
    rig.client.is_held(3);
}

#[test]
fn what_a_rule_or_a_grant_cleared_at_the_hook_is_counted_once() {
    let daemon = daemon("");
    daemon.write(POLICY, "[[rule]]\noutcome = 'allow'\ntool = 'read'\nagent = 'claude'\n");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    daemon.approves(&hooked(&daemon, "send"), "kind");
    rig.client.send(&call(1, "send"));
    rig.runs(1);
    for (id, tool) in [(2, "send"), (3, "read")] {
        assert_eq!(daemon.send(&hooked(&daemon, tool)).said(), Said::Allow);
        rig.client.send(&call(id, tool));
        rig.runs(id);
    }
    daemon.has_recorded(json!([["ask", "ran"], ["allow", "ran"], ["allow", "ran"]]));
}

#[test]
fn nothing_passes_the_relay_that_did_not_pass_the_hook_just_now() {
    let cases: [fn(&Daemon, &Value); 5] = [
        |daemon, call| drop(daemon.held(call)),
        |daemon, call| {
            let (hook, id) = daemon.held(call);
            daemon.answer(&id, "deny");
            hook.denies("denied it");
        },
        |daemon, call| assert_eq!(daemon.attended(call), Said::Ask),
        |daemon, call| {
            daemon.approves(call, "once");
            daemon.send(&ran(call)).said();
        },
        |daemon, call| {
            daemon.approves(call, "once");
            daemon.send(&daemon.event("Stop")).said();
        },
    ];
    for at_the_hook in cases {
        let daemon = daemon("");
        let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
        at_the_hook(&daemon, &hooked(&daemon, "send"));
        rig.client.send(&named(call(1, "send"), "toolu_1"));
        rig.client.is_held(1);
    }
}

#[test]
fn a_rule_about_the_relay_holds_for_what_the_hook_allowed() {
    let daemon = daemon("");
    daemon.write(POLICY, &format!("{RULES}[[rule]]\noutcome = 'ask'\nagent = 'mcp'\n"));
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    assert_eq!(daemon.send(&hooked(&daemon, "read")).said(), Said::Allow);
    rig.client.send(&call(1, "read"));
    rig.client.is_held(1);
}

#[test]
fn only_the_very_call_shows_that_the_terminal_was_answered() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    let proposed = hooked(&daemon, "send");
    assert_eq!(daemon.attended(&proposed), Said::Ask);
    let mut second = daemon.hook("--event permission");
    second.env("CLAUDE_CODE_SESSION_ATTENDED", "1").env("CLAUDE_CODE_ENTRYPOINT", "cli");
    let _waiting = Process::with_input(second, second_event(&proposed).to_string().as_bytes());
    let [id] = daemon.requests();
    for (number, other) in [(1, call(1, "send")), (2, named(call(2, "send"), "toolu_2"))] {
        rig.client.send(&other);
        rig.client.is_held(number);
        rig.client.send(&cancel(number));
    }
    rig.client.send(&named(call(3, "send"), "toolu_1"));
    rig.runs(3);
    assert_eq!(daemon.reaches(&id, "result", "ran")["state"], "answered-at-terminal");
}

#[test]
fn an_approval_at_the_hook_does_not_stand_for_the_approvers_that_a_rule_about_the_relay_names() {
    let daemon = daemon("");
    let agent = sayso_protocol::relay::AGENT;
    daemon.write(POLICY, &format!("[[rule]]\noutcome = 'ask'\nagent = '{agent}'\napproval.count = 2\n"));
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    daemon.approves(&hooked(&daemon, "send"), "once");
    rig.client.send(&call(1, "send"));
    rig.client.is_held(1);
}
