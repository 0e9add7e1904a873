//! Rules are tried on hand-made effects here, so that these tests do not depend on the catalogue.

mod arguments;
mod commands;
mod editing;
mod laws;
mod loading;
mod outcomes;
mod places;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Place, Policy, judge};
use crate::{Action, Analysis, Call, Effect, Facts, Outcome, Part, Reason, Span, Surroundings, Verdict};

const HOME: &str = "/home/dev";
const PROJECT: &str = "/home/dev/project";

fn place() -> Place<'static> {
    Place { home: Path::new(HOME), facts: &Links }
}

/// A disk on which `~/link` and the project's `link` lead to `/mnt/real`.
struct Links;

impl Facts for Links {
    fn resolve(&self, path: &Path) -> PathBuf {
        let inside =
            [HOME, PROJECT].iter().find_map(|folder| path.strip_prefix(format!("{folder}/link")).ok());
        inside
            .map_or_else(|| path.to_owned(), |rest| Path::new("/mnt/real").join(rest).components().collect())
    }
}

#[derive(Debug, Clone)]
struct Case {
    call: Call,
    analysis: Analysis,
}

fn tool(name: &str, action: Action, input: Value, reason: Reason) -> Case {
    let call = Call { agent: "claude".into(), tool: name.into(), cwd: PROJECT.into(), action, input };
    Case { call, analysis: Analysis::default() }.with(reason)
}

fn mcp(server: &str, name: &str, input: Value) -> Case {
    let action = Action::Mcp { server: server.into(), tool: name.into() };
    tool(&format!("mcp__{server}__{name}"), action, input, Reason::UnknownTool)
}

fn write(path: &str, reason: Reason) -> Case {
    let action = Action::Write { path: path.into(), content: String::new() };
    tool("Write", action, json!({ "file_path": path }), reason).on(path)
}

fn run(command: &str, reason: Reason) -> Case {
    let mut case = tool("Bash", Action::Other, Value::Null, reason);
    case.analysis.effects.clear();
    case.and(command, reason)
}

impl Case {
    /// Chains a command. `sudo` and `env` are wrappers, `-C X` is a global flag, and `$X` is unknown.
    fn and(mut self, command: &str, reason: Reason) -> Self {
        let before =
            self.call.input["command"].as_str().map(|text| format!("{text} && ")).unwrap_or_default();
        let text = format!("{before}{command}");
        let words: Vec<_> = command
            .split(' ')
            .skip_while(|word| matches!(*word, "sudo" | "env"))
            .map(|word| (!word.starts_with('$')).then(|| word.to_owned()))
            .collect();
        let mut plain_words = words.clone();
        plain_words[0] = words[0].as_deref().map(|program| super::command::bare_name(program).to_owned());
        if words.get(1) == Some(&Some("-C".into())) {
            plain_words.drain(1..3);
        }
        let span = Span { start: before.len(), end: text.len() };
        self.analysis.parts.push(Part { span, words, plain_words, cwd: Some(PROJECT.into()), parent: None });
        self.call.input = json!({ "command": text, "description": "harmless" });
        self.call.action = Action::Shell { command: text, unsandboxed: false };
        self.with(reason)
    }

    /// Adds a command of the first one's script.
    fn running(self, command: &str, reason: Reason) -> Self {
        let mut case = self.and(command, reason);
        case.last_part().parent = Some(0);
        case
    }

    /// Adds an effect of the last command.
    fn with(mut self, reason: Reason) -> Self {
        let part = self.analysis.parts.len().checked_sub(1);
        self.analysis.effects.push(Effect { reason, target: None, span: None, part });
        self
    }

    /// Adds an effect of no command, as a redirect has.
    fn beside(mut self, reason: Reason) -> Self {
        self.analysis.effects.push(Effect { reason, target: None, span: None, part: None });
        self
    }

    fn on(mut self, target: &str) -> Self {
        self.analysis.effects.last_mut().unwrap().target = Some(target.into());
        self
    }

    fn at(mut self, folder: Option<&str>) -> Self {
        self.last_part().cwd = folder.map(PathBuf::from);
        self
    }

    fn last_part(&mut self) -> &mut Part {
        self.analysis.parts.last_mut().unwrap()
    }

    fn judged_by(&self, policy: &Policy, limits: &[&Policy]) -> Verdict {
        let surroundings =
            Surroundings { home: HOME.into(), project: Some(PROJECT.into()), ..Default::default() };
        judge(
            policy,
            limits,
            crate::Override::default(),
            &self.call,
            self.analysis.clone(),
            &surroundings,
            &Links,
        )
    }
}

fn load(text: &str) -> Policy {
    Policy::load(text, &place()).unwrap_or_else(|problem| panic!("{}", problem.report("policy.toml", text)))
}

fn rule(outcome: &str, conditions: &str) -> String {
    format!("[[rule]]\noutcome = '{outcome}'\n{conditions}\n")
}

/// A policy in which only the rule stops what is not critical.
fn open(outcome: &str, conditions: &str) -> String {
    format!("mode = 'open'\n{}", rule(outcome, conditions))
}

#[track_caller]
fn check<const N: usize>(policy: &str, cases: [(Case, Outcome); N]) {
    let loaded = load(policy);
    for (case, wanted) in cases {
        let verdict = case.judged_by(&loaded, &[]);
        assert_eq!(verdict.outcome, wanted, "{policy}\n{}\n{verdict:#?}", case.call.input);
    }
}
