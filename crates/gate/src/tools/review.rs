//! Lists the tools for a person, and saves what they say in the policy.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use sayso_engine::mcp::{server_key, tool_key};
use sayso_engine::policy::{Policy, Review, edit};
use sayso_protocol::paths::Paths;
use sayso_protocol::text::visible;
use sayso_protocol::tools::{McpServer, NewMark, NewReview};

use super::{Inventory, MAX_NAME_BYTES, Tool, find};
use crate::rulebook::editing::Draft;

/// How many definitions one mark holds for. Servers of one name can differ between projects.
const MAX_DEFINITIONS: usize = 4;

impl Inventory {
    /// In order of name, with the tools that only the policy knows.
    pub fn list(&self, policy: &Policy) -> Vec<McpServer> {
        let mut servers: BTreeMap<_, _> = (self.servers().iter())
            .map(|(key, server)| (key.clone(), (server.name.clone(), server.tools.clone())))
            .collect();
        for (server, tool) in policy.reviewed() {
            let (_, tools) =
                servers.entry(server_key(server)).or_insert_with(|| (server.to_owned(), BTreeMap::new()));
            tools.entry(tool_key(tool)).or_insert_with(|| Tool::named(tool));
        }
        let view = |(name, tools): (String, BTreeMap<String, Tool>)| McpServer {
            tools: tools.values().map(|tool| tool.view(policy.review(&name, &tool.name))).collect(),
            name,
        };
        servers.into_values().map(view).collect()
    }

    /// Saves all of the marks or none. The error is for the person.
    pub fn review(
        &self,
        paths: &Paths,
        policy: &Policy,
        review @ NewReview { server, tools }: &NewReview,
    ) -> Result<(), String> {
        let change = |new: &NewMark| Ok((new.name.clone(), self.revised(policy, server, new)?));
        let changes = tools.iter().map(change).collect::<Result<Vec<_>, String>>()?;
        Draft::begin(paths)
            .and_then(|draft| draft.save(|text| edit::set_reviews(text, server, &changes)))
            .map_err(|error| format!("The review was not saved: {error}"))?;
        self.settle(review);
        Ok(())
    }

    /// Takes the definitions that were marked for the trusted ones.
    pub fn settle(&self, NewReview { server, tools }: &NewReview) {
        if let Some(known) = self.servers().get_mut(&server_key(server)) {
            for new in tools.iter().filter(|new| new.mark.is_some()) {
                // It may have changed again while the policy was written.
                let tool = known.tools.get_mut(&tool_key(&new.name));
                tool.filter(|tool| tool.digest() == new.definition.as_deref()).map(Tool::settle);
            }
        }
        self.is_unsaved.store(true, Ordering::SeqCst);
        self.save();
    }

    pub fn forget_definitions(&self, server: &str) {
        self.servers().remove(&server_key(server));
        self.is_unsaved.store(true, Ordering::SeqCst);
        self.save();
    }

    /// Forgets a server that is no longer used, and its reviews.
    pub fn forget(&self, paths: &Paths, policy: &Policy, server: &str) -> Result<(), String> {
        let key = server_key(server);
        let reviewed = policy.reviewed().filter(|(name, _)| server_key(name) == key);
        let cleared = |(_, tool): (_, &str)| NewMark { name: tool.to_owned(), mark: None, definition: None };
        let tools: Vec<_> = reviewed.map(cleared).collect();
        if self.servers().remove(&key).is_none() && tools.is_empty() {
            return Err("No such server is known.".into());
        }
        self.review(paths, policy, &NewReview { server: server.to_owned(), tools })
    }

    /// What the policy should say of a tool with this mark.
    pub fn revised(&self, policy: &Policy, server: &str, new: &NewMark) -> Result<Option<Review>, String> {
        let Some(mark) = new.mark else { return Ok(None) };
        if [server, &new.name].iter().any(|name| name.is_empty() || name.len() > MAX_NAME_BYTES) {
            return Err(format!("A server's and a tool's name have 1 to {MAX_NAME_BYTES} bytes."));
        }
        if find(&self.servers(), server, &new.name).and_then(Tool::digest) != new.definition.as_deref() {
            return Err(format!("{} has changed since it was listed. Look at it again.", visible(&new.name)));
        }
        let old = policy.review(server, &new.name).filter(|old| old.mark == mark);
        let mut definition = old.map(|old| old.definition.clone()).unwrap_or_default();
        definition.retain(|digest| Some(digest) != new.definition.as_ref());
        definition.extend(new.definition.clone());
        definition.drain(..definition.len().saturating_sub(MAX_DEFINITIONS));
        Ok(Some(Review { mark, definition }))
    }
}
