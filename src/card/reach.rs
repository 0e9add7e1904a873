//! What an answer can reach beyond its own call: the scopes on offer, and the calls that follow.

use sayso_desk::scopes::{self, Described, OFFERED};
use sayso_engine::trust::{Offers, Scope};
use sayso_protocol::link::{Card, Edit};
use sayso_protocol::words::Language;

use super::line::{Line, PLAIN, quoted};
use crate::terminal::{BOLD, DANGER, DIM};

/// The value of `--for`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChosenScope {
    pub scope: Scope,
    pub seconds: Option<u32>,
}

impl ChosenScope {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut named = [Scope::Once].into_iter().chain(OFFERED).filter(|scope| *scope != Scope::Time);
        if let Some(scope) = named.find(|scope| scopes::name(scope).eq_ignore_ascii_case(text.trim())) {
            return Ok(Self { scope, seconds: None });
        }
        let seconds = scopes::seconds(text)
            .map_err(|_| "write once, kind, task, project, everywhere, or a time such as 15m")?;
        Ok(Self { scope: Scope::Time, seconds: Some(seconds) })
    }

    /// The error names the scopes that can be chosen.
    pub fn check(self, offers: &Offers) -> Result<Self, String> {
        if offers.has(self.scope) {
            return Ok(self);
        }
        let choices: Vec<String> = [Scope::Once].into_iter().chain(offered(offers)).map(word).collect();
        Err(format!(
            "This request cannot be approved for `{}`, and still waits. It offers: {}.",
            scopes::name(self.scope),
            choices.join(", ")
        ))
    }
}

pub fn offered(offers: &Offers) -> impl Iterator<Item = Scope> {
    OFFERED.into_iter().filter(|scope| offers.has(*scope))
}

/// What a person types to choose `scope`.
pub fn word(scope: Scope) -> String {
    if scope == Scope::Time { "15m".into() } else { scopes::name(scope) }
}

/// What `scope` lets through.
pub fn terms(offers: &Offers, scope: Scope) -> Vec<Line> {
    let Described { steps, limits, rules, .. } = scopes::describe(Language::ENGLISH, offers, scope);
    let steps = steps.iter().map(|step| Line::behind("  ").and(DIM, "passes: ").and(PLAIN, step));
    let rules = rules.iter().flat_map(|rules| quoted(PLAIN, "", rules));
    steps.chain([Line::behind("  ").and(DIM, &limits)]).chain(rules).collect()
}

/// Each scope on offer, under the word that chooses it.
pub fn all_terms(offers: &Offers, flag: &str) -> Vec<Line> {
    let described = |scope| {
        let usual =
            if scope == offers.usual() { "  what a plain approval gives, by your setting" } else { "" };
        [vec![Line::new(BOLD, &format!("{flag}{}", word(scope))).and(DIM, usual)], terms(offers, scope)]
            .concat()
    };
    offered(offers).flat_map(described).collect()
}

pub fn held_denial(card: &Card) -> Option<Line> {
    let say = |id| Language::ENGLISH.say(id, &[]);
    scopes::is_held_denial(card).then(|| {
        let line = Line::new(DANGER.invert(), &format!(" {} ", say("trust-held-denial")));
        line.and(PLAIN, &format!(" {}", say("trust-held-denial-detail")))
    })
}

pub fn siblings_heading(siblings: &[Edit]) -> Line {
    let count = siblings.len() + 1;
    Line::new(BOLD, &Language::ENGLISH.counted("trust-siblings", count))
}

/// A later call of the same reply, under the name that picks it.
pub fn sibling(name: &str, Edit { card, preview, .. }: &Edit) -> Vec<Line> {
    let heading = Line::new(BOLD, &format!("[{name}] ")).then(super::title(card, None));
    [vec![heading], super::call(card, Some(preview))].concat()
}
