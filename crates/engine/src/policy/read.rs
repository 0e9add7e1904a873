//! Reads a policy's TOML. Walking the tree by hand lets keys be in any case and errors name the mend.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use serde_json::Number;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Terms;
use super::vocabulary::{self, TOOL_TYPES};
use super::{Comparison, Conditions, Document, Problem, Rule, Scalar, Server, reviews};
use crate::handwritten;
use crate::mcp::server_key;

pub type Node<'a> = Spanned<DeValue<'a>>;
pub type Parsed<T> = Result<T, Problem>;

pub const DOCUMENT_KEYS: [&str; 4] = ["mode", "server", "tools", "rule"];
/// A condition's keys, then a rule's own.
pub const RULE_KEYS: [&str; 19] = [
    "agent",
    "server",
    "tool",
    "tool_type",
    "command",
    "directory",
    "project",
    "effect",
    "target",
    "risk",
    "argument",
    "all",
    "any",
    "not",
    "outcome",
    "name",
    "up_to",
    "why",
    "approval",
];
pub const CONDITION_KEYS: &[&str] = RULE_KEYS.split_at(14).0;
pub const COMPARISON_KEYS: [&str; 9] = ["exists", "eq", "contains", "glob", "regex", "lt", "le", "gt", "ge"];

/// Where a document's pieces are in its text.
#[derive(Debug, Default)]
pub struct Layout {
    pub mode: Option<Range<usize>>,
    pub server_modes: BTreeMap<String, Range<usize>>,
    pub reviews: Vec<reviews::Table>,
    pub rules: Vec<Range<usize>>,
}

/// Whether `text` has nothing in it, as in the moment when an editor has begun to save.
pub fn is_blank(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim().is_empty()
}

impl Document {
    /// Reads the shape only. [`Policy::load`](super::Policy::load) also checks what the rules say.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Ok(document(text)?.0)
    }
}

impl FromStr for Conditions {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        conditions(&root(text)?)
    }
}

pub fn document(text: &str) -> Parsed<(Document, Layout)> {
    let root = root(text)?;
    let fields = Fields::of(&root, &DOCUMENT_KEYS)?;
    let mut document = Document { mode: fields.one("mode", word)?, ..Document::default() };
    let mut layout = Layout { mode: fields.get("mode").map(Node::span), ..Layout::default() };
    for (name, node) in fields.one("server", table)?.into_iter().flatten() {
        let name = name.get_ref();
        if document.servers.keys().any(|other| server_key(other) == server_key(name)) {
            return Err(fault(node, format!("server `{name}` is given twice; keep one")));
        }
        let mode = Fields::of(node, &["mode"])?.get("mode");
        let mode = mode.ok_or_else(|| fault(node, "this server has no mode; add `mode = \"safe\"`"))?;
        document.servers.insert(name.to_string(), Server { mode: word(mode)? });
        layout.server_modes.insert(name.to_string(), mode.span());
    }
    (document.reviews, layout.reviews) = fields.one("tools", reviews::read)?.unwrap_or_default();
    // `[[rule]]` and `[[Rule]]` are two lists to TOML and one to the person.
    let mut rules = Vec::new();
    for (_, list) in fields.0.iter().filter(|(key, _)| *key == "rule") {
        let list = list.get_ref().as_array().ok_or_else(|| fault(list, "begin each rule with `[[rule]]`"))?;
        rules.extend(list.iter());
    }
    rules.sort_by_key(|node| node.span().start);
    for node in rules {
        document.rules.push(rule(node)?);
        layout.rules.push(node.span().start..end_of(node));
    }
    Ok((document, layout))
}

fn root(text: &str) -> Parsed<Node<'_>> {
    let root = handwritten::parse(text)?;
    Ok(Spanned::new(root.span(), DeValue::Table(root.into_inner())))
}

/// The span of a table with a header is only that header.
pub fn end_of(node: &Node) -> usize {
    let inner = match node.get_ref() {
        DeValue::Table(table) => table.values().map(end_of).max(),
        DeValue::Array(array) => array.iter().map(end_of).max(),
        _ => None,
    };
    node.span().end.max(inner.unwrap_or(0))
}

fn rule(node: &Node) -> Parsed<Rule> {
    let fields = Fields::of(node, &RULE_KEYS)?;
    let missing =
        || fault(node, "this rule has no outcome; add `outcome = \"allow\"`, `\"ask\"` or `\"deny\"`");
    Ok(Rule {
        name: fields.one("name", text)?,
        outcome: fields.one("outcome", word)?.ok_or_else(missing)?,
        when: conditions_in(&fields)?,
        up_to: fields.one("up_to", word)?,
        why: fields.one("why", text)?,
        approval: fields.one("approval", terms)?,
    })
}

fn terms(node: &Node) -> Parsed<Terms> {
    let fields = Fields::of(node, &["by", "count", "not_own", "passkey"])?;
    let count = |node: &Node| {
        let whole = number(node)?.as_u64().and_then(|count| count.try_into().ok());
        whole.ok_or_else(|| not_a(node, "a whole number"))
    };
    Ok(Terms {
        by: fields.many("by", text)?,
        count: fields.one("count", count)?,
        not_own: fields.one("not_own", flag)?,
        passkey: fields.one("passkey", flag)?,
    })
}

fn conditions(node: &Node) -> Parsed<Conditions> {
    conditions_in(&Fields::of(node, CONDITION_KEYS)?)
}

fn conditions_in(fields: &Fields) -> Parsed<Conditions> {
    let arguments = fields.one("argument", table)?.into_iter().flatten();
    Ok(Conditions {
        agent: fields.many("agent", text)?,
        server: fields.many("server", text)?,
        tool: fields.many("tool", text)?,
        tool_type: fields.many("tool_type", |node| one_of(node, "tool type", &TOOL_TYPES))?,
        command: fields.many("command", text)?,
        directory: fields.many("directory", text)?,
        project: fields.many("project", text)?,
        effect: fields.many("effect", |node| one_of(node, "effect", &vocabulary::effect_words()))?,
        target: fields.many("target", text)?,
        risk: fields.one("risk", word)?,
        argument: arguments
            .map(|(path, node)| Ok((path.get_ref().to_string(), comparison(node)?)))
            .collect::<Parsed<_>>()?,
        all: fields.many("all", conditions)?,
        any: fields.many("any", conditions)?,
        not: fields.one("not", conditions)?.map(Box::new),
    })
}

fn comparison(node: &Node) -> Parsed<Comparison> {
    let example = "test an argument as in `argument.method.eq = \"GET\"`, and quote a path with dots in it";
    let nested =
        node.get_ref().as_table().is_none_or(|tests| tests.values().any(|test| test.get_ref().is_table()));
    if nested {
        return Err(fault(node, example));
    }
    let fields = Fields::of(node, &COMPARISON_KEYS)?;
    Ok(Comparison {
        exists: fields.one("exists", flag)?,
        eq: fields.many("eq", scalar)?,
        contains: fields.many("contains", text)?,
        glob: fields.many("glob", text)?,
        regex: fields.many("regex", text)?,
        lt: fields.one("lt", number)?,
        le: fields.one("le", number)?,
        gt: fields.one("gt", number)?,
        ge: fields.one("ge", number)?,
    })
}

/// A table's values, under the proper spelling of their keys.
pub struct Fields<'a>(Vec<(&'static str, &'a Node<'a>)>);

impl<'a> Fields<'a> {
    pub fn of(node: &'a Node<'a>, known: &[&'static str]) -> Parsed<Self> {
        let mut fields = Self(Vec::new());
        for (written, value) in table(node)? {
            let at_key = |message| Problem::at(written.span().start, message);
            let key = match vocabulary::position("key", written.get_ref(), known) {
                Ok(position) => known[position],
                Err(_) if written.get_ref().eq_ignore_ascii_case("mode") => {
                    return Err(at_key("`mode` is inside a rule; move it to the top of the file".into()));
                }
                Err(message) => return Err(at_key(message)),
            };
            if key != "rule" && fields.get(key).is_some() {
                return Err(at_key(format!("`{key}` is given twice; keep one")));
            }
            fields.0.push((key, value));
        }
        Ok(fields)
    }

    fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, node)| *node)
    }

    pub fn one<T>(&self, key: &str, read: impl Fn(&'a Node<'a>) -> Parsed<T>) -> Parsed<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// One value or a list of them. An empty list would quietly drop a condition, so it is refused.
    pub fn many<T>(&self, key: &str, read: impl Fn(&'a Node<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        let Some(node) = self.get(key) else { return Ok(Vec::new()) };
        match node.get_ref().as_array() {
            Some(list) if list.is_empty() => {
                Err(fault(node, format!("`{key}` is empty; fill it or remove it")))
            }
            Some(list) => list.iter().map(read).collect(),
            None => Ok(vec![read(node)?]),
        }
    }
}

/// Only the file itself, whose span is `0..0`, may be empty.
pub fn table<'a>(node: &'a Node<'a>) -> Parsed<&'a DeTable<'a>> {
    match node.get_ref().as_table() {
        Some(table) if table.is_empty() && node.span().end > 0 => {
            Err(fault(node, "there is nothing in this; fill it or remove it"))
        }
        Some(table) => Ok(table),
        None => Err(not_a(node, "a table such as `{ key = \"value\" }`")),
    }
}

pub fn text(node: &Node) -> Parsed<String> {
    node.get_ref().as_str().map(str::to_owned).ok_or_else(|| not_a(node, "text in quotes"))
}

pub fn word<T: FromStr<Err = String>>(node: &Node) -> Parsed<T> {
    text(node)?.trim().parse().map_err(|message| fault(node, message))
}

fn one_of(node: &Node, what: &str, known: &[&str]) -> Parsed<String> {
    let position = vocabulary::position(what, text(node)?.trim(), known);
    Ok(known[position.map_err(|message| fault(node, message))?].to_owned())
}

fn flag(node: &Node) -> Parsed<bool> {
    node.get_ref().as_bool().ok_or_else(|| not_a(node, "true or false"))
}

fn number(node: &Node) -> Parsed<Number> {
    let number = match node.get_ref() {
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Number::from),
        DeValue::Float(float) => float.as_str().parse().ok().and_then(Number::from_f64),
        _ => None,
    };
    number.ok_or_else(|| not_a(node, "a finite number without quotes"))
}

fn scalar(node: &Node) -> Parsed<Scalar> {
    match node.get_ref() {
        DeValue::Boolean(flag) => Ok(Scalar::Boolean(*flag)),
        DeValue::Integer(_) | DeValue::Float(_) => number(node).map(Scalar::Number),
        _ => text(node).map(Scalar::Text),
    }
}

pub fn not_a(node: &Node, wanted: &str) -> Problem {
    fault(node, format!("write {wanted} in place of this {}", node.get_ref().type_str()))
}

pub fn fault(node: &Node, message: impl Into<String>) -> Problem {
    Problem::at(node.span().start, message)
}
