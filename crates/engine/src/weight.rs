//! What a JSON text will cost once it is read, told without reading it.

/// The smallest value takes about as much memory as this many bytes of text.
const VALUE_BYTES: usize = 64;
/// They weigh as much as the longest payload.
const MAX_VALUES: usize = (16 << 20) / VALUE_BYTES;

/// The text's length, or more if it is made of small values.
pub fn of(json: &[u8]) -> usize {
    json.len().max(count_values(json) * VALUE_BYTES)
}

/// Fails if the text holds too many values. One that is too short for that is not looked at.
pub fn check(json: &[u8]) -> Result<(), String> {
    if json.len() > MAX_VALUES && count_values(json) > MAX_VALUES {
        return Err(format!("it holds more than {MAX_VALUES} JSON values"));
    }
    Ok(())
}

fn count_values(json: &[u8]) -> usize {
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
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_outside_text_weigh() {
        for (json, values) in [("[1,2,3]", 3), (r#"{"a,[":"\",{"}"#, 1), (r#"["\\",[]]"#, 3)] {
            assert_eq!(of(json.as_bytes()), values * VALUE_BYTES, "{json}");
        }
    }
}
