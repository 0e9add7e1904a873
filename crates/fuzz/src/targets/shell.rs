//! A shell command, through the catalogue to a verdict, its colours and what is offered on its card.

use std::path::Path;

use sayso_engine::learning::{Lesson, narrow_rules};
use sayso_engine::policy::{Policy, edit};
use sayso_engine::trust::{Denial, Offers};
use sayso_engine::{Call, Outcome, Reason, Verdict, highlight};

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
        // A backslash at the end means something else once a line follows.
        if !command.ends_with('\\') {
            let longer = format!("{command}\n\ntrue {} ls", dice.pick(&["&&", "||", ";", "|"]));
            assert!(scene.verdict(&shell(&longer)).risk >= verdict.risk, "{longer:?} is looser");
        }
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
    // Only these can keep the shell from running a substitution, wherever it stands.
    let quoting = ["'", "\\", "#", "<<"].iter().filter_map(|mark| command.find(mark)).min();
    let (before, after) =
        command.split_at(command.floor_char_boundary(dice.below(quoting.unwrap_or(command.len()) + 1)));
    if !before.ends_with('$') && !command.contains('`') {
        let (open, close) = dice.pick(&[("$(", ")"), ("`", "`")]);
        let longer = format!("{before}{open}{STRANGER}{close}{after}");
        assert!(asks(&longer), "{longer:?} passes");
    }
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
