//! The commands, as a person at the keyboard meets them.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::{env, fs, thread};

use rustix::process::Signal;
use serde_json::json;

use crate::daemon::{Daemon, RISKY};
use crate::process::{Process, Said, eventually};
use crate::support::{Home, POLICY, succeeded};

#[test]
fn a_second_instance_refuses_and_a_stale_socket_does_not_block() {
    let daemon = Daemon::new();
    daemon.refuses("serve --listen 127.0.0.1:0", "already running");
    assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);

    let home = daemon.crash();
    home.refuses("status", "not running");
    let daemon = Daemon::start(home, "");
    assert_eq!(daemon.send(&daemon.bash("ls")).said(), Said::Allow);
}

#[test]
fn sayso_home_may_be_longer_than_a_socket_address() {
    let home = Home::new();
    let root = home.path(&"a folder ".repeat(20));
    let _serve = Process(home.sayso("serve --listen 127.0.0.1:0").env("SAYSO_HOME", &root).spawn().unwrap());
    eventually(|| {
        home.sayso("status").env("SAYSO_HOME", &root).output().ok().filter(|done| done.status.success())
    });
    let mut hook = home.hook("");
    hook.env("SAYSO_HOME", &root);
    assert_eq!(Process::with_input(hook, home.bash("ls").to_string().as_bytes()).said(), Said::Allow);
    assert!(!home.path(".config").exists() && !home.path(".local").exists());
}

#[test]
fn a_bad_setting_is_named() {
    let cases = [
        ("deadline = \"soon\"", "`soon` is not a time"),
        ("deadline = \"2d\"", "between 1s and 12h"),
        ("deadline = 600", "write it like 90s or 10m"),
        ("listen = 7477", "write it like 127.0.0.1:7477"),
        ("keep_record = 90", "write it like 90d"),
        ("[notify]\ndelay = 8", "write it like 8s"),
        ("listen = \"7477\"", "not an address with a port"),
        ("\ndedline = \"1m\"", "config.toml:2: unknown field `dedline`"),
        ("listen = \"127.0.0.1:0\"\npublic_url = \"example.com/app\"", "should look like https://"),
    ];
    for (text, message) in cases {
        let home = Home::new();
        home.write(".config/sayso/config.toml", text);
        home.refuses("serve", message);
    }
}

#[test]
fn a_policy_that_does_not_load_shows_in_the_status() {
    let daemon = Daemon::new();
    daemon.write(POLICY, "mode = \"opne\"\n");
    let status = daemon.stdout("status");
    assert!(status.contains("opne") && status.contains("Mode      normal"), "{status}");
}

#[test]
fn an_agents_text_stays_text_in_the_terminal() {
    let daemon = Daemon::new();
    let trick = "\u{1b}[2K\r\u{9b}1A\u{202e}\u{200b}\0";
    let call = daemon.call("Bash", json!({"command": format!("{RISKY} {trick}\nsecond line"), trick: trick}));
    let _held = daemon.held(&call);
    for line in ["pending", "pending --json", "log", "log --json"] {
        let shown = daemon.stdout(line);
        assert!(
            shown.contains("202e")
                && !shown.contains(['\u{1b}', '\r', '\u{9b}', '\u{202e}', '\u{200b}', '\0']),
            "{shown}"
        );
    }
    assert!(daemon.stdout("pending").contains("│ second line"));
}

#[test]
fn pending_shows_what_a_call_will_do_and_where_it_comes_from() {
    let daemon = Daemon::new();
    daemon.write("notes.txt", "kept\nold\n");
    let input = json!({"file_path": daemon.path("notes.txt"), "content": "kept\nnew\n"});
    let _held = daemon.held(&daemon.call("Write", input));
    // The preview and the context follow the card, in either order.
    let is_whole = |shown: &String| shown.contains("+1 -1") && shown.contains("running for");
    let shown = eventually(|| Some(daemon.stdout("pending")).filter(is_whole));
    assert!(shown.contains("│  kept\n  │ -old\n  │ +new") && shown.contains("0 approved"), "{shown}");
}

#[test]
fn without_a_terminal_the_inbox_only_counts() {
    let daemon = Daemon::new();
    daemon.refuses("inbox", "needs a terminal");
    assert_eq!(daemon.stdout("inbox --count"), "0\n");
    let _held = daemon.held(&daemon.bash(RISKY));
    assert_eq!(daemon.stdout("inbox --count"), "1\n");
    let output = daemon.crash().sayso("inbox --count").output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty());
}

#[test]
fn an_unknown_id_is_refused() {
    let daemon = Daemon::new();
    let (_hook, id) = daemon.held(&daemon.bash(RISKY));
    daemon.refuses("approve uuuuuuuu", "no such request");
    daemon.refuses(&format!("approve {}", &id[..2]), "no such request");
    daemon.refuses("deny ../devices", "only letters and digits");
}

#[test]
fn the_demo_waits_for_an_answer_and_leaves_nothing_behind() {
    // With the whole PATH, the demo would notify the desktop of whoever runs the tests.
    let only_git = tempfile::tempdir().unwrap();
    let git = env::split_paths(&env::var_os("PATH").unwrap())
        .map(|folder| folder.join("git"))
        .find(|git| git.is_file());
    symlink(git.unwrap(), only_git.path().join("git")).unwrap();
    for interrupted in [false, true] {
        let home = Home::new();
        fs::create_dir(home.path("tmp")).unwrap();
        let mut demo = Process(
            home.sayso("demo")
                .env("PATH", only_git.path())
                .env("TMPDIR", home.path("tmp"))
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let mut stdout = BufReader::new(demo.0.stdout.take().unwrap());
        let mut shown = String::new();
        while !shown.contains("SAYSO_HOME=") {
            assert_ne!(stdout.read_line(&mut shown).unwrap(), 0, "{shown}");
        }
        assert!(shown.matches("passed").count() == 4 && shown.contains("/#pair="), "{shown}");
        assert!(shown.contains("Fix the coupon total"), "{shown}");
        let rest = thread::spawn(move || stdout.read_to_string(&mut shown).map(|_| shown));

        if interrupted {
            demo.signal(Signal::INT);
        } else {
            let root = fs::read_dir(home.path("tmp")).unwrap().next().unwrap().unwrap().path().join("sayso");
            let run = |line: &str| succeeded(home.sayso(line).env("SAYSO_HOME", &root).output().unwrap());
            run(&format!("deny {} -m 'Not today'", &run("pending")[..8]));
        }
        assert_eq!(demo.exit_code(), Some(0));
        assert_eq!(rest.join().unwrap().unwrap().contains("Not today"), !interrupted);
        assert_eq!(fs::read_dir(home.path("tmp")).unwrap().count(), 0);
        assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_log_of_no_lines_does_not_say_that_there_are_no_calls() {
    let daemon = Daemon::new();
    daemon.send(&daemon.bash("ls")).said();
    assert_eq!(daemon.stdout("log --limit 0"), "");
}

#[test]
fn an_idle_rule_has_its_outcome_once() {
    let daemon = Daemon::new();
    daemon.stdout("rule add deny frob");
    let stats = daemon.stdout("stats");
    assert!(stats.contains("  deny   command = \"frob\""), "{stats}");
}

#[test]
fn the_generic_hook_advises_no_uninstall() {
    let home = Home::new();
    for (payload, advice) in [("{}", "`sayso start`."), ("", "`sayso restart`.")] {
        let hook = home.command(env!("CARGO_BIN_EXE_sayso-hook"), "generic");
        Process::with_input(hook, payload.as_bytes()).denies(advice);
    }
}
