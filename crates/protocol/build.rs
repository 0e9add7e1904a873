//! Lists the Fluent files under `locales/` with the messages in each, so that a file is parsed only
//! when one of its messages is first said.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let locales = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../locales");
    println!("cargo::rerun-if-changed={}", locales.display());

    let mut parts = names(&locales.join("en"))?;
    parts.retain(|name| name.ends_with(".ftl"));
    let mut part_of = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        for id in fs::read_to_string(locales.join("en").join(part))?.lines().filter_map(message_id) {
            if let Some(other) = part_of.insert(id.to_owned(), index) {
                return Err(format!("locales/en/{part}: `{id}` is already in {}", parts[other]).into());
            }
        }
    }

    let mut languages = names(&locales)?;
    languages.retain(|name| locales.join(name).is_dir());
    let mut sources = String::new();
    for language in &languages {
        let files = parts.iter().map(|part| locales.join(language).join(part));
        let texts: Vec<_> = files
            .map(|file| if file.exists() { format!("include_str!({file:?})") } else { "\"\"".into() })
            .collect();
        write!(sources, "[{}],", texts.join(","))?;
    }
    let code = format!(
        "const LANGUAGES: [&str; {}] = {languages:?};
         const PARTS: usize = {};
         static SOURCES: [[&str; PARTS]; LANGUAGES.len()] = [{sources}];
         static PART_OF: &[(&str, usize)] = &{:?};",
        languages.len(),
        parts.len(),
        Vec::from_iter(part_of),
    );
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("locales.rs"), code)?)
}

fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| !name.starts_with('.')));
    }
    names.sort();
    Ok(names)
}

/// Only a message's first line starts with a letter.
fn message_id(line: &str) -> Option<&str> {
    let (id, _) = line.split_once('=')?;
    id.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| id.trim_end())
}
