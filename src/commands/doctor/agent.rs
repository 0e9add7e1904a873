//! One agent: its version, its hooks, and what could get around them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sayso_agents::install::{Draft, Finding, Handler, Level, Site};
use sayso_desk::notify::find_program;
use sayso_protocol::paths::Paths;

use super::drill;
use crate::installation::{Plan, Target};

/// How much of another hook's program is searched.
const MAX_PROGRAM: u64 = 64 << 20;

pub fn findings(paths: &Paths, target: Target, project: &[PathBuf], is_running: bool) -> Vec<Finding> {
    let install = format!("Run `sayso install {}`.", target.name());
    let (mut findings, mut is_installed) = (Vec::new(), false);
    for (index, site) in target.sites(paths).iter().enumerate() {
        let (file, hooks) = (target.installer.hooks_file(site), target.hooks(site));
        if let Err(error) = Draft::default().value(&file) {
            let what =
                format!("{} cannot be read, so its hooks do not run: {}", file.display(), error.cause());
            findings.push(Finding::fault(what, "Mend the file."));
        } else if !hooks.is_empty() {
            is_installed = true;
            findings.extend(at_site(paths, target, site, project, is_running));
        } else if target.was_installed_at(paths, site) {
            findings
                .push(Finding::fault(format!("Sayso's hooks are gone from {}", file.display()), &install));
        } else if index == 0 && target.is_present(paths) {
            findings.push(Finding::warning("It is on this computer, and is not gated", &install));
        }
    }
    if !is_installed {
        return findings;
    }
    let version = match target.version() {
        Some(version) => {
            target.too_old(&version).unwrap_or_else(|| Finding::ok(format!("Version {version}")))
        }
        None => {
            let client = target.installer.client();
            let what = format!("`{}` is not on PATH, or does not say its version", client.program);
            Finding::warning(what, format!("See to it that it is {} or later.", client.oldest))
        }
    };
    findings.insert(0, version);
    findings
}

fn at_site(
    paths: &Paths,
    target: Target,
    site: &Site,
    project: &[PathBuf],
    is_running: bool,
) -> Vec<Finding> {
    let (mut findings, program) = (Vec::new(), target.program());
    let top = project.last().map_or(paths.home.as_path(), PathBuf::as_path);
    findings.extend(target.installer.faults(site, &Draft::default(), program.as_ref()));
    for folder in project {
        for finding in
            target.installer.examine(site, folder).into_iter().chain(rewriters(paths, target, site, folder))
        {
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
    let tried = drill::findings(paths, target, site, top, is_running);
    // Hooks that answer are no good news beside a reason why the agent does not run them.
    let is_skipped = findings.iter().any(|finding| finding.level == Level::Fault);
    let is_broken = tried.iter().any(|finding| finding.level == Level::Fault);
    findings.splice(..0, tried.into_iter().filter(|finding| !is_skipped || finding.level != Level::Ok));
    if !is_broken && Plan::is_current(paths, target, site).is_ok_and(|current| !current) {
        findings.push(Finding::fault(
            "Its hooks or files are not as this Sayso installs them: some are missing, changed or out of date",
            format!("Run `sayso install {}`.", target.name()),
        ));
    }
    findings
}

/// Every hook of an event sees the original call, so another's change to it would run unjudged. The hooks are
/// searched for the words that such an answer needs, and never run.
fn rewriters(paths: &Paths, target: Target, site: &Site, project: &Path) -> Vec<Finding> {
    let client = target.installer.client();
    let mut findings = Vec::new();
    for file in target.installer.hook_sources(site, project) {
        let mut others = Draft::default().handlers(&file).unwrap_or_default();
        others
            .retain(|hook| client.gate_events.contains(&hook.event.as_str()) && !hook.is_ours(target.name()));
        for hook in others {
            let mut texts =
                [hook.fields.to_string()].into_iter().chain(programs(paths, &hook, &file, project));
            let shown: String =
                hook.fields["url"].as_str().unwrap_or(hook.command()).chars().take(80).collect();
            let mend = "Remove it, or make sure that it only ever makes a call safer.";
            if texts.any(|text| client.rewrite_words.iter().all(|word| text.contains(word))) {
                let what = "rewrites calls, and what it makes of one runs without Sayso seeing it";
                findings
                    .push(Finding::fault(format!("The hook `{shown}` in {} {what}", file.display()), mend));
            } else {
                let what = "could rewrite a call after Sayso has judged it, though it shows no sign of that";
                findings
                    .push(Finding::warning(format!("The hook `{shown}` in {} {what}", file.display()), mend));
            }
        }
    }
    findings
}

/// The contents of the files that a hook's command names. `source` is the file that the hook is in.
fn programs(paths: &Paths, hook: &Handler, source: &Path, project: &Path) -> impl Iterator<Item = String> {
    let mut words = shlex::split(hook.command()).unwrap_or_default();
    words.extend(
        hook.fields["args"].as_array().into_iter().flatten().filter_map(|word| word.as_str().map(Into::into)),
    );
    let plugin = source.ancestors().nth(2).unwrap_or(source);
    let places = |word: &String| {
        // Whatever a variable at its start stands for, it is most likely one of these.
        let (start, rest) = word.split_once('/').unwrap_or((word, ""));
        if start.starts_with(['$', '~']) {
            return [&paths.home, project, plugin].map(|folder| folder.join(rest)).to_vec();
        }
        [project.join(word)].into_iter().chain(find_program(word)).collect()
    };
    let files: Vec<PathBuf> = words.iter().flat_map(places).filter(|path| path.is_file()).collect();
    files.into_iter().filter_map(|path| {
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MAX_PROGRAM).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    })
}
