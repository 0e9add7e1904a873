//! Reads and changes the policy. One person's is a file, which the gate hands over and swaps. A team's is in the database.

mod choices;
mod trials;
mod versions;
pub mod views;

use sayso_engine::policy::Document;
use sayso_engine::policy::edit::{Change, Refusal, add_rule};
use sayso_protocol::clock;
use sayso_protocol::errand::Errand;
use sayso_protocol::policy::PolicyText;

use self::views::WrittenPolicy;
use crate::team::Caller;
use crate::{Desk, Error};

/// Each is lost only to another change within the same few milliseconds.
const ATTEMPTS: usize = 5;

impl Desk {
    pub(crate) async fn policy_text(&self, space: &str) -> Result<PolicyText, Error> {
        if !self.is_shared() {
            return self.errand(Errand::ReadPolicy).await;
        }
        let (_, text) = self.store.version_before(space, i64::MAX).await?.ok_or(Error::NotFound("space"))?;
        Ok(PolicyText::new(text, None))
    }

    /// Says whether the policy was still at `version`. If so, the new one is in force and stored.
    async fn swap_policy(&self, caller: &Caller, version: String, text: String) -> Result<bool, Error> {
        if self.is_shared() {
            return self.swap_stored(caller, &version, text).await;
        }
        let since = clock::now();
        let replaced = self.errand(Errand::ReplacePolicy { version, text }).await?;
        if replaced {
            self.credit_version(caller, since).await?;
        }
        Ok(replaced)
    }

    pub(crate) async fn written_policy(&self, space: &str) -> Result<WrittenPolicy, Error> {
        let PolicyText { text, version, problem } = self.policy_text(space).await?;
        let document = problem.is_none().then(|| Document::parse(&text).ok()).flatten();
        Ok(WrittenPolicy { text, version, document, problem })
    }

    pub(crate) async fn change_policy(
        &self,
        caller: &Caller,
        change: &Change,
    ) -> Result<WrittenPolicy, Error> {
        self.rewrite_policy(caller, |current| changed(current, change)).await
    }

    /// Saves the rules that a card showed for "always".
    pub(crate) async fn add_offered_rules(&self, caller: &Caller, offered: &str) -> Result<(), Error> {
        let add = |current: &PolicyText| {
            let known = Document::parse(&current.text)?.rules;
            let mut new = Document::parse(offered)?.rules.into_iter().filter(|rule| !known.contains(rule));
            new.try_fold(current.text.clone(), |text, rule| add_rule(&text, &rule))
        };
        let saved = self
            .rewrite_policy(caller, |current| add(current).map_err(|problem| Error::Invalid(problem.message)))
            .await;
        saved.map(drop).map_err(|error| match error {
            Error::Invalid(why) => {
                Error::Invalid(format!("The rule was not saved, and the request still waits: {why}"))
            }
            error => error,
        })
    }

    pub(crate) async fn rewrite_policy(
        &self,
        caller: &Caller,
        rewrite: impl Fn(&PolicyText) -> Result<String, Error>,
    ) -> Result<WrittenPolicy, Error> {
        let _turn = self.policy_turn.lock().await;
        for _ in 0..ATTEMPTS {
            let current = self.policy_text(&caller.space).await?;
            let text = rewrite(&current)?;
            if text == current.text || self.swap_policy(caller, current.version, text).await? {
                return self.written_policy(&caller.space).await;
            }
        }
        Err(Error::Conflict("The policy keeps changing. Nothing was saved.".into()))
    }
}

fn changed(current: &PolicyText, change: &Change) -> Result<String, Error> {
    if let Some(problem) = &current.problem {
        return Err(Error::Invalid(format!("Mend the policy's file first, or restore a version. {problem}")));
    }
    change.apply(&current.text).map_err(|refusal| match refusal {
        Refusal::Conflict => Error::Conflict(refusal.to_string()),
        Refusal::Problem(problem) => Error::Invalid(problem.message),
    })
}
