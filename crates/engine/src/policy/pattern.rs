//! Globs and regular expressions, bounded in size.

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};

const LONGEST_PATTERN: usize = 2000;
const REGEX_BYTES: usize = 1 << 20;
const GLOB_SIGNS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A glob in which `*` matches any text, slashes too.
#[derive(Debug)]
pub struct Glob {
    /// The text before the first wildcard, which rules out most candidates at once.
    start: String,
    /// Absent when there is no wildcard.
    matcher: Option<GlobMatcher>,
    any_case: bool,
}

impl Glob {
    pub fn new(pattern: &str, any_case: bool) -> Result<Self, String> {
        check_length(pattern)?;
        let Some(wildcard) = pattern.find(GLOB_SIGNS) else {
            return Ok(Self { start: pattern.to_owned(), matcher: None, any_case });
        };
        // globset panics on a glob whose regular expression is nested too deeply.
        if pattern.matches('{').count() > 20 {
            return Err("this glob has more than 20 `{`; write a list of globs".into());
        }
        let glob = GlobBuilder::new(pattern).case_insensitive(any_case).empty_alternates(true).build();
        let glob = glob.map_err(|error| format!("`{pattern}` is not a glob: {}", error.kind()))?;
        Ok(Self { start: pattern[..wildcard].to_owned(), matcher: Some(glob.compile_matcher()), any_case })
    }

    pub fn is_literal(&self) -> bool {
        self.matcher.is_none()
    }

    pub fn starts_with(&self, prefix: &str) -> bool {
        self.start.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    }

    pub fn differs_in_case(&self, text: &str) -> bool {
        !text.starts_with(&self.start)
    }

    pub fn matches(&self, text: &str) -> bool {
        let same = |other: &str| {
            if self.any_case { self.start.eq_ignore_ascii_case(other) } else { self.start == other }
        };
        match &self.matcher {
            None => same(text),
            Some(matcher) => text.get(..self.start.len()).is_some_and(same) && matcher.is_match(text),
        }
    }
}

pub fn regex(pattern: &str) -> Result<Regex, String> {
    check_length(pattern)?;
    RegexBuilder::new(pattern).size_limit(REGEX_BYTES).build().map_err(|error| match error {
        regex::Error::Syntax(report) => {
            let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("`{pattern}` is not a regular expression: {cause}")
        }
        _ => format!("`{pattern}` is too large a regular expression; use smaller counts"),
    })
}

fn check_length(pattern: &str) -> Result<(), String> {
    match pattern.len() {
        0 => Err("this is empty; fill it or remove it".into()),
        1..=LONGEST_PATTERN => Ok(()),
        _ => Err(format!("a pattern may be {LONGEST_PATTERN} bytes long; write a list of shorter ones")),
    }
}
