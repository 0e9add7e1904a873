//! A throw-away home folder with a repository in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sayso_engine::{Action, Call};
use sayso_gate::previews::preview;
use sayso_gate::rulebook::Rulebook;
use sayso_gate::{disk, surroundings};
use sayso_protocol::paths::Paths;
use sayso_protocol::preview::Preview;
use serde_json::{Value, json};

pub struct Project {
    _folder: tempfile::TempDir,
    pub top: PathBuf,
    pub paths: Paths,
    rulebook: Rulebook,
}

impl Project {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = disk::resolve(folder.path()).join("dev");
        let paths = Paths { config: home.join(".config/sayso"), data: home.join(".local/share/sayso"), home };
        let project = Self {
            _folder: folder,
            top: paths.home.join("project"),
            rulebook: Rulebook::open(&paths),
            paths,
        };
        project.write(".gitignore", "target\n.env\n");
        project.git("init -q -b main");
        project
    }

    /// `origin/main` has `first` and `theirs`; `main` has `first` and `ours`; `side` has `first` and `aside`.
    /// In `src`, `kept` is committed, `edited` and `staged` are changed, and `new` is untracked.
    pub fn at_work() -> Self {
        let project = Self::new();
        for name in ["src/kept", "src/edited", "src/staged"] {
            project.write(name, "one\n");
        }
        project.commit("first");
        project.git("remote add origin ../nowhere");
        project.write("notes", "theirs\n");
        project.commit("theirs");
        project.git("update-ref refs/remotes/origin/main HEAD");
        project.git("checkout -q -b side HEAD~1");
        project.commit("aside");
        project.git("checkout -q -B main HEAD~1");
        project.commit("ours");
        for name in ["src/edited", "src/staged", "src/new", "notes", "target/out", ".env"] {
            project.write(name, "two\n");
        }
        project.git("add src/staged");
        project
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.top.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn commit(&self, subject: &str) {
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m {subject}"));
    }

    pub fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(&self.top);
        git.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "maintenance.auto=false"]);
        let done = git.args(arguments.split(' ')).output().unwrap();
        assert!(done.status.success(), "git {arguments}: {done:?}");
    }

    pub fn shell(&self, command: &str) -> Preview {
        self.preview(Action::Shell { command: command.into(), unsandboxed: false }, Value::Null)
    }

    pub fn writing(&self, path: &str, content: &str) -> Preview {
        self.preview(Action::Write { path: path.into(), content: content.into() }, Value::Null)
    }

    pub fn editing(&self, path: &str, old: &str, new: &str, all: bool) -> Preview {
        self.preview(
            Action::Edit { path: path.into(), old: old.into(), new: new.into() },
            json!({"replace_all": all}),
        )
    }

    fn preview(&self, action: Action, input: Value) -> Preview {
        let call = Call { agent: "claude".into(), tool: "Edit".into(), cwd: self.top.clone(), action, input };
        preview(&self.rulebook, &call, &surroundings::pin(&self.paths, &self.top, None))
    }
}
