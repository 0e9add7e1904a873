//! Scopes, batches and controls, through the commands that people use.

use serde_json::{Value, json};

use crate::batches::{reply, write};
use crate::daemon::{Daemon, RISKY, with};
use crate::process::{Said, eventually};
use crate::support::POLICY;

impl Daemon {
    #[track_caller]
    fn prints(&self, line: &str, texts: &[&str]) {
        let printed = self.stdout(line);
        texts.iter().for_each(|text| assert!(printed.contains(text), "no `{text}` in\n{printed}"));
    }

    fn in_session(&self, session: &str, command: &str) -> Value {
        with(&self.bash(command), json!({"session_id": session}))
    }
}

#[test]
fn an_approval_says_what_its_scope_lets_through_and_the_log_names_the_grant() {
    for (scope, words, passes, asks) in [
        ("task", "including unknown programs and scripts", "mkdir /srv/out", RISKY),
        ("kind", "Running frob, with any arguments", "frob b", "twiddle"),
        ("15m", "Running unknown programs and scripts", "twiddle", "mkdir /srv/out"),
    ] {
        let daemon = Daemon::new();
        let (hook, id) = daemon.held(&daemon.bash("frob a"));
        daemon.prints("pending", &[&format!("--for {scope}"), words]);
        daemon.prints(&format!("approve {id} --for {scope}"), &["Approved on the terminal, for", words]);
        assert_eq!(hook.said(), Said::Allow);
        daemon.check(&[passes], &[asks]);
        daemon.prints("log", &[&format!("(grant {}", &id[..8]), "Approved on the terminal, for"]);
        daemon.prints("sessions", &[&id[..8], words]);
        daemon.stdout(&format!("sessions revoke one {}", &id[..8]));
        daemon.check(&[], &[passes]);
    }
}

#[test]
fn a_scope_that_is_not_on_offer_is_refused_and_the_request_still_waits() {
    let daemon = Daemon::new();
    let (_hook, id) = daemon.held(&daemon.bash("frob"));
    daemon.refuses(&format!("approve {id} --for 25h"), "24 hours");
    daemon.refuses(&format!("approve {id} --for ever"), "a time such as 15m");
    daemon.write(POLICY, "[[rule]]\noutcome = 'ask'\ncommand = 'twiddle'\n");
    let (_hook, id) = daemon.held(&daemon.bash("twiddle"));
    daemon.refuses(&format!("approve {id} --for task"), "still waits. It offers: once");
    assert_eq!(daemon.json("pending --json").len(), 2);
}

#[test]
fn several_requests_are_answered_together_but_a_critical_one_is_approved_alone() {
    let daemon = Daemon::new();
    let [(a, first), (b, second), (c, critical), (d, fourth)] =
        ["frob", "twiddle", RISKY, "tweak"].map(|command| daemon.held(&daemon.in_session(command, command)));
    daemon.prints("pending", &["--for task|kind|15m"]);
    daemon.prints(&format!("pending {second}"), &["Running twiddle, with any arguments"]);
    daemon.refuses(&format!("approve {first} {critical} {second}"), "approve it by itself");
    assert_eq!((a.said(), b.said()), (Said::Allow, Said::Allow));
    daemon.stdout(&format!("deny {critical} {fourth} -m 'Not now.'"));
    c.denies("Not now.");
    d.denies("Not now.");
}

#[test]
fn siblings_are_shown_and_picked_by_name() {
    let daemon = Daemon::new();
    let calls =
        ["/srv/a", "/srv/b", "/srv/c", "/srv/d"].map(|path| write(&daemon, path, &format!("For {path}")));
    let (hook, id, digests) = reply(&daemon, &calls);
    let names: Vec<&str> = digests.iter().map(|digest| &digest.as_str().unwrap()[..8]).collect();
    daemon.prints(
        "pending",
        &["4 calls in the same reply", "+For /srv/d", &format!("--with {}", names.join(","))],
    );
    daemon.refuses(&format!("approve {id} --with 1"), "not one of the calls that follow");
    daemon.stdout(&format!("approve {id} --with {} --leave-out {}", names[0], names[1]));
    assert_eq!((hook.said(), daemon.attended(&calls[1])), (Said::Allow, Said::Allow));
    daemon.send(&calls[2]).denies("denied it");
    assert_eq!(daemon.attended(&calls[3]), Said::Ask);

    let (_hook, _) = daemon.held(&daemon.bash("cp a.txt /srv/c"));
    daemon.prints("pending", &["You denied this earlier "]);
}

#[test]
fn the_waiting_call_can_be_the_one_left_out() {
    let daemon = Daemon::new();
    let calls = ["/srv/a", "/srv/b"].map(|path| write(&daemon, path, "text"));
    let (hook, id, digests) = reply(&daemon, &calls);
    daemon.stdout(&format!("approve {id} --with {} --leave-out {}", digests[0], &id[..8]));
    hook.denies("denied it");
    assert_eq!(daemon.attended(&calls[1]), Said::Allow);
}

#[test]
fn a_denial_can_cover_the_rest_of_the_reply() {
    let daemon = Daemon::new();
    let calls = ["/srv/a", "/srv/b"].map(|path| write(&daemon, path, "text"));
    let (hook, id, _) = reply(&daemon, &calls);
    daemon.stdout(&format!("deny {id} --with-rest -m 'Use ./out.'"));
    hook.denies("Use ./out.");
    daemon.send(&calls[1]).denies("Use ./out.");
}

#[test]
fn sessions_say_where_their_mode_comes_from_and_can_be_changed() {
    let daemon = Daemon::new();
    daemon.prompt("/safe");
    daemon.prints("sessions", &["safe (typed as /safe)", "sayso sessions reset one"]);
    daemon.prints("sessions reset one", &["normal (from your policy)"]);
    daemon.prints("sessions mode all strict --for 30m", &["strict (chosen for all sessions, 29m"]);
    daemon.prints("status", &["All sessions are set to strict"]);
    daemon.check(&[], &["ls"]);
    daemon.stdout("sessions reset all");
    let granted = daemon.json("sessions grant on write,install --for 15m --json");
    assert_eq!(granted[0]["trust"]["grants"][0]["cover"]["effects"], json!(["write", "install"]));
    daemon.check(&["mkdir /srv/out"], &["frob"]);
    daemon.stdout("sessions revoke all");
    daemon.check(&[], &["mkdir /srv/out"]);

    daemon.refuses("sessions reset two", "There is no session `two`");
    daemon.refuses("sessions revoke one abcd", "No grant `abcd`");
    daemon.refuses("sessions grant one secret --for 1m", "choose from");
}

#[test]
fn an_absence_ends_with_a_digest_that_is_read_once() {
    let daemon = Daemon::new();
    daemon.check(&["ls"], &[]);
    daemon.prints("away 2d", &["You are away, 47h 59m"]);
    daemon.prints("status", &["`sayso back` ends that"]);
    for command in ["frob", "frob", RISKY, "sayso pause 1h"] {
        daemon.send(&daemon.bash(command)).denies("Denied");
    }
    daemon.check(&["ls", "cargo test"], &[]);
    let tally = "2 passed · 1 blocked · 3 needed you and were denied";
    daemon.prints(
        "back",
        &[&format!("{tally}\n   1×  critical   Bash   {RISKY}"), "2×  sensitive  Bash   frob"],
    );
    daemon.prints("back", &["You were not away."]);
    daemon.check(&[], &["frob"]);

    daemon.stdout("away 1s");
    eventually(|| daemon.stdout("status").contains("`sayso back` shows what happened").then_some(()));
    assert_eq!(daemon.json("back --json")[0]["denied"], 0);
    daemon.refuses("away soon", "write it like 15m");
    daemon.refuses("away 31d", "30 days");
}

#[test]
fn a_pause_shows_in_the_status_until_it_is_ended() {
    let daemon = Daemon::new();
    daemon.stdout("pause 30m");
    daemon.prints("status", &["Sayso is paused"]);
    assert_eq!(daemon.attended(&daemon.bash("frob")), Said::Nothing);
    daemon.stdout("resume");
    daemon.check(&[], &["frob"]);
}
