//! Sayso's lines in Codex's TOML files: pinned features, and the hooks of a managed install.

use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::NAME;
use crate::install::{SettingsError, hook_table, toml_file};

const FEATURES: &str = "features";
/// The comment after a pinned value. What it replaced follows, so that it can be put back.
const PINNED: &str = " # set by Sayso";
const REPLACED: &str = " in place of ";

pub fn pin(document: &mut DocumentMut, feature: &str, on: bool) -> Result<(), SettingsError> {
    if toml_file::table(document, &[FEATURES])?.get(feature).and_then(Item::as_bool) == Some(on) {
        return Ok(());
    }
    // A comment cannot stand inside braces.
    toml_file::open_up(document, FEATURES);
    let features = toml_file::table(document, &[FEATURES])?;
    let mut pinned = toml_edit::Value::from(on);
    match features.get_mut(feature).and_then(Item::as_value_mut) {
        Some(old) => {
            let comment = old.decor().suffix().and_then(|text| text.as_str()).unwrap_or_default();
            pinned.decor_mut().set_suffix(format!("{PINNED}{REPLACED}{}{comment}", !on));
            *old = pinned;
        }
        None => {
            pinned.decor_mut().set_suffix(PINNED);
            features.insert(feature, Item::Value(pinned));
        }
    }
    Ok(())
}

pub fn unpin(document: &mut DocumentMut, feature: &str) -> Result<(), SettingsError> {
    let features = document.get_mut(FEATURES).and_then(Item::as_table_like_mut);
    let Some(value) = features.and_then(|features| features.get_mut(feature)?.as_value_mut()) else {
        return Ok(());
    };
    let comment = value.decor().suffix().and_then(|text| text.as_str()).unwrap_or_default().to_owned();
    let Some(rest) = comment.strip_prefix(PINNED) else { return Ok(()) };
    let replaced = [true, false]
        .into_iter()
        .find_map(|old| Some((old, rest.strip_prefix(&format!("{REPLACED}{old}"))?)));
    if let Some((old, comment)) = replaced {
        *value = toml_edit::Value::from(old).decorated(" ", comment);
    } else {
        toml_file::remove(document, &[FEATURES], feature)?;
        toml_file::prune(document.as_table_mut(), FEATURES);
    }
    Ok(())
}

pub fn add_hooks(document: &mut DocumentMut, handlers: &[(&str, Value)]) -> Result<(), SettingsError> {
    let events = toml_file::table(document, &["hooks"])?;
    for (event, fields) in handlers {
        let field = |value: &Value| match value.as_i64() {
            Some(number) => toml_edit::value(number),
            None => toml_edit::value(value.as_str().unwrap_or_default()),
        };
        let handler: Table =
            fields.as_object().into_iter().flatten().map(|(key, value)| (key, field(value))).collect();
        let group = Table::from_iter([("hooks", Item::ArrayOfTables(ArrayOfTables::from_iter([handler])))]);
        let groups = events.entry(event).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        let shape = || SettingsError::Shape(format!("`hooks.{event}`"), "written as [[tables]]");
        groups.as_array_of_tables_mut().ok_or_else(shape)?.push(group);
    }
    Ok(())
}

pub fn remove_hooks(document: &mut DocumentMut) -> Result<(), SettingsError> {
    let is_ours = |handler: &Table| {
        handler
            .get("command")
            .and_then(Item::as_str)
            .is_some_and(|command| hook_table::is_our_command(command, NAME))
    };
    let mut comments = String::new();
    let events = document.get_mut("hooks").and_then(Item::as_table_mut).into_iter().flat_map(Table::iter_mut);
    for groups in events.filter_map(|(_, groups)| groups.as_array_of_tables_mut()) {
        for group in groups.iter_mut() {
            if let Some(handlers) = group.get_mut("hooks").and_then(Item::as_array_of_tables_mut) {
                handlers.retain(|handler| !is_ours(handler));
            }
        }
        groups.retain(|group| {
            let emptied =
                group.get("hooks").and_then(Item::as_array_of_tables).is_some_and(ArrayOfTables::is_empty);
            comments.extend(
                group
                    .decor()
                    .prefix()
                    .and_then(|text| text.as_str())
                    .filter(|text| emptied && text.contains('#')),
            );
            !emptied
        });
    }
    toml_file::keep_comments(document, &comments);
    Ok(())
}
