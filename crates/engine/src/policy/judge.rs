//! Gives each effect of a call its outcome.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Policy;
use super::command::bare_name;
use super::compiled::Compiled;
use super::scene::{Command, Scene, Subject};
use super::truth::Truth;
use crate::mcp::{self, server_key};
use crate::{
    Action, Analysis, Call, Decider, Facts, Judged, Mode, Outcome, Override, Reason, Risk, Surroundings,
    Verdict,
};

/// Judges `call`, whose effects are `analysis`, by the user's policy.
/// `limits`, such as a project's own policy, can only tighten it.
pub fn judge(
    policy: &Policy,
    limits: &[&Policy],
    session: Override,
    call: &Call,
    mut analysis: Analysis,
    surroundings: &Surroundings,
    facts: &dyn Facts,
) -> Verdict {
    let mode = mode_for(policy, limits, session, call);
    if let Action::Mcp { server, tool } = &call.action {
        mcp::refine(&mut analysis, call, policy.review(server, tool).map(|review| review.mark), mode);
    }
    let scene = Scene::new(call, &analysis, surroundings, facts);
    let own = Shortlist::new(policy, &scene);
    let limits: Vec<_> = limits.iter().map(|limit| Shortlist::new(limit, &scene)).collect();
    let mut matched = BTreeSet::new();
    let decide = |effect| decide(Subject { scene: &scene, effect }, mode, &own, &limits, &mut matched);
    let decisions: Vec<_> = analysis.effects.iter().map(decide).collect();
    let mut terms = BTreeSet::new();
    for (effect, _) in
        analysis.effects.iter().zip(&decisions).filter(|(_, (_, by))| matches!(by, Decider::Rule { .. }))
    {
        // Every rule that stops the effect has its say, not only the one that explains it.
        let subject = Subject { scene: &scene, effect };
        let rules = limits.iter().chain([&own]).flat_map(|list| list.rules(subject));
        let applies = |rule: &&Compiled| rule.terms.is_some() && rule.condition.test(subject) != Truth::False;
        terms.extend(rules.filter(applies).filter_map(|rule| rule.terms.clone()));
    }
    let judged = analysis.effects.into_iter().zip(decisions);
    let effects = judged.map(|(effect, (outcome, by))| Judged { effect, outcome, by }).collect();
    mcp::stop_if_changed(Verdict {
        terms: terms.into_iter().collect(),
        matched: matched.into_iter().map(|(outcome, title)| (outcome, title.to_owned())).collect(),
        ..Verdict::of(effects, analysis.parts)
    })
}

fn mode_for(policy: &Policy, limits: &[&Policy], session: Override, call: &Call) -> Mode {
    let of_server = |policy: &Policy| match &call.action {
        Action::Mcp { server, .. } => policy
            .servers
            .iter()
            .find(|(name, _)| server_key(name) == server_key(server))
            .map(|(_, own)| own.mode),
        _ => None,
    };
    let own = match (session.mode, policy.mode()) {
        (Some(chosen), _) => of_server(policy).map_or(chosen, |server| server.min(chosen)),
        // "Approve everything by hand" has no exceptions.
        (None, Mode::Strict) => Mode::Strict,
        (None, mode) => of_server(policy).unwrap_or(mode),
    };
    limits
        .iter()
        .flat_map(|limit| [limit.mode, of_server(limit)])
        .chain([session.limit])
        .flatten()
        .fold(own, Mode::min)
}

fn decide<'a>(
    subject: Subject,
    mode: Mode,
    own: &Shortlist<'a>,
    limits: &[Shortlist<'a>],
    matched: &mut BTreeSet<(Outcome, &'a str)>,
) -> (Outcome, Decider) {
    let tested = |rule: &'a Compiled| {
        Some((rule.condition.test(subject), rule)).filter(|(truth, _)| *truth != Truth::False)
    };
    let own: Vec<_> = own.rules(subject).filter_map(tested).collect();
    let holding = own.iter().filter(|(truth, _)| *truth == Truth::True).map(|(_, rule)| *rule);
    matched.extend(holding.clone().map(|rule| (rule.outcome, rule.title.as_str())));
    if subject.effect.reason == Reason::TouchesSayso {
        return (Outcome::Deny, Decider::Sayso);
    }
    let risk = subject.effect.risk();
    // Ties go by the rule's words, so that not even the explanation depends on order.
    let stops = (own.iter().copied())
        .chain(limits.iter().flat_map(|limit| limit.rules(subject)).filter_map(tested))
        .filter(|(_, rule)| rule.outcome != Outcome::Allow)
        .map(|(truth, rule)| (if truth == Truth::True { rule.outcome } else { Outcome::Ask }, truth, rule))
        .max_by_key(|(outcome, truth, rule)| (*outcome, *truth, Reverse((&rule.title, &rule.why))));
    if let Some((outcome, _, rule)) = stops {
        // A rule that only may hold has still had its effect.
        matched.insert((rule.outcome, &rule.title));
        return (outcome, rule.decider());
    }
    if passes(mode, risk) {
        return (Outcome::Allow, Decider::Mode { mode });
    }
    holding
        .filter(|rule| mode != Mode::Strict && rule.outcome == Outcome::Allow && risk <= rule.up_to)
        .min_by_key(|rule| (&rule.title, &rule.why))
        .map_or((Outcome::Ask, Decider::Mode { mode }), |rule| (Outcome::Allow, rule.decider()))
}

fn passes(mode: Mode, risk: Risk) -> bool {
    match mode {
        Mode::Strict => false,
        Mode::Safe => risk <= Risk::Read,
        Mode::Normal => risk <= Risk::Routine,
        Mode::Open => risk <= Risk::Sensitive,
    }
}

/// The rules of one policy that may apply to one call. Leaving the others out changes no outcome.
struct Shortlist<'a> {
    policy: &'a Policy,
    untied: Vec<&'a Compiled>,
    /// For each part, the rules tied to its programs; `None` if a program is unknown.
    by_part: Vec<OnceCell<Option<Vec<&'a Compiled>>>>,
}

impl<'a> Shortlist<'a> {
    fn new(policy: &'a Policy, scene: &Scene) -> Self {
        let untied = policy.untied.iter().map(|index| &policy.rules[*index]);
        Self {
            policy,
            untied: untied.filter(|rule| rule.condition.test_call(scene) != Truth::False).collect(),
            by_part: scene.commands.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    fn rules(&self, subject: Subject) -> impl Iterator<Item = &'a Compiled> {
        let tied = match subject.command() {
            _ if subject.is_opaque() => None,
            Some(command) => {
                self.by_part[command.index].get_or_init(|| self.tied_to(subject.commands())).as_deref()
            }
            None => Some([].as_slice()),
        };
        let (every, listed) = match tied {
            Some(tied) => ([].as_slice(), [tied, &self.untied]),
            None => (self.policy.rules.as_slice(), [[].as_slice(); 2]),
        };
        every.iter().chain(listed.into_iter().flatten().copied())
    }

    fn tied_to<'b>(&self, commands: impl Iterator<Item = &'b Command<'b>>) -> Option<Vec<&'a Compiled>> {
        let mut names = Vec::new();
        for command in commands {
            for program in
                command.possible_programs().map(|(_, word)| word).chain(command.plain.first().copied())
            {
                names.push(bare_name(program?).to_ascii_lowercase());
            }
        }
        names.sort_unstable();
        names.dedup();
        let indices = names.iter().filter_map(|name| self.policy.by_program.get(name)).flatten();
        Some(indices.map(|index| &self.policy.rules[*index]).collect())
    }
}
