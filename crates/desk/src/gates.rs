//! The gates that have spoken, and what they said of their sessions and their policy. None of it is stored.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use sayso_engine::Mode;
use sayso_engine::policy::is_same_name;
use sayso_protocol::link::{Down, PolicyState};
use sayso_protocol::session::{Activity, Session};
use sayso_protocol::trust::SessionName;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use crate::gossip::Gossip;
use crate::team::Caller;
use crate::team::views::Origin;
use crate::views::LiveEvent;
use crate::{Audience, Desk, lock};

/// For each gate, and in a listing.
const MAX_SESSIONS: usize = 200;

#[derive(Default)]
pub struct Gates {
    known: Mutex<HashMap<String, Known>>,
    /// The links that end at this desk.
    links: Mutex<HashMap<String, Linked>>,
}

struct Linked {
    down: UnboundedSender<Down>,
    _is_current: oneshot::Sender<()>,
}

struct Known {
    origin: Origin,
    /// To this desk or to another.
    is_linked: bool,
    policy: Option<PolicyState>,
    sessions: Vec<Session>,
}

impl Gates {
    /// A newer link of a gate takes the place of its older one. What this returns ends when that happens.
    pub fn link(&self, gate: &str, down: UnboundedSender<Down>) -> oneshot::Receiver<()> {
        let (_is_current, replaced) = oneshot::channel();
        lock(&self.links).insert(gate.to_owned(), Linked { down, _is_current });
        replaced
    }

    /// Says whether `down` was still the gate's link.
    pub fn unlink(&self, gate: &str, down: &UnboundedSender<Down>) -> bool {
        let mut links = lock(&self.links);
        links.get(gate).is_some_and(|link| link.down.same_channel(down)) && links.remove(gate).is_some()
    }

    pub fn is_here(&self, gate: &str) -> bool {
        lock(&self.links).contains_key(gate)
    }

    pub fn count_here(&self) -> usize {
        lock(&self.links).len()
    }

    /// Gives the message back if the gate is not linked here.
    pub fn send_here(&self, gate: &str, message: Down) -> Option<Down> {
        match lock(&self.links).get(gate) {
            Some(link) => link.down.send(message).err().map(|unsent| unsent.0),
            None => Some(message),
        }
    }

    pub fn origin_here(&self, gate: &str) -> Option<Origin> {
        self.is_here(gate).then(|| Some(lock(&self.known).get(gate)?.origin.clone())).flatten()
    }

    pub fn mark_gone(&self, gate: &str) {
        if let Some(known) = lock(&self.known).get_mut(gate) {
            known.is_linked = false;
        }
    }

    /// The sessions of the gate's earlier runs would otherwise stay, with grants that have ended.
    pub fn start_afresh(&self, origin: Origin) {
        self.heard_from(origin, |known| known.sessions.clear());
    }

    pub fn forget(&self, removed: &HashSet<String>) {
        lock(&self.known).retain(|gate, _| !removed.contains(gate));
    }

    /// The ids of the linked gates that `wanted` picks.
    pub fn linked(&self, wanted: impl Fn(&Origin) -> bool) -> Vec<String> {
        let known = lock(&self.known);
        known
            .values()
            .filter(|gate| gate.is_linked && wanted(&gate.origin))
            .map(|gate| gate.origin.gate.clone())
            .collect()
    }

    /// The spaces of the linked gates that `wanted` picks, and of their sessions.
    pub fn spaces_in_use(&self, wanted: impl Fn(&Origin) -> bool) -> Vec<String> {
        let known = lock(&self.known);
        let gates = known.values().filter(|gate| gate.is_linked && wanted(&gate.origin));
        let running = |session: &&Session| session.activity != Activity::Ended;
        let spaces = gates.flat_map(|gate| {
            gate.sessions.iter().filter(running).map(|session| &session.space).chain([&gate.origin.home])
        });
        Vec::from_iter(BTreeSet::from_iter(spaces.cloned()))
    }

    /// All that the gates linked here have said.
    pub fn linked_here(&self) -> Vec<Gossip> {
        let here: Vec<String> = lock(&self.links).keys().cloned().collect();
        let known = lock(&self.known);
        let said = here.iter().filter_map(|gate| known.get(gate)).flat_map(
            |Known { origin, policy, sessions, .. }| {
                let policy = policy.clone().map(|policy| Gossip::Policy(origin.clone(), policy));
                policy.into_iter().chain([Gossip::Sessions(origin.clone(), sessions.clone())])
            },
        );
        said.collect()
    }

    /// The gate that a session runs on, and the session's space. Of several with one name, the caller's own comes first.
    pub fn of_session(
        &self,
        SessionName { agent, id }: &SessionName,
        caller: &Caller,
    ) -> Option<(String, String)> {
        let known = lock(&self.known);
        let found = known.values().filter(|gate| gate.is_linked).filter_map(|gate| {
            let session =
                gate.sessions.iter().find(|session| (&session.agent, &session.id) == (agent, id))?;
            caller.sees(&session.space).then_some((&gate.origin, session))
        });
        found
            .max_by_key(|(origin, session)| (is_same_name(&origin.owner, caller.name()), session.active_at))
            .map(|(origin, session)| (origin.gate.clone(), session.space.clone()))
    }

    fn heard_from<T>(&self, origin: Origin, change: impl FnOnce(&mut Known) -> T) -> T {
        let mut known = lock(&self.known);
        let new = Known { origin, is_linked: true, policy: None, sessions: Vec::new() };
        let gate = known.entry(new.origin.gate.clone()).or_insert(new);
        gate.is_linked = true;
        change(gate)
    }
}

impl Desk {
    pub(crate) fn send_down(&self, gate: &str, message: Down) {
        if let Some(message) = self.gates.send_here(gate, message) {
            self.tell_others(|| Gossip::Down(gate.to_owned(), message));
        }
    }

    pub(crate) fn update_sessions(&self, origin: Origin, mut changed: Vec<Session>) {
        for session in changed.iter_mut().filter(|_| self.is_shared()) {
            // The names that an admin gave, which are also those on its cards.
            (session.host, session.owner) = (origin.name.clone(), Some(origin.owner.clone()));
        }
        changed.iter().for_each(|session| self.board.hear_session(&origin, session));
        self.gates.heard_from(origin, |Known { sessions, .. }| {
            sessions.retain(|old| !changed.iter().any(|new| new.id == old.id && new.agent == old.agent));
            sessions.extend(changed.iter().cloned());
            keep_latest(sessions);
        });
        for same_space in changed.chunk_by(|a, b| a.space == b.space) {
            let audience = Audience::Space(same_space[0].space.clone());
            self.publish(audience, LiveEvent::Sessions { sessions: same_space.to_vec() });
        }
    }

    pub(crate) fn update_policy(&self, origin: Origin, policy: PolicyState) {
        let audience = Audience::Owner(origin.owner.clone());
        self.gates.heard_from(origin.clone(), |known| known.policy = Some(policy.clone()));
        self.board.hear_controls(&origin, &policy.controls);
        self.publish(audience, LiveEvent::Policy { policy });
    }

    /// The most recently active first.
    pub(crate) fn sessions(&self, caller: &Caller) -> Vec<Session> {
        let known = lock(&self.gates.known);
        let all = known.values().flat_map(|gate| &gate.sessions);
        let mut seen: Vec<Session> = all.filter(|session| caller.sees(&session.space)).cloned().collect();
        keep_latest(&mut seen);
        seen
    }

    /// How the gates of the member of this name stand. With none, the mode is strict until a space says otherwise.
    pub(crate) fn own_policy(&self, member: &str) -> PolicyState {
        let known = lock(&self.gates.known);
        let own = known.values().filter(|gate| gate.is_linked && is_same_name(&gate.origin.owner, member));
        let merged = own.filter_map(|gate| gate.policy.clone()).reduce(|mut merged, other| {
            merged.problems.extend(other.problems);
            let (ours, theirs) = (&mut merged.controls, other.controls);
            (ours.mode, ours.pause) = (ours.mode.or(theirs.mode), ours.pause.or(theirs.pause));
            (ours.away, ours.digest) = (ours.away.or(theirs.away), ours.digest.or(theirs.digest));
            merged
        });
        merged.unwrap_or(PolicyState {
            mode: Mode::Strict,
            problems: Vec::new(),
            controls: Default::default(),
            agents: Vec::new(),
        })
    }

    /// On a shared desk, the mode is that of the caller's space.
    pub(crate) fn policy_for(&self, caller: &Caller) -> PolicyState {
        let own = self.own_policy(caller.name());
        let of_space = self.team.as_ref().and_then(|team| team.directory.borrow().mode(&caller.space));
        let any_gates =
            || lock(&self.gates.known).values().find_map(|gate| Some(gate.policy.as_ref()?.agents.clone()));
        let agents = if own.agents.is_empty() { any_gates().unwrap_or_default() } else { own.agents };
        PolicyState { mode: of_space.unwrap_or(own.mode), agents, ..own }
    }
}

fn keep_latest(sessions: &mut Vec<Session>) {
    sessions.sort_by_key(|session| Reverse(session.active_at));
    let mut seen = 0;
    sessions.retain(|session| {
        seen += 1;
        seen <= MAX_SESSIONS || session.activity == Activity::Waiting
    });
    sessions.truncate(crate::team::room::MAX_SESSIONS);
}
