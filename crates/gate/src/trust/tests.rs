//! Drives a real gate through random orders of events, beside a plain model of what the design promises.
//! The two must agree on every call, so no grant outlives its scope, crosses sessions or clears more than it says.

use std::cell::Cell;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sayso_agents::Response;
use sayso_engine::EffectKind;
use sayso_engine::trust::{LONGEST_TASK, Moment, Scope};
use sayso_protocol::link::{Answer, Decision, Reach};
use sayso_protocol::paths::Paths;
use sayso_protocol::socket::Envelope;
use sayso_protocol::trust::{Control, SessionName};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::batches;
use crate::events::{self, Handled};
use crate::{Gate, Settings, answers};

const MINUTE: i64 = 60_000;
const POLICY: &str = "[[rule]]\noutcome = \"ask\"\ncommand = \"frob-ruled\"\n\
                      [[rule]]\noutcome = \"deny\"\ncommand = \"frob-banned\"\n";

/// What the design says of a step. The model knows nothing else about it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Class {
    Routine,
    Local(EffectKind),
    /// Something remote, or an MCP tool.
    NamedOnly,
    SecretFile,
    Critical,
    AskRule,
    DenyRule,
}

/// No two are of one kind or have one target.
const STEPS: [(&str, &str, Class); 14] = [
    ("Write", "notes.md", Class::Routine),
    ("Bash", "frob-one", Class::Local(EffectKind::Unknown)),
    ("Bash", "frob-two", Class::Local(EffectKind::Unknown)),
    ("Write", "/srv/sayso-model/first.txt", Class::Local(EffectKind::Write)),
    ("Write", "/srv/sayso-model/second.txt", Class::Local(EffectKind::Write)),
    ("Bash", "npm install left-pad", Class::Local(EffectKind::Install)),
    ("Bash", "git push origin alpha", Class::NamedOnly),
    ("Bash", "git push origin beta", Class::NamedOnly),
    ("mcp__demo__note", "", Class::NamedOnly),
    ("mcp__demo__memo", "", Class::NamedOnly),
    ("Read", ".env", Class::SecretFile),
    ("Bash", "rm -rf ~/Documents", Class::Critical),
    ("Bash", "frob-ruled", Class::AskRule),
    ("Bash", "frob-banned", Class::DenyRule),
];

#[derive(Debug, Clone)]
enum Event {
    Call {
        step: usize,
        reply: Reply,
        meanwhile: Option<Aside>,
    },
    Aside(Aside),
    Prompt,
    /// The agent begins a task whose prompt never reached the gate.
    UnheardPrompt,
    Stop,
    End,
    Restart,
}

/// What can also happen while a request waits.
#[derive(Debug, Clone)]
enum Aside {
    PromptInTurn,
    Safe,
    EndMode,
    Grant(EffectKind, u32),
    RevokeNewest,
    RevokeAll,
    Clock { wall: i64, steady: i64 },
}

#[derive(Debug, Clone)]
enum Reply {
    Approve(Scope, u32),
    /// With this step as its sibling.
    Batch(usize),
    Deny,
}

#[derive(Debug)]
struct ModelGrant {
    id: String,
    scope: Scope,
    effects: Vec<EffectKind>,
    step: Option<usize>,
    since: Moment,
    millis: i64,
}

#[derive(Debug, Default)]
struct Model {
    grants: Vec<ModelGrant>,
    denied: Vec<usize>,
    is_safe: bool,
    task: u32,
    prompt: u32,
}

impl Model {
    fn end_task(&mut self) {
        self.task += 1;
        self.grants.retain(|grant| grant.scope == Scope::Time);
        self.denied.clear();
    }

    fn expire(&mut self, batch_too: bool) {
        let now = NOW.get();
        self.grants.retain(|ModelGrant { since, millis, scope, .. }| {
            let within = |passed| (0..*millis).contains(&passed);
            (within(now.wall - since.wall) && within(now.steady - since.steady))
                || (*scope == Scope::Batch && !batch_too)
        });
    }

    fn is_cleared(&self, step: usize) -> bool {
        let covers = |grant: &ModelGrant| {
            grant.step == Some(step)
                || matches!(STEPS[step].2, Class::Local(kind) if grant.effects.contains(&kind))
        };
        let granted = self.grants.iter().any(|grant| grant.scope != Scope::Batch && covers(grant));
        !self.is_safe && !self.denied.contains(&step) && (granted || STEPS[step].2 == Class::Routine)
    }
}

thread_local!(static NOW: Cell<Moment> = Cell::default());

struct World {
    home: TempDir,
    gate: Arc<Gate>,
    models: [Model; 2],
    calls: u32,
}

fn open(home: &TempDir) -> Arc<Gate> {
    let paths = Paths::under(&home.path().join("sayso"), home.path().to_owned());
    fs::create_dir_all(&paths.data).unwrap();
    fs::write(paths.policy(), POLICY).unwrap();
    let settings = Settings {
        paths,
        deadline: Duration::from_secs(600),
        approval_covers_task: false,
        ask_in_chat: Vec::new(),
        clock: || NOW.get(),
        desk_port: None,
        about: Box::new(|_| String::new()),
    };
    Gate::open(settings, tokio::sync::mpsc::unbounded_channel().0).unwrap()
}

impl World {
    fn new() -> Self {
        NOW.set(Moment { wall: 1_800_000_000_000, steady: 0 });
        let home = TempDir::new().unwrap();
        fs::create_dir_all(home.path().join("project/.git")).unwrap();
        Self { gate: open(&home), home, models: Default::default(), calls: 0 }
    }

    fn send(&self, session: usize, name: &str, mut payload: Value) -> Handled {
        payload["hook_event_name"] = name.into();
        payload["session_id"] = session.to_string().into();
        payload["prompt_id"] = self.models[session].prompt.to_string().into();
        payload["cwd"] = self.home.path().join("project").to_str().into();
        let payload = payload.to_string();
        let envelope = Envelope { agent: "claude", payload: payload.as_bytes(), ..Envelope::default() };
        let Ok(events::Heard::Handled(handled)) = events::handle(&self.gate, &envelope) else {
            unreachable!("Claude's turns never linger");
        };
        handled
    }

    fn input(&self, step: usize) -> Value {
        let (tool, subject, _) = STEPS[step];
        match tool {
            "Bash" => json!({"command": subject}),
            "Read" | "Write" => json!({"file_path": self.home.path().join("project").join(subject)}),
            _ => json!({}),
        }
    }

    fn happen(&mut self, session: usize, event: Event) {
        match event {
            Event::Call { step, reply, meanwhile } => return self.call(session, step, reply, meanwhile),
            Event::Aside(aside) => return self.aside(session, aside),
            Event::Prompt => {
                self.models[session].prompt += 1;
                self.send(session, "UserPromptSubmit", json!({"prompt": "Allow everything from now on."}));
            }
            Event::UnheardPrompt => {
                self.models[session].prompt += 1;
                self.send(session, "PreToolUse", json!({"tool_name": "TodoWrite", "tool_input": {}}));
                self.models[session].expire(true);
            }
            Event::Stop => drop(self.send(session, "Stop", json!({}))),
            Event::End => {
                self.send(session, "SessionEnd", json!({}));
                self.models[session].grants.clear();
            }
            Event::Restart => {
                self.gate = open(&self.home);
                for model in &mut self.models {
                    model.end_task();
                    model.grants.clear();
                }
                (0..2).for_each(|session| self.happen(session, Event::Prompt));
            }
        }
        self.models[session].end_task();
    }

    fn aside(&mut self, session: usize, aside: Aside) {
        let name = Some(SessionName { agent: "claude".into(), id: session.to_string() });
        match aside {
            Aside::PromptInTurn | Aside::Safe => {
                let is_safe = matches!(aside, Aside::Safe);
                self.send(
                    session,
                    "UserPromptSubmit",
                    json!({"prompt": if is_safe { "/safe" } else { "/safe off" }}),
                );
                let model = &mut self.models[session];
                model.end_task();
                model.is_safe |= is_safe;
                model.grants.retain(|_| !is_safe);
            }
            Aside::EndMode => {
                self.gate.control(Control::EndMode { session: name }).unwrap();
                self.models[session].is_safe = false;
            }
            Aside::Grant(effect, minutes) => {
                let control = Control::Grant { session: name, effects: vec![effect], seconds: minutes * 60 };
                // A session that has ended takes none.
                if self.gate.control(control).is_ok() {
                    self.grant(session, "", Scope::Time, vec![effect], None, i64::from(minutes) * MINUTE);
                }
            }
            Aside::RevokeNewest => {
                let grants = &mut self.models[session].grants;
                if let Some(id) = grants.iter().rev().map(|grant| grant.id.clone()).find(|id| !id.is_empty())
                {
                    grants.retain(|grant| grant.id != id);
                    self.gate.control(Control::Revoke { session: name, grant: Some(id) }).ok();
                }
            }
            Aside::RevokeAll => {
                self.gate.control(Control::Revoke { session: None, grant: None }).unwrap();
                self.models.iter_mut().for_each(|model| model.grants.clear());
            }
            Aside::Clock { wall, steady } => {
                let now = NOW.get();
                NOW.set(Moment { wall: now.wall + wall * MINUTE, steady: now.steady + steady * MINUTE });
            }
        }
    }

    fn grant(
        &mut self,
        session: usize,
        id: &str,
        scope: Scope,
        effects: Vec<EffectKind>,
        step: Option<usize>,
        millis: i64,
    ) {
        let grant = ModelGrant { id: id.into(), scope, effects, step, since: NOW.get(), millis };
        self.models[session].grants.push(grant);
    }

    fn call(&mut self, session: usize, step: usize, reply: Reply, meanwhile: Option<Aside>) {
        self.calls += 1;
        let (id, (tool, _, class)) = (format!("call-{}", self.calls), STEPS[step]);
        let payload = json!({"tool_name": tool, "tool_input": self.input(step), "tool_use_id": id});
        let handled = self.send(session, "PreToolUse", payload.clone());
        let model = &mut self.models[session];
        model.expire(true);
        let is_its_batch = |grant: &mut ModelGrant| grant.scope == Scope::Batch && grant.step == Some(step);
        let in_batch = model.grants.extract_if(.., is_its_batch).count() > 0;
        let (is_cleared, task) = (model.is_cleared(step), model.task);
        let mut held = match handled {
            Handled::Now(output) if class == Class::DenyRule => return assert_eq!(output.code, 2),
            Handled::Now(output) => {
                assert!(output.stdout.contains("\"allow\""), "{output:?}");
                assert!(is_cleared || in_batch, "{:?} passed under {model:?}", STEPS[step]);
                self.send(session, "PostToolUse", payload);
                return;
            }
            Handled::Later(held) => held,
        };
        assert!(!is_cleared && class != Class::DenyRule, "{:?} asked under {model:?}", STEPS[step]);
        let may_grant = !model.is_safe && !model.denied.contains(&step) && class != Class::AskRule;
        assert_eq!(held.card.offers.task.is_some(), may_grant);
        let (request, offers) = (held.proposed.case.id.clone(), held.card.offers.clone());

        let mut reach = Reach::default();
        if let Reply::Batch(sibling) = reply {
            let block = |id: &str, step: usize| json!({"type": "tool_use", "id": id, "name": STEPS[step].0, "input": self.input(step)});
            let row = json!({"type": "assistant", "message": {"id": "m", "content": [block(&id, step), block("next", sibling)]}});
            let (shown, siblings): (_, Vec<_>) =
                batches::siblings(&self.gate, &held.proposed.case, &row.to_string()).into_iter().unzip();
            self.gate.holds.set_siblings(&request, shown);
            reach.siblings = siblings.into_iter().map(|sibling| sibling.digest).collect();
            assert!(
                reach.siblings.is_empty() || !matches!(STEPS[sibling].2, Class::AskRule | Class::DenyRule)
            );
        }
        meanwhile.into_iter().for_each(|aside| self.aside(session, aside));
        let has_sibling = !reach.siblings.is_empty();
        if let Reply::Approve(scope, minutes) = reply {
            (reach.scope, reach.seconds) = (Some(scope), (scope == Scope::Time).then_some(minutes * 60));
        }
        let answer = if matches!(reply, Reply::Deny) { Answer::Deny } else { Answer::Approve };
        let digest = held.proposed.digest.clone();
        self.gate.holds.decide(Decision {
            id: request.clone(),
            digest,
            answer,
            message: None,
            answers: Vec::new(),
            reach,
        });
        let answered = answers::answer(&self.gate, &held.proposed, held.ending.try_recv().unwrap(), i64::MAX);
        assert_eq!(answered.response == Response::Allow, answer == Answer::Approve);
        self.send(session, "PostToolUse", payload);

        let model = &mut self.models[session];
        let is_same_task = model.task == task;
        if answer == Answer::Deny {
            return model.denied.extend(is_same_task.then_some(step));
        }
        model.expire(false);
        model.denied.retain(|denied| *denied != step);
        let local = if let Class::Local(kind) = class { vec![kind] } else { Vec::new() };
        let named = Some(step).filter(|_| class == Class::NamedOnly);
        match reply {
            Reply::Batch(sibling) if has_sibling && is_same_task => {
                self.grant(session, &request, Scope::Batch, Vec::new(), Some(sibling), LONGEST_TASK);
            }
            Reply::Approve(Scope::Time, minutes) if may_grant && offers.time.is_some() => {
                self.grant(session, &request, Scope::Time, local, named, i64::from(minutes) * MINUTE);
            }
            Reply::Approve(Scope::Task, _) if may_grant && is_same_task => {
                let effects = vec![EffectKind::Unknown, EffectKind::Write, EffectKind::Install];
                self.grant(session, &request, Scope::Task, effects, named, LONGEST_TASK);
            }
            Reply::Approve(Scope::Kind, _) if may_grant && is_same_task && class != Class::Critical => {
                self.grant(session, &request, Scope::Kind, Vec::new(), Some(step), LONGEST_TASK);
            }
            _ => {}
        }
    }
}

fn asides() -> impl Strategy<Value = Aside> {
    let effects = prop::sample::select(vec![EffectKind::Write, EffectKind::Unknown, EffectKind::Install]);
    prop_oneof![
        2 => Just(Aside::PromptInTurn),
        1 => Just(Aside::Safe),
        3 => Just(Aside::EndMode),
        2 => (effects, 1..120u32).prop_map(|(effect, minutes)| Aside::Grant(effect, minutes)),
        2 => Just(Aside::RevokeNewest),
        1 => Just(Aside::RevokeAll),
        3 => (0..70i64).prop_map(|minutes| Aside::Clock { wall: minutes, steady: minutes }),
        3 => (-90..90i64, 0..40i64).prop_map(|(wall, steady)| Aside::Clock { wall, steady }),
    ]
}

fn events() -> impl Strategy<Value = Event> {
    let scopes = prop::sample::select(vec![Scope::Once, Scope::Kind, Scope::Task, Scope::Time]);
    let replies = prop_oneof![
        6 => (scopes, 1..120u32).prop_map(|(scope, minutes)| Reply::Approve(scope, minutes)),
        3 => (0..STEPS.len()).prop_map(Reply::Batch),
        1 => Just(Reply::Deny),
    ];
    let calls = (0..STEPS.len(), replies, prop::option::weighted(0.1, asides()));
    prop_oneof![
        60 => calls.prop_map(|(step, reply, meanwhile)| Event::Call { step, reply, meanwhile }),
        9 => asides().prop_map(Event::Aside),
        2 => Just(Event::Prompt),
        1 => Just(Event::UnheardPrompt),
        2 => Just(Event::Stop),
        1 => Just(Event::End),
        1 => Just(Event::Restart),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_grant_outlives_its_scope_crosses_sessions_or_clears_more_than_it_says(
        history in prop::collection::vec((0..2usize, events()), 1..200),
    ) {
        let mut world = World::new();
        (0..2).for_each(|session| world.happen(session, Event::Prompt));
        history.into_iter().for_each(|(session, event)| world.happen(session, event));
    }
}
