//! Names one effect as a rule could.

use std::path::Path;

use super::habit::Habit;
use super::wording::{self, Start};
use crate::wildcard::listed;
use crate::{Action, Call, Effect, Part, Reason, Surroundings, Verdict};

/// Below the home folder, these hold the files of many programs or projects.
const WIDE_FOLDERS: &str =
    ".config .local .local/share .local/state .cache Library Library/* Desktop Documents";

/// The effect's own command, and then those whose scripts run it.
pub(super) fn commands<'a>(verdict: &'a Verdict, effect: &Effect) -> impl Iterator<Item = &'a Part> {
    std::iter::successors(verdict.part_of(effect), |part| verdict.parts.get(part.parent?))
        .take(verdict.parts.len())
}

/// `None` where a rule would be of no use again, or would stand for anything at all.
pub(super) fn habit(call: &Call, verdict: &Verdict, effect: &Effect, around: &Surroundings) -> Option<Habit> {
    use Reason::*;
    let (habit, target) = (Habit::of(effect.reason), effect.target.as_deref());
    match (effect.reason, &call.action) {
        // Each of these could be anything the next time.
        (
            UnknownUntilRun | UnknownPath | SteerProgram | RunRemote | LeaveSandbox | AgentAsks | AsksUser
            | TooComplex | Unreadable,
            _,
        ) => None,
        (InlineScript, Action::Mcp { .. } | Action::Other) => None,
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
        (ReadSecret | WriteSecret | RunsLater | GovernsAgent, _)
            if target.is_some_and(|path| path.starts_with('/')) =>
        {
            Some(Habit { directory: Some(as_in_rule(Path::new(target?), around)?), ..habit })
        }
        _ => {
            let chain: Vec<&Part> = commands(verdict, effect).collect();
            let (own, callers) = chain.split_first()?;
            // A script's name says nothing of the packages or the repository that it is given.
            let callers = callers.iter().rev().filter(|_| {
                effect.reason != NewDependency && (effect.reason != PostRemote || target.is_none())
            });
            let mut scripts =
                callers.filter_map(|caller| said_in(caller, script(caller, &chain)?, habit.clone(), around));
            scripts.next().or_else(|| of_command(own, effect, around))
        }
    }
}

/// The words of `caller`, if it runs a script or a task and does not only stand in front of a program.
fn script<'a>(caller: &'a Part, chain: &[&Part]) -> Option<Start<'a>> {
    let start = wording::own_code(caller, None).or_else(|| wording::known_command(caller))?;
    let others = chain.iter().filter(|part| !std::ptr::eq(**part, caller));
    let mut programs = others.filter_map(|part| part.words.first()?.as_deref());
    let is_named = start.is_relative || start.words.iter().any(|word| wording::is_script(word));
    (is_named && !programs.any(|program| start.words.last() == Some(&program))).then_some(start)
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
        PostRemote => {
            habit.target = match target {
                Some(target) => Some(repository(target)?),
                None => None,
            };
            wording::known_command(part)
        }
        Build | InstallDeclared | GitLocal | DeleteRestorable | SkipChecks | PushBranch => {
            wording::known_command(part).or_else(|| wording::own_code(part, None))
        }
        LoseWork | PushDefault | ForcePush | Publish | ChangeRemote | ChangeDatabase => {
            wording::known_command(part).or_else(|| wording::unknown_program(part))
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
            let is_listed = listed(WIDE_FOLDERS, &rest.to_string_lossy());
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
    as_in_rule(folder, around)
}

/// From the project if it is inside it. `None` for a path that no rule can spell.
pub(super) fn as_in_rule(path: &Path, around: &Surroundings) -> Option<String> {
    let text = match in_project(path, around) {
        Some(inside) if inside.as_os_str().is_empty() => ".",
        Some(inside) => inside.to_str()?,
        None => path.to_str().filter(|text| text.starts_with('/'))?,
    };
    (!text.contains(['*', '…']) && text.trim() == text).then(|| text.to_owned())
}

fn holds_our_places(folder: &Path, around: &Surroundings) -> bool {
    around.home.starts_with(folder)
        || around.project.as_ref().is_some_and(|project| project != folder && project.starts_with(folder))
}

/// A pattern for the posts to one repository, from its name, an address in it or an endpoint of the API.
fn repository(target: &str) -> Option<String> {
    let steps: Vec<&str> = target.split('/').collect();
    let is_posted_to = |step: &&str| listed("issues pull pulls comments commits merge_requests -", step);
    let end = steps.iter().skip(2).position(is_posted_to).map(|at| at + 2);
    let name = steps[..end.unwrap_or(steps.len())].join("/");
    let is_whole = end.is_none()
        || !listed("*repos/* *.*/*", &name)
        || name.trim_start_matches("https://").trim_start_matches('/').matches('/').count() > 1;
    (wording::is_plain(&name) && is_whole).then(|| if end.is_some() { format!("{name}/*") } else { name })
}

/// A pattern for the addresses of one site. It ends in a slash, after which no text can change the host.
fn site(address: &str) -> Option<String> {
    if let Some((method, address)) = address.split_once(' ') {
        return Some(format!("{method} {}", site(address).filter(|_| listed("PUT PATCH DELETE", method))?));
    }
    let start = address.find("://").map_or(0, |scheme| scheme + 3);
    let end = address[start..].find('/').map_or(address.len(), |slash| start + slash);
    let is_host = |letter: char| letter.is_ascii_alphanumeric() || ".-:".contains(letter);
    let is_plain =
        start < end && address[start..end].chars().all(is_host) && wording::is_plain(&address[..end]);
    is_plain.then(|| format!("{}/*", &address[..end]))
}
