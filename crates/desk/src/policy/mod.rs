//! Reads and changes the policy. The gate only hands over its text and swaps it.

mod choices;
mod trials;
mod versions;
pub mod views;

use sayso_engine::policy::Document;
use sayso_engine::policy::edit::{Change, Refusal};
use sayso_protocol::clock;
use sayso_protocol::errand::Errand;
use sayso_protocol::policy::PolicyText;

use self::views::WrittenPolicy;
use crate::{Desk, Error};

/// The only one, while a desk serves one person.
const SPACE: &str = "default";
/// Each is lost only to a save of the file within the same few milliseconds.
const ATTEMPTS: usize = 5;

impl Desk {
    async fn policy_text(&self) -> Result<PolicyText, Error> {
        self.errand(Errand::ReadPolicy).await
    }

    /// Says whether the policy was still at `version`. If so, the new one is in force and stored.
    async fn swap_policy(&self, version: String, text: String, device: &str) -> Result<bool, Error> {
        let since = clock::now();
        let replaced = self.errand(Errand::ReplacePolicy { version, text }).await?;
        if replaced {
            self.credit_version(device, since).await?;
        }
        Ok(replaced)
    }

    pub(crate) async fn written_policy(&self) -> Result<WrittenPolicy, Error> {
        let PolicyText { text, version, problem } = self.policy_text().await?;
        let document = problem.is_none().then(|| Document::parse(&text).ok()).flatten();
        Ok(WrittenPolicy { text, version, document, problem })
    }

    pub(crate) async fn change_policy(&self, change: &Change, device: &str) -> Result<WrittenPolicy, Error> {
        let _turn = self.policy_turn.lock().await;
        for _ in 0..ATTEMPTS {
            let current = self.policy_text().await?;
            let text = changed(&current, change)?;
            if text == current.text || self.swap_policy(current.version, text, device).await? {
                return self.written_policy().await;
            }
        }
        Err(Error::Conflict("The policy's file keeps changing. Nothing was saved.".into()))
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
