//! Pipelines and `&&` and `||` lists.
//!
//! The parser hangs a trailing redirect on the whole list, and nests a long list deeply. So a statement
//! is first laid out flat, in the order of its text.

use tree_sitter::Node;

use super::{Source, children};
use crate::analysis::Walk;
use crate::analysis::word::{ANY, Word};

/// A command or a compound statement, with the redirects that follow it.
#[derive(Default)]
pub struct Stage<'t> {
    pub body: Option<Node<'t>>,
    pub redirects: Vec<Node<'t>>,
}

#[derive(Default)]
struct Pipeline<'t> {
    /// It runs if what came before failed (`||`), not if that succeeded.
    on_failure: bool,
    negated: bool,
    stages: Vec<Stage<'t>>,
}

fn flatten(statement: Node<'_>) -> Vec<Pipeline<'_>> {
    let (mut pipelines, mut pipeline, mut stage) = (Vec::new(), Pipeline::default(), Stage::default());
    let mut pending = vec![statement];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "list" | "pipeline" | "redirected_statement" | "negated_command" => {
                pending.extend(children(node).into_iter().rev());
            }
            "file_redirect" => stage.redirects.push(node),
            "comment" => {}
            "!" => pipeline.negated = true,
            "|" | "|&" => pipeline.stages.push(std::mem::take(&mut stage)),
            operator @ ("&&" | "||") => {
                pipeline.stages.push(std::mem::take(&mut stage));
                let next = Pipeline { on_failure: operator == "||", ..Pipeline::default() };
                pipelines.push(std::mem::replace(&mut pipeline, next));
            }
            _ => {
                // Only a tree with errors has two bodies in a row.
                if stage.body.is_some() {
                    pipeline.stages.push(std::mem::take(&mut stage));
                }
                stage.body = Some(node);
            }
        }
    }
    pipeline.stages.push(stage);
    pipelines.push(pipeline);
    pipelines
}

impl Walk<'_> {
    pub(super) fn chain(&mut self, statement: Node, source: Source) -> Word {
        let mut printed = Word::default();
        let mut is_certain = true;
        for (index, pipeline) in flatten(statement).iter().enumerate() {
            if !self.spend(self.shell.state.size() * 8) {
                break;
            }
            if index == 0 {
                printed = self.pipeline(pipeline, source);
                continue;
            }
            let failed = self.take_failure();
            is_certain &= failed.ended && !pipeline.on_failure;
            if pipeline.on_failure {
                let succeeded = std::mem::replace(&mut self.shell.state, failed);
                printed.push(&self.pipeline(pipeline, source));
                self.shell.failed = Some(self.take_failure());
                self.shell.state.merge(&succeeded);
            } else {
                printed.push(&self.pipeline(pipeline, source));
                let mut either = self.take_failure();
                either.merge(&failed);
                self.shell.failed = Some(either);
            }
        }
        if is_certain { printed } else { printed.with(ANY) }
    }

    fn pipeline(&mut self, pipeline: &Pipeline, source: Source) -> Word {
        let Some((last, earlier)) = pipeline.stages.split_last() else { return Word::default() };
        let (input, first_effect) = (self.input.clone(), self.found.effects.len());
        for stage in earlier {
            self.input = self.in_subshell(|walk| walk.stage(stage, source));
            if self.input == Word::terminal() {
                self.input = Word::unknown();
            }
        }
        let before = (!earlier.is_empty()).then(|| self.shell.state.clone());
        self.first_piped = (!earlier.is_empty()).then_some(first_effect);
        let printed = self.stage(last, source);
        self.input = input;
        if before.is_some() || pipeline.negated {
            self.settle();
        }
        // zsh runs the last stage in the shell itself, and bash does not.
        before.into_iter().for_each(|before| self.shell.state.merge(&before));
        printed
    }
}
