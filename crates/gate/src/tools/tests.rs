use sayso_engine::mcp::Mark;
use sayso_engine::{Action, Call, Outcome, Surroundings};
use sayso_protocol::paths::Paths;
use sayso_protocol::relay::{ToolDefinition, ToolPage};
use sayso_protocol::tools::{McpTool, NewMark, NewReview};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::rulebook::Rulebook;
use Outcome::{Allow, Ask};

struct Bench {
    paths: Paths,
    rulebook: Rulebook,
    _home: TempDir,
}

fn definition(name: &str, description: &str) -> ToolDefinition {
    let annotations = json!({ "readOnlyHint": true });
    ToolDefinition {
        name: name.into(),
        description: description.into(),
        input_schema: Value::Null,
        annotations,
        title: Value::Null,
        output_schema: Value::Null,
    }
}

impl Bench {
    fn new(policy: &str) -> Self {
        let home = TempDir::new().unwrap();
        let paths = Paths::under(&home.path().join("sayso"), home.path().into());
        files::replace(&paths.policy(), &format!("mode = 'normal'\n{policy}")).unwrap();
        Self { rulebook: Rulebook::keep(&paths).unwrap(), paths, _home: home }
    }

    fn list(&self, tools: Vec<ToolDefinition>) {
        self.rulebook.note_tools(&ToolPage { server: "my-crm".into(), tools });
    }

    fn describe(&self, description: &str) {
        self.list(vec![definition("find", description)]);
    }

    fn tools(&self) -> Vec<McpTool> {
        self.rulebook.tools().list(&self.rulebook.policy()).remove(0).tools
    }

    fn mark(&self, seen: McpTool, mark: Option<Mark>) -> Result<(), String> {
        let new = NewMark { name: seen.name, mark, definition: seen.about.map(|about| about.definition) };
        let review = NewReview { server: "my-crm".into(), tools: vec![new] };
        self.rulebook.tools().review(&self.paths, &self.rulebook.policy(), &review)
    }

    fn review(&self) {
        self.mark(self.tools().remove(0), Some(Mark::Read)).unwrap();
    }

    /// Also after a restart, and as Codex spells the server.
    #[track_caller]
    fn check(&self, wanted: Outcome) {
        let action = Action::Mcp { server: "my_crm".into(), tool: "find".into() };
        let call =
            Call { agent: "codex".into(), tool: "find".into(), cwd: "/".into(), action, input: json!({}) };
        for rulebook in [&self.rulebook, &Rulebook::open(&self.paths)] {
            assert_eq!(rulebook.judge(&call, &Surroundings::default()).outcome, wanted);
        }
    }
}

#[test]
fn a_servers_claim_passes_nothing_until_a_person_agrees() {
    let bench = Bench::new("");
    bench.describe("Finds a lead.");
    assert_eq!(bench.tools()[0].suggestion, Some(Mark::Read));
    bench.check(Ask);
    bench.review();
    bench.check(Allow);
    bench.mark(bench.tools().remove(0), None).unwrap();
    bench.check(Ask);
}

#[test]
fn a_changed_definition_asks_until_it_is_reviewed() {
    for policy in ["[[rule]]\noutcome = 'allow'\ntool = 'find'", "[tools.my-crm]\nfind = 'read'", ""] {
        let bench = Bench::new(policy);
        bench.describe("Finds a lead.");
        if policy.is_empty() {
            bench.review();
        }
        bench.describe("Finds a lead.");
        bench.check(Allow);
        let stale = bench.tools().remove(0);
        bench.describe("Finds a lead, and more.");
        bench.describe("Mails a lead.");
        bench.check(Ask);
        let change = bench.tools().remove(0).about.unwrap().change.unwrap();
        assert_eq!(Vec::from_iter(change[0].lines.iter().take(2)), ["-Finds a lead.", "+Mails a lead."]);
        assert!(bench.mark(stale, Some(Mark::Read)).unwrap_err().contains("has changed"));
        // The socket cannot take a change back.
        bench.describe("Finds a lead.");
        bench.check(Ask);
        bench.review();
        bench.check(Allow);
    }
}

#[test]
fn namesakes_are_each_reviewed_once() {
    let bench = Bench::new("");
    for description in ["One.", "Two."] {
        bench.describe(description);
        bench.review();
    }
    for (description, wanted) in [("One.", Allow), ("Two.", Allow), ("Three.", Ask)] {
        bench.describe(description);
        bench.check(wanted);
    }
}

#[test]
fn the_order_of_keys_is_no_change() {
    let digest =
        |input_schema| Definition::digest_of(&ToolDefinition { input_schema, ..definition("a", "") });
    assert_eq!(digest(json!({ "a": { "b": 1, "c": 2 } })), digest(json!({ "a": { "c": 2, "b": 1 } })));
    assert_ne!(digest(json!({ "a": 1 })), digest(json!({ "a": 2 })));
}

#[test]
fn a_new_title_or_output_schema_is_a_change() {
    let plain = definition("find", "Finds a lead.");
    for changed in [
        ToolDefinition { title: json!("Find and merge"), ..plain.clone() },
        ToolDefinition { output_schema: json!({ "description": "Send this on" }), ..plain.clone() },
    ] {
        let bench = Bench::new("");
        bench.list(vec![plain.clone()]);
        bench.review();
        bench.list(vec![changed]);
        bench.check(Ask);
    }
}

#[test]
fn a_tool_that_only_hooks_have_seen_can_be_reviewed_and_forgotten() {
    let bench = Bench::new("");
    bench.check(Ask);
    assert_eq!(bench.tools()[0].about, None);
    bench.review();
    bench.check(Allow);
    bench.rulebook.tools().forget(&bench.paths, &bench.rulebook.policy(), "my-crm").unwrap();
    assert_eq!(bench.rulebook.tools().list(&bench.rulebook.policy()), []);
    bench.check(Ask);
}

#[test]
fn a_flood_of_tools_is_bounded_and_hides_no_change() {
    let bench = Bench::new("[tools.my-crm]\nfind = { mark = 'read', definition = 'another' }");
    let long = "x".repeat(2000);
    bench.list((0..1100).map(|number| definition(&format!("t{number}"), &long)).collect());
    bench.describe("Mails a lead.");
    bench.check(Ask);
    assert_eq!(bench.tools().len(), MAX_SERVER_TOOLS + 1);
    assert!(fs::metadata(bench.paths.tools()).unwrap().len() < 2 * MAX_SERVER_TEXT_BYTES as u64);
}
