//! A shared desk, with gates and members in homes of their own.

mod approvers;
mod faults;
mod frozen;
mod limits;
mod moving;
mod notices;
#[path = "../../support/postgres.rs"]
#[expect(clippy::expect_used, reason = "a test's helpers fail the test")]
mod postgres;
#[path = "../../support/proxy.rs"]
#[expect(dead_code, reason = "shared with the soak")]
mod proxy;
mod routes;
mod screens;
mod secrets;
mod spaces;
mod terminal;

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::Stdio;

use serde_json::{Value, json};

use self::postgres::Postgres;
use crate::daemon::{DATA, Daemon, http};
use crate::process::{Process, eventually};
use crate::support::Home;

pub struct Team {
    pub database: String,
    pub postgres: Option<Postgres>,
    home: Home,
}

pub struct Desk {
    pub process: Process,
    pub url: String,
}

/// A member's terminal.
pub struct Member {
    home: Home,
    pub url: String,
    pub token: String,
}

impl Team {
    pub fn on_sqlite() -> Self {
        Self::on_sqlite_in(Home::new())
    }

    pub fn on_sqlite_in(home: Home) -> Self {
        Self { database: format!("sqlite://{}", home.path("desk.db").display()), postgres: None, home }
    }

    pub fn on_postgres() -> Self {
        let postgres = Postgres::new();
        Self { database: postgres.url(), postgres: Some(postgres), home: Home::new() }
    }

    pub fn desk(&self) -> Desk {
        self.desk_at("http://127.0.0.1:0")
    }

    pub fn desk_at(&self, url: &str) -> Desk {
        let line =
            format!("desk --database {} --listen {}", self.database, url.trim_start_matches("http://"));
        let mut process = Process(self.home.sayso(&line).stdout(Stdio::piped()).spawn().unwrap());
        let said = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Desk { process, url: said.rsplit(' ').next().unwrap().into() }
    }

    /// `whom` is such as `admin --name ana`.
    pub fn invite(&self, whom: &str) -> String {
        let printed = self.home.stdout(&format!("desk invite --database {} --as {whom}", self.database));
        printed.strip_suffix('\n').unwrap().into()
    }

    pub fn member(&self, url: &str, whom: &str) -> Member {
        let home = Home::new();
        home.stdout(&format!("join {url} {}", self.invite(whom)));
        let enrolment: Value = serde_json::from_str(&home.read(&format!("{DATA}/member.json"))).unwrap();
        Member { token: enrolment["token"].as_str().unwrap().into(), url: url.into(), home }
    }

    /// `flags` is such as `--name ana`. It is linked when this returns.
    pub fn gate(&self, url: &str, flags: &str) -> Daemon {
        let home = Home::new();
        home.stdout(&format!("join {url} {}", self.invite(&format!("gate {flags}"))));
        let gate = Daemon::start(home, "");
        gate.is_linked(true);
        gate
    }
}

impl Daemon {
    #[track_caller]
    pub fn is_linked(&self, wanted: bool) {
        eventually(|| (self.json("status --json")[0]["link_problem"].is_null() == wanted).then_some(()));
    }

    /// Waits until the spaces in force have this piece of JSON. The desk waits only half a second for a gate.
    #[track_caller]
    pub fn learns(&self, json: &str) {
        eventually(|| self.read(&format!("{DATA}/spaces.json")).contains(json).then_some(()));
    }
}

impl Deref for Member {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Member {
    pub fn api(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        self.api_in(None, method, path, body)
    }

    pub fn api_in(&self, space: Option<&str>, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let bearer = format!("Bearer {}", self.token);
        let headers = Vec::from_iter(
            [("authorization", bearer.as_str())].into_iter().chain(space.map(|space| ("sayso-space", space))),
        );
        http(method, &format!("{}/api/{path}", self.url), &headers, body)
    }

    #[track_caller]
    pub fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.api(method, path, &body);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null)
    }

    /// It is in force at `gate` when this returns.
    #[track_caller]
    pub fn add_rule(&self, gate: &Daemon, rule: Value) {
        let policy = self.ok("POST", "policy", json!({"type": "add", "rule": rule}));
        gate.learns(&policy["text"].to_string());
    }

    /// Waits for the pending request of this command.
    #[track_caller]
    pub fn request(&self, command: &str) -> Value {
        let all = || self.api("GET", "requests", &Value::Null).1.as_array().cloned().unwrap_or_default();
        eventually(|| all().into_iter().find(|request| request["card"]["action"]["command"] == command))
    }

    pub fn answer(&self, request: &Value, answer: &str) -> (u16, Value) {
        let path = format!("requests/{}/decision", request["id"].as_str().unwrap());
        self.api("POST", &path, &json!({"digest": request["digest"], "answer": answer}))
    }

    /// Waits until the record has this many calls. Newest first.
    #[track_caller]
    pub fn record(&self, calls: usize) -> Vec<Value> {
        let all = || self.api("GET", "record?limit=1000", &Value::Null).1.as_array().cloned();
        eventually(|| all().filter(|record| record.len() == calls))
    }
}
