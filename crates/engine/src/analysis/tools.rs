//! The effects of a tool that Sayso does not know, guessed from its name and its arguments.

use serde_json::Value;

use super::word::Word;
use super::{Walk, names};
use crate::wildcard::{listed, says};
use crate::{Call, Reason};

const WRITES: &str = "write edit create move rename copy append save patch replace update insert";
const PATH_KEYS: &str = "path paths file files filename filepath destination dest target source";

const ADDRESS_KEYS: &str = "url urls uri href address link location target page";

/// An address that holds the code or the page itself. Browsers skip white space in a scheme.
fn is_script_address(text: &str) -> bool {
    let letters = text.chars().filter(|letter| *letter > ' ').take(32);
    listed("javascript:* vbscript:* data:text/html* data:*xml*", &letters.collect::<String>().to_lowercase())
}

impl Walk<'_> {
    pub(super) fn unknown_tool(&mut self, call: &Call, name: &str) {
        self.note_on(Reason::UnknownTool, &call.tool);
        if names::tool_says_remote_change(name) {
            self.note_on(Reason::ChangeRemote, &call.tool);
        }
        let writes = says(&names::words(name), WRITES);
        let mut values = vec![("", &call.input)];
        while let Some((key, value)) = values.pop() {
            match value {
                Value::String(text) => {
                    if is_script_address(text) && says(&names::words(key), ADDRESS_KEYS) {
                        self.note(Reason::InlineScript);
                    }
                    let is_path = says(&names::words(key), PATH_KEYS) && !text.contains('\n');
                    if is_path || text.contains('/') || text.starts_with('.') {
                        let path = self.as_path(text);
                        self.suspect(&path);
                        if writes && is_path && !path.text.contains("://") {
                            self.guard_written(&path);
                        }
                    }
                }
                Value::Array(items) => values.extend(items.iter().map(|item| (key, item))),
                Value::Object(fields) => {
                    values.extend(fields.iter().map(|(key, field)| (key.as_str(), field)))
                }
                _ => {}
            }
        }
    }

    /// Servers take `file://` and `~/`, though no shell is involved.
    fn as_path(&self, text: &str) -> Word {
        match text.strip_prefix("~/") {
            Some(rest) => Word::literal(&self.around.home.join(rest).to_string_lossy()),
            None => {
                Word::literal(text.trim_start_matches("view-source:").strip_prefix("file://").unwrap_or(text))
            }
        }
    }

    /// Trust in a tool that writes files does not reach those that govern an agent or run later.
    fn guard_written(&mut self, path: &Word) {
        for spot in self.spots(path).unwrap_or_default() {
            let reason = self.write_reason(&spot);
            if reason.risk() == crate::Risk::Critical {
                self.note_path(reason, &spot.real);
            }
        }
    }
}
