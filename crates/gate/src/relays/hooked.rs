//! MCP calls that have passed an agent's hook and may reach a relay next. There they ask no more, and are
//! not counted again.

use std::io;

use sayso_engine::{Action, Call, Decider, Mode, Outcome, Override, Verdict};
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::link::Withdrawal;
use sayso_protocol::{ids, relay};

use crate::case::{Case, Source};
use crate::release::Approval;
use crate::{Gate, lock};

/// Past this, the oldest is forgotten, and is judged anew if it reaches a relay.
const MAX_HOOKED: usize = 256;

/// How a call gets past its hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// It has not.
    None,
    /// By the mode, a rule or a grant.
    Allowed,
    /// On a device, or Sayso is paused and left it to the agent.
    Approved,
    /// The agent's own prompt shows it, and nothing says when the user answers there.
    Terminal,
}

pub struct Hooked {
    id: String,
    source: Source,
    agent_id: Option<String>,
    /// The names as the hook gave them. The arguments are in `likeness`.
    call: Call,
    likeness: String,
    verdict: Verdict,
    way: Way,
    until: Millis,
}

/// The latest word on a call stands.
pub fn note(gate: &Gate, Case { id, source, proposal, verdict }: &Case, way: Way) {
    let call = &proposal.call;
    let Some(Ok(likeness)) = (call.agent != relay::AGENT).then(|| likeness(call)).flatten() else { return };
    let mut all = lock(&gate.relays.hooked);
    all.retain(|known| known.id != *id && clock::now() < known.until);
    if way == Way::None {
        return;
    } else if all.len() == MAX_HOOKED {
        all.remove(0);
    }
    let Call { agent, tool, cwd, action, .. } = call;
    let (agent, tool, cwd, action) = (agent.clone(), tool.clone(), cwd.clone(), action.clone());
    all.push(Hooked {
        id: id.clone(),
        source: source.clone(),
        agent_id: proposal.agent_id.clone(),
        call: Call { agent, tool, cwd, action, input: serde_json::Value::Null },
        likeness,
        verdict: verdict.clone(),
        way,
        until: gate.deadline_after(clock::now()).wall,
    });
}

/// The id and the verdict of the hook's call that `call` is, if that lets it run. Each is good once.
/// `agent_id` is the client's own name for the call.
pub fn claim(gate: &Gate, relay: &Source, call: &Call, agent_id: Option<&str>) -> Option<(String, Verdict)> {
    if lock(&gate.relays.hooked).is_empty() {
        return None;
    }
    let likeness = likeness(call)?.ok()?;
    let is_same = |known: &Hooked| {
        let names_agree = match (agent_id, known.agent_id.as_deref()) {
            (Some(given), Some(known)) => given == known,
            // Only that very call shows that its prompt was answered.
            _ => known.way != Way::Terminal,
        };
        known.likeness == likeness && names_agree
    };
    loop {
        let mut all = lock(&gate.relays.hooked);
        let at = all.iter().rposition(is_same)?;
        let mut hooked = all.remove(at);
        drop(all);
        hooked.call.input = call.input.clone();
        let at_relay = gate.judge(relay, call);
        if hooked.passes(gate, relay, call, &at_relay) {
            // Later rounds are compared with it, under the names that the relay has.
            let renamed = Verdict { outcome: hooked.verdict.outcome, ..at_relay };
            return Some((
                hooked.id,
                if hooked.call.action == call.action { hooked.verdict } else { renamed },
            ));
        }
    }
}

impl Hooked {
    fn passes(&self, gate: &Gate, relay: &Source, call: &Call, at_relay: &Verdict) -> bool {
        let session = &self.source.session;
        // The agent has reported on it, or its turn is over.
        if lock(&gate.sessions).call(session, &self.id).is_none() {
            return false;
        }
        let at_hook = gate.judge(&self.source, &self.call);
        if at_relay.outcome == Outcome::Deny
            || at_relay.terms.iter().any(|terms| !self.verdict.terms.contains(terms))
            || Approval::of(&self.verdict, self.until).still_holds(&at_hook).is_err()
        {
            return false;
        }
        // Under the relay's names the call may be for other people to approve.
        let space =
            |call: &Call| gate.rulebook.space(call.server(), self.source.surroundings.project.as_deref());
        if space(call) != space(&self.call) {
            return false;
        }
        match self.way {
            Way::None => false,
            Way::Approved => true,
            Way::Allowed => at_hook.outcome == Outcome::Allow && self.covers(gate, relay, call, at_relay),
            Way::Terminal => {
                let aftermath =
                    lock(&gate.sessions).call(session, &self.id).and_then(|open| open.at_terminal.take());
                let Some(aftermath) = aftermath else { return false };
                gate.holds.withdraw(&self.id, Withdrawal::AnsweredAtTerminal);
                gate.answered_at_terminal(session, *aftermath, true);
                true
            }
        }
    }

    /// What nobody approved still asks if something that the hook could not see says so: a rule about the
    /// relay, a mode for its session, or a tight mode for the server's real name.
    fn covers(&self, gate: &Gate, relay: &Source, call: &Call, at_relay: &Verdict) -> bool {
        let departure = |source: &Source| lock(&gate.controls).departure(&source.session, gate.now());
        let is_plain = [Override::default(), departure(&self.source)].contains(&departure(relay));
        let saw_the_same = is_plain && self.call.action == call.action;
        let mut asking = at_relay.effects.iter().filter(|judged| judged.outcome != Outcome::Allow);
        asking
            .all(|judged| matches!(judged.by, Decider::Mode { mode } if saw_the_same || mode >= Mode::Normal))
    }
}

/// A digest of an MCP call. Agents put `_` for the characters that they allow in no name.
fn likeness(call: &Call) -> Option<io::Result<String>> {
    let Action::Mcp { server, tool } = &call.action else { return None };
    let names = format!("{server}__{tool}").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let mut input = call.input.clone();
    input.sort_all_objects();
    Some(ids::digest(&(names, input)))
}
