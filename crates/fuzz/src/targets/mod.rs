//! One module for each parser, with its `seeds` and the `check` of its laws.

use crate::seeds::Seeds;

pub struct Target {
    pub name: &'static str,
    /// The folder of the parser.
    pub source: &'static str,
    pub seeds: fn() -> Seeds,
    pub check: fn(&[u8]),
}

macro_rules! targets {
    ($($name:ident in $source:literal,)*) => {
        pub const TARGETS: &[Target] =
            &[$(Target { name: stringify!($name), source: $source, seeds: $name::seeds, check: $name::check }),*];

        #[cfg(test)]
        mod laws_hold_on_the_seeds {
            $(#[test]
            fn $name() {
                super::check_seeds((super::$name::seeds)(), super::$name::check);
            })*
        }
    };
}

mod framing;
mod languages;
mod masking;
mod patch;
mod payload;
mod policy;
mod settings;
mod shell;
mod sql;
mod tasks;
mod transcript;
mod wire;

targets! {
    framing in "crates/mcp/src",
    languages in "crates/engine/src/languages",
    masking in "crates/engine/src/mask",
    patch in "crates/engine/src/patch.rs",
    payload in "crates/agents/src",
    policy in "crates/engine/src/policy",
    settings in "crates/agents/src",
    shell in "crates/engine/src/analysis",
    sql in "crates/engine/src/languages",
    tasks in "crates/engine/src/analysis/tasks",
    transcript in "crates/agents/src",
    wire in "crates/protocol/src",
}

/// The first line of an input, which often says what the rest is, and that rest.
fn headed(input: &[u8]) -> Option<(&str, &str)> {
    str::from_utf8(input).ok()?.split_once('\n')
}

/// Each of `bodies` under each of `heads`.
fn under(heads: &[&str], bodies: &Seeds) -> Seeds {
    heads.iter().flat_map(|head| bodies.iter().map(|body| [head.as_bytes(), b"\n", body].concat())).collect()
}

#[cfg(test)]
fn check_seeds(seeds: Seeds, check: fn(&[u8])) {
    assert!(!seeds.is_empty());
    let breaks = |seed: &&Vec<u8>| std::panic::catch_unwind(|| check(seed)).is_err();
    let broken = Vec::from_iter(seeds.iter().filter(breaks).map(|seed| String::from_utf8_lossy(seed)));
    assert!(broken.is_empty(), "{broken:#?}");
}
