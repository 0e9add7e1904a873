//! What the gate does with each call of a relay.

use std::io;
use std::sync::Arc;

use sayso_agents::Proposal;
use sayso_engine::{Action, Call, Outcome, Surroundings};
use sayso_protocol::clock::Millis;
use sayso_protocol::ids;
use sayso_protocol::journal::Fact;
use sayso_protocol::relay::{self, Round, ToRelay, ToolCall};

use super::hooked;
use super::line::{Line, Running};
use super::requests::{self, Caller};
use crate::case::Case;
use crate::events::Handled;
use crate::release::Approval;
use crate::{Gate, card, lock, proposals};

pub fn handle(
    gate: &Arc<Gate>,
    line: &Arc<Line>,
    number: u64,
    given: ToolCall,
    payload: &[u8],
) -> io::Result<()> {
    let ToolCall { tool, arguments, written, round, agent_id, budget, has_chat } = given;
    let Line { hello, source, .. } = &**line;
    let mut sorted = arguments.clone();
    sorted.sort_all_objects();
    let identity = ids::digest(&(&hello.server, &hello.upstream, &hello.folder, &tool, sorted, written))?;
    let mut call = Call {
        agent: relay::AGENT.into(),
        // As Claude Code and Codex name it, so that one rule serves both ways.
        tool: format!("mcp__{}__{tool}", hello.server),
        cwd: hello.folder.clone().into(),
        action: Action::Mcp { server: hello.server.clone(), tool },
        input: arguments,
    };
    let run = |running| {
        line.start(number, running);
        line.send(&ToRelay::Run { number });
    };
    let passed = match &round {
        Some(round) => {
            line.resume(&identity, round).and_then(|earlier| go_on(gate, line, &call, earlier, round))
        }
        None => hooked::claim(gate, source, &call, agent_id.as_deref()).map(|(id, verdict)| Running {
            id,
            identity: identity.clone(),
            cleared: Some(verdict),
            added: String::new(),
        }),
    };
    if let Some(running) = passed {
        run(running);
        return Ok(());
    }
    let caller = Caller::new(line.clone(), number, budget, has_chat);
    let Some(caller) = gate.relays.requests.join(&identity, &round, caller) else { return Ok(()) };
    let mut sessions = lock(&gate.sessions);
    if sessions.surroundings(&source.session).is_none() {
        sessions.begin(&source.session, Surroundings::clone(&source.surroundings));
    }
    drop(sessions);
    if let Some(round) = &round {
        show_responses(&mut call, round);
    }
    let name = number.to_string();
    let proposal = Proposal { agent_id: Some(name.clone()), ..Proposal::plain(call) };
    match proposals::handle(gate, source.clone(), proposal, payload)? {
        Handled::Later(held) => requests::open(gate, held, identity, round, caller),
        Handled::Now(output) => {
            let judged = lock(&gate.sessions).finish(&source.session, &source.turn, Some(&name), "").pop();
            match judged.filter(|_| output.code == 0) {
                Some(judged) => run(Running { id: judged.id, identity, cleared: None, added: String::new() }),
                None => line.send(&ToRelay::Refuse { number, message: output.stdout }),
            }
        }
    }
    Ok(())
}

/// Responses that continue no call still reach the server, so they are judged and shown as one more argument.
fn show_responses(call: &mut Call, round: &Round) {
    let Some(arguments) = call.input.as_object_mut().filter(|_| !round.responses.is_null()) else { return };
    let mut key = "inputResponses".to_owned();
    if arguments.contains_key(&key) {
        // Longer than every key, so that it hides none.
        key += &"_".repeat(arguments.keys().map(String::len).max().unwrap_or_default());
    }
    arguments.insert(key, round.responses.clone());
}

/// A later round of a call that has passed. It asks no more unless the policy has changed, and the record
/// gets what the client added.
fn go_on(gate: &Gate, line: &Line, call: &Call, mut earlier: Running, round: &Round) -> Option<Running> {
    let fresh = gate.judge(&line.source, call);
    let verdict = match &earlier.cleared {
        Some(cleared) => {
            Approval::of(cleared, Millis::MAX).still_holds(&fresh).ok().map(|()| cleared.clone())?
        }
        None => Some(fresh).filter(|fresh| fresh.outcome == Outcome::Allow)?,
    };
    if !round.responses.is_null() {
        earlier.added = card::masked(&format!("{} inputResponses {}", earlier.added, round.responses));
    }
    let case = Case {
        id: earlier.id.clone(),
        source: line.source.clone(),
        proposal: Proposal::plain(call.clone()),
        verdict,
    };
    let mut judged = card::for_journal(gate, &case);
    judged.subject += &earlier.added;
    gate.journal.append(&case.id, Fact::Judged(Box::new(judged))).ok()?;
    Some(earlier)
}
