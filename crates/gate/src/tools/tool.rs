//! One tool, and the history of its definition.

use sayso_engine::policy::Review;
use sayso_protocol::tools::{AboutTool, McpTool};
use serde::{Deserialize, Serialize};

use super::definition::Definition;
use crate::previews::hunks_between;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    /// Absent while only hooks have seen the tool.
    present: Option<Definition>,
    /// What a change is shown against.
    earlier: Option<Definition>,
    /// The digest that is trusted where no review names one: the first that was seen, or the last reviewed.
    baseline: Option<String>,
    /// It has changed and changed back. Another client may still be using the definition in between.
    has_strayed: bool,
}

impl Tool {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn digest(&self) -> Option<&str> {
        self.present.as_ref().map(|present| present.digest.as_str())
    }

    pub fn has_definition(&self, digest: &str) -> bool {
        self.digest() == Some(digest)
    }

    pub fn text_bytes(&self) -> usize {
        self.present.iter().chain(&self.earlier).map(Definition::text_bytes).sum()
    }

    /// The present definition, if it is not to be trusted.
    pub fn changed_to(&self, review: Option<&Review>) -> Option<&Definition> {
        self.present.as_ref().filter(|present| self.has_strayed || !self.trusts(present, review))
    }

    pub fn redefine(&mut self, name: &str, new: Definition, review: Option<&Review>) {
        self.baseline.get_or_insert_with(|| new.digest.clone());
        if let Some(old) = self.present.take() {
            let (trusted_old, trusts_new) = (self.trusts(&old, review), self.trusts(&new, review));
            self.has_strayed |= !trusted_old && trusts_new;
            if trusted_old || trusts_new {
                self.earlier = Some(old);
            }
        }
        (self.name, self.present) = (name.to_owned(), Some(new));
    }

    /// A person has reviewed the present definition.
    pub fn settle(&mut self) {
        (self.baseline, self.earlier, self.has_strayed) = (self.digest().map(str::to_owned), None, false);
    }

    pub fn about(&self, review: Option<&Review>) -> Option<AboutTool> {
        let change = self.changed_to(review).map(|present| {
            let hunks = self.earlier.as_ref().map(|earlier| hunks_between(&earlier.text(), &present.text()));
            hunks.unwrap_or_default()
        });
        let Definition { digest, description, details, is_cut, claims_read_only, .. } =
            self.present.clone()?;
        Some(AboutTool { definition: digest, description, details, is_cut, claims_read_only, change })
    }

    pub fn view(&self, review: Option<&Review>) -> McpTool {
        McpTool {
            name: self.name.clone(),
            mark: review.map(|review| review.mark),
            suggestion: self.present.as_ref().and_then(|present| present.suggestion),
            about: self.about(review),
        }
    }

    fn trusts(&self, definition: &Definition, review: Option<&Review>) -> bool {
        match review.filter(|review| !review.definition.is_empty()) {
            Some(review) => review.definition.contains(&definition.digest),
            None => self.baseline.as_ref() == Some(&definition.digest),
        }
    }
}
