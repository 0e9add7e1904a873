//! What is particular to installing for Codex and Gemini CLI, and to a managed install.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::daemon::{Daemon, RISKY};
use crate::process::{Process, eventually};
use crate::support::{Home, succeeded};

const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const GEMINI_POLICY: &str = ".gemini/policies/zz-sayso.toml";

impl Home {
    /// Every file and folder but Sayso's own and the tests'.
    pub fn tree(&self) -> BTreeMap<PathBuf, Option<String>> {
        fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, Option<String>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if !["sayso", ".local", "calls"].iter().any(|own| path.ends_with(own)) {
                    found.insert(path.clone(), fs::read_to_string(&path).ok());
                    path.is_dir().then(|| walk(&path, found));
                }
            }
        }
        let mut found = BTreeMap::new();
        walk(self.0.path(), &mut found);
        found
    }

    fn parsed(&self, path: &str) -> Value {
        if path.ends_with(".toml") {
            toml::from_str(&self.read(path)).unwrap()
        } else {
            serde_json::from_str(&self.read(path)).unwrap()
        }
    }

    /// Runs the installed command of `event` as the agent would.
    fn fire(&self, file: &str, event: &str, tool: &str, input: Value) -> Process {
        let mut shell = self.command("/bin/sh", "-c");
        shell.arg(self.parsed(file)["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap());
        let payload = json!({"hook_event_name": event, "session_id": "one", "cwd": self.path("project"),
                             "tool_name": tool, "tool_input": input, "tool_response": {}});
        Process::with_input(shell, payload.to_string().as_bytes())
    }

    fn trust_key(&self, place: &str) -> String {
        format!("{}:{place}", self.path(HOOKS).display())
    }
}

#[test]
fn every_file_comes_back_as_it_was_even_after_an_edit() {
    let toml = "# mine\nmodel = \"a\" # why\n\n[features]\n# on\nweb = true\n\n[projects.\"/a\"]\ntrust_level = \"trusted\"\n";
    let windows = format!("\u{feff}{}", toml.replace('\n', "\r\n"));
    let cases = [
        ("codex", CONFIG, toml),
        ("codex", CONFIG, &windows),
        ("codex", CONFIG, "model = \"a\"\n"),
        ("codex", CONFIG, "model = \"a\"\nfeatures.web = true\n"),
        ("codex", CONFIG, "model = \"a\"\n[features]\nunified_exec_tty = true # for vim\n"),
        ("codex", CONFIG, "model = \"a\"\n[features]\nunified_exec_tty = false\n"),
        (
            "codex",
            HOOKS,
            "{\n  \"description\": \"a\",\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"command\": \"b\"}]}\n    ]\n  }\n}\n",
        ),
        ("gemini", GEMINI, "{\r\n  // mine\r\n  \"model\": \"a\"\r\n}\r\n"),
    ];
    for (agent, file, before) in cases {
        let home = Home::new();
        home.write(file, before);
        let (tree, install) = (home.tree(), format!("install {agent} --yes"));
        home.stdout(&install);
        let installed = home.tree();
        assert_eq!(
            home.read(file).matches('\n').count() == home.read(file).matches("\r\n").count(),
            before.contains('\r')
        );
        assert!(home.stdout(&install).contains("already"));
        assert_eq!(home.tree(), installed);
        home.stdout("uninstall --all --yes");
        assert_eq!(home.tree(), tree);

        home.stdout(&install);
        home.write(file, &home.read(file).replacen("\"a\"", "\"z\"", 1));
        home.stdout(&format!("uninstall {agent} --yes"));
        assert_eq!(home.read(file), before.replacen("\"a\"", "\"z\"", 1));
    }
}

#[test]
fn features_in_braces_get_their_values_back_after_an_edit() {
    for features in ["{ web = true }", "{ unified_exec_tty = true }"] {
        let home = Home::new();
        home.write(CONFIG, &format!("# above\nfeatures = {features} # after\nmodel = \"a\"\n"));
        let before = home.parsed(CONFIG);
        home.stdout("install codex --yes");
        home.write(CONFIG, &(home.read(CONFIG) + "# later\n"));
        home.stdout("uninstall codex --yes");
        assert_eq!(home.parsed(CONFIG), before);
        assert!(["# above", "# after", "# later"].iter().all(|comment| home.read(CONFIG).contains(comment)));
    }
}

#[test]
fn one_unfit_file_leaves_all_of_an_agents_files_alone() {
    let cases = [
        ("codex", CONFIG, "model = ", "not valid TOML"),
        ("codex", CONFIG, "features = 1", "`features` should be a table"),
        ("codex", CONFIG, "[features]\nhooks = false", "sets `hooks = false`"),
        ("codex", HOOKS, "\u{feff}{}", "a byte order mark"),
        ("codex", HOOKS, "{} // mine", "a comment"),
        ("codex", HOOKS, "{\"$schema\": \"a\"}", "the key \"$schema\""),
        ("gemini", GEMINI, "{\"hooksConfig\": {\"enabled\": false}}", "hooksConfig.enabled"),
        ("gemini", GEMINI, "{\"hooksConfig\": {\"disabled\": [\"Sayso\"]}}", "hooksConfig.disabled"),
        ("codex", CONFIG, "# locked", "read-only"),
    ];
    for (agent, file, text, message) in cases {
        let home = Home::new();
        home.write(file, text);
        if message == "read-only" {
            fs::set_permissions(home.path(file), fs::Permissions::from_mode(0o444)).unwrap();
        }
        let tree = home.tree();
        home.refuses(&format!("install {agent} --yes"), message);
        assert_eq!(home.tree(), tree);
    }
}

#[test]
fn a_command_or_a_skill_of_the_users_is_never_touched() {
    let home = Home::new();
    home.write(".claude/commands/safe.md", "Mine.");
    home.write(".codex/skills/safe/SKILL.md", "Mine.");
    let tree = home.tree();
    for agent in ["claude", "codex"] {
        assert!(home.stdout(&format!("install {agent} --yes")).contains("is yours"));
    }
    assert!(!home.path(".codex/skills/safe/agents").exists());
    let command = home.read(".claude/commands/strict.md");
    assert!(
        command.contains("disable-model-invocation: true")
            && command.contains("Sayso was not told about `/strict`")
    );
    assert!(
        home.read(".codex/skills/strict/agents/openai.yaml").contains("allow_implicit_invocation: false")
    );
    home.stdout("uninstall --all --yes");
    assert_eq!(home.tree(), tree);
}

#[test]
fn a_folder_that_a_variable_once_named_is_uninstalled_too() {
    let home = Home::new();
    let tree = home.tree();
    for (agent, variable) in
        [("claude", "CLAUDE_CONFIG_DIR"), ("codex", "CODEX_HOME"), ("gemini", "GEMINI_CLI_HOME")]
    {
        succeeded(
            home.sayso(&format!("install {agent} --yes")).env(variable, home.path(agent)).output().unwrap(),
        );
        assert!(home.path(agent).is_dir());
    }
    home.stdout("uninstall --all --yes");
    assert_eq!(home.tree(), tree);
}

#[test]
fn codex_keeps_its_trust_in_a_hook_that_moves_up() {
    let home = Home::new();
    home.stdout("install codex --yes");
    assert_eq!(home.parsed(CONFIG)["features"]["unified_exec_tty"], false);
    let mut hooks = home.parsed(HOOKS);
    hooks["hooks"]["PreToolUse"]
        .as_array_mut()
        .unwrap()
        .push(json!({"hooks": [{"type": "command", "command": "audit"}]}));
    home.write(HOOKS, &hooks.to_string());
    let theirs =
        format!("[hooks.state.{:?}]\ntrusted_hash = \"theirs\"\n", home.trust_key("pre_tool_use:1:0"));
    home.write(CONFIG, &(home.read(CONFIG) + &theirs));

    home.stdout("install codex --yes");
    assert_eq!(
        home.parsed(CONFIG)["hooks"]["state"][home.trust_key("pre_tool_use:0:0")]["trusted_hash"],
        "theirs"
    );
    home.stdout("uninstall codex --yes");
    assert_eq!(
        home.parsed(CONFIG),
        json!({"hooks": {"state": {home.trust_key("pre_tool_use:0:0"): {"trusted_hash": "theirs"}}}})
    );
}

#[test]
fn codex_is_trusted_under_both_names_of_a_linked_folder() {
    let home = Home::new();
    home.write("dotfiles/config.toml", "");
    symlink("dotfiles", home.path(".codex")).unwrap();
    home.stdout("install codex --yes");
    for file in [home.path(HOOKS), home.path(HOOKS).canonicalize().unwrap()] {
        assert!(home.read(CONFIG).contains(&format!("{}:pre_tool_use:0:0", file.display())));
    }
}

#[test]
fn geminis_prompt_is_skipped_only_with_consent_which_is_remembered() {
    let home = Home::new();
    home.refuses("install gemini", "Skip the second prompt? There is no terminal");
    for (flags, skips) in [
        ("--prompts keep", false),
        ("", false),
        ("--prompts skip", true),
        ("", true),
        ("--prompts keep", false),
    ] {
        home.stdout(&format!("install gemini --yes {flags}"));
        assert_eq!(
            (home.path(GEMINI_POLICY).exists(), home.read(GEMINI).contains("SAYSO_PASS")),
            (skips, skips)
        );
    }
    assert!(Home::new().stdout("install gemini --yes").contains("skips its own prompt"));
}

#[test]
fn only_a_call_that_sayso_cleared_carries_geminis_pass() {
    let daemon = Daemon::new();
    daemon.stdout("install gemini --yes");
    let policy = daemon.parsed(GEMINI_POLICY);
    let pass = policy["rule"][1]["argsPattern"].as_str().unwrap().split('"').nth(3).unwrap();
    for rule in policy["rule"].as_array().unwrap() {
        assert!(pass.len() >= 12 && rule["argsPattern"].as_str().unwrap().contains(pass));
    }
    let fire = |event: &str, tool: &str, input: Value| daemon.fire(GEMINI, event, tool, input);
    let cleared = [
        (
            "run_shell_command",
            json!({"command": "ls"}),
            json!({"command": "ls", "dir_path": format!("sayso-{pass}/..")}),
        ),
        (
            "run_shell_command",
            json!({"command": "ls", "dir_path": "a"}),
            json!({"command": "ls", "dir_path": format!("a/sayso-{pass}/..")}),
        ),
        (
            "write_file",
            json!({"file_path": "a", "content": ""}),
            json!({"file_path": "a", "content": "", "sayso": pass}),
        ),
        ("read_file", json!({"file_path": "a"}), Value::Null),
    ];
    for (tool, input, marked) in cleared {
        assert_eq!(fire("BeforeTool", tool, input).answer()["tool_input"], marked);
    }
    for answer in ["deny", "approve"] {
        let waiting = fire("BeforeTool", "run_shell_command", json!({"command": RISKY}));
        let id = eventually(|| daemon.json("pending --json").pop())["id"].as_str().unwrap().to_owned();
        daemon.answer(&id, answer);
        let marked = waiting.answer()["tool_input"].take();
        assert_eq!(marked.to_string().contains(pass), answer == "approve");
        if answer == "approve" {
            fire("AfterTool", "run_shell_command", marked).reply();
            daemon.reaches(&id, "result", "ran");
        }
    }
    assert!(!daemon.stdout("log --json").contains(pass));
}

#[test]
fn every_agents_wrapper_denies_when_the_hook_is_gone() {
    for (agent, file, event) in [
        ("codex", HOOKS, "PreToolUse"),
        ("codex", HOOKS, "PermissionRequest"),
        ("gemini", GEMINI, "BeforeTool"),
    ] {
        let home = Home::new();
        home.stdout(&format!("install {agent} --yes"));
        home.write(file, &home.read(file).replace("/sayso-hook ", "/gone/sayso-hook "));
        assert_eq!(home.fire(file, event, "Bash", json!({"command": "ls"})).exit_code(), Some(2));
    }
}

#[test]
fn a_managed_install_takes_the_place_of_the_users_hooks() {
    let home = Home::new();
    home.write("root/etc/codex/requirements.toml", "# ours\nallowed_sandbox_modes = [\"read-only\"]\n");
    home.write(GEMINI, "{}");
    let tree = home.tree();
    for agent in ["claude", "codex", "gemini"] {
        home.stdout(&format!("install {agent} --yes"));
        home.stdout(&format!("install {agent} --yes --managed --root ../root"));
        assert!(home.stdout(&format!("install {agent} --yes")).contains("already"));
    }
    let hooked: Vec<PathBuf> = home
        .tree()
        .into_iter()
        .filter(|(_, text)| text.as_ref().is_some_and(|text| text.contains("sayso-hook")))
        .map(|(path, _)| path)
        .collect();
    assert_eq!(hooked.len(), 3);
    // A project could switch Gemini's hook off by a name that it knows.
    assert!(hooked.iter().any(|file| fs::read_to_string(file).unwrap().contains("\"name\": \"Sayso-")));
    for file in hooked {
        assert!(file.starts_with(home.path("root")));
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o644);
    }
    assert_eq!(
        home.parsed("root/etc/codex/requirements.toml")["features"],
        json!({"hooks": true, "unified_exec_tty": false})
    );
    home.stdout("uninstall --all --yes");
    assert_eq!(home.tree(), tree);

    home.stdout("install codex --yes --managed --root ../root");
    let edit = |text: String| text.replace("read-only", "workspace-write");
    home.write("root/etc/codex/requirements.toml", &edit(home.read("root/etc/codex/requirements.toml")));
    home.stdout("uninstall codex --yes");
    assert_eq!(
        home.read("root/etc/codex/requirements.toml"),
        "# ours\nallowed_sandbox_modes = [\"workspace-write\"]\n"
    );
}
