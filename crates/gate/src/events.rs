//! What the gate does with each event of an agent.

use std::io;
use std::sync::Arc;

use sayso_agents::{Event, Finish, Happening, Hook, Output, Response, Turn};
use sayso_engine::Surroundings;
use sayso_protocol::journal::{CallResult, Fact};
use sayso_protocol::link::Withdrawal;
use sayso_protocol::session::Activity;
use sayso_protocol::socket::{self, Envelope};

use crate::case::{Pane, Source};
use crate::holds::Held;
use crate::sessions::{Progress, SessionKey, fingerprint};
use crate::{Gate, lingering, lock, prompts, proposals};

pub enum Handled {
    Now(Output),
    Later(Held),
}

pub enum Heard {
    Handled(Handled),
    /// The end of a turn that has to wait for its calls.
    Lingers(Source),
}

/// The error says why the event could not be dealt with.
pub fn handle(gate: &Gate, envelope: &Envelope) -> Result<Heard, String> {
    let now = |output| Ok(Heard::Handled(Handled::Now(output)));
    if envelope.agent == socket::PROBE {
        return now(Output { stdout: (gate.settings.about)(gate.journal.is_ahead()), ..Output::silent() });
    }
    let agent = sayso_agents::find(envelope.agent).ok_or("the running gate does not know this agent")?;
    let hook = Hook { folder: envelope.folder, variables: &envelope.variables };
    sayso_protocol::weight::check(envelope.payload)?;
    let event = agent.read(envelope.payload, &hook).map_err(|error| error.to_string())?;
    if event.session == socket::DRILL {
        return now(match event.happening {
            Happening::Proposed(call) => agent.respond(call.stage, &Response::Deny(event.session)),
            _ => agent.swallow(&event.session),
        });
    }
    let session = (agent.name(), event.session.clone());
    let surroundings = pin(gate, &session, &event, &hook);
    let mut source =
        Source { agent, session, turn: event.turn, task: 0, surroundings, pane: Pane::of(&hook) };
    lock(&gate.sessions).schedule(&source.session, &event.scheduled);
    if event.happening == Happening::TurnOver && lingering::is_needed(gate, &source) {
        source.task = lock(&gate.sessions).trusted(&source.session).map_or(0, |trusted| trusted.task());
        return Ok(Heard::Lingers(source));
    }
    source.task = count_task(gate, &source.session, &source.turn, &event.happening);
    match event.happening {
        Happening::Proposed(proposal) => proposals::handle(gate, source, *proposal, envelope.payload),
        Happening::Finished(calls) => finish(gate, &source, &calls).map(Handled::Now),
        happening => {
            follow(gate, &source, &happening);
            let output = match happening {
                Happening::Prompted(Some(text)) => prompts::hear(gate, &source, &text),
                _ => Output::silent(),
            };
            gate.journal.grown.notify_one();
            Ok(Handled::Now(output))
        }
    }
    .map(Heard::Handled)
    .map_err(|error| error.to_string())
}

/// The session's surroundings, fixed at its first event.
fn pin(gate: &Gate, session: &SessionKey, event: &Event, hook: &Hook) -> Arc<Surroundings> {
    if let Some(known) = lock(&gate.sessions).surroundings(session) {
        return known;
    }
    let mut found = gate.pin(&event.start_folder, hook.path("TMPDIR").as_deref());
    found.agent_folders.extend(event.settings_folder.as_deref().map(crate::disk::resolve));
    lock(&gate.sessions).begin(session, found)
}

/// The task that the event belongs to. A task ends with the agent's turn or with any prompt.
pub fn count_task(gate: &Gate, session: &SessionKey, turn: &Turn, happening: &Happening) -> u64 {
    let is_agents_prompt = matches!(happening, Happening::Prompted(text)
        if text.as_ref().and_then(|text| prompts::typed(gate, session, text)).is_none());
    let mut sessions = lock(&gate.sessions);
    let is_idle = sessions.story(session).is_some_and(|story| story.activity == Activity::Finished);
    let Some(trusted) = sessions.trusted(session) else { return 0 };
    match happening {
        // A late report of a call may name a task that is over.
        Happening::Finished(_) | Happening::AtTerminal => {}
        Happening::Proposed(_) => trusted.follow(turn),
        // A subagent that works on in the background is all that is left of its task.
        Happening::TurnOver if turn.subagent.is_some() && !is_idle => {}
        Happening::SessionOver => {
            trusted.end_task();
            trusted.revoke(None);
        }
        Happening::Prompted(_) => {
            // A model can cause a prompt, so that must not free it from a denial.
            let held = if is_agents_prompt { trusted.trust.denials().to_vec() } else { Vec::new() };
            trusted.follow(turn);
            trusted.end_task();
            trusted.trust.deny(held);
        }
        Happening::TurnOver | Happening::Interrupted => trusted.end_task(),
        // Also sent in the middle of a task, when the agent has shortened its context.
        Happening::SessionStarted => {}
    }
    trusted.task()
}

/// Follows the turns of a session, and withdraws the requests of those that are over.
pub fn follow(gate: &Gate, Source { session, turn, .. }: &Source, happening: &Happening) {
    let mut sessions = lock(&gate.sessions);
    let (activity, over) = match happening {
        // Subagents in the background outlive the turn that started them.
        Happening::Prompted(_) => (
            Some(Activity::Working),
            sessions.close(session, |open| {
                open.subagent.is_none() && (turn.task.is_none() || open.task != turn.task)
            }),
        ),
        Happening::AtTerminal => (Some(Activity::AtTerminal), Vec::new()),
        Happening::TurnOver | Happening::Interrupted => {
            let over = sessions.close(session, |open| open.subagent == turn.subagent);
            (turn.subagent.is_none().then_some(Activity::Finished), over)
        }
        Happening::SessionOver => (Some(Activity::Ended), sessions.close(session, |_| true)),
        Happening::SessionStarted | Happening::Proposed(_) | Happening::Finished(_) => (None, Vec::new()),
    };
    if let Some(story) = sessions.story(session) {
        story.activity = activity.unwrap_or(story.activity);
    }
    drop(sessions);
    over.iter().for_each(|call| gate.holds.withdraw(&call.id, Withdrawal::NobodyWaits));
}

fn finish(
    gate: &Gate,
    Source { agent, session, turn, .. }: &Source,
    finished: &[Finish],
) -> io::Result<Output> {
    let mut output = Output::silent();
    for finish in finished {
        if let Some(story) =
            lock(&gate.sessions).story(session).filter(|story| story.activity == Activity::AtTerminal)
        {
            story.activity = Activity::Working;
        }
        let fingerprint = fingerprint(&finish.tool, &finish.input)?;
        let calls = lock(&gate.sessions).finish(session, turn, finish.agent_id.as_deref(), &fingerprint);
        for call in calls {
            // The agent went on without our answer, so its own prompt was answered.
            gate.holds.withdraw(&call.id, Withdrawal::AnsweredAtTerminal);
            if let Some(aftermath) = call.at_terminal {
                gate.answered_at_terminal(session, *aftermath, finish.succeeded.is_some());
            }
            let Some(succeeded) = finish.succeeded else { continue };
            let result = if succeeded { CallResult::Ran } else { CallResult::Failed };
            gate.journal.note(
                &call.id,
                Fact::Finished { result },
                !matches!(call.progress, Progress::Unasked),
            );
            // The terminal may have run the call as it was first proposed.
            if let Some(note) = call.note.filter(|_| call.fingerprint == fingerprint) {
                output = agent.add_to_result(succeeded, &gate.tell(session, &note));
            }
        }
    }
    Ok(output)
}
