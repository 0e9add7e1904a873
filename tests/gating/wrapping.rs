//! `sayso mcp wrap` and `sayso mcp unwrap`. No server in these files is started.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use sayso_agents::install::hook_table;
use serde_json::{Value, json};

use crate::daemon::DATA;
use crate::support::Home;

const CURSOR: &str = ".cursor/mcp.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";

const JSON: &str = r#"// mine
{
  "theme": "dark",
  "mcpServers": {
    // the database
    "db": {
      "command": "npx", // pinned below
      "args": [
        "-y", // quietly
        "db-server@1",
        "${DATABASE}"
      ],
      "env": { "PASSWORD": "hunter2" },
      "timeout": 30000
    },
    "bare": { "command": "server" },
    "mail": {
      "type": "http",
      // staging
      "url": "https://mail.example.com/mcp?key=hunter2",
      "headers": {
        "Authorization": "Bearer hunter2", // rotate it
        "X-Team": "${env:TEAM}"
      }
    }
  }
}
"#;

const TOML: &str = r#"# mine
model = "o5"

[mcp_servers]
bare = { command = "server" }

# the database
[mcp_servers.db]
command = "npx" # pinned below
args = [
  "-y", # quietly
  "db-server@1",
]
tool_timeout_sec = 30.5

[mcp_servers.db.env]
PASSWORD = "hunter2"

[mcp_servers.mail]
# staging
url = "https://mail.example.com/mcp?key=hunter2"
bearer_token_env_var = "MAIL_TOKEN" # rotate it
http_headers = { X-Key = "hunter2" }
env_http_headers = { X-Team = "TEAM" }
"#;

const COMMENTS: [&str; 6] = ["mine", "the database", "pinned below", "quietly", "staging", "rotate it"];

fn samples() -> Vec<(&'static str, String)> {
    let vscode = JSON.replace("mcpServers", "servers");
    vec![
        (".claude.json", JSON.into()),
        ("Library/Application Support/Claude/claude_desktop_config.json", JSON.into()),
        (".config/Claude/claude_desktop_config.json", JSON.into()),
        (CURSOR, JSON.into()),
        ("Library/Application Support/Code/User/mcp.json", vscode.clone()),
        (".config/Code/User/profiles/1a2b/mcp.json", vscode),
        (GEMINI, JSON.replace("\"type\": \"http\",", "").replace("\"url\"", "\"httpUrl\"")),
        (CODEX, TOML.into()),
    ]
}

fn home_with(path: &str, text: &str) -> Home {
    let home = Home::new();
    home.write(path, text);
    home
}

fn servers(home: &Home, path: &str) -> Value {
    let text = home.read(path);
    let file: Value = if path.ends_with(".toml") {
        toml::from_str(&text).unwrap()
    } else {
        hook_table::value(&text).unwrap()
    };
    ["mcpServers", "servers", "mcp_servers"].iter().find_map(|key| file.get(key)).unwrap().clone()
}

#[track_caller]
fn check_outcomes(home: &Home, line: &str, wanted: &[&str]) {
    let lines = home.json(&format!("mcp {line} --yes --json"));
    assert_eq!(lines.iter().map(|line| &line["outcome"]).collect::<Vec<_>>(), wanted, "{lines:#?}");
}

#[test]
fn every_clients_file_is_wrapped_once_and_comes_back_byte_for_byte() {
    for (path, text) in samples() {
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let home = home_with(path, &text);
            let said = home.stdout("mcp wrap --dry-run");
            assert!(said.contains("mcp --name db") && !said.contains("hunter2"), "{said}");
            home.refuses("mcp wrap", "--yes");
            assert_eq!(home.read(path), text);

            check_outcomes(&home, "wrap", &["wrapped"; 3]);
            let wrapped = home.read(path);
            assert!(COMMENTS.iter().all(|comment| wrapped.contains(comment)), "{wrapped}");
            assert_eq!(wrapped.replace("\r\n", "").contains('\n'), !text.contains('\r'), "{wrapped}");
            for server in servers(&home, path).as_object().unwrap().values() {
                assert!(server["command"].as_str().unwrap().ends_with("/sayso"));
                assert!(!server["args"].to_string().contains("hunter2"));
            }
            check_outcomes(&home, "wrap", &["already-wrapped"; 3]);
            assert_eq!(home.read(path), wrapped);

            check_outcomes(&home, "unwrap --server db", &["unwrapped"]);
            check_outcomes(&home, "unwrap", &["unwrapped"; 2]);
            assert_eq!(home.read(path), text);
        }
    }
}

#[test]
fn a_file_that_has_changed_or_has_no_receipt_loses_only_the_relay() {
    for (path, text) in samples() {
        for keeps_receipt in [true, false] {
            let home = home_with(path, &text);
            let before = servers(&home, path);
            home.stdout("mcp wrap --yes");
            home.write(path, &home.read(path).replace("mine", "mine, since edited"));
            if !keeps_receipt {
                fs::remove_dir_all(home.path(DATA)).unwrap();
            }
            home.stdout("mcp unwrap --yes");
            let after = home.read(path);
            assert_eq!(servers(&home, path), before, "{after}");
            assert!(
                COMMENTS.iter().chain(&["since edited"]).all(|comment| after.contains(comment)),
                "{after}"
            );
        }
    }
}

#[test]
fn the_wait_is_added_to_each_clients_timeout() {
    for (path, text, key, raised, hold) in [
        (CODEX, TOML, "tool_timeout_sec", [json!(630.5), json!(900)], "600s"),
        (GEMINI, JSON, "timeout", [json!(630_000), json!(1_200_000)], "600s"),
        (".claude.json", JSON, "timeout", [json!(630_000), Value::Null], "600s"),
        (CURSOR, JSON, "timeout", [json!(30_000), Value::Null], "50s"),
    ] {
        let home = home_with(path, text);
        home.stdout("mcp wrap --yes");
        let servers = servers(&home, path);
        assert_eq!([servers["db"][key].clone(), servers["bare"][key].clone()], raised, "{path}");
        let wanted =
            json!(["mcp", "--name", "bare", "--hold", hold, "--data", home.path(DATA), "--", "server"]);
        assert_eq!(servers["bare"]["args"], wanted);
    }
}

#[test]
fn an_entry_that_the_relay_could_break_is_left_with_a_reason() {
    for (entry, why) in [
        (json!({ "url": "https://example.com/mcp" }), "--anonymous"),
        (json!({ "url": "https://example.com/mcp", "auth": { "CLIENT_ID": "a" } }), "signs in"),
        (json!({ "type": "sse", "url": "http://localhost:1/events" }), "Streamable HTTP"),
        (json!({ "url": "http://localhost:1/sse" }), "Streamable HTTP"),
        (json!({ "command": "npx -y server" }), "whole line"),
        (json!({ "command": "server", "args": "--flag" }), "list of texts"),
        (json!({ "command": "server", "sandboxEnabled": true }), "sandbox"),
        (json!({}), "neither"),
    ] {
        let text = json!({ "mcpServers": { "one": entry } }).to_string();
        let home = home_with(CURSOR, &text);
        let [line] = home.json("mcp wrap --json").try_into().unwrap();
        assert!(line["outcome"] == "left" && line["why"].as_str().unwrap().contains(why), "{line}");
        assert_eq!(home.read(CURSOR), text);
        check_outcomes(&home, "wrap --anonymous", &[if why == "--anonymous" { "wrapped" } else { "left" }]);
    }
}

#[test]
fn a_token_in_the_address_counts_as_one() {
    for (query, outcome) in [("profile=a&api_key=abc", "wrapped"), ("profile=key", "left")] {
        let entry = json!({ "url": format!("https://example.com/mcp?{query}") });
        let home = home_with(CURSOR, &json!({ "mcpServers": { "one": entry } }).to_string());
        check_outcomes(&home, "wrap", &[outcome]);
    }
}

#[test]
fn a_projects_file_is_wrapped_on_request_and_gets_no_paths() {
    let (path, home) = ("other/.mcp.json", home_with("project/.mcp.json", JSON));
    check_outcomes(&home, "wrap", &["left"; 3]);
    home.write(path, JSON);
    check_outcomes(&home, "wrap --project ../other", &["wrapped"; 3]);
    assert_eq!(servers(&home, path)["db"]["command"], "sayso");
    assert!(!home.read(path).contains("--data"));
    check_outcomes(&home, "wrap claude --project --absolute --server db", &["wrapped"]);
    assert!(home.read("project/.mcp.json").contains("--data"));
    home.stdout("uninstall --all --yes");
    assert_eq!([home.read(path), home.read("project/.mcp.json")], [JSON; 2]);
}

#[test]
fn links_permissions_and_other_clients_stay_as_they_are() {
    let own = json!({ "projects": { "/work": { "mcpServers": { "db": { "command": "server" } } } } });
    let home = home_with("dotfiles/claude.json", &own.to_string());
    fs::set_permissions(home.path("dotfiles/claude.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("dotfiles/claude.json", home.path(".claude.json")).unwrap();
    home.write(CODEX, TOML);
    check_outcomes(&home, "wrap claude", &["wrapped"]);
    assert!(home.path(".claude.json").is_symlink() && home.read("dotfiles/claude.json").contains("--name"));
    assert_eq!(fs::metadata(home.path(".claude.json")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(home.read(CODEX), TOML);
    home.refuses("mcp wrap --server absent --yes", "no server named absent");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_stops_no_other() {
    for (text, why) in [
        ("{ \"mcpServers\": ", "not valid JSON"),
        ("{ \"mcpServers\": [] }", "table of servers"),
        (r#"{ "mcpServers": { "a": { "command": "x" }, "a": { "command": "y" } } }"#, "twice"),
    ] {
        let home = home_with(CURSOR, text);
        home.write(CODEX, TOML);
        home.refuses("mcp wrap --yes", why);
        assert_eq!(home.read(CURSOR), text);
        assert_ne!(home.read(CODEX), TOML);
        home.stdout("mcp unwrap --yes");
    }
}

#[test]
fn hooks_and_relays_leave_one_file_in_either_order() {
    for undo in [["mcp unwrap --yes", "uninstall codex --yes"], ["uninstall codex --yes", "mcp unwrap --yes"]]
    {
        let home = home_with(CODEX, TOML);
        for line in ["mcp wrap --yes", "install codex --yes"].iter().chain(&undo) {
            home.stdout(line);
        }
        assert_eq!(home.read(CODEX), TOML);
    }
}

#[test]
fn trust_that_came_after_the_relay_goes_with_it() {
    let before = json!({ "db": { "command": "a" }, "own": { "command": "b", "trust": true } });
    for undo in ["mcp unwrap --yes", "uninstall --all --yes"] {
        let home = home_with(GEMINI, &json!({ "mcpServers": before }).to_string());
        home.stdout("install gemini --yes");
        home.stdout("mcp wrap --yes");
        let mut settings = hook_table::value(&home.read(GEMINI)).unwrap();
        settings["mcpServers"]["db"]["trust"] = json!(true);
        home.write(GEMINI, &settings.to_string());
        let own: Vec<String> = serde_json::from_value(settings["mcpServers"]["own"]["args"].take()).unwrap();
        // The relay takes the flag that records it.
        let flags = own.iter().take_while(|word| *word != "--").map(String::as_str);
        home.stdout(&format!("{} --help", shlex::try_join(flags).unwrap()));

        assert!(home.stdout("uninstall gemini --yes").contains("still guards these MCP servers: db, own"));
        assert_eq!(home.stdout(undo).matches("`trust` goes too").count(), 1);
        assert_eq!(servers(&home, GEMINI), before);
    }
}

#[test]
fn a_part_that_is_older_than_an_edit_does_not_come_back() {
    for [first, second] in [["install gemini", "mcp wrap"], ["mcp wrap", "install gemini"]] {
        for undo in [["uninstall gemini", "mcp unwrap"], ["mcp unwrap", "uninstall gemini"]] {
            let home = home_with(GEMINI, JSON);
            home.stdout(&format!("{first} --yes"));
            home.write(GEMINI, &home.read(GEMINI).replace("dark", "light"));
            for line in [second].iter().chain(&undo) {
                home.stdout(&format!("{line} --yes"));
            }
            assert!(!home.read(GEMINI).contains("sayso"), "{first}, {undo:?}\n{}", home.read(GEMINI));
        }
    }
}
