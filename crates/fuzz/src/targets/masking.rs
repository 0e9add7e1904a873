//! The masking of secrets.

use sayso_engine::mask::{mask, mask_excerpts, mask_json};
use serde_json::Value;

use crate::seeds::{self, Seeds};

/// With these in sight, a mask cannot hide that there is another command.
const SYNTAX: &[u8] = b";&|<>()$`\\ \t\r\n";

pub fn seeds() -> Seeds {
    seeds::literals("crates/engine/src/mask")
}

pub fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    check_masked(text, &mask(text));
    let words = Vec::from_iter(text.split(' ').take(20));
    let mut excerpts = Vec::from_iter(words.iter().map(|word| word.to_string()));
    mask_excerpts(text, &mut excerpts);
    words.iter().zip(&excerpts).for_each(|(word, masked)| check_masked(word, masked));
    if let Ok(mut value) = serde_json::from_str::<Value>(text) {
        mask_json(&mut value);
    }
    // No text before it can shield a secret.
    let secret = format!("ghp_{}", "Ab1".repeat(12));
    assert!(!mask(&format!("{text}\n{secret}")).contains(&secret) || text.contains(&secret));
}

fn check_masked(text: &str, masked: &str) {
    assert_eq!(masked.len(), text.len());
    assert!(
        text.bytes().zip(masked.bytes()).all(|(was, is)| was == is || is == b'*' && !SYNTAX.contains(&was))
    );
}
