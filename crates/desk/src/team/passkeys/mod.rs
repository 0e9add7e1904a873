//! A passkey confirms one call of the API. Its challenge is bound to that call's device, space, path and body,
//! so for an approval to the request, the digest, the answer and the reach.

mod ceremony;
pub(crate) mod looser;
pub mod views;

use sayso_engine::Mode;
use sayso_engine::policy::is_same_name;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;
use sayso_protocol::session::Activity;
use sayso_protocol::team::SpaceSettings;
use sayso_protocol::trust::{Control, SessionName};

use self::ceremony::{CREATE, Ceremony, GET};
use self::views::{Challenge, IntendedCall, NewPasskey, Passkey};
use super::Caller;
use super::views::Change;
use crate::devices::checked_name;
use crate::{Desk, Error};

const CHALLENGE_LIFE: Millis = 2 * 60 * 1000;
const MAX_PASSKEYS: usize = 20;
/// WebAuthn's own limit.
const MAX_ID_BYTES: usize = 1023;

impl Caller {
    pub(crate) fn require_passkey(&self) -> Result<(), Error> {
        if self.is_confirmed { Ok(()) } else { Err(Error::NeedsPasskey) }
    }
}

impl Desk {
    pub(crate) async fn challenge(
        &self,
        caller: &Caller,
        call: Option<&IntendedCall>,
    ) -> Result<Challenge, Error> {
        let (challenge, expires_at) = (ceremony::encode(ids::random(32)?), clock::now() + CHALLENGE_LIFE);
        self.store
            .insert_challenge(&challenge, &caller.device.id, &purpose(caller, call)?, expires_at)
            .await?;
        let passkeys = self.store.passkeys(caller.name()).await?.into_iter().map(|passkey| passkey.id);
        let user = ceremony::encode(ids::digest(&caller.name())?);
        Ok(Challenge { challenge, passkeys: passkeys.collect(), user })
    }

    /// Checks and spends `ID.CLIENT_DATA.AUTHENTICATOR_DATA.SIGNATURE`, made on the page at `origin`.
    pub(crate) async fn confirm(
        &self,
        caller: &Caller,
        call: &IntendedCall,
        origin: &str,
        assertion: &str,
    ) -> Result<(), Error> {
        let [id, client_data, authenticator_data, signature] = assertion.split('.').collect::<Vec<_>>()[..]
        else {
            return Err(Error::WrongPasskey("it does not have its four parts"));
        };
        let ceremony =
            Ceremony::read(GET, origin, client_data, authenticator_data).map_err(Error::WrongPasskey)?;
        let key = self.store.public_key(caller.name(), id).await?;
        let key = key.ok_or(Error::WrongPasskey("it is not one of yours"))?;
        ceremony.verify(&key, signature).map_err(Error::WrongPasskey)?;
        self.spend_challenge(caller, Some(call), &ceremony).await?;
        let has_counted = self.store.use_passkey(id, ceremony.counter).await?;
        has_counted.then_some(()).ok_or(Error::WrongPasskey("its counter has gone back, as a copy's would"))
    }

    async fn spend_challenge(
        &self,
        caller: &Caller,
        call: Option<&IntendedCall>,
        Ceremony { challenge, .. }: &Ceremony,
    ) -> Result<(), Error> {
        let purpose = purpose(caller, call)?;
        let is_spent = ceremony::decode(challenge).is_ok()
            && self.store.spend_challenge(challenge, &caller.device.id, &purpose, clock::now()).await?;
        is_spent
            .then_some(())
            .ok_or(Error::WrongPasskey("its challenge is used, expired or for something else"))
    }

    pub(crate) async fn add_passkey(
        &self,
        caller: &Caller,
        origin: &str,
        new: NewPasskey,
    ) -> Result<(), Error> {
        let name = checked_name(&new.name)?.to_owned();
        let ceremony = Ceremony::read(CREATE, origin, &new.client_data, &new.authenticator_data)
            .and_then(|ceremony| ceremony::public_key(&new.public_key).and(Ok(ceremony)))
            .map_err(Error::WrongPasskey)?;
        if !ceremony::decode(&new.id).is_ok_and(|id| (1..=MAX_ID_BYTES).contains(&id.len())) {
            return Err(Error::WrongPasskey("its id is not 1 to 1,023 bytes in base64url"));
        }
        match self.store.passkeys(caller.name()).await?.len() {
            0 => {}
            MAX_PASSKEYS.. => {
                return Err(Error::Conflict(format!("A member has {MAX_PASSKEYS} passkeys at most.")));
            }
            _ => caller.require_passkey()?,
        }
        self.spend_challenge(caller, None, &ceremony).await?;
        let passkey = Passkey { id: new.id, name: name.clone(), created_at: clock::now(), used_at: None };
        if !self.store.insert_passkey(caller.name(), &passkey, &new.public_key).await? {
            return Err(Error::Conflict("That passkey is registered already.".into()));
        }
        let change = Change::PasskeyAdded { member: caller.name().into(), name };
        self.note_for_member(caller.name(), &caller.device.id, &change).await
    }

    /// Even the last takes a passkey, or a stolen device could clear the way for one of its own.
    pub(crate) async fn remove_passkey(&self, caller: &Caller, id: &str) -> Result<(), Error> {
        let own = self.store.passkeys(caller.name()).await?.into_iter().find(|passkey| passkey.id == id);
        let name = own.ok_or(Error::NotFound("passkey"))?.name;
        caller.require_passkey()?;
        self.store.remove_passkey(id).await?;
        let change = Change::PasskeyRemoved { member: caller.name().into(), name };
        self.note_for_member(caller.name(), &caller.device.id, &change).await
    }

    /// Call before a change that could loosen the spaces that `reaches` picks.
    pub(crate) async fn guard_looser(
        &self,
        caller: &Caller,
        reaches: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        // Another desk may only just have turned the setting on.
        self.reload_directory().await?;
        let directory = self.directory().unwrap_or_default();
        let mut spaces = directory.spaces.iter();
        let is_guarded = spaces.any(|space| space.settings.passkey_for_looser_policy && reaches(&space.name));
        if is_guarded { caller.require_passkey() } else { Ok(()) }
    }

    pub(crate) async fn guard_settings(&self, caller: &Caller, new: SpaceSettings) -> Result<(), Error> {
        let old = self.space(&caller.space).await?.settings;
        let switches = [
            (old.passkey_for_critical, new.passkey_for_critical),
            (old.passkey_for_looser_policy, new.passkey_for_looser_policy),
        ];
        if switches.contains(&(false, true)) && self.store.passkeys(caller.name()).await?.is_empty() {
            Err(Error::Conflict("Add a passkey of your own first, in the app under Devices.".into()))
        } else if switches.contains(&(true, false))
            || (old.passkey_for_looser_policy && looser::settings(old, new))
        {
            caller.require_passkey()
        } else {
            Ok(())
        }
    }

    /// `spaces` are those of the sessions that the control is for.
    pub(crate) async fn guard_control(
        &self,
        caller: &Caller,
        control: &Control,
        session: Option<&SessionName>,
        spaces: &[String],
    ) -> Result<(), Error> {
        self.catch_up().await;
        let mut sessions = self.sessions(caller);
        sessions.retain(|known| match session {
            Some(name) => (&known.agent, &known.id) == (&name.agent, &name.id),
            None => {
                known.activity != Activity::Ended
                    && known.owner.as_ref().is_some_and(|owner| is_same_name(owner, caller.name()))
            }
        });
        let for_all = self.own_policy(caller.name()).controls.mode.map(|chosen| chosen.mode);
        let directory = self.directory().unwrap_or_default();
        let loosens = |space: &str| {
            let usual = directory.mode(space).unwrap_or(Mode::Strict);
            let modes = sessions.iter().filter(|known| known.space == space).map(|known| known.policy.mode);
            // A control for all is also for the sessions that are yet to start.
            let coming = session.is_none().then(|| for_all.unwrap_or(usual));
            looser::control(control, modes.chain(coming).min().unwrap_or(Mode::Strict), usual)
        };
        self.guard_looser(caller, |space| spaces.iter().any(|own| own == space) && loosens(space)).await
    }
}

fn purpose(caller: &Caller, call: Option<&IntendedCall>) -> Result<String, Error> {
    Ok(ids::digest(&call.map(|call| (&caller.space, call)))?)
}
