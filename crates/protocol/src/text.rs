//! Makes an agent's text safe to show where there is no markup, as in a terminal or a notification.

/// `text` on one line, with control, invisible and direction-changing characters spelled out.
pub fn visible(text: &str) -> String {
    replace_hidden(text, |hidden| hidden.escape_default().collect())
}

/// Like [`visible`], but line breaks and tabs are kept.
pub fn visible_lines(text: &str) -> String {
    replace_hidden(text, |hidden| match hidden {
        '\n' | '\t' => hidden.into(),
        _ => hidden.escape_default().collect(),
    })
}

/// `text` with each hidden character replaced by what `spell` makes of it.
pub fn replace_hidden(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            shown.push_str(&spell(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// What draws nothing, passes for a space or steers the text around it.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || character.is_whitespace() && character != ' '
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

/// The name of the `/safe` or `/strict` that a prompt is, and what follows it. Codex spells its commands with `$`.
pub fn tightening(prompt: &str) -> Option<(&'static str, &str)> {
    let named = prompt.trim().strip_prefix(['/', '$'])?;
    let (name, rest) = named.split_once(char::is_whitespace).unwrap_or((named, ""));
    Some((["safe", "strict"].into_iter().find(|known| name.eq_ignore_ascii_case(known))?, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_passes_for_a_space_or_for_nothing_is_spelled_out() {
        for hidden in "\u{a0}\u{2003}\u{2028}\u{202f}\u{3000}\u{2800}\u{fe0f}\u{180b}\u{1d173}".chars() {
            assert_eq!(visible_lines(&format!("a{hidden}#")), format!("a{}#", hidden.escape_unicode()));
        }
        assert_eq!(visible_lines("é 한\t😀\n"), "é 한\t😀\n");
    }
}
