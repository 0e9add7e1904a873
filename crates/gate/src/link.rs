//! The gate's end of the link: takes decisions in, and sends the journal, the sessions and the policy's state up.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use sayso_agents::Agent;
use sayso_protocol::journal::Fact;
use sayso_protocol::link::{AgentTitle, Down, PolicyState, Up};
use sayso_protocol::session::Session;
use sayso_protocol::trust::SessionTrust;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::{block_in_place, spawn_blocking};
use tokio::time::timeout;

use crate::holds::Ending;
use crate::journal::Cursor;
use crate::sessions::SessionKey;
use crate::{Gate, errands, lock};

/// Automatic verdicts gather this long, so that the database works once for many and never beside a hook.
const GATHER: Duration = Duration::from_millis(250);
/// How often a quiet gate looks at its policy and retries a journal that did not reach the record.
const ROUND: Duration = Duration::from_secs(2);
/// As much of a prompt as a list of sessions has room for.
const PROMPT_CHARACTERS: usize = 300;

pub async fn run(gate: &Arc<Gate>, mut down: UnboundedReceiver<Down>) {
    let (recorded, receipts) = mpsc::unbounded_channel();
    let (catch_up, asked) = mpsc::unbounded_channel();
    let listen = async {
        while let Some(message) = down.recv().await {
            match message {
                Down::Decision(decision) => {
                    let id = decision.id.clone();
                    if !gate.holds.decide(decision) {
                        gate.journal.note(&id, Fact::HeldBack, true);
                    }
                }
                Down::Errand { number, errand } => {
                    let gate = gate.clone();
                    spawn_blocking(move || {
                        gate.up.send(Up::Done { number, done: errands::run(&gate, errand) }).ok();
                    });
                }
                Down::Spaces(spaces) => {
                    block_in_place(|| gate.rulebook.set_spaces(spaces));
                    gate.journal.wanted.notify_one();
                }
                Down::Refused { id, why } => gate.holds.end(&id, Ending::Refused(why)),
                Down::Recorded { stored } => drop(recorded.send(stored)),
                Down::CatchUp { number } => {
                    catch_up.send(number).ok();
                    gate.journal.wanted.notify_one();
                }
            }
        }
    };
    tokio::select! {
        () = listen => {}
        () = report(gate, receipts, asked) => {}
    }
}

async fn report(gate: &Gate, mut receipts: UnboundedReceiver<bool>, mut asked: UnboundedReceiver<u64>) {
    let (mut cursor, mut told) = (Cursor::default(), None);
    let mut sessions_told = HashMap::new();
    loop {
        let waiting: Vec<u64> = std::iter::from_fn(|| asked.try_recv().ok()).collect();
        let (mode, problems) = block_in_place(|| gate.rulebook.state());
        let titled =
            |agent: &dyn Agent| AgentTitle { name: agent.name().into(), title: agent.title().into() };
        let agents = crate::agents().map(titled).collect();
        let state = PolicyState { mode, problems, controls: lock(&gate.controls).shown(gate.now()), agents };
        if told.as_ref() != Some(&state) {
            state.problems.iter().for_each(|problem| tracing::warn!("{}", crate::card::masked(problem)));
            gate.up.send(Up::Policy(state.clone())).ok();
            told = Some(state);
        }
        for text in gate.rulebook.take_texts() {
            gate.up.send(Up::PolicyText(text)).ok();
        }
        block_in_place(|| send_sessions(gate, &mut sessions_told));
        if let Err(error) = send_journal(gate, &mut cursor, &mut receipts).await {
            tracing::warn!("the record is behind the journal: {error}");
        }
        for number in waiting {
            gate.up.send(Up::Done { number, done: Ok(().into()) }).ok();
        }
        tokio::select! {
            () = gate.journal.wanted.notified() => {}
            _ = timeout(ROUND, gate.journal.grown.notified()) => {
                timeout(GATHER, gate.journal.wanted.notified()).await.ok();
            }
        }
    }
}

/// Sends those that differ from what the desk was last told.
fn send_sessions(gate: &Gate, told: &mut HashMap<SessionKey, Session>) {
    let stories = lock(&gate.sessions).stories();
    let (before, mut policies, mut changed) = (std::mem::take(told), HashMap::new(), Vec::new());
    for (key, surroundings, story) in stories {
        let project = surroundings.project.as_deref();
        let (now, controls) = (gate.now(), lock(&gate.controls));
        let (departure, (typed, chosen)) = (controls.departure(&key, now), controls.modes(&key, now));
        drop(controls);
        let grants = lock(&gate.sessions).trusted(&key).map(|trusted| trusted.shown(now)).unwrap_or_default();
        let policy = (policies.entry((surroundings.project.clone(), departure)))
            .or_insert_with(|| gate.rulebook.summary(project, departure));
        let session = Session {
            owner: None,
            agent: key.0.into(),
            id: key.1.clone(),
            host: gate.host.clone(),
            project: project.map(|project| project.display().to_string()),
            space: gate.rulebook.space(None, project),
            activity: story.activity,
            started_at: story.started_at,
            active_at: story.active_at,
            prompt: story.prompt.map(|prompt| prompt.chars().take(PROMPT_CHARACTERS).collect()),
            calls: story.calls,
            approved: story.approved,
            policy: policy.clone(),
            trust: SessionTrust { typed, chosen, grants },
        };
        if before.get(&key) != Some(&session) {
            changed.push(session.clone());
        }
        told.insert(key, session);
    }
    if !changed.is_empty() {
        gate.up.send(Up::Sessions { sessions: changed }).ok();
    }
}

async fn send_journal(
    gate: &Gate,
    cursor: &mut Cursor,
    receipts: &mut UnboundedReceiver<bool>,
) -> io::Result<()> {
    while let Some(mut batch) = block_in_place(|| gate.journal.next_batch(cursor))? {
        gate.up.send(Up::Journal { entries: std::mem::take(&mut batch.entries) }).ok();
        if receipts.recv().await != Some(true) {
            return Err(io::Error::other("the desk could not store it"));
        }
        cursor.pass(batch);
    }
    Ok(())
}
