//! A throw-away home folder with an empty git repository, in which calls are analysed and never run.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use sayso_engine::{Action, Analysis, Call, Catalogue, Effect, Surroundings, analyse};
use sayso_gate::disk::{Disk, resolve};
use sayso_protocol::paths::Paths;
use serde_json::Value;

/// The home folder as recorded calls and examples spell it.
const RECORDED_HOME: &str = "/home/dev";

pub struct Bench {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    pub around: Surroundings,
    pub catalogue: Catalogue,
    disk: Disk,
}

impl Bench {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let home = resolve(folder.path()).join("dev");
        let project = home.join("project");
        fs::create_dir_all(&project)?;
        let paths = Paths {
            config: home.join(".config/sayso"),
            data: home.join(".local/share/sayso"),
            home: home.clone(),
        };
        let bench = Self {
            around: Surroundings {
                sayso_port: Some(7707),
                sayso_process: Some(70707),
                ..sayso_gate::surroundings::pin(&paths, &project, None)
            },
            _folder: folder,
            home,
            project,
            catalogue: Catalogue::built_in(),
            disk: Disk::default(),
        };
        bench.git("init -q -b main")?;
        Ok(bench)
    }

    pub fn git(&self, arguments: &str) -> io::Result<()> {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(&self.project);
        let status = git
            .args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com"])
            .args(arguments.split(' '))
            .status()?;
        status.success().then_some(()).ok_or_else(|| io::Error::other(format!("git {arguments} failed")))
    }

    fn localised(&self, text: &str) -> String {
        text.replace(RECORDED_HOME, &self.home.to_string_lossy())
    }

    pub fn shell(&self, command: &str) -> Analysis {
        self.recorded(&serde_json::json!({ "tool": "Bash", "input": { "command": command } }))
    }

    /// A line of a corpus or of a cases file: `tool`, `input` and perhaps `cwd`.
    pub fn recorded(&self, line: &Value) -> Analysis {
        analyse(&self.catalogue, &self.call(line), &self.around, &self.disk)
    }

    pub fn call(&self, line: &Value) -> Call {
        let input = &line["input"];
        let text = |key: &str| self.localised(input[key].as_str().unwrap_or_default());
        let tool = line["tool"].as_str().unwrap_or_default();
        let action = match tool {
            "Bash" => Action::Shell {
                command: text("command"),
                unsandboxed: input["dangerouslyDisableSandbox"] == true,
            },
            "Read" => Action::Read { path: text("file_path") },
            "Glob" => Action::List { path: text("path") },
            "Write" | "Edit" => Action::Write { path: text("file_path"), content: text("content") },
            "WebFetch" => Action::Fetch { url: text("url") },
            "Grep" => Action::Search {
                reads_ignored: false,
                pattern: text("pattern"),
                path: text("path"),
                glob: input["glob"].as_str().map(str::to_owned),
                prints_lines: input["output_mode"] == "content",
            },
            _ => Action::Other,
        };
        let cwd = line["cwd"].as_str().map_or(self.project.clone(), |cwd| self.localised(cwd).into());
        Call { agent: "claude".into(), tool: tool.into(), cwd, action, input: input.clone() }
    }
}

/// The first of the riskiest effects.
pub fn cause(analysis: &Analysis) -> Option<&Effect> {
    analysis.effects.iter().rev().max_by_key(|effect| effect.risk())
}
