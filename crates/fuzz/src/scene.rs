//! A project that exists only in memory, in which calls are judged and never run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sayso_engine::policy::{Place, Policy};
use sayso_engine::{
    Action, Analysis, Branches, Call, Catalogue, Facts, FileKind, Override, Surroundings, Verdict,
    analyse_steps, folded, judge,
};
use serde_json::{Value, json};

pub const HOME: &str = "/home/dev";
pub const PROJECT: &str = "/home/dev/project";
const FILES: [&str; 3] = [".env", "README.md", "src/main.rs"];

pub static AROUND: LazyLock<Surroundings> = LazyLock::new(|| Surroundings {
    home: HOME.into(),
    project: Some(PROJECT.into()),
    temp: vec!["/tmp".into()],
    sayso_files: vec!["/home/dev/.config/sayso".into()],
    sayso_data: "/home/dev/.local/share/sayso".into(),
    sayso_port: Some(7707),
    ..Surroundings::default()
});
static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::built_in);

/// The project has a few empty files, and perhaps one more, by its name and its text.
#[derive(Default)]
pub struct Scene<'a>(pub Option<(&'a str, &'a str)>);

pub fn place() -> Place<'static> {
    Place { home: Path::new(HOME), facts: &Scene(None) }
}

pub fn call(tool: &str, action: Action, input: Value) -> Call {
    Call { agent: "claude".into(), tool: tool.into(), cwd: PROJECT.into(), action, input }
}

pub fn shell(command: &str) -> Call {
    call("Bash", Action::Shell { command: command.into(), unsandboxed: false }, json!({ "command": command }))
}

pub fn mcp(server: &str, tool: &str, input: Value) -> Call {
    call(&format!("mcp__{server}__{tool}"), Action::Mcp { server: server.into(), tool: tool.into() }, input)
}

impl Scene<'_> {
    /// By the default policy.
    pub fn verdict(&self, call: &Call) -> Verdict {
        self.verdict_by(&Policy::default(), &[], call)
    }

    pub fn verdict_by(&self, policy: &Policy, limits: &[&Policy], call: &Call) -> Verdict {
        let (analysis, _) = analyse_steps(&CATALOGUE, call, &AROUND, self);
        check_shape(&analysis, call.subject());
        judge(policy, limits, Override::default(), call, analysis, &AROUND, self)
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, &str)> {
        let files = FILES.map(|name| (name, "")).into_iter().chain(self.0);
        files.map(|(name, text)| (Path::new(PROJECT).join(name), text))
    }
}

fn check_shape(Analysis { parts, effects }: &Analysis, command: &str) {
    assert!(!effects.is_empty());
    for span in effects.iter().filter_map(|effect| effect.span).chain(parts.iter().map(|part| part.span)) {
        assert!(command.get(span.start..span.end).is_some(), "{span:?} is no part of the command");
    }
    let mut is_explained = vec![false; parts.len()];
    effects.iter().filter_map(|effect| effect.part).for_each(|part| is_explained[part] = true);
    assert!(!is_explained.contains(&false));
    assert!(parts.iter().enumerate().all(|(index, part)| part.parent.is_none_or(|parent| parent < index)));
}

impl Facts for Scene<'_> {
    fn resolve(&self, path: &Path) -> PathBuf {
        folded(path, "")
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let (file, _) = self.files().find(|(file, _)| file.starts_with(path))?;
        Some(if file == path { FileKind::File } else { FileKind::Folder })
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.files().find(|(file, _)| file == path).map(|(_, text)| text.to_owned())
    }

    fn names(&self, folder: &Path) -> Option<Vec<String>> {
        let name = |file: &Path| Some(file.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned());
        Some(self.files().filter_map(|(file, _)| name(&file)).collect())
    }

    fn secret_files(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        Some(self.files().map(|(file, _)| file).take(1).filter(|file| file.starts_with(folder)).collect())
    }

    fn branches(&self, _folder: &Path) -> Branches {
        Branches { current: Some("work".into()), default: Some("main".into()) }
    }
}
