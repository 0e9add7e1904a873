//! The definitions of tools that have passed through the relay.

use std::collections::HashMap;
use std::sync::Mutex;

use sayso_protocol::relay::ToolDefinition;
use sayso_protocol::weight;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::Fields;
use crate::lock;

const MAX_TOOLS: usize = 10_000;
/// Of all definitions together. Any page of them then fits in one message to the gate.
const MAX_BYTES: usize = 12 << 20;
/// Once read, small values take many times the room of their text, here and in the gate.
const PAGE_WEIGHT: usize = 1 << 20;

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

    /// Gives all of them to `take`, with only one page in memory at a time.
    pub fn in_pages<E>(&self, mut take: impl FnMut(Vec<ToolDefinition>) -> Result<(), E>) -> Result<(), E> {
        let (mut page, mut page_weight) = (Vec::new(), 0);
        for text in lock(&self.0).values() {
            page.extend(serde_json::from_str::<ToolDefinition>(text).ok());
            page_weight += weight::of(text.as_bytes());
            if page_weight >= PAGE_WEIGHT {
                take(std::mem::take(&mut page))?;
                page_weight = 0;
            }
        }
        if page.is_empty() { Ok(()) } else { take(page) }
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
    let may_parse = weight::check(tools.get().as_bytes()).is_ok();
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_new_gate_is_told_of_every_tool_in_light_pages() {
        // So many tools, each from a page of its own and with so many values. Then the sizes of the pages told.
        let cases: [(usize, usize, &[usize]); 4] =
            [(0, 0, &[]), (100, 10, &[100]), (5, 10_000, &[2, 2, 1]), (3, 20_000, &[1, 1, 1])];
        for (count, values, sizes) in cases {
            let (tools, mut told) = (Tools::default(), Vec::new());
            for number in 0..count {
                let page = json!([{"name": number.to_string(), "inputSchema": vec![1; values]}]);
                tools.remember(&read(&serde_json::value::to_raw_value(&page).unwrap()).unwrap()).unwrap();
            }
            let outcome = tools.in_pages(|page| {
                told.push(page.len());
                Ok::<_, ()>(())
            });
            assert_eq!((outcome, &told[..]), (Ok(()), sizes));
        }
    }
}
