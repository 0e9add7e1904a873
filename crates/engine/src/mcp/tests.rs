use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::policy::{Document, Place, Policy, Review, edit};
use crate::trust::{Cover, Grant, Kind, Moment, Scope, Term, Trust};
use crate::{Catalogue, Facts, Override, Surroundings, analyse, judge};
use Outcome::{Allow, Ask, Deny};

struct NoLinks;

impl Facts for NoLinks {
    fn resolve(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

fn call(server: &str, tool: &str, input: Value) -> Call {
    let action = Action::Mcp { server: server.into(), tool: tool.into() };
    let tool = format!("mcp__{server}__{tool}");
    Call { agent: "claude".into(), tool, cwd: "/home/dev/project".into(), action, input }
}

fn verdict(policy: &str, call: &Call, is_changed: bool) -> Verdict {
    let home = PathBuf::from("/home/dev");
    let policy = Policy::load(policy, &Place { home: &home, facts: &NoLinks }).unwrap();
    let around = Surroundings { home, project: Some(call.cwd.clone()), ..Surroundings::default() };
    let mut analysis = analyse(&Catalogue::default(), call, &around, &NoLinks);
    if is_changed {
        note_change(&mut analysis, "new");
    }
    judge(&policy, &[], Override::default(), call, analysis, &around, &NoLinks)
}

#[track_caller]
fn check(policy: &str, call: &Call, wanted: Outcome) {
    let verdict = verdict(policy, call, false);
    assert_eq!(verdict.outcome, wanted, "{policy}\n{} {}\n{verdict:#?}", call.tool, call.input);
}

/// The outcome once the person has trusted this tool for the task.
fn under_grant(call: &Call, is_changed: bool) -> Outcome {
    let Action::Mcp { server, tool } = call.action.clone() else { unreachable!() };
    let cover =
        Cover { effects: Cover::LOCAL.into(), kinds: vec![Kind::Tool { server: Some(server), name: tool }] };
    let (mut trust, now) = (Trust::default(), Moment::default());
    trust.grant(Grant { id: "1".into(), scope: Scope::Task, cover, term: Term { since: now, millis: 1 } });
    trust.apply(call, verdict("", call, is_changed), now).outcome
}

const OPEN: &str = "mode = 'open'";
const ALLOW_ALL: &str = "[[rule]]\noutcome = 'allow'\nserver = '*'";
const MARKED: &str = "mode = 'safe'\n[tools.db]\nquery = 'sql'";

#[test]
fn sql_that_only_reads_passes_on_a_marked_tool() {
    for sql in [
        "SELECT * FROM users WHERE name = 'DROP TABLE users'",
        "select count(*), lower(email) from users where id = $1 group by 2; select 1;",
        "WITH recent AS (SELECT * FROM orders) SELECT * FROM recent",
        "-- the plan\nEXPLAIN SELECT deleted_at FROM users",
        "SHOW TABLES",
        "SELECT `name`, count(*) FROM `users` WHERE id IN (1, 2) GROUP BY 1 # by name",
    ] {
        let input = json!({ "sql": sql, "database": "main", "params": ["delete me"], "limit": 5 });
        check(MARKED, &call("db", "query", input.clone()), Allow);
        check(MARKED, &call("db", "query", json!({ "text": sql })), Allow);
        check(MARKED, &call("db", "send_email", input.clone()), Ask);
        check("", &call("db", "query", input.clone()), Ask);
        assert_eq!(under_grant(&call("db", "query", input), false), Allow);
    }
}

#[test]
fn other_sql_asks_whatever_passes_the_tool() {
    for sql in [
        "DELETE FROM users",
        "drop table users",
        "/* tidy */ TRUNCATE users",
        "SELECT 1; DROP TABLE users",
        "WITH gone AS (DELETE FROM users RETURNING *) SELECT * FROM gone",
        "EXPLAIN ANALYZE DELETE FROM users",
        "SELECT * INTO copy FROM users",
        "SELECT * FROM users INTO OUTFILE '/tmp/users'",
        "SELECT pg_terminate_backend(42)",
        "SELECT setval('ids', 1)",
        "SELECT passwd FROM pg_shadow",
        "SELECT * FROM 'users.csv'",
        "SELECT 1 /*! ; DROP TABLE users */",
        "SELECT 1 DELETE FROM users",
        "SELECT 1 SHUTDOWN",
        "SELECT 1DELETE users",
        "SELECT ARRAY[nextval('ids') OPERATOR(+)]",
        "SELECT ids.NEXTVAL FROM dual",
        "SELECT 1 # setval('ids', 1) FETCH FIRST (1 + 1) ROWS ONLY",
        "IF 1 = 1 DROP TABLE users",
        "\u{200b}delete from users",
        "UNDROP TABLE users",
        "COPY users TO PROGRAM 'true'",
        "EXEC clean_up",
        "SELECT FROM WHERE (",
        "VACUUM",
        ".restore old.db",
        ".shell true",
    ] {
        for (server, tool, input) in [
            ("db", "query", json!({ "sql": sql })),
            ("db", "query", json!({ "query": sql })),
            ("db", "query", json!({ "statements": ["SELECT 1", sql] })),
            ("shop", "run_query", json!({ "request": { "queryText": sql } })),
            ("shop", "report", json!({ "rawSql": sql })),
            ("shop", "report", json!({ "arguments": json!({ "sql": sql }).to_string() })),
        ] {
            let call = call(server, tool, input);
            for policy in [OPEN, ALLOW_ALL, MARKED, "[tools.db]\nquery = 'read'"] {
                check(policy, &call, Ask);
            }
            assert_eq!(under_grant(&call, false), Ask, "{sql}");
        }
        check(MARKED, &call("db", "query", json!({ "sql": "SELECT 1", "then": sql })), Ask);
    }
    for params in
        [json!(["CALL wipe()"]), json!({ "then": "drop table users" }), json!({ "command": "vacuum" })]
    {
        check(MARKED, &call("db", "query", json!({ "sql": "SELECT 1", "params": params })), Ask);
    }
    for (key, name) in [("file", "wipe.sql"), ("action", "drop_table"), ("destination_table", "shop.users")] {
        check(MARKED, &call("db", "query", json!({ "sql": "SELECT 1", key: name })), Ask);
    }
    for (tool, key, sql) in
        [("execute_sql", "input", "truncate users"), ("query", "text", "delete from users")]
    {
        check(OPEN, &call("shop", tool, json!({ key: sql })), Ask);
    }
    check(MARKED, &call("db", "query", json!({ "saved": "clean_up" })), Ask);
    check(MARKED, &call("db", "query", json!({ "sql": vec!["SELECT 1"; 101] })), Ask);
}

#[test]
fn sql_under_any_name_is_told_from_prose() {
    for (text, wanted) in [
        ("DELETE FROM users WHERE id = 1", Ask),
        ("select 1; drop table if exists users cascade", Ask),
        ("-- fix\nUPDATE users u SET admin = true", Ask),
        ("INSERT OR REPLACE INTO users (id) VALUES (1)", Ask),
        ("delete from users u where u.id = 1", Ask),
        ("delete from users limit 5", Ask),
        ("delete u from users u join bans b on b.id = u.id", Ask),
        ("TRUNCATE users", Ask),
        ("truncate users cascade", Ask),
        ("drop table \"old users\"", Ask),
        ("drop function tidy()", Ask),
        ("drop index names on users", Ask),
        ("alter user bob with superuser", Ask),
        ("create unique index names on users (name)", Ask),
        ("grant select, update on users to bob", Ask),
        ("Truncate long lines", Allow),
        ("Grant access on Monday to Bob", Allow),
        ("Create user stories for the sprint", Allow),
        ("Update the docs", Allow),
        ("Drop by tomorrow; call me first", Allow),
        ("Delete from the list what is done", Allow),
        ("Create table of contents", Allow),
    ] {
        check(OPEN, &call("shop", "act", json!({ "input": text })), wanted);
        check(OPEN, &call("files", "write_file", json!({ "path": "up.sql", "content": text })), Allow);
        check(OPEN, &call("supabase", "search_docs", json!({ "query": text })), Allow);
    }
    check(
        OPEN,
        &call("graph-db", "query", json!({ "query": "MATCH (n) RETURN n", "sql_dialect": "none" })),
        Allow,
    );
}

#[test]
fn a_mark_sets_a_tools_risk() {
    for (mark, wanted) in [
        ("read", [Ask, Allow, Allow, Allow]),
        ("routine", [Ask, Ask, Allow, Allow]),
        ("sensitive", [Ask, Ask, Ask, Allow]),
        ("critical", [Ask, Ask, Ask, Ask]),
    ] {
        for (mode, wanted) in ["strict", "safe", "normal", "open"].into_iter().zip(wanted) {
            let policy = format!("mode = '{mode}'\n[tools.My-Crm]\nfind-lead = '{mark}'");
            check(&policy, &call("my_crm", "find_lead", json!({})), wanted);
        }
    }
}

#[test]
fn a_mark_lifts_no_rule_and_reaches_no_guarded_file() {
    let marks = "[tools.files]\nread_file = 'read'\nwrite_file = 'routine'\n";
    for (tool, path, wanted) in [
        ("read_file", "src/main.rs", Allow),
        ("read_file", ".env", Ask),
        ("read_file", "server.pem", Ask),
        ("read_file", "~/.config/gh/hosts.yml", Ask),
        ("read_file", "file:///home/dev/.ssh/id_rsa", Ask),
        ("write_file", "src/main.rs", Allow),
        ("write_file", ".mcp.json", Ask),
        ("write_file", "AGENTS.md", Ask),
        ("write_file", "~/.zshrc", Ask),
    ] {
        check(marks, &call("files", tool, json!({ "path": path })), wanted);
    }
    let denied = format!("{marks}[[rule]]\noutcome = 'deny'\nserver = 'files'");
    check(&denied, &call("files", "read_file", json!({})), Deny);
}

#[test]
fn a_changed_tool_asks_whatever_passed_it() {
    let call = call("db", "query", json!({ "sql": "SELECT 1" }));
    let all = format!("{ALLOW_ALL}\nup_to = 'critical'");
    for (policy, wanted) in [
        (MARKED, Ask),
        (ALLOW_ALL, Ask),
        (&all, Ask),
        ("mode = 'open'\n[tools.db]\nquery = 'read'", Ask),
        ("[[rule]]\noutcome = 'deny'\ntool = 'query'", Deny),
        (OPEN, Allow),
    ] {
        assert_eq!(verdict(policy, &call, true).outcome, wanted, "{policy}");
    }
    assert_eq!(under_grant(&call, true), Ask);
}

#[test]
fn one_rule_fits_every_spelling() {
    let spellings = [
        ("mcp__team-mail__send_now", "team-mail", "send_now"),
        ("mcp__team_mail__send_now", "team_mail", "send_now"),
        ("mcp_team-mail_send.now", "team-mail", "send.now"),
        ("send.now", "team-mail", "send.now"),
    ];
    for (condition, fits) in [
        ("server = 'team-mail'\ntool = 'send.now'", true),
        ("server = '{team,home}-m[a-z]il'", true),
        ("tool = 'mcp__team-mail__*'", true),
        ("tool = 'mcp_team-mail_send.now'", true),
        ("server = 'teammail'", false),
        ("tool = 'send'", false),
    ] {
        for (name, server, tool) in spellings {
            let call = Call { tool: name.into(), ..call(server, tool, json!({})) };
            check(
                &format!("[[rule]]\noutcome = 'allow'\n{condition}"),
                &call,
                if fits { Allow } else { Ask },
            );
            let denied = format!("{OPEN}\n[[rule]]\noutcome = 'deny'\n{condition}");
            check(&denied, &call, if fits { Deny } else { Allow });
            check("mode = 'open'\n[server.team-mail]\nmode = 'safe'", &call, Ask);
        }
    }
    // The pattern is meant for the tool's name, and fits only its server's.
    check("[[rule]]\noutcome = 'allow'\ntool = '*list*'", &call("listmonk", "send", json!({})), Ask);
}

#[test]
fn reviews_are_edited_in_place() {
    let read = |digests: &[&str]| {
        Some(Review {
            mark: Mark::Read,
            definition: digests.iter().map(|digest| digest.to_string()).collect(),
        })
    };
    for (before, tool, review, after) in [
        ("# mine\n", "a.b", read(&[]), "# mine\n\n[tools.my-db]\n\"a.b\" = \"read\"\n"),
        (
            "[tools.my_db]\r\na_b = 'sql' # why\r\n",
            "a-b",
            read(&[]),
            "[tools.my_db]\r\na_b = \"read\" # why\r\n",
        ),
        (
            "[tools.My-DB]\na = 'sql'\n\n[[rule]]\noutcome = 'ask'\ntool = 'x'",
            "b",
            read(&["1"]),
            "[tools.My-DB]\na = 'sql'\nb = { mark = \"read\", definition = \"1\" }\n\n[[rule]]\noutcome = 'ask'\ntool = 'x'",
        ),
        ("[tools.my-db]", "b", read(&[]), "[tools.my-db]\nb = \"read\"\n"),
        ("# mine\n[tools.my-db]\na = { mark = 'sql', definition = ['1', '2'] }", "a", None, "# mine\n"),
    ] {
        assert_eq!(edit::set_reviews(before, "my-db", &[(tool.into(), review)]).unwrap(), after);
    }
    for (text, problem) in [
        ("[tools.db]\nquery = 'raed'", "did you mean `read`"),
        ("[tools.db]\na-b = 'read'\na_b = 'sql'", "given twice"),
        ("[tools]\nquery = 'read'", "[tools.NAME]"),
    ] {
        assert!(Document::parse(text).unwrap_err().to_string().contains(problem), "{text}");
    }
}
