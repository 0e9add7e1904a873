//! The desk's end of a link. A gate can speak only of its own requests, and of the spaces that its calls can fall in.

use sayso_protocol::journal::{Entry, Fact};
use sayso_protocol::link::{Ask, Down, Up, Withdrawal};
use tokio::sync::mpsc::UnboundedSender;

use crate::gossip::Gossip;
use crate::team::views::Origin;
use crate::{Desk, Error};

pub struct Link {
    pub origin: Origin,
    pub down: UnboundedSender<Down>,
}

impl Desk {
    pub(crate) async fn take(&self, link @ Link { origin, .. }: &Link, message: Up) -> Result<(), Error> {
        let is_own = |id: &str| self.with_live(id, |live| live.request.gate() == origin.gate) == Some(true);
        let gossip = match message {
            Up::Hello { held } => {
                self.withdraw_all_but(&origin.gate, &held).await?;
                Gossip::Linked(origin.clone())
            }
            Up::Ask(ask) => return self.take_ask(link, *ask).await,
            Up::Withdraw { id, why } => return self.withdraw(&origin.gate, &[(id, why)]).await,
            Up::Covered { by, ids } => return self.approve_covered(&origin.gate, &by, &ids).await,
            Up::Journal { entries } => return self.record(link, entries).await,
            // On a shared desk a gate's own file is no policy of a space.
            Up::PolicyText(_) if self.is_shared() => return Ok(()),
            Up::PolicyText(text) => return self.keep_version(&text).await,
            Up::Context { id, .. } | Up::Preview { id, .. } | Up::Siblings { id, .. } if !is_own(&id) => {
                return Ok(());
            }
            Up::Context { .. } | Up::Preview { .. } | Up::Siblings { .. }
                if !self.has_room_for(&origin.gate, &message) =>
            {
                return Ok(());
            }
            Up::Context { id, context } => Gossip::Context(id, context),
            Up::Preview { id, preview } => Gossip::Preview(id, preview),
            Up::Siblings { id, siblings } => Gossip::Siblings(id, siblings),
            Up::Done { number, done } => match self.errands.answer(number, done) {
                Some(done) => Gossip::Done(number, done),
                None => return Ok(()),
            },
            Up::Sessions { mut sessions } => {
                sessions.truncate(crate::team::room::MAX_SESSIONS);
                sessions.iter_mut().for_each(|session| self.keep_within(origin, &mut session.space));
                Gossip::Sessions(origin.clone(), sessions)
            }
            Up::Policy(policy) => Gossip::Policy(origin.clone(), policy),
        };
        self.spread(gossip).await;
        Ok(())
    }

    async fn take_ask(&self, Link { origin, down }: &Link, ask: Ask) -> Result<(), Error> {
        let (id, mut space) = (ask.id.clone(), ask.card.space.clone());
        self.keep_within(origin, &mut space);
        let asked = match self.check_room(&origin.gate, &ask) {
            Ok(()) if space == ask.card.space => self.ask(self.is_shared().then_some(origin), ask).await,
            Ok(()) => Err(Error::Invalid("its space has changed; make the call again".into())),
            Err(full) => Err(full),
        };
        match asked {
            Ok(Some(decision)) => drop(down.send(Down::Decision(decision))),
            Ok(None) => {}
            // A gate on the network asks again when its link is back, so the call goes on waiting.
            Err(error) if error.is_passing() => return Err(error),
            Err(error) => {
                tracing::error!("{error}");
                down.send(Down::Refused { id, why: error.to_string() }).ok();
            }
        }
        Ok(())
    }

    /// Puts the gate's own space in place of one that its calls cannot fall in.
    fn keep_within(&self, origin: &Origin, space: &mut String) {
        if self.directory().is_some_and(|directory| !directory.reaches(origin, space)) {
            space.clone_from(&origin.home);
        }
    }

    async fn record(&self, Link { origin, down }: &Link, mut entries: Vec<Entry>) -> Result<(), Error> {
        for entry in &mut entries {
            if let Fact::Judged(call) = &mut entry.fact {
                self.keep_within(origin, &mut call.space);
                // PostgreSQL cannot store a NUL in text. The gate has taken them out of the other fields.
                for text in call.project.iter_mut().chain([&mut call.agent]) {
                    *text = text.replace('\0', "\u{fffd}");
                }
            }
        }
        let changed = self.store.record_all_it_can(&origin.gate, &entries).await;
        down.send(Down::Recorded { stored: changed.is_ok() }).ok();
        let changed = changed?;
        self.count(|meters| &meters.entries, entries.len());
        for id in changed {
            match self.changed(&id).await {
                // The agent's own prompt can settle an `ask` before a request is made.
                Ok(_) | Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Ends the gate's pending requests that it no longer holds.
    pub(crate) async fn withdraw_all_but(&self, gate: &str, held: &[String]) -> Result<(), Error> {
        let now = sayso_protocol::clock::now();
        let gone = self.store.pending_of(gate).await?.into_iter().filter(|(id, _)| !held.contains(id));
        let why = |deadline| if deadline <= now { Withdrawal::Expired } else { Withdrawal::NobodyWaits };
        self.withdraw(gate, &gone.map(|(id, deadline)| (id, why(deadline))).collect::<Vec<_>>()).await
    }
}
