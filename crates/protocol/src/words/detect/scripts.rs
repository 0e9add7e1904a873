//! Tells languages that have a script of their own, and whether a sentence is in one or only quotes it.

use super::latin::{Words, is_latin};
use super::lexicon::{CHINESE_ONLY, GRAMMAR_OF_REQUESTS, JAPANESE_ONLY, JAPANESE_WITHOUT_KANA};
use crate::words::Language;

pub const JAPANESE: Language = Language(*b"ja\0");

/// A syllable or a Chinese character says about as much as this many letters.
const SYLLABLE: usize = 3;
const FEWEST_LETTERS: usize = 3 * SYLLABLE;

fn is_other_script(letter: char) -> bool {
    // Not lone Korean letters, which are laughter, nor full-width or mathematical Latin.
    letter.is_alphabetic() && !is_latin(letter) && !matches!(letter, 'ㄱ'..='ㆎ' | '\u{ff00}'..)
}

pub fn ends(sentence: &str) -> bool {
    sentence.trim_end_matches(|letter: char| !letter.is_alphabetic()).ends_with(is_other_script)
}

/// `latin` is the language of the sentence's Latin words, if they have one.
pub fn language(sentence: &str, words: &Words, latin: Option<Language>) -> Option<Language> {
    let text = without_file_names(sentence);
    let count = |is_one: &dyn Fn(char) -> bool| text.chars().filter(|letter| is_one(*letter)).count();
    let hangul = count(&|letter| matches!(letter, '가'..='힣' | '\u{1100}'..='\u{11ff}'));
    let han = count(&|letter| matches!(letter, '\u{3400}'..='\u{9fff}'));
    let kana = count(&|letter| matches!(letter, 'ぁ'..='ヿ'));
    let syllables = hangul + han + kana;
    let letters = text.chars().count() - syllables;
    let length = syllables * SYLLABLE + letters;
    // In "修复 bug" the term is a word of the sentence too.
    let borrowed = if length >= 2 * SYLLABLE { words.terms.min(1) * SYLLABLE } else { 0 };
    if length + borrowed < FEWEST_LETTERS {
        return None;
    }

    let is_sentence = latin.is_some() || words.grammar > 0 && words.is_request();
    let opens =
        sentence.trim_start_matches(|letter: char| !letter.is_alphabetic()).starts_with(is_other_script);
    let outweighs = !words.is_request() && words.grammar < 2 && length >= 2 * FEWEST_LETTERS
        || opens && length >= (words.grammar + 1) * 2 * SYLLABLE;
    let asks = GRAMMAR_OF_REQUESTS.split_whitespace().any(|grammar| text.contains(grammar))
        && !words.is_about_words();
    if is_sentence && !outweighs && !asks {
        return None;
    }

    if letters > syllables * SYLLABLE {
        return Some(Language::OTHER);
    }
    if hangul >= han + kana {
        return Some(Language::KOREAN);
    }
    let japanese = kana + count(&|letter| JAPANESE_ONLY.contains(letter));
    let chinese = count(&|letter| CHINESE_ONLY.contains(letter));
    if japanese > 2 * chinese {
        return Some(JAPANESE);
    }
    let may_be_japanese = chinese == 0
        && length < 3 * FEWEST_LETTERS
        && JAPANESE_WITHOUT_KANA.split_whitespace().any(|word| text.contains(word));
    (!may_be_japanese).then_some(Language::CHINESE)
}

/// The sentence's letters in other scripts, less those of a name such as `docs/说明.md`.
fn without_file_names(sentence: &str) -> String {
    let (mut kept, mut rest) = (String::new(), sentence);
    while let Some(start) = rest.find(is_other_script) {
        let (before, from) = rest.split_at(start);
        let (run, after) = from.split_at(from.find(|letter| !is_other_script(letter)).unwrap_or(from.len()));
        let has_extension = after.strip_prefix('.').is_some_and(|end| end.starts_with(is_latin));
        if !(before.ends_with(['/', '_', '=']) || has_extension || after.starts_with(['/', '_'])) {
            kept.push_str(run);
        }
        rest = after;
    }
    kept
}
