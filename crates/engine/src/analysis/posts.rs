//! What a post to an issue or a pull request sends, and to which repository.

use std::path::Path;

use super::Walk;
use super::invocation::Invocation;
use super::paths::Place;
use crate::{Effect, Reason};

impl Walk<'_> {
    /// For a command whose effects begin at `first_effect`.
    pub(super) fn follow_posts(&mut self, call: &Invocation, first_effect: usize) {
        let is_post = |effect: &Effect| effect.reason == Reason::PostRemote;
        if !self.found.effects.iter().skip(first_effect).any(is_post) {
            return;
        }
        let repository = self.other_repository(call);
        for post in self.found.effects.iter_mut().skip(first_effect).filter(|effect| is_post(effect)) {
            // `gh api` fills in `{owner}` and `{repo}` as its other commands choose a repository.
            if post.target.as_ref().is_none_or(|endpoint| endpoint.contains("repos/{owner}/{repo}/")) {
                post.target.clone_from(&repository);
            }
        }
        self.note_posted_files(first_effect);
    }

    /// None where the command goes by the project's own remote.
    fn other_repository(&self, call: &Invocation) -> Option<String> {
        let address = call.operands.first().filter(|first| first.text.contains('/') || first.is_open());
        let by_variable =
            ["GH_REPO", "GITLAB_REPO"].iter().find_map(|name| self.shell.exported_value_of(name));
        if let Some(named) = address.or(call.values("--repo").last()).or(by_variable.as_ref()) {
            return Some(named.shown());
        }
        match self.cwd.as_deref().map(|cwd| self.resolve(cwd)) {
            Some(folder) if self.place(&folder) == Place::Project => None,
            folder => Some(folder.map_or("…".to_owned(), |folder| folder.display().to_string())),
        }
    }

    /// A comment may quote the project. A file from elsewhere on this machine is data that is sent out.
    fn note_posted_files(&mut self, first_effect: usize) {
        let read =
            self.found.effects.iter().skip(first_effect).filter(|effect| effect.reason == Reason::ReadFile);
        let outside = read.filter_map(|effect| effect.target.clone()).find(|file| {
            let file = Path::new(file);
            let is_input = file.ends_with("-") || file.starts_with("/dev");
            file.is_absolute() && !is_input && self.place(file) == Place::Outside
        });
        if let Some(file) = outside {
            self.note_on(Reason::SendData, &file);
        }
    }
}
