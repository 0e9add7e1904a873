//! Changes a policy's text in place. Every byte outside the change stays as it was.

mod change;
mod replace;
mod statements;

use std::ops::Range;

pub use change::{Change, Refusal};
pub use replace::{remove_server, replace_rule};

pub use super::reviews::set_reviews;
use super::{Document, Problem, Rule, Server, read, render};
use crate::Mode;
use crate::mcp::server_key;

/// Adds `rule` after the others.
pub fn add_rule(text: &str, rule: &Rule) -> Result<String, Problem> {
    add_rules(text, std::slice::from_ref(rule))
}

pub fn add_rules(text: &str, rules: &[Rule]) -> Result<String, Problem> {
    let (mut document, layout) = read::document(text)?;
    document.rules.extend_from_slice(rules);
    let rendered = rules.iter().map(render::pairs);
    let edited = match layout.rules.last().filter(|last| is_inline(text, last)) {
        Some(last) => {
            let items: String = rendered.map(|pairs| format!(",\n  {{ {} }}", pairs.join(", "))).collect();
            splice(text, last.end..last.end, &items)
        }
        None => {
            let tables: Vec<String> =
                rendered.map(|pairs| format!("[[rule]]\n{}\n", pairs.join("\n"))).collect();
            append(text, &tables.join("\n"))
        }
    };
    confirm(edited, &document)
}

/// Removes the rule at `index`. Comments above and below it stay.
pub fn remove_rule(text: &str, index: usize) -> Result<String, Problem> {
    let (mut document, layout) = read::document(text)?;
    let span = layout.rules.get(index).ok_or_else(|| Problem::at(0, "there is no such rule"))?;
    document.rules.remove(index);
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let cut = if !is_inline(text, span) {
        let before = before.trim_end_matches([' ', '\t']);
        // The blank line that set the rule apart goes with it.
        let unspaced = before.strip_suffix(line_ending(text)).filter(|rest| rest.ends_with('\n'));
        unspaced.unwrap_or(before).len()..after.find('\n').map_or(text.len(), |end| span.end + end + 1)
    } else if document.rules.is_empty() {
        // `rule = []` would leave no room for a `[[rule]]`.
        let opening = before.rfind('[').unwrap_or(0);
        let line = before[..opening].rfind('\n').map_or(start_of(text), |end| end + 1);
        line..after.find(']').map_or(span.end, |closing| span.end + closing + 1)
    } else {
        span.start..text.len() - after.trim_start().strip_prefix(',').unwrap_or(after).len()
    };
    confirm(splice(text, cut, ""), &document)
}

/// Sets the mode of the whole policy, or of one MCP server.
pub fn set_mode(text: &str, server: Option<&str>, mode: Mode) -> Result<String, Problem> {
    let (mut document, layout) = read::document(text)?;
    let quoted = format!("\"{}\"", mode.name());
    let Some(server) = server else {
        document.mode = Some(mode);
        let top = below_opening_comments(text);
        let edited = match layout.mode {
            Some(span) => splice(text, span, &quoted),
            None if top == text.len() => append(text, &format!("mode = {quoted}\n")),
            None => splice(text, top..top, &format!("mode = {quoted}\n\n")),
        };
        return confirm(edited, &document);
    };
    let (name, edited) =
        match layout.server_modes.iter().find(|(name, _)| server_key(name) == server_key(server)) {
            Some((name, span)) => (name.as_str(), splice(text, span.clone(), &quoted)),
            None => (server, append(text, &format!("[server.{}]\nmode = {quoted}\n", render::key(server)))),
        };
    document.servers.insert(name.to_owned(), Server { mode });
    confirm(edited, &document)
}

/// Where the first entry begins, counting the comments that touch it but not a `#:schema` line.
fn below_opening_comments(text: &str) -> usize {
    let (mut top, mut end) = (start_of(text), start_of(text));
    for line in text[end..].split_inclusive('\n') {
        end += line.len();
        match line.trim() {
            line if line.is_empty() || line.starts_with("#:") => top = end,
            line if line.starts_with('#') => {}
            _ => return top,
        }
    }
    end
}

fn start_of(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

fn is_inline(text: &str, rule: &Range<usize>) -> bool {
    text[rule.start..].starts_with('{')
}

pub(super) fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn append(text: &str, block: &str) -> String {
    let ending = &text[text.trim_end_matches(['\r', '\n']).len()..];
    let breaks = if read::is_blank(text) { 0 } else { 2_usize.saturating_sub(ending.matches('\n').count()) };
    splice(text, text.len()..text.len(), &("\n".repeat(breaks) + block))
}

fn splice(text: &str, cut: Range<usize>, new: &str) -> String {
    [&text[..cut.start], &new.replace('\n', line_ending(text)), &text[cut.end..]].concat()
}

/// An edit counts only if the new text says just what was meant.
pub(super) fn confirm(edited: String, meant: &Document) -> Result<String, Problem> {
    if Document::parse(&edited)? == *meant {
        Ok(edited)
    } else {
        Err(Problem::at(0, "the file's layout does not allow this change; make it in an editor"))
    }
}
