//! Holds the project to what its documents say about it.

use std::fs;
use std::path::Path;

use crate::access::everything;

pub fn root() -> &'static Path {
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
