//! Keeps the digits that a float would lose. A server may read them all, so a person must see them all.

use std::borrow::Cow;

/// Valid JSON, with quotes around each number that parsing would round.
pub fn quote_inexact(json: &str) -> Cow<'_, str> {
    let (bytes, mut at) = (json.as_bytes(), 0);
    let (mut quoted, mut copied) = (String::new(), 0);
    while let Some(byte) = bytes.get(at) {
        let start = at;
        at += 1;
        if *byte == b'"' {
            at = end_of_string(bytes, at);
        } else if matches!(byte, b'-' | b'0'..=b'9') {
            at += bytes[at..].iter().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
            if !is_exact(&json[start..at]) {
                quoted.extend([&json[copied..start], "\"", &json[start..at], "\""]);
                copied = at;
            }
        }
    }
    if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(quoted + &json[copied..]) }
}

fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += found + 1;
        if bytes[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    bytes.len()
}

fn is_exact(number: &str) -> bool {
    number.parse::<i64>().is_ok()
        || number.parse::<u64>().is_ok()
        || serde_json::from_str::<f64>(number)
            .is_ok_and(|float| digits(&format!("{float:e}")) == digits(number))
}

fn digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
}
