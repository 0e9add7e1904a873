//! Tells whether a payload is the user's `/safe` or `/strict`, which must not be lost with the gate.

use sayso_protocol::text::tightening;

/// Events with these keys may repeat a prompt, but are not one.
const OTHER_EVENTS: [&str; 3] = ["tool_name", "stop_hook_active", "prompt_response"];
/// Enough for the command and the space around it.
const HEAD_BYTES: usize = 256;

/// The command's name, if the payload's own `prompt` is one.
pub fn command(payload: &[u8]) -> Option<&'static str> {
    let (mut rest, mut depth, mut key, mut found) = (payload, 0_usize, None::<&[u8]>, None);
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            b',' if depth == 1 => key = None,
            b'"' => match (take_string(&mut rest)?, key) {
                _ if depth != 1 => {}
                (name, None) if OTHER_EVENTS.iter().any(|other| other.as_bytes() == name) => return None,
                (name, None) => key = Some(name),
                (text, Some(b"prompt")) => found = tightening(&unescaped_head(text)).map(|(name, _)| name),
                _ => {}
            },
            _ => {}
        }
    }
    found
}

/// Takes the bytes up to the closing quote.
fn take_string<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let mut end = 0;
    loop {
        match rest.get(end)? {
            b'"' => break,
            b'\\' => end += 2,
            _ => end += 1,
        }
    }
    let (text, after) = rest.split_at(end);
    *rest = &after[1..];
    Some(text)
}

fn unescaped_head(text: &[u8]) -> String {
    let head = String::from_utf8_lossy(&text[..text.len().min(HEAD_BYTES)]).replace("\\/", "/");
    ["\\n", "\\r", "\\t"].iter().fold(head, |head, space| head.replace(space, " "))
}
