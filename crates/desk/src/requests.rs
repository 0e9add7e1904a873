//! A request's life at the desk. The database says how it stands.

use sayso_engine::Risk;
use sayso_engine::mask::mask_json;
use sayso_engine::trust::Offers;
use sayso_protocol::clock;
use sayso_protocol::link::{Ask, Card, Decision, Down, Withdrawal};

use crate::choices::Live;
use crate::gossip::Gossip;
use crate::team::Caller;
use crate::team::views::Origin;
use crate::views::{Request, Standing, State};
use crate::{Desk, Error};

const SHORTEST_PREFIX: usize = 4;

/// The card as it is stored, and as it is shown to those who may not decide it.
pub(crate) fn masked_card(card: &Card) -> Result<serde_json::Value, Error> {
    let mut masked = serde_json::to_value(Card { offers: Offers::default(), ..card.masked_by_context() })?;
    mask_json(&mut masked);
    // Whatever its name looks like, it says who may see the card.
    masked["space"] = card.space.as_str().into();
    Ok(masked)
}

impl Request {
    pub(crate) fn new(ask: Ask, standing: Standing, origin: Option<Origin>) -> Self {
        Self {
            ask,
            standing,
            origin,
            context: None,
            preview: None,
            siblings: Vec::new(),
            approved_by: Vec::new(),
            barred: None,
            needs_passkey: false,
        }
    }

    /// The id of its gate.
    pub(crate) fn gate(&self) -> &str {
        self.origin.as_ref().map_or("", |origin| &origin.gate)
    }
}

impl Desk {
    /// A gate asks again after its link was cut. If the answer was given meanwhile, this returns it.
    pub(crate) async fn ask(&self, origin: Option<&Origin>, mut ask: Ask) -> Result<Option<Decision>, Error> {
        // Where the gate's owner is not known, any approver may be the one who asked. One more makes up for that.
        for terms in ask.card.terms.iter_mut().filter(|terms| terms.not_own == Some(true)) {
            if let Some(origin) = origin
                && self.store.member_like(&origin.owner).await?.is_none()
            {
                terms.count = Some(terms.count.unwrap_or(1).saturating_add(1));
            }
        }
        let card = masked_card(&ask.card)?.to_string();
        let mut request = Request::new(ask, Standing::pending(), origin.cloned());
        let id = &request.ask.id;
        if self.store.insert_request(&request, &card).await? {
            self.count(|meters| &meters.requests, 1);
        } else {
            let known = self.store.request(id).await?.filter(|known| known.gate() == request.gate());
            let over = || Error::Invalid("it has ended at the desk".into());
            match known
                .filter(|known| known.ask.digest == request.ask.digest)
                .ok_or_else(over)?
                .standing
                .state
            {
                State::Pending => request.approved_by = self.store.voters(id).await?,
                _ => return self.store.decision(id).await?.map(Some).ok_or_else(over),
            }
        }
        self.spread(Gossip::Asked(Box::new(request))).await;
        Ok(None)
    }

    /// Whether the approval of this card takes one.
    pub(crate) fn needs_passkey(&self, card: &Card) -> bool {
        let of_space =
            || self.directory()?.space(&card.space).map(|space| space.settings.passkey_for_critical);
        card.terms.iter().any(|terms| terms.passkey == Some(true))
            || (card.risk == Risk::Critical && of_space() == Some(true))
    }

    /// Ends those of the requests that are this gate's.
    pub(crate) async fn withdraw(&self, gate: &str, requests: &[(String, Withdrawal)]) -> Result<(), Error> {
        let state = |why: &Withdrawal| match why {
            Withdrawal::Expired => State::Expired,
            Withdrawal::AnsweredAtTerminal => State::AnsweredAtTerminal,
            Withdrawal::NobodyWaits => State::Withdrawn,
        };
        let endings: Vec<(&str, State)> =
            requests.iter().map(|(id, why)| (id.as_str(), state(why))).collect();
        let mut outcome = self.store.withdraw(gate, &endings, clock::now()).await;
        // The cards leave the screens even if the database fails.
        for (id, _) in requests {
            if self.with_live(id, |live| live.request.gate() == gate) == Some(true) {
                self.forget(id);
            }
        }
        for (id, _) in requests {
            match self.changed(id).await {
                // It ended while its link was cut, before the desk had heard of it.
                Ok(_) | Err(Error::NotFound(_)) => {}
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        outcome
    }

    /// For a caller who may decide the request. The error says why not, or what became of it.
    pub(crate) async fn while_pending<T>(
        &self,
        caller: &Caller,
        id: &str,
        work: impl FnOnce(&mut Live) -> T,
    ) -> Result<T, Error> {
        let space = self.with_live(id, |live| live.request.ask.card.space.clone());
        match space {
            Some(space) if !caller.sees(&space) => return Err(Error::NotFound("request")),
            Some(space) => self.require(caller, crate::team::views::Role::Approver, &space).await?,
            None => {}
        }
        match self.with_live(id, work) {
            Some(done) => Ok(done),
            None => Err(self.too_late(caller, id).await),
        }
    }

    /// The request whose id is or starts with `prefix`. Not for showing: [`Caller::view`] makes it so.
    pub(crate) async fn find_request(&self, prefix: &str) -> Result<Request, Error> {
        if prefix.len() < SHORTEST_PREFIX || !prefix.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(Error::NotFound("request"));
        }
        match self.store.request_ids(&prefix.to_ascii_lowercase()).await?.as_slice() {
            [] => Err(Error::NotFound("request")),
            [id] => match self.pending_request(id) {
                Some(request) => Ok(request),
                None => self.stored(id).await,
            },
            _ => Err(Error::Invalid("Several requests start like that. Give more of the id.".into())),
        }
    }

    /// Tells every screen, at every desk, how a request now stands.
    pub(crate) async fn changed(&self, id: &str) -> Result<Request, Error> {
        self.tell_others(|| Gossip::Changed(id.to_owned()));
        self.refresh(id).await
    }

    /// Reads how a request stands, and tells the screens here. If another desk has settled it, the answer goes to its gate.
    pub(crate) async fn refresh(&self, id: &str) -> Result<Request, Error> {
        let _in_order = self.pending.announcing.lock().await;
        let is_live = self.with_live(id, |_| ()).is_some();
        let request = if is_live && self.store.is_pending(id).await? {
            let voters = self.store.voters(id).await?;
            let updated = self.with_live(id, |live| {
                live.request.approved_by = voters;
                live.request.clone()
            });
            updated.ok_or(Error::NotFound("request"))?
        } else {
            let request = self.stored(id).await?;
            if is_live
                && self.gates.is_here(request.gate())
                && let Some(decision) = self.store.decision(id).await?
            {
                self.gates.send_here(request.gate(), Down::Decision(decision));
            }
            self.forget(id);
            request
        };
        // One that is pending and not in memory is on its way here, and its stored card is not whole.
        if is_live || request.standing.state != State::Pending {
            self.publish_request(request.clone());
        }
        Ok(request)
    }

    /// A request that is not in memory, with its secrets masked.
    pub(crate) async fn stored(&self, id: &str) -> Result<Request, Error> {
        let mut request = self.store.request(id).await?.ok_or(Error::NotFound("request"))?;
        if request.standing.state == State::Pending && !self.is_shared() {
            // Its withdrawal could not be written.
            request.standing = Standing { state: State::Withdrawn, ..request.standing }.worded();
        }
        request.close_if_practice();
        Ok(request)
    }

    pub(crate) async fn too_late(&self, caller: &Caller, id: &str) -> Error {
        match self.stored(id).await.map(|request| caller.view(request)) {
            Ok(Some(request)) if request.standing.state == State::Pending => {
                Error::Conflict("Its machine is not linked just now. Try again in a moment.".into())
            }
            Ok(Some(request)) => Error::AlreadySettled(request.standing.summary),
            Ok(None) => Error::NotFound("request"),
            Err(error) => error,
        }
    }
}
