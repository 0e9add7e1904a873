//! A policy as it is written. The comments on these types are what an editor shows.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use utoipa::ToSchema;

use super::Terms;
use super::vocabulary::{self, MODES, OUTCOMES, RISKS, TOOL_TYPES};
use crate::{Mode, Outcome, Risk};

/// What Sayso lets pass, asks about and denies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema, ToSchema)]
#[schemars(title = "Sayso policy", deny_unknown_fields)]
#[schema(as = PolicyDocument)]
pub struct Document {
    /// The highest risk that passes unasked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "mode_schema")]
    pub mode: Option<Mode>,
    /// Settings for single MCP servers, by name.
    #[serde(default, rename = "server", skip_serializing_if = "BTreeMap::is_empty")]
    pub servers: BTreeMap<String, Server>,
    /// What each MCP tool is, by the names of its server and of the tool.
    #[serde(default, rename = "tools", skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "super::reviews::schema")]
    pub reviews: BTreeMap<String, BTreeMap<String, super::Review>>,
    /// Deny beats ask beats allow. Order never matters.
    #[serde(default, rename = "rule", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, ToSchema)]
#[schemars(deny_unknown_fields)]
#[schema(as = ServerSettings)]
pub struct Server {
    /// The mode for this server's tools.
    #[schemars(schema_with = "mode_schema")]
    pub mode: Mode,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, ToSchema)]
#[schemars(deny_unknown_fields)]
pub struct Rule {
    /// Shown when the rule decides, and taken by `sayso rule remove`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What happens to an effect that the conditions match.
    #[schemars(schema_with = "outcome_schema")]
    pub outcome: Outcome,
    #[serde(flatten)]
    pub when: Conditions,
    /// The highest risk that an allow rule clears; `sensitive` unless given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "risk_schema")]
    pub up_to: Option<Risk>,
    /// A note for the person who is asked and the model that is denied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// For an ask rule on a shared desk: who must approve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<Terms>,
}

/// Every key must hold. A list holds when any of its values does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema, ToSchema)]
#[schemars(deny_unknown_fields)]
pub struct Conditions {
    /// The agent, such as `claude`. May be a glob.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub agent: Vec<String>,
    /// The MCP server. May be a glob.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub server: Vec<String>,
    /// The tool, by the agent's or the MCP server's name for it. May be a glob.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub tool: Vec<String>,
    /// The type of tool, which is the same for every agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "tool_types_schema")]
    pub tool_type: Vec<String>,
    /// The first words of a command, such as `npm test`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub command: Vec<String>,
    /// A folder with everything in it, or one file. A relative path starts at the project.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub directory: Vec<String>,
    /// The session's project, or a folder that holds it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub project: Vec<String>,
    /// A kind of effect, or one of the codes that `sayso check` shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "effects_schema")]
    pub effect: Vec<String>,
    /// The address, flag or name that `sayso check` shows beside an effect. May be a glob.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub target: Vec<String>,
    /// This risk or less in an allow rule; this risk or more in an ask or deny rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "risk_schema")]
    pub risk: Option<Risk>,
    /// Tests of the call's arguments, by path: `argument."event.calendar".eq = "work"`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub argument: BTreeMap<String, Comparison>,
    /// Holds when each of these does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    pub all: Vec<Conditions>,
    /// Holds when one of these does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion)]
    pub any: Vec<Conditions>,
    /// Holds when this does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(no_recursion)]
    pub not: Option<Box<Conditions>>,
}

/// Every test must hold. A list holds when any of its values does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema, ToSchema)]
#[schemars(deny_unknown_fields)]
pub struct Comparison {
    /// The argument is given, or is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exists: Option<bool>,
    /// Equals this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<Scalar>")]
    pub eq: Vec<Scalar>,
    /// Has this text in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub contains: Vec<String>,
    /// Matches this glob from start to end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub glob: Vec<String>,
    /// Has a match of this regular expression in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany<String>")]
    pub regex: Vec<String>,
    /// Is less than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub lt: Option<serde_json::Number>,
    /// Is at most this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub le: Option<serde_json::Number>,
    /// Is more than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub gt: Option<serde_json::Number>,
    /// Is at least this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub ge: Option<serde_json::Number>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, ToSchema)]
#[serde(untagged)]
pub enum Scalar {
    Text(String),
    #[schema(value_type = f64)]
    Number(serde_json::Number),
    Boolean(bool),
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

/// The JSON Schema of a policy file, in the draft that TOML editors read.
pub fn schema() -> String {
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Document>();
    format!("{:#}\n", schema.as_value())
}

fn mode_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": MODES })
}

fn outcome_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": OUTCOMES })
}

fn risk_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": RISKS })
}

fn tool_types_schema(_: &mut SchemaGenerator) -> Schema {
    one_or_many_of(&TOOL_TYPES)
}

fn effects_schema(_: &mut SchemaGenerator) -> Schema {
    one_or_many_of(&vocabulary::effect_words())
}

fn one_or_many_of(words: &[&str]) -> Schema {
    json_schema!({ "anyOf": [{ "enum": words }, { "type": "array", "items": { "enum": words } }] })
}
