//! The daemon, its settings, its policy and its notifications.

use jiff::{SignedDuration, Timestamp};
use sayso_agents::install::Finding;
use sayso_desk::views::{Device, DeviceKind};
use sayso_gate::rulebook::Rulebook;
use sayso_gate::surroundings;
use sayso_protocol::paths::Paths;

use crate::client::Client;
use crate::commands::service::keeper;
use crate::config::Config;
use crate::installation;
use crate::service::{Build, Running, log};
use crate::terminal::counted;

const RETEST: &str = "`sayso devices test` tries every channel again.";

pub fn findings(paths: &Paths) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (running, client) = (Running::find(paths), Client::connect(paths));
    let is_member = paths.has_joined_as_member();
    if is_only_member(paths) {
        return membership(client);
    }
    let is_gate = paths.has_joined_as_gate();
    let about = match &client {
        Err(error) if !is_gate => Err(anyhow::anyhow!("{error:#}")),
        _ => crate::client::probe(paths),
    };
    findings.push(match (&about, &running) {
        (Ok(about), _) if is_gate => match &about.link_problem {
            None => Finding::ok(format!("Linked to the desk at {}, {}", about.url, keeper(paths))),
            Some(why) => Finding::fault(
                format!("The desk at {} is out of reach: {why}", about.url),
                "Check the network and the desk. Until then the cached policy holds, and asks wait.",
            ),
        },
        (Ok(about), _) => Finding::ok(format!("Running at {}, {}", about.url, keeper(paths))),
        (Err(_), None) => {
            Finding::fault("Sayso is not running, so gated agents' calls are denied", "Run `sayso start`.")
        }
        (Err(error), Some(_)) => Finding::fault(format!("{error:#}"), "Run `sayso restart`."),
    });
    if running.is_some_and(|running| Build::own().is_ok_and(|own| own != running.build)) {
        findings.push(Finding::warning(
            "The running Sayso is another build than this command",
            "Run `sayso restart`.",
        ));
    }
    if let Err(error) = installation::hook_binary() {
        findings.push(Finding::fault(format!("{error:#}"), "Install Sayso again."));
    }
    if let Err(error) = Config::check(paths) {
        findings
            .push(Finding::fault(format!("{error:#}"), "Mend config.toml. Sayso cannot start until then."));
    }
    findings.extend(policy(paths));
    if is_member {
        findings.extend(membership(client));
        return findings;
    } else if is_gate {
        return findings;
    }
    match client.map(|client| client.get::<Vec<Device>>("devices")) {
        Ok(Ok(devices)) => findings.extend(notifications(&devices)),
        Ok(Err(error)) => findings.push(Finding::fault(format!("{error:#}"), "Run `sayso restart`.")),
        Err(_) => {}
    }
    findings.extend(shared_channels(&log::read(paths)));
    findings
}

/// Such a machine needs no daemon.
pub fn is_only_member(paths: &Paths) -> bool {
    paths.has_joined_as_member()
        && !paths.has_joined_as_gate()
        && installation::gated_agents(paths).is_empty()
}

fn membership(client: anyhow::Result<Client>) -> Vec<Finding> {
    match client.and_then(|client| Ok((client.get::<Vec<Device>>("devices")?, client.about.url))) {
        Ok((devices, url)) => {
            let member = Finding::ok(format!("This terminal is a member's, at {url}"));
            [member].into_iter().chain(notifications(&devices)).collect()
        }
        Err(error) => vec![Finding::fault(format!("{error:#}"), "Check the network and the desk.")],
    }
}

fn policy(paths: &Paths) -> Vec<Finding> {
    let rulebook = Rulebook::open(paths);
    let project = std::env::current_dir().ok().and_then(|here| surroundings::pin(paths, &here, None).project);
    // This loads the project's own file.
    rulebook.summary(project.as_deref(), Default::default());
    let (mode, problems) = rulebook.state();
    if problems.is_empty() {
        return vec![Finding::ok(format!("The policy loads, and its mode is {}", mode.name()))];
    }
    problems
        .into_iter()
        .map(|problem| Finding::fault(problem, "Mend the file. The change holds at once."))
        .collect()
}

fn notifications(devices: &[Device]) -> Vec<Finding> {
    let paired: Vec<&Device> = devices.iter().filter(|device| device.kind != DeviceKind::Terminal).collect();
    let failing = paired.iter().filter_map(|device| {
        let what = format!(
            "The last notification to {} failed: {}",
            device.name,
            device.notifications.problem.as_ref()?
        );
        Some(Finding::fault(what, format!("Turn notifications off and on again on that device. {RETEST}")))
    });
    let mut findings: Vec<Finding> = failing.collect();
    let notified = paired.iter().filter(|device| device.notifications.on).count();
    if paired.is_empty() {
        findings.push(Finding::warning(
            "No device is paired, so only a terminal can answer",
            "Run `sayso pair`.",
        ));
    } else if findings.is_empty() && notified == 0 {
        findings.push(Finding::warning(
            "No device gets notifications",
            "Turn them on in the app, under Devices.",
        ));
    } else if findings.is_empty() {
        findings.push(Finding::ok(format!(
            "{} paired, {notified} with notifications",
            counted(paired.len(), "device")
        )));
    }
    findings
}

/// The webhook and the desktop are no devices, and only the log knows of their failures.
fn shared_channels(log: &str) -> Vec<Finding> {
    let failure = |channel: &str| {
        let sign = format!("cannot notify {channel}: ");
        let (start, why) = log.lines().rev().find_map(|line| line.split_once(&sign))?;
        let moment: Timestamp = start.split_whitespace().next()?.parse().ok()?;
        let is_recent = Timestamp::now().duration_since(moment) < SignedDuration::from_hours(24);
        is_recent.then(|| {
            Finding::warning(format!("A notification to {channel} failed within the last day: {why}"), RETEST)
        })
    };
    ["the webhook", "this desktop"].into_iter().filter_map(failure).collect()
}
