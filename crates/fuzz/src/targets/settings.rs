//! An agent's settings: installing into them, and importing their rules.
//! An input is the agent and the file's name on a line, and then the file.

use std::fs;

use sayso_agents::install::{Draft, HookCommand, Installer, Site};
use sayso_engine::policy::{Policy, edit};
use serde_json::Value;
use tempfile::TempDir;

use super::headed;
use crate::seeds::{self, Seeds};

const FILES: [&str; 5] = ["settings.json", "hooks.json", "config.toml", "rules/a.rules", "policies/a.toml"];

pub fn seeds() -> Seeds {
    seeds::samples("settings")
}

pub fn check(input: &[u8]) {
    let Some((head, text)) = headed(input) else { return };
    let Some((agent, name)) = head.split_once(' ').filter(|(_, name)| FILES.contains(name)) else { return };
    let Some(installer) = sayso_agents::find(agent).and_then(|agent| agent.installer()) else { return };
    let folder = TempDir::new().unwrap();
    let file = folder.path().join(name);
    fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(&file, text)).unwrap();
    let (folder, root) = (folder.path().to_owned(), folder.path().to_owned());
    let site = Site { folder, root, managed: false, skips_prompts: false, secret: "secret".into() };

    let rules = Vec::from_iter(installer.rules(&site).into_iter().filter_map(|native| native.rule.ok()));
    if let Ok(policy) = edit::add_rules("", &rules) {
        Policy::check(&policy).ok();
    }
    let Some(mut draft) = installed(installer, &site) else { return };
    let hooks = draft.handlers(&installer.hooks_file(&site)).unwrap();
    assert!(hooks.iter().any(|hook| hook.is_ours(agent)));
    installer.faults(&site, &draft, None);
    installer.uninstall(&site, &mut draft).unwrap();
    assert!(!draft.handlers(&installer.hooks_file(&site)).unwrap().iter().any(|hook| hook.is_ours(agent)));
    if let (Ok(before), false) = (Draft::default().value(&file), text.contains("sayso")) {
        assert_eq!(said(before), said(draft.value(&file).unwrap()));
    }
}

fn installed(installer: &dyn Installer, site: &Site) -> Option<Draft> {
    let hook = HookCommand { binary: "/bin/sayso-hook".into(), socket: "/run/gate.sock".into() };
    let mut draft = Draft::default();
    installer.uninstall(site, &mut draft).and_then(|()| installer.install(site, &hook, &mut draft)).ok()?;
    Some(draft)
}

/// Without the tables and lists that hold nothing.
fn said(value: Value) -> Option<Value> {
    match value {
        Value::Object(fields) => {
            let fields =
                Vec::from_iter(fields.into_iter().filter_map(|(key, field)| Some((key, said(field)?))));
            (!fields.is_empty()).then(|| fields.into_iter().collect())
        }
        Value::Array(items) if items.is_empty() => None,
        Value::Null => None,
        other => Some(other),
    }
}
