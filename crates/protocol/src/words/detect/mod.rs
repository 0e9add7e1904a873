//! Tells the language of a message to an agent.

use super::Language;

const READ_AT_MOST: usize = 4000;
const ENGLISH: [&str; 12] =
    ["the", "and", "to", "this", "that", "please", "with", "it", "is", "of", "for", "you"];
const GERMAN: [&str; 12] =
    ["der", "die", "das", "und", "bitte", "nicht", "ist", "ein", "eine", "den", "mit", "ich"];

pub(super) fn language(text: &str) -> Option<Language> {
    let prose: String = text.split('`').step_by(2).flat_map(str::chars).take(READ_AT_MOST).collect();
    let letters = |first, last| prose.chars().filter(|letter| (first..=last).contains(letter)).count();
    let words =
        |list: &[&str]| prose.split_whitespace().filter(|word| list.contains(&&*word.to_lowercase())).count();
    let scores = [
        (words(&ENGLISH), Language::ENGLISH),
        (words(&GERMAN), Language::GERMAN),
        (letters('가', '힣') / 2, Language::KOREAN),
        (letters('一', '鿿') / 2, Language::CHINESE),
        (letters('ぁ', 'ヿ'), Language::OTHER),
    ];
    scores
        .into_iter()
        .filter(|(score, _)| *score >= 2)
        .max_by_key(|(score, _)| *score)
        .map(|(_, language)| language)
}
