//! Seeds, taken from the repository's own cases, payloads and tables.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::{Match, Regex};
use serde_json::Value;

pub type Seeds = Vec<Vec<u8>>;

/// The text of each file at or below `path` whose name ends in `ending`.
fn texts(path: &str, ending: &str) -> Vec<String> {
    let mut paths: Vec<PathBuf> = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)];
    let mut texts = Vec::new();
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(files) => paths.extend(files.map(|file| file.unwrap().path())),
            Err(_) if path.to_string_lossy().ends_with(ending) => {
                texts.push(fs::read_to_string(path).unwrap())
            }
            Err(_) => {}
        }
    }
    assert!(!texts.is_empty(), "{path} has no {ending} file");
    texts.sort();
    texts
}

/// Every line of the JSON Lines files below `folder`.
pub fn lines(folder: &str) -> Seeds {
    texts(folder, ".jsonl").iter().flat_map(|text| text.lines()).map(Vec::from).collect()
}

/// The shell commands of the labelled cases.
pub fn commands() -> Seeds {
    let command = |line: Vec<u8>| {
        serde_json::from_slice::<Value>(&line).ok()?["input"]["command"].as_str().map(Vec::from)
    };
    lines("crates/gate/tests").into_iter().filter_map(command).collect()
}

/// The string literals of the files with tests below `folder`, unless they are one word.
pub fn literals(folder: &str) -> Seeds {
    let with_tests = texts(folder, ".rs").into_iter().filter(|source| source.contains("#[test]"));
    strings(with_tests).into_iter().filter(|text| text.contains([' ', '(', '='])).map(Vec::from).collect()
}

/// The words in all the string literals below `folder`.
pub fn words(folder: &str) -> Seeds {
    let strings = strings(texts(folder, ".rs"));
    BTreeSet::from_iter(strings.iter().flat_map(|text| text.split(' '))).into_iter().map(Vec::from).collect()
}

fn strings(sources: impl IntoIterator<Item = String>) -> Vec<String> {
    let literal = Regex::new(r##"(?s)'\\?"'|r#"(.*?)"#|\br"([^"]*)"|("(?:[^"\\]|\\.)*")"##).unwrap();
    let mut strings = Vec::new();
    for source in sources {
        for groups in literal.captures_iter(&source) {
            let raw = groups.get(1).or(groups.get(2)).map(|raw| raw.as_str().to_owned());
            // Most of Rust's escapes are JSON's.
            let as_json = |text: Match| text.as_str().replace("\\\n", "").replace('\n', "\\n");
            strings.extend(raw.or_else(|| serde_json::from_str(&groups.get(3).map(as_json)?).ok()));
        }
    }
    strings
}

/// The samples in `seeds/NAME.txt`, which lines of four dashes set apart.
pub fn samples(name: &str) -> Seeds {
    texts(&format!("crates/fuzz/seeds/{name}.txt"), ".txt")[0].split("\n----\n").map(Vec::from).collect()
}
