//! Tries suggestions on sessions that they were not learnt from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::ensure;
use sayso_engine::policy::Document;

use super::policies::Policies;
use super::recalled::surroundings;
use super::sources::Source;
use super::tally::Tally;
use super::work::Job;
use super::{Replayer, Suggested};

impl Replayer<'_> {
    /// The second half of each project's sessions, with the rules learnt from its first half and then without.
    pub fn halves(&self, sources: &[Source], policy: &Document) -> anyhow::Result<(Tally, Vec<Suggested>)> {
        let mut projects: BTreeMap<PathBuf, Vec<(&Source, usize)>> = BTreeMap::new();
        for source in sources {
            ensure!(
                source.file.is_file(),
                "--halves reads {} twice, so it has to be a file",
                source.file.display()
            );
            let folder = source.session.as_ref().and_then(|session| session.folder.clone());
            let project = folder.map(|folder| surroundings(self.paths, &folder).project.unwrap_or(folder));
            let name = if source.is_list { source.file.clone() } else { project.unwrap_or_default() };
            projects.entry(name).or_default().push((source, source.count_sessions()?));
        }
        let plain = Policies::new(vec![policy.clone()]);
        let (mut sum, mut learnt) = (Tally::default(), Vec::new());
        for sources in projects.values() {
            let all: usize = sources.iter().map(|(_, count)| count).sum();
            let first = self.run(&jobs(sources, 0, all / 2, &plain))?;
            let suggested = self.suggested(&first, &plain)?;
            let mut taught = policy.clone();
            taught.rules.extend(suggested.iter().map(|suggested| suggested.rule.clone()));
            sum.add(self.run(&jobs(sources, all / 2, all, &Policies::new(vec![taught, policy.clone()])))?);
            learnt.extend(suggested);
        }
        learnt.sort_by_key(|suggested| std::cmp::Reverse(suggested.spares));
        Ok((sum, learnt))
    }
}

/// For the sessions from `start` to `end`, counted through all of `sources`.
fn jobs<'a>(
    sources: &[(&'a Source, usize)],
    start: usize,
    end: usize,
    policies: &'a Policies,
) -> Vec<Job<'a>> {
    let mut before = 0;
    let each = sources.iter().filter_map(|(source, count)| {
        let sessions = start.saturating_sub(before)..end.saturating_sub(before).min(*count);
        before += count;
        (!sessions.is_empty()).then_some(Job { source, sessions, policies })
    });
    each.collect()
}
