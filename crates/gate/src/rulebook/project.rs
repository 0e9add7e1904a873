//! A project's own policy file, which can only tighten.

use std::path::PathBuf;
use std::sync::Arc;

use sayso_engine::policy::{Place, Policy};

use super::loaded::{Loaded, with_consequence};
use super::watched::{Author, Content, Watched};

pub struct ProjectPolicy {
    file: Watched,
    is_absent: bool,
    loaded: Option<Loaded>,
    problem: Option<String>,
    notice: Option<String>,
}

impl ProjectPolicy {
    pub fn new(path: PathBuf) -> Self {
        let file = Watched::new(path, Author::Agent);
        Self { file, is_absent: false, loaded: None, problem: None, notice: None }
    }

    pub fn in_force(&mut self, place: &Place) -> Option<Arc<Policy>> {
        if let Some(content) = self.file.changed() {
            self.take_in(content, place);
        }
        if self.is_absent && (self.loaded.is_some() || self.problem.is_some()) && !self.file.may_be_saving() {
            (self.loaded, self.problem, self.notice) = (None, None, None);
        }
        match &mut self.loaded {
            Some(loaded) => Some(loaded.policy(place)),
            None => self.problem.as_ref().map(|_| Arc::new(Policy::strict())),
        }
    }

    pub fn problem(&self) -> Option<String> {
        let problem = self.problem.as_ref().map(|problem| with_consequence(problem, self.loaded.is_some()));
        problem.or_else(|| self.notice.clone())
    }

    fn take_in(&mut self, content: Content, place: &Place) {
        self.is_absent = matches!(content, Content::Missing | Content::Blank);
        let path = self.file.path().display();
        match content {
            Content::Text(text) => match Policy::load_project(&text, place)
                .and_then(|policy| policy.for_agents(&crate::agent_names()))
            {
                Ok(policy) => {
                    self.notice = policy.ignored().first().map(|rule| rule.report(path, &text));
                    (self.loaded, self.problem) = (Some(Loaded::new(policy)), None);
                }
                Err(problem) => self.problem = Some(problem.report(path, &text)),
            },
            Content::Unreadable(problem) => self.problem = Some(problem),
            Content::Missing | Content::Blank => {}
        }
    }
}
