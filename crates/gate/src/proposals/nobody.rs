//! What becomes of an ask while the user is away, Sayso is paused or a space has its approvals off.

use sayso_agents::{Guard, Proposal};
use sayso_engine::{Decider, Mode, Outcome, Verdict};

use crate::case::Source;
use crate::{Gate, lock};

/// The verdict while the user is away or Sayso is paused, and whether the call is left to the agent.
pub fn with_nobody_to_ask(
    gate: &Gate,
    source: &Source,
    proposal: &Proposal,
    verdict: Verdict,
) -> (Verdict, bool) {
    let space = gate.rulebook.governing(proposal.call.server(), source.surroundings.project.as_deref());
    let settings = space.map(|space| space.settings);
    let mut controls = lock(&gate.controls);
    let is_off = settings.is_some_and(|settings| !settings.approvals)
        && !controls.is_tightened(&source.session, gate.now());
    // No pause steps around a space's floor, or around the approvers that a rule names.
    let may_pause =
        !gate.rulebook.is_shared() || settings.is_some_and(|settings| settings.floor == Mode::Open);
    let is_left = (is_off || (may_pause && controls.is_paused(&source.session, gate.now())))
        && verdict.terms.is_empty();
    let revision = if verdict.outcome == Outcome::Deny {
        return (verdict, false);
    } else if controls.is_away(gate.now()) {
        (Outcome::Deny, Decider::Away)
    } else if proposal.guard != Guard::None && is_left {
        (Outcome::Ask, Decider::Paused)
    } else {
        return (verdict, false);
    };
    let revised = verdict.revised(|judged, _| (judged.outcome == Outcome::Ask).then(|| revision.clone()));
    (revised, revision.1 == Decider::Paused)
}
