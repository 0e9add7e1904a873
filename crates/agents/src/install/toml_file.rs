//! Edits a TOML file in place, keeping its comments, its line ends and its byte order mark.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::SettingsError;
use super::hook_table::BOM;

pub fn value(text: &str) -> Result<Value, SettingsError> {
    toml::from_str(text).map_err(|error| syntax(text, error.span(), error.message()))
}

/// `text` with a key at its top set to `value`.
pub fn with_text(text: &str, key: &str, value: &str) -> Result<String, SettingsError> {
    edit(text, |document| {
        let mut new = toml_edit::Value::from(value);
        if let Some(old) = document.get(key).and_then(Item::as_value) {
            *new.decor_mut() = old.decor().clone();
        }
        document[key] = Item::Value(new);
        Ok(())
    })
}

pub fn edit(
    text: &str,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), SettingsError>,
) -> Result<String, SettingsError> {
    let bare = text.strip_prefix(BOM).unwrap_or(text);
    let mut document: DocumentMut =
        bare.parse().map_err(|error: toml_edit::TomlError| syntax(bare, error.span(), error.message()))?;
    let unchanged = document.to_string();
    change(&mut document)?;
    let mut edited = document.to_string();
    if edited == unchanged {
        return Ok(text.into());
    }
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(format!("{}{edited}", &text[..text.len() - bare.len()]))
}

/// The table at `path`. Those that are made on the way get a header only if they come to hold values.
pub(crate) fn table<'a>(
    document: &'a mut DocumentMut,
    path: &[&str],
) -> Result<&'a mut dyn TableLike, SettingsError> {
    let (mut table, mut inline): (&mut dyn TableLike, _) = (document.as_table_mut(), false);
    for key in path {
        let mut new = Table::new();
        new.set_implicit(true);
        let new = if inline { toml_edit::value(new.into_inline_table()) } else { Item::Table(new) };
        let item = table.entry(key).or_insert(new);
        inline = item.is_inline_table();
        table =
            item.as_table_like_mut().ok_or_else(|| SettingsError::Shape(format!("`{key}`"), "a table"))?;
    }
    Ok(table)
}

/// Gives the table at `key` a header, if it is written in braces. Its comments go with it.
pub(crate) fn open_up(document: &mut DocumentMut, key: &str) {
    let Some((name, Item::Value(toml_edit::Value::InlineTable(inline)))) = document.get_key_value(key) else {
        return;
    };
    let mut table = inline.clone().into_table();
    table.decor_mut().set_prefix(name.leaf_decor().prefix().cloned().unwrap_or_default());
    table.decor_mut().set_suffix(inline.decor().suffix().cloned().unwrap_or_default());
    document.remove(key);
    document.insert(key, Item::Table(table));
}

/// Removes the table at `key` if it is empty and no comment would go with it.
pub(crate) fn prune(parent: &mut dyn TableLike, key: &str) {
    let is_bare = |table: &Table| table.is_empty() && !has_comment(table.decor());
    if parent.get(key).and_then(Item::as_table).is_some_and(is_bare) {
        parent.remove(key);
    }
}

/// Removes `key`. The comments above it, which are the user's, move to the end of the file.
pub(crate) fn remove(document: &mut DocumentMut, path: &[&str], key: &str) -> Result<(), SettingsError> {
    let parent = table(document, path)?;
    let above = match parent.get(key) {
        Some(Item::Table(table)) => table.decor().prefix(),
        _ => parent.key(key).and_then(|key| key.leaf_decor().prefix()),
    };
    let above = above.and_then(|text| text.as_str()).filter(|text| text.contains('#')).map(str::to_owned);
    parent.remove(key);
    keep_comments(document, &above.unwrap_or_default());
    Ok(())
}

pub(crate) fn keep_comments(document: &mut DocumentMut, comments: &str) {
    if comments.contains('#') {
        document.set_trailing(format!("{comments}{}", document.trailing().as_str().unwrap_or_default()));
    }
}

fn has_comment(decor: &toml_edit::Decor) -> bool {
    [decor.prefix(), decor.suffix()]
        .into_iter()
        .flatten()
        .any(|text| text.as_str().is_some_and(|text| text.contains('#')))
}

/// The parser's own report quotes the line, which may hold a secret.
fn syntax(text: &str, span: Option<std::ops::Range<usize>>, message: &str) -> SettingsError {
    let before = span.and_then(|span| text.get(..span.start)).unwrap_or_default();
    let message = format!("{} on line {}", message.trim(), before.matches('\n').count() + 1);
    SettingsError::Toml(sayso_engine::handwritten::syntax_error(&message, text, before.len()))
}
