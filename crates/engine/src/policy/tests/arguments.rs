use super::*;
use crate::Outcome::{Allow, Ask, Deny};
use crate::Reason::*;

/// Each case has the outcome under an allow rule, and then under a deny rule in `open` mode.
#[track_caller]
fn check_both<const N: usize>(test: &str, cases: [(Value, Outcome, Outcome); N]) {
    let conditions = format!("tool = 'act'\nargument.{test}");
    for (input, allowed, denied) in cases {
        check(&rule("allow", &conditions), [(mcp("api", "act", input.clone()), allowed)]);
        check(&open("deny", &conditions), [(mcp("api", "act", input), denied)]);
    }
}

#[test]
fn text_is_compared() {
    let cases = [
        (json!({ "method": "GET" }), Allow, Deny),
        (json!({ "method": "get" }), Ask, Deny),
        (json!({ "method": " GET" }), Ask, Deny),
        (json!({ "method": "PUT" }), Ask, Allow),
        (json!({ "method": "GET", "Method": "PUT" }), Ask, Deny),
    ];
    check_both("method.eq = ['GET', 'HEAD']", cases);
    check_both(
        "text.contains = 'DROP'",
        [(json!({ "text": "drop x" }), Ask, Deny), (json!({ "text": "a" }), Ask, Allow)],
    );
    check_both(
        "id.regex = '^T-\\d+$'",
        [(json!({ "id": "T-12" }), Allow, Deny), (json!({ "id": "T-1\nx" }), Ask, Allow)],
    );
    let cases =
        [(json!({ "path": "docs/a/b" }), Allow, Deny), (json!({ "path": "docs/../.env" }), Ask, Deny)];
    check_both("path.glob = 'docs/*'", cases);
}

#[test]
fn numbers_and_booleans_are_compared() {
    let cases = [
        (json!({ "n": 10 }), Allow, Deny),
        (json!({ "n": "2.5" }), Allow, Deny),
        (json!({ "n": 0 }), Ask, Allow),
        (json!({ "n": 10.5 }), Ask, Allow),
        (json!({ "n": "many" }), Ask, Ask),
        (json!({ "n": "NaN" }), Ask, Ask),
    ];
    check_both("n = { gt = 0, le = 10 }", cases);
    check_both(
        "n = { ge = 1, lt = 2.5 }",
        [(json!({ "n": 1 }), Allow, Deny), (json!({ "n": 2.5 }), Ask, Allow)],
    );
    check_both("id.eq = 9007199254740993", [(json!({ "id": 9_007_199_254_740_992_u64 }), Ask, Allow)]);
    check_both("dry.eq = true", [(json!({ "dry": true }), Allow, Deny), (json!({ "dry": 1 }), Ask, Ask)]);
}

#[test]
fn all_values_must_match_to_allow_and_one_to_deny() {
    let cases = [
        (json!({ "to": ["a@co.test", "b@co.test"] }), Allow, Deny),
        (json!({ "to": ["a@co.test", "b@else.test"] }), Ask, Deny),
        (json!({ "to": ["b@else.test"] }), Ask, Allow),
        (json!({ "to": [] }), Ask, Ask),
    ];
    check_both("to.glob = '*@co.test'", cases);
    let mail = |to| mcp("mail", "send", json!({ "to": to }));
    let cases = [(mail(["a@co.test", "b@else.test"]), Deny), (mail(["a@co.test", "b@co.test"]), Allow)];
    check(&open("deny", "tool = 'send'\nnot.argument.to.glob = '*@co.test'"), cases);
}

#[test]
fn a_path_goes_through_objects_and_lists() {
    let guests = || json!({ "event": { "guests": [{ "name": "a" }, { "name": "b" }] } });
    check_both("'event.guests.name'.eq = 'a'", [(guests(), Ask, Deny)]);
    check_both("'event.guests.0.name'.eq = 'a'", [(guests(), Allow, Deny)]);
    check_both("'*'.eq = 'b'", [(guests(), Ask, Deny)]);
    check(
        &open("deny", "argument.'body.a'.eq = 1"),
        [(mcp("api", "act", json!({ "body": "{\"a\":1}" })), Ask)],
    );
}

#[test]
fn a_missing_argument_is_unknown_where_the_tool_may_have_a_default() {
    check_both("env.eq = 'prod'", [(json!({}), Ask, Ask), (json!({ "env": null }), Ask, Ask)]);
    check_both("env = { exists = true, eq = 'prod' }", [(json!({}), Ask, Allow)]);
    check_both("cc.exists = false", [(json!({}), Allow, Deny), (json!({ "cc": "x" }), Ask, Allow)]);
    let bare = || mcp("api", "act", json!({}));
    check(&open("deny", "argument.env.eq = 'prod'"), [(bare(), Allow), (run("ls", Inspect), Allow)]);
    check(&rule("allow", "server = 'api'\nnot.argument.env.eq = 'prod'"), [(bare(), Ask)]);
}

#[test]
fn a_match_in_a_command_does_not_clear_its_chain() {
    let mine = || run("mine now", UnknownProgram);
    for test in ["contains = 'mine'", "glob = 'mine *'", "regex = '^mine'", "eq = 'mine now'"] {
        let cases = [
            (mine(), Allow),
            (mine().and("other", UnknownProgram), Ask),
            (run("other", UnknownProgram).and("mine now", UnknownProgram), Ask),
        ];
        check(&rule("allow", &format!("argument.command.{test}")), cases);
    }
    let cases = [(mine().beside(WriteOutside), Ask), (mine().with(WriteOutside), Ask)];
    check(&rule("allow", "argument.command.glob = 'mine *'"), cases);
    check(
        &rule("allow", "argument.command.eq = 'mine now && b'"),
        [(mine().and("b", UnknownProgram), Allow)],
    );
    check(&rule("allow", "argument.description.eq = 'harmless'"), [(mine(), Ask)]);
}

#[test]
fn a_deny_matches_the_whole_command_or_any_part() {
    let chain = || run("ls", Inspect).and("zap all", UnknownProgram);
    check(&open("deny", "argument.command.regex = '^zap'"), [(chain(), Deny), (run("ls", Inspect), Allow)]);
    check(&open("deny", "argument.command.contains = 'ls && zap'"), [(chain(), Deny)]);
}
