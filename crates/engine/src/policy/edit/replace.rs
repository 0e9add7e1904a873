//! Rewrites only the keys that change. A comment among them stays, on a line of its own if need be.

use std::ops::Range;

use serde_json::{Map, Value};

use super::statements::{Statement, comments, statements};
use super::{confirm, is_inline, line_ending};
use crate::mcp::server_key;
use crate::policy::{Problem, Rule, read, render};

/// A piece of the text, and the lines that take its place.
type Rewrite = (Range<usize>, Vec<String>);

/// Puts `rule` in place of the one at `index`.
pub fn replace_rule(text: &str, index: usize, rule: &Rule) -> Result<String, Problem> {
    let (mut document, layout) = read::document(text)?;
    let span = layout.rules.get(index).ok_or_else(|| Problem::at(0, "there is no such rule"))?;
    let old = std::mem::replace(&mut document.rules[index], rule.clone());
    let rewrites = if old == *rule {
        Vec::new()
    } else if is_inline(text, span) {
        vec![(span.clone(), vec![format!("{{ {} }}", render::pairs(rule).join(", "))])]
    } else {
        changed_keys(text, span, &fields(&old), &fields(rule))
    };
    confirm(rewrite(text, rewrites), &document)
}

/// Takes away a server's own mode, so that it follows the policy's.
pub fn remove_server(text: &str, server: &str) -> Result<String, Problem> {
    let (mut document, _) = read::document(text)?;
    document.servers.retain(|name, _| server_key(name) != server_key(server));
    let goes = |Statement { path, .. }: &Statement| match path.as_slice() {
        [table, ..] if table != "server" => false,
        [_, name, ..] => server_key(name) == server_key(server),
        _ => document.servers.is_empty(),
    };
    let gone = statements(text).into_iter().filter(goes);
    confirm(rewrite(text, gone.map(|statement| (statement.span, Vec::new())).collect()), &document)
}

fn fields(rule: &Rule) -> Map<String, Value> {
    match serde_json::to_value(rule) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

fn changed_keys(
    text: &str,
    rule: &Range<usize>,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Vec<Rewrite> {
    let mut unplaced = new.clone();
    unplaced.retain(|key, value| old.get(key) != Some(value));
    let (mut rewrites, mut end_of_pairs) = (Vec::new(), rule.start);
    let own = statements(text).into_iter().filter(|statement| rule.contains(&statement.span.start));
    for Statement { span, path, table_depth } in own {
        let Some(keys) = path.strip_prefix(&["rule".to_owned()]) else { continue };
        // Below a header such as `[rule.not]`, a new pair would belong to that table.
        let is_direct = table_depth == 1;
        if is_direct {
            end_of_pairs = span.end;
        }
        if let Some(key) = keys.first().filter(|key| old.get(*key) != new.get(*key)) {
            let placed = is_direct.then(|| unplaced.shift_remove_entry(key)).flatten();
            rewrites.push((span, render::pairs(&Map::from_iter(placed))));
        }
    }
    if !unplaced.is_empty() {
        let next_line = text[end_of_pairs..].find('\n').map_or(text.len(), |end| end_of_pairs + end + 1);
        rewrites.push((next_line..next_line, render::pairs(&unplaced)));
    }
    rewrites
}

fn rewrite(text: &str, mut rewrites: Vec<Rewrite>) -> String {
    rewrites.sort_by_key(|(span, _)| (span.start, span.end));
    let mut edited = String::new();
    let mut done = 0;
    for (span, lines) in rewrites {
        edited.push_str(&text[done.min(span.start)..span.start]);
        done = span.end;
        let mut new = comments(&text[span.clone()]) + &lines.join("\n");
        if span.is_empty() {
            new = [if edited.ends_with('\n') { "" } else { "\n" }, &new, "\n"].concat();
        } else if lines.is_empty() {
            // Its line goes too, unless a comment is left on it.
            let rest = text[span.end..].trim_start_matches([' ', '\t']);
            let next = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n'));
            if next.is_some() {
                edited.truncate(edited.trim_end_matches([' ', '\t']).len());
            }
            done = text.len() - next.unwrap_or(rest).len();
        }
        edited.push_str(&new.replace('\n', line_ending(text)));
    }
    edited + &text[done..]
}
