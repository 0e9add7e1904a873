//! Patterns in which `*` stands for any characters.

pub fn matches(pattern: &str, text: &str) -> bool {
    // Lists are long, and most of their patterns are ruled out by the first letter.
    if pattern.bytes().next().is_some_and(|first| first != b'*' && text.bytes().next() != Some(first)) {
        return false;
    }
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.is_some_and(|between| {
        middle.split('*').try_fold(between, |text, piece| Some(text.split_once(piece)?.1)).is_some()
    })
}

/// Whether any of the patterns in a list separated by white space matches.
pub fn listed(patterns: &str, text: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| matches(pattern, text))
}

/// Whether any of the words of a name is [`listed`].
pub fn says(words: &[String], patterns: &str) -> bool {
    words.iter().any(|word| listed(patterns, word))
}
