//! The MCP tools that the gate has seen, and whether each is still the one that was trusted.
//!
//! What a person has said about a tool is in the policy. What is kept here came through the socket, so it
//! can make a call ask and can never make one pass.

mod definition;
pub(crate) mod review;
#[cfg(test)]
mod tests;
mod tool;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::{fs, io};

use sayso_engine::mcp::{server_key, tool_key};
use sayso_engine::policy::Policy;
use sayso_protocol::relay::ToolPage;
use sayso_protocol::tools::AboutTool;
use serde::{Deserialize, Serialize};

use self::definition::Definition;
use self::tool::Tool;
use crate::{files, lock};

/// Past these, only a tool that the policy reviews is added. Nothing is pushed out to make room.
const MAX_TOOLS: usize = 10_000;
const MAX_SERVER_TOOLS: usize = 1000;
const MAX_NAME_BYTES: usize = 256;
/// Past these, only a definition's digest is kept.
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_SERVER_TEXT_BYTES: usize = 1 << 20;

/// By the key of the server's name.
type Servers = BTreeMap<String, Server>;

#[derive(Default, Serialize, Deserialize)]
struct Server {
    name: String,
    /// By the key of the tool's name.
    tools: BTreeMap<String, Tool>,
}

impl Server {
    fn text_bytes(&self) -> usize {
        self.tools.values().map(Tool::text_bytes).sum()
    }
}

pub struct Inventory {
    file: PathBuf,
    /// False where calls are only tried out.
    learns: bool,
    /// Read at the first MCP call.
    servers: OnceLock<Mutex<Servers>>,
    is_unsaved: AtomicBool,
    saving: Mutex<()>,
}

impl Inventory {
    pub fn new(file: PathBuf, learns: bool) -> Arc<Self> {
        let (is_unsaved, saving) = Default::default();
        Arc::new(Self { file, learns, servers: OnceLock::new(), is_unsaved, saving })
    }

    /// Notes a call, and gives the tool's present definition if that is not to be trusted.
    pub fn called(self: &Arc<Self>, policy: &Policy, server: &str, tool: &str) -> Option<String> {
        let mut servers = self.servers();
        if let Some(known) = find(&servers, server, tool) {
            return known.changed_to(policy.review(server, tool)).map(|present| present.digest.clone());
        }
        let mut room = MAX_TOOLS.saturating_sub(servers.values().map(|server| server.tools.len()).sum());
        if self.learns && admit(&mut servers, &mut room, policy, server, tool).is_some() {
            self.is_unsaved.store(true, Ordering::SeqCst);
            let inventory = Arc::clone(self);
            // No verdict waits for this. Without a thread, the next change saves it.
            std::thread::Builder::new().spawn(move || inventory.save()).ok();
        }
        None
    }

    /// As [`Self::called`], for a call that is only tried.
    pub fn changed(&self, policy: &Policy, server: &str, tool: &str) -> Option<String> {
        let servers = self.servers();
        let present = find(&servers, server, tool)?.changed_to(policy.review(server, tool))?;
        Some(present.digest.clone())
    }

    /// Takes in a relay's page of tools. Blocks while a change is saved.
    pub fn listed(&self, policy: &Policy, page: &ToolPage) {
        let name = &page.server;
        let definitions: Vec<_> = page.tools.iter().map(|tool| (tool, Definition::digest_of(tool))).collect();
        let mut servers = self.servers();
        let mut room = MAX_TOOLS.saturating_sub(servers.values().map(|server| server.tools.len()).sum());
        let own_text = servers.get(&server_key(name)).map_or(0, Server::text_bytes);
        let mut text_room = (MAX_TEXT_BYTES.saturating_sub(servers.values().map(Server::text_bytes).sum()))
            .min(MAX_SERVER_TEXT_BYTES.saturating_sub(own_text));
        for (given, digest) in definitions {
            let tool = admit(&mut servers, &mut room, policy, name, &given.name);
            if let Some(tool) = tool.filter(|tool| !tool.has_definition(&digest)) {
                let definition = Definition::new(name, given, digest, text_room);
                text_room -= definition.text_bytes();
                tool.redefine(&given.name, definition, policy.review(name, &given.name));
                self.is_unsaved.store(true, Ordering::SeqCst);
            }
        }
        // Unlike some agents, a relay spells the name as the user did.
        if let Some(server) = servers.get_mut(&server_key(name)) {
            server.name.clone_from(name);
        }
        drop(servers);
        self.save();
    }

    pub fn about(&self, policy: &Policy, server: &str, tool: &str) -> Option<AboutTool> {
        let known = find(&self.servers(), server, tool)?.clone();
        known.about(policy.review(server, tool))
    }

    fn servers(&self) -> MutexGuard<'_, Servers> {
        lock(self.servers.get_or_init(|| {
            let saved = fs::read(&self.file).and_then(|json| Ok(serde_json::from_slice(&json)?));
            Mutex::new(saved.unwrap_or_else(|error| {
                if error.kind() != io::ErrorKind::NotFound {
                    tracing::warn!("cannot read {}: {error}", self.file.display());
                }
                Servers::new()
            }))
        }))
    }

    fn save(&self) {
        let _alone = lock(&self.saving);
        if self.is_unsaved.swap(false, Ordering::SeqCst) {
            let json = serde_json::to_string(&*self.servers());
            if let Err(error) =
                json.map_err(io::Error::from).and_then(|json| files::replace(&self.file, &json))
            {
                tracing::warn!("cannot save {}: {error}", self.file.display());
                self.is_unsaved.store(true, Ordering::SeqCst);
            }
        }
    }
}

fn find<'a>(servers: &'a Servers, server: &str, tool: &str) -> Option<&'a Tool> {
    servers.get(&server_key(server))?.tools.get(&tool_key(tool))
}

/// The tool, which is added if it is new and there is `room`.
fn admit<'a>(
    servers: &'a mut Servers,
    room: &mut usize,
    policy: &Policy,
    server: &str,
    tool: &str,
) -> Option<&'a mut Tool> {
    if find(servers, server, tool).is_none() {
        let siblings = servers.get(&server_key(server)).map_or(0, |server| server.tools.len());
        let fits = *room > 0 && siblings < MAX_SERVER_TOOLS && server.len().max(tool.len()) <= MAX_NAME_BYTES;
        if !fits && policy.review(server, tool).is_none() {
            return None;
        }
        *room = room.saturating_sub(1);
    }
    let new = || Server { name: server.to_owned(), ..Server::default() };
    let tools = &mut servers.entry(server_key(server)).or_insert_with(new).tools;
    Some(tools.entry(tool_key(tool)).or_insert_with(|| Tool::named(tool)))
}
