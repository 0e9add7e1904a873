//! Holds the project to what its documents say about it.

use std::fs;
use std::path::Path;

use crate::access::everything;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_promise_and_limit_names_a_test_that_exists() {
    let files =
        ["src", "tests", "crates", "web/e2e"].into_iter().flat_map(|folder| everything(&root().join(folder)));
    let tests: String = files.filter_map(|file| fs::read_to_string(file).ok()).collect();
    let read = |page: &str| fs::read_to_string(root().join("docs").join(page)).unwrap();
    let pages = read("security.md") + &read("limits.md");
    let tables = pages
        .split("\n\n")
        .filter(|table| table.lines().next().is_some_and(|head| head.ends_with("| Tests |")));
    let rows: Vec<&str> = tables.flat_map(|table| table.lines().skip(2)).collect();
    assert!(rows.len() > 140);
    for row in rows {
        let names: Vec<&str> = row.rsplit('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect();
        assert!(!names.is_empty(), "{row}");
        for name in names {
            assert!(
                tests.contains(&format!("fn {name}(")) || tests.contains(&format!("test(\"{name}")),
                "no test is called {name}"
            );
        }
    }
}

#[test]
fn each_crate_uses_only_what_it_may() {
    let allowed = [
        ("engine", ""),
        ("agents", "engine"),
        ("protocol", "engine"),
        ("gate", "agents engine protocol"),
        ("mcp", "protocol"),
        ("desk", "engine protocol"),
        ("fuzz", "agents engine mcp protocol"),
    ];
    assert_eq!(fs::read_dir(root().join("crates")).unwrap().count(), allowed.len());
    for (name, ours) in allowed {
        let manifest = fs::read_to_string(root().join(format!("crates/{name}/Cargo.toml"))).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        // A second package with a binary would break `cargo install --git`.
        assert!(
            ["main.rs", "bin"].iter().all(|path| !root().join(format!("crates/{name}/src/{path}")).exists())
        );
        let uses = manifest["dependencies"].as_table().unwrap();
        let used: Vec<&str> = uses.keys().filter_map(|key| key.strip_prefix("sayso-")).collect();
        assert_eq!(used.join(" "), ours, "{name}");
        assert_eq!(uses.contains_key("sqlx"), name == "desk");
        assert_eq!(uses.contains_key("tokio"), ["gate", "mcp", "desk", "fuzz"].contains(&name));
    }
}

#[test]
fn the_engine_touches_no_disk_clock_or_process() {
    for file in everything(&root().join("crates/engine/src")) {
        let source = fs::read_to_string(&file).unwrap_or_default();
        for impure in [
            "std::fs",
            "std::env",
            "std::net::Tcp",
            "std::process",
            "std::time",
            ".canonicalize()",
            ".exists()",
        ] {
            assert!(!source.contains(impure), "{} uses {impure}", file.display());
        }
    }
}
