//! The tools of MCP servers, as a person reviews them.

use sayso_engine::mcp::Mark;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::preview::Hunk;

/// A server that has listed tools through a relay, has been called, or is reviewed in the policy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct McpServer {
    pub name: String,
    pub tools: Vec<McpTool>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct McpTool {
    pub name: String,
    /// Absent until a person has reviewed it.
    #[schema(required)]
    pub mark: Option<Mark>,
    /// From the tool's names and the server's claims. It has no effect.
    #[schema(required)]
    pub suggestion: Option<Mark>,
    /// Absent for a tool that only an agent's hooks have seen.
    #[schema(required)]
    pub about: Option<AboutTool>,
}

/// A tool in its server's own words, which nobody has checked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AboutTool {
    /// A digest of the name, the description, the parameters and the annotations.
    pub definition: String,
    pub description: String,
    /// The parameters and the annotations, as JSON.
    pub details: String,
    /// The description or the details were too long to keep whole.
    pub is_cut: bool,
    pub claims_read_only: bool,
    /// Set while the definition is not one that was trusted. Empty if the difference was not kept.
    #[schema(required)]
    pub change: Option<Vec<Hunk>>,
}

/// What a person says about some of one server's tools.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewReview {
    pub server: String,
    pub tools: Vec<NewMark>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMark {
    pub name: String,
    /// `null` takes the tool's review away.
    #[schema(required)]
    pub mark: Option<Mark>,
    /// The one that the person saw. A mark for any other than the present one is refused.
    pub definition: Option<String>,
}
