//! Where Sayso is installed, for which agents, and on what terms.

mod plan;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use plan::Plan;
use sayso_agents::install::{Draft, Finding, Handler, HookCommand, Installer, Program, Site};
use sayso_agents::{AGENTS, Agent};
use sayso_desk::notify::find_program;
use sayso_gate::files;
use sayso_protocol::paths::Paths;

/// An agent that has something to install.
#[derive(Clone, Copy)]
pub struct Target {
    pub agent: &'static dyn Agent,
    pub installer: &'static dyn Installer,
}

/// Each agent's sites. A variable can move an agent's folder, so there may be several.
type Sites = BTreeMap<String, Vec<Site>>;

impl Target {
    pub fn all() -> impl Iterator<Item = Self> {
        AGENTS.iter().filter_map(|agent| Some(Self { agent: *agent, installer: agent.installer()? }))
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::all().map(Self::name)).try_map(|name| {
            Self::all().find(|target| target.name().eq_ignore_ascii_case(&name)).ok_or("unknown agent")
        })
    }

    pub fn name(self) -> &'static str {
        self.agent.name()
    }

    pub fn title(self) -> &'static str {
        self.agent.title()
    }

    pub fn program(self) -> Option<Program> {
        find_program(self.installer.client().program).map(Program)
    }

    /// Whether the user has this agent. One that runs inside an editor has settings and no program.
    pub fn is_present(self, paths: &Paths) -> bool {
        self.program().is_some() || self.installer.folder(&paths.home).is_dir()
    }

    pub fn version(self) -> Option<String> {
        self.program()?.version(self.installer.client(), tempfile::tempdir().ok()?.path())
    }

    pub fn too_old(self, version: &str) -> Option<Finding> {
        let numbers = |version: &str| -> Vec<u64> {
            version.split(['.', '-', '+']).map_while(|number| number.parse().ok()).collect()
        };
        let client = self.installer.client();
        (numbers(version) < numbers(client.oldest)).then(|| {
            let (title, oldest) = (self.title(), client.oldest);
            Finding::fault(
                format!(
                    "{title} {version} is too old: before {oldest}, it may run a call when its hook fails"
                ),
                format!("Upgrade it: `{}`.", client.upgrade),
            )
        })
    }

    /// The site that the agent would use if it were started from here.
    pub fn site(self, paths: &Paths) -> Site {
        let folder = self.installer.folder(&paths.home);
        let saved = read_sites(paths).remove(self.name()).unwrap_or_default();
        saved.into_iter().find(|site| site.folder == folder).unwrap_or_else(|| {
            let site =
                Site { folder, root: "/".into(), managed: true, skips_prompts: false, secret: String::new() };
            // The system's file may hold the hooks of another account's Sayso.
            let socket = paths.socket().display().to_string();
            Site { managed: self.hooks(&site).iter().any(|hook| hook.command().contains(&socket)), ..site }
        })
    }

    /// That site, and every other one that Sayso was installed at.
    pub fn sites(self, paths: &Paths) -> Vec<Site> {
        let current = self.site(paths);
        let mut sites = read_sites(paths).remove(self.name()).unwrap_or_default();
        sites.retain(|site| site.folder != current.folder);
        sites.insert(0, current);
        sites
    }

    pub fn was_installed_at(self, paths: &Paths, site: &Site) -> bool {
        read_sites(paths)
            .get(self.name())
            .is_some_and(|sites| sites.iter().any(|known| known.folder == site.folder))
    }

    /// Whether Sayso may be installed at `site`, even if its files no longer parse.
    pub fn has_left_traces(self, paths: &Paths, site: &Site) -> bool {
        let hooks = fs::read(self.installer.hooks_file(site)).unwrap_or_default();
        self.was_installed_at(paths, site) || String::from_utf8_lossy(&hooks).contains("sayso-hook")
    }

    /// Sayso's hooks, as they are on disk.
    pub fn hooks(self, site: &Site) -> Vec<Handler> {
        self.hooks_in(site, &Draft::default())
    }

    fn hooks_in(self, site: &Site, draft: &Draft) -> Vec<Handler> {
        let mut hooks = draft.handlers(&self.installer.hooks_file(site)).unwrap_or_default();
        hooks.retain(|hook| hook.is_ours(self.name()));
        hooks
    }

    fn save_site(self, paths: &Paths, site: &Site, installed: bool) -> anyhow::Result<()> {
        let before = read_sites(paths);
        let mut all = before.clone();
        let sites = all.entry(self.name().into()).or_default();
        sites.retain(|known| known.folder != site.folder);
        sites.extend(installed.then(|| site.clone()));
        all.retain(|_, sites| !sites.is_empty());
        if all == before {
            return Ok(());
        }
        files::replace(&sites_file(paths), &serde_json::to_string(&all)?)
            .with_context(|| format!("cannot write {}", sites_file(paths).display()))
    }
}

/// The agents whose settings hold Sayso's hooks, in force.
pub fn gated_agents(paths: &Paths) -> Vec<&'static str> {
    let is_gated = |target: &Target| {
        let site = target.site(paths);
        !target.hooks(&site).is_empty() && target.installer.faults(&site, &Draft::default(), None).is_empty()
    };
    Target::all().filter(is_gated).map(Target::name).collect()
}

pub fn hook_binary() -> anyhow::Result<PathBuf> {
    // macOS reports a link to the program, and Linux the program itself.
    let hook = env::current_exe()?.canonicalize()?.with_file_name("sayso-hook");
    ensure!(hook.is_file(), "{} is missing; it is installed together with sayso", hook.display());
    Ok(hook)
}

fn hook_command(paths: &Paths) -> anyhow::Result<HookCommand> {
    Ok(HookCommand { binary: hook_binary()?, socket: paths.socket() })
}

fn sites_file(paths: &Paths) -> PathBuf {
    paths.receipts().join("sites.json")
}

fn read_sites(paths: &Paths) -> Sites {
    files::read_json(&sites_file(paths)).unwrap_or_default()
}
