//! As much of a tool's definition as is kept.

use sayso_engine::mcp::Mark;
use sayso_protocol::ids;
use sayso_protocol::relay::ToolDefinition;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Of the description, and of the details.
const MAX_FIELD_BYTES: usize = 16 << 10;
/// In hexadecimal digits. Whoever writes both definitions must not be able to make them agree.
const DIGEST_LENGTH: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
pub struct Definition {
    /// Of the whole, however little of it is kept.
    pub digest: String,
    pub description: String,
    pub details: String,
    pub is_cut: bool,
    pub claims_read_only: bool,
    pub suggestion: Option<Mark>,
}

impl Definition {
    /// The order of keys does not count, since some servers shuffle them.
    pub fn digest_of(tool: &ToolDefinition) -> String {
        // Writing JSON values into a hash cannot fail.
        let mut digest = ids::digest(&(&tool.name, &tool.description, details(tool))).unwrap_or_default();
        digest.truncate(DIGEST_LENGTH);
        digest
    }

    /// Keeps at most `room` bytes of text.
    pub fn new(server: &str, tool: &ToolDefinition, digest: String, mut room: usize) -> Self {
        let mut is_cut = false;
        let mut keep = |text: &str| {
            let kept = &text[..text.floor_char_boundary(room.min(MAX_FIELD_BYTES))];
            room -= kept.len();
            is_cut |= kept.len() < text.len();
            kept.to_owned()
        };
        let (description, details) = (keep(&tool.description), keep(&format!("{:#}", details(tool))));
        let claims_read_only = tool.annotations["readOnlyHint"] == true;
        let parameters = tool.input_schema["properties"].as_object().into_iter().flatten();
        let parameters: Vec<&str> = parameters.map(|(name, _)| name.as_str()).collect();
        let suggestion = Mark::suggested(server, &tool.name, &parameters, claims_read_only);
        Self { digest, description, details, is_cut, claims_read_only, suggestion }
    }

    pub fn text_bytes(&self) -> usize {
        self.description.len() + self.details.len()
    }

    /// The form in which two definitions are compared.
    pub fn text(&self) -> String {
        format!("{}\n{}\n", self.description, self.details)
    }
}

fn details(tool: &ToolDefinition) -> Value {
    let mut details = json!({ "annotations": tool.annotations, "inputSchema": tool.input_schema });
    for (name, part) in [("title", &tool.title), ("outputSchema", &tool.output_schema)] {
        if !part.is_null() {
            details[name] = part.clone();
        }
    }
    details.sort_all_objects();
    details
}
