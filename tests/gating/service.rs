//! `sayso start`, `stop` and `restart`: detached, and against stand-ins for the service managers.

use std::fs;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::daemon::{DATA, Daemon, RISKY};
use crate::process::{Said, eventually};
use crate::stand_ins::ends;
use crate::support::{Home, succeeded};

pub const UNIT: &str = ".config/systemd/user/sayso.service";
const AGENT: &str = "Library/LaunchAgents/local.sayso.plist";
/// Runs what the unit says, with the variables that it names and no others.
const SYSTEMCTL: &str = r#"PATH=/usr/bin:/bin; unit=$HOME/.config/systemd/user/sayso.service
[ "$2" != start ] || eval "env -i HOME=\"\$HOME\" $(sed -n 's/^Environment=//p' "$unit" | tr '\n' ' ') \
    $(sed -n 's/^ExecStart=//p' "$unit") >/dev/null 2>&1 &""#;
const LAUNCHCTL: &str = r#"PATH=/usr/bin:/bin
[ "$1" != bootstrap ] || env -i HOME="$HOME" $(sed -n 's|^    <key>\(.*\)</key><string>\(.*\)</string>|\1=\2|p' "$3") \
    $(sed -n 's|.*<array><string>\(.*\)</string><string>\(.*\)</string></array>|\1 \2|p' "$3") >/dev/null 2>&1 &"#;

/// A home in which Sayso may be left running in the background.
pub struct Background(pub Home);

impl Background {
    pub fn new() -> Self {
        let home = Home::new();
        home.write(".config/sayso/config.toml", "listen = \"127.0.0.1:0\"\n");
        Self(home)
    }

    /// The account's own home, as far as Sayso can tell, with systemd.
    pub fn with_systemd() -> Self {
        let home = Self::new();
        home.stand_in("getent", r#"echo "dev:x:1000:1000::$HOME:/bin/sh""#);
        home.stand_in("systemctl", SYSTEMCTL);
        home
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        succeeded(self.run_with_stand_ins(line))
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.json("status --json")[0]["pid"].as_i64().unwrap().try_into().unwrap()).unwrap()
    }

    fn told_manager(&self) -> Vec<String> {
        let calls = self.stand_in_calls().replace(self.0.0.path().to_str().unwrap(), "~");
        fs::remove_file(self.path("calls")).ok();
        calls.lines().filter(|line| !line.starts_with("passwd") && *line != "-P").map(Into::into).collect()
    }
}

impl Deref for Background {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.sayso("stop").output().ok();
        self.sayso("stop").env("SAYSO_HOME", self.path("own")).output().ok();
    }
}

/// Sends routine calls from several threads for as long as `meanwhile` runs. Each must pass.
fn under_fire(home: &Home, meanwhile: impl FnOnce()) {
    struct CeaseFire<'a>(&'a AtomicBool);
    impl Drop for CeaseFire<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let _cease_fire = CeaseFire(&is_over);
        for _ in 0..6 {
            scope.spawn(|| {
                loop {
                    assert_eq!(home.send(&home.bash("ls")).said(), Said::Allow);
                    if is_over.load(Ordering::Relaxed) {
                        break;
                    }
                }
            });
        }
        meanwhile();
    });
}

fn pending_id(home: &Home) -> String {
    let output = || home.sayso("pending --json").output().unwrap().stdout;
    eventually(|| serde_json::from_slice::<Value>(&output()).ok())["id"].as_str().unwrap().into()
}

#[test]
fn it_starts_once_and_stops_and_then_calls_are_denied() {
    let home = Background::new();
    assert!(home.run("start").contains("has started"));
    let pid = home.pid();
    assert!(home.run("start").contains("is running"));
    assert_eq!(home.pid(), pid);
    assert_eq!(rustix::process::getsid(Some(pid)).unwrap(), pid, "it outlives its terminal");

    home.run("restart");
    ends(pid);
    let waiting = home.send(&home.bash(RISKY));
    pending_id(&home);
    home.run("install claude --yes");
    assert!(home.run("stop").contains("every tool call is denied in: claude"));
    waiting.denies("stopped before it answered");
    home.send(&home.bash("ls")).denies("not running");
    assert!(home.run("stop").contains("is not running"));
}

#[test]
fn no_call_fails_during_restarts() {
    let home = Background::new();
    home.run("start");
    under_fire(&home, || (0..5).for_each(|_| assert!(home.run("restart").contains("has restarted"))));
}

#[test]
fn a_daemon_in_a_terminal_restarts_in_place_and_keeps_its_flags() {
    let daemon = Daemon::start(Home::new(), "--deadline 90s");
    under_fire(&daemon, || (0..3).for_each(|_| drop(daemon.stdout("restart"))));
    let status = daemon.json("status --json").remove(0);
    assert_eq!((&status["pid"], &status["deadline_seconds"]), (&daemon.process.0.id().into(), &90.into()));
}

#[test]
fn a_waiting_call_is_asked_again_after_a_restart() {
    let home = Background::new();
    home.run("start");
    let waiting = home.send(&home.bash(RISKY));
    let before = pending_id(&home);
    home.run("restart");
    let after = pending_id(&home);
    assert_ne!(after, before);
    home.refuses(&format!("approve {before}"), "Too late");
    home.stdout(&format!("approve {after}"));
    assert_eq!(waiting.said(), Said::Allow);
}

#[test]
fn an_upgrade_restarts_the_daemon_unless_it_would_not_run() {
    let home = Background::new();
    let (program, lock) = (home.path("installed/sayso"), format!("{DATA}/serve.lock"));
    let install = |script: &str| {
        home.write("installed/.keep", "");
        let script = format!("{script} && /bin/chmod +x \"$1.new\" && /bin/mv \"$1.new\" \"$1\"");
        let mut shell = home.command("/bin/sh", "-c");
        succeeded(shell.args([&script, env!("CARGO_BIN_EXE_sayso")]).arg(&program).output().unwrap());
    };
    install(r#"/bin/cp "$0" "$1.new""#);
    succeeded(home.command(program.to_str().unwrap(), "start").output().unwrap());
    let first_run = home.read(&lock);

    install(r#"printf '#!/bin/sh\nexit 1\n' >"$1.new""#);
    eventually(|| home.read(&format!("{DATA}/sayso.log")).contains("would not start").then_some(()));
    assert_eq!(home.read(&lock), first_run);

    under_fire(&home, || {
        install(r#"/bin/cp "$0" "$1.new""#);
        eventually(|| (home.read(&lock) != first_run).then_some(()));
    });
    // This test's own program is yet another build.
    assert!(home.run("start").contains("has restarted"));
}

#[test]
fn a_start_that_fails_says_why_and_a_restart_that_would_fail_is_not_tried() {
    let home = Background::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    home.refuses(&format!("start --listen {}", taken.local_addr().unwrap()), "choose another with --listen");

    home.write(".config/sayso/config.toml", "# mine\r\n[notify]\r\ndelay = \"1s\"\r\n");
    home.run("start --listen 127.0.0.1:0");
    let saved = home.read(".config/sayso/config.toml");
    assert_eq!(saved, "listen = \"127.0.0.1:0\"\r\n# mine\r\n[notify]\r\ndelay = \"1s\"\r\n");
    let pid = home.pid();
    home.write(".config/sayso/config.toml", "lisen = 1");
    home.refuses("restart", "lisen");
    assert_eq!(home.pid(), pid);
}

#[test]
fn a_frozen_daemon_is_replaced() {
    let home = Background::new();
    home.run("start");
    let frozen = home.pid();
    kill_process(frozen, Signal::STOP).unwrap();
    home.run("restart");
    ends(frozen);
    assert_eq!(home.send(&home.bash("ls")).said(), Said::Allow);
}

#[test]
fn the_log_stays_short() {
    let home = Background::new();
    home.run("start");
    let log = format!("{DATA}/sayso.log");
    home.write(&log, &"a line\n".repeat(500_000));
    eventually(|| home.read(&log).is_empty().then_some(()));
    assert!(home.read(&format!("{log}.old")).len() <= 1 << 20);
    crate::process::Process::with_input(home.hook(""), b"{").denies("could not read");
    assert!(home.read(&log).starts_with("20") && home.read(&log).contains("refused an event"));
}

#[test]
fn systemd_runs_the_unit_and_uninstalling_takes_it_away() {
    let home = Background::with_systemd();
    assert!(home.run("start").contains("as a systemd service"));
    let enable = format!("--user enable ~/{UNIT}");
    let start = ["--user daemon-reload", &enable, "--user start sayso.service"];
    assert_eq!(home.told_manager(), [&["--user show-environment"][..], &start].concat());
    assert!(home.read(UNIT).contains(&format!("Environment=\"PATH={}\"\n", home.path("bin").display())));

    under_fire(&home, || drop(home.run("restart")));
    assert_eq!(home.told_manager(), [&["--user stop sayso.service"][..], &start].concat());

    let pid = home.pid();
    home.run("uninstall --all --yes");
    assert_eq!(
        home.told_manager(),
        ["--user stop sayso.service", "--user disable sayso.service", "--user daemon-reload"]
    );
    ends(pid);
    assert!(!home.path(".config/systemd").exists());
}

#[test]
fn a_service_trusts_the_roots_of_the_shell_that_started_it() {
    let home = Background::with_systemd();
    let roots = [("SSL_CERT_FILE", home.path("roots.pem")), ("SSL_CERT_DIR", home.path("roots"))];
    succeeded(home.with_stand_ins("start").envs(roots.clone()).output().unwrap());
    for (name, path) in roots {
        assert!(home.read(UNIT).contains(&format!("Environment=\"{name}={}\"\n", path.display())), "{name}");
    }
}

#[test]
fn launchd_runs_the_agent_and_uninstalling_takes_it_away() {
    let home = Background::new();
    home.stand_in("id", r#"echo "dev:********:501:20::0:0:Dev:$HOME:/bin/zsh""#);
    home.stand_in("launchctl", LAUNCHCTL);
    assert!(home.run("start").contains("as a launchd service"));
    let domain = format!("gui/{}", rustix::process::getuid().as_raw());
    let unload = format!("bootout {domain}/local.sayso");
    assert_eq!(
        home.told_manager(),
        [format!("print {domain}"), unload.clone(), format!("bootstrap {domain} ~/{AGENT}")]
    );

    home.run("uninstall --all --yes");
    assert_eq!(home.told_manager(), [unload]);
    home.refuses("status", "not running");
    assert!(!home.path("Library").exists());
}

#[test]
fn a_trial_in_another_folder_never_speaks_to_the_service_manager() {
    let home = Background::with_systemd();
    home.run("start");
    home.told_manager();
    let (pid, unit) = (home.pid(), home.read(UNIT));
    let own = |line: &str| {
        home.sayso(line).env("PATH", home.path("bin")).env("SAYSO_HOME", home.path("own")).output().unwrap()
    };
    for line in ["start --listen 127.0.0.1:0", "restart", "stop", "uninstall --all --yes"] {
        succeeded(own(line));
    }
    assert!(
        String::from_utf8(own("start --service systemd").stderr).unwrap().contains("another data folder")
    );
    assert_eq!((home.told_manager(), home.pid(), home.read(UNIT)), (Vec::new(), pid, unit));

    let elsewhere = Background::with_systemd();
    elsewhere.stand_in("getent", "echo dev:x:1000:1000::/home/dev:/bin/sh");
    assert!(!elsewhere.run_with_stand_ins("start --service systemd").status.success());
    for line in ["start", "restart", "uninstall --all --yes"] {
        elsewhere.run(line);
    }
    assert_eq!(elsewhere.told_manager(), Vec::<String>::new());
}

#[test]
fn a_unit_carries_sayso_home_when_the_service_is_asked_for() {
    let home = Background::with_systemd();
    let own = |line: &str| {
        succeeded(
            home.sayso(line)
                .env("PATH", home.path("bin"))
                .env("SAYSO_HOME", home.path("own"))
                .output()
                .unwrap(),
        )
    };
    own("start --service systemd --listen 127.0.0.1:0");
    assert!(home.read(UNIT).contains(&format!("\"SAYSO_HOME={}\"", home.path("own").display())));
    assert!(own("restart").contains("as a systemd service"));
}
