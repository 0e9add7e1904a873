//! `sayso setup`, and `sayso uninstall --all` after it.

use std::process::Stdio;

use serde_json::json;

use crate::process::{Process, Said, eventually};
use crate::service::{Background, UNIT};
use crate::stand_ins::ends;
use crate::support::POLICY;

const CLAUDE: &str = ".claude/settings.json";
const SETUP: &str = "setup --yes --root ../root";
const TAILSCALE: &str = r#"case "$*" in
    "status --json") echo '{"BackendState": "Running", "Self": {"DNSName": "desk.example.ts.net."}}' ;;
    "serve status --json") /bin/cat "$HOME/served" ;;
    "serve --bg"*) echo "{\"Web\": {\"desk.example.ts.net:443\": {\"Handlers\": {\"/\": {\"Proxy\": \"$4\"}}}}}" >"$HOME/served" ;;
    *off) echo '{}' >"$HOME/served" ;;
esac"#;

/// Claude Code has settings, Codex has only its program, and Gemini CLI has an MCP server.
fn with_agents(home: Background) -> Background {
    home.write(CLAUDE, "{\n  \"permissions\": {\"allow\": [\"Bash(frob *)\", \"Bash\"]}\n}\n");
    home.write(
        ".gemini/settings.json",
        "{\n  // mine\n  \"mcpServers\": {\"notes\": {\"command\": \"notes\"}}\n}\n",
    );
    home.stand_in("codex", "echo 0.177.4");
    home.stand_in("bash", r#"exec /bin/sh "$@""#);
    home
}

#[test]
fn one_command_in_and_one_command_out() {
    let home = with_agents(Background::with_systemd());
    let before = home.tree();
    home.refuses("setup", "pass --yes");

    let printed = home.run(SETUP);
    for words in [
        "Found Claude Code, Codex and Gemini CLI",
        UNIT,
        "Imported 1 rule",
        "too broad",
        "#pair=",
        "Sayso is ready",
    ] {
        assert!(printed.contains(words), "{words}\n{printed}");
    }
    assert_eq!(home.json("status --json")[0]["agents"], json!(["claude", "codex", "gemini"]));
    assert_eq!(home.send(&home.bash("frob a")).said(), Said::Allow);
    assert_eq!(home.stdout("pending --json"), "", "nobody is there to answer a practice request");

    let (pid, tree, policy) = (home.pid(), home.tree(), home.read(POLICY));
    assert!(!home.run(SETUP).contains("create"));
    assert_eq!((home.pid(), home.tree(), home.read(POLICY)), (pid, tree, policy));

    home.run("mcp wrap --yes");
    assert!(home.read(".gemini/settings.json").contains("--name"));
    home.run("uninstall --all --yes");
    ends(pid);
    assert_eq!(home.tree(), before);
}

#[test]
fn each_question_has_a_flag() {
    let home = with_agents(Background::with_systemd());
    let printed = home
        .run(&format!("{SETUP} --agent gemini,claude --prompts keep --no-import --pair none --service none"));
    assert!(!printed.contains("#pair=") && !home.read(POLICY).contains("frob"));
    assert!([UNIT, ".codex", ".gemini/policies"].iter().all(|path| !home.path(path).exists()));

    let mut practice = home.sayso("setup --yes --agent claude --pair none --practice");
    let mut practice = Process(practice.stdout(Stdio::null()).spawn().unwrap());
    let request = eventually(|| home.json("pending --json").pop());
    home.stdout(&format!("approve {}", request["id"].as_str().unwrap()));
    assert_eq!(practice.exit_code(), Some(0));
}

#[test]
fn a_broken_file_keeps_only_its_own_agent_out() {
    let home = with_agents(Background::new());
    home.write(CLAUDE, "{");
    let output = home.run_with_stand_ins(SETUP);
    assert!(!output.status.success() && String::from_utf8(output.stdout).unwrap().contains("not valid JSON"));
    assert_eq!(home.json("status --json")[0]["agents"], json!(["codex", "gemini"]));

    // A daemon that an agent's hooks still name must not go.
    let hooks = home.read(".codex/hooks.json");
    home.write(".codex/hooks.json", &format!("{hooks}}}"));
    home.refuses("uninstall --all --yes", "hooks.json");
    assert_eq!(home.json("status --json")[0]["agents"], json!([]));
    home.write(".codex/hooks.json", &hooks);
    home.write(".claude.json", "{");
    home.run("uninstall --all --yes");
    home.refuses("status", "not running");
    assert_eq!(home.read(CLAUDE), "{");
}

#[test]
fn uninstalling_closes_a_tailscale_address_that_outlived_the_daemon() {
    let home = Background::new();
    home.write("served", "{}");
    home.stand_in("tailscale", TAILSCALE);
    // The daemon needs it twice, so it is below the ports that the system hands out to other tests.
    let mut addresses =
        (20_000 + std::process::id() % 10_000..32_000).map(|port| format!("127.0.0.1:{port}"));
    let address = addresses.find(|address| std::net::TcpListener::bind(address).is_ok()).unwrap();
    assert!(
        home.run(&format!("{SETUP} --pair tailscale --listen {address}"))
            .contains("https://desk.example.ts.net/#pair=")
    );
    home.run("stop");
    assert!(home.read("served").contains("Proxy"));
    assert!(home.run("uninstall --all --yes").contains("Closed https://desk.example.ts.net"));
    assert_eq!(home.read("served"), "{}\n");
    home.refuses("status", "not running");
}
