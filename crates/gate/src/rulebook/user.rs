//! The user's policy.toml, and the last good one.

use std::path::PathBuf;
use std::sync::Arc;

use sayso_engine::policy::{Place, Policy};
use sayso_protocol::paths::Paths;
use sayso_protocol::policy::PolicyText;

use super::loaded::{Loaded, load_own, with_consequence};
use super::watched::{self, Author, Content, Watched};
use crate::files;

/// Far more than come between two reports to the desk.
const MAX_UNTOLD: usize = 32;

pub struct UserPolicy {
    file: Watched,
    last_good_path: PathBuf,
    keeps_last_good: bool,
    loaded: Option<Loaded>,
    problem: Option<String>,
    /// The texts that the file has had since the desk was last told.
    pub untold: Vec<PolicyText>,
}

impl UserPolicy {
    pub fn new(paths: &Paths, keeps_last_good: bool) -> Self {
        let file = Watched::new(paths.policy(), Author::User);
        Self {
            file,
            last_good_path: paths.last_good_policy(),
            keeps_last_good,
            loaded: None,
            problem: None,
            untold: Vec::new(),
        }
    }

    pub fn in_force(&mut self, place: &Place) -> Arc<Policy> {
        if let Some(content) = self.file.changed() {
            self.problem = self.take_in(content.clone(), place).err();
            if let (Content::Text(text), true) = (content, self.keeps_last_good) {
                self.untold.truncate(MAX_UNTOLD - 1);
                self.untold.push(PolicyText::new(text, self.problem.clone()));
            }
        }
        match (&mut self.loaded, &self.problem) {
            (Some(loaded), _) => loaded.policy(place),
            (None, Some(_)) => Arc::new(Policy::strict()),
            (None, None) => Arc::default(),
        }
    }

    /// The file's text, if that is what is in force.
    pub fn text(&self) -> Option<&str> {
        match (self.file.content(), &self.problem) {
            (Some(Content::Text(text)), None) => Some(text),
            _ => None,
        }
    }

    pub fn problem(&self) -> Option<String> {
        self.problem.as_ref().map(|problem| with_consequence(problem, self.loaded.is_some()))
    }

    fn take_in(&mut self, content: Content, place: &Place) -> Result<(), String> {
        let path = self.file.path().display().to_string();
        let is_absent = matches!(content, Content::Missing | Content::Blank);
        let problem = match content {
            Content::Text(text) => match load_own(&text, place) {
                Ok(policy) => {
                    self.adopt(policy, &text);
                    return Ok(());
                }
                Err(problem) => problem.report(path, &text),
            },
            Content::Missing => {
                format!("{path}: this is missing; to start afresh, write `mode = \"normal\"` in it")
            }
            Content::Blank => {
                format!("{path}: this is empty; to start afresh, write `mode = \"normal\"` in it")
            }
            Content::Unreadable(problem) => problem,
        };
        // `sayso rule` and `sayso mode` also write this file, so it may be newer than what was loaded.
        match watched::read(&self.last_good_path, Author::User) {
            Content::Missing if is_absent && self.loaded.is_none() => return Ok(()),
            Content::Text(text) if self.keeps_last_good || self.loaded.is_none() => {
                self.loaded = Policy::load(&text, place).ok().map(Loaded::new).or(self.loaded.take())
            }
            _ => {}
        }
        Err(problem)
    }

    fn adopt(&mut self, policy: Policy, text: &str) {
        let is_kept = || matches!(watched::read(&self.last_good_path, Author::User), Content::Text(kept) if kept == text);
        if self.keeps_last_good
            && !is_kept()
            && let Err(error) = files::replace(&self.last_good_path, text)
        {
            tracing::warn!("cannot save {}: {error}", self.last_good_path.display());
            // An older one must not come back in place of this.
            let _ = std::fs::remove_file(&self.last_good_path);
        }
        self.loaded = Some(Loaded::new(policy));
    }
}
