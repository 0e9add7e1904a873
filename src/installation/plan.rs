//! The changes that put Sayso into one agent's files or take it out, checked before any is made.

use std::io::Write;
use std::path::Path;

use anyhow::bail;
use sayso_agents::install::{Change, Draft, Site};
use sayso_protocol::paths::Paths;

use super::{Target, hook_command};
use crate::dialogue::short;
use crate::terminal::{self, DIM};
use crate::user_file::UserFile;

const PART: &str = "hooks";

pub struct Plan {
    pub target: Target,
    pub site: Site,
    installs: bool,
    edits: Vec<Edit>,
    draft: Draft,
}

struct Edit {
    file: UserFile,
    what: &'static str,
    without: Option<String>,
    /// `None` if Sayso only leaves the file.
    with: Option<String>,
}

impl Plan {
    /// Fails if the agent would skip the hooks: they would only make the user feel safe.
    pub fn install(paths: &Paths, target: Target, site: Site) -> anyhow::Result<Self> {
        let without = without_sayso(paths, target, &site)?;
        let with = with_sayso(paths, target, &site, &without)?;
        if let Some(fault) = target.installer.faults(&site, &with, None).pop() {
            bail!(
                "left {} as it is, because {}. {}",
                target.title(),
                fault.what,
                fault.mend.unwrap_or_default()
            );
        }
        let mut plan = Self::between(paths, target, site, &without, with)?;
        // The new hooks are in place before the old ones go.
        plan.edits.sort_by_key(|edit| (!edit.file.is_of_system(), edit.with.is_none()));
        Ok(Self { installs: true, ..plan })
    }

    pub fn uninstall(paths: &Paths, target: Target, site: Site) -> anyhow::Result<Self> {
        let without = without_sayso(paths, target, &site)?;
        Self::between(paths, target, site, &without, without.clone())
    }

    /// Whether the hooks at `site` are those that this Sayso would install.
    pub fn is_current(paths: &Paths, target: Target, site: &Site) -> anyhow::Result<bool> {
        let with = with_sayso(paths, target, site, &without_sayso(paths, target, site)?)?;
        let (wanted, found) = (target.hooks_in(site, &with), target.hooks(site));
        let hooks_agree = wanted.len() == found.len()
            && wanted.iter().all(|wanted| {
                found.iter().any(|hook| {
                    (&hook.event, &hook.matcher, &hook.fields) == (&wanted.event, &None, &wanted.fields)
                })
            });
        Ok(hooks_agree && with.changes.iter().all(|change| change.text.is_none() || change.path.exists()))
    }

    fn between(
        paths: &Paths,
        target: Target,
        site: Site,
        without: &Draft,
        draft: Draft,
    ) -> anyhow::Result<Self> {
        let mut edits = Vec::new();
        for Change { path, what, text } in &draft.changes {
            let file = user_file(paths, target, &site, path)?;
            if file.text != *text {
                file.check_writable()?;
                let without = without.read(path)?;
                edits.push(Edit { file, what, with: text.clone().filter(|_| *text != without), without });
            }
        }
        Ok(Self { target, site, installs: false, edits, draft })
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn show(&self, paths: &Paths) -> anyhow::Result<()> {
        let mut out = terminal::out();
        let names: Vec<String> = self.edits.iter().map(|edit| short(paths, &edit.file.path)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
        for (edit, name) in self.edits.iter().zip(names) {
            let verb = match (&edit.file.text, &edit.with, &edit.without) {
                (None, ..) => "create ",
                (_, Some(_), _) => "add to ",
                (_, None, Some(_)) => "restore",
                (_, None, None) => "remove ",
            };
            writeln!(out, "  {verb} {name:width$}  {DIM}{}{DIM:#}", edit.what)?;
        }
        if self.installs && self.edits.iter().any(|edit| edit.file.is_of_system()) {
            writeln!(
                out,
                "  The system's file holds for every account here, and only yours can reach this Sayso."
            )?;
        }
        Ok(self.draft.notes.iter().try_for_each(|note| writeln!(out, "  {}", terminal::visible(note)))?)
    }

    pub fn apply(self, paths: &Paths) -> anyhow::Result<()> {
        self.edits.iter().try_for_each(|edit| edit.file.check_writable())?;
        for Edit { file, without, with, .. } in self.edits {
            match with {
                Some(with) => file.put_in(without, &with)?,
                None => file.take_out(without)?,
            }
        }
        self.target.save_site(paths, &self.site, self.installs)
    }
}

fn user_file(paths: &Paths, target: Target, site: &Site, path: &Path) -> anyhow::Result<UserFile> {
    let file = UserFile::read(paths, path, PART)?;
    Ok(if site.managed && path == target.installer.hooks_file(site) { file.of_system() } else { file })
}

/// The agent's files as they would be without Sayso.
fn without_sayso(paths: &Paths, target: Target, site: &Site) -> anyhow::Result<Draft> {
    let mut draft = Draft::default();
    target.installer.uninstall(site, &mut draft)?;
    for Change { path, text, .. } in &mut draft.changes {
        *text = UserFile::read(paths, path, PART)?.without_part(|_| Ok(text.clone()))?;
    }
    Ok(draft)
}

fn with_sayso(paths: &Paths, target: Target, site: &Site, without: &Draft) -> anyhow::Result<Draft> {
    let mut with = without.clone();
    target.installer.install(site, &hook_command(paths)?, &mut with)?;
    Ok(with)
}
