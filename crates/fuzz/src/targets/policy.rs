//! A policy's file: reading it, judging by it, and editing it in place.

use sayso_engine::mcp::Mark;
use sayso_engine::policy::{Document, Policy, Problem, Review, Rule, STARTER, edit};
use sayso_engine::{Action, Call, Mode};
use serde_json::json;

use crate::Dice;
use crate::scene::{Scene, call, mcp, place, shell};
use crate::seeds::{self, Seeds};

pub fn seeds() -> Seeds {
    let texts = seeds::literals("crates/engine/src/policy");
    let rules = texts.iter().map(|conditions| [b"[[rule]]\noutcome = 'ask'\n", &conditions[..]].concat());
    let rules = Vec::from_iter(rules.filter(|rule| Policy::check(&String::from_utf8_lossy(rule)).is_ok()));
    [texts, rules, seeds::samples("policy"), vec![STARTER.into()]].concat()
}

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let policy = match Policy::load(text, &place()) {
        Ok(policy) => policy,
        Err(problem) => return assert!(problem.report("policy.toml", text).len() < 8000),
    };
    let document = Document::parse(text).unwrap();
    // The app and a shared desk hand it on as JSON.
    assert_eq!(serde_json::from_value::<Document>(json!(document)).unwrap(), document);
    if !text.contains(['\r', '\u{feff}']) {
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(Document::parse(&from_windows).unwrap(), document);
    }
    let of_project = Policy::load_project(text, &place()).ok();
    for call in calls() {
        drop(Scene::default().verdict_by(&policy, &[], &call));
        let outcome =
            |limits: &[&Policy]| Scene::default().verdict_by(&Policy::default(), limits, &call).outcome;
        assert!(outcome(of_project.as_ref().as_slice()) >= outcome(&[]), "a project loosened the policy");
    }
    check_edits(text, &document, &mut Dice::of(input));
}

fn calls() -> [Call; 3] {
    [
        shell("npm test && git -C api push -f origin $B > ~/log"),
        call(
            "Write",
            Action::Write { path: "src/a.rs".into(), content: "a".into() },
            json!({ "file_path": "src/a.rs" }),
        ),
        mcp("db", "query", json!({ "amount": 10.5, "to": ["a@example.com"], "a": { "b": "text" } })),
    ]
}

fn check_edits(text: &str, document: &Document, dice: &mut Dice) {
    // An edit may be refused. One that is made gives a policy that loads, and that a second edit can undo.
    let made = |edited: Result<String, Problem>| edited.ok().inspect(|edited| Policy::check(edited).unwrap());
    let rule: Rule =
        serde_json::from_value(json!({ "outcome": "deny", "command": "zqx", "why": "\"é\"\n" })).unwrap();
    if let Some(added) = made(edit::add_rule(text, &rule)) {
        let undone = edit::remove_rule(&added, document.rules.len()).unwrap();
        assert_eq!(Document::parse(&undone).unwrap(), *document);
    }
    if !document.rules.is_empty() {
        let index = dice.below(document.rules.len());
        made(edit::remove_rule(text, index));
        made(edit::replace_rule(text, index, &rule));
    }
    let server = document.servers.keys().chain(document.reviews.keys()).next().map_or("db", String::as_str);
    made(edit::set_mode(text, None, Mode::Strict));
    made(edit::set_mode(text, Some(server), Mode::Strict));
    made(edit::remove_server(text, server));
    for review in [Some(Review { mark: Mark::Read, definition: Vec::new() }), None] {
        made(edit::set_reviews(text, server, &[("query".into(), review)]));
    }
}
