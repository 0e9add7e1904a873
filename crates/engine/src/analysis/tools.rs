//! The effects of a tool that Sayso does not know, guessed from its name and its arguments.

use serde_json::Value;

use super::word::Word;
use super::{Walk, names};
use crate::wildcard::listed;
use crate::{Call, Reason};

const WRITES: &str = "write edit create move rename copy append save patch replace update insert";
const PATH_KEYS: &str = "path paths file files filename filepath destination dest target source";

impl Walk<'_> {
    pub(super) fn unknown_tool(&mut self, call: &Call, name: &str) {
        self.note_on(Reason::UnknownTool, &call.tool);
        if names::tool_says_remote_change(name) {
            self.note_on(Reason::ChangeRemote, &call.tool);
        }
        let says = |name: &str, list| names::words(name).iter().any(|word| listed(list, word));
        let writes = says(name, WRITES);
        let mut values = vec![("", &call.input)];
        while let Some((key, value)) = values.pop() {
            match value {
                Value::String(text) => {
                    let path = text.strip_prefix("file://").unwrap_or(text);
                    if path.contains('/') || path.starts_with('.') {
                        self.suspect(&Word::literal(path));
                    }
                    if writes && says(key, PATH_KEYS) && !path.contains('\n') && !path.contains("://") {
                        self.guard_written(path);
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

    /// Trust in a tool that writes files does not reach those that govern an agent or run later.
    fn guard_written(&mut self, path: &str) {
        let path = match path.strip_prefix("~/") {
            Some(rest) => self.around.home.join(rest).to_string_lossy().into_owned(),
            None => path.to_owned(),
        };
        for spot in self.spots(&Word::literal(&path)).unwrap_or_default() {
            let reason = self.write_reason(&spot);
            if reason.risk() == crate::Risk::Critical {
                self.note_path(reason, &spot.real);
            }
        }
    }
}
