use crate::words::Language;

/// `other` is any language that is not shipped, and `none` is a message that tells nothing.
fn label(text: &str) -> String {
    match Language::of_message(text) {
        Some(language) if language.is_shipped() => language.tag().into(),
        Some(_) => "other".into(),
        None => "none".into(),
    }
}

/// The table is model-labelled. Each line is a label, a tab and a message with `\n` for its line feeds.
#[test]
fn messages_tell_their_writers_language() {
    let cases = include_str!("messages.tsv").lines().map(|line| line.split_once('\t').unwrap());
    let wrong: Vec<String> = cases
        .map(|(expected, text)| (expected, label(&text.replace("\\n", "\n")), text))
        .filter(|(expected, found, _)| expected != found)
        .map(|(expected, found, text)| format!("{found}, not {expected}: {text}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_question_is_found_at_either_end_of_a_huge_paste() {
    let log = "12:00:01 the worker could not reach the queue and will try it again\n".repeat(50_000);
    let prose = "这是一段很长的说明文字，里面没有任何请求。\n".repeat(50_000);
    let cases = [
        (format!("Warum passiert das immer wieder?\n{log}"), "de"),
        (format!("{log}이 로그 좀 분석해줘"), "ko"),
        (format!("```\n{prose}```\nShorten this for me."), "en"),
        (format!("```\n{prose}"), "none"),
        (log, "none"),
        ("'“`é".repeat(500_000), "none"),
    ];
    for (text, expected) in cases {
        assert_eq!(label(&text), expected, "{}", &text[..text.floor_char_boundary(40)]);
    }
}
