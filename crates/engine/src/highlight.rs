//! Colours for a shell command, from the parser that judges it.

use serde::{Deserialize, Serialize};
use tree_sitter::Node;
use utoipa::ToSchema;

use crate::Span;
use crate::analysis::{MAX_COMMAND_BYTES, Parsed, parse_shell, starts_a_word};
use crate::wildcard::listed;

const KEYWORDS: &str = "if then elif else fi for select in while until do done case esac function";
const BUILTINS: &str = "export declare typeset readonly local unset unsetenv";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Program,
    Flag,
    String,
    Variable,
    Operator,
    Keyword,
    Comment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Highlight {
    pub span: Span,
    pub syntax: Syntax,
}

/// In order, and never overlapping. Empty for a command that is too much work to parse.
pub fn highlight(command: &str) -> Vec<Highlight> {
    let Some(Parsed { tree, documents, .. }) =
        (command.len() <= MAX_COMMAND_BYTES).then(|| parse_shell(command)).flatten()
    else {
        return Vec::new();
    };
    // Inner nodes paint over outer ones.
    let mut colours = vec![None; command.len()];
    let mut nodes = vec![tree.root_node()];
    while let Some(node) = nodes.pop() {
        let text = command.get(node.byte_range()).unwrap_or_default();
        let bytes = colours.get_mut(node.byte_range()).unwrap_or_default();
        match node.kind() {
            // The shell runs what follows a `#` inside a word, so that must not look like a comment.
            "comment" if !starts_a_word(command.get(..node.start_byte()).unwrap_or_default()) => {}
            "command_substitution" => bytes.fill(None),
            _ => syntax_of(node, text).into_iter().for_each(|syntax| bytes.fill(Some(syntax))),
        }
        if node.kind() != "simple_expansion" {
            nodes.extend(node.children(&mut node.walk()));
        }
    }
    // The parser is shown `<<` as `<`, and no body.
    for (start, _) in command.match_indices("<<") {
        if colours[start] == Some(Syntax::Operator) {
            colours[start + 1] = Some(Syntax::Operator);
        }
    }
    for document in documents {
        colours[document.body].fill(Some(Syntax::String));
    }
    runs(command, &colours)
}

fn syntax_of(node: Node, text: &str) -> Option<Syntax> {
    match node.kind() {
        "command_name" => Some(Syntax::Program),
        "word" if text.starts_with('-') => Some(Syntax::Flag),
        "string" | "raw_string" | "ansi_c_string" | "\"" => Some(Syntax::String),
        "simple_expansion" | "expansion" | "variable_name" | "${" => Some(Syntax::Variable),
        "comment" => Some(Syntax::Comment),
        "file_descriptor" => Some(Syntax::Operator),
        _ if node.is_named() || text == "}" => None,
        kind if listed(KEYWORDS, kind) => Some(Syntax::Keyword),
        kind if listed(BUILTINS, kind) => Some(Syntax::Program),
        _ => Some(Syntax::Operator),
    }
}

fn runs(command: &str, colours: &[Option<Syntax>]) -> Vec<Highlight> {
    let mut runs: Vec<Highlight> = Vec::new();
    for (start, letter) in command.char_indices() {
        let Some(syntax) = colours[start] else { continue };
        let end = start + letter.len_utf8();
        match runs.last_mut() {
            Some(last) if last.span.end == start && last.syntax == syntax => last.span.end = end,
            _ => runs.push(Highlight { span: Span { start, end }, syntax }),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(command: &str, expected: &str) {
        let named = |Highlight { span, syntax }| format!("{syntax:?}({})", &command[span.start..span.end]);
        assert_eq!(highlight(command).into_iter().map(named).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn colours_follow_the_syntax() {
        check("rm -rf é && ls # no", "Program(rm) Flag(-rf) Operator(&&) Program(ls) Comment(# no)");
        check("A=1 x 'é' 2>f", "Variable(A) Operator(=) Program(x) String('é') Operator(2>)");
        check(
            "if a; then b; fi",
            "Keyword(if) Program(a) Operator(;) Keyword(then) Program(b) Operator(;) Keyword(fi)",
        );
        check(
            "x \"a$B$(c d)\"",
            "Program(x) String(\"a) Variable($B) Operator($() Program(c) Operator()) String(\")",
        );
        check("cat <<E\nrm a\nE\nls", "Program(cat) Operator(<<) String(rm a\n) Program(ls)");
    }

    #[test]
    fn there_are_none_past_the_limits() {
        check(&"a ".repeat(MAX_COMMAND_BYTES), "");
        check(&"a;".repeat(100_000), "");
    }
}
