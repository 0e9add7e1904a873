//! What a JSON text will cost once it is read, told without reading it.

/// The smallest value takes about as much memory as this many bytes of text.
const VALUE_BYTES: usize = 64;
/// They weigh as much as the longest payload.
const MAX_VALUES: usize = (16 << 20) / VALUE_BYTES;

/// The text's length, or more if it is made of small values. The error says that they are too many.
pub fn of(json: &[u8]) -> Result<usize, String> {
    let (mut values, mut in_text, mut is_escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_text = !in_text,
            b',' | b'[' | b'{' if !in_text => values += 1,
            _ => {}
        }
    }
    if values > MAX_VALUES {
        return Err(format!("it holds more than {MAX_VALUES} JSON values"));
    }
    Ok(json.len().max(values * VALUE_BYTES))
}

/// Quick for a text too short to hold too many.
pub fn is_too_great(json: &[u8]) -> bool {
    json.len() > MAX_VALUES && of(json).is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_outside_text_weigh() {
        for (json, values) in [("[1,2,3]", 3), (r#"{"a,[":"\",{"}"#, 1), (r#"["\\",[]]"#, 3)] {
            assert_eq!(of(json.as_bytes()), Ok(values * VALUE_BYTES), "{json}");
        }
    }
}
