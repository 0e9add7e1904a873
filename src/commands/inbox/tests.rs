//! The inbox on a test screen, with a clock of its own.

use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::style::Modifier;
use sayso_desk::views::NewDecision;
use sayso_protocol::clock;
use serde_json::{Value, json};

use super::News;
use super::desk::{Order, Reply};
use super::state::{SETTLING, State};

struct Screen {
    state: State,
    terminal: Terminal<TestBackend>,
    now: Instant,
    /// What was sent to the desk, in short.
    orders: Vec<String>,
}

fn request(id: &str, risk: &str, command: &str) -> Value {
    let start = command.rfind("rm").unwrap_or(0);
    json!({
        "id": id, "digest": format!("of-{id}"), "created_at": 0, "deadline": clock::now() + 600_000,
        "standing": {"state": "pending", "summary": ""}, "siblings": [],
        "approved_by": [], "needs_passkey": false,
        "card": {
            "agent": "claude", "session": "one", "tool": "Bash", "cwd": "/project", "risk": risk, "arguments": {},
            "action": {"type": "shell", "command": command, "unsandboxed": false},
            "causes": [{"reason": "test", "risk": risk, "why": "It stopped.", "span": {"start": start, "end": command.len()}}],
            "highlights": [], "at_terminal": false,
        },
    })
}

fn settled(id: &str, summary: &str) -> Value {
    let mut request = request(id, "sensitive", "done");
    request["standing"] = json!({"state": "approved", "summary": summary});
    request
}

fn in_short((id, NewDecision { digest, answer, message, answers, reach }): (String, NewDecision)) -> String {
    let words: Vec<String> = (message.into_iter().chain(answers))
        .chain(reach.scope.map(|scope| format!("{scope:?}")))
        .chain(reach.seconds.map(|seconds| seconds.to_string()))
        .chain(reach.siblings.iter().map(|digest| format!("+{digest}")))
        .chain(reach.left_out.iter().map(|digest| format!("-{digest}")))
        .collect();
    format!("{answer:?} {id} {digest} {}", words.join("|")).trim().to_owned()
}

fn sibling(digest: &str, risk: &str) -> Value {
    let card = &request(digest, risk, &format!("touch {digest}"))["card"];
    json!({"digest": digest, "card": card, "preview": {"items": [], "partial": false}})
}

impl Screen {
    fn sized(width: u16, height: u16, requests: &[Value]) -> Self {
        let terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let mut screen = Self { state: State::default(), terminal, now: Instant::now(), orders: Vec::new() };
        screen.snapshot(requests);
        screen.pause();
        screen
    }

    fn new(requests: &[Value]) -> Self {
        Self::sized(60, 15, requests)
    }

    fn hear(&mut self, news: News) {
        self.orders.extend(self.state.hear(news).map(|order| match order {
            Order::Decide(id, decision) => in_short((id, decision)),
            Order::DecideSeveral(decisions) => {
                decisions.into_iter().map(in_short).collect::<Vec<_>>().join(";")
            }
            Order::Edit(id, command) => format!("Edit {id} {command}"),
        }));
        self.terminal.draw(|frame| super::draw::draw(frame, &mut self.state)).unwrap();
        self.state.drawn(self.now);
    }

    fn live(&mut self, event: Value) {
        self.hear(News::Live(serde_json::from_value(event).unwrap()));
    }

    fn snapshot(&mut self, requests: &[Value]) {
        let policy = json!({"mode": "normal", "problems": [], "controls": {}});
        self.live(
            json!({"type": "snapshot", "now": 0, "requests": requests, "policy": policy, "sessions": []}),
        );
    }

    fn arrives(&mut self, request: Value) {
        self.live(json!({"type": "request", "request": request}));
    }

    fn pause(&mut self) {
        self.now += SETTLING;
    }

    /// Ten keys a second.
    fn types(&mut self, keys: &str) {
        for letter in keys.chars() {
            self.now += Duration::from_millis(100);
            let code = match letter {
                '\n' => KeyCode::Enter,
                '\u{1b}' => KeyCode::Esc,
                '\u{8}' => KeyCode::Backspace,
                _ => KeyCode::Char(letter),
            };
            self.hear(News::Typed(Event::Key(code.into()), self.now));
        }
    }

    #[track_caller]
    fn shows(&self, texts: &[&str]) {
        let screen = self.terminal.backend().to_string();
        texts.iter().for_each(|text| assert!(screen.contains(text), "no `{text}` in\n{screen}"));
    }
}

#[test]
fn keys_give_answers() {
    let option = |label| json!({"label": label, "description": ""});
    let choice =
        |multiple| json!({"question": "Which?", "options": [option("A"), option("B")], "multiple": multiple});
    let asking = |question| {
        let mut request = request("x", "read", "");
        request["card"]["question"] = question;
        request
    };
    let choices = asking(json!({"type": "choices", "choices": [choice(false), choice(true)]}));
    let (plain, critical) = (request("x", "sensitive", "ls"), request("x", "critical", "rm a"));
    for (request, keys, expected) in [
        (&plain, "aa", "Approve x of-x"),
        (&plain, "d", "Deny x of-x"),
        (&plain, "mbad idea\n", "Deny x of-x bad idea"),
        (&plain, "mno\u{1b}", ""),
        (&plain, "qa", ""),
        (&plain, "e\u{8}n é\na", "Edit x ln é"),
        (&critical, "aaa\n", ""),
        (&critical, "a\n\n", ""),
        (&critical, "ayes\n", "Approve x of-x"),
        (&choices, "a2\n1, 2\n", "Approve x of-x B|A, B"),
        (&choices, "a1 2\n\n", ""),
        (&choices, "aneither\n7\n", "Approve x of-x neither|7"),
        (&asking(json!({"type": "plan", "plan": "# Steps"})), "a", "Approve x of-x"),
    ] {
        let mut screen = Screen::new(std::slice::from_ref(request));
        screen.types(keys);
        assert_eq!(screen.orders.join(";"), expected, "{keys:?}");
    }
}

#[test]
fn an_answer_reaches_as_far_as_was_typed() {
    let reaching = |risk| {
        let mut request = request("x", risk, "ls");
        let cover = json!({"effects": ["unknown"], "kinds": []});
        request["card"]["offers"] = json!({"task": cover, "time": cover, "task_by_default": false});
        request["siblings"] =
            json!([sibling("a", "sensitive"), sibling("b", "critical"), sibling("c", "sensitive")]);
        request
    };
    let erase = "\u{8}".repeat(4);
    for (risk, keys, expected) in [
        ("sensitive", "a", "Approve x of-x"),
        ("sensitive", "t\n", "Approve x of-x Task"),
        ("sensitive", &format!("t{erase}2h\n"), "Approve x of-x Time|7200"),
        ("sensitive", &format!("t{erase}project\n"), ""),
        ("critical", "t\n\n", ""),
        ("critical", "t\nyes\n", "Approve x of-x Task"),
        ("sensitive", "s\n", "Approve x of-x +a|+c"),
        ("sensitive", "s\u{8}\n", "Approve x of-x +a|-c"),
        ("sensitive", &format!("s{erase}\u{8}2\n"), "Deny x of-x +a|-c"),
        ("sensitive", "s 5\n", ""),
        ("sensitive", "s 3\n\n", ""),
        ("sensitive", "s 3\nyes\n", "Approve x of-x +a|+b|+c"),
        ("sensitive", "D", "Deny x of-x -a|-b|-c"),
    ] {
        let mut screen = Screen::sized(80, 40, &[reaching(risk)]);
        screen.types(keys);
        assert_eq!(screen.orders.join(";"), expected, "{keys:?}");
    }
}

#[test]
fn a_sibling_that_arrives_during_the_review_is_no_part_of_it() {
    let mut screen = Screen::new(&[request("x", "sensitive", "ls")]);
    let (first, second) = (sibling("a", "sensitive"), sibling("b", "sensitive"));
    screen.live(json!({"type": "siblings", "id": "x", "siblings": [first]}));
    screen.shows(&["s: review 1 more"]);
    screen.types("s");
    screen.live(json!({"type": "siblings", "id": "x", "siblings": [second, first]}));
    screen.shows(&["[2] sensitive", "touch a"]);
    screen.types("\n");
    assert_eq!(screen.orders, ["Approve x of-x +a"]);
}

#[test]
fn a_review_is_sent_only_from_its_end() {
    let mut request = request("x", "sensitive", "ls");
    request["siblings"] = ["a", "b", "c"].map(|digest| sibling(digest, "sensitive")).into();
    let mut screen = Screen::new(&[request]);
    screen.types("s\n");
    screen.shows(&["touch c", "more to read"]);
    assert_eq!(screen.orders, [""; 0]);
    screen.types("\n");
    assert_eq!(screen.orders, ["Approve x of-x +a|+b|+c"]);
}

#[test]
fn marked_requests_are_answered_together_but_never_approved_if_critical() {
    let requests =
        [("x", "sensitive"), ("y", "critical"), ("z", "sensitive")].map(|(id, risk)| request(id, risk, "ls"));
    for (keys, expected) in [
        ("a", "Approve x of-x Once;Approve z of-z Once"),
        ("mno\n", "Deny x of-x no;Deny y of-y no;Deny z of-z no"),
        ("\u{1b}d", "Deny z of-z"),
    ] {
        let mut screen = Screen::new(&requests);
        for _ in &requests {
            screen.types("xj");
            screen.pause();
        }
        screen.shows(&["3 marked"]);
        screen.types(keys);
        assert_eq!(screen.orders.join(";"), expected, "{keys:?}");
    }
}

#[test]
fn a_card_never_takes_a_key_meant_for_another() {
    let mut screen = Screen::new(&[]);
    screen.arrives(request("x", "sensitive", "first"));
    screen.types("aaaaaaaaaaaaaaaaaaaa");
    screen.pause();
    screen.hear(News::Typed(Event::Paste("a".into()), screen.now));
    screen.arrives(request("y", "sensitive", "second"));
    screen.shows(&["│ first", "1 of 2 waiting"]);

    screen.arrives(settled("x", "Approved on Phone."));
    screen.types("a");
    screen.shows(&["│ second", "only just appeared"]);
    screen.pause();
    screen.types("mno");
    screen.arrives(request("z", "sensitive", "third"));
    screen.arrives(settled("y", "Approved on Phone."));
    screen.pause();
    screen.types(" dad\n");
    screen.shows(&["no dad", "no longer waits"]);
    screen.types("\u{1b}a");
    assert_eq!(screen.orders, [""; 0]);
    screen.pause();
    screen.types("a");
    assert_eq!(screen.orders, ["Approve z of-z"]);
}

#[test]
fn a_preview_that_has_just_appeared_takes_no_answer() {
    for (partial, orders) in [(true, 0), (false, 1)] {
        let mut screen = Screen::new(&[request("x", "sensitive", "first")]);
        screen.live(json!({"type": "preview", "id": "x", "preview": {"items": [], "partial": partial}}));
        screen.types("a");
        assert_eq!(screen.orders.len(), orders);
    }
}

#[test]
fn an_edit_is_judged_and_then_approved_by_its_own_digest() {
    let mut screen = Screen::new(&[request("x", "sensitive", "ls")]);
    screen.types("e; rm a\n");
    screen.hear(News::Replied(Err("That command is denied.".into())));
    screen.shows(&["ls; rm a", "is denied"]);
    screen.types("\n");
    let card = &request("x", "critical", "ls; rm a")["card"];
    let edit = json!({"digest": "edited", "card": card, "preview": {"items": [], "partial": true}});
    screen.hear(News::Replied(Ok(Reply::Edited(serde_json::from_value(edit).unwrap()))));
    screen.shows(&["judged again", "critical", "could not be worked out"]);
    screen.pause();
    screen.types("ayes\n");
    assert_eq!(screen.orders.last().unwrap(), "Approve x edited");
    screen.arrives(settled("x", "It ran."));
    screen.hear(News::Replied(Ok(Reply::Decided(serde_json::from_value(settled("x", "Not yet.")).unwrap()))));
    screen.shows(&["It ran.", "0 waiting"]);
}

#[test]
fn offline_nothing_is_sent_or_queued() {
    let mut screen = Screen::new(&[request("x", "sensitive", "ls")]);
    screen.hear(News::Offline("Sayso is not running.".into()));
    screen.shows(&["not running"]);
    screen.types("ad");
    screen.snapshot(&[]);
    screen.shows(&["No longer waiting"]);
    assert_eq!(screen.orders, [""; 0]);
}

#[test]
fn a_request_that_a_snapshot_had_no_room_for_goes_on_waiting() {
    let mut screen = Screen::new(&[request("x", "sensitive", "ls")]);
    let policy = json!({"mode": "normal", "problems": [], "controls": {}});
    screen.live(json!({"type": "snapshot", "now": 0, "requests": [], "more": ["x"], "policy": policy}));
    screen.arrives(request("x", "sensitive", "ls"));
    screen.pause();
    screen.types("a");
    assert_eq!(screen.orders, ["Approve x of-x"]);
}

#[test]
fn the_dangerous_part_is_marked_and_never_out_of_sight() {
    let screen = Screen::new(&[request("x", "critical", "ls é; rm \u{202e}a")]);
    let cells = screen.terminal.backend().buffer().content().iter();
    let marked: String =
        cells.filter(|cell| cell.modifier.contains(Modifier::UNDERLINED)).map(|cell| cell.symbol()).collect();
    assert_eq!(marked, "rm \\u{202e}a");
    Screen::new(&[request("x", "critical", &("ls\n".repeat(50) + "rm a"))]).shows(&["line 51: rm a", "more"]);
    Screen::new(&[request("x", "critical", &("漢".repeat(29) + "❤\u{fe0f}END"))]).shows(&["END"]);
}

#[test]
fn long_queues_and_diffs_can_be_read_to_their_end_at_any_size() {
    let requests: Vec<Value> =
        (0..500).map(|number| request(&format!("r{number}"), "sensitive", "ls")).collect();
    let lines: Vec<String> = (1..=20_000).map(|number| format!("+line {number}")).collect();
    let diff = json!({"type": "diff", "path": "a", "is_new": true, "added": 20_000, "removed": 0,
                      "hunks": [{"old_start": 1, "new_start": 1, "lines": lines}]});
    for (width, height) in [(60, 15), (130, 45)] {
        let mut screen = Screen::sized(width, height, &requests);
        screen.live(json!({"type": "preview", "id": "r1", "preview": {"items": [diff], "partial": false}}));
        screen.types("jG");
        screen.shows(&["+line 20000", "2 of 500 waiting"]);
    }
    for (width, height) in [(0, 0), (1, 1), (5, 40), (200, 3)] {
        let mut screen = Screen::sized(width, height, &requests[..2]);
        screen.types("Ga");
        assert_eq!(screen.orders, [""; 0]);
    }
}
