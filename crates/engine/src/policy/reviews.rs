//! The `tools` tables of a policy, which hold what a person has said about MCP tools.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::edit::{append, confirm, line_ending};
use super::read::{self, Fields, Node, Parsed, end_of, fault, not_a, word};
use super::{Policy, Problem, render};
use crate::mcp::{Mark, server_key, tool_key};

/// By the names of the server and of the tool, as they are written.
pub type Reviews = BTreeMap<String, BTreeMap<String, Review>>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ToolReview)]
pub struct Review {
    /// What the tool is.
    pub mark: Mark,
    /// Digests of the definitions that were reviewed. With none, the first that the gate saw counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "super::document::OneOrMany<String>")]
    pub definition: Vec<String>,
}

/// Where one server's table is in the text.
#[derive(Debug)]
pub struct Table {
    server: String,
    pub header: Range<usize>,
    /// Each tool's name, and the spans of its key and its value.
    tools: Vec<(String, Range<usize>, Range<usize>)>,
}

/// By the keys of the server and the tool, with their names as they are written.
#[derive(Debug, Default)]
pub struct Index(HashMap<(String, String), (String, String, Review)>);

impl Index {
    pub fn of(reviews: Reviews) -> Self {
        let each = reviews.into_iter().flat_map(|(server, tools)| {
            let keyed = move |(tool, review): (String, _)| {
                ((server_key(&server), tool_key(&tool)), (server.clone(), tool, review))
            };
            tools.into_iter().map(keyed)
        });
        Self(each.collect())
    }
}

impl Policy {
    pub fn review(&self, server: &str, tool: &str) -> Option<&Review> {
        self.reviews.0.get(&(server_key(server), tool_key(tool))).map(|(_, _, review)| review)
    }

    /// The server and the name of each tool that has a review.
    pub fn reviewed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.reviews.0.values().map(|(server, tool, _)| (server.as_str(), tool.as_str()))
    }
}

pub(super) fn schema(generator: &mut SchemaGenerator) -> Schema {
    let review =
        json_schema!({ "anyOf": [generator.subschema_for::<Mark>(), generator.subschema_for::<Review>()] });
    json_schema!({ "type": "object", "additionalProperties": { "type": "object", "additionalProperties": review } })
}

pub(super) fn read(node: &Node) -> Parsed<(Reviews, Vec<Table>)> {
    let (mut reviews, mut tables, mut servers) = (Reviews::new(), Vec::new(), HashSet::new());
    for (server, node) in read::table(node)? {
        let server = server.get_ref().to_string();
        if !servers.insert(server_key(&server)) {
            return Err(fault(node, format!("the tools of `{server}` are given twice; join them")));
        }
        let tools = node.get_ref().as_table().ok_or_else(|| not_a(node, "a table such as `[tools.NAME]`"))?;
        let mut table = Table { server: server.clone(), header: node.span(), tools: Vec::new() };
        let mut names = HashSet::new();
        for (key, node) in tools {
            let tool = key.get_ref().to_string();
            if !names.insert(tool_key(&tool)) {
                return Err(fault(node, format!("`{tool}` is given twice; keep one")));
            }
            reviews.entry(server.clone()).or_default().insert(tool.clone(), review(node)?);
            table.tools.push((tool, key.span(), node.span().start..end_of(node)));
        }
        tables.push(table);
    }
    Ok((reviews, tables))
}

fn review(node: &Node) -> Parsed<Review> {
    if node.get_ref().is_str() {
        return Ok(Review { mark: word(node)?, definition: Vec::new() });
    }
    let fields = Fields::of(node, &["mark", "definition"])?;
    let missing = || fault(node, "this tool has no mark; add one, such as `mark = \"read\"`");
    Ok(Review {
        mark: fields.one("mark", word)?.ok_or_else(missing)?,
        definition: fields.many("definition", read::text)?,
    })
}

/// Sets the reviews of some of a server's tools, or with `None` removes them.
pub fn set_reviews(
    text: &str,
    server: &str,
    changes: &[(String, Option<Review>)],
) -> Result<String, Problem> {
    let (mut document, layout) = read::document(text)?;
    let table = layout.reviews.iter().find(|table| server_key(&table.server) == server_key(server));
    let server = table.map_or(server, |table| &table.server);
    let written: HashMap<_, _> =
        table.iter().flat_map(|table| &table.tools).map(|tool| (tool_key(&tool.0), tool)).collect();
    let changes: BTreeMap<_, _> = changes.iter().map(|change| (tool_key(&change.0), change)).collect();
    let meant = document.reviews.entry(server.to_owned()).or_default();
    let (mut splices, mut added) = (Vec::new(), String::new());
    for (key, (tool, review)) in changes {
        match (written.get(&key), review) {
            (Some((tool, _, value)), Some(review)) => {
                splices.push((value.clone(), rendered(review)));
                meant.insert(tool.clone(), review.clone());
            }
            (Some((tool, key, value)), None) => {
                splices.push((whole_lines(text, key.start..value.end), String::new()));
                meant.remove(tool);
            }
            (None, Some(review)) => {
                added += &format!("{} = {}\n", render::key(tool), rendered(review));
                meant.insert(tool.clone(), review.clone());
            }
            (None, None) => {}
        }
    }
    let is_emptied = meant.is_empty();
    document.reviews.retain(|_, tools| !tools.is_empty());
    let edited = match table {
        None if is_emptied => text.to_owned(),
        None => append(text, &format!("[tools.{}]\n{added}", render::key(server))),
        Some(table) => {
            let last = table.tools.iter().map(|tool| tool.2.end).max().unwrap_or(table.header.end);
            let end = whole_lines(text, last..last).end;
            let is_unended = !added.is_empty() && !text[..end].ends_with('\n');
            splices.push((end..end, if is_unended { format!("\n{added}") } else { added }));
            splices.extend(is_emptied.then(|| (whole_lines(text, table.header.clone()), String::new())));
            spliced(text, splices)
        }
    };
    confirm(edited, &document)
}

fn rendered(review: &Review) -> String {
    match review.definition.is_empty() {
        true => format!("\"{}\"", review.mark.name()),
        false => format!("{{ {} }}", render::pairs(review).join(", ")),
    }
}

fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    start..text[span.end..].find('\n').map_or(text.len(), |end| span.end + end + 1)
}

fn spliced(text: &str, mut splices: Vec<(Range<usize>, String)>) -> String {
    splices.sort_by_key(|(cut, _)| cut.start);
    let (mut edited, mut kept_from, ending) = (String::new(), 0, line_ending(text));
    for (cut, new) in splices {
        edited += text.get(kept_from..cut.start).unwrap_or_default();
        edited += &new.replace('\n', ending);
        kept_from = kept_from.max(cut.end);
    }
    edited + &text[kept_from..]
}
