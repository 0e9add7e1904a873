//! Tells the language of a message to an agent.
//!
//! Letter statistics fail here: the messages are short, and mostly English terms and pasted output in
//! any language. So each sentence is judged by its grammar words, and then the sentences that the
//! person wrote are told from those that they quote.

mod latin;
mod lexicon;
mod prose;
mod scripts;
#[cfg(test)]
mod tests;

use self::latin::Words;
use super::Language;

/// A sentence whose language shows.
struct Vote {
    language: Language,
    /// It starts as an English request does.
    is_request: bool,
    /// It asks about another language, as in "what does this mean?"
    is_about_words: bool,
}

pub(super) fn language(text: &str) -> Option<Language> {
    let lines = prose::lines(text);
    let has_paste = lines.iter().any(|line| line.is_output);
    let mut votes = Vec::new();
    // After English that ends in a colon, other languages are what it presents.
    let mut is_presented = false;
    for line in &lines {
        for sentence in prose::sentences(&line.text) {
            let words = Words::of(sentence);
            let language = of_sentence(sentence, &words);
            let is_english = language == Some(Language::ENGLISH);
            // Programs speak English too, so beside their output it counts only if it sounds like a person.
            let is_pasted = line.is_output || has_paste && !words.is_personal() && !sentence.ends_with('?');
            if is_english {
                is_presented = sentence.ends_with(':') && !line.is_output;
            } else if language.is_none() {
                is_presented =
                    !line.is_output && (is_presented || sentence.ends_with(':') && words.is_request());
            }
            if let Some(language) = language.filter(|_| if is_english { !is_pasted } else { !is_presented }) {
                let is_about_words = is_english && words.is_about_words();
                votes.push(Vote { language, is_request: words.is_request(), is_about_words });
            }
        }
        is_presented &= !line.is_output;
    }
    elect(&votes).or_else(|| {
        // Sentences that are each too short may tell together.
        let whole = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        of_sentence(&whole, &Words::of(&whole)).filter(|_| !has_paste)
    })
}

fn of_sentence(sentence: &str, words: &Words) -> Option<Language> {
    let latin = words.language();
    // Either English that ends in a quoted label, or a pasted message with a remark on its end.
    let is_either = !words.is_personal() && scripts::ends(sentence);
    scripts::language(sentence, words, latin).or(latin.filter(|_| !is_either))
}

/// People put their own words first or last. Of those, English is the more likely to be pasted.
fn elect(votes: &[Vote]) -> Option<Language> {
    let (first, last) = (votes.first()?, votes.last()?);
    let count = |language| votes.iter().filter(|vote| vote.language == language).count();
    let english = count(Language::ENGLISH);
    let is_mostly_english = english * 2 > votes.len();
    let is_english = match (first.language, last.language) {
        _ if first.is_about_words || last.is_about_words => true,
        (Language::ENGLISH, Language::ENGLISH) => first.is_request || is_mostly_english,
        (Language::ENGLISH, _) => first.is_request && is_mostly_english,
        _ => false,
    };
    if is_english {
        return Some(Language::ENGLISH);
    }
    let mut others = votes.iter().map(|vote| vote.language).filter(|other| *other != Language::ENGLISH);
    let other = others.next().unwrap_or(Language::ENGLISH);
    // A Japanese heading may have no kana.
    let is_japanese = other == Language::CHINESE && count(scripts::JAPANESE) >= count(other);
    Some(if is_japanese { scripts::JAPANESE } else { other })
}
