//! Works out what a call will do. Never runs the agent's code or a repository's configured hooks.

mod deletes;
mod diff;
mod discards;
mod glance;
mod patch;
mod pushes;
mod repository;
mod tracked;

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_engine::{
    Action, Analysis, Call, Catalogue, EffectKind, Highlight, Reason, Risk, Span, Step, Surroundings, Syntax,
    Work, analyse_steps, highlight,
};
use sayso_protocol::preview::{Forecast, Listing, Preview};

pub(crate) use self::diff::hunks_between;
use self::glance::Glance;
use self::repository::Repository;
use crate::rulebook::Rulebook;

const PATIENCE: Duration = Duration::from_secs(2);
/// How many of a listing are named.
const NAMED: usize = 20;
const MAX_BODY_BYTES: usize = 64 << 10;

/// What every part of one preview works with.
struct Scene<'a> {
    catalogue: &'a Catalogue,
    call: &'a Call,
    around: &'a Surroundings,
    deadline: Instant,
}

/// What was learnt about one step. By default, nothing.
#[derive(Default)]
struct Finding {
    items: Vec<Forecast>,
    /// A fingerprint of each thing that is destroyed, sent or run. None if some were not found.
    stakes: Option<BTreeSet<u64>>,
    is_certain: bool,
}

/// Blocks, for a limited time.
pub fn preview(rulebook: &Rulebook, call: &Call, around: &Surroundings) -> Preview {
    let scene = Scene { catalogue: &rulebook.catalogue(), call, around, deadline: Instant::now() + PATIENCE };
    let (findings, is_all) = match &call.action {
        Action::Write { path, content } => {
            (vec![diff::write(&scene, path, content).unwrap_or_default()], true)
        }
        Action::Edit { path, old, new } => {
            (vec![diff::edit(&scene, path, old, new).unwrap_or_default()], true)
        }
        Action::Patch { files, readable, .. } => (patch::patch(&scene, files), *readable),
        Action::Shell { command, .. } => {
            let (analysis, mut steps) = analyse_steps(scene.catalogue, call, around, &Glance::new(&scene));
            let bodies = steps.iter().filter_map(|step| match &step.work {
                Work::Run { body, .. } => Some(body),
                _ => None,
            });
            if [command].into_iter().chain(bodies).any(|text| may_run_out_of_order(text)) {
                steps.iter_mut().for_each(|step| add_other_effects(step, &analysis));
            }
            let is_all = tells_all(&analysis, &steps) && !scene.is_late();
            (steps.iter().map(|step| follow(&scene, step, &steps)).collect(), is_all)
        }
        Action::Mcp { server, tool } => {
            return Preview {
                tool: rulebook.tools().about(
                    &rulebook.marking(server, around.project.as_deref()),
                    server,
                    tool,
                ),
                ..Preview::default()
            };
        }
        _ => return Preview::default(),
    };
    let partial = !is_all || findings.iter().any(|finding| !finding.is_certain);
    let (items, stakes): (Vec<_>, Vec<_>) =
        findings.into_iter().map(|found| (found.items, found.stakes)).unzip();
    let mut items: Vec<Forecast> = items.into_iter().flatten().collect();
    items.dedup();
    Preview { items, partial, tool: None, stakes: Arc::new(stakes) }
}

/// Whether a person who approved on seeing `shown` has agreed to `fresh`: no step puts anything new at
/// stake. Of a step that could not be worked out they were told so, and agreed to that.
pub fn still_holds(shown: &Preview, fresh: &Preview) -> bool {
    shown.stakes.len() == fresh.stakes.len()
        && shown.stakes.iter().zip(fresh.stakes.iter()).all(|pair| match pair {
            (Some(shown), Some(fresh)) => fresh.is_subset(shown),
            (Some(_), None) => false,
            (None, _) => true,
        })
}

fn follow(scene: &Scene, step: &Step, all: &[Step]) -> Finding {
    let found = match &step.work {
        Work::Run { name, body, is_exact } => Some(script(step.span, name, body, *is_exact)),
        Work::Remove(removals) => deletes::delete(scene, step.span, removals, all),
        Work::Git(git) => Repository::open(scene, &git.cwd).and_then(|repository| match git.loses_work {
            true => discards::discard(&repository, step.span, git),
            false => pushes::push(&repository, step.span, git),
        }),
        Work::Unknown => None,
    };
    let mut finding = found.unwrap_or_default();
    finding.is_certain &= !step.earlier.iter().any(|earlier| disturbs(*earlier, &step.work));
    // "Nothing" reassures, so it is only said for certain.
    finding.items.retain(|item| finding.is_certain || !is_nothing(item));
    finding
}

fn is_nothing(item: &Forecast) -> bool {
    match item {
        Forecast::Delete { files, .. } => files.count == 0,
        Forecast::Discard { files, commits, .. } => files.count + commits.count == 0,
        Forecast::Push { sends, overwrites, .. } => sends.count + overwrites.count == 0,
        Forecast::Diff { .. } | Forecast::Script { .. } => false,
    }
}

/// In a loop or beside a background job, what is written later may happen first.
fn may_run_out_of_order(shell: &str) -> bool {
    highlight(shell).into_iter().any(|Highlight { span, syntax }| {
        match (syntax, &shell[span.start..span.end]) {
            (Syntax::Keyword, keyword) => keyword == "do",
            (Syntax::Operator, operator) => operator.trim_start_matches(')') == "&",
            _ => false,
        }
    })
}

fn add_other_effects(step: &mut Step, analysis: &Analysis) {
    let others = analysis.effects.iter().filter(|effect| effect.part != step.part);
    step.earlier.extend(others.map(|effect| effect.reason));
}

/// Whether an earlier effect of the same call can change what `work` does.
fn disturbs(earlier: Reason, work: &Work) -> bool {
    match (earlier, work) {
        // `git fetch` moves the branches that git compares with.
        (Reason::ReadRemote, _) => matches!(work, Work::Git(_)),
        (Reason::WriteProject | Reason::WriteTemp | Reason::DeleteRestorable, Work::Git(git))
            if !git.loses_work =>
        {
            false
        }
        (_, Work::Remove(_)) if earlier.kind() == EffectKind::Delete => false,
        _ => earlier.risk() > Risk::Read,
    }
}

/// False if something is destroyed or pushed by no step, or if the steps stand beside something unknown.
fn tells_all(analysis: &Analysis, steps: &[Step]) -> bool {
    let followed: HashSet<Option<usize>> = steps.iter().map(|step| step.part).collect();
    analysis.effects.iter().all(|effect| match effect.reason {
        Reason::LoseWork
        | Reason::DeleteForGood
        | Reason::PushBranch
        | Reason::PushDefault
        | Reason::ForcePush => followed.contains(&effect.part),
        Reason::TooComplex | Reason::Unreadable => false,
        Reason::InlineScript | Reason::SteerProgram | Reason::RunDownloaded | Reason::Elevate => {
            steps.is_empty()
        }
        reason => reason.kind() != EffectKind::Unknown || steps.is_empty(),
    })
}

fn script(span: Option<Span>, name: &str, body: &str, is_exact: bool) -> Finding {
    let kept = &body[..body.floor_char_boundary(MAX_BODY_BYTES)];
    let item =
        Forecast::Script { span, name: name.into(), body: kept.into(), is_cut: kept.len() < body.len() };
    Finding { items: vec![item], stakes: Some([stake((name, body))].into()), is_certain: is_exact }
}

impl Scene<'_> {
    fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }
}

/// Only ever compared within one run of the gate.
fn stake(thing: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    thing.hash(&mut hasher);
    hasher.finish()
}

fn listing<T>(all: &[T], name: impl Fn(&T) -> String) -> Listing {
    Listing { count: all.len(), first: all.iter().take(NAMED).map(name).collect() }
}
