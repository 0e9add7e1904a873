//! `sayso import`, judged by what the policy then answers.

use crate::support::{Home, POLICY};

const CLAUDE: &str = r#"{"permissions": {
    "allow": ["Bash(terraform fmt:*)", "Bash(frob run *)", "Bash(frob exact)", "Bash(frob * --check)", "Bash(twiddle*)",
              "WebFetch(domain:docs.rs)", "mcp__notes", "mcp__mail__draft", "Edit(~/notes/**)", "Bash(git push *)",
              "Bash", "Bash(* --version)", "Bash(frob a && frob b)", "Edit(/src/**)", "Edit(~/*.md)", "mcp__*",
              "WebFetch(domain:docs.*)", "Bash(A=1 frob *)", 5],
    "ask": ["Bash(cargo test *)"],
    "deny": ["Bash(frob run danger:*)", "Bash(git * --amend)", "Read(notes.txt)", "Read(//srv/private/**)",
             "WebFetch(domain:*.example.com)", "Agent(Explore)"]
}}"#;
const CODEX: &str = r#"# prefix_rule(pattern = ["commented"])
prefix_rule(pattern = ["frob", ["up", "down"]])  # allowed, as no decision is given
prefix_rule(
    pattern = ['cargo', "test"],
    decision = "prompt",
    justification = "It is slow (really) # so",
    match = ["cargo test", ["cargo", "test", "-q"]],
)
prefix_rule(["git", "log"], decision="forbidden")
"""
prefix_rule(pattern = ["quoted"])
"""
if False:
    prefix_rule(pattern = ["unreached"])
prefix_rule(pattern = ["frob"] + REST)
prefix_rule(pattern = ["bash", "-lc", "a; b"])
prefix_rule(pattern = ["frob"], decision = "maybe")
"#;
const GEMINI: &str = r#"
[[rule]]
commandPrefix = ["frob up", "frob down"]
decision = "allow"
priority = 10

[[rule]]
toolName = "run_shell_command"
commandPrefix = "git log"
decision = "deny"
priority = 10

[[rule]]
mcpName = "notes"
toolName = "add"
decision = "allow"

[[rule]]
commandPrefix = "frob"
decision = "deny"
priority = 5

[[rule]]
commandPrefix = "twiddle"
decision = "allow"
modes = ["yolo"]

[[rule]]
commandPrefix = "tweak"
argsPattern = "safe"
decision = "allow"

[[rule]]
toolName = "*"
decision = "allow"
"#;

/// `calls` are pairs of the flags of `sayso check` and the outcome.
#[track_caller]
fn check(agent: &str, file: &str, text: &str, skipped: usize, calls: &[(&str, &str)]) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let home = Home::new();
        home.write(file, &text);
        home.stdout("import --dry-run");
        home.refuses("import", "pass --yes");
        assert!(!home.path(POLICY).exists());

        let mut listed = home.json("import --yes --json");
        listed.retain(|rule| rule["status"] == "skipped" && rule["why"].is_string());
        assert_eq!(listed.len(), skipped, "{listed:#?}");
        for (call, outcome) in calls {
            assert_eq!(
                home.json(&format!("check --json --agent {agent} {call}"))[0]["outcome"],
                *outcome,
                "{call}"
            );
        }
        assert_eq!(home.json(&format!("check --json --agent generic {}", calls[0].0))[0]["outcome"], "ask");

        let policy = home.read(POLICY);
        assert!(home.stdout("import --yes").contains("no rule to import"));
        assert_eq!((home.read(POLICY), home.read(file)), (policy, text));
    }
}

#[test]
fn claudes_rules_mean_no_more_than_they_did() {
    let calls = [
        ("-- 'frob run a'", "allow"),
        ("-- 'frob runner'", "ask"),
        ("-- 'frob run a && frob other'", "ask"),
        ("-- 'frob exact'", "allow"),
        ("-- 'frob exact more'", "ask"),
        ("-- 'frob a b --check'", "allow"),
        ("-- 'frob a --check b'", "ask"),
        ("-- 'frob a; frob --check'", "ask"),
        ("-- 'twiddle a'", "allow"),
        ("-- 'git push --force'", "ask"),
        ("-- 'unknown --version a'", "ask"),
        ("-- 'cargo test'", "ask"),
        ("-- 'frob run danger'", "deny"),
        ("-- 'git commit --amend'", "deny"),
        ("-- 'git status'", "allow"),
        ("--fetch https://docs.rs/a --tool WebFetch", "allow"),
        ("--fetch https://docs.rs.example.org/ --tool WebFetch", "ask"),
        ("--fetch https://docs.rs@example.org/ --tool WebFetch", "ask"),
        ("--fetch https://me@A.example.com.:8/ --tool WebFetch", "deny"),
        ("--mcp notes add", "allow"),
        ("--mcp notes2 add", "ask"),
        ("--mcp mail draft", "allow"),
        ("--mcp mail send", "ask"),
        ("--read deep/notes.txt", "deny"),
        ("-- 'cat notes.txt'", "deny"),
        ("--read my-notes.txt", "allow"),
        ("--read /srv/private/a", "deny"),
    ];
    check("claude", ".claude/settings.json", CLAUDE, 10, &calls);
}

#[test]
fn codexs_plain_rules_are_imported_and_its_programs_are_not() {
    let calls = [
        ("-- 'frob down a'", "allow"),
        ("-- 'frob sideways'", "ask"),
        ("-- 'cargo test'", "ask"),
        ("-- 'git log'", "deny"),
        ("-- commented", "ask"),
        ("-- quoted", "ask"),
        ("-- unreached", "ask"),
    ];
    check("codex", ".codex/rules/default.rules", CODEX, 6, &calls);
}

#[test]
fn geminis_rules_are_imported_where_priority_and_mode_allow() {
    let calls = [
        ("-- 'frob up'", "allow"),
        ("-- 'frob sideways'", "ask"),
        ("-- 'git log'", "deny"),
        ("-- twiddle", "ask"),
        ("-- tweak", "ask"),
        ("--mcp notes add", "allow"),
        ("--mcp other add", "ask"),
    ];
    check("gemini", ".gemini/policies/mine.toml", GEMINI, 4, &calls);
    let lists = r#"{"tools": {"allowed": ["run_shell_command(frob)", "run_shell_command"], "exclude": ["web_fetch"]}}"#;
    let calls =
        [("-- frob", "allow"), ("-- tweak", "ask"), ("--fetch https://example.org --tool web_fetch", "deny")];
    check("gemini", ".gemini/settings.json", lists, 1, &calls);
}

#[test]
fn saysos_own_file_and_a_broken_one_give_no_rule() {
    let home = Home::new();
    home.stdout("install gemini --yes");
    home.write(".claude/settings.json", "{\"permissions\":");
    let listed = home.json("import --yes --json");
    assert_eq!(listed.len(), 1);
    assert!(listed[0]["why"].as_str().unwrap().contains("not valid JSON"));
}
