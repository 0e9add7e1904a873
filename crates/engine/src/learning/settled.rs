//! Whether a policy already says what a suggestion would.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Habit, Suggestion};
use crate::policy::Policy;
use crate::{
    Action, Analysis, Call, Decider, Effect, Facts, Mode, Outcome, Override, Part, Reason, Span,
    Surroundings, judge,
};

impl Suggestion {
    /// True when its steps no longer ask, or ask because a rule says that they must.
    pub fn is_settled(&self, policy: &Policy, limits: &[&Policy], home: &Path, facts: &dyn Facts) -> bool {
        let project = self.project.as_ref().map(PathBuf::from);
        let around = Surroundings { home: home.to_owned(), project, ..Surroundings::default() };
        // `strict` only suspends the allow rules.
        let mode = Override { mode: (policy.mode() == Mode::Strict).then_some(Mode::Normal), limit: None };
        let mut causes = self.habits.iter().filter_map(|habit| {
            let (call, analysis) = sample(habit, &around);
            judge(policy, limits, mode, &call, analysis, &around, facts).effects.pop()
        });
        match self.outcome {
            Outcome::Allow => {
                let causes: Vec<_> = causes.collect();
                causes.iter().all(|judged| judged.outcome == Outcome::Allow)
                    || causes.iter().any(|judged| {
                        judged.outcome != Outcome::Allow && matches!(judged.by, Decider::Rule { .. })
                    })
            }
            Outcome::Ask | Outcome::Deny => causes.all(|judged| judged.outcome == Outcome::Deny),
        }
    }
}

/// The plainest call that has this habit.
fn sample(habit: &Habit, around: &Surroundings) -> (Call, Analysis) {
    let start = around.project.as_ref().unwrap_or(&around.home);
    let place: Option<PathBuf> = habit.directory.as_ref().map(|path| start.join(path).components().collect());
    let path = place.as_ref().map(|place| place.display().to_string());
    let target = habit.target.as_ref().map(|target| target.trim_end_matches('*').to_owned());
    let cwd = place.filter(|_| habit.command.is_some()).unwrap_or_else(|| start.clone());
    let (tool, action, input) = match (&habit.command, &habit.server, &habit.tool, &path) {
        (Some(command), ..) => (
            "Bash".into(),
            Action::Shell { command: command.clone(), unsandboxed: false },
            json!({ "command": command }),
        ),
        (_, Some(server), Some(tool), _) => (
            format!("mcp__{server}__{tool}"),
            Action::Mcp { server: server.clone(), tool: tool.clone() },
            json!({}),
        ),
        (_, _, Some(tool), _) => (tool.clone(), Action::Other, json!({})),
        (_, _, _, Some(path)) => (
            "Write".into(),
            Action::Write { path: path.clone(), content: String::new() },
            json!({ "file_path": path }),
        ),
        _ => (
            "WebFetch".into(),
            Action::Fetch { url: target.clone().unwrap_or_default() },
            json!({ "url": target }),
        ),
    };
    let parts = habit.command.iter().map(|command| {
        let words: Vec<_> = command.split(' ').map(|word| Some(word.to_owned())).collect();
        let span = Span { start: 0, end: command.len() };
        Part { span, plain_words: words.clone(), words, cwd: Some(cwd.clone()), parent: None }
    });
    let (parts, part): (Vec<_>, _) = (parts.collect(), habit.command.as_ref().map(|_| 0));
    let target = target.or(path.filter(|_| part.is_none() || habit.reason == Reason::RunOutside));
    let effects = vec![Effect { reason: habit.reason, target, span: None, part }];
    (Call { agent: String::new(), tool, cwd, action, input }, Analysis { parts, effects })
}
