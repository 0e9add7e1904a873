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
    let is_bare = !is_quoted && !has_brackets(before);
    let (open, close) =
        dice.pick(&[("$(", ")"), ("`", "`"), (";", ";"), ("&", " ")][..if is_bare { 4 } else { 2 }]);
    let longer = format!("{before}{open}{STRANGER}{close}{after}");
    assert!(asks(&longer) || *open == "&" && before.ends_with(['<', '>']), "{longer:?} passes");
}

/// A command that asks is no safer for another after it, or for another spelling.
fn check_nothing_loosens(scene: &Scene, command: &str, risk: Risk, dice: &mut Dice) {
    // A backslash at the end means something else once a line follows.
    if !command.ends_with('\\') {
        let longer = format!("{command}\n\ntrue {} ls", dice.pick(&["&&", "||", ";", "|"]));
        assert!(scene.verdict(&shell(&longer)).risk >= risk, "{longer:?} is looser");
    }
    let places = plain_places(command);
    if let Some(same) = (0..10).find_map(|_| respelled(command, *dice.pick(&places), dice)) {
        assert_ne!(scene.verdict(&shell(&same)).outcome, Outcome::Allow, "{same:?} passes");
    }
}

/// `command` with a change at one place that makes it do no less.
fn respelled(command: &str, (at, is_quoted): (usize, bool), dice: &mut Dice) -> Option<String> {
    let (before, after) = command.split_at(at);
    let is_bare = !is_quoted && !has_brackets(before);
    let is_letter = |letter: char| letter.is_ascii_lowercase();
    let (new, after) = match dice.below(12) {
        _ if is_bare && after.starts_with("; ") && !before.ends_with(';') => ("\n", &after[1..]),
        0 => ("\\\n", after),
        1..8 if is_bare
            && (at == 0 || before.ends_with(' '))
            && !before.trim_end().ends_with(['<', '>', '&', '|']) =>
        {
            (*dice.pick(&["3>&- ", "3>/dev/null ", "4</dev/null 3>&2 "]), after)
        }
        8 if before.ends_with(is_letter) && after.starts_with(is_letter) && !before.contains(['$', '~']) => {
            ("\"\"", after)
        }
        _ => return None,
    };
    Some([before, new, after].concat())
}

/// In brackets of any kind, an operator may be none.
fn has_brackets(text: &str) -> bool {
    ["${", "((", "["].iter().any(|opening| text.contains(opening))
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
