//! The narrowest allow rules that would have let a call pass.

use std::path::{Path, PathBuf};

use super::habit::{Habit, joined};
use super::wording::{self, Start};
use crate::mask::mask_excerpts;
use crate::policy::{Place, Policy, Rule};
use crate::{
    Action, Analysis, Call, Decider, Effect, Facts, Judged, Mode, Outcome, Override, Part, Reason, Risk,
    Surroundings, Verdict, judge,
};

/// More rules than this are too much to take in from one card.
const MAX_HABITS: usize = 8;
/// No rule names a call with more effects that ask, so that the work stays small.
const MAX_ASKING: usize = 200;
/// Below the home folder, these hold the files of many programs or projects.
const WIDE_FOLDERS: &str =
    ".config .local .local/share .local/state .cache Library Library/* Desktop Documents";

/// Empty when no safe rule would do. With `project`, the rules hold only there.
pub fn narrow_rules(
    call: &Call,
    verdict: &Verdict,
    around: &Surroundings,
    project: Option<&Path>,
) -> Vec<Rule> {
    let Some(habits) = habits(call, verdict, around) else { return Vec::new() };
    if project.is_none() && habits.iter().any(Habit::needs_project) {
        return Vec::new();
    }
    let rules = joined(habits.iter().map(|habit| habit.rule(Outcome::Allow, project)));
    if clears(&rules, call, verdict, around) { rules } else { Vec::new() }
}

/// One for each effect that asks, or `None` if one of them has none.
pub(super) fn habits(call: &Call, verdict: &Verdict, around: &Surroundings) -> Option<Vec<Habit>> {
    if verdict.risk == Risk::Critical || asking(verdict).count() > MAX_ASKING {
        return None;
    }
    let by_mode = |judged: &Judged| matches!(judged.by, Decider::Mode { mode } if mode > Mode::Strict);
    let each = asking(verdict)
        .map(|judged| by_mode(judged).then(|| habit(call, verdict, &judged.effect, around))?);
    let mut habits: Vec<Habit> = each.collect::<Option<_>>()?;
    habits.sort();
    habits.dedup();
    let texts: Vec<String> = habits.iter().flat_map(Habit::texts).cloned().collect();
    let mut masked = texts.clone();
    mask_excerpts(call.subject(), &mut masked);
    (habits.len() <= MAX_HABITS && masked == texts).then_some(habits)
}

pub(super) fn asking(verdict: &Verdict) -> impl Iterator<Item = &Judged> {
    verdict.effects.iter().filter(|judged| judged.outcome != Outcome::Allow)
}

/// The effect's own command, and then those whose scripts run it.
pub(super) fn commands<'a>(verdict: &'a Verdict, effect: &Effect) -> impl Iterator<Item = &'a Part> {
    std::iter::successors(verdict.part_of(effect), |part| verdict.parts.get(part.parent?))
        .take(verdict.parts.len())
}

fn habit(call: &Call, verdict: &Verdict, effect: &Effect, around: &Surroundings) -> Option<Habit> {
    use Reason::*;
    let (habit, target) = (Habit::of(effect.reason), effect.target.as_deref());
    match (effect.reason, &call.action) {
        // Each of these could be anything the next time.
        (
            UnknownUntilRun | UnknownPath | SteerProgram | RunRemote | LeaveSandbox | AgentAsks | AsksUser,
            _,
        ) => None,
        (_, Action::Mcp { server, tool }) => (!wording::is_open_ended_tool(tool)).then(|| Habit {
            server: Some(server.clone()),
            tool: Some(tool.clone()),
            ..habit
        }),
        (_, Action::Other) => (!wording::is_open_ended_tool(&call.tool) && wording::is_plain(&call.tool))
            .then(|| Habit { tool: Some(call.tool.clone()), ..habit }),
        (FetchUrl | FetchLoopback | PostLoopback, _) => Some(Habit { target: Some(site(target?)?), ..habit }),
        (WriteOutside | WriteProject | WriteTemp, _) => {
            let is_file =
                !matches!(call.action, Action::Shell { .. }) || Path::new(target?).extension().is_some();
            Some(Habit { directory: Some(folder_of(Path::new(target?), is_file, around)?), ..habit })
        }
        _ => {
            let chain: Vec<&Part> = commands(verdict, effect).collect();
            let (own, callers) = chain.split_first()?;
            let by_script = callers.iter().rev().find_map(|caller| {
                let start = wording::own_code(caller, None).or_else(|| wording::known_command(caller));
                // `uv run tool` only stands in front of the tool.
                let is_wrapped = |last: &&str| {
                    chain.iter().any(|part| {
                        !std::ptr::eq(*part, *caller) && part.words.first() == Some(&Some((*last).into()))
                    })
                };
                let names_script = |start: &Start| {
                    start.is_relative || start.words.iter().any(|word| wording::is_script(word))
                };
                let start = start
                    .filter(|start| names_script(start) && !start.words.last().is_some_and(is_wrapped))?;
                said_in(caller, start, habit.clone(), around)
            });
            // A script's name says nothing of the packages that it is given.
            by_script
                .filter(|_| !matches!(effect.reason, NewDependency))
                .or_else(|| of_command(own, effect, around))
        }
    }
}

fn of_command(part: &Part, effect: &Effect, around: &Surroundings) -> Option<Habit> {
    use Reason::*;
    let (mut habit, target) = (Habit::of(effect.reason), effect.target.as_deref());
    let is_program = target.is_some() && target == part.words.first()?.as_deref();
    let start = match effect.reason {
        UnknownProgram if is_program && !target?.contains('/') => wording::unknown_program(part),
        UnknownProgram => wording::own_code(part, target),
        InlineScript => wording::own_code(part, None)
            .filter(|start| start.words.iter().any(|word| wording::is_script(word))),
        UnknownFlag if target?.starts_with('-') => {
            habit.target = Some(wording::flag(target?)?);
            wording::known_command(part)
        }
        UnknownFlag => wording::unknown_subcommand(part, target?),
        RunOutside if target.map(Path::new) == part.cwd.as_deref() => {
            wording::known_command(part).map(|start| Start { is_relative: true, ..start })
        }
        RunOutside => {
            habit.target = Some(target.filter(|path| wording::is_plain(path))?.to_owned());
            wording::own_code(part, None).or_else(|| wording::known_command(part))
        }
        Build | InstallDeclared | GitLocal | DeleteRestorable | SkipChecks | PushBranch | PostRemote => {
            wording::known_command(part).or_else(|| wording::own_code(part, None))
        }
        _ => {
            habit.is_whole = true;
            wording::whole(part)
        }
    };
    said_in(part, start?, habit, around)
}

/// Ties a script or a task to its folder. Anyone may put anything in a temporary one.
fn said_in(part: &Part, start: Start, habit: Habit, around: &Surroundings) -> Option<Habit> {
    let is_temporary = |path: &Path| {
        in_project(path, around).is_none()
            && !path.starts_with(&around.home)
            && around.temp.iter().any(|temp| path.starts_with(temp))
    };
    let runs_temporary =
        |word: &&str| is_temporary(Path::new(word)) || word.split('/').any(|step| step == "..");
    if start.words.iter().any(runs_temporary) {
        return None;
    }
    let directory = match part.cwd.as_deref() {
        _ if !start.is_relative => None,
        Some(cwd) if in_project(cwd, around).is_some() => Some(".".to_owned()),
        Some(cwd) if !is_temporary(cwd) => Some(folder_of(cwd, false, around)?),
        _ => return None,
    };
    Some(Habit { command: Some(start.words.join(" ")), directory, ..habit })
}

fn in_project<'a>(path: &'a Path, around: &Surroundings) -> Option<&'a Path> {
    path.strip_prefix(around.project.as_ref()?).ok()
}

/// The folder of a file, or the path itself where that folder holds too much else.
fn folder_of(path: &Path, is_file: bool, around: &Surroundings) -> Option<String> {
    let is_wide = |folder: &&Path| match folder.strip_prefix(&around.home) {
        Ok(rest) => {
            let is_listed = crate::wildcard::listed(WIDE_FOLDERS, &rest.to_string_lossy());
            (is_listed && rest.components().count() <= 2) || holds_our_places(folder, around)
        }
        Err(_) => folder.components().count() <= 3 || holds_our_places(folder, around),
    };
    let folder = match path.parent() {
        Some(parent) if is_file => Some(parent).filter(|parent| !is_wide(parent)).unwrap_or(path),
        _ if is_wide(&path) && (path.starts_with(&around.home) || path.components().count() <= 2) => {
            return None;
        }
        _ if holds_our_places(path, around) => return None,
        _ => path,
    };
    let text = match in_project(folder, around) {
        Some(inside) if inside.as_os_str().is_empty() => ".",
        Some(inside) => inside.to_str()?,
        None => folder.to_str().filter(|text| text.starts_with('/'))?,
    };
    (!text.contains(['*', '…'])).then(|| text.to_owned())
}

fn holds_our_places(folder: &Path, around: &Surroundings) -> bool {
    around.home.starts_with(folder)
        || around.project.as_ref().is_some_and(|project| project != folder && project.starts_with(folder))
}

/// A pattern for the addresses of one site. It ends in a slash, after which no text can change the host.
fn site(address: &str) -> Option<String> {
    let start = address.find("://").map_or(0, |scheme| scheme + 3);
    let end = address[start..].find('/').map_or(address.len(), |slash| start + slash);
    let is_host = |letter: char| letter.is_ascii_alphanumeric() || ".-:".contains(letter);
    let is_plain =
        start < end && address[start..end].chars().all(is_host) && wording::is_plain(&address[..end]);
    is_plain.then(|| format!("{}/*", &address[..end]))
}

/// The effects' paths are already resolved.
struct Resolved;

impl Facts for Resolved {
    fn resolve(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// Whether `rules` alone settle every effect that asks.
pub(super) fn clears(rules: &[Rule], call: &Call, verdict: &Verdict, around: &Surroundings) -> bool {
    let Ok(policy) = Policy::of_rules(rules, &Place { home: &around.home, facts: &Resolved }) else {
        return false;
    };
    let effects = asking(verdict).map(|judged| judged.effect.clone()).collect();
    let analysis = Analysis { parts: verdict.parts.clone(), effects };
    let safe = Override { mode: Some(Mode::Safe), limit: None };
    judge(&policy, &[], safe, call, analysis, around, &Resolved).outcome == Outcome::Allow
}
