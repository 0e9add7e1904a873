//! When notifications are sent and what they say, seen through the webhook and the desktop.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::daemon::{Daemon, RISKY, second_event, with};
use crate::mock::{Call, Mock, Response};
use crate::process::{PATIENCE, Process, Said, eventually};
use crate::stand_ins::{STAY, ends, is_running};
use crate::support::Home;

pub const SECRET: &str = "ghp_0123456789abcdefghijABCDEFGHIJ";
const DESKTOP: &str = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };
const KEEPER: &str = if cfg!(target_os = "macos") { "caffeinate" } else { "systemd-inhibit" };

fn hooked(mock: &Mock, settings: &str) -> Daemon {
    Daemon::notifying(Home::new(), &format!("webhook = '{}/private-topic'\n{settings}", mock.url))
}

impl Daemon {
    /// A held call that is the only one of its session.
    pub fn ask_to(&self, command: &str) -> (Process, String) {
        let session = sayso_protocol::ids::new_id().unwrap();
        let hook = self.send(&with(&self.bash(command), json!({"session_id": session})));
        let is_it = |request: &Value| request["card"]["session"] == *session;
        let request = eventually(|| self.json("pending --json").into_iter().find(is_it));
        (hook, request["id"].as_str().unwrap().into())
    }

    fn set_visible(&self, visible: bool) {
        assert_eq!(self.api("PUT", "/api/presence", &json!({"visible": visible})).0, 204);
    }
}

#[test]
fn a_webhook_hears_of_a_request_without_its_secret() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "webhook_token = 'tk_1'");
    let (_hook, id) = daemon.ask_to(&format!("GH_TOKEN={SECRET} {RISKY}"));
    let call = mock.call(0);
    let said = call.json();
    assert_eq!(said["title"], "Critical: claude in project");
    assert!(said["body"].as_str().unwrap().contains(&format!("**** {RISKY}")), "{said}");
    assert_eq!(said["link"], format!("{}/#request={id}", daemon.url));
    assert!(!call.text().contains("ghp_"));
    assert_eq!(call.headers["authorization"], "Bearer tk_1");
}

#[test]
fn an_absence_that_runs_out_is_announced_with_its_digest() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "");
    daemon.stdout("away 1h");
    assert_eq!(daemon.api("POST", "/api/controls", &json!({"type": "back"})).0, 200);
    daemon.stdout("away 1h");
    daemon.send(&daemon.bash(RISKY)).denies("away");
    // The desk has to hear of an absence before it is over.
    daemon.stdout("away 3s");
    let said = mock.call(0).json();
    assert_eq!(said["title"], "Your time away is over");
    assert_eq!(said["body"], format!("0 passed · 1 needed you and was denied\n1× {RISKY}"));
    let _waiting = daemon.ask_to("frobnicate");
    assert!(!mock.call(1).text().contains("away"));
}

#[test]
fn an_agents_text_stays_text_for_ntfy_and_slack() {
    let sent = |format: &str| -> Call {
        let mock = Mock::accepting();
        let daemon = hooked(&mock, &format!("webhook_format = '{format}'"));
        let folder = daemon.path("a\r\nActions: x&click=y");
        std::fs::create_dir_all(folder.join(".git")).unwrap();
        let call = daemon.bash("frobnicate '<!channel> <https://example.com|here>'");
        let _held = daemon.held(&with(&call, json!({"cwd": folder})));
        mock.call(0)
    };
    let ntfy = sent("ntfy");
    assert!(
        ntfy.path.starts_with("/private-topic?title=Approval+needed")
            && ntfy.text().starts_with("frobnicate '<!")
    );
    assert_eq!((ntfy.path.matches("click=").count(), ntfy.headers.get("actions")), (1, None));
    let slack = sent("slack");
    assert!(slack.text().contains("&lt;!channel&gt; &lt;https://example.com|here&gt;"));
    assert_eq!(slack.text().matches('<').count(), 1, "only the link to the app");
}

#[test]
fn a_notification_waits_for_an_open_app_and_is_dropped_once_answered() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "delay = '5m'");
    daemon.set_visible(true);
    let (_hook, id) = daemon.ask_to("frobnicate seen");
    thread::sleep(Duration::from_secs(1));
    daemon.answer(&id, "deny");
    daemon.set_visible(false);
    let _held = daemon.ask_to("frobnicate unseen");
    assert!(
        mock.call(0).text().contains("frobnicate unseen") && !mock.call(0).text().contains("frobnicate seen")
    );
}

#[test]
fn a_notification_waits_for_the_agents_own_prompt() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "delay = '2s'");
    let start = Instant::now();
    let (_hook, id) = daemon.held(&second_event(&daemon.bash(RISKY)));
    assert_eq!(daemon.request(&id)["card"]["at_terminal"], true);
    assert!(mock.call(0).at - start >= Duration::from_secs(2));
}

#[test]
fn a_burst_makes_one_notification_after_the_delay() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "delay = '5m'");
    // Not behind an open app: that is looked at a moment after a request comes, so closing it would race.
    let at_prompt = |number| daemon.held(&second_event(&daemon.bash(&format!("frobnicate {number}"))));
    let _held: Vec<_> = (0..6).map(at_prompt).collect();
    let _last = daemon.ask_to("frobnicate last");
    assert_eq!(mock.call(0).json()["title"], "7 requests wait for you");
    let _next = daemon.ask_to("frobnicate next");
    assert_eq!(mock.call(1).json()["title"], "Approval needed: claude in project");
}

#[test]
fn a_request_that_nobody_answers_at_the_open_app_is_sent_after_all() {
    let mock = Mock::accepting();
    let daemon = hooked(&mock, "delay = '2s'");
    daemon.set_visible(true);
    let start = Instant::now();
    let _held = daemon.ask_to(RISKY);
    assert!(mock.call(0).at - start >= Duration::from_secs(2));
}

#[test]
fn a_silent_service_holds_up_no_request_no_other_channel_and_no_exit() {
    let mock = Mock::start(|_, _| {
        thread::sleep(PATIENCE * 2);
        Response::new(200, "")
    });
    let home = Home::new();
    home.stand_in(DESKTOP, "");
    let mut daemon = Daemon::notifying(home, &format!("webhook = '{}'", mock.url));
    let _first = daemon.ask_to("frobnicate first");
    mock.call(0);
    let (hook, id) = daemon.ask_to("frobnicate '$(second)'");
    eventually(|| daemon.stand_in_calls().contains("frobnicate '$(second)'").then_some(()));
    daemon.answer(&id, "approve");
    assert_eq!(hook.said(), Said::Allow);
    daemon.process.signal(rustix::process::Signal::TERM);
    assert_eq!(daemon.process.exit_code(), Some(0));
}

#[test]
fn the_desktop_is_notified_in_the_language_of_the_locale() {
    let home = Home::new();
    home.stand_in(DESKTOP, "");
    let mut serve = home.sayso("serve --listen 127.0.0.1:0");
    serve.env("PATH", home.path("bin")).env("LANG", "ko_KR.UTF-8");
    let daemon = Daemon::launch(home, serve);
    let _held = daemon.ask_to(RISKY);
    eventually(|| daemon.stand_in_calls().contains("위험: project의 claude").then_some(()));
}

#[test]
fn a_failing_webhook_is_reported_without_its_address() {
    let mock = Mock::start(|call, _| Response::new(404, format!("no such page: {}", call.path)));
    let daemon = hooked(&mock, "");
    let output = daemon.sayso("devices test").output().unwrap();
    assert!(!output.status.success());
    assert_eq!(output.stdout, b"failed  the webhook: The webhook answered 404 Not Found.\n");
    let _held = daemon.ask_to(RISKY);
    eventually(|| daemon.read("log").contains("cannot notify the webhook").then_some(()));
    assert!(!daemon.read("log").contains("private-topic"));
}

#[test]
fn a_finish_is_told_only_on_request() {
    for (finished, first) in [(true, "claude in project has finished."), (false, RISKY)] {
        let mock = Mock::accepting();
        let daemon = hooked(&mock, &format!("delay = '0s'\nfinished = {finished}"));
        for (event, activity) in [("UserPromptSubmit", "working"), ("Stop", "finished")] {
            daemon.send(&with(&daemon.event(event), json!({"prompt": "Go"}))).exit_code();
            eventually(|| {
                (daemon.api("GET", "/api/sessions", &Value::Null).1[0]["activity"] == activity).then_some(())
            });
        }
        let _held = (!finished).then(|| daemon.ask_to(RISKY));
        let said = mock.call(0);
        assert!(
            said.text().contains(first) && said.text().contains("finished") == finished,
            "{}",
            said.text()
        );
    }
}

#[test]
fn the_computer_stays_awake_until_the_answer_or_a_crash() {
    let home = Home::new();
    home.stand_in(KEEPER, STAY);
    let daemon = Daemon::notifying(home, "");
    let (_hook, id) = daemon.ask_to(RISKY);
    let keeper = daemon.staying();
    assert!(is_running(keeper));
    daemon.answer(&id, "deny");
    ends(keeper);

    let _held = daemon.ask_to(RISKY);
    let keeper = daemon.staying();
    let _home = daemon.crash();
    ends(keeper);
}

#[test]
fn practice_is_marked_as_such_and_leaves_no_call_in_the_record() {
    let daemon = Daemon::new();
    let (_, request) = daemon.api("POST", "/api/practice", &json!({}));
    assert_eq!(request["card"]["causes"][0]["reason"], "practice");
    assert_eq!(daemon.api("POST", "/api/practice", &json!({})).1["id"], request["id"]);
    let edit = format!("/api/requests/{}/edit", request["id"].as_str().unwrap());
    assert!(
        daemon.api("POST", &edit, &json!({"command": "ls"})).1["message"].to_string().contains("practice")
    );
    let (_, answered) = daemon.answer(request["id"].as_str().unwrap(), "approve");
    assert_eq!(answered["standing"]["summary"], "Approved on the terminal. It was practice, so nothing ran.");
    assert_eq!((daemon.json("pending --json").len(), daemon.json("log --json").len()), (0, 0));
}

#[test]
fn a_wrong_setting_is_named() {
    let check = |settings: &str, message| {
        let home = Home::new();
        home.write(".config/sayso/config.toml", &format!("[notify]\n{settings}"));
        home.refuses("serve --listen 127.0.0.1:0", message);
    };
    check("delay = 'soon'", "`soon` is not a time");
    check("webhook = 'my-topic'", "`webhook` should look like");
    check("webhok = 'x'", "unknown field `webhok`");
}
