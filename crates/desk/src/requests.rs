//! A request's life at the desk. The database settles it, in one statement, so the first answer wins.

use std::collections::HashMap;
use std::sync::Mutex;

use sayso_engine::mask::{mask, mask_json};
use sayso_engine::trust::{Offers, Scope};
use sayso_protocol::clock;
use sayso_protocol::errand::Errand;
use sayso_protocol::link::{Answer, Ask, Card, Decision, Down, Edit, Reach, Withdrawal};
use sayso_protocol::preview::Preview;
use sayso_protocol::session::Context;

use crate::choices::{Chosen, Live};
use crate::store::Settlement;
use crate::views::{Device, LiveEvent, NewDecision, Request, Standing, State};
use crate::{Desk, Error, lock};

const MAX_MESSAGE_CHARACTERS: usize = 8000;
const SHORTEST_PREFIX: usize = 4;

/// The pending requests, whole. Their secrets live here and never reach the disk.
#[derive(Default)]
pub struct Pending {
    live: Mutex<HashMap<String, Live>>,
    /// Held from reading a request to publishing it, so that screens never go back to an older state.
    announcing: tokio::sync::Mutex<()>,
}

impl Desk {
    pub(crate) async fn ask(&self, ask: Ask) -> Result<(), Error> {
        let mut card =
            serde_json::to_value(Card { offers: Offers::default(), ..ask.card.masked_by_context() })?;
        mask_json(&mut card);
        self.store.insert_request(&ask, &card.to_string()).await?;
        let request = Request {
            ask,
            standing: Standing::pending(),
            context: None,
            preview: None,
            siblings: Vec::new(),
        };
        let _in_order = self.pending.announcing.lock().await;
        lock(&self.pending.live).insert(request.ask.id.clone(), Live::new(request.clone()));
        self.publish(&LiveEvent::Request { request: Box::new(request) });
        Ok(())
    }

    pub(crate) async fn add_context(&self, id: String, context: Context) {
        let _in_order = self.pending.announcing.lock().await;
        if self.with_live(&id, |live| live.request.context = Some(context.clone())).is_some() {
            self.publish(&LiveEvent::Context { id, context });
        }
    }

    pub(crate) async fn add_preview(&self, id: String, preview: Preview) {
        let _in_order = self.pending.announcing.lock().await;
        if self.with_live(&id, |live| live.request.preview = Some(preview.clone())).is_some() {
            self.publish(&LiveEvent::Preview { id, preview });
        }
    }

    pub(crate) async fn add_siblings(&self, id: String, siblings: Vec<Edit>) {
        let _in_order = self.pending.announcing.lock().await;
        if self.with_live(&id, |live| live.request.siblings = siblings.clone()).is_some() {
            self.publish(&LiveEvent::Siblings { id, siblings });
        }
    }

    pub(crate) async fn withdraw(&self, requests: &[(String, Withdrawal)]) -> Result<(), Error> {
        let state = |why: &Withdrawal| match why {
            Withdrawal::Expired => State::Expired,
            Withdrawal::AnsweredAtTerminal => State::AnsweredAtTerminal,
            Withdrawal::NobodyWaits => State::Withdrawn,
        };
        let endings: Vec<(&str, State)> =
            requests.iter().map(|(id, why)| (id.as_str(), state(why))).collect();
        let mut outcome = self.store.withdraw(&endings, clock::now()).await;
        // The cards leave the screens even if the database fails.
        for (id, _) in requests {
            lock(&self.pending.live).remove(id);
        }
        for (id, _) in requests {
            outcome = outcome.and(self.announce(id).await.map(drop));
        }
        outcome
    }

    pub(crate) async fn decide(
        &self,
        id: &str,
        decision: NewDecision,
        device: &Device,
    ) -> Result<Request, Error> {
        self.decide_as(id, decision, &device.id).await
    }

    async fn decide_as(&self, id: &str, decision: NewDecision, device: &str) -> Result<Request, Error> {
        let (deadline, chosen) =
            self.while_pending(id, |live| (live.request.ask.deadline, live.check(&decision))).await?;
        let NewDecision { digest, answer, message, answers, reach } = decision;
        let (Chosen { edited, scope }, message) = (chosen?, checked_message(answer, message)?);
        let at = clock::now();
        if at >= deadline {
            self.withdraw(&[(id.to_owned(), Withdrawal::Expired)]).await?;
            return Err(self.too_late(id).await);
        }
        if matches!(scope, Scope::Project | Scope::Everywhere) {
            // Or an edit of the file just before would count as this device's.
            self.catch_up().await;
            let since = clock::now();
            // First, so that a policy that cannot be changed is an error and not a silent "once".
            self.errand::<()>(Errand::Always { id: id.to_owned(), digest: digest.clone(), scope }).await?;
            self.credit_version(device, since).await?;
        }
        let state = match answer {
            Answer::Approve => State::Approved,
            Answer::Deny => State::Denied,
        };
        let said =
            message.clone().or_else(|| (!answers.is_empty()).then(|| answers.join("\n").replace('\0', "")));
        let [said, edited] = [&said, &edited].map(|text| text.as_deref().map(mask));
        let settlement = Settlement {
            state,
            at,
            device: Some(device),
            message: said.as_deref(),
            edited: edited.as_deref(),
            scope: Some(scope).filter(|scope| *scope != Scope::Once),
        };
        // On disk before the agent wakes: a crash must not leave an action with no decision behind it.
        if !self.store.settle(id, &settlement).await? {
            return Err(self.too_late(id).await);
        }
        lock(&self.pending.live).remove(id);
        self.down
            .send(Down::Decision(Decision { id: id.to_owned(), digest, answer, message, answers, reach }))
            .ok();
        self.announce(id).await
    }

    /// Approves what was already waiting when a grant was given, in the name of the device that gave it.
    pub(crate) async fn approve_covered(&self, by: &str, ids: &[String]) -> Result<(), Error> {
        let (Some(device), granting) =
            (self.store.granting_device(by).await?, self.stored(by).await?.ask.card)
        else {
            return Ok(());
        };
        for id in ids {
            let Some(Ask { digest, card, .. }) = self.with_live(id, |live| live.request.ask.clone()) else {
                continue;
            };
            if (&card.agent, &card.session) == (&granting.agent, &granting.session) {
                let reach = Reach { scope: Some(Scope::Once), ..Reach::default() };
                let decision = NewDecision {
                    digest,
                    answer: Answer::Approve,
                    message: None,
                    answers: Vec::new(),
                    reach,
                };
                // Another answer may have come first.
                self.decide_as(id, decision, &device).await.ok();
            }
        }
        Ok(())
    }

    /// Oldest first.
    pub(crate) fn pending(&self) -> Vec<Request> {
        let mut requests: Vec<Request> =
            lock(&self.pending.live).values().map(|live| live.request.clone()).collect();
        requests.sort_by(|a, b| (a.ask.created_at, &a.ask.id).cmp(&(b.ask.created_at, &b.ask.id)));
        requests
    }

    pub(crate) fn pending_count(&self) -> usize {
        lock(&self.pending.live).len()
    }

    fn with_live<T>(&self, id: &str, work: impl FnOnce(&mut Live) -> T) -> Option<T> {
        lock(&self.pending.live).get_mut(id).map(work)
    }

    /// The error says what became of a request that is no longer pending.
    pub(crate) async fn while_pending<T>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Live) -> T,
    ) -> Result<T, Error> {
        match self.with_live(id, work) {
            Some(done) => Ok(done),
            None => Err(self.too_late(id).await),
        }
    }

    async fn request(&self, id: &str) -> Result<Request, Error> {
        match self.with_live(id, |live| live.request.clone()) {
            Some(request) => Ok(request),
            None => self.stored(id).await,
        }
    }

    /// The request whose id is or starts with `prefix`.
    pub(crate) async fn find_request(&self, prefix: &str) -> Result<Request, Error> {
        if prefix.len() < SHORTEST_PREFIX || !prefix.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(Error::NotFound("request"));
        }
        match self.store.request_ids(&prefix.to_ascii_lowercase()).await?.as_slice() {
            [] => Err(Error::NotFound("request")),
            [id] => self.request(id).await,
            _ => Err(Error::Invalid("Several requests start like that. Give more of the id.".into())),
        }
    }

    /// Tells every screen how a request now stands.
    pub(crate) async fn announce(&self, id: &str) -> Result<Request, Error> {
        let _in_order = self.pending.announcing.lock().await;
        let request = self.request(id).await?;
        self.publish(&LiveEvent::Request { request: Box::new(request.clone()) });
        Ok(request)
    }

    /// A request that can no longer be answered.
    async fn stored(&self, id: &str) -> Result<Request, Error> {
        let mut request = self.store.request(id).await?.ok_or(Error::NotFound("request"))?;
        if request.standing.state == State::Pending {
            // Its withdrawal could not be written.
            request.standing = Standing { state: State::Withdrawn, ..request.standing }.worded();
        }
        request.close_if_practice();
        Ok(request)
    }

    async fn too_late(&self, id: &str) -> Error {
        self.stored(id)
            .await
            .map_or_else(|error| error, |request| Error::AlreadySettled(request.standing.summary))
    }
}

fn checked_message(answer: Answer, message: Option<String>) -> Result<Option<String>, Error> {
    let Some(message) = message.filter(|message| !message.trim().is_empty()) else { return Ok(None) };
    if answer == Answer::Approve {
        Err(Error::Invalid("A message goes only with a denial.".into()))
    } else if message.chars().count() > MAX_MESSAGE_CHARACTERS {
        Err(Error::Invalid(format!("The message is longer than {MAX_MESSAGE_CHARACTERS} characters.")))
    } else if message.contains('\0') {
        Err(Error::Invalid("The message holds a NUL character.".into()))
    } else {
        Ok(Some(message))
    }
}
