//! Makes a JSON or TOML text say something new, and changes as little of it as that takes.

use anyhow::{Context, ensure};
use jsonc_parser::cst::{CstNode, CstObject, CstObjectProp};
use sayso_agents::install::hook_table::{self, input_value};
use sayso_agents::install::{SettingsError, toml_file};
use serde_json::{Map, Value};
use toml_edit::{Item, Key, TableLike};

use super::clients::Client;
use super::remote::HEADER_VARIABLE;

type Object = Map<String, Value>;

/// A remote entry's keys, and those that stand in their place while it is wrapped.
const HEIRS: [[&str; 2]; 6] = [
    ["url", "command"],
    ["httpUrl", "command"],
    ["headers", "env"],
    ["http_headers", "env"],
    ["bearer_token_env_var", "args"],
    ["env_http_headers", "env_vars"],
];

pub fn read(client: Client, text: &str) -> Result<Value, SettingsError> {
    match client {
        Client::Codex => toml_file::value(text),
        _ => hook_table::value(text),
    }
}

/// `text`, which says `old`, made to say `new`.
pub fn apply(client: Client, text: &str, old: &Value, new: &Value) -> anyhow::Result<String> {
    let (Some(old_keys), Some(new_keys), true) = (old.as_object(), new.as_object(), old != new) else {
        return Ok(text.to_owned());
    };
    let patched = match client {
        Client::Codex => toml_file::edit(text, |document| {
            patch_table(document.as_table_mut(), old_keys, new_keys);
            Ok(())
        }),
        _ => hook_table::edit(text, |root| {
            root.object_value().map_or(Ok(()), |object| patch_object(&object, old_keys, new_keys))
        }),
    }?;
    let said = read(client, &patched).context("its layout does not allow this change")?;
    ensure!(said == *new, "its layout does not allow this change");
    Ok(patched)
}

/// The old and the new name of each key that changes. A key that goes gives its place, and so its comments,
/// to one that comes.
fn changes<'a>(old: &'a Object, new: &'a Object) -> Vec<(Option<&'a str>, Option<&'a str>)> {
    let mut coming: Vec<&str> =
        new.keys().filter(|key| !old.contains_key(*key)).map(String::as_str).collect();
    let mut changes = Vec::new();
    for (key, value) in old {
        let key = key.as_str();
        let is_heir = |other: &&str| {
            let is_variable = [key, other].iter().any(|name| name.starts_with(HEADER_VARIABLE));
            is_variable || HEIRS.contains(&[key, other]) || HEIRS.contains(&[other, key])
        };
        match new.get(key) {
            Some(kept) => changes.extend((kept != value).then_some((Some(key), Some(key)))),
            None => {
                changes.push((Some(key), coming.iter().position(is_heir).map(|place| coming.remove(place))))
            }
        }
    }
    changes.extend(coming.into_iter().map(|key| (None, Some(key))));
    changes
}

/// How many items at the start of each list are not in the other's tail.
fn heads(old: &[Value], new: &[Value]) -> (usize, usize) {
    let shared = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    (old.len() - shared, new.len() - shared)
}

fn patch_object(object: &CstObject, old: &Object, new: &Object) -> Result<(), SettingsError> {
    let find = |key: &str| hook_table::only_once(object, key).map(|()| object.get(key));
    for (from, to) in changes(old, new) {
        match (from.map(find).transpose()?.flatten().zip(from), to) {
            (Some((property, from)), Some(to)) => {
                if let Some(name) =
                    property.name().and_then(|name| name.as_string_lit()).filter(|_| from != to)
                {
                    name.set_raw_value(Value::from(to).to_string());
                }
                patch_property(&property, &old[from], &new[to])?;
            }
            (Some((property, _)), None) => property.remove(),
            (None, Some(to)) => {
                let after_command = object.get("command").filter(|_| to == "args");
                let place =
                    after_command.map_or(object.properties().len(), |command| command.property_index() + 1);
                object.insert(place, to, input_value(&new[to]));
            }
            (None, None) => {}
        }
    }
    Ok(())
}

fn patch_property(property: &CstObjectProp, old: &Value, new: &Value) -> Result<(), SettingsError> {
    match (old, new, property.object_value(), property.array_value()) {
        (Value::Object(old), Value::Object(new), Some(object), _) => patch_object(&object, old, new)?,
        (Value::Array(old), Value::Array(new), _, Some(list)) => {
            let (going, coming) = heads(old, new);
            list.elements().into_iter().take(going).for_each(CstNode::remove);
            for (place, item) in new[..coming].iter().enumerate() {
                list.insert(place, input_value(item));
            }
        }
        _ => property.set_value(input_value(new)),
    }
    Ok(())
}

fn patch_table(table: &mut dyn TableLike, old: &Object, new: &Object) {
    for (from, to) in changes(old, new) {
        let Some(to) = to else {
            from.and_then(|from| table.remove(from));
            continue;
        };
        if let Some(from) = from.filter(|from| *from != to) {
            rename(table, from, to);
        }
        match (from, table.get_mut(to)) {
            (Some(from), Some(item)) => patch_item(item, &old[from], &new[to]),
            _ => drop(table.insert(to, Item::Value(toml_value(&new[to])))),
        }
    }
}

/// Keeps the key's place and its comments.
fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    for key in keys {
        let Some(item) = table.remove(key.get()) else { continue };
        let key =
            if key.get() == from { Key::new(to).with_leaf_decor(key.leaf_decor().clone()) } else { key };
        table.entry_format(&key).or_insert(item);
    }
}

fn patch_item(item: &mut Item, old: &Value, new: &Value) {
    if let (Value::Object(old), Value::Object(new), Some(table)) = (old, new, item.as_table_like_mut()) {
        patch_table(table, old, new);
        // The space before a closing brace belongs to the value that was last. One line holds no comment.
        if let Some(inline) = item.as_inline_table_mut()
            && !inline.to_string().trim().contains('\n')
        {
            inline.fmt();
        }
    } else if let (Value::Array(old), Value::Array(new), Some(list)) = (old, new, item.as_array_mut()) {
        let (going, coming) = heads(old, new);
        for _ in 0..going {
            list.remove(0);
        }
        // On one line, the first item alone has no space before it.
        if let Some(first) = list.get_mut(0).filter(|first| is_on_same_line(first)) {
            first.decor_mut().set_prefix(if coming == 0 { "" } else { " " });
        }
        for (place, item) in new[..coming].iter().enumerate() {
            list.insert_formatted(place, toml_value(item).decorated(if place == 0 { "" } else { " " }, ""));
        }
    } else {
        let mut value = toml_value(new);
        if let Some(replaced) = item.as_value() {
            *value.decor_mut() = replaced.decor().clone();
        }
        *item = Item::Value(value);
    }
}

fn is_on_same_line(value: &toml_edit::Value) -> bool {
    value.decor().prefix().and_then(|prefix| prefix.as_str()).is_none_or(|prefix| !prefix.contains('\n'))
}

fn toml_value(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Into::into)
        }
        Value::Array(items) => items.iter().map(toml_value).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.as_str(), toml_value(field))).collect()
        }
        Value::String(_) | Value::Null => value.as_str().unwrap_or_default().into(),
    }
}
