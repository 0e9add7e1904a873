//! Pairing, tokens and revocation. The database holds only hashes of codes and tokens.

use std::collections::{HashSet, VecDeque};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;

use crate::gossip::Gossip;
use crate::notify::views::Notifications;
use crate::team::views::{Change, Role};
use crate::team::{Caller, Invited};
use crate::views::{Device, DeviceKind, NewDevice, Paired};
use crate::{Desk, Error, lock};

const CODE_LIFE: Duration = Duration::from_secs(5 * 60);
/// With short codes, this leaves a guesser one chance in twenty billion for each.
const WRONG_CODES_A_MINUTE: usize = 10;
/// Of 20 bits each. Nobody can guess a long code at any rate, so no number of wrong ones shuts it out.
const SHORT_GROUPS: usize = 2;
pub(crate) const LONG_GROUPS: usize = 4;
const GROUP_CHARACTERS: usize = 4;
const MAX_NAME_CHARACTERS: usize = 80;
const SEEN_PRECISION: Millis = 60_000;

/// Recent tries at a code, from anywhere: behind a tunnel every caller has the same address.
#[derive(Default)]
pub struct Attempts(Mutex<VecDeque<Instant>>);

impl Attempts {
    /// Counted before the code is checked, so that parallel guesses gain nothing.
    fn begin(&self, now: Instant) -> Result<(), Error> {
        let mut attempts = self.recent(now);
        if attempts.len() >= WRONG_CODES_A_MINUTE {
            return Err(Error::TooManyAttempts);
        }
        attempts.push_back(now);
        Ok(())
    }

    fn are_used_up(&self, now: Instant) -> bool {
        self.recent(now).len() >= WRONG_CODES_A_MINUTE
    }

    fn recent(&self, now: Instant) -> MutexGuard<'_, VecDeque<Instant>> {
        let mut attempts = lock(&self.0);
        attempts.retain(|attempt| now.duration_since(*attempt) < Duration::from_secs(60));
        attempts
    }

    fn forgive_one(&self) {
        lock(&self.0).pop_back();
    }
}

impl Desk {
    /// A code for another device of the caller's, and when it expires.
    pub(crate) async fn pairing_code(&self, member: Option<String>) -> Result<(String, Millis), Error> {
        // A shared desk cannot tell whether someone is guessing at another.
        let is_contested = self.is_shared() || self.pairing_attempts.are_used_up(Instant::now());
        let groups = if is_contested { LONG_GROUPS } else { SHORT_GROUPS };
        self.code(member.map(|name| Invited::Member { name }).as_ref(), groups, CODE_LIFE).await
    }

    pub(crate) async fn code(
        &self,
        invited: Option<&Invited>,
        groups: usize,
        life: Duration,
    ) -> Result<(String, Millis), Error> {
        let code = (0..groups)
            .map(|_| ids::random(GROUP_CHARACTERS))
            .collect::<Result<Vec<_>, _>>()?
            .join("-")
            .to_uppercase();
        let now = clock::now();
        let expires_at = now + clock::millis(life);
        self.store.insert_code(&code_hash(&code)?, invited, expires_at, now).await?;
        Ok((code, expires_at))
    }

    /// Whom the code enrols. One that does not `fit` this way of pairing is left unspent.
    pub(crate) async fn spend(
        &self,
        code: &str,
        fits: impl Fn(&Option<Invited>) -> bool,
    ) -> Result<Option<Invited>, Error> {
        let is_counted = self.pairing_attempts.begin(Instant::now()).is_ok();
        let is_long =
            code.chars().filter(char::is_ascii_alphanumeric).count() == LONG_GROUPS * GROUP_CHARACTERS;
        if !is_counted && !is_long {
            return Err(Error::TooManyAttempts);
        }
        let hash = code_hash(code)?;
        let invited = self.store.invited(&hash).await?;
        if invited.is_some() != self.is_shared()
            || !fits(&invited)
            || !self.store.spend_code(&hash, clock::now()).await?
        {
            return Err(if is_counted { Error::WrongCode } else { Error::TooManyAttempts });
        }
        if is_counted {
            self.pairing_attempts.forgive_one();
        }
        Ok(invited)
    }

    pub(crate) async fn pair(&self, browser: NewDevice) -> Result<Paired, Error> {
        self.pair_as(browser, DeviceKind::Browser).await
    }

    pub(crate) async fn pair_as(
        &self,
        NewDevice { code, name }: NewDevice,
        kind: DeviceKind,
    ) -> Result<Paired, Error> {
        let name = checked_name(&name)?;
        let member = match self.spend(&code, |invited| !matches!(invited, Some(Invited::Gate { .. }))).await?
        {
            Some(Invited::Member { name }) => Some(name),
            _ => None,
        };
        self.enrol(name, kind, member).await
    }

    /// A token for the terminal: `known` if it is still good, else a new one.
    pub async fn terminal_token(&self, known: Option<String>) -> Result<String, Error> {
        if let Some(token) = known
            && self.store.device(&ids::digest(&token)?).await?.is_some()
        {
            return Ok(token);
        }
        Ok(self.enrol("the terminal", DeviceKind::Terminal, None).await?.token)
    }

    pub(crate) async fn enrol(
        &self,
        name: &str,
        kind: DeviceKind,
        member: Option<String>,
    ) -> Result<Paired, Error> {
        let token = new_token()?;
        let now = clock::now();
        let device = Device {
            id: ids::random(8)?,
            name: name.into(),
            kind,
            member,
            created_at: now,
            last_seen_at: now,
            current: true,
            notifications: Notifications::default(),
        };
        self.store.insert_device(&device, &ids::digest(&token)?).await?;
        if let Some(member) = device.member.clone() {
            self.note_for_member(
                &member.clone(),
                &device.id,
                &Change::DevicePaired { member, name: name.into() },
            )
            .await?;
        }
        Ok(Paired { token, device })
    }

    pub(crate) async fn authenticate(&self, token: &str) -> Result<Device, Error> {
        let device = self.store.device(&ids::digest(&token)?).await?.ok_or(Error::NotPaired)?;
        let now = clock::now();
        if now - device.last_seen_at > SEEN_PRECISION {
            // Nobody should wait for this, or be refused because it failed.
            let (store, id) = (self.store.clone(), device.id.clone());
            tokio::spawn(async move { store.touch_device(&id, now).await });
        }
        Ok(device)
    }

    pub(crate) async fn revoke(&self, id: &str) -> Result<(), Error> {
        if !self.store.revoke_device(id, clock::now()).await? {
            return Err(Error::NotFound("device"));
        }
        self.spread(Gossip::Revoked(id.to_owned())).await;
        self.void_votes().await
    }

    /// The caller's own.
    pub(crate) async fn devices_of(&self, caller: &Caller) -> Result<Vec<Device>, Error> {
        let own =
            self.store.devices().await?.into_iter().filter(|device| device.member == caller.device.member);
        Ok(own.map(|device| Device { current: device.id == caller.device.id, ..device }).collect())
    }

    /// Those of every member of the caller's space.
    pub(crate) async fn devices_in_space(&self, caller: &Caller) -> Result<Vec<Device>, Error> {
        let members = self.store.members(&caller.space).await?.into_iter();
        let members: HashSet<String> = members.map(|member| member.name).collect();
        let devices = self.store.devices().await?.into_iter();
        let theirs =
            devices.filter(|device| device.member.as_ref().is_some_and(|name| members.contains(name)));
        Ok(theirs.map(|device| Device { current: device.id == caller.device.id, ..device }).collect())
    }

    /// One of the caller's own, or for an admin that of a member of their space.
    pub(crate) async fn revoke_for(&self, caller: &Caller, id: &str) -> Result<(), Error> {
        let device = self.store.devices().await?.into_iter().find(|device| device.id == id);
        let Device { name, member, .. } = device.ok_or(Error::NotFound("device"))?;
        if member != caller.device.member {
            let roles = self.store.roles(member.as_deref().unwrap_or_default()).await?;
            if !roles.keys().any(|space| caller.has(Role::Admin, space)) {
                return Err(Error::NotFound("device"));
            }
            // An admin can take anyone into their space, and must not be able to lock out the admins of another.
            if roles.iter().any(|(space, role)| *role == Role::Admin && !caller.has(Role::Admin, space)) {
                return Err(Error::Forbidden(
                    "Its member is an admin of a space where you are none. An admin of that space can revoke it.".into(),
                ));
            }
        }
        self.revoke(id).await?;
        let Some(member) = member else { return Ok(()) };
        self.note_for_member(&member.clone(), &caller.device.id, &Change::DeviceRevoked { member, name })
            .await
    }

    /// In the record of each of the member's spaces.
    pub(crate) async fn note_for_member(
        &self,
        member: &str,
        device: &str,
        change: &Change,
    ) -> Result<(), Error> {
        for space in self.store.roles(member).await?.keys() {
            self.store.note_change(space, Some(device), change).await?;
        }
        Ok(())
    }
}

pub(crate) fn new_token() -> Result<String, Error> {
    Ok(format!("sayso_{}", ids::random(48)?))
}

/// Of a device, a member or a gate.
pub(crate) fn checked_name(name: &str) -> Result<&str, Error> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARACTERS || name.contains(char::is_control) {
        return Err(Error::Invalid(format!("A name is one line of 1 to {MAX_NAME_CHARACTERS} characters.")));
    }
    Ok(name)
}

/// Letter case, separators and letters that look like digits make no difference.
fn code_hash(code: &str) -> Result<String, Error> {
    let plain =
        code.chars().filter(char::is_ascii_alphanumeric).map(|typed| match typed.to_ascii_lowercase() {
            'o' => '0',
            'i' | 'l' => '1',
            other => other,
        });
    Ok(ids::digest(&plain.collect::<String>())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_on_wrong_codes_lifts_after_a_minute() {
        let (attempts, start) = (Attempts::default(), Instant::now());
        assert!((0..WRONG_CODES_A_MINUTE).all(|_| attempts.begin(start).is_ok()));
        assert!(attempts.begin(start + Duration::from_secs(59)).is_err());
        assert!(attempts.begin(start + Duration::from_secs(60)).is_ok());
    }

    #[tokio::test]
    async fn a_code_expires() {
        let folder = tempfile::tempdir().unwrap();
        let desk = Desk::open(&folder.path().join("a b%20?#.db")).await.unwrap();
        let (code, expires_at) = desk.pairing_code(None).await.unwrap();
        let hash = code_hash(&code).unwrap();
        assert!(!desk.store.spend_code(&hash, expires_at).await.unwrap());
        assert!(desk.store.spend_code(&hash, expires_at - 1).await.unwrap());
    }
}
