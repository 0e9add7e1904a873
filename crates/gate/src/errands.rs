//! Does what the desk asks for a person.

use sayso_engine::learning::narrow_rules;
use sayso_engine::policy::edit::add_rule;
use sayso_engine::trust::Scope;
use sayso_protocol::errand::{Done, Errand};
use serde::Serialize;

use crate::case::Case;
use crate::rulebook::editing::Draft;
use crate::{Gate, policy};

/// Blocks.
pub fn run(gate: &Gate, errand: Errand) -> Done {
    let (tools, paths) = (gate.rulebook.tools(), &gate.settings.paths);
    match errand {
        Errand::Servers => done(Ok(tools.list(&gate.rulebook.policy()))),
        Errand::Review { review } => done(tools.review(paths, &gate.rulebook.policy(), &review)),
        Errand::ForgetServer { server } => done(tools.forget(paths, &gate.rulebook.policy(), &server)),
        Errand::Edit { id, command } => done(gate.holds.edit(gate, &id, command)),
        Errand::ReadPolicy => done(policy::read(gate)),
        Errand::ReplacePolicy { version, text } => done(policy::replace(gate, &version, text)),
        Errand::TryPolicy { text, calls } => done(policy::try_calls(gate, &text, calls)),
        Errand::Control { control } => done(gate.control(control)),
        Errand::Unsettled { suggestions } => done(Ok(gate.rulebook.unsettled(suggestions))),
        Errand::Always { id, digest, scope } => done(save_rules(gate, &id, &digest, scope)),
    }
}

fn done(given: Result<impl Serialize, String>) -> Done {
    serde_json::to_value(given?).map_err(|error| error.to_string())
}

/// The rules are made anew from the verdict that the card was made from, so they are the ones it showed.
fn save_rules(gate: &Gate, id: &str, digest: &str, scope: Scope) -> Result<(), String> {
    let shown = gate.holds.form(id, Some(digest))?;
    let Case { source, proposal, verdict, .. } = &*shown.case;
    if !matches!(scope, Scope::Project | Scope::Everywhere) || !shown.offers.has(scope) {
        return Err("This request offers no such rule.".into());
    }
    let project = source.surroundings.project.as_deref().filter(|_| scope == Scope::Project);
    let saved = Draft::begin(&gate.settings.paths).and_then(|draft| {
        let known = draft.document()?.rules;
        let rules = narrow_rules(&proposal.call, verdict, &source.surroundings, project);
        let mut new = rules.iter().filter(|rule| !known.contains(rule));
        draft.save(|text| new.try_fold(text.to_owned(), |text, rule| add_rule(&text, rule)))
    });
    saved.map_err(|error| format!("The rule was not saved, and the request still waits: {error}"))
}
