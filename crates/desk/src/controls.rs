//! Sends a control to the gates that it is for. On a shared desk, "all sessions" are those on the caller's own machines.

use futures_util::future::join_all;
use sayso_engine::Mode;
use sayso_engine::policy::is_same_name;
use sayso_protocol::errand::Errand;
use sayso_protocol::trust::{Control, Controls};

use crate::team::Caller;
use crate::team::views::{Origin, Role};
use crate::{Desk, Error};

impl Desk {
    /// When this returns, the control is in force and every screen has been told.
    pub(crate) async fn control(&self, caller: &Caller, control: Control) -> Result<Controls, Error> {
        control.check().map_err(Error::Invalid)?;
        let gates = if self.is_shared() {
            self.gates_to_control(caller, &control).await?
        } else {
            vec![String::new()]
        };
        let errands =
            gates.iter().map(|gate| self.errand_at::<()>(gate, Errand::Control { control: control.clone() }));
        let outcomes = join_all(errands).await;
        self.catch_up_with(&gates).await;
        // A grant, or a running session, need be on only one of them.
        let is_done = matches!(control, Control::Grant { .. } | Control::Revoke { grant: Some(_), .. })
            && outcomes.iter().any(Result::is_ok);
        outcomes.into_iter().filter(|_| !is_done).collect::<Result<(), _>>()?;
        Ok(self.policy_for(caller).controls)
    }

    async fn gates_to_control(&self, caller: &Caller, control: &Control) -> Result<Vec<String>, Error> {
        let directory = self.directory().unwrap_or_default();
        let session = match control {
            Control::Mode { session, .. }
            | Control::EndMode { session }
            | Control::Grant { session, .. }
            | Control::Revoke { session, .. } => session.as_ref(),
            _ => None,
        };
        let (gates, spaces) = match session {
            Some(session) => {
                let mut found = self.gates.of_session(session, caller);
                // Only then, since a gate that is slow to catch up counts as gone for a moment.
                if found.is_none() {
                    self.catch_up().await;
                    found = self.gates.of_session(session, caller);
                }
                let (gate, space) = found.ok_or(Error::NotFound("session"))?;
                (vec![gate], vec![space])
            }
            None => {
                let is_own = |gate: &Origin| is_same_name(&gate.owner, caller.name());
                (self.gates.linked(is_own), self.gates.spaces_in_use(is_own))
            }
        };
        if gates.is_empty() {
            return Err(Error::Conflict(
                "This is for your own machines, and none is linked just now.".into(),
            ));
        }
        let loosest = match control {
            Control::Mode { mode, .. } => *mode,
            Control::Pause { .. } => Mode::Open,
            _ => Mode::Strict,
        };
        // Anyone may tighten what runs on their own machine.
        let only_tightens = session.is_none()
            && matches!(
                control,
                Control::Revoke { .. }
                    | Control::Away { .. }
                    | Control::Back {}
                    | Control::DigestRead {}
                    | Control::Resume {}
            );
        for space in spaces.iter().filter(|_| !only_tightens) {
            self.require(caller, Role::Approver, space).await?;
            let floor = directory.space(space).map(|space| space.settings.floor).max(directory.mode(space));
            if let Some(floor) = floor.filter(|floor| loosest > *floor) {
                let (floor, admins) = (floor.name(), self.store.admins(space).await?.join(", "));
                return Err(Error::Forbidden(format!(
                    "The space {space} lets no session be looser than {floor}. An admin can change that: {admins}."
                )));
            }
        }
        self.guard_control(caller, control, session, &spaces).await?;
        Ok(gates)
    }
}
