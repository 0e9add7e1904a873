//! What Sayso puts into Claude Code's settings, and what there can switch it off.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Claude, NAME, SETTINGS_FOLDER, reply, rules};
use crate::install::hook_table::{self, BOM, NOTICE_SECONDS, quote, waiting};
use crate::install::own_file::{TIGHTENERS, tightener};
use crate::install::{
    Client, Draft, Finding, HookCommand, InstallError, Installer, NativeRule, Program, SettingsError, Site,
    moved_folder,
};
use crate::{Response, Stage};

const NOTICES: [&str; 8] = [
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "UserPromptSubmit",
    "Stop",
    "SubagentStop",
    "SessionStart",
    "SessionEnd",
];
const PROJECT_FILES: [&str; 2] = [".claude/settings.local.json", ".claude/settings.json"];
const COMMAND: &str = "command";

impl Installer for Claude {
    fn client(&self) -> Client {
        Client {
            program: "claude",
            folder_variable: SETTINGS_FOLDER,
            shell: Some("/bin/sh"),
            oldest: "2.1.295",
            upgrade: "claude update",
            gate_events: &["PreToolUse", "PermissionRequest"],
            rewrite_words: &["updatedInput"],
        }
    }

    fn folder(&self, home: &Path) -> PathBuf {
        moved_folder(SETTINGS_FOLDER).unwrap_or_else(|| home.join(".claude"))
    }

    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError> {
        draft.add_hooks(&self.hooks_file(site), || handlers(hook))?;
        for (word, description) in TIGHTENERS {
            let front_matter = format!(
                "description: \"{description}\"\nargument-hint: \"[off]\"\ndisable-model-invocation: true"
            );
            draft.add_file(
                &command_file(site, word),
                COMMAND,
                tightener(&format!("/{word}"), &front_matter),
            )?;
        }
        Ok(())
    }

    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError> {
        draft.remove_hooks(&user_file(site), NAME)?;
        if site.managed {
            draft.remove_hooks(&managed_file(site), NAME)?;
        }
        TIGHTENERS.iter().try_for_each(|(word, _)| draft.remove_file(&command_file(site, word), COMMAND))
    }

    fn hooks_file(&self, site: &Site) -> PathBuf {
        if site.managed { managed_file(site) } else { user_file(site) }
    }

    fn faults(&self, site: &Site, draft: &Draft, program: Option<&Program>) -> Vec<Finding> {
        let file = self.hooks_file(site);
        let text = draft.read(&file).ok().flatten().unwrap_or_default();
        let text = text.trim_start_matches(BOM);
        let (what, mend) = match serde_json::from_str::<Value>(text) {
            Ok(settings) if settings["disableAllHooks"] == true => {
                ("sets \"disableAllHooks\"".to_owned(), "Remove that.")
            }
            Ok(_) => return Vec::from_iter(program.and_then(|program| invalid_values(program, &file, site))),
            // Seen on 2.1.358, which then runs every tool ungated.
            Err(error) => (format!("has {}", hook_table::beyond_json(text, &error)), "Remove them all."),
        };
        vec![Finding::fault(format!("{} {what}, so Claude Code skips the hooks in it", file.display()), mend)]
    }

    fn examine(&self, site: &Site, project: &Path) -> Vec<Finding> {
        let disk = Draft::default();
        let mut findings = Vec::new();
        if site.managed {
            return findings;
        }
        let managed = managed_file(site);
        let settings = disk.value(&managed).unwrap_or_default();
        for key in
            ["disableAllHooks", "allowManagedHooksOnly"].into_iter().filter(|key| settings[key] == true)
        {
            findings.push(Finding::fault(
                format!("{} sets \"{key}\", so Claude Code skips a user's hooks", managed.display()),
                "Ask whoever manages this computer about `sayso install claude --managed`.",
            ));
        }
        // The first file that has the key decides.
        let switch = PROJECT_FILES
            .iter()
            .map(|file| project.join(file))
            .find_map(|file| Some((disk.value(&file).ok()?["disableAllHooks"].as_bool()?, file)));
        if let Some((true, file)) = switch.filter(|(_, file)| *file != user_file(site)) {
            findings.push(Finding::project_switch(NAME, &file, "\"disableAllHooks\""));
        }
        findings
    }

    fn hook_sources(&self, site: &Site, project: &Path) -> Vec<PathBuf> {
        let mut sources = vec![user_file(site), managed_file(site)];
        sources.extend(PROJECT_FILES.map(|file| project.join(file)));
        let read = |file: PathBuf| Draft::default().value(&file).unwrap_or_default();
        let (installed, settings) =
            (read(site.folder.join("plugins/installed_plugins.json")), read(user_file(site)));
        let plugins = installed["plugins"].as_object().into_iter().flatten();
        let enabled = plugins.filter(|(name, _)| settings["enabledPlugins"][name.as_str()] != false);
        let copies = enabled.filter_map(|(_, copies)| copies.as_array()).flatten();
        sources.extend(
            copies.filter_map(|copy| Some(Path::new(copy["installPath"].as_str()?).join("hooks/hooks.json"))),
        );
        sources
    }

    fn rules(&self, site: &Site) -> Vec<NativeRule> {
        rules::read(&user_file(site))
    }
}

fn user_file(site: &Site) -> PathBuf {
    site.folder.join("settings.json")
}

fn managed_file(site: &Site) -> PathBuf {
    site.system_file("etc/claude-code", "Library/Application Support/ClaudeCode")
        .join("managed-settings.json")
}

fn command_file(site: &Site, word: &str) -> PathBuf {
    site.folder.join(format!("commands/{word}.md"))
}

fn handlers(hook: &HookCommand) -> Result<Vec<(&'static str, Value)>, SettingsError> {
    let line = hook.line(NAME)?;

    // `|| true`, because an exit code of 2 would swallow the prompt or keep the turn going.
    let notice = json!({"type": "command", "command": format!("{line} --event notice || true"), "timeout": NOTICE_SECONDS});
    let denial = quote(&reply::respond(Stage::Gate, &Response::Deny(hook_table::broken_hook(NAME))).stdout)?;
    // It traps no signal: a shell that outlived Esc would keep the hook and its card waiting.
    let gate = hook_table::fail_closed(&line, &format!("printf %s {denial}; echo Sayso failed >&2"));
    let gates =
        [("PreToolUse", waiting(gate)), ("PermissionRequest", waiting(format!("{line} --event permission")))];
    Ok(gates.into_iter().chain(NOTICES.map(|event| (event, notice.clone()))).collect())
}

/// One value that Claude does not accept makes it drop the whole file, and only Claude knows which those are.
fn invalid_values(program: &Program, file: &Path, site: &Site) -> Option<Finding> {
    let report = program.talk(
        |claude| {
            if moved_folder(SETTINGS_FOLDER).is_some_and(|folder| folder != site.folder) {
                claude.env(SETTINGS_FOLDER, &site.folder);
            }
            claude
                .arg("doctor")
                .current_dir(&site.folder)
                .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        },
        "",
        |_| false,
    )?;
    let section =
        report.iter().skip_while(|line| *line != "Invalid settings").take_while(|line| !line.is_empty());
    let start = format!("- {}", file.display());
    let values: Vec<&str> = section
        .filter_map(|line| Some(line.strip_prefix(&start)?.trim_start_matches([' ', '›', ':'])))
        // A rule or a hook that is wrong is dropped alone.
        .filter(|value| {
            !["was skipped", "was ignored", "was removed", "entry ignored"]
                .iter()
                .any(|alone| value.contains(alone))
        })
        .collect();
    (!values.is_empty()).then(|| {
        Finding::fault(
            format!(
                "Claude Code rejects {}, and so skips the hooks in it: {}",
                file.display(),
                values.join("; ")
            ),
            "Mend those values. `claude doctor` says more.",
        )
    })
}
