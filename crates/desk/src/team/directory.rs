//! The spaces and the removed gates, as the database last had them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use sayso_engine::Mode;
use sayso_engine::policy::Document;
use sayso_protocol::team::{Space, Spaces};

use super::views::Origin;
use crate::{Desk, Error, News};

/// What every link depends on.
#[derive(Default, PartialEq)]
pub(crate) struct Directory {
    /// The number of changes so far.
    pub revision: i64,
    pub spaces: Vec<Space>,
    pub removed_gates: HashSet<String>,
    /// By space. Every screen asks for its own at each change, and a policy can be long.
    modes: HashMap<String, OnceLock<Option<Mode>>>,
}

impl Directory {
    fn new(revision: i64, spaces: Vec<Space>, removed_gates: HashSet<String>) -> Self {
        let modes = spaces.iter().map(|space| (space.name.clone(), OnceLock::new())).collect();
        Self { revision, spaces, removed_gates, modes }
    }

    pub fn space(&self, name: &str) -> Option<&Space> {
        self.spaces.iter().find(|space| space.name == name)
    }

    pub fn mode(&self, space: &str) -> Option<Mode> {
        let read = || Some(Document::parse(&self.space(space)?.policy).ok()?.mode.unwrap_or(Mode::Normal));
        *self.modes.get(space)?.get_or_init(read)
    }

    /// Whether a call at this gate can fall in `space`.
    pub fn reaches(&self, origin: &Origin, space: &str) -> bool {
        self.space(space).is_some_and(|space| space.name == origin.home || !space.assigned.is_empty())
    }

    pub fn spaces_of(&self, origin: &Origin) -> Spaces {
        let all = self.spaces.iter().filter(|space| self.reaches(origin, &space.name)).cloned().collect();
        Spaces { home: origin.home.clone(), all }
    }
}

impl Desk {
    pub(crate) fn directory(&self) -> Option<Arc<Directory>> {
        self.team.as_ref().map(|team| team.directory.borrow().clone())
    }

    /// Every link and every screen then looks again at what it may have.
    pub(crate) async fn reload_directory(&self) -> Result<(), Error> {
        let Some(team) = &self.team else { return Ok(()) };
        let _turn = team.reloading.lock().await;
        let revision = self.store.revision().await?;
        if revision != team.directory.borrow().revision {
            let (spaces, removed_gates) = (self.store.spaces().await?, self.store.removed_gates().await?);
            self.gates.forget(&removed_gates);
            team.directory.send_replace(Arc::new(Directory::new(revision, spaces, removed_gates)));
            self.news.send(News::Access).ok();
        }
        Ok(())
    }
}
