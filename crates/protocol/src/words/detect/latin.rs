//! Tells languages in the Latin alphabet apart, by their common words.

use std::collections::BTreeSet;

use super::lexicon::{ABOUT_WORDS, ALSO_ENGLISH, ENGLISH, FILLERS, LEXICONS, Lexicon, PERSONAL, REQUESTS};
use super::prose::{is_in_word, is_punctuation};
use crate::words::Language;

/// The points for a common word, or for a spelling that English lacks.
const WORD: usize = 2;
/// For such a spelling in what may be a name, or an ending that English has too.
const HINT: usize = 1;
/// More than any one word gives, since English borrows single words.
const ENOUGH: usize = WORD + 1;
const FEWEST_ENGLISH_WORDS: usize = 3;

pub fn is_latin(letter: char) -> bool {
    letter.is_alphabetic() && matches!(letter, 'A'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}')
}

struct Word {
    lower: String,
    may_be_name: bool,
}

/// The words of a sentence, without paths, addresses, identifiers and the likes of "ok".
pub struct Words {
    words: Vec<Word>,
    /// How many things there are in the Latin alphabet, words or not.
    pub terms: usize,
    /// How many words are English grammar.
    pub grammar: usize,
}

impl Words {
    pub fn of(sentence: &str) -> Self {
        let is_gap = |letter: char| {
            letter.is_whitespace() || ",，。".contains(letter) || letter.is_alphabetic() && !is_latin(letter)
        };
        let terms = sentence.split(is_gap).map(|term| term.trim_matches(is_punctuation));
        let terms: Vec<&str> = terms.filter(|term| term.contains(is_in_word) && *term != "-").collect();
        let is_shouted = terms.len() > FEWEST_ENGLISH_WORDS && !sentence.contains(char::is_lowercase);
        let is_word = |term: &&&str| {
            term.chars().all(is_in_word) && (is_shouted || !term.chars().skip(1).any(char::is_uppercase))
        };
        let word = |term: &&str| Word {
            lower: term.to_lowercase().replace('’', "'"),
            may_be_name: term.starts_with(char::is_uppercase) && !sentence.starts_with(term),
        };
        let mut words: Vec<Word> = terms.iter().filter(is_word).map(word).collect();
        let all = words.len();
        words.retain(|word| !FILLERS.has(&word.lower));
        let grammar = words.iter().filter(|word| ENGLISH.has(&word.lower)).count();
        Self { terms: terms.len() - (all - words.len()), words, grammar }
    }

    pub fn is_request(&self) -> bool {
        self.words.first().is_some_and(|word| REQUESTS.has(&word.lower))
    }

    pub fn is_personal(&self) -> bool {
        self.is_request() || self.words.iter().any(|word| PERSONAL.has(&word.lower))
    }

    pub fn is_about_words(&self) -> bool {
        self.is_personal() && self.words.iter().any(|word| ABOUT_WORDS.has(&word.lower))
    }

    pub fn language(&self) -> Option<Language> {
        let mut seen = BTreeSet::new();
        let distinct = self.words.iter().filter(|word| seen.insert(&word.lower));
        let is_shared = |word: &Word| ENGLISH.has(&word.lower) || ALSO_ENGLISH.has(&word.lower);
        let distinct: Vec<(&Word, bool)> = distinct.map(|word| (word, is_shared(word))).collect();
        let english = WORD * distinct.iter().filter(|(word, _)| ENGLISH.has(&word.lower)).count();

        let score = |lexicon: &Lexicon| {
            let (mut all, mut own, mut hint) = (0, 0, 0);
            for (word, is_shared) in &distinct {
                match (points(lexicon, word), is_shared) {
                    (WORD, true) => all += WORD,
                    (WORD, false) => (all, own) = (all + WORD, own + WORD),
                    (HINT, false) => hint = HINT,
                    _ => {}
                }
            }
            // Hints only second a word, or a list of names would be German.
            let seconded = |points| if points > 0 { points + hint } else { 0 };
            (seconded(all), seconded(own))
        };
        let scores = LEXICONS.iter().map(|lexicon| (score(lexicon), lexicon));
        let ((all, own), lexicon) = scores.max_by_key(|(score, _)| *score)?;
        let lead = if self.is_request() && english > 0 { WORD } else { 0 };
        let is_enough = own >= ENOUGH || own >= WORD && all >= own + WORD && all >= english + 2 * WORD;
        // Umlauts alone may as well be Finnish or Swedish as German.
        let language = Language::from_tag(lexicon.tag);
        let german = &LEXICONS[0];
        let is_sure = match language {
            Language::GERMAN => distinct.iter().any(|(word, _)| german.words.has(&word.lower)),
            _ => (all, own) > score(german),
        };
        if is_enough && is_sure && all > english + lead {
            return Some(language);
        }
        let is_long_enough =
            self.terms >= FEWEST_ENGLISH_WORDS && self.words.len() >= FEWEST_ENGLISH_WORDS - 1;
        // "in" or "was" alone may as well be German, and "a" or "no" Spanish.
        let is_clear = english > all
            || self.is_request() && (english > own || all == 0 && self.words.len() > FEWEST_ENGLISH_WORDS);
        (is_long_enough && is_clear).then_some(Language::ENGLISH)
    }
}

fn points(lexicon: &Lexicon, Word { lower, may_be_name }: &Word) -> usize {
    // French and Italian join a short word to the next: "l'erreur".
    let elided = lower.find('\'').and_then(|at| lower.get(..=at)).filter(|start| start.len() > 1);
    if lexicon.words.has(lower) || elided.is_some_and(|start| lexicon.words.has(start)) {
        return WORD;
    }
    let is_ending = |ending: &&str| lower.len() > ending.len() + 2 && lower.ends_with(ending);
    let ending = lexicon.endings.split_whitespace().filter(is_ending).map(str::len).max().unwrap_or(0);
    let has_letter = !lower.is_ascii() && lower.contains(|letter| lexicon.letters.contains(letter));
    match (has_letter || ending > 2, may_be_name) {
        (true, false) => WORD,
        (true, true) => HINT,
        (false, _) => usize::from(ending > 0) * HINT,
    }
}
