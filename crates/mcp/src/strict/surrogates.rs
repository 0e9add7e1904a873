//! JavaScript writes half of a surrogate pair when it cuts a text inside an emoji. Rust cannot hold that.

const ESCAPE: usize = r"\u0000".len();

/// Valid JSON with U+FFFD for each lone half. `None` if it has none.
pub fn replace_lone(json: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let (mut replaced, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(found) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        at += match (unit(at), unit(at + ESCAPE)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => {
                replaced.extend([&json[copied..at], "\u{fffd}"]);
                copied = at + ESCAPE;
                ESCAPE
            }
            _ => 2,
        };
    }
    (copied > 0).then(|| replaced + &json[copied..])
}
