//! The rules that the record speaks for. The desk only ever shows them: a person adds one to the policy.

use sayso_engine::learning;
use sayso_engine::policy::Rule;
use sayso_protocol::errand::Errand;
use sayso_protocol::team::FIRST_SPACE;
use sayso_protocol::{clock, ids};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::team::Caller;
use crate::{Desk, Error};

const MAX_SHOWN: usize = 50;
const ID_LENGTH: usize = 12;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Suggestion {
    /// Stays the same while the evidence grows.
    pub id: String,
    /// To accept the suggestion, add this to the policy. With no `project`, it holds everywhere.
    pub rule: Rule,
    /// The rule on one line.
    pub title: String,
    /// How often a call that it matches was approved. Always 0 for a deny rule.
    pub approved: u64,
    /// How often one was denied. Always 0 for an allow rule.
    pub denied: u64,
    /// How many of those prompts this rule alone would have removed.
    pub spares: u64,
    /// The command, path, address or tool of one of those calls, with secrets masked.
    pub example: String,
}

impl Suggestion {
    /// As the API and `sayso replay` show it.
    pub fn of(found: &learning::Suggestion) -> Option<Self> {
        let rule = found.rule()?;
        let answers = |outcome| if found.outcome == outcome { found.answers } else { 0 };
        Some(Self {
            id: ids::digest(&found.identity()).ok()?.get(..ID_LENGTH)?.to_owned(),
            title: rule.title(),
            rule,
            approved: answers(sayso_engine::Outcome::Allow),
            denied: answers(sayso_engine::Outcome::Deny),
            spares: found.spares,
            example: found.example.clone(),
        })
    }
}

impl Desk {
    /// Those that would have removed the most prompts come first.
    pub(crate) async fn suggestions(&self, caller: &Caller) -> Result<Vec<Suggestion>, Error> {
        self.catch_up().await;
        let (evidence, dismissed) =
            (self.store.evidence(&caller.space).await?, self.store.dismissed_suggestions().await?);
        let finding = tokio::task::spawn_blocking(move || evidence.suggestions());
        let suggestions = finding.await.map_err(std::io::Error::other)?;
        if suggestions.is_empty() {
            return Ok(Vec::new());
        }
        let policy = if self.is_shared() { Some(self.policy_text(&caller.space).await?.text) } else { None };
        // The gate needs no examples, and they may be of other people's calls.
        let bare =
            |found: &learning::Suggestion| learning::Suggestion { example: String::new(), ..found.clone() };
        let errand = Errand::Unsettled { suggestions: suggestions.iter().map(bare).collect(), policy };
        let open: Vec<learning::Suggestion> = self.errand_at(&self.gate_for(caller)?, errand).await?;
        let shown = suggestions
            .iter()
            .filter(|found| open.contains(&bare(found)))
            .filter_map(Suggestion::of)
            .filter(|shown| !dismissed.contains(&dismissal(&caller.space, &shown.id)));
        Ok(shown.take(MAX_SHOWN).collect())
    }

    pub(crate) async fn dismiss_suggestion(&self, space: &str, id: &str) -> Result<(), Error> {
        if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::NotFound("suggestion"));
        }
        self.store.dismiss_suggestion(&dismissal(space, id), clock::now()).await
    }
}

/// Each space dismisses for itself.
fn dismissal(space: &str, id: &str) -> String {
    if space == FIRST_SPACE { id.to_owned() } else { format!("{space}/{id}") }
}
