//! Holds each crate, the engine and the hook to what docs/architecture.md lets them use.

use std::collections::BTreeSet;
use std::fs;

use toml::{Table, Value};

use crate::access::everything;
use crate::project::root;

/// None of these does I/O as the engine calls it. Look before adding one.
const PURE_LIBRARIES: &str = "globset proptest regex schemars serde serde_json shlex sqlparser strsim \
    thiserror toml toml_parser tree-sitter tree-sitter-bash tree-sitter-javascript tree-sitter-python url utoipa";
const IMPURE_MODULES: &str = "env fs io net process time";
const IMPURE_CALLS: &str = ".canonicalize() .exists() .try_exists() .is_dir() .is_file() .is_symlink() \
    .metadata() .symlink_metadata() .read_dir() .read_link() path::absolute thread::sleep println! .await";
/// The modules of `sayso-protocol` that the hook may use.
const HOOK_MODULES: &str = "clock paths restart socket text";

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The text of each Rust file in `folder`, by its path.
fn sources(folder: &str) -> Vec<(String, String)> {
    let mut files = everything(&root().join(folder));
    files.retain(|file| file.extension().is_some_and(|ending| ending == "rs"));
    assert!(!files.is_empty(), "{folder}");
    files.iter().map(|file| (file.display().to_string(), fs::read_to_string(file).unwrap())).collect()
}

/// Every package that a manifest names: for tests, builds and single platforms too, and under any alias.
fn dependencies(manifest: &str) -> BTreeSet<String> {
    let manifest: Table = manifest.parse().unwrap();
    let platforms = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let sections = platforms.filter_map(Value::as_table).chain([&manifest]).flatten();
    let lists =
        sections.filter(|(key, _)| key.ends_with("dependencies")).filter_map(|(_, list)| list.as_table());
    let package = |(key, entry): (&String, &Value)| {
        entry.get("package").and_then(Value::as_str).unwrap_or(key).to_owned()
    };
    lists.flatten().map(package).collect()
}

fn forbidden_dependencies(name: &str, manifest: &str) -> Vec<String> {
    let map = read("docs/architecture.md");
    let row = map.lines().find(|line| line.starts_with(&format!("| `crates/{name}` |"))).unwrap();
    let may_use = row.rsplit('|').nth(1).unwrap().replace(',', " ");
    let is_allowed = |package: &String| match (package.strip_prefix("sayso-"), package.as_str()) {
        (Some(ours), _) => is_listed(&may_use, ours),
        _ if name == "engine" => is_listed(PURE_LIBRARIES, package),
        (_, "sqlx") => name == "desk",
        (_, "tokio") => is_listed("gate mcp desk fuzz", name),
        _ => true,
    };
    dependencies(manifest).into_iter().filter(|package| !is_allowed(package)).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// What `source` takes from `library`: the name after each `library::`, or all the names in its braces.
fn taken<'a>(source: &'a str, library: &str) -> Vec<&'a str> {
    let start = format!("{library}::");
    let is_whole =
        |at: &usize| !source[..*at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    let paths =
        source.match_indices(&start).map(|(at, _)| at).filter(is_whole).map(|at| &source[at + start.len()..]);
    let names = paths.flat_map(|path| {
        words(path.split(';').next().unwrap()).take(if path.starts_with('{') { usize::MAX } else { 1 })
    });
    names.collect()
}

fn impurities(source: &str) -> Vec<&str> {
    let mut found = taken(source, "std");
    found.retain(|module| is_listed(IMPURE_MODULES, module));
    found.extend(IMPURE_CALLS.split_whitespace().filter(|call| source.contains(call)));
    found
}

/// For a source of the package with this `manifest`, which knows `sayso-protocol` as `protocol`.
fn beyond_std(source: &str, manifest: &str, protocol: &str) -> Vec<String> {
    let libraries = dependencies(&read(manifest)).into_iter().map(|package| package.replace('-', "_"));
    let libraries = libraries.filter(|library| library != protocol && !taken(source, library).is_empty());
    let modules = taken(source, protocol).into_iter().filter(|module| !is_listed(HOOK_MODULES, module));
    libraries.chain(modules.map(str::to_owned)).collect()
}

#[test]
fn each_crate_uses_only_what_it_may() {
    for folder in fs::read_dir(root().join("crates")).unwrap() {
        let name = folder.unwrap().file_name().into_string().unwrap();
        let manifest = read(&format!("crates/{name}/Cargo.toml"));
        assert_eq!(forbidden_dependencies(&name, &manifest), [""; 0], "{name}");
        // A second package with a binary would break `cargo install --git`.
        let has_binary =
            ["main.rs", "bin"].iter().any(|path| root().join(format!("crates/{name}/src/{path}")).exists());
        assert!(!has_binary && !manifest.contains("[[bin]]"), "{name}");
    }
}

#[test]
fn the_engine_touches_no_disk_clock_or_process() {
    for (file, source) in sources("crates/engine/src") {
        assert_eq!(impurities(&source), [""; 0], "{file}");
    }
}

#[test]
fn the_hook_uses_only_the_standard_library() {
    for (file, source) in sources("src/bin/sayso-hook") {
        assert_eq!(beyond_std(&source, "Cargo.toml", "sayso_protocol"), [""; 0], "{file}");
    }
    for module in HOOK_MODULES.split_whitespace() {
        let source = read(&format!("crates/protocol/src/{module}.rs"));
        assert_eq!(beyond_std(&source, "crates/protocol/Cargo.toml", "crate"), [""; 0], "{module}");
    }
}

#[test]
fn each_way_across_a_boundary_is_noticed() {
    for (name, manifest, package) in [
        ("desk", "dependencies.sayso-gate.workspace = true", "sayso-gate"),
        ("gate", "dev-dependencies.sayso-desk.workspace = true", "sayso-desk"),
        ("agents", "build-dependencies.sayso-protocol.workspace = true", "sayso-protocol"),
        ("mcp", "target.'cfg(unix)'.dependencies.sayso-gate.workspace = true", "sayso-gate"),
        ("gate", "dependencies.db = { package = 'sqlx', version = '1' }", "sqlx"),
        ("protocol", "dependencies.tokio.workspace = true", "tokio"),
        ("engine", "dependencies.jiff.workspace = true", "jiff"),
    ] {
        assert_eq!(forbidden_dependencies(name, manifest), [package]);
    }
    for (source, impurity) in [
        ("std::env::var(name)", "env"),
        ("use std::{fmt, fs};", "fs"),
        ("use std::{iter::once, time::Instant};", "time"),
        ("use std::net::UdpSocket;", "net"),
        ("path.is_dir()", ".is_dir()"),
    ] {
        assert_eq!(impurities(source), [impurity]);
    }
    for (source, name) in [
        ("serde_json::from_slice(payload)", "serde_json"),
        ("use sayso_engine::Call;", "sayso_engine"),
        ("use sayso_protocol::{clock, ids};", "ids"),
    ] {
        assert_eq!(beyond_std(source, "Cargo.toml", "sayso_protocol"), [name]);
    }
}
