//! The policies that a replay judges by.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, anyhow};
use sayso_agents::text_file;
use sayso_engine::policy::{Document, Place, Policy};
use sayso_gate::disk::Disk;
use sayso_gate::rulebook::editing;
use sayso_protocol::paths::Paths;

/// The first is the one that is reported on. A second is compared with it.
pub struct Policies {
    documents: Vec<Document>,
    /// By home folder, which is what `~` in a rule stands for.
    compiled: Mutex<HashMap<PathBuf, Arc<[Policy]>>>,
}

impl Policies {
    const MAX_HOMES: usize = 16;

    pub fn new(documents: Vec<Document>) -> Self {
        Self { documents, compiled: Mutex::default() }
    }

    pub fn in_home(&self, home: &Path, disk: &Disk) -> anyhow::Result<Arc<[Policy]>> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = compiled.get(home) {
            return Ok(known.clone());
        }
        if compiled.len() >= Self::MAX_HOMES {
            compiled.clear();
        }
        let each =
            self.documents.iter().map(|document| Policy::of_document(document, &Place { home, facts: disk }));
        let policies = each.collect::<Result<_, _>>().map_err(|problem| anyhow!(problem))?;
        Ok(compiled.entry(home.to_owned()).or_insert(policies).clone())
    }
}

pub fn read(file: &Path, paths: &Paths) -> anyhow::Result<Document> {
    let text = text_file::read(file, text_file::OWN_MEBIBYTES)
        .with_context(|| format!("cannot read {}", file.display()))?;
    Ok(editing::load(paths, file, &text)?)
}
