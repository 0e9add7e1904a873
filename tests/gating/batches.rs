//! The later calls of one reply, answered with the first.

use serde_json::{Value, json};

use crate::daemon::{Daemon, second_event, with};
use crate::process::{Process, Said, eventually};

pub fn write(daemon: &Daemon, path: &str, content: &str) -> Value {
    let call = daemon.call("Write", json!({"file_path": path, "content": content}));
    with(&call, json!({"tool_use_id": path, "transcript_path": daemon.path("chat.jsonl")}))
}

/// Holds the first of `calls`, then writes the reply to the transcript, as Claude does. Returns the siblings' digests.
pub fn reply(daemon: &Daemon, calls: &[Value]) -> (Process, String, Vec<Value>) {
    let (hook, id) = daemon.held(&calls[0]);
    let row = |call: &Value| {
        let block = json!({"type": "tool_use", "id": call["tool_use_id"], "name": call["tool_name"], "input": call["tool_input"]});
        format!("{}\n", json!({"type": "assistant", "message": {"id": "m", "content": [block]}}))
    };
    daemon.write("chat.jsonl", &calls.iter().map(row).collect::<String>());
    let siblings =
        eventually(|| daemon.request(&id)["siblings"].as_array().filter(|all| !all.is_empty()).cloned());
    (hook, id, siblings.iter().map(|sibling| sibling["digest"].clone()).collect())
}

#[test]
fn each_later_call_passes_once_and_only_as_it_was_shown() {
    let daemon = Daemon::new();
    let mut calls =
        ["/srv/a", "/srv/b", "/srv/c", "/srv/d", "/srv/e"].map(|path| write(&daemon, path, "text")).to_vec();
    calls.push(write(&daemon, "routine.md", "text"));
    let (hook, id, digests) = reply(&daemon, &calls);
    let [b, c, left_out, _unanswered] = digests.try_into().unwrap();
    assert_eq!(daemon.request(&id)["siblings"][0]["preview"]["items"][0]["type"], "diff");
    assert_eq!(daemon.decide(&id, "approve", json!({"siblings": ["unseen"]})).0, 409);
    daemon.decide(&id, "approve", json!({"siblings": [b, c], "left_out": [left_out]}));
    assert_eq!(hook.said(), Said::Allow);

    assert_eq!(daemon.attended(&with(&calls[1], json!({"session_id": "two"}))), Said::Ask);
    assert_eq!(daemon.attended(&write(&daemon, "/srv/c", "other text")), Said::Ask);
    assert_eq!(daemon.attended(&calls[1]), Said::Allow);
    assert_eq!(daemon.send(&second_event(&calls[1])).said(), Said::Allow);
    assert_eq!(daemon.attended(&calls[1]), Said::Ask);
    daemon.send(&calls[3]).denies("denied it");
    assert_eq!(daemon.attended(&calls[4]), Said::Ask);
    daemon.send(&daemon.event("Stop")).said();
    assert_eq!(daemon.attended(&calls[2]), Said::Ask);
}

#[test]
fn a_later_call_asks_if_its_file_has_changed_since_the_review() {
    let daemon = Daemon::new();
    daemon.prompt("/safe");
    let calls = ["a.md", "b.md", "c.md"]
        .map(|name| write(&daemon, daemon.path("project").join(name).to_str().unwrap(), "new"));
    let (hook, id, digests) = reply(&daemon, &calls);
    daemon.decide(&id, "approve", json!({"siblings": digests}));
    hook.said();
    daemon.write("project/b.md", "Work that the review did not show.");
    assert_eq!(daemon.attended(&calls[1]), Said::Ask);
    assert_eq!(daemon.attended(&calls[2]), Said::Allow);
}

#[test]
fn one_denial_with_guidance_can_answer_them_all() {
    let daemon = Daemon::new();
    let calls = ["/srv/a", "/srv/b"].map(|path| write(&daemon, path, "text"));
    let (hook, id, digests) = reply(&daemon, &calls);
    let decision = json!({"digest": daemon.request(&id)["digest"], "answer": "deny", "message": "Use ./out.", "reach": {"left_out": digests}});
    daemon.api("POST", &format!("/api/requests/{id}/decision"), &decision);
    hook.denies("Use ./out.");
    daemon.send(&calls[1]).denies("Use ./out.");
}
