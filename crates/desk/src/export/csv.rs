//! CSV whose cells a spreadsheet leaves as text.

use serde_json::Value;

/// Also in their full-width forms, which East Asian spreadsheets take alike.
const FORMULA_STARTS: &str = "=+-@＝＋－＠";
const MONTHS: &str = "january february march april may june july august september october november december";
/// What may follow the first digits of a number, a date or a time.
const NUMBER_WORDS: [&str; 10] = ["e", "t", "z", "a", "p", "am", "pm", "年", "月", "日"];

/// Without the byte order mark, Excel would not read the file as UTF-8.
pub fn head(row: &Value) -> String {
    let names = row.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    format!("\u{feff}{}\r\n", Vec::from_iter(names).join(","))
}

pub fn line(row: &Value) -> String {
    let cells = row.as_object().into_iter().flatten().map(|(name, value)| {
        let Some(text) = value.as_str() else {
            return value.as_number().map(ToString::to_string).unwrap_or_default();
        };
        // Sayso's own times have a zone, and no spreadsheet takes such a one for its own.
        let guard = if !name.ends_with("time") && needs_guard(text) { "'" } else { "" };
        format!("\"{guard}{}\"", guard_pieces(text).replace('"', "\"\""))
    });
    Vec::from_iter(cells).join(",") + "\r\n"
}

/// A spreadsheet that splits on semicolons or tabs sees no quotes around our cells, so it starts a cell after
/// each of those and after each line break. Apostrophes before a formula get another, so that this can be undone.
fn guard_pieces(text: &str) -> String {
    let guarded = text.split_inclusive([';', '\t', '\r', '\n']).enumerate().flat_map(|(index, piece)| {
        let core = piece.trim_start_matches(|letter| is_blank(letter) || matches!(letter, '"' | '\''));
        [if index > 0 && core.starts_with(|first| FORMULA_STARTS.contains(first)) { "'" } else { "" }, piece]
    });
    guarded.collect()
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || "\u{200b}\u{feff}".contains(letter)
}

/// A text that starts with an apostrophe gets another, so taking one off always gives the text back.
fn needs_guard(text: &str) -> bool {
    let core = text.trim_matches(is_blank);
    text.starts_with(['\'', '\t', '\r', '\n'])
        || core.starts_with(|first| FORMULA_STARTS.contains(first) || first == '#')
        || ["true", "false"].iter().any(|truth| core.eq_ignore_ascii_case(truth))
        || is_number_or_date(core)
}

fn is_number_or_date(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let starts_with_word = text.starts_with(char::is_alphabetic);
    text.contains(char::is_numeric)
        && (!starts_with_word || words.next().is_some_and(|word| is_month(&word.to_lowercase())))
        && words.all(|word| {
            let word = word.to_lowercase();
            NUMBER_WORDS.contains(&word.as_str()) || is_month(&word)
        })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn cells_stay_text() {
        let guarded = [
            "=1+1",
            "+A1",
            "-rf",
            "@SUM(A1)",
            "  =cmd",
            "\ncmd",
            "\u{a0}\u{feff}=cmd",
            "＝1",
            "\tx",
            "'x",
            "#N/A",
            "007",
            "1e5",
            "12345678901234567890",
            "1/2",
            "2026-01-02",
            "3:15 pm",
            "SEPT2",
            "$5",
            "(5)",
            "TRUE",
        ];
        for text in guarded {
            assert_eq!(line(&json!({"subject": text})), format!("\"'{text}\"\r\n"));
        }
        for text in ["ls -1", "7z x a.7z", "a=1", "/tmp/1", "may", "한글, 中文", ""] {
            assert_eq!(line(&json!({"subject": text})), format!("\"{text}\"\r\n"));
        }
        let split = [
            ("a;=1;b", "a;'=1;b"),
            ("a\t @b\r\n-c", "a\t' @b\r\n'-c"),
            ("a;\"+1", "a;'\"\"+1"),
            ("a;'=1;'b'; ls -1", "a;''=1;'b'; ls -1"),
            ("\n=cmd", "'\n'=cmd"),
        ];
        for (text, cell) in split {
            assert_eq!(line(&json!({"subject": text})), format!("\"{cell}\"\r\n"));
        }
        let row = json!({"time": "2026-01-02T03:04:05.000Z", "rule": null, "subject": "echo \"a\"\nls"});
        assert_eq!(head(&row), "\u{feff}time,rule,subject\r\n");
        assert_eq!(line(&row), "\"2026-01-02T03:04:05.000Z\",,\"echo \"\"a\"\"\nls\"\r\n");
    }
}
