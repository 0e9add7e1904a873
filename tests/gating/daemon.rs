//! A running `sayso serve`, and the events that Claude Code would send it.

use std::ops::Deref;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::process::{Process, eventually};
use crate::support::Home;

pub const DATA: &str = ".local/share/sayso";
/// Asks under the default policy.
pub const RISKY: &str = "git push --force origin main";

pub struct Daemon {
    // Before `home`, so that it ends before its files go.
    pub process: Process,
    pub home: Home,
    pub url: String,
}

impl Deref for Daemon {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Daemon {
    pub fn new() -> Self {
        Self::start(Home::new(), "")
    }

    pub fn start(home: Home, flags: &str) -> Self {
        let serve = home.sayso(&format!("serve --listen 127.0.0.1:0 {flags}"));
        Self::launch(home, serve)
    }

    pub fn launch(home: Home, mut serve: Command) -> Self {
        let process = Process(serve.stdout(Stdio::null()).spawn().unwrap());
        let status =
            eventually(|| home.sayso("status --json").output().ok().filter(|status| status.status.success()));
        let status: Value = serde_json::from_slice(&status.stdout).unwrap();
        Self { process, home, url: status["url"].as_str().unwrap().into() }
    }

    /// Ends it with `kill -9`.
    pub fn crash(self) -> Home {
        self.home
    }

    pub fn token(&self) -> String {
        self.read(&format!("{DATA}/terminal-token"))
    }

    /// Sends `payload` and waits for its request. Returns the hook and the request's id.
    #[track_caller]
    pub fn held(&self, payload: &Value) -> (Process, String) {
        let known: Vec<Value> = self.json("pending --json");
        let hook = self.send(payload);
        let request = eventually(|| {
            self.json("pending --json")
                .into_iter()
                .find(|request| known.iter().all(|old| old["id"] != request["id"]))
        });
        (hook, request["id"].as_str().unwrap().into())
    }

    /// Calls the API with the terminal's token.
    pub fn api(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        self.http(method, path, &[("authorization", &format!("Bearer {}", self.token()))], body)
    }

    pub fn http(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &Value) -> (u16, Value) {
        http(method, &format!("{}{path}", self.url), headers, body)
    }

    pub fn request(&self, id: &str) -> Value {
        self.api("GET", &format!("/api/requests/{id}"), &Value::Null).1
    }

    pub fn answer(&self, id: &str, answer: &str) -> (u16, Value) {
        let decision = json!({"digest": self.request(id)["digest"], "answer": answer});
        self.api("POST", &format!("/api/requests/{id}/decision"), &decision)
    }

    /// Waits until a field of the request's standing has this value.
    #[track_caller]
    pub fn reaches(&self, id: &str, field: &str, value: &str) -> Value {
        eventually(|| Some(self.request(id)["standing"].clone()).filter(|standing| standing[field] == value))
    }
}

impl Home {
    pub fn hook(&self, flags: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_sayso-hook"), &format!("claude {flags}"))
    }

    /// Starts the hook as the installed settings would for this event.
    pub fn send(&self, payload: &Value) -> Process {
        let flags = match payload["hook_event_name"].as_str().unwrap() {
            "PreToolUse" => "",
            "PermissionRequest" => "--event permission",
            _ => "--event notice",
        };
        Process::with_input(self.hook(flags), payload.to_string().as_bytes())
    }

    pub fn event(&self, name: &str) -> Value {
        json!({"hook_event_name": name, "session_id": "one", "prompt_id": "first", "cwd": self.path("project"),
               "permission_mode": "default"})
    }

    pub fn call(&self, tool: &str, input: Value) -> Value {
        with(
            &self.event("PreToolUse"),
            json!({"tool_name": tool, "tool_input": input, "tool_use_id": "toolu_1"}),
        )
    }

    pub fn bash(&self, command: &str) -> Value {
        self.call("Bash", json!({"command": command}))
    }
}

/// `payload` with some fields replaced.
pub fn with(payload: &Value, fields: Value) -> Value {
    let mut changed = payload.as_object().unwrap().clone();
    changed.extend(fields.as_object().unwrap().clone());
    Value::Object(changed)
}

/// The `PermissionRequest` of a call, which does not name it.
pub fn second_event(call: &Value) -> Value {
    with(call, json!({"hook_event_name": "PermissionRequest", "tool_use_id": null}))
}

pub fn ran(call: &Value) -> Value {
    with(call, json!({"hook_event_name": "PostToolUse"}))
}

pub fn http(method: &str, url: &str, headers: &[(&str, &str)], body: &Value) -> (u16, Value) {
    let mut response = exchange(method, url, headers, body);
    (response.status().as_u16(), response.body_mut().read_json().unwrap_or_default())
}

pub fn exchange(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &Value,
) -> ureq::http::Response<ureq::Body> {
    let agent: ureq::Agent =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    match body {
        Value::Null => agent.run(request.body(()).unwrap()),
        _ => agent.run(request.header("content-type", "application/json").body(body.to_string()).unwrap()),
    }
    .unwrap()
}
