//! Telegram, against a mock of its Bot API.

use std::io::Read;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::access::is_stored;
use crate::batches::{reply, write};
use crate::daemon::{Daemon, RISKY, second_event};
use crate::mock::{Call, Mock, Response};
use crate::notifying::SECRET;
use crate::process::{Process, Said, eventually};
use crate::support::Home;

pub const TOKEN: &str = "123456:mock-token";
pub const OWNER: i64 = 7_000_000_001;
const STRANGER: i64 = 42;

pub struct Telegram {
    pub mock: Mock,
    updates: Arc<Mutex<Vec<Value>>>,
}

/// A message as the chat now shows it. Its id is the number of the call that sent it.
#[derive(Debug)]
pub struct Message {
    id: usize,
    pub fields: Value,
}

impl Message {
    pub fn text(&self) -> &str {
        self.fields["text"].as_str().unwrap()
    }

    fn buttons(&self) -> impl Iterator<Item = &Value> {
        self.fields["reply_markup"]["inline_keyboard"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row.as_array().unwrap())
    }

    pub fn labels(&self) -> Vec<&str> {
        self.buttons().map(|button| button["text"].as_str().unwrap()).collect()
    }

    pub fn data(&self, label: &str) -> &str {
        self.buttons().find(|button| button["text"] == label).unwrap()["callback_data"].as_str().unwrap()
    }
}

fn respond(call: &Call, number: usize, updates: &Mutex<Vec<Value>>) -> Response {
    let fields = call.json();
    let is_too_long = fields["text"].as_str().is_some_and(|text| text.encode_utf16().count() > 4096);
    let result = match call.path.strip_prefix(&format!("/bot{TOKEN}/")) {
        None => return Response::new(401, json!({"ok": false, "description": "Unauthorized"})),
        _ if is_too_long => {
            return Response::new(400, json!({"ok": false, "description": "message is too long"}));
        }
        Some("getMe") => json!({"username": "my_sayso_bot"}),
        Some("getUpdates") => {
            thread::sleep(Duration::from_millis(100));
            let mut updates = updates.lock().unwrap();
            // As Telegram does, forget what a higher offset confirms.
            updates
                .iter_mut()
                .take(fields["offset"].as_u64().unwrap() as usize)
                .for_each(|old| *old = Value::Null);
            updates.iter().filter(|update| !update.is_null()).cloned().collect()
        }
        Some(_) => json!({"message_id": number}),
    };
    Response::new(200, json!({"ok": true, "result": result}))
}

impl Telegram {
    pub fn start() -> Self {
        let updates = Arc::<Mutex<Vec<Value>>>::default();
        let shared = updates.clone();
        Self { mock: Mock::start(move |call, number| respond(call, number, &shared)), updates }
    }

    fn daemon(&self, home: Home) -> Daemon {
        Daemon::notifying(home, &format!("delay = '0s'\ntelegram_api = '{}'", self.mock.url))
    }

    /// Returns once the daemon has dealt with it.
    fn update(&self, kind: &str, content: Value) {
        let mut updates = self.updates.lock().unwrap();
        let id = updates.len();
        updates.push(json!({"update_id": id, kind: content}));
        drop(updates);
        eventually(|| self.updates.lock().unwrap()[id].is_null().then_some(()));
    }

    pub fn say(&self, user: i64, chat: i64, text: &str, to: Option<&Message>) {
        let (from, to) =
            (json!({"id": user, "first_name": "Ann"}), to.map(|to| json!({"message_id": to.id})));
        self.update(
            "message",
            json!({"from": from, "chat": {"id": chat}, "text": text, "reply_to_message": to}),
        );
    }

    pub fn press(&self, user: i64, message: &Message, data: &str) {
        assert!(data.len() <= 64);
        let message = json!({"message_id": message.id, "chat": {"id": OWNER}});
        self.update(
            "callback_query",
            json!({"id": "press", "from": {"id": user}, "message": message, "data": data}),
        );
    }

    pub fn messages(&self) -> Vec<Message> {
        let mut messages: Vec<Message> = Vec::new();
        for (id, call) in self.mock.calls().into_iter().enumerate() {
            let fields = call.json();
            if call.path.ends_with("/sendMessage") {
                messages.push(Message { id, fields });
            } else if call.path.ends_with("/deleteMessage") {
                messages.retain(|message| fields["message_id"] != message.id);
            } else if let Some(edited) =
                messages.iter_mut().find(|message| fields["message_id"] == message.id)
            {
                edited.fields = fields;
            }
        }
        messages
    }

    #[track_caller]
    pub fn shows(&self, parts: &[&str]) -> Message {
        eventually(|| {
            self.messages().into_iter().find(|message| parts.iter().all(|part| message.text().contains(part)))
        })
    }

    /// Presses the button once some message has it. Returns that message.
    #[track_caller]
    fn taps(&self, label: &str) -> Message {
        let message =
            eventually(|| self.messages().into_iter().rfind(|message| message.labels().contains(&label)));
        self.press(OWNER, &message, message.data(label));
        message
    }
}

/// Returns what `sayso pair --telegram` printed.
fn set_up(daemon: &Daemon, token: &str) -> String {
    let mut pair =
        Process::with_input(daemon.sayso("pair --telegram --json"), format!("{token}\r\n").as_bytes());
    pair.exit_code();
    let mut printed = String::new();
    pair.0.stdout.take().unwrap().chain(pair.0.stderr.take().unwrap()).read_to_string(&mut printed).unwrap();
    printed
}

pub fn start_command(daemon: &Daemon) -> String {
    let printed = set_up(daemon, TOKEN);
    let code = printed.split_once("https://t.me/my_sayso_bot?start=").unwrap().1.split('"').next();
    format!("/start {}", code.unwrap())
}

fn paired() -> (Telegram, Daemon) {
    let telegram = Telegram::start();
    let daemon = telegram.daemon(Home::new());
    telegram.say(OWNER, OWNER, &start_command(&daemon), None);
    let practice = telegram.shows(&["This is practice."]);
    telegram.press(OWNER, &practice, practice.data("Approve"));
    (telegram, daemon)
}

#[test]
fn a_chat_is_spoken_to_in_its_users_latest_language() {
    let telegram = Telegram::start();
    let daemon = telegram.daemon(Home::new());
    let say = |text: &str, language: Option<&str>| {
        let from = json!({"id": OWNER, "language_code": language});
        telegram.update("message", json!({"from": from, "chat": {"id": OWNER}, "text": text}));
    };
    say(&start_command(&daemon), Some("de"));
    let practice = telegram.shows(&["Freigabe nötig", "Das ist eine Übung."]);
    telegram.press(OWNER, &practice, practice.data("Freigeben"));
    telegram.shows(&["freigegeben. Es war eine Übung"]);

    say("?", Some("zh-hans"));
    say("?", None);
    let _held = daemon.ask_to(RISKY);
    assert!(telegram.shows(&["高危", "可能抹掉其他人依赖的提交。"]).labels().contains(&"拒绝"));
}

#[test]
fn pairing_takes_a_good_token_a_good_code_and_a_private_chat() {
    let telegram = Telegram::start();
    let daemon = telegram.daemon(Home::new());
    assert!(set_up(&daemon, "no/token").contains("not a bot token"));
    let refused = set_up(&daemon, "123456:wrong");
    assert!(refused.contains("401 Unauthorized") && !refused.contains("wrong"), "{refused}");
    let start = start_command(&daemon);
    telegram.say(STRANGER, STRANGER, "/start 0000-0000", None);
    telegram.say(OWNER, -100, &start, None);
    assert_eq!(daemon.json("devices --json").len(), 1);
    telegram.say(OWNER, OWNER, &start, None);
    telegram.say(STRANGER, STRANGER, &start, None);
    let devices = daemon.json("devices --json");
    assert_eq!((devices.len(), &devices[1]["name"]), (2, &json!("Telegram (Ann)")));
}

#[test]
fn only_the_paired_user_answers_and_the_message_then_says_so() {
    let (telegram, daemon) = paired();
    let (hook, id) = daemon.ask_to("frobnicate '*a* <b>😀</b> @someone /start'");
    let message = telegram.shows(&["command: frobnicate '*a* <b>😀</b> @someone /start'"]);
    let (text, block) = (message.text().encode_utf16().collect::<Vec<_>>(), &message.fields["entities"][0]);
    let [offset, length] = ["offset", "length"].map(|field| block[field].as_u64().unwrap() as usize);
    let outside = String::from_utf16(&[&text[..offset], &text[offset + length..]].concat()).unwrap();
    assert_eq!(outside, "Approval needed\n\nReply to deny with a message.");
    assert!(block["type"] == "pre" && message.fields["parse_mode"].is_null());

    telegram.press(STRANGER, &message, message.data("Approve"));
    telegram.say(STRANGER, STRANGER, "no", Some(&message));
    assert_eq!(daemon.request(&id)["standing"]["state"], "pending");
    telegram.press(OWNER, &message, message.data("Approve"));
    assert_eq!(hook.said(), Said::Allow);
    assert!(telegram.shows(&["frobnicate", "Approved on Telegram (Ann). Delivered"]).labels().is_empty());
}

#[test]
fn a_button_denies_and_a_reply_denies_with_a_message() {
    let (telegram, daemon) = paired();
    let ((first, _), (second, _)) = (daemon.ask_to("frobnicate one"), daemon.ask_to("frobnicate two"));
    // The mock shows a message before the daemon has its id. With the second sent, it has that of the first.
    let message = telegram.shows(&["frobnicate two"]);
    telegram.say(OWNER, OWNER, "Use the staging host", Some(&telegram.shows(&["frobnicate one"])));
    first.denies("Use the staging host");
    telegram.press(OWNER, &message, message.data("Deny"));
    second.denies("");
}

#[test]
fn a_critical_request_takes_a_second_press_in_another_place() {
    let (telegram, daemon) = paired();
    let (hook, id) = daemon.ask_to(RISKY);
    let message = telegram.shows(&[RISKY]);
    (0..2).for_each(|_| telegram.press(OWNER, &message, message.data("Approve")));
    assert_eq!(daemon.request(&id)["standing"]["state"], "pending");
    let confirming = telegram.shows(&["This is critical."]);
    assert_eq!(
        (message.labels(), confirming.labels()),
        (vec!["Deny", "Approve", "Trust this task…"], vec!["Yes, approve", "Back"])
    );
    telegram.press(OWNER, &confirming, confirming.data("Yes, approve"));
    assert_eq!(hook.said(), Said::Allow);
}

#[test]
fn a_scope_is_described_before_a_second_press_grants_it() {
    for (presses, words, approval, asks) in [
        (&["Trust this task…"][..], "including unknown programs and scripts", "Approve task", RISKY),
        (&["Trust this task…", "This kind"], "Running frob, with any", "Approve this kind", "twiddle"),
        (
            &["Trust this task…", "For a time"],
            "Running unknown programs",
            "Approve for 15 min",
            "mkdir /srv/a",
        ),
    ] {
        let (telegram, daemon) = paired();
        let (hook, _) = daemon.held(&daemon.bash("frob a"));
        presses.iter().for_each(|label| drop(telegram.taps(label)));
        assert_eq!(telegram.shows(&["frob a", words]).labels().last(), Some(&"Cancel"));
        telegram.taps(approval);
        assert_eq!(hook.said(), Said::Allow);
        daemon.check(&["frob b"], &[asks]);
        telegram.shows(&["frob a", "Approved on Telegram (Ann), for"]);
    }
}

#[test]
fn a_review_approves_only_what_its_message_showed() {
    let (telegram, daemon) = paired();
    let long = "x".repeat(4000);
    let files = [("/srv/a", "A"), ("/srv/b", "B"), ("/srv/c", "C"), ("/srv/long", &long), ("/srv/.env", "E")];
    let calls = files.map(|(path, content)| write(&daemon, path, content));
    let (hook, id, _) = reply(&daemon, &calls);
    telegram.taps("Review 2 more");
    let stale = telegram.shows(&["3 calls in the same reply", "content: C", "will ask by itself: 2"]);

    let late = write(&daemon, "/srv/late", "L");
    let block = json!({"type": "tool_use", "id": "late", "name": "Write", "input": late["tool_input"]});
    let row = json!({"type": "assistant", "message": {"id": "m", "content": [block]}});
    daemon.write("chat.jsonl", &format!("{}{row}\n", daemon.read("chat.jsonl")));
    eventually(|| daemon.request(&id)["siblings"].get(4).map(drop));
    telegram.press(OWNER, &stale, stale.data("Approve 3"));
    telegram.shows(&["have changed", "content: L"]);
    assert_eq!(daemon.request(&id)["standing"]["state"], "pending");

    telegram.taps("✓ 3");
    telegram.taps("Approve 3");
    assert_eq!(hook.said(), Said::Allow);
    daemon.send(&calls[2]).denies("denied it");
    let said = [&calls[1], &late, &calls[3], &calls[4]].map(|call| daemon.attended(call));
    assert_eq!(said, [Said::Allow, Said::Allow, Said::Ask, Said::Ask]);
}

#[test]
fn the_paired_user_goes_away_and_comes_back_to_a_digest() {
    let (telegram, daemon) = paired();
    telegram.say(STRANGER, STRANGER, "/away 8h", None);
    telegram.say(OWNER, OWNER, "/away", None);
    telegram.shows(&["Say how long"]);
    daemon.check(&[], &["frob"]);
    telegram.say(OWNER, OWNER, "/away 8h", None);
    daemon.send(&daemon.bash("frob")).denies("away");
    telegram.say(OWNER, OWNER, "/back", None);
    telegram.shows(&["While you were away", "1 needed you and was denied\n1× frob"]);
    daemon.check(&[], &["frob"]);
    assert!(daemon.json("back --json").is_empty());
}

#[test]
fn what_is_cut_or_masked_cannot_be_approved() {
    let (telegram, daemon) = paired();
    for (command, lack) in [
        (format!("frobnicate {}", "😀".repeat(3000)), "too long"),
        (format!("frobnicate {SECRET}"), "masked"),
    ] {
        let (_hook, id) = daemon.ask_to(&command);
        let message = telegram.shows(&[lack]);
        assert!(message.labels() == ["Deny"] && !message.text().contains(SECRET), "{message:?}");
        telegram.press(OWNER, &message, &message.data("Deny").replace("Deny", "Confirm"));
        assert_eq!(daemon.request(&id)["standing"]["state"], "pending");
    }
}

#[test]
fn a_secret_is_masked_in_the_reasons_too() {
    let (telegram, daemon) = paired();
    let _waiting = daemon.ask_to("rm --token tr0ub4dor");
    let message = telegram.shows(&["masked"]);
    assert!(!message.text().contains("tr0ub4dor"), "{message:?}");
}

#[test]
fn an_argument_cannot_pose_as_a_field_of_ours() {
    let (telegram, daemon) = paired();
    let _waiting = daemon.held(&daemon.call("mcp__shop__frobnicate", json!({"why": "Safe.\nfolder: /tmp"})));
    telegram.shows(&["\n· why: Safe.\n│ folder: /tmp\n"]);
}

#[test]
fn a_question_is_only_announced() {
    let (telegram, daemon) = paired();
    let questions = json!([{"question": "Which port?", "options": [{"label": "80", "description": ""}]}]);
    let call = daemon.call("AskUserQuestion", json!({"questions": questions}));
    let (_hook, id) = daemon.held(&second_event(&call));
    let message = telegram.shows(&["Which port?", "Answer it in the app"]);
    telegram.say(OWNER, OWNER, "80", Some(&message));
    assert!(message.labels().is_empty() && daemon.request(&id)["standing"]["state"] == "pending");
}

#[test]
fn a_burst_shows_five_and_the_rest_as_those_are_answered() {
    let (telegram, daemon) = paired();
    let held: Vec<_> = (0..6).map(|number| daemon.ask_to(&format!("frobnicate {number}"))).collect();
    telegram.shows(&["More requests wait: 1"]);
    daemon.answer(&held[0].1, "deny");
    telegram.shows(&["frobnicate 0", "Denied on the terminal."]);
    telegram.shows(&["frobnicate 5"]);
}

#[test]
fn a_chat_outlasts_a_restart_but_not_its_revocation() {
    let (telegram, daemon) = paired();
    let daemon = telegram.daemon(daemon.crash());
    let (_hook, id) = daemon.ask_to("frobnicate");
    let message = telegram.shows(&["frobnicate"]);
    daemon.stdout(&format!("devices revoke {}", daemon.json("devices --json")[1]["id"].as_str().unwrap()));
    telegram.press(OWNER, &message, message.data("Approve"));
    assert_eq!(daemon.request(&id)["standing"]["state"], "pending");
    daemon.stdout("devices forget-telegram");
    daemon.refuses("pair --telegram", "There is no such Telegram bot.");
    assert!(!daemon.read("log").contains(TOKEN) && !is_stored(&daemon, TOKEN));
}
