//! The `directory` and `project` conditions.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Place;
use super::anchor::Anchor;
use super::context::Context;
use super::scene::{Command, Scene, Subject};
use super::truth::{Reading, Truth};
use crate::{Action, EffectKind, Reason, Risk};

/// A program with more arguments than this is taken to name any file.
const MAX_NAMED_PATHS: usize = 256;

#[derive(Debug)]
pub struct Folder {
    pub anchor: Arc<Anchor>,
    context: Context,
}

impl Folder {
    pub fn new(text: &str, place: &Place, context: Context) -> Result<Self, String> {
        if text.is_empty() {
            return Err("this path is empty; write `.` for the project".into());
        }
        if text.contains('*') {
            return Err(format!("`{text}` is a path, not a pattern; a folder includes everything in it"));
        }
        let written = match Path::new(text).strip_prefix("~") {
            Ok(rest) => place.home.join(rest),
            Err(_) if text.starts_with(['~', '$']) => {
                return Err(format!("`{text}` is not expanded; begin with `/` or `~/`"));
            }
            Err(_) => Path::new(text).components().filter(|step| *step != Component::CurDir).collect(),
        };
        let is_relative = written.is_relative();
        if is_relative && written.components().any(|step| step == Component::ParentDir) {
            return Err(format!("`{text}` may leave the project; begin with `/` or `~/`"));
        }
        // The agent can make links in the project, so none of those may widen what passes.
        let follows_links = !is_relative || context.reading == Reading::Broad;
        Ok(Self { anchor: Arc::new(Anchor::new(written, follows_links, place.facts)), context })
    }

    pub fn holds_project(&self, scene: &Scene) -> Truth {
        let Some(project) = &scene.surroundings.project else { return Truth::False };
        self.anchor.with(None, scene.facts, |folder| self.holds(folder, project)).unwrap_or(false).into()
    }

    pub fn test(&self, subject: Subject) -> Truth {
        let (project, facts) = (subject.scene.surroundings.project.as_deref(), subject.scene.facts);
        let truth = self.anchor.with(project, facts, |folder| self.test_at(folder, subject));
        truth.unwrap_or(Truth::doubt(subject.is_opaque()))
    }

    fn test_at(&self, folder: &Path, subject: Subject) -> Truth {
        let (reason, target) = (subject.effect.reason, subject.effect.target.as_deref());
        let path = target.filter(|target| target.starts_with('/')).map(Path::new);
        let is_about_files = matches!(reason, Reason::ReadFile | Reason::UnknownPath)
            || matches!(reason.kind(), EffectKind::Write | EffectKind::Delete | EffectKind::Secret);
        match (path, self.context.reading) {
            _ if subject.is_opaque() => Truth::Unknown,
            (None, _) if is_about_files && target.is_none() => Truth::Unknown,
            (Some(file), _) if is_about_files => self.test_file(folder, file, subject),
            (Some(path), Reading::Broad) if self.holds(folder, path) => Truth::True,
            _ => self.test_command(folder, subject),
        }
    }

    fn test_file(&self, folder: &Path, file: &Path, subject: Subject) -> Truth {
        let is_inside = self.holds(folder, file);
        match self.context.reading {
            // Once the folder itself is gone, a link to anywhere could take its place.
            Reading::Narrow
                if is_inside && subject.effect.reason.kind() == EffectKind::Delete && file == folder =>
            {
                Truth::Unknown
            }
            // What is done to a folder further up may reach this one.
            Reading::Broad if !is_inside => {
                let only_lists = matches!(subject.scene.call.action, Action::List { .. })
                    || subject.command().is_some_and(|command| command.plain.first() == Some(&Some("ls")));
                Truth::doubt(!only_lists && self.holds(file, folder))
            }
            _ => is_inside.into(),
        }
    }

    /// For an effect that is not on one file, what counts is where its command runs.
    fn test_command(&self, folder: &Path, subject: Subject) -> Truth {
        let runs_there = subject.folder().map_or(Truth::Unknown, |cwd| self.holds(folder, cwd).into());
        match self.context.reading {
            // Going to a folder does not keep a push or an unknown program inside it.
            Reading::Narrow if !self.context.names_deeds && !is_routine_there(subject) => {
                runs_there.min(Truth::Unknown)
            }
            Reading::Narrow => runs_there,
            Reading::Broad => runs_there.or_else(|| {
                let Some(command) = subject.command() else { return Truth::False };
                let paths = command.named_paths.get_or_init(|| named_paths(command, subject.scene));
                Truth::doubt(
                    paths.as_ref().is_none_or(|paths| paths.iter().any(|path| self.holds(folder, path))),
                )
            }),
        }
    }

    /// Whether `path` is `folder` or inside it. A Mac's disk ignores case, so a broad reading does.
    fn holds(&self, folder: &Path, path: &Path) -> bool {
        let folder = folder.as_os_str().as_bytes();
        let Some((start, rest)) = path.as_os_str().as_bytes().split_at_checked(folder.len()) else {
            return false;
        };
        (rest.is_empty() || rest.starts_with(b"/") || folder == b"/")
            && (start == folder
                || (self.context.reading == Reading::Broad && start.eq_ignore_ascii_case(folder)))
    }
}

/// Whether the effect would be routine if its command's folder were the project.
fn is_routine_there(subject: Subject) -> bool {
    let effect = subject.effect;
    effect.risk() <= Risk::Routine
        || (effect.reason == Reason::RunOutside
            && effect.target.as_deref().map(Path::new) == subject.folder())
}

/// The files that the arguments of an unknown program may name, if they can be known.
fn named_paths(command: &Command, scene: &Scene) -> Option<Vec<PathBuf>> {
    if !command.is_unknown {
        return Some(Vec::new());
    }
    let folder = command.part.cwd.as_ref().filter(|_| command.words().len() <= MAX_NAMED_PATHS)?;
    let resolve =
        |word: &str| scene.facts.resolve(&folder.join(word.split_once('=').map_or(word, |(_, value)| value)));
    command.words().iter().map(|word| word.map(resolve)).collect()
}
