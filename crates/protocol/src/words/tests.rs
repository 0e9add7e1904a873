use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

use super::Language;

/// The variables of each message, by `file: id`.
fn messages(language: Language) -> BTreeMap<(String, String), BTreeSet<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../locales").join(language.tag());
    let mut messages = BTreeMap::new();
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().is_none_or(|extension| extension != "ftl") {
            continue;
        }
        let source = fs::read_to_string(&file).unwrap();
        let parsed = fluent_syntax::parser::parse(source.as_str());
        for entry in parsed.map_err(|(_, errors)| (&file, errors)).unwrap().body {
            let Entry::Message(message) = entry else { continue };
            let mut variables = BTreeSet::new();
            in_pattern(&message.value.unwrap(), &mut variables);
            let key = (file.file_name().unwrap().display().to_string(), message.id.name.to_owned());
            assert!(messages.insert(key.clone(), variables).is_none(), "{language:?} has {key:?} twice");
        }
    }
    messages
}

fn in_pattern(pattern: &Pattern<&str>, variables: &mut BTreeSet<String>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let inline = match expression {
            Expression::Inline(inline) => inline,
            Expression::Select { selector, variants } => {
                variants.iter().for_each(|variant| in_pattern(&variant.value, variables));
                selector
            }
        };
        if let InlineExpression::VariableReference { id } = inline {
            variables.insert(id.name.to_owned());
        }
    }
}

#[test]
fn every_language_has_the_same_messages_and_variables() {
    let english = messages(Language::ENGLISH);
    assert!(Language::shipped().count() >= 4);
    for language in Language::shipped() {
        let translated = messages(language);
        for key in english.keys().chain(translated.keys()) {
            assert_eq!(translated.get(key), english.get(key), "{key:?} in {language:?} and in English");
        }
    }
}

#[test]
fn tags_and_locales_name_their_language() {
    let cases = [
        ("de-AT", "de", true),
        ("DE", "de", true),
        ("ko_KR.UTF-8", "ko", true),
        ("zh-Hant-TW", "zh", true),
        ("de@euro", "de", true),
        ("pt-br", "pt", false),
        ("fil", "fil", false),
        ("C.UTF-8", "en", true),
        ("POSIX", "en", true),
        ("é", "en", true),
        ("", "en", true),
    ];
    for (tag, code, is_shipped) in cases {
        let language = Language::from_tag(tag);
        assert_eq!((language.tag(), language.is_shipped()), (code, is_shipped), "{tag}");
        let stored = serde_json::to_value(language).unwrap();
        assert_eq!(stored, code);
        assert_eq!(serde_json::from_value::<Language>(stored).unwrap(), language);
    }
}

#[test]
fn messages_fall_back_to_english_and_keep_their_values() {
    let cases = [
        ("en", "1", "1 request waiting"),
        ("en", "2", "2 requests waiting"),
        ("de", "1", "1 Anfrage wartet"),
        ("fr", "2", "2 requests waiting"),
        ("en", "01", "01 requests waiting"),
        ("en", " { $count }\n\"é\" ", " { $count }\n\"é\"  requests waiting"),
    ];
    for (tag, count, expected) in cases {
        assert_eq!(Language::from_tag(tag).say("pending-waiting", &[("count", count)]), expected);
    }
    assert_eq!(Language::GERMAN.say("no-such-message", &[]), "no-such-message");
}

#[test]
fn every_reason_has_a_sentence() {
    for code in sayso_engine::Reason::ALL.iter().map(|reason| reason.code()) {
        assert!(
            Language::ENGLISH.reason(code).ends_with('.'),
            "add `reason-{code}` to locales/*/reasons.ftl"
        );
    }
}
