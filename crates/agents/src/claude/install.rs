//! The hooks that Sayso registers with Claude Code.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Claude, NAME, SETTINGS_FOLDER, reply};
use crate::install::hook_table::{self, BOM, quote};
use crate::install::{Draft, HookCommand, InstallError, Installer, SettingsError, Site};
use crate::{Response, Stage};

/// Longer than any deadline, so that the gate always answers before Claude gives up.
const WAIT_SECONDS: u32 = 24 * 60 * 60;
const NOTICE_SECONDS: u32 = 10;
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
const HOOK_BROKEN: &str = "[Sayso] Denied: sayso-hook is missing or crashed. Ask the user to reinstall Sayso and run \
    `sayso install claude`, or to remove the sayso-hook entries from the settings.json of Claude Code.";

impl Installer for Claude {
    fn hooks_file(&self, site: &Site) -> PathBuf {
        site.folder(SETTINGS_FOLDER, ".claude").join("settings.json")
    }

    fn install(&self, site: &Site, hook: &HookCommand, draft: &mut Draft) -> Result<(), InstallError> {
        draft.edit(&self.hooks_file(site), |text| {
            hook_table::add(text.unwrap_or("{}\n"), NAME, &handlers(hook)?).map(Some)
        })
    }

    fn uninstall(&self, site: &Site, draft: &mut Draft) -> Result<(), InstallError> {
        draft.edit(&self.hooks_file(site), |text| text.map(|text| hook_table::remove(text, NAME)).transpose())
    }

    fn skips_hooks(&self, settings: &str) -> Option<String> {
        skips_hooks(settings)
    }
}

fn handlers(hook: &HookCommand) -> Result<Vec<(&'static str, Value)>, SettingsError> {
    let line = hook.line(NAME)?;
    let waiting = |command: String| {
        json!({"type": "command", "command": command, "timeout": WAIT_SECONDS, "onFailure": "block",
               "statusMessage": "Waiting for Sayso"})
    };
    // `|| true`, because an exit code of 2 would swallow the prompt or keep the turn going.
    let notice = json!({"type": "command", "command": format!("{line} --event notice || true"), "timeout": NOTICE_SECONDS});
    let gates = [
        ("PreToolUse", waiting(fail_closed(&line)?)),
        ("PermissionRequest", waiting(format!("{line} --event permission"))),
    ];
    Ok(gates.into_iter().chain(NOTICES.map(|event| (event, notice.clone()))).collect())
}

/// Claude runs the tool when a hook prints anything but a whole answer, so the shell checks for one.
/// It traps no signal: a shell that outlived Esc would keep the hook and its card waiting.
fn fail_closed(line: &str) -> Result<String, SettingsError> {
    let denial = quote(&reply::respond(Stage::Gate, &Response::Deny(HOOK_BROKEN.into())).stdout)?;
    Ok(format!(
        "o=$({line}); s=$?; \
         case $s$o in '0{{'*'}}'|'2{{'*'}}') printf %s \"$o\"; exit $s;; esac; \
         printf %s {denial}; echo Sayso failed >&2; exit 2"
    ))
}

fn skips_hooks(settings: &str) -> Option<String> {
    match serde_json::from_str::<Value>(settings.trim_start_matches(BOM)) {
        Ok(settings) => {
            (settings["disableAllHooks"] == true).then(|| "it sets \"disableAllHooks\"; remove that".into())
        }
        // Seen on 2.1.358, which then runs every tool ungated and says nothing.
        Err(_) => Some("it has a comment or a trailing comma; remove them all".into()),
    }
}
