//! What the answer to one call can teach.

use serde::{Deserialize, Serialize};

use super::habit::{Habit, UNKNOWN, distinct, masked};
use super::naming::{self, commands};
use super::narrow::{self, asking};
use crate::{Action, Call, Effect, Outcome, Part, Surroundings, Verdict};

/// The most that is kept of one call.
const MAX_EFFECTS: usize = 1000;
const MAX_TRACES: usize = 200;
const MAX_WORDS: usize = 9;
const MAX_TEXT_BYTES: usize = 500;

/// It is stored, so fields are only ever added. Secrets are masked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    pub names: Names,
    /// What asked, in full, so that a denial can be held against any rule that would match it.
    pub traces: Vec<Habit>,
}

/// What a rule could call the effects that asked.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Names {
    pub habits: Vec<Habit>,
    /// Allow rules for these would have let the call pass. If not, they are only fit for deny rules.
    pub would_pass: bool,
}

impl Lesson {
    /// `None` for a call that does not ask.
    pub fn of(call: &Call, verdict: &Verdict, around: &Surroundings) -> Option<Self> {
        if verdict.outcome != Outcome::Ask || call.action == Action::Question {
            return None;
        }
        let each = asking(verdict)
            .take(MAX_EFFECTS)
            .flat_map(|judged| traces(call, verdict, &judged.effect, around));
        let mut traces = distinct(each);
        traces.truncate(MAX_TRACES);
        let traces = masked(call, traces);
        Some(Self { names: Names::of(call, verdict, around), traces })
    }
}

impl Names {
    pub fn of(call: &Call, verdict: &Verdict, around: &Surroundings) -> Self {
        if let Some(habits) = narrow::clearing_habits(call, verdict, around) {
            return Self { habits, would_pass: true };
        }
        let effects = asking(verdict).take(MAX_TRACES).map(|judged| &judged.effect);
        let habits = distinct(effects.filter_map(|effect| naming::habit(call, verdict, effect, around)));
        let masked = masked(call, habits.clone());
        Self {
            habits: habits.into_iter().filter(|habit| masked.contains(habit)).collect(),
            would_pass: false,
        }
    }
}

fn traces(call: &Call, verdict: &Verdict, effect: &Effect, around: &Surroundings) -> Vec<Habit> {
    let target = effect.target.as_deref().map(clipped);
    let directory = target.as_deref().filter(|target| target.starts_with('/'));
    let mut trace = Habit {
        directory: directory.and_then(|path| naming::as_in_rule(path.as_ref(), around)),
        target,
        ..Habit::of(effect.reason)
    };
    match &call.action {
        Action::Mcp { server, tool } => {
            (trace.server, trace.tool) = (Some(clipped(server)), Some(clipped(tool)))
        }
        Action::Other => trace.tool = Some(clipped(&call.tool)),
        _ => {}
    }
    let spellings =
        commands(verdict, effect).flat_map(|Part { words, plain_words, .. }| [words, plain_words]);
    let said: Vec<Habit> =
        spellings.map(|words| Habit { command: Some(line(words)), ..trace.clone() }).collect();
    if said.is_empty() { vec![trace] } else { said }
}

/// No rule has a word that needs quotes, so such a word is only held a place for.
fn line(words: &[Option<String>]) -> String {
    let words = words.iter().take(MAX_WORDS).map(|word| match word.as_deref() {
        Some(word) if super::wording::is_plain(word) => word,
        Some(_) => "''",
        None => UNKNOWN,
    });
    words.collect::<Vec<_>>().join(" ")
}

fn clipped(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}
