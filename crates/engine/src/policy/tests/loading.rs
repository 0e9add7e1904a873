use super::*;
use crate::policy::{Document, read, schema};

#[test]
fn an_error_names_the_line_and_the_mend() {
    let allow = |conditions| rule("allow", conditions);
    let cases = [
        ("\nmod = 'safe'".to_owned(), "2: unknown key `mod`; did you mean `mode`?"),
        ("mode = 'yolo'".into(), "1: unknown mode `yolo`; write one of `strict`, `safe`, `normal`, `open`"),
        ("mode = safe".into(), "1: string values must be quoted"),
        ("mode = 'safe'\nMode = 'open'".into(), "`mode` is given twice"),
        ("[[rules]]".into(), "1: unknown key `rules`; did you mean `rule`?"),
        ("[rule]\noutcome = 'ask'".into(), "1: begin each rule with `[[rule]]`"),
        ("[server]\ndb = 'safe'".into(), "2: write a table"),
        ("[[rule]]\ncommand = 'x'".into(), "1: this rule has no outcome"),
        (rule("alow", ""), "2: unknown outcome `alow`; did you mean `allow`?"),
        (allow("comand = 'x'"), "3: unknown key `comand`; did you mean `command`?"),
        (allow("command = 'x'\nmode = 'safe'"), "4: `mode` is inside a rule"),
        (allow("command = 3"), "3: write text in quotes in place of this integer"),
        (allow("effect = 'instal'"), "3: unknown effect `instal`; did you mean `install`?"),
        (allow(""), "1: this rule has no condition"),
        (allow("tool = 'x'\nall = []"), "4: `all` is empty"),
        (allow("tool = 'x'\ncommand = []"), "4: `command` is empty"),
        (allow("any = [{ tool = 'x' }, {}]"), "3: there is nothing in this"),
        (allow("tool = 'x'\n[rule.not]"), "4: there is nothing in this"),
        ("[server]".into(), "1: there is nothing in this"),
        (allow("not.command = 'rm'"), "1: with only `not`"),
        (allow("any = [{ tool = 'x' }, { not.tool = 'y' }]"), "1: with only `not`"),
        (allow("command = ' '"), "this command is empty"),
        (allow("command = 'npm test *'"), "3: `npm test *` is whole words"),
        (allow("command = 'a && b'"), "3: `a && b` is more than one command"),
        (allow("command = 'CI=1 make'"), "3: `CI=1 make` sets a variable"),
        (allow("directory = '~/a/**'"), "3: `~/a/**` is a path, not a pattern"),
        (allow("directory = '$HOME/a'"), "3: `$HOME/a` is not expanded"),
        (allow("directory = '../a'"), "3: `../a` may leave the project"),
        (allow("project = 'api'"), "3: `api` is not a project's path"),
        (allow("tool = '[a'"), "3: `[a` is not a glob"),
        (allow("argument.a = 'x'"), "3: test an argument as in"),
        (allow("argument.a.b.eq = 'x'"), "quote a path with dots"),
        (allow("argument.a.contains = ''"), "every text contains"),
        (allow("argument.a.regex = '('"), "3: `(` is not a regular expression: unclosed group"),
        (allow("argument.a.regex = '(a{999}){999}'"), "3: `(a{999}){999}` is too large"),
        (allow("argument.a.gt = nan"), "3: write a finite number"),
        (rule("deny", "tool = 'x'\nup_to = 'critical'"), "`up_to` is for allow rules"),
        (allow("name = 'a'\ntool = 'x'").repeat(2), "5: another rule is named `a`"),
    ];
    for (text, wanted) in cases {
        let report = Policy::load(&text, &place()).expect_err(&text).report("policy.toml", &text);
        assert!(report.contains(wanted), "{text}\n{report}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = "mode = 'safe'\n[[rule]]\noutcome = 'allow'\ntool_type = 'web-search'\nup_to = 'critical'\n";
    let variants = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " # note\n\n\t"),
        clean.to_uppercase(),
        clean.replace('_', "-"),
    ];
    for variant in variants {
        assert_eq!(Document::parse(&variant), Document::parse(clean), "{variant}");
    }
    for nothing in ["\u{feff}# note\n", "\n\n# note"] {
        assert_eq!(Document::parse(nothing), Ok(Document::default()));
    }
}

#[test]
fn hostile_files_are_refused() {
    let deny = |conditions: String| rule("deny", &conditions);
    let texts = [
        deny(format!("{}tool = 'x'", "not.".repeat(10_000))),
        deny(format!("not = {}{{ tool = 'x' }}{}", "{ not = ".repeat(5_000), " }".repeat(5_000))),
        deny(format!(
            "not = {}{{ tool = 'x' }}{}",
            format!("{{ {}not = ", "not.".repeat(70)).repeat(70),
            " }".repeat(70)
        )),
        deny(format!("tool = '{}a{}'", "{".repeat(900), "}".repeat(900))),
        deny("argument.a.regex = 'a+'".into()).repeat(101),
    ];
    for text in texts {
        assert!(Policy::load_project(&text, &place()).is_err(), "{text}");
    }
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema: Value = serde_json::from_str(&schema()).unwrap();
    let definitions = &schema["definitions"];
    let tables: [(&Value, &[&str]); 4] = [
        (&schema, &read::DOCUMENT_KEYS),
        (&definitions["Rule"], &read::RULE_KEYS),
        (&definitions["Conditions"], read::CONDITION_KEYS),
        (&definitions["Comparison"], &read::COMPARISON_KEYS),
    ];
    for (table, keys) in tables {
        let properties = table["properties"].as_object().unwrap();
        assert!(
            properties.len() == keys.len() && keys.iter().all(|key| properties.contains_key(*key)),
            "{table}"
        );
        assert_eq!(table["additionalProperties"], false);
    }
    assert_eq!(definitions["Rule"]["required"], json!(["outcome"]));
}
