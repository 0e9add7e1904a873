//! The review of MCP servers' tools. Gates know the tools, and a policy holds the marks.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use sayso_engine::mcp::{server_key, tool_key};
use sayso_engine::policy::{Review, edit, is_same_name};
use sayso_protocol::errand::Errand;
use sayso_protocol::tools::{McpServer, McpTool, NewMark, NewReview};

use crate::team::Caller;
use crate::team::views::Origin;
use crate::{Desk, Error};

/// How many machines are asked about a space's servers.
const MAX_ASKED: usize = 32;

type Marks = Vec<(String, Option<Review>)>;

impl Desk {
    /// In order of name. On a shared desk, those of the caller's space.
    pub(crate) async fn servers(&self, caller: &Caller) -> Result<Vec<McpServer>, Error> {
        if !self.is_shared() {
            return self.errand(Errand::Servers).await;
        }
        let policy = self.policy_text(&caller.space).await?.text;
        let errand = Errand::SpaceServers { space: caller.space.clone(), policy };
        let gates = self.gates_serving(caller)?;
        let lists = join_all(gates.iter().map(|gate| self.errand_at::<Vec<McpServer>>(gate, errand.clone())));
        let (lists, failures): (Vec<_>, Vec<_>) = lists.await.into_iter().partition(Result::is_ok);
        match failures.into_iter().next() {
            Some(failure) if lists.is_empty() => failure,
            _ => Ok(merged(lists.into_iter().flatten().flatten())),
        }
    }

    pub(crate) async fn review_tools(&self, caller: &Caller, review: NewReview) -> Result<(), Error> {
        if !self.is_shared() {
            return self.errand(Errand::Review { review }).await;
        }
        let (space, policy) = (caller.space.clone(), self.policy_text(&caller.space).await?.text);
        let gates = self.gates_serving(caller)?;
        // Each definition that was shown is at one machine or another.
        let errand = Errand::Marks { space: space.clone(), policy, review: review.clone() };
        type Found = Vec<Result<Option<Review>, String>>;
        let found = join_all(gates.iter().map(|gate| self.errand_at::<Found>(gate, errand.clone()))).await;
        let found: Vec<Found> = found.into_iter().flatten().collect();
        let mark = |(place, new): (usize, &NewMark)| {
            let best = found.iter().filter_map(|marks| marks.get(place)).min_by_key(|mark| mark.is_err());
            let best = best.cloned().unwrap_or_else(|| Err("This space has no such server.".into()));
            Ok((new.name.clone(), best.map_err(Error::Invalid)?))
        };
        let marks = review.tools.iter().enumerate().map(mark).collect::<Result<Marks, Error>>()?;
        self.save_marks(caller, &review.server, &marks).await?;
        self.tell_gates(&gates, Errand::Marked { space, review }).await;
        Ok(())
    }

    pub(crate) async fn forget_server(&self, caller: &Caller, server: String) -> Result<(), Error> {
        if !self.is_shared() {
            return self.errand(Errand::ForgetServer { server }).await;
        }
        let known = self
            .servers(caller)
            .await?
            .into_iter()
            .find(|known| server_key(&known.name) == server_key(&server));
        let tools = known.ok_or_else(|| Error::Invalid("No such server is known.".into()))?.tools;
        // A gate that forgets a tool trusts its next definition.
        self.guard_looser(caller, |space| space == caller.space).await?;
        self.save_marks(caller, &server, &tools.into_iter().map(|tool| (tool.name, None)).collect()).await?;
        let errand = Errand::ForgetTools { space: caller.space.clone(), server };
        self.tell_gates(&self.gates_serving(caller)?, errand).await;
        Ok(())
    }

    async fn save_marks(&self, caller: &Caller, server: &str, marks: &Marks) -> Result<(), Error> {
        let saved = self.rewrite_policy(caller, |current| {
            edit::set_reviews(&current.text, server, marks).map_err(|problem| Error::Invalid(problem.message))
        });
        saved.await.map(drop)
    }

    /// One that misses this only goes on asking about a changed tool.
    async fn tell_gates(&self, gates: &[String], errand: Errand) {
        join_all(gates.iter().map(|gate| self.errand_at::<()>(gate, errand.clone()))).await;
    }

    /// The linked gates at which a server can fall in the caller's space, their own first.
    fn gates_serving(&self, caller: &Caller) -> Result<Vec<String>, Error> {
        let directory = self.directory().unwrap_or_default();
        let has_servers =
            directory.space(&caller.space).is_some_and(|space| !space.assigned.servers.is_empty());
        let mut gates = Vec::new();
        for kind in [(true, true), (true, false), (false, true), (false, false)] {
            let is_of_kind =
                |gate: &Origin| (is_same_name(&gate.owner, caller.name()), gate.home == caller.space) == kind;
            let mut found = self.gates.linked(|gate| (has_servers || kind.1) && is_of_kind(gate));
            found.sort();
            gates.extend(found);
        }
        gates.truncate(MAX_ASKED);
        if gates.is_empty() { Err(crate::errands::no_gate()) } else { Ok(gates) }
    }
}

/// Of a tool that machines know differently, the definition that most needs a look is shown.
fn merged(lists: impl Iterator<Item = McpServer>) -> Vec<McpServer> {
    let need = |tool: &McpTool| tool.about.as_ref().map(|about| about.change.is_some());
    let mut servers = BTreeMap::<String, (String, BTreeMap<String, McpTool>)>::new();
    for McpServer { name, tools } in lists {
        let (_, known) = servers.entry(server_key(&name)).or_insert((name, BTreeMap::new()));
        for tool in tools {
            let key = tool_key(&tool.name);
            if known.get(&key).is_none_or(|other| need(other) < need(&tool)) {
                known.insert(key, tool);
            }
        }
    }
    servers
        .into_values()
        .map(|(name, tools)| McpServer { name, tools: tools.into_values().collect() })
        .collect()
}
