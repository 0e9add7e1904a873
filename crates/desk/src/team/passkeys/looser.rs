//! Which changes could let more through. Whatever cannot be shown to tighten counts as looser.

use std::collections::HashSet;

use sayso_engine::policy::{Document, Rule};
use sayso_engine::{Mode, Outcome};
use sayso_protocol::team::SpaceSettings;
use sayso_protocol::trust::Control;
use serde_json::json;

pub fn policy(old: &str, new: &str) -> bool {
    let (Ok(old), Ok(new)) = (Document::parse(old), Document::parse(new)) else { return true };
    let mode = |policy: &Document| policy.mode.unwrap_or(Mode::Normal);
    // A server's mode also limits a session's, so none may go.
    let keeps_servers = old.servers.keys().all(|name| new.servers.contains_key(name))
        && (new.servers.iter())
            .all(|(name, server)| server.mode <= old.servers.get(name).map_or(mode(&old), |was| was.mode));
    let [had, has] = [&old, &new]
        .map(|policy| policy.rules.iter().map(|rule| meaning(rule, rule.outcome)).collect::<HashSet<_>>());
    let allows = |rule: &&Rule| rule.outcome == Outcome::Allow;
    let allows_no_more =
        new.rules.iter().filter(allows).all(|rule| had.contains(&meaning(rule, rule.outcome)));
    let stops_no_less = old.rules.iter().filter(|rule| !allows(rule)).all(|rule| {
        has.contains(&meaning(rule, rule.outcome)) || has.contains(&meaning(rule, Outcome::Deny))
    });
    !(mode(&new) <= mode(&old)
        && keeps_servers
        && new.reviews == old.reviews
        && allows_no_more
        && stops_no_less)
}

/// A rule without its name and its note.
fn meaning(rule: &Rule, outcome: Outcome) -> String {
    json!([outcome, rule.when, rule.up_to, rule.approval]).to_string()
}

pub fn settings(old: SpaceSettings, new: SpaceSettings) -> bool {
    new.floor > old.floor || (old.approvals && !new.approvals)
}

/// `tightest` is the tightest mode among the sessions that it is for, and `usual` the policy's.
pub fn control(control: &Control, tightest: Mode, usual: Mode) -> bool {
    match control {
        // When its time is up, the policy's mode comes back.
        Control::Mode { mode, seconds, .. } => *mode > tightest || (seconds.is_some() && usual > tightest),
        Control::EndMode { .. } => usual > tightest,
        Control::Grant { .. } | Control::Pause { .. } => true,
        Control::Revoke { .. }
        | Control::Away { .. }
        | Control::Back {}
        | Control::DigestRead {}
        | Control::Resume {} => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_is_looser_unless_it_provably_tightens() {
        let rule = |outcome: &str, more: &str| {
            format!("[[rule]]\noutcome = \"{outcome}\"\ncommand = \"git push\"\n{more}\n")
        };
        let server = |mode: &str| format!("[server.crm]\nmode = \"{mode}\"\n");
        let mode = |mode: &str| format!("mode = \"{mode}\"\n");
        let (none, two) = (String::new, "approval = { count = 2 }");
        let cases = [
            (none(), mode("safe"), false),
            (none(), mode("open"), true),
            (mode("safe"), none(), true),
            (none(), rule("ask", two), false),
            (none(), rule("allow", ""), true),
            (rule("allow", ""), none(), false),
            (rule("allow", ""), rule("allow", "up_to = \"critical\""), true),
            (rule("ask", ""), none(), true),
            (rule("ask", ""), rule("deny", "why = \"No.\""), false),
            (rule("deny", ""), rule("ask", ""), true),
            (rule("deny", ""), rule("deny", "agent = \"codex\""), true),
            (rule("ask", two), rule("ask", ""), true),
            (rule("ask", two), rule("deny", ""), true),
            (none(), server("safe"), false),
            (none(), server("open"), true),
            (server("normal"), none(), true),
            (none(), "[tools.crm]\nwipe = \"read\"\n".into(), true),
            ("not toml".into(), none(), true),
        ];
        for (old, new, is_looser) in cases {
            assert_eq!(policy(&old, &new), is_looser, "{old}\nto\n{new}");
        }
    }

    #[test]
    fn a_control_is_looser_if_a_session_could_end_up_looser() {
        let set = |mode, seconds| Control::Mode { session: None, mode, seconds };
        let cases = [
            (set(Mode::Safe, Some(60)), Mode::Normal, false),
            (set(Mode::Safe, None), Mode::Strict, true),
            (set(Mode::Strict, Some(1)), Mode::Strict, true),
            (Control::EndMode { session: None }, Mode::Safe, true),
            (Control::EndMode { session: None }, Mode::Open, false),
            (Control::Pause { seconds: 60 }, Mode::Open, true),
            (Control::Away { seconds: 60 }, Mode::Strict, false),
        ];
        for (given, tightest, is_looser) in cases {
            assert_eq!(control(&given, tightest, Mode::Normal), is_looser, "{given:?} in {tightest:?}");
        }
    }
}
