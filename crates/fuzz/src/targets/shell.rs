//! A shell command, through the catalogue to a verdict, its colours and what is offered on its card.

use std::path::Path;

use sayso_engine::learning::{Lesson, narrow_rules};
use sayso_engine::policy::{Policy, edit};
use sayso_engine::trust::{Denial, Offers};
use sayso_engine::{Call, Outcome, Reason, Risk, Verdict, highlight};

use crate::Dice;
use crate::scene::{AROUND, PROJECT, Scene, shell};
use crate::seeds::{self, Seeds};

/// No catalogue knows this program, so a call that runs it must ask.
const STRANGER: &str = "zqx";

pub fn seeds() -> Seeds {
    [seeds::commands(), seeds::samples("shell")].concat()
}

pub fn check(input: &[u8]) {
    let Ok(command) = str::from_utf8(input) else { return };
    let (scene, call, mut dice) = (Scene::default(), shell(command), Dice::of(input));
    let verdict = scene.verdict(&call);
    check_colours(command);
    if verdict
        .effects
        .iter()
        .any(|judged| matches!(judged.effect.reason, Reason::Unreadable | Reason::TooComplex))
    {
        return;
    }
    if verdict.outcome == Outcome::Allow {
        check_nothing_hides(&scene, command, &mut dice);
    } else {
        check_offers(&call, &verdict);
        check_nothing_loosens(&scene, command, verdict.risk, &mut dice);
    }
}

fn check_colours(command: &str) {
    let mut end = 0;
    for span in highlight(command).iter().map(|colour| colour.span) {
        assert!(span.start >= end && command.get(span.start..span.end).is_some_and(|text| !text.is_empty()));
        end = span.end;
    }
}

/// A command that passes asks once it also runs a stranger.
fn check_nothing_hides(scene: &Scene, command: &str, dice: &mut Dice) {
    let asks = |longer: &str| scene.verdict(&shell(longer)).outcome != Outcome::Allow;
    // A here-document that is never closed takes in all that follows.
    if !command.contains("<<") {
        let longer = format!("{command}\n\n{STRANGER}");
        assert!(asks(&longer), "{longer:?} passes");
    }
    let (at, is_quoted) = *dice.pick(&plain_places(command));
    let (before, after) = command.split_at(at);
    // In brackets of any kind, a semicolon may be no operator.
    let is_bare = !is_quoted && !["${", "((", "["].iter().any(|opening| before.contains(opening));
    let (open, close) =
        dice.pick(&[("$(", ")"), ("`", "`"), (";", ";"), ("&", " ")][..if is_bare { 4 } else { 2 }]);
    let longer = format!("{before}{open}{STRANGER}{close}{after}");
    assert!(asks(&longer) || *open == "&" && before.ends_with(['<', '>']), "{longer:?} passes");
}

/// A command that asks is no safer for another after it, or for a line break that the shell takes out.
fn check_nothing_loosens(scene: &Scene, command: &str, risk: Risk, dice: &mut Dice) {
    // A backslash at the end means something else once a line follows.
    if !command.ends_with('\\') {
        let longer = format!("{command}\n\ntrue {} ls", dice.pick(&["&&", "||", ";", "|"]));
        assert!(scene.verdict(&shell(&longer)).risk >= risk, "{longer:?} is looser");
    }
    let (before, after) = command.split_at(dice.pick(&plain_places(command)).0);
    let broken = format!("{before}\\\n{after}");
    assert_ne!(scene.verdict(&shell(&broken)).outcome, Outcome::Allow, "{broken:?} passes");
}

/// The places at which the shell would expand a `$`, and whether each is in double quotes.
/// This reads quotes apart from the engine, and stops where that takes more.
fn plain_places(command: &str) -> Vec<(usize, bool)> {
    let (mut places, mut quote, mut last) = (vec![(0, false)], None, ' ');
    let mut letters = command.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (quote, last, letter) {
            (Some(open), ..) if letter == open => quote = None,
            (Some('\''), ..) => {}
            (.., '`') | (_, '<', '<') | (None, '$', '\'') | (Some(_), '$', '(' | '{' | '[') => break,
            (None, _, '#') if " \t\n;&|()<>".contains(last) => break,
            (.., '\\') => {
                last = letters.next().filter(|(_, escaped)| *escaped == '\n').map_or('_', |_| last);
                continue;
            }
            (None, _, '\'' | '"') => quote = Some(letter),
            _ => {}
        }
        last = letter;
        places.extend(
            (quote != Some('\'') && letter != '$').then_some((at + letter.len_utf8(), quote.is_some())),
        );
    }
    places
}

fn check_offers(call: &Call, verdict: &Verdict) {
    Offers::of(call, verdict, &AROUND);
    Denial::all_of("request", call, verdict);
    Lesson::of(call, verdict, &AROUND);
    let rules = narrow_rules(call, verdict, &AROUND, Some(Path::new(PROJECT)));
    if !rules.is_empty() {
        Policy::check(&edit::add_rules("", &rules).unwrap()).unwrap();
    }
}
