//! Looks over a tree for the places where the parser and the shell part ways.

use std::ops::Range;

use tree_sitter::{Node, Tree};

#[derive(Default)]
pub struct Survey {
    /// The tree has an error, leaves text out, or has a comment where the shell would see none.
    pub is_flawed: bool,
    /// Where a line of assignments ends that the parser took for the start of the next line's command.
    pub missed_ends: Vec<usize>,
}

impl Survey {
    /// `view` is `text` as the parser was shown it.
    pub fn of(tree: &Tree, text: &str, view: &[u8]) -> Self {
        let root = tree.root_node();
        let outside = [0..root.start_byte(), root.end_byte()..view.len()];
        let is_flawed = root.has_error() || !outside.into_iter().all(|gap| is_blank(view, gap));
        let mut survey = Self { is_flawed, ..Self::default() };
        let (mut parents, mut cursor) = (vec![root], root.walk());
        while let Some(parent) = parents.pop() {
            let (kind, mut previous) = (parent.kind(), None::<Node>);
            let (mut is_prefix, holds_words) = (kind == "command", holds_words(kind));
            for node in parent.children(&mut cursor) {
                let kind = node.kind();
                if let Some(previous) = previous {
                    let gap = previous.end_byte()..node.start_byte();
                    survey.is_flawed |= holds_words && !is_blank(view, gap.clone());
                    survey.is_flawed |= continues_keyword(text, previous, gap.clone());
                    if is_prefix && previous.kind() != "comment" && ends_line(view, gap.clone(), kind) {
                        survey.missed_ends.push(gap.start);
                    }
                }
                survey.is_flawed |=
                    kind == "comment" && !starts_a_word(text.get(..node.start_byte()).unwrap_or_default());
                is_prefix &= kind != "command_name";
                parents.extend((node.child_count() > 0).then_some(node));
                previous = Some(node);
            }
        }
        survey
    }
}

/// Whether nothing but space can stand between its children, as it can inside a word.
fn holds_words(kind: &str) -> bool {
    matches!(kind, "program" | "list" | "pipeline" | "subshell" | "do_group" | "case_item" | "file_redirect")
        || ["command", "_statement", "_clause", "_substitution", "_assignments"]
            .iter()
            .any(|ending| kind.ends_with(ending) && kind != "test_command")
}

fn is_blank(view: &[u8], gap: Range<usize>) -> bool {
    view.get(gap).unwrap_or_default().iter().all(|byte| byte.is_ascii_whitespace() || *byte == b'\\')
}

/// The shell joins a continued line with no space, so a keyword may be only the start of a word.
fn continues_keyword(text: &str, previous: Node, gap: Range<usize>) -> bool {
    text.get(gap).is_some_and(|gap| !gap.is_empty() && gap.trim_start_matches("\\\n").is_empty())
        && !previous.is_named()
        && previous.kind().ends_with(|last: char| last.is_ascii_lowercase() || matches!(last, '!' | '{'))
}

fn ends_line(view: &[u8], gap: Range<usize>, next_kind: &str) -> bool {
    let gap = view.get(gap).unwrap_or_default();
    let is_end = |line: &[u8]| line.ends_with(b"\n") && !line.ends_with(b"\\\n");
    !gap.is_empty() && (next_kind == "comment" || gap.split_inclusive(|byte| *byte == b'\n').any(is_end))
}

pub fn starts_a_word(before: &str) -> bool {
    let before = before.trim_end_matches("\\\n");
    before.is_empty()
        || before
            .strip_suffix([' ', '\t', '\n', ';', '&', '|', '('])
            .is_some_and(|rest| !rest.ends_with('\\'))
}
