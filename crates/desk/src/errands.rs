//! Has a gate do something for a person, and waits for what it gives.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::future::join_all;
use sayso_engine::policy::is_same_name;
use sayso_protocol::errand::{Done, Errand};
use sayso_protocol::link::{Down, Edit};
use sayso_protocol::team::FIRST_SPACE;
use serde::de::DeserializeOwned;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::choices::Edited;
use crate::gossip::Gossip;
use crate::team::Caller;
use crate::{Desk, Error, lock};

const PATIENCE: Duration = Duration::from_secs(10);
/// How long a reader waits for a gate before it takes the record as it is.
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(2);
const REMOTE_CATCH_UP_PATIENCE: Duration = Duration::from_millis(500);
/// With more gates than this, a reader does not wait, and the record is a fraction of a second behind.
const MAX_CAUGHT_UP: usize = 16;

/// The errands that a gate has yet to answer. Their numbers are random, so no other gate or desk can name one.
#[derive(Default)]
pub struct Errands(Mutex<HashMap<u64, oneshot::Sender<Done>>>);

impl Errands {
    /// Gives `done` back if nobody here waits for it.
    pub fn answer(&self, number: u64, done: Done) -> Option<Done> {
        match lock(&self.0).remove(&number) {
            Some(waiter) => waiter.send(done).ok().and(None),
            None => Some(done),
        }
    }
}

pub(crate) fn no_gate() -> Error {
    Error::Conflict("This takes a machine of the space, and none is linked just now.".into())
}

impl Desk {
    async fn call(&self, gate: &str, patience: Duration, message: impl FnOnce(u64) -> Down) -> Option<Done> {
        let (number, (waiter, done)) = (getrandom::u64().ok()?, oneshot::channel());
        lock(&self.errands.0).insert(number, waiter);
        self.send_down(gate, message(number));
        let done = timeout(patience, done).await;
        lock(&self.errands.0).remove(&number);
        done.ok()?.ok()
    }

    pub(crate) async fn errand_at<T: DeserializeOwned>(
        &self,
        gate: &str,
        errand: Errand,
    ) -> Result<T, Error> {
        let done = self.call(gate, PATIENCE, |number| Down::Errand { number, errand }).await;
        let given = done.ok_or(Error::SilentGate)?.map_err(Error::Invalid)?;
        Ok(serde_json::from_value(given)?)
    }

    /// For the gate beside one person's desk.
    pub(crate) async fn errand<T: DeserializeOwned>(&self, errand: Errand) -> Result<T, Error> {
        self.errand_at("", errand).await
    }

    /// A gate that can do an errand about the caller's space: their own if it is linked, else one of that space.
    pub(crate) fn gate_for(&self, caller: &Caller) -> Result<String, Error> {
        let Some(directory) = self.directory() else { return Ok(String::new()) };
        let own = self.gates.linked(|gate| {
            is_same_name(&gate.owner, caller.name()) && directory.reaches(gate, &caller.space)
        });
        let found = own
            .into_iter()
            .min()
            .or_else(|| self.gates.linked(|gate| gate.home == caller.space).into_iter().min());
        found.ok_or_else(no_gate)
    }

    /// Like [`Self::gate_for`], and says whether the gate may be shown the calls of other gates. That takes an
    /// owner who is a member of the space, on the word of an admin of that space or of the first.
    pub(crate) async fn gate_for_record(&self, caller: &Caller) -> Result<(String, bool), Error> {
        let usual = self.gate_for(caller)?;
        let Some(directory) = self.directory() else { return Ok((usual, true)) };
        let members = self.store.members(&caller.space).await?;
        let trusted = self.gates.linked(|gate| {
            (gate.home == caller.space
                || (gate.home == FIRST_SPACE && directory.reaches(gate, &caller.space)))
                && members.iter().any(|member| is_same_name(&member.name, &gate.owner))
        });
        let chosen = trusted.into_iter().max_by_key(|gate| *gate == usual);
        Ok(chosen.map_or((usual, false), |gate| (gate, true)))
    }

    /// Waits until the desk knows everything that its gates knew when this was called.
    pub async fn catch_up(&self) {
        if !self.is_shared() {
            return drop(self.call("", CATCH_UP_PATIENCE, |number| Down::CatchUp { number }).await);
        }
        let gates = self.gates.linked(|_| true);
        if gates.len() <= MAX_CAUGHT_UP {
            self.catch_up_with(&gates).await;
        }
    }

    pub(crate) async fn catch_up_with(&self, gates: &[String]) {
        let patience = if self.is_shared() { REMOTE_CATCH_UP_PATIENCE } else { CATCH_UP_PATIENCE };
        join_all(gates.iter().map(async |gate| {
            // A desk that dies does not say that its gates have gone.
            if self.call(gate, patience, |number| Down::CatchUp { number }).await.is_none() {
                self.spread(Gossip::Gone(gate.clone())).await;
            }
        }))
        .await;
    }

    pub(crate) async fn edit(&self, caller: &Caller, id: &str, command: String) -> Result<Edit, Error> {
        if command.trim().is_empty() || command.contains('\0') {
            return Err(Error::Invalid("The command is empty, or holds a NUL character.".into()));
        }
        let about = self.while_pending(caller, id, |live| {
            (
                live.request.gate().to_owned(),
                live.request.is_practice(),
                !live.request.ask.card.terms.is_empty(),
            )
        });
        let (gate, is_practice, has_terms) = about.await?;
        if is_practice {
            return Err(Error::Invalid(
                "This is practice. In a real request, your edit is judged again.".into(),
            ));
        }
        let edit: Edit =
            self.errand_at(&gate, Errand::Edit { id: id.to_owned(), command: command.clone() }).await?;
        if has_terms || !edit.card.terms.is_empty() {
            return Err(Error::Invalid(
                "A rule says who must approve this, so it cannot be edited. Deny it, and say what to run instead.".into(),
            ));
        }
        self.while_pending(caller, id, |_| ()).await?;
        let edited = Edited { digest: edit.digest.clone(), command, card: edit.card.clone() };
        self.spread(Gossip::Edited(id.to_owned(), Box::new(edited))).await;
        Ok(edit)
    }
}
