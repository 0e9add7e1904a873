//! A request that the desk makes itself, so that a new device can be tried. No call stands behind it.

use std::sync::Arc;

use sayso_engine::trust::Offers;
use sayso_engine::{Action, Decider, Risk};
use sayso_protocol::link::{Ask, Card, Cause, Withdrawal};
use sayso_protocol::words::Language;
use sayso_protocol::{clock, ids};

use crate::team::Caller;
use crate::views::{Request, Sequel, State};
use crate::{Desk, Error};

/// Reason codes are the gate's own, so no agent can pass its call off as practice.
const REASON: &str = "practice";
const LIFE: clock::Millis = 5 * 60 * 1000;

impl Desk {
    /// The caller's practice request that waits, or else a new one. No other member sees it.
    pub(crate) async fn practice(self: &Arc<Self>, caller: &Caller) -> Result<Request, Error> {
        let space = caller.private_space();
        let own = self.pending_ids(|request| request.ask.card.space == space && request.is_practice());
        if let Some(waiting) = own.first().and_then(|id| self.pending_request(id)) {
            return Ok(waiting);
        }
        let card = Card { space, ..card() };
        let (id, created_at) = (ids::new_id()?, clock::now());
        let deadline = created_at + LIFE;
        self.ask(None, Ask { id: id.clone(), digest: ids::digest(&card)?, created_at, deadline, card })
            .await?;
        let (desk, expiring) = (self.clone(), id.clone());
        tokio::spawn(async move {
            tokio::time::sleep(clock::until(deadline)).await;
            desk.withdraw("", &[(expiring, Withdrawal::Expired)]).await
        });
        self.find_request(&id).await
    }
}

pub(crate) fn card() -> Card {
    let why = Language::ENGLISH.reason(REASON);
    let cause = Cause {
        reason: REASON.into(),
        risk: Risk::Sensitive,
        why,
        target: None,
        span: None,
        rule: None,
        by: Some(Decider::Sayso),
    };
    Card {
        agent: "Practice".into(),
        session: REASON.into(),
        tool: "Bash".into(),
        cwd: "/".into(),
        project: None,
        risk: cause.risk,
        action: Action::Shell { command: "echo 'Hello from Sayso'".into(), unsandboxed: false },
        arguments: serde_json::Map::new(),
        causes: vec![cause],
        lists_all_causes: true,
        highlights: Vec::new(),
        question: None,
        at_terminal: false,
        offers: Offers::default(),
        space: sayso_protocol::team::first_space(),
        terms: Vec::new(),
    }
}

impl Request {
    pub(crate) fn is_practice(&self) -> bool {
        self.ask.card.causes.iter().any(|cause| cause.reason == REASON)
    }

    /// No agent will ever confirm an answer to practice, so its summary must not wait for that.
    pub(crate) fn close_if_practice(&mut self) {
        if self.is_practice() && matches!(self.standing.state, State::Approved | State::Denied) {
            self.standing.set_sequel(Some(Sequel::Practice));
        }
    }
}
