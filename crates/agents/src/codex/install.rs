//! What Sayso puts into Codex's files, and what there can switch it off.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Codex, NAME, SETTINGS_FOLDER, config, rules, trust};
use crate::install::hook_table::{self, NOTICE_SECONDS, WAIT_SECONDS, waiting};
use crate::install::own_file::{MARK, TIGHTENERS, tightener};
use crate::install::{
    Client, Draft, Finding, Handler, HookCommand, InstallError, Installer, NativeRule, Program,
    SettingsError, Site, entries, moved_folder, toml_file,
};

/// Without a terminal a process's input is closed. With one, the model types into it and no hook fires.
const TERMINALS: &str = "unified_exec_tty";
/// Codex cuts the timeout of these two events down to this, and warns.
const BRIEF_SECONDS: u32 = 3;
const NOTICES: [(&str, u32); 6] = [
    ("PostToolUse", NOTICE_SECONDS),
    ("UserPromptSubmit", NOTICE_SECONDS),
    // Like `Stop`, it is held while a call waits.
    ("SubagentStop", WAIT_SECONDS),
    ("SessionStart", NOTICE_SECONDS),
    ("Interrupt", BRIEF_SECONDS),
    ("SessionEnd", BRIEF_SECONDS),
];
const CONFIG: &str = "trust in the hooks; no tty for commands";
const MANAGED: &str = "hooks; no tty for commands";
const SKILL: &str = "skill";

impl Installer for Codex {
    fn client(&self) -> Client {
        Client {
            program: "codex",
            folder_variable: SETTINGS_FOLDER,
            shell: None,
            oldest: "0.177.4",
            upgrade: "npm install -g @openai/codex",
            gate_events: &["PreToolUse", "PermissionRequest"],
            rewrite_words: &["updatedInput"],
        }
    }

    fn folder(&self, home: &Path) -> PathBuf {
        moved_folder(SETTINGS_FOLDER).unwrap_or_else(|| home.join(".codex"))
    }

    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError> {
        let file = self.hooks_file(site);
        if site.managed {
            edit(draft, &file, MANAGED, |document| {
                config::pin(document, "hooks", true)?;
                config::pin(document, TERMINALS, false)?;
                config::add_hooks(document, &handlers(hook)?)
            })?;
        } else {
            draft.add_hooks(&file, || handlers(hook))?;
            let ours = ours(draft, &file);
            edit(draft, &config_file(site), CONFIG, |document| {
                config::pin(document, TERMINALS, false)?;
                trust::record(document, &file, &ours)
            })?;
        }
        for (word, description) in TIGHTENERS {
            let [skill, policy] = skill_files(site, word);
            let front_matter = format!("name: {word}\ndescription: \"{description}\"");
            if draft.add_file(&skill, SKILL, tightener(&format!("${word}"), &front_matter))? {
                draft.add_file(
                    &policy,
                    SKILL,
                    format!("# {MARK}\npolicy:\n  allow_implicit_invocation: false\n"),
                )?;
            }
        }
        Ok(())
    }

    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError> {
        let file = user_hooks(site);
        let before = draft.handlers(&file)?;
        draft.remove_hooks(&file, NAME)?;
        let after = draft.handlers(&file)?;
        edit(draft, &config_file(site), CONFIG, |document| {
            config::unpin(document, TERMINALS)?;
            trust::forget(document, &file, &before, &after)
        })?;
        if site.managed {
            edit(draft, &self.hooks_file(site), MANAGED, |document| {
                config::unpin(document, "hooks")?;
                config::unpin(document, TERMINALS)?;
                config::remove_hooks(document)
            })?;
        }
        let skills = TIGHTENERS.iter().flat_map(|(word, _)| skill_files(site, word));
        skills.into_iter().try_for_each(|file| draft.remove_file(&file, SKILL))
    }

    fn hooks_file(&self, site: &Site) -> PathBuf {
        if site.managed { managed_file(&site.root) } else { user_hooks(site) }
    }

    fn faults(&self, site: &Site, draft: &Draft, program: Option<&Program>) -> Vec<Finding> {
        if site.managed { Vec::new() } else { faults(site, draft, program) }
    }

    fn examine(&self, site: &Site, project: &Path) -> Vec<Finding> {
        let disk = Draft::default();
        let mut findings = Vec::new();
        if site.managed {
            return findings;
        }
        let managed = managed_file(&site.root);
        if disk.value(&managed).is_ok_and(|rules| rules["allow_managed_hooks_only"] == true) {
            findings.push(Finding::fault(
                format!(
                    "{} sets `allow_managed_hooks_only`, so Codex skips a user's hooks",
                    managed.display()
                ),
                "Ask whoever manages this computer about `sayso install codex --managed`.",
            ));
        }
        let file = project.join(".codex/config.toml");
        if let Some(settings) = disk.value(&file).ok().filter(|_| file != config_file(site)) {
            if hooks_are_off(&settings) {
                findings.push(Finding::project_switch(NAME, &file, "`hooks = false`"));
            }
            if settings["features"][TERMINALS] == true {
                findings
                    .push(open_terminals(&file, "Remove that line, or run `sayso install codex --managed`."));
            }
        }
        findings.extend(entries(&site.folder).iter().filter_map(|file| open_profile(file)));
        findings
    }

    fn hook_sources(&self, site: &Site, project: &Path) -> Vec<PathBuf> {
        let folders = [site.folder.clone(), project.join(".codex")];
        let files =
            folders.iter().flat_map(|folder| ["hooks.json", "config.toml"].map(|name| folder.join(name)));
        files.chain([managed_file(&site.root)]).collect()
    }

    fn rules(&self, site: &Site) -> Vec<NativeRule> {
        rules::read(&site.folder.join("rules"))
    }
}

fn user_hooks(site: &Site) -> PathBuf {
    site.folder.join("hooks.json")
}

fn config_file(site: &Site) -> PathBuf {
    site.folder.join("config.toml")
}

pub fn managed_file(root: &Path) -> PathBuf {
    root.join("etc/codex/requirements.toml")
}

/// Not in `~/.agents`, where other agents would find them too.
fn skill_files(site: &Site, word: &str) -> [PathBuf; 2] {
    ["SKILL.md", "agents/openai.yaml"].map(|file| site.folder.join("skills").join(word).join(file))
}

fn ours(draft: &Draft, file: &Path) -> Vec<Handler> {
    draft.handlers(file).unwrap_or_default().into_iter().filter(|handler| handler.is_ours(NAME)).collect()
}

fn edit(
    draft: &mut Draft,
    file: &Path,
    what: &'static str,
    change: impl FnOnce(&mut toml_edit::DocumentMut) -> Result<(), SettingsError>,
) -> Result<(), InstallError> {
    draft.edit(file, what, |text| {
        let edited = toml_file::edit(text.unwrap_or_default(), change)?;
        Ok((text.is_some() || !edited.is_empty()).then_some(edited))
    })
}

fn handlers(hook: &HookCommand) -> Result<Vec<(&'static str, Value)>, SettingsError> {
    let line = hook.line(NAME)?;
    // Codex hands the command to the login shell. Words in single quotes are all that fish and csh share with sh.
    let command = |script: &str, flags: &str| format!("/bin/sh -c '{script}' sh {line}{flags}");

    let checked = hook_table::fail_closed("\"$@\"", &format!("echo {} >&2", hook_table::broken_hook(NAME)));
    // An exit code of 2 would swallow the prompt or keep the turn going.
    let notice = |event: &str, timeout: u32| json!({"type": "command", "command": command("\"$@\" || true", &format!(" --event {event}")), "timeout": timeout});
    let gates = [
        ("PreToolUse", waiting(command(&checked, ""))),
        ("PermissionRequest", waiting(command(&checked, " --event permission"))),
        // It holds the turn open while a call waits.
        ("Stop", notice("notice", WAIT_SECONDS)),
    ];
    Ok(gates.into_iter().chain(NOTICES.map(|(event, timeout)| (event, notice("notice", timeout)))).collect())
}

fn faults(site: &Site, draft: &Draft, program: Option<&Program>) -> Vec<Finding> {
    let (hooks, file) = (user_hooks(site), config_file(site));
    let text = draft.read(&hooks).ok().flatten().unwrap_or_default();
    if let Some(flaw) = flaw(&text) {
        let what = format!("{} has {flaw}, so Codex skips the hooks in it", hooks.display());
        return vec![Finding::fault(what, "Remove that.")];
    }
    let settings = match draft.value(&file) {
        Ok(settings) => settings,
        Err(error) => {
            return vec![Finding::fault(format!("{}: {}", file.display(), error.cause()), "Mend it.")];
        }
    };
    if hooks_are_off(&settings) {
        let what = format!("{} sets `hooks = false`, so Codex skips all hooks", file.display());
        return vec![Finding::fault(what, "Remove that.")];
    }
    let mut findings = Vec::from_iter(trust::fault(site, &settings, &hooks, &ours(draft, &hooks), program));
    if settings["features"][TERMINALS] != false {
        findings.push(open_terminals(&file, "Run `sayso install codex`."));
    }
    findings
}

/// Codex reads its hooks more strictly than editors do.
fn flaw(hooks: &str) -> Option<String> {
    match serde_json::from_str::<serde_json::Map<String, Value>>(hooks) {
        Ok(top) => top
            .keys()
            .find(|key| !["hooks", "description"].contains(&key.as_str()))
            .map(|key| format!("the key {key:?}")),
        Err(_) if hooks.starts_with(hook_table::BOM) => Some("a byte order mark".into()),
        Err(error) => Some(hook_table::beyond_json(hooks, &error).into()),
    }
}

fn hooks_are_off(settings: &Value) -> bool {
    // The second is the feature's older name.
    ["hooks", "codex_hooks"].iter().find_map(|name| settings["features"][name].as_bool()) == Some(false)
}

/// `codex --profile NAME` lays `NAME.config.toml` over the user's settings.
fn open_profile(file: &Path) -> Option<Finding> {
    let name = file.file_name()?.to_str()?.strip_suffix(".config.toml")?;
    let settings = Draft::default().value(file).ok()?;
    let mend = "Remove that line, or run `sayso install codex --managed`.";
    if hooks_are_off(&settings) {
        let what =
            format!("{} sets `hooks = false`, so `codex --profile {name}` is not gated", file.display());
        return Some(Finding::fault(what, mend));
    }
    (settings["features"][TERMINALS] == true).then(|| open_terminals(file, mend))
}

fn open_terminals(file: &Path, mend: &str) -> Finding {
    let what = format!(
        "`{TERMINALS}` is not off in {}, so Codex can type into a running shell unseen",
        file.display()
    );
    Finding::fault(what, mend)
}
