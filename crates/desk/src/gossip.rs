//! What a desk knows only in memory. Every desk on one database applies the same news, so each can show and
//! answer any request.

use sayso_protocol::errand::Done;
use sayso_protocol::link::{Down, Edit, PolicyState};
use sayso_protocol::preview::Preview;
use sayso_protocol::session::{Context, Session};
use serde::{Deserialize, Serialize};

use crate::choices::Edited;
use crate::team::views::Origin;
use crate::views::Request;
use crate::{Desk, News};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gossip {
    Asked(Box<Request>),
    Context(String, Context),
    Preview(String, Preview),
    Siblings(String, Vec<Edit>),
    Edited(String, Box<Edited>),
    /// The database says something new of the request with this id.
    Changed(String),
    Sessions(Origin, Vec<Session>),
    Policy(Origin, PolicyState),
    /// The gate has a new link, and is about to say everything again.
    Linked(Origin),
    /// The gate of this id has no link at the desk that says so, or does not answer it.
    Gone(String),
    /// For the desk that has the link of this gate.
    Down(String, Down),
    Done(u64, Done),
    /// Spaces, roles, gates or devices have changed.
    Directory,
    /// The device of this id.
    Revoked(String),
    /// The subscriptions, the bot or the public address have changed.
    Reach,
    /// Whether a device's screen is being looked at.
    Visible {
        member: String,
        device: String,
        is_visible: bool,
    },
    /// A channel has told of the board's items up to this one.
    Told {
        channel: String,
        item: String,
    },
    /// A desk has begun to listen, and may have missed anything.
    Listening,
}

impl Desk {
    /// Applies the news here, and tells the other desks.
    pub(crate) async fn spread(&self, gossip: Gossip) {
        self.tell_others(|| gossip.clone());
        self.hear(gossip).await;
    }

    pub(crate) fn tell_others(&self, gossip: impl FnOnce() -> Gossip) {
        if let Some(bus) = self.team.as_ref().and_then(|team| team.bus.as_ref()) {
            bus.send(gossip()).ok();
        }
    }

    pub(crate) async fn hear(&self, gossip: Gossip) {
        match gossip {
            Gossip::Asked(request) => self.add_request(*request).await,
            Gossip::Context(id, context) => self.add_context(id, context).await,
            Gossip::Preview(id, preview) => self.add_preview(id, preview).await,
            Gossip::Siblings(id, siblings) => self.add_siblings(id, siblings).await,
            Gossip::Edited(id, edit) => self.with_live(&id, |live| live.add_edit(*edit)).unwrap_or_default(),
            Gossip::Changed(id) => {
                drop(self.refresh(&id).await.inspect_err(|error| tracing::warn!("{error}")))
            }
            Gossip::Sessions(origin, sessions) => self.update_sessions(origin, sessions),
            Gossip::Policy(origin, policy) => self.update_policy(origin, policy),
            Gossip::Linked(origin) => self.gates.start_afresh(origin),
            Gossip::Gone(gate) => match self.gates.origin_here(&gate) {
                // It is only slow, or its older link has ended late.
                Some(origin) => self.tell_others(|| Gossip::Sessions(origin, Vec::new())),
                None => self.gates.mark_gone(&gate),
            },
            Gossip::Down(gate, message) => {
                let decided =
                    if let Down::Decision(decision) = &message { Some(decision.id.clone()) } else { None };
                // Or the news that the request has changed would send the decision again.
                if let (None, Some(id)) = (self.gates.send_here(&gate, message), decided) {
                    self.forget(&id);
                }
            }
            Gossip::Done(number, done) => drop(self.errands.answer(number, done)),
            Gossip::Directory => {
                drop(self.reload_directory().await.inspect_err(|error| tracing::warn!("{error}")))
            }
            Gossip::Revoked(device) => {
                self.board.remove_device(&device);
                self.news.send(News::Access).ok();
            }
            Gossip::Reach => self.board.note_reach(),
            Gossip::Visible { member, device, is_visible } => {
                self.board.set_visible(member, device, is_visible)
            }
            Gossip::Told { channel, item } => self.board.note_told(channel, &item),
            Gossip::Listening => self.repeat_own(),
        }
    }

    /// Tells the others again of the gates that are linked here.
    fn repeat_own(&self) {
        for gossip in self.gates.linked_here() {
            self.tell_others(|| gossip);
        }
        let pending = self.pending_ids(|_| true).into_iter().filter_map(|id| self.pending_request(&id));
        for request in pending.filter(|request| self.gates.is_here(request.gate())) {
            self.tell_others(|| Gossip::Asked(Box::new(request)));
        }
    }
}
