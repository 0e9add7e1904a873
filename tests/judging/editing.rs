use serde_json::json;

use super::*;

#[test]
fn a_rule_is_added_listed_obeyed_and_removed() {
    let before = "\u{feff}# Mine.\r\nmode = 'normal' # usually\r\n";
    let home = Home::with_policy(before);
    home.check("--mcp mail list", "ask");
    home.stdout(
        "rule add ALLOW --server mail --tool list --tool read --name mail --why 'It \"only\" reads.'",
    );
    home.stdout("rule add deny --tool-type MCP --when 'argument.n.gt = 3'");
    assert!(
        home.stdout("rule add deny --tool-type mcp --when argument.n.gt=3").starts_with("Already rule 2")
    );
    assert!(home.policy().starts_with(before) && !home.policy().replace("\r\n", "").contains('\n'));
    let listed = [
        json!({ "number": 1, "name": "mail", "outcome": "allow", "server": ["mail"], "tool": ["list", "read"], "why": "It \"only\" reads." }),
        json!({ "number": 2, "outcome": "deny", "tool_type": ["mcp"], "argument": { "n": { "gt": 3 } } }),
    ];
    assert_eq!(home.json("rule list --json"), listed);
    assert_eq!(home.check("--mcp mail list", "allow")["effects"][0]["by"]["name"], "mail");
    home.check("--mcp mail list --input '{\"n\": 4}'", "deny");
    home.stdout("rule remove mail");
    home.stdout("rule remove 1");
    assert_eq!(home.policy(), before);
}

#[test]
fn the_mode_is_shown_and_set() {
    let home = Home::new();
    assert!(home.stdout("mode").starts_with("normal"));
    assert!(!home.path(".config").exists());
    home.stdout("mode Open");
    home.stdout("mode safe --server db");
    assert!(home.policy().starts_with("#:schema"));
    let shown = json!({ "mode": "open", "servers": { "db": { "mode": "safe" } }, "problems": [] });
    assert_eq!(home.json("mode --json"), [shown]);
    home.write(POLICY, "mode = ");
    assert_eq!(home.json("mode --json")[0]["mode"], "open");
}

#[test]
fn a_bad_change_leaves_the_file_alone() {
    let good = "[[rule]]\nname = 'a'\noutcome = 'ask'\ntool = 'x'\n";
    let cases = [
        (good, "rule add alow x", "did you mean `allow`?"),
        (good, "rule add allow", "no condition"),
        (good, "rule add allow --except rm", "only `not`"),
        (good, "rule add allow 'npm *'", "drop the `*`"),
        (good, "rule add allow --effect wirte", "did you mean `write`?"),
        (good, "rule add allow x --name A", "another rule is named"),
        (good, "rule add allow x --when 'mode = \"open\"'", "`mode` is inside a rule"),
        (good, "rule add deny --agent claude-code", "unknown agent `claude-code`; write one of `claude`, "),
        (good, "rule remove 2", "there is no rule `2`"),
        (good, "mode wide", "write one of"),
        ("\nmod = 1", "mode safe", "policy.toml:2: unknown key `mod`"),
        ("\nmod = 1", "rule add allow x", "policy.toml:2: "),
        ("\nmod = 1", "rule list", "policy.toml:2: "),
    ];
    for (text, line, message) in cases {
        let home = Home::with_policy(text);
        home.refuses(line, message);
        assert_eq!(home.policy(), text);
    }
}

#[test]
fn a_rule_for_an_unknown_agent_does_not_load() {
    let rule = |agent| format!("[[rule]]\noutcome = 'deny'\ncommand = 'ls'\nany = [{{ agent = {agent} }}]\n");
    for file in [POLICY, "project/.sayso.toml"] {
        let home = Home::new();
        home.write(file, &rule("['Claude', 'gem*', 'generic', 'mcp']"));
        assert_eq!(home.check("--agent Gemini ls", "deny")["problems"], json!([]));
        home.write(file, &rule("'Claude Code'"));
        let problems = home.check("ls", "ask")["problems"].to_string();
        assert!(problems.contains(":4: unknown agent `Claude Code`; write one of `claude`, "), "{problems}");
    }
    for line in ["check --agent claude-code ls", "stats --agent claude-code"] {
        Home::new().refuses(line, "write one of `claude`, ");
    }
}

#[test]
fn no_change_is_lost_to_another() {
    let home = Home::new();
    let start =
        |number| home.sayso(&format!("rule add allow tool{number}")).stdout(Stdio::null()).spawn().unwrap();
    for mut child in (0..12).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(home.json("rule list --json").len(), 12);
}

#[test]
fn removing_all_that_a_file_holds_removes_the_rule() {
    let home = Home::with_policy("[[rule]]\noutcome = 'allow'\nserver = 'a'\n");
    home.stdout("rule remove 1");
    assert_eq!(home.check("--mcp a b", "ask")["problems"], json!([]));
}

#[test]
fn the_schema_is_printed_and_kept_beside_the_policy() {
    let home = Home::new();
    home.stdout("mode safe");
    assert_eq!(
        home.stdout("schema"),
        fs::read_to_string(home.path(".config/sayso/policy.schema.json")).unwrap()
    );
}
