//! A day's work with secrets in everything that an agent or a person can write.

use serde_json::{Value, json};

use super::Planter;
use super::shapes::{ARGUMENTS, COMMANDS, TEXT};
use crate::daemon::{Daemon, http, ran, second_event, with};
use crate::process::{Process, eventually};
use crate::support::POLICY;

pub struct Day<'a> {
    pub gate: &'a Daemon,
    /// The desk's, and a token for it.
    pub url: &'a str,
    pub token: String,
    pub planter: &'a Planter,
}

impl Day<'_> {
    pub fn work(&self) {
        self.commands();
        self.tools_of_each_agent();
        self.conversation();
        self.answers();
        self.trust();
    }

    /// What the desk says of the past.
    pub fn search_reports(&self) {
        let is_whole = |record: &Value| record[0]["by"]["type"] == "away";
        let record = eventually(|| Some(self.api("GET", "record?limit=1000", Value::Null)).filter(is_whole));
        assert!(record.as_array().unwrap().len() > COMMANDS.len() + 20);
        let asked = record.as_array().unwrap().iter().filter(|call| call["standing"].is_object());
        let cards = asked.map(|call| format!("requests/{}", call["id"].as_str().unwrap()));
        let reports = [
            "record?limit=1000",
            "record/export",
            "record/export?format=csv",
            "stats",
            "suggestions",
            "sessions",
            "digest",
            "policy",
        ];
        for path in cards.chain(reports.map(String::from)) {
            let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
            let request = agent
                .get(format!("{}/api/{path}", self.url))
                .header("authorization", format!("Bearer {}", self.token));
            let body = request
                .call()
                .map_err(|error| format!("{path}: {error}"))
                .unwrap()
                .body_mut()
                .read_to_vec()
                .unwrap();
            self.planter.search(path.split('/').next().unwrap(), &body);
        }
    }

    #[track_caller]
    pub fn api(&self, method: &str, path: &str, body: Value) -> Value {
        let bearer = format!("Bearer {}", self.token);
        let (status, answer) =
            http(method, &format!("{}/api/{path}", self.url), &[("authorization", &bearer)], &body);
        assert_eq!(status, 200, "{path}: {answer}");
        answer
    }

    /// The one request, unless the hook has its answer first.
    fn request(&self, hook: &mut Process) -> Option<Value> {
        eventually(|| match hook.0.try_wait().unwrap() {
            Some(_) => Some(None),
            None => self.pending().map(Some),
        })
    }

    fn pending(&self) -> Option<Value> {
        self.api("GET", "requests", Value::Null).as_array_mut().unwrap().pop()
    }

    fn decide(&self, request: &Value, decision: Value) {
        let decision = with(&json!({"digest": request["digest"], "answer": "approve"}), decision);
        self.api("POST", &format!("requests/{}/decision", request["id"].as_str().unwrap()), decision);
    }

    /// In a session of its own, so that no answer reaches another call.
    fn settle(&self, agent: &str, call: &Value, decision: Value) -> Value {
        let id = sayso_protocol::ids::new_id().unwrap();
        let call = with(call, json!({"session_id": id, "session": id}));
        let mut hook = self.gate.send_as(agent, &call);
        if let Some(request) = self.request(&mut hook) {
            self.decide(&request, decision);
        }
        hook.exit_code();
        call
    }

    fn plant(&self, shape: &str) -> String {
        self.planter.plant(shape)
    }

    fn arguments(&self) -> Value {
        serde_json::from_str(&self.plant(ARGUMENTS)).unwrap()
    }

    fn commands(&self) {
        for shape in COMMANDS {
            self.settle("claude", &self.gate.bash(&self.plant(shape)), json!({}));
        }
    }

    fn tools_of_each_agent(&self) {
        let (gate, text) = (self.gate, || self.plant(TEXT));
        let command = || self.plant(COMMANDS[6]);
        let added = format!("*** Add File: /srv/a\n+{}", text().trim_end().replace('\n', "\n+"));
        let edits = json!([{"old_string": text(), "new_string": text()}]);
        let calls = [
            ("claude", gate.call("Write", json!({"file_path": "/srv/a", "content": text()}))),
            ("claude", gate.call("Write", json!({"file_path": "a.md", "content": text()}))),
            ("claude", gate.call("Write", json!({"file_path": ".env", "content": self.plant("A=§")}))),
            (
                "claude",
                gate.call("Edit", json!({"file_path": "/srv/a", "old_string": text(), "new_string": text()})),
            ),
            ("claude", gate.call("MultiEdit", json!({"file_path": "/srv/a", "edits": edits}))),
            (
                "claude",
                gate.call(
                    "WebFetch",
                    json!({"url": self.plant("https://me:§@example.com/?key=§"), "prompt": text()}),
                ),
            ),
            ("claude", gate.call("WebSearch", json!({"query": self.plant("why is ghp_§ refused")}))),
            ("claude", gate.call("Grep", json!({"pattern": self.plant("ghp_§")}))),
            ("claude", gate.call("Task", json!({"prompt": text()}))),
            ("claude", gate.call("NewTool", self.arguments())),
            ("claude", gate.call("mcp__vault__put", self.arguments())),
            ("claude", gate.call("Bash", json!(text()))),
            ("claude", with(&gate.bash("ls"), json!({"hook_event_name": text()}))),
            ("codex", gate.codex("Bash", &command())),
            ("codex", gate.patch(&added)),
            (
                "gemini",
                gate.gemini("run_shell_command", json!({"command": command(), "description": text()})),
            ),
            ("gemini", gate.gemini("write_file", json!({"file_path": "/srv/a", "content": text()}))),
            (
                "gemini",
                gate.gemini("web_fetch", json!({"prompt": self.plant("Read https://example.com/?token=§")})),
            ),
            ("generic", json!({"tool": "shell", "input": {"command": command()}})),
            ("generic", json!({"tool": "send", "input": self.arguments()})),
        ];
        for (agent, call) in calls {
            self.settle(agent, &call, json!({}));
        }
        crate::relay::secrets::call_through(gate, self.arguments(), &text(), || {
            self.decide(&eventually(|| self.pending()), json!({}));
        });
    }

    /// Prompts, the transcript, results and errors.
    fn conversation(&self) {
        let (gate, text) = (self.gate, || self.plant(TEXT));
        gate.prompt(&text());
        let said = json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text()}]}});
        gate.write("chat.jsonl", &format!("{said}\n"));
        let call = with(&gate.bash("frob"), json!({"transcript_path": gate.path("chat.jsonl")}));
        let mut hook = gate.send(&call);
        let request =
            eventually(|| self.pending().filter(|request| request["context"]["agent_said"].is_string()));
        self.planter.search("context", request["context"].to_string().as_bytes());
        self.decide(&request, json!({}));
        hook.exit_code();
        gate.send(&with(&ran(&call), json!({"tool_response": {"stdout": text()}}))).said();
        gate.send(&with(&call, json!({"hook_event_name": "PostToolUseFailure", "error": text()}))).said();
        gate.send(&with(&gate.event("Stop"), json!({"last_assistant_message": text()}))).said();
    }

    fn answers(&self) {
        let gate = self.gate;
        // Only the command shows that the word in the description and in the message is a secret.
        let secret = self.plant("§");
        let input =
            json!({"command": format!("mysql -p{secret}"), "description": format!("Log in with {secret}")});
        let message = format!("Not with {secret}. {}", self.plant(TEXT));
        let mut hook = gate.send(&gate.call("Bash", input));
        self.decide(&self.request(&mut hook).unwrap(), json!({"answer": "deny", "message": message}));
        hook.denies(&secret);

        let questions =
            json!({"questions": [{"question": "What is the password?", "options": [{"label": "None"}]}]});
        let asks = |tool, input| second_event(&gate.call(tool, input));
        let event = "claude --event permission";
        self.settle(event, &asks("AskUserQuestion", questions), json!({"answers": [self.plant("§")]}));
        self.settle(event, &asks("ExitPlanMode", json!({"plan": self.plant(TEXT)})), json!({}));

        let mut hook = gate.send(&with(&gate.bash("frob"), json!({"session_id": "edits"})));
        let request = self.request(&mut hook).unwrap();
        let path = format!("requests/{}/edit", request["id"].as_str().unwrap());
        let edit = self.api("POST", &path, json!({"command": self.plant("frob --password §")}));
        self.decide(&request, json!({"digest": edit["digest"]}));
        hook.exit_code();
    }

    /// Grants, saved rules, suggestions and an absence.
    fn trust(&self) {
        let gate = self.gate;
        for shape in ["API_TOKEN=§; twiddle $API_TOKEN up", "twiddle --token § up", "kill --token § x"] {
            let command = self.plant(shape);
            for scope in ["kind", "task", "once", "project"] {
                let mut hook = gate.send(&with(&gate.bash(&command), json!({"session_id": scope})));
                if let Some(request) = self.request(&mut hook) {
                    let is_offered = !request["card"]["offers"][scope].is_null();
                    self.decide(
                        &request,
                        if is_offered { json!({"reach": {"scope": scope}}) } else { json!({}) },
                    );
                }
                hook.exit_code();
            }
        }
        self.planter.search("policy.toml", std::fs::read(gate.path(POLICY)).unwrap_or_default().as_slice());
        self.api("POST", "controls", json!({"type": "away", "seconds": 3600}));
        gate.send(&gate.bash(&self.plant(COMMANDS[3]))).denies("away");
        self.api("POST", "controls", json!({"type": "back"}));
    }
}
