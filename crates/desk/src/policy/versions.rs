//! Keeps every text that a policy has had.

use sayso_engine::policy::Policy;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::policy::PolicyText;
use sayso_protocol::preview::Hunk;
use sayso_protocol::team::FIRST_SPACE;

use super::views::{PolicyVersion, VersionDetail, WrittenPolicy};
use crate::gossip::Gossip;
use crate::team::Caller;
use crate::team::passkeys::looser;
use crate::views::LiveEvent;
use crate::{Audience, Desk, Error};

impl Desk {
    /// Of one person's file.
    pub(crate) async fn keep_version(&self, seen: &PolicyText) -> Result<(), Error> {
        let last = self.store.version_before(FIRST_SPACE, i64::MAX).await?.unwrap_or_default();
        if last.1 != seen.text {
            self.store.add_version(FIRST_SPACE, &following(&last, seen), &seen.text, None).await?;
            self.publish(Audience::Owner(String::new()), LiveEvent::Policy { policy: self.own_policy("") });
        }
        Ok(())
    }

    /// On a shared desk. A version's number can be taken only once, so the database decides between two changes.
    pub(super) async fn swap_stored(
        &self,
        caller: &Caller,
        version: &str,
        text: String,
    ) -> Result<bool, Error> {
        let agents = self.team.as_ref().map(|team| team.agents.as_slice()).unwrap_or_default();
        (Policy::without_disk(&text).and_then(|policy| policy.for_agents(agents)))
            .map_err(|problem| Error::Invalid(problem.message))?;
        let last = self.store.version_before(&caller.space, i64::MAX).await?.unwrap_or_default();
        if looser::policy(&last.1, &text) {
            self.guard_looser(caller, |space| space == caller.space).await?;
        }
        let new = PolicyText::new(text, None);
        let is_swapped = PolicyText::new(last.1.clone(), None).version == version
            && self
                .store
                .add_version(&caller.space, &following(&last, &new), &new.text, Some(&caller.device.id))
                .await?;
        if is_swapped {
            self.spread(Gossip::Directory).await;
            // So that the caller's next call is judged by it.
            self.catch_up().await;
        }
        Ok(is_swapped)
    }

    /// Makes `text` the second version of a space that has only its first.
    pub(crate) async fn adopt_policy(&self, space: &str, text: String) -> Result<bool, Error> {
        let last = self.store.version_before(space, i64::MAX).await?.unwrap_or_default();
        let new = PolicyText::new(text, None);
        Ok(last.0 == 1 && self.store.add_version(space, &following(&last, &new), &new.text, None).await?)
    }

    /// Names the caller's device as the author of the version in force, if that is no older than `since`.
    pub(super) async fn credit_version(&self, caller: &Caller, since: Millis) -> Result<(), Error> {
        let version = self.policy_text(&caller.space).await?.version;
        self.catch_up().await;
        self.store.credit_version(&caller.space, &version, &caller.device.id, since).await
    }

    pub(crate) async fn versions(
        &self,
        space: &str,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<PolicyVersion>, Error> {
        self.catch_up().await;
        self.store.versions(space, before.unwrap_or(i64::MAX), limit).await
    }

    pub(crate) async fn version(&self, space: &str, number: i64) -> Result<VersionDetail, Error> {
        let (about, text) = self.stored_version(space, number).await?;
        let (_, earlier) = self.store.version_before(space, number).await?.unwrap_or_default();
        let current = self.policy_text(space).await?;
        let (changed, restoring) = (diff(&earlier, &text), diff(&current.text, &text));
        Ok(VersionDetail { about, text, changed, restoring, current: current.version })
    }

    /// The text that this replaces stays a version, so a restoration can be undone.
    pub(crate) async fn restore(
        &self,
        caller: &Caller,
        number: i64,
        current: String,
    ) -> Result<WrittenPolicy, Error> {
        let _turn = self.policy_turn.lock().await;
        let (_, text) = self.stored_version(&caller.space, number).await?;
        if !self.swap_policy(caller, current, text).await? {
            return Err(Error::Conflict("The policy has changed meanwhile. Nothing was restored.".into()));
        }
        self.written_policy(&caller.space).await
    }

    async fn stored_version(&self, space: &str, number: i64) -> Result<(PolicyVersion, String), Error> {
        let next = number.saturating_add(1);
        let about = self.versions(space, Some(next), 1).await?.pop().filter(|about| about.number == number);
        let text = self.store.version_before(space, next).await?.map(|(_, text)| text);
        about.zip(text).ok_or(Error::NotFound("version"))
    }
}

/// What to say of `new`, as the version after `last`.
fn following((number, last): &(i64, String), new: &PolicyText) -> PolicyVersion {
    let hunks = diff(last, &new.text);
    let [added, removed] = ['+', '-'].map(|sign| Hunk::count(&hunks, sign).try_into().unwrap_or(i64::MAX));
    let (version, problem) = (new.version.clone(), new.problem.clone());
    PolicyVersion { number: number + 1, version, at: clock::now(), device: None, added, removed, problem }
}

/// A change of line endings or of a byte order mark changes no rule, so it does not show.
fn diff<'a>(before: &'a str, after: &'a str) -> Vec<Hunk> {
    let [old, new] = [before, after].map(|text| {
        Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(|line| format!("{line}\n")))
    });
    let [old, new] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    Hunk::between(&old, &new, &old, "\n")
}
