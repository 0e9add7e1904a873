//! Runs each installed hook line as the agent would, with an event that the gate answers and does not record.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use sayso_agents::install::{Finding, Handler, Site};
use sayso_protocol::paths::Paths;
use sayso_protocol::socket::DRILL;
use serde_json::{Value, json};

use crate::dialogue::short;
use crate::installation::Target;
use crate::terminal::counted;

/// Without a daemon, only the first gate event is tried: it shows whether the hook is there to deny.
pub fn findings(paths: &Paths, target: Target, site: &Site, folder: &Path, is_running: bool) -> Vec<Finding> {
    let (client, hooks) = (target.installer.client(), target.hooks(site));
    let login_shell =
        || env::var_os("SHELL").filter(|shell| !shell.is_empty()).unwrap_or_else(|| "/bin/sh".into());
    let shell = client.shell.map_or_else(login_shell, OsString::from);
    let file = short(paths, &target.installer.hooks_file(site));
    let install = format!("Run `sayso install {}`.", target.name());

    let mut silent = Vec::new();
    for hook in
        hooks.iter().filter(|hook| is_running || client.gate_events.first() == Some(&hook.event.as_str()))
    {
        let (stdout, stderr) = match run(&shell, hook, folder) {
            Ok(printed) => printed,
            Err(error) => {
                return vec![Finding::fault(
                    format!("cannot start {}, which runs the hooks: {error}", shell.display()),
                    "Install it.",
                )];
            }
        };
        if [&stdout, &stderr].iter().any(|text| text.contains("sayso-hook is missing")) {
            let what =
                format!("The sayso-hook that {file} names is missing or crashes, so every call is denied");
            return vec![Finding::fault(what, install)];
        }
        if !stdout.contains(DRILL) || serde_json::from_str::<Value>(&stdout).is_err() {
            silent.push((hook.event.as_str(), stdout.contains(DRILL)));
        }
    }
    let events = silent.iter().map(|(event, _)| *event).collect::<Vec<_>>().join(", ");
    Vec::from_iter(match silent.first() {
        _ if !is_running => None,
        None => {
            let reach = if site.managed { ", and no project can switch them off" } else { "" };
            Some(Finding::ok(format!("{} in {file} answered{reach}", counted(hooks.len(), "hook"))))
        }
        Some((_, true)) => Some(Finding::fault(
            format!("{} prints text of its own, which spoils the hooks' answers", shell.display()),
            "Make its start-up files silent when it is not interactive.",
        )),
        Some(_) => {
            Some(Finding::fault(format!("These hooks in {file} do not reach this Sayso: {events}"), install))
        }
    })
}

/// The hook has a watchdog of its own, so this ends.
fn run(shell: &OsString, hook: &Handler, folder: &Path) -> std::io::Result<(String, String)> {
    // Every field that some agent sends with some event.
    let payload = json!({
        "hook_event_name": hook.event, "session_id": DRILL, "cwd": folder,
        "tool_name": "drill", "tool_input": {}, "tool_use_id": DRILL, "tool_response": {}, "tool_calls": [],
        "prompt": "", "agent_id": DRILL, "notification_type": "drill", "details": {},
    });
    let mut command = Command::new(shell);
    command.args(["-c", hook.command()]).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // A hook that is missing reads nothing.
    child.stdin.take().and_then(|mut stdin| stdin.write_all(payload.to_string().as_bytes()).ok());
    let output = child.wait_with_output()?;
    Ok((String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into()))
}
