//! Simple commands and assignments.

use std::ops::Range;

use tree_sitter::Node;

use super::chains::Stage;
use super::words::Quoting;
use super::{Source, children, is_name};
use crate::Reason;
use crate::analysis::word::{ANY, SPLIT, Word};
use crate::analysis::{Walk, secrets};

const MAX_VARIABLES: usize = 1000;

impl Walk<'_> {
    pub(super) fn stage(&mut self, stage: &Stage, source: Source) -> Word {
        let is_simple = |body: Node| {
            matches!(body.kind(), "command" | "declaration_command" | "unset_command" | "test_command")
                || body.kind().starts_with("variable_assignment")
        };
        // A loop reads its body's text again on each turn.
        let size: usize = stage.body.iter().chain(&stage.redirects).map(|node| node.byte_range().len()).sum();
        if !self.spend(20 + size / 2) {
            return Word::unknown();
        }
        if stage.body.is_none_or(is_simple) {
            return self.in_each_folder(|walk| walk.simple_command(stage, source));
        }
        let input = self.input.clone();
        let mut redirects = Vec::new();
        for folder in self.shell.state.folders.clone() {
            self.cwd = folder;
            redirects.push(self.open_redirects(&stage.redirects, source));
        }
        // Several commands share the input, so no one of them is known to get all of it.
        self.input = self.input.some_lines();
        let printed =
            stage.body.map(|body| self.deeper(|walk| walk.compound(body, source))).unwrap_or_default();
        self.input = input;
        redirects.iter().fold(printed.clone(), |_, opened| self.close_redirects(opened, printed.clone()))
    }

    /// Judges a command once for each folder that the shell may be in.
    fn in_each_folder(&mut self, command: impl Fn(&mut Self) -> Word) -> Word {
        if let [folder] = self.shell.state.folders.as_slice() {
            self.cwd = folder.clone();
            return command(self);
        }
        let start = self.shell.state.clone();
        let mut so_far: Option<(Word, super::State, super::State)> = None;
        for folder in &start.folders {
            self.shell.state = start.clone();
            (self.shell.state.folders, self.cwd) = (vec![folder.clone()], folder.clone());
            let mut printed = command(self);
            let mut failed = self.take_failure();
            if let Some((other_printed, succeeded, other_failed)) = &so_far {
                printed = printed.or(other_printed);
                self.shell.state.merge(succeeded);
                failed.merge(other_failed);
            }
            so_far = Some((printed, self.shell.state.clone(), failed));
        }
        let (printed, failed) = so_far.map(|(printed, _, failed)| (printed, failed)).unzip();
        self.shell.failed = failed;
        printed.unwrap_or_default()
    }

    fn simple_command(&mut self, stage: &Stage, source: Source) -> Word {
        let input = self.input.clone();
        let (mut assignments, mut word_nodes, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        let mut words = Vec::new();
        if let Some(body) = stage.body {
            self.point_at(body, source);
            match body.kind() {
                "variable_assignment" => assignments.push(body),
                "test_command" => words = self.test_words(body, source),
                "declaration_command" => words = self.declaration_words(body, source),
                _ => {
                    for node in children(body) {
                        match node.kind() {
                            "variable_assignment" => assignments.push(node),
                            "file_redirect" => redirects.push(node),
                            // `time (a; b)`
                            "subshell" => drop(self.deeper(|walk| walk.compound(node, source))),
                            _ => word_nodes.push(node),
                        }
                    }
                }
            }
        }
        redirects.extend(&stage.redirects);
        let is_between = |one: &Node, other: &Node| {
            let next = redirects.partition_point(|redirect| redirect.start_byte() < one.end_byte());
            redirects.get(next).is_some_and(|redirect| redirect.start_byte() < other.start_byte())
        };
        for run in word_nodes.chunk_by(|one, other| !is_between(one, other)) {
            words.extend(self.words(source, run));
        }
        let opened = self.open_redirects(&redirects, source);
        words.extend(opened.arguments.iter().cloned());

        let prefix = self.shell.prefix.len();
        let mut cannot_fail = words.is_empty() && redirects.is_empty();
        for node in assignments {
            cannot_fail &= !source.of(node).contains(['(', '`']);
            match self.assigned(node, source) {
                Some((name, value)) if words.is_empty() => self.assign(&name, value, false),
                Some((name, value)) => {
                    self.judge_exported(&name, &value);
                    self.shell.prefix.push((name, value));
                }
                None => {}
            }
        }
        // With only an input, zsh prints it, and so does bash in `$(<file)`.
        let printed = if words.is_empty() && !redirects.is_empty() && self.input != Word::terminal() {
            self.input.clone()
        } else {
            self.run_words(&words)
        };
        if cannot_fail {
            self.shell.failed = Some(self.shell.state.unreached());
        }
        self.shell.prefix.truncate(prefix);
        self.input = input;
        self.close_redirects(&opened, printed)
    }

    fn test_words(&mut self, node: Node, source: Source) -> Vec<Word> {
        let is_double = source.of(node).starts_with("[[");
        let words = self.words_in(source, node.byte_range(), &[node], is_double);
        // The parser can take the end of one test, and the commands up to the next, for a pattern.
        if words.iter().filter(|word| word.text == "]]").count() > 1 {
            self.note(Reason::Unreadable);
        }
        words.iter().for_each(|word| self.refuse_hidden_code(word));
        words
    }

    fn declaration_words(&mut self, node: Node, source: Source) -> Vec<Word> {
        let mut words = Vec::new();
        let is_assignment = |node: &Node| node.kind() == "variable_assignment";
        for run in children(node).chunk_by(|one, other| !is_assignment(one) && !is_assignment(other)) {
            if !is_assignment(&run[0]) {
                words.extend(self.words(source, run));
            } else if let Some((name, value)) = self.assigned(run[0], source) {
                words.push(value.with(format!("{name}={}", value.text)));
            } else {
                words.push(Word::new("_"));
            }
        }
        words
    }

    /// The name and value in an assignment. An array is stored at once.
    fn assigned(&mut self, node: Node, source: Source) -> Option<(String, Word)> {
        let parts = children(node);
        let (target, operator) = (parts.first()?, parts.get(1)?);
        let name = source.of(*target).split('[').next()?;
        let appends = operator.kind() == "+=";
        if let Some(array) = parts.get(2).filter(|value| value.kind() == "array") {
            let items =
                children(*array).into_iter().filter(|item| item.is_named() && item.kind() != "comment");
            let mut values: Vec<Word> = items.flat_map(|item| self.words(source, &[item])).collect();
            values.iter().for_each(|value| self.remember_path(value));
            let key = format!("{name}[@]");
            if appends {
                values.insert(0, self.shell.state.get(&key).cloned().unwrap_or_else(Word::unknown));
                values.retain(|value| !value.text.is_empty());
            }
            let all = Word::join(&values, SPLIT);
            // zsh ties the array `path` to `PATH`.
            self.assign(if name == "path" { "PATH" } else { name }, all.with(ANY), false);
            self.shell.state.set(&key, all, false);
            return None;
        }
        let mut value = self.value(source, operator.end_byte()..node.end_byte(), &[node]);
        if target.kind() == "subscript" {
            self.arithmetic(source, target.byte_range(), &[*target]);
            self.remember_path(&value);
            value = value.with(ANY);
        } else if appends {
            value = Word::join(&[self.variable(name), value], SPLIT);
            value.text = value.text.replace(SPLIT, "");
        }
        Some((name.to_owned(), value))
    }

    pub(super) fn assign(&mut self, name: &str, value: Word, export: bool) {
        if !is_name(name) {
            return self.note(Reason::Unreadable);
        }
        if self.shell.state.size() > MAX_VARIABLES || !self.spend(self.shell.state.size() * 4) {
            self.budget = 0;
            return;
        }
        if export || self.shell.state.is_exported(name) {
            self.judge_exported(name, &value);
        } else {
            self.judge_shell_variable(name, &value);
        }
        self.refuse_hidden_code(&value);
        self.remember_path(&value);
        self.shell.state.set(name, value, export);
    }

    /// Keeps what matters about a value that a later branch or loop may blur.
    pub(super) fn remember_path(&mut self, value: &Word) {
        let path = self.absolute(value).filter(|_| value.text.contains(['.', '/']));
        self.shell.has_named_sayso |= value.text.rsplit('/').next() == Some("sayso")
            && path.as_deref().is_none_or(|path| !self.is_folder(path));
        if let Some(path) = path {
            self.shell.has_named_a_secret |= secrets::is_secret(&path, &self.around.home);
            self.shell.has_named_sayso_file |= self.is_sayso(&path);
        }
    }

    /// Bash runs a substitution in an array's index wherever text is taken as a number or a name.
    pub(super) fn refuse_hidden_code(&mut self, word: &Word) {
        let text = word.shown();
        let is_index = |(before, after): (&str, &str)| {
            before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
                && !before.contains('\n')
                && after.split(']').next().is_some_and(|index| index.contains("$(") || index.contains('`'))
        };
        if text.split_once('[').is_some_and(is_index) {
            self.note(Reason::Unreadable);
        }
    }

    /// Follows the substitutions in an arithmetic expression, and the variables that it may set.
    pub(super) fn arithmetic(&mut self, source: Source, range: Range<usize>, nodes: &[Node]) {
        let expression = self.scan_range(source, range, nodes, Quoting::Document);
        self.count_with(&expression);
    }

    pub(super) fn count_with(&mut self, expression: &Word) {
        if ["=", "++", "--"].iter().any(|operator| expression.text.contains(operator)) {
            let names =
                expression.text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            for name in names.filter(|name| is_name(name)) {
                let number = Word::new(crate::analysis::word::NAME);
                let value = self.shell.state.get(name).map_or(number.clone(), |old| old.or(&number));
                self.assign(name, value, false);
            }
        }
    }
}
