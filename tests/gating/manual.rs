//! Runs each page's `sh` blocks, from top to bottom, in a home where Sayso has seen some use.

#[path = "../support/pages.rs"]
mod pages;

use std::os::unix::fs::symlink;
use std::{env, fs};

use serde_json::json;

use self::pages::Page;
use crate::batches::{reply, write};
use crate::daemon::{Daemon, with};
use crate::process::eventually;
use crate::servers::{offer, relay};
use crate::service::Background;
use crate::support::{Home, program};

/// The starts of the lines that cannot run here. Their `sayso` commands are still parsed, in `src/commands/tests.rs`.
const NOT_RUN: [&str; 7] = [
    // Builds, tests and benchmarks. `scripts/test` itself installs Sayso, and unpacks the archive.
    "cargo ",
    "bench/",
    "scripts/",
    "tar -xzf sayso-",
    "npm ",
    // These serve until they are stopped.
    "sayso desk --listen",
    "sayso mcp --name files --listen",
];
type Scene = fn(&Page);
const PAGES: [(&str, Scene); 9] = [
    ("README.md", setting_up),
    ("docs/setup.md", setting_up),
    ("docs/policy.md", |page| page.run(&Home::new(), &[])),
    ("docs/cards.md", answering),
    ("docs/learning.md", learning),
    ("docs/mcp.md", relaying),
    ("docs/reference.md", pairing),
    // Benchmarks, on a corpus that is not ours.
    ("docs/performance.md", |_| {}),
    ("docs/team.md", |page| {
        page.run(&Home::new(), &[("postgres://sayso@db.example.com/sayso", "sqlite:desk.db")])
    }),
];

impl Page {
    fn script(&self) -> String {
        let runs = |line: &String| {
            let command = Vec::from_iter(line.split(' ').skip_while(|word| word.contains('='))).join(" ");
            NOT_RUN.iter().all(|start| !command.starts_with(start))
        };
        self.shell_lines().into_iter().filter(runs).map(|line| line + "\n").collect()
    }

    /// `fillings` stand for what the reader would have in place of the page's examples, or would answer.
    fn run(&self, home: &Home, fillings: &[(&str, &str)]) {
        let script = fillings.iter().fold(self.script(), |script, (written, filled)| {
            assert!(script.contains(written), "{} no longer has `{written}`", self.name);
            script.replace(written, filled)
        });
        fs::create_dir_all(home.path("bin")).unwrap();
        for name in ["sayso", "sayso-hook"] {
            symlink(program(name), home.path("bin").join(name)).unwrap();
        }
        for name in ["bash", "curl", "git", "jq", "mkdir"] {
            let path = env::var_os("PATH").unwrap();
            let found = env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file());
            symlink(found.unwrap(), home.path("bin").join(name)).unwrap();
        }
        let mut bash = home.command(home.path("bin/bash").to_str().unwrap(), "-eux -o pipefail -c");
        let output = bash.arg(script).env("PATH", home.path("bin")).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{}\n{said}", self.name);
    }
}

fn setting_up(page: &Page) {
    let home = Background::new();
    home.write(".claude/settings.json", "{}");
    let mut fillings = vec![("sayso setup", "sayso setup --yes --root ../root")];
    fillings.push(match page.name.as_str() {
        "README.md" => ("sayso demo", "sayso demo --deadline 1s"),
        _ => ("sayso uninstall --all", "sayso uninstall --all --yes"),
    });
    page.run(&home, &fillings);
}

fn answering(page: &Page) {
    let daemon = Daemon::new();
    let (_hook, first, later) =
        reply(&daemon, &["/srv/a", "/srv/b", "/srv/c"].map(|path| write(&daemon, path, "")));
    let held = ["ffce", "41ac", "k3x9", "7hq2"]
        .map(|name| (name, daemon.held(&with(&daemon.bash("frob"), json!({"session_id": name})))));
    let mut fillings = Vec::from_iter(held.iter().map(|(name, (_, id))| (*name, id.as_str())));
    let later = |index: usize| &later[index].as_str().unwrap()[..8];
    fillings.extend([("z9bw", first.as_str()), ("6c22", later(0)), ("2970", later(1))]);
    // With a space, so that none is found inside an id that was filled in before.
    let spaced = Vec::from_iter(fillings.iter().map(|(name, id)| (format!(" {name}"), format!(" '{id}'"))));
    page.run(&daemon, &Vec::from_iter(spaced.iter().map(|(name, id)| (name.as_str(), id.as_str()))));
    assert_eq!(daemon.json("pending --json").len(), 0);
}

fn learning(page: &Page) {
    let daemon = Daemon::new();
    let thrice = |commands: &[&'static str]| commands.repeat(3);
    daemon.answers("approve", &thrice(&["frob status", "grok list"]));
    let row = |(number, command): (usize, &str)| {
        let block = json!({"type": "tool_use", "id": number.to_string(), "name": "Bash", "input": {"command": command}});
        let message = json!({"id": number.to_string(), "content": [block]});
        format!(
            "{}\n",
            json!({"type": "assistant", "sessionId": "one", "cwd": daemon.path("project"), "message": message})
        )
    };
    let past: String =
        thrice(&["blip show", "zork show", "quux show"]).into_iter().enumerate().map(row).collect();
    for file in [".claude/projects/shop/one.jsonl", "project/session.jsonl", "project/transcripts/one.jsonl"]
    {
        daemon.write(file, &past);
    }
    daemon.write("project/stricter.toml", "mode = 'safe'");
    eventually(|| (daemon.json("suggest --json").len() == 2).then_some(()));
    eventually(|| (daemon.json("policy versions --json").len() == 1).then_some(()));
    daemon.stdout("rule add deny 'frob clear'");
    eventually(|| (daemon.json("policy versions --json").len() == 2).then_some(()));
    page.run(&daemon, &[]);
}

fn relaying(page: &Page) {
    let daemon = Daemon::new();
    let tools = ["query", "list_tables", "restart"]
        .map(|name| json!({"name": name, "inputSchema": {"type": "object"}}));
    offer(&daemon, json!(tools));
    let _relay = relay(&daemon, "db", &[]);
    eventually(|| (daemon.json("mcp tools --json").len() == 3).then_some(()));
    daemon.write(".codex/config.toml", "[mcp_servers.db]\ncommand = 'serve-db'\n");
    daemon.write(".cursor/mcp.json", r#"{"mcpServers": {"files": {"command": "serve-files"}}}"#);
    daemon.stand_in("npx", "read -r _ || true");
    let remote = format!("CRM_TOKEN=token sayso mcp --name crm --url {}/mcp", daemon.url);
    let fillings = [
        ("sayso mcp --name crm --url https://crm.example.com/mcp", remote.as_str()),
        ("sayso mcp wrap", "sayso mcp wrap --yes"),
        ("sayso mcp unwrap", "sayso mcp unwrap --yes"),
    ];
    page.run(&daemon, &fillings);
}

fn pairing(page: &Page) {
    let daemon = Daemon::new();
    page.run(&daemon, &[("http://127.0.0.1:7477", &daemon.url)]);
    assert!(daemon.stdout("devices").contains("My script"));
}

#[test]
fn every_example_in_the_manual_runs() {
    for page in Page::all() {
        match PAGES.iter().find(|(name, _)| *name == page.name) {
            Some((_, run)) => run(&page),
            None => assert_eq!(page.script(), "", "add {} to PAGES, or its commands to NOT_RUN", page.name),
        }
    }
}
