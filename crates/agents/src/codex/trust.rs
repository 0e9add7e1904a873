//! Codex runs a user's hook only while `config.toml` holds its hash, under a key made of its position.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use toml_edit::DocumentMut;

use super::{NAME, SETTINGS_FOLDER};
use crate::install::{Finding, Handler, Program, SettingsError, Site, hook_table, toml_file};

const STATE: [&str; 2] = ["hooks", "state"];
const USUAL_TIMEOUT: u32 = 600;

pub fn record(document: &mut DocumentMut, file: &Path, ours: &[Handler]) -> Result<(), SettingsError> {
    for handler in ours {
        for key in keys(file, handler) {
            let entry = toml_file::table(document, &[STATE[0], STATE[1], &key])?;
            entry.remove("enabled");
            entry.insert("trusted_hash", toml_edit::value(hash(handler)));
        }
    }
    Ok(())
}

/// Drops the trust in Sayso's hooks, and moves that of the others to where they are `after`.
pub fn forget(
    document: &mut DocumentMut,
    file: &Path,
    before: &[Handler],
    after: &[Handler],
) -> Result<(), SettingsError> {
    if document.get(STATE[0]).and_then(|hooks| hooks.get(STATE[1])).is_none() {
        return Ok(());
    }
    let (ours, others): (Vec<_>, Vec<_>) = before.iter().partition(|handler| handler.is_ours(NAME));
    // By hash, since another tool may have put its hook where ours was trusted, or the reverse.
    let hashes: Vec<String> = ours.iter().map(|handler| hash(handler)).collect();
    let mut stale: Vec<String> = ours.iter().flat_map(|handler| keys(file, handler)).collect();
    for (key, entry) in toml_file::table(document, &STATE)?.iter() {
        let trusted = entry.get("trusted_hash").and_then(|hash| hash.as_str());
        if hashes.iter().any(|hash| Some(hash.as_str()) == trusted)
            && spellings(file).iter().any(|file| key.starts_with(&*file.to_string_lossy()))
        {
            stale.push(key.into());
        }
    }
    stale.iter().try_for_each(|key| toml_file::remove(document, &STATE, key))?;
    let state = toml_file::table(document, &STATE)?;
    for (old, new) in others.iter().zip(after).filter(|(old, new)| old.position != new.position) {
        for (old, new) in keys(file, old).iter().zip(keys(file, new)) {
            if let Some(entry) = state.remove(old) {
                state.insert(&new, entry);
            }
        }
    }
    Ok(())
}

/// Codex's own word counts if it can be had, since the hash's form is its own affair.
pub fn fault(
    site: &Site,
    config: &Value,
    file: &Path,
    ours: &[Handler],
    program: Option<&Program>,
) -> Option<Finding> {
    let listed = program.and_then(|program| list(program, site));
    let is_trusted = |handler: &&Handler| match &listed {
        Some(listed) => listed.iter().any(|hook| {
            keys(file, handler).iter().any(|key| hook["key"] == *key)
                && hook["trustStatus"] == "trusted"
                && hook["enabled"] == true
        }),
        None => keys(file, handler).iter().all(|key| {
            let entry = &config[STATE[0]][STATE[1]][key];
            entry["trusted_hash"] == hash(handler) && entry["enabled"] != false
        }),
    };
    let lost: Vec<&str> =
        ours.iter().filter(|handler| !is_trusted(handler)).map(|handler| &*handler.event).collect();
    (!lost.is_empty()).then(|| {
        Finding::fault(
            format!("Codex does not trust Sayso's hooks, and skips them: {}", lost.join(", ")),
            "Run `sayso install codex`. If that does not help, type /hooks in Codex and trust them there.",
        )
    })
}

/// Sayso's hooks, as Codex sees them.
fn list(program: &Program, site: &Site) -> Option<Vec<Value>> {
    let messages = [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "sayso", "version": env!("CARGO_PKG_VERSION")}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [site.folder]}}),
    ];
    let parsed = |line: &str| serde_json::from_str::<Value>(line).unwrap_or_default();
    let lines = program.talk(
        |codex| codex.arg("app-server").env(SETTINGS_FOLDER, &site.folder).current_dir(&site.folder),
        &messages.map(|message| format!("{message}\n")).concat(),
        |line| parsed(line)["id"] == 2,
    )?;
    let is_ours =
        |hook: &&Value| hook_table::is_our_command(hook["command"].as_str().unwrap_or_default(), NAME);
    Some(
        parsed(lines.last()?)["result"]["data"][0]["hooks"]
            .as_array()?
            .iter()
            .filter(is_ours)
            .cloned()
            .collect(),
    )
}

/// Codex resolves the links in its folder's path when a variable names it, and otherwise does not.
fn spellings(file: &Path) -> Vec<PathBuf> {
    let resolved = file
        .ancestors()
        .skip(1)
        .find_map(|folder| Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?)));
    [file.to_owned()].into_iter().chain(resolved.filter(|resolved| resolved != file)).collect()
}

fn keys(file: &Path, handler: &Handler) -> Vec<String> {
    let (event, (group, place)) = (snake_case(&handler.event), handler.position);
    spellings(file).iter().map(|file| format!("{}:{event}:{group}:{place}", file.display())).collect()
}

fn hash(handler: &Handler) -> String {
    let mut fields = json!({"async": false, "timeout": USUAL_TIMEOUT});
    for (key, value) in handler.fields.as_object().into_iter().flatten() {
        fields[key] = value.clone();
    }
    let mut identity = json!({"event_name": snake_case(&handler.event), "hooks": [fields]});
    if let Some(matcher) = &handler.matcher {
        identity["matcher"] = matcher.as_str().into();
    }
    identity.sort_all_objects();
    format!("sha256:{}", hex::encode(Sha256::digest(identity.to_string())))
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_one_that_codex_gave() {
        let fields = json!({"type": "command", "command": "/usr/bin/python3 /opt/rig/agentrig.py --hook",
                            "timeout": 700, "onFailure": "block"});
        let handler = Handler { event: "PreToolUse".into(), position: (0, 0), matcher: None, fields };
        assert_eq!(hash(&handler), "sha256:307a2e27fd76f3c86204ed65bac01e5d39aede86ca65ce2d7365970238c362d3");
    }
}
