use super::*;
use crate::Mode;
use crate::policy::{Document, Problem, edit};

/// Also as a Windows editor would have saved it.
#[track_caller]
fn check_edit(edit: impl Fn(&str) -> Result<String, Problem>, cases: &[(&str, &str)]) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (before, after) in cases {
        assert_eq!(edit(before).as_deref(), Ok(*after));
        assert_eq!(edit(&windows(before)), Ok(windows(after)));
    }
}

#[test]
fn a_rule_is_added_at_the_end() {
    let new = Document::parse(&rule("ask", "tool = 'x'")).unwrap().rules.remove(0);
    let cases = [
        (
            "# top\nmode='safe' # why",
            "# top\nmode='safe' # why\n\n[[rule]]\noutcome = \"ask\"\ntool = \"x\"\n",
        ),
        (
            "rule = [\n  {outcome='ask',tool='y'},\n]",
            "rule = [\n  {outcome='ask',tool='y'},\n  { outcome = \"ask\", tool = \"x\" },\n]",
        ),
    ];
    check_edit(|text| edit::add_rule(text, &new), &cases);
}

#[test]
fn a_rule_is_removed_and_the_comments_around_it_stay() {
    let cases = [
        ("# top\n[[rule]]\noutcome='ask' # mine\ntool='x'\n# end\n", "# top\n# end\n"),
        ("# top\n\n[[rule]]\noutcome='ask'\n[rule.not]\ntool=[\n'x',\n]\n\n# end\n", "# top\n\n# end\n"),
        (
            "rule = [{outcome='ask',tool='x'},{outcome='ask',tool='y'}]\n",
            "rule = [{outcome='ask',tool='y'}]\n",
        ),
        ("# top\nrule = [{outcome='ask',tool='x'}]\n", "# top\n\n"),
    ];
    check_edit(|text| edit::remove_rule(text, 0), &cases);
    let entangled = "[[rule]]\noutcome='ask'\n[server.a]\nmode='safe'\n[rule.not]\ntool='x'\n";
    assert!(edit::remove_rule(entangled, 0).is_err());
}

#[test]
fn a_mode_is_set_in_place() {
    let cases = [
        ("MODE = 'open' # why\n", "MODE = \"safe\" # why\n"),
        ("# top\n", "# top\n\nmode = \"safe\"\n"),
        (
            "#:schema s\n# of a\n[server.a]\nmode='open'\n",
            "#:schema s\nmode = \"safe\"\n\n# of a\n[server.a]\nmode='open'\n",
        ),
    ];
    check_edit(|text| edit::set_mode(text, None, Mode::Safe), &cases);
    let cases = [
        ("[server.'A.b']\nmode='open'\n", "[server.'A.b']\nmode=\"safe\"\n"),
        ("# top\n", "# top\n\n[server.\"a.b\"]\nmode = \"safe\"\n"),
    ];
    check_edit(|text| edit::set_mode(text, Some("a.b"), Mode::Safe), &cases);
}

fn parsed(outcome: &str, conditions: &str) -> Box<crate::policy::Rule> {
    Box::new(Document::parse(&rule(outcome, conditions)).unwrap().rules.remove(0))
}

#[test]
fn a_rule_is_replaced_key_by_key_and_no_comment_is_lost() {
    let new = parsed("ask", "tool = 'y'\nnot.agent = 'codex'");
    let cases = [
        (
            "# a\n[[rule]] # b\nOutcome='ask' # c\n# d\n'Tool'='x' # e\n\n# f\n",
            "# a\n[[rule]] # b\nOutcome='ask' # c\n# d\ntool = \"y\" # e\nnot.agent = \"codex\"\n\n# f\n",
        ),
        (
            "[[rule]]\noutcome='allow'\ntool=[\n 'x', # a\n '#', # b\n]\n  up-to='critical'\nwhy='' # c\n",
            "[[rule]]\noutcome = \"ask\"\n# a\n# b\ntool = \"y\"\n# c\nnot.agent = \"codex\"\n",
        ),
        (
            "[[rule]]\noutcome='ask'\ntool='y'\n[rule.not] # a\nagent='x'\n[[rule]]\noutcome='ask'\ntool='z'\n",
            "[[rule]]\noutcome='ask'\ntool='y'\nnot.agent = \"codex\"\n# a\n[[rule]]\noutcome='ask'\ntool='z'\n",
        ),
        (
            "[[rule]]\noutcome='ask'\n[rule.not]\nagent='codex'",
            "[[rule]]\noutcome='ask'\ntool = \"y\"\n[rule.not]\nagent='codex'",
        ),
        ("[[rule]]\ntool='y'\noutcome='ask'", "[[rule]]\ntool='y'\noutcome='ask'\nnot.agent = \"codex\"\n"),
        (
            "rule = [\n{outcome='ask',tool='x'}, # a\n]",
            "rule = [\n{ outcome = \"ask\", tool = \"y\", not.agent = \"codex\" }, # a\n]",
        ),
    ];
    check_edit(|text| edit::replace_rule(text, 0, &new), &cases);
}

#[test]
fn a_server_goes_back_to_the_policy_s_mode() {
    let cases = [
        (
            "# a\n[server.'A.b'] # b\nmode='open'\n[server.c]\nmode='safe'\n",
            "# a\n# b\n[server.c]\nmode='safe'\n",
        ),
        ("mode='safe'\n[server]\n'a.b'.mode='open'\n", "mode='safe'\n"),
    ];
    check_edit(|text| edit::remove_server(text, "a.b"), &cases);
}

#[test]
fn a_change_merges_unless_what_it_replaces_has_changed() {
    use edit::Change::{self, Add, Remove, Replace, ServerMode};
    let text = format!("mode='open'\n[server.db]\nmode='safe'\n{}", rule("ask", "tool = 'x'"));
    let [x, y, z] = ["x", "y", "z"].map(|tool| move || parsed("ask", &format!("tool = '{tool}'")));
    let server = |old, mode| ServerMode { server: "DB".into(), old, mode };
    let cases = [
        (Add { rule: y() }, "changed"),
        (Add { rule: x() }, "same"),
        (Replace { old: x(), rule: y() }, "changed"),
        (Replace { old: x(), rule: x() }, "same"),
        (Replace { old: y(), rule: x() }, "same"),
        (Replace { old: y(), rule: z() }, "conflict"),
        (Remove { old: x() }, "changed"),
        (Remove { old: y() }, "conflict"),
        (Change::Mode { old: Some(Mode::Open), mode: Mode::Safe }, "changed"),
        (Change::Mode { old: None, mode: Mode::Open }, "same"),
        (Change::Mode { old: None, mode: Mode::Safe }, "conflict"),
        (server(Some(Mode::Safe), None), "changed"),
        (server(None, Some(Mode::Open)), "conflict"),
    ];
    for (change, expected) in cases {
        let found = match change.apply(&text) {
            Ok(edited) if edited == text => "same",
            Ok(_) => "changed",
            Err(edit::Refusal::Conflict) => "conflict",
            Err(problem) => panic!("{change:?}: {problem}"),
        };
        assert_eq!(found, expected, "{change:?}");
    }
}
