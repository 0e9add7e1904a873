//! The definitions of tools that have passed through the relay.

use std::collections::HashMap;
use std::sync::Mutex;

use sayso_protocol::relay::ToolDefinition;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::Fields;
use crate::lock;

const MAX_TOOLS: usize = 10_000;
/// Of all definitions together, so that they fit in one message to the gate.
const MAX_BYTES: usize = 12 << 20;

/// By name. They are kept as JSON text, which takes a tenth of the memory.
#[derive(Default)]
pub struct Tools(Mutex<HashMap<String, String>>);

impl Tools {
    pub fn remember(&self, page: &[ToolDefinition]) -> Result<(), String> {
        let texts =
            page.iter().filter_map(|tool| Some((tool.name.clone(), serde_json::to_string(tool).ok()?)));
        let page: HashMap<String, String> = texts.collect();
        let mut known = lock(&self.0);
        let kept = known.iter().filter(|(name, _)| !page.contains_key(*name)).chain(&page);
        let (count, bytes) = kept.fold((0, 0), |(count, bytes), (_, text)| (count + 1, bytes + text.len()));
        if count > MAX_TOOLS || bytes > MAX_BYTES {
            return Err(format!("it has over {MAX_TOOLS} tools, or over {} MiB of them", MAX_BYTES >> 20));
        }
        known.extend(page);
        Ok(())
    }

    pub fn all(&self) -> Vec<ToolDefinition> {
        lock(&self.0).values().filter_map(|text| serde_json::from_str(text).ok()).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        lock(&self.0).contains_key(name)
    }

    /// The input schema of a tool, if it may have arguments that are repeated in headers.
    pub fn schema_with_headers(&self, name: &str) -> Option<Value> {
        let known = lock(&self.0);
        let text = known.get(name).filter(|text| text.contains(crate::mirror::MARK))?;
        Some(serde_json::from_str::<ToolDefinition>(text).ok()?.input_schema)
    }
}

/// The tools in a `tools/list` result.
pub fn read(tools: &RawValue) -> Option<Vec<ToolDefinition>> {
    let may_parse = !sayso_protocol::weight::is_too_great(tools.get().as_bytes());
    let tools: Vec<&RawValue> = serde_json::from_str(tools.get()).ok()?;
    Some(tools.into_iter().filter_map(|tool| definition(tool, may_parse)).collect())
}

/// A part that we cannot read, and a client may, is kept as text: a change in it is still a change.
fn definition(tool: &RawValue, may_parse: bool) -> Option<ToolDefinition> {
    let tool = Fields::of(tool.get())?;
    let written = |name| tool.raw(name).map(|raw| raw.get().to_owned());
    let part = |name| {
        let readable =
            may_parse.then(|| tool.get::<Value>(name)).flatten().filter(|value| depth(value) <= 100);
        readable.unwrap_or_else(|| written(name).into())
    };
    Some(ToolDefinition {
        name: tool.get("name")?,
        description: tool
            .get::<Option<String>>("description")
            .unwrap_or_else(|| written("description"))
            .unwrap_or_default(),
        input_schema: part("inputSchema"),
        annotations: part("annotations"),
        title: part("title"),
        output_schema: part("outputSchema"),
    })
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
