//! The rules that the record speaks for.

use serde_json::{Value, json};

use crate::daemon::{Daemon, ran, with};
use crate::process::Said;
use crate::support::POLICY;

impl Daemon {
    pub fn answers(&self, answer: &str, commands: &[&str]) {
        for command in commands {
            let (hook, id) = self.held(&self.bash(command));
            assert_eq!(self.answer(&id, answer).0, 200);
            hook.said();
        }
    }

    /// Each suggestion's outcome, command and evidence.
    fn suggested(&self) -> Vec<String> {
        let line = |one: &Value| {
            let (outcome, command) = (&one["rule"]["outcome"], &one["rule"]["command"][0]);
            format!("{outcome} {command} +{} -{}", one["approved"], one["denied"]).replace('"', "")
        };
        self.json("suggest --json").iter().map(line).collect()
    }
}

#[test]
fn a_suggestion_has_its_evidence_and_takes_effect_only_when_accepted() {
    let daemon = Daemon::new();
    daemon.answers("approve", &["frob status", "frob status --all", "grok list", "grok list a"]);
    assert!(daemon.stdout("suggest").starts_with("Nothing to suggest"));
    daemon.answers("approve", &["frob status | head", "frob status 4", "grok list b"]);
    assert_eq!(daemon.suggested(), ["allow frob status +4 -0", "allow grok list +3 -0"]);
    assert!(daemon.stdout("suggest").contains("Approved 4 times, never denied"));
    daemon.check(&[], &["frob status"]);
    daemon.refuses("suggest accept 1 3", "there is no suggestion `3`");
    assert!(daemon.stdout("suggest accept 1").contains("1  allow  command = \"grok list\""));
    daemon.check(&["frob status 5"], &["frob clear", "grok list"]);
    assert_eq!(daemon.suggested(), ["allow grok list +3 -0"]);

    daemon.stdout("suggest dismiss 1");
    daemon.answers("approve", &["grok list c"]);
    assert_eq!(Daemon::start(daemon.crash(), "").suggested(), [""; 0]);
}

#[test]
fn nothing_critical_open_ended_or_once_denied_is_suggested_for_allowing() {
    let daemon = Daemon::new();
    for command in
        ["git push --force origin work", "python3 -c 'import grok; grok.go()'", "frob a.pdf", "grok list"]
    {
        daemon.answers("approve", &[command; 3]);
    }
    assert_eq!(daemon.suggested().len(), 2);
    daemon.answers("deny", &["timeout 5 frob --all \"$FILE\"", "sudo true && /usr/bin/grok list all"]);
    assert_eq!(daemon.suggested(), [""; 0]);
}

#[test]
fn what_is_always_denied_is_suggested_for_denying() {
    let daemon = Daemon::new();
    daemon.answers("approve", &["git push origin work"]);
    daemon.answers("deny", &["git push -f origin a", "git push --force origin b", "git push origin +c"]);
    assert_eq!(daemon.suggested(), ["deny git push +0 -3"]);
    daemon.stdout("suggest accept 1");
    assert!(matches!(daemon.attended(&daemon.bash("git push -f origin d")), Said::Deny(_)));
    assert_eq!(daemon.suggested(), [""; 0]);
}

#[test]
fn approvals_at_the_agents_prompt_count_and_a_rule_of_the_policy_has_the_last_word() {
    let daemon = Daemon::new();
    for number in 0..3 {
        let call = with(&daemon.bash("frob status"), json!({"tool_use_id": format!("call-{number}")}));
        assert_eq!(daemon.attended(&call), Said::Ask);
        daemon.send(&ran(&call)).reply();
    }
    assert_eq!(daemon.suggested(), ["allow frob status +3 -0"]);
    for outcome in ["allow", "ask"] {
        daemon.write(POLICY, &format!("[[rule]]\noutcome = '{outcome}'\ncommand = 'frob'\n"));
        assert_eq!(daemon.suggested(), [""; 0], "{outcome}");
    }
}
