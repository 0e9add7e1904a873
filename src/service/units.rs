//! The files that describe Sayso to systemd and to launchd.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sayso_protocol::paths::Paths;

use super::inside::IN_BACKGROUND;

pub const LABEL: &str = "local.sayso";
const NOTE: &str = "Written by `sayso start`, and removed by `sayso uninstall`.";
/// The roots that a shared desk's certificate may have, and the proxies and the language of notifications.
const CARRIED: [&str; 12] = [
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "LC_MESSAGES",
];

type Variable = (&'static str, String);

/// What the daemon needs of this environment. The first says where its data is.
pub fn variables(paths: &Paths) -> anyhow::Result<Vec<Variable>> {
    let parent = |path: &Path| text(path.parent().unwrap_or(path));
    let mut variables = if has_own_home() {
        vec![("SAYSO_HOME", text(&paths.config)?)]
    } else {
        vec![("XDG_DATA_HOME", parent(&paths.data)?), ("XDG_CONFIG_HOME", parent(&paths.config)?)]
    };
    variables.push((IN_BACKGROUND, "1".into()));
    if let Some(path) = env::var_os("PATH") {
        let absolute: Vec<PathBuf> = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
        variables.push(("PATH", env::join_paths(absolute)?.to_string_lossy().into()));
    }
    variables.extend(CARRIED.into_iter().filter_map(|name| Some((name, env::var(name).ok()?))));
    Ok(variables)
}

pub fn has_own_home() -> bool {
    env::var_os("SAYSO_HOME").is_some_and(|home| !home.is_empty())
}

pub fn text(path: &Path) -> anyhow::Result<String> {
    path.to_str().map(Into::into).with_context(|| format!("{} is not UTF-8", path.display()))
}

pub fn systemd(program: &str, variables: &[Variable]) -> String {
    let environment: String = variables.iter().map(systemd_variable).collect();
    format!(
        "# {NOTE}\n\
         [Unit]\n\
         Description=Sayso, an approval gate for AI agents\n\
         StartLimitIntervalSec=0\n\n\
         [Service]\n\
         ExecStart={} serve\n\
         {environment}\
         Restart=on-failure\n\
         RestartSec=1\n\
         TimeoutStopSec=8\n\n\
         [Install]\n\
         WantedBy=default.target\n",
        systemd_word(program)
    )
}

pub fn systemd_variable((name, value): &Variable) -> String {
    format!("Environment={}\n", systemd_word(&format!("{name}={value}")))
}

fn systemd_word(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("%", "%%"), ("\n", "\\n"), ("\r", "\\r")];
    format!("\"{}\"", escaped(text, &escapes))
}

pub fn launchd(program: &str, variables: &[Variable]) -> String {
    let (program, environment) = (xml(program), variables.iter().map(launchd_variable).collect::<String>());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- {NOTE} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key><array><string>{program}</string><string>serve</string></array>
  <key>EnvironmentVariables</key>
  <dict>
{environment}  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>1</integer>
  <key>ExitTimeOut</key><integer>8</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
"#
    )
}

pub fn launchd_variable((name, value): &Variable) -> String {
    format!("    <key>{name}</key><string>{}</string>\n", xml(value))
}

fn xml(text: &str) -> String {
    escaped(text, &[("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")])
}

fn escaped(text: &str, escapes: &[(&str, &str)]) -> String {
    escapes.iter().fold(text.into(), |text: String, (plain, escape)| text.replace(plain, escape))
}
