//! Reads one catalogue file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::de::DeValue;

use super::Entry;
use super::flags::Flags;
use crate::handwritten;
use crate::policy::Problem;

/// The keys whose values are words of ours.
const FIXED_WORDS: [&str; 8] =
    ["does", "adds", "otherwise", "operands", "after_dashes", "stdin", "prints", "reader"];

pub fn parse(file_name: &str, text: &str) -> Result<Vec<Entry>, String> {
    entries(text).map_err(|problem| problem.report(file_name, text))
}

fn entries(text: &str) -> Result<Vec<Entry>, Problem> {
    let mut tables = handwritten::parse(text)?.into_inner();
    let sets = match tables.remove("sets") {
        Some(sets) => BTreeMap::<String, Flags>::deserialize(sets.into_deserializer())?,
        None => BTreeMap::new(),
    };
    let mut entries = Vec::new();
    for (name, mut table) in tables {
        if let DeValue::Table(table) = table.get_mut() {
            handwritten::fold(table, &FIXED_WORDS)?;
        }
        let mut entry = Entry::deserialize(table.into_deserializer())?;
        let words = name.get_ref().split_whitespace();
        entry.name = words.map(|word| word.split('|').map(str::to_owned).collect()).collect();
        complete(&mut entry, &sets).map_err(|message| Problem::at(name.span().start, message))?;
        entries.push(entry);
    }
    Ok(entries)
}

fn complete(entry: &mut Entry, sets: &BTreeMap<String, Flags>) -> Result<(), String> {
    entry.flags.include(sets)?;
    entry.global.include(sets)?;
    if entry.name.is_empty() {
        return Err("an entry needs a program's name".to_owned());
    }
    if entry.when.iter().any(|when| when.value.is_some() && when.flag.is_none()) {
        return Err("`value` needs `flag` beside it".to_owned());
    }
    Ok(())
}
