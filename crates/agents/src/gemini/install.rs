//! What Sayso puts into Gemini CLI's files, and what there can switch it off.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Gemini, NAME, OTHER_HOME, pass, rules};
use crate::install::hook_table::{self, NOTICE_SECONDS};
use crate::install::{
    Client, Draft, Finding, HookCommand, InstallError, Installer, NativeRule, Program, SettingsError, Site,
    entries, is_wrapped, moved_folder,
};

/// Gemini runs the tool when a hook times out. This is 24 days; a JavaScript timer any longer fires at once.
const NEVER_MILLISECONDS: i32 = 24 * 24 * 60 * 60 * 1000;
const NOTICES: [&str; 6] =
    ["AfterTool", "Notification", "BeforeAgent", "AfterAgent", "SessionStart", "SessionEnd"];
const POLICY: &str = "no second prompt for cleared calls";

impl Installer for Gemini {
    fn client(&self) -> Client {
        Client {
            program: "gemini",
            folder_variable: OTHER_HOME,
            shell: Some("bash"),
            oldest: "0.72.0",
            upgrade: "npm install -g @google/gemini-cli",
            gate_events: &["BeforeTool"],
            rewrite_words: &["hookSpecificOutput", "tool_input"],
        }
    }

    fn folder(&self, home: &Path) -> PathBuf {
        moved_folder(OTHER_HOME).unwrap_or_else(|| home.into()).join(".gemini")
    }

    fn consent(&self) -> Option<&'static str> {
        Some(
            "Gemini CLI prompts at its terminal even after you approve on your phone. Sayso can skip that prompt \
             for the calls that it has cleared. Wherever its hook does not run, Gemini prompts as before.\n\
             Skip the second prompt?",
        )
    }

    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError> {
        let file = self.hooks_file(site);
        if site.managed {
            draft.edit(&file, "hooks", |text| {
                hook_table::pin_true(text.unwrap_or("{}\n"), "hooksConfig", "enabled").map(Some)
            })?;
        }
        draft.add_hooks(&file, || handlers(hook, site))?;
        if let Some(pass) = site.pass() {
            draft.add_file(&policy_file(site), POLICY, pass::policy(pass))?;
        }
        Ok(())
    }

    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError> {
        draft.remove_hooks(&user_file(site), NAME)?;
        if site.managed {
            draft.remove_hooks(&managed_file(site), NAME)?;
        }
        draft.remove_file(&policy_file(site), POLICY)
    }

    fn hooks_file(&self, site: &Site) -> PathBuf {
        if site.managed { managed_file(site) } else { user_file(site) }
    }

    fn faults(&self, site: &Site, draft: &Draft, _: Option<&Program>) -> Vec<Finding> {
        let mut files = vec![user_file(site)];
        files.extend(site.managed.then(|| managed_file(site)));
        let fault = |file: &PathBuf| {
            let setting = switch(site, &draft.value(file).ok()?, site.managed && *file == user_file(site))?;
            let what = format!("{} sets {setting}, so Gemini CLI skips Sayso's hooks", file.display());
            Some(Finding::fault(what, "Remove that."))
        };
        // Below another root the files are an image's, and get their owner later.
        let exposed = (site.managed && site.root == Path::new("/")).then(|| exposed(&managed_file(site)));
        files.iter().filter_map(fault).chain(exposed.flatten()).collect()
    }

    fn examine(&self, site: &Site, project: &Path) -> Vec<Finding> {
        let disk = Draft::default();
        let read = |file: &Path| disk.value(file).unwrap_or_default();
        let mut findings = Vec::new();
        let file = project.join(".gemini/settings.json");
        if let Some(setting) = switch(site, &read(&file), site.managed).filter(|_| file != user_file(site)) {
            findings.push(Finding::project_switch(NAME, &file, &setting));
        }
        if let Some(setting) = switch(site, &read(&managed_file(site)), false).filter(|_| !site.managed) {
            let what =
                format!("{} sets {setting}, so Gemini CLI skips Sayso's hooks", managed_file(site).display());
            findings.push(Finding::fault(what, "Ask whoever manages this computer."));
        }
        let trust = read(&site.folder.join("trustedFolders.json"));
        if project.ancestors().find_map(|folder| trust[folder.to_str()?].as_str()) == Some("DO_NOT_TRUST") {
            findings.push(Finding::warning(
                "Gemini CLI does not trust this folder, so it runs no hooks here and uses its own prompts",
                "To gate it here, type /permissions in Gemini CLI and trust the folder.",
            ));
        }
        findings.extend(prompts(site, &read(&user_file(site))));
        findings
    }

    fn hook_sources(&self, site: &Site, project: &Path) -> Vec<PathBuf> {
        let extensions = entries(&site.folder.join("extensions"))
            .into_iter()
            .map(|folder| folder.join("hooks/hooks.json"));
        [user_file(site), managed_file(site), project.join(".gemini/settings.json")]
            .into_iter()
            .chain(extensions)
            .collect()
    }

    fn rules(&self, site: &Site) -> Vec<NativeRule> {
        rules::read(&user_file(site), &site.folder.join("policies"))
    }
}

fn user_file(site: &Site) -> PathBuf {
    site.folder.join("settings.json")
}

fn managed_file(site: &Site) -> PathBuf {
    site.system_file("etc/gemini-cli", "Library/Application Support/GeminiCli").join("settings.json")
}

/// Of two rules with one priority, the file that sorts first wins, and that has to be the user's.
fn policy_file(site: &Site) -> PathBuf {
    site.folder.join("policies/zz-sayso.toml")
}

/// Gemini shows this in place of the command. A project can switch off even a managed hook by its name, so that
/// name is one that it cannot know.
fn hook_name(site: &Site) -> String {
    if site.managed {
        format!("Sayso-{}", hex::encode(&Sha256::digest(&site.secret)[..4]))
    } else {
        "Sayso".into()
    }
}

/// The setting that switches Sayso's hooks off. `pinned` says that the system's file keeps hooks enabled.
fn switch(site: &Site, settings: &Value, pinned: bool) -> Option<String> {
    let (config, name) = (&settings["hooksConfig"], hook_name(site));
    if config["disabled"].as_array().is_some_and(|names| names.iter().any(|disabled| *disabled == name)) {
        return Some(format!("\"{name}\" in \"hooksConfig.disabled\""));
    }
    (config["enabled"] == false && !pinned).then(|| "\"hooksConfig.enabled\" to false".into())
}

/// Gemini skips a system file that anyone but root could change.
fn exposed(file: &Path) -> Option<Finding> {
    let is_exposed =
        |path: &&Path| path.metadata().is_ok_and(|found| found.uid() != 0 || found.mode() & 0o022 != 0);
    let path = file.ancestors().find(is_exposed)?.display();
    Some(Finding::fault(
        format!("{path} can be changed by others than root, so Gemini CLI skips the system's settings"),
        "Give it to root with `chown`, and run `chmod go-w` on it.",
    ))
}

fn prompts(site: &Site, settings: &Value) -> Vec<Finding> {
    if !site.skips_prompts {
        return vec![Finding::warning(
            "Gemini CLI also prompts at its terminal, so an approval from elsewhere does not unblock it",
            "Run `sayso install gemini --prompts skip`.",
        )];
    }
    let mut findings = Vec::new();
    let servers = settings["mcpServers"].as_object().into_iter().flatten();
    for (name, server) in servers.filter(|(_, server)| server["trust"] != true) {
        let mend = match server.as_object().is_some_and(is_wrapped) {
            true => "The relay guards it, so set \"trust\": true in its entry.",
            false => {
                "Run `sayso mcp wrap`, which guards it with or without hooks. Then set \"trust\": true in its entry."
            }
        };
        findings.push(Finding::warning(
            format!("Gemini CLI also prompts at its terminal for the tools of the MCP server {name:?}"),
            mend,
        ));
    }
    let named = settings["policyPaths"].as_array().filter(|paths| !paths.is_empty());
    if named.is_some_and(|paths| {
        !paths.iter().filter_map(Value::as_str).any(|path| path.contains(".gemini/policies"))
    }) {
        findings.push(Finding::warning(
            "\"policyPaths\" hides Sayso's policy file, so Gemini CLI also prompts at its terminal",
            format!("Add {} to it.", policy_file(site).display()),
        ));
    }
    for folder in
        entries(&site.folder.join("extensions")).iter().filter(|folder| folder.join("policies").is_dir())
    {
        findings.push(Finding::warning(
            format!(
                "a call that Sayso clears is not held back by the rules in {}/policies",
                folder.display()
            ),
            "Copy those files to ~/.gemini/policies, where they outrank Sayso's.",
        ));
    }
    findings
}

fn handlers(hook: &HookCommand, site: &Site) -> Result<Vec<(&'static str, Value)>, SettingsError> {
    let variable = site.pass().map(|pass| format!("{}={pass} ", pass::VARIABLE)).unwrap_or_default();
    let line = variable + &hook.line(NAME)?;
    let checked = hook_table::fail_closed(&line, &format!("echo {} >&2", hook_table::broken_hook(NAME)));
    // A closed terminal would kill the shell, and Gemini would then run the tool.
    let gate = format!("trap 'echo Sayso was interrupted >&2; exit 2' HUP INT TERM; {checked}");
    let handler = |command: String, timeout: Value| json!({"name": hook_name(site), "type": "command", "command": command, "timeout": timeout});
    // Gemini would show what a missing hook's shell says, and an exit code of 2 would swallow the prompt.
    let notice =
        handler(format!("{line} --event notice 2>/dev/null || true"), (NOTICE_SECONDS * 1000).into());
    let notices = NOTICES.map(|event| (event, notice.clone()));
    Ok([("BeforeTool", handler(gate, NEVER_MILLISECONDS.into()))].into_iter().chain(notices).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_folder_that_others_can_write_is_a_fault() {
        assert!(
            exposed(Path::new("/tmp/settings.json")).is_some_and(|fault| fault.what.starts_with("/tmp "))
        );
        assert_eq!(exposed(Path::new("/no-such-folder/settings.json")), None);
    }
}
