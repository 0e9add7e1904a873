//! `sayso demo`: a throw-away instance, and sample calls sent through the real hook. None of them is run.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::Context;
use sayso_desk::views::Request;
use sayso_protocol::paths::Paths;
use serde_json::{Value, json};

use super::devices;
use crate::card;
use crate::client::Client;
use crate::config::Config;
use crate::instance::{self, Instance};
use crate::terminal::{self, BOLD, DANGER, DIM, GOOD, visible_lines};

const SAMPLES: [&str; 5] = [
    "git status --short",
    "grep -rn 'TODO' src | head -20",
    "cargo test 2>&1 | tail -5",
    "git add -A && git commit -m 'Fix the parser'",
    "sayso approve 1a2b3c4d",
];
const RISKY: &str = "git status && git push --force-with-lease origin main";
const PROMPT: &str = "Fix the tax rounding and ship it.";
/// Leaves `main` two commits ahead of `origin/main` and one behind, so that the card has a preview.
const HISTORY: [&[&str]; 8] = [
    &["init", "--initial-branch=main"],
    &["remote", "add", "origin", "https://example.com/shop.git"],
    &["commit", "--allow-empty", "-m", "Add the cart"],
    &["commit", "--allow-empty", "-m", "Fix the coupon total"],
    &["update-ref", "refs/remotes/origin/main", "HEAD"],
    &["reset", "--soft", "HEAD~"],
    &["commit", "--allow-empty", "-m", "Round tax per line"],
    &["commit", "--allow-empty", "-m", "Test mixed carts"],
];
/// Leaves the app time to show that the answer was delivered.
const LINGER: Duration = Duration::from_millis(1500);

struct Demo {
    paths: Paths,
    project: PathBuf,
    hook: PathBuf,
}

pub fn run(mut config: Config) -> anyhow::Result<()> {
    let folder =
        tempfile::Builder::new().prefix("sayso-demo-").tempdir().context("cannot make a temporary folder")?;
    let paths = Paths::under(&folder.path().join("sayso"), folder.path().join("home"));
    let demo = Demo {
        project: paths.home.join("shop"),
        hook: crate::installation::hook_binary()?,
        paths: paths.clone(),
    };
    fs::create_dir_all(demo.project.join("src"))?;
    config.listen.get_or_insert(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)));
    let runtime = instance::runtime()?;
    let ended = runtime.block_on(async {
        let mut instance = Instance::start(&paths, config).await?;
        let ended = tokio::select! {
            played = tokio::task::spawn_blocking(move || demo.play()) => played?,
            interrupted = instance.interrupted() => interrupted,
        };
        instance.stop().await;
        ended
    });
    // After Ctrl-C the script is still waiting for its hook.
    runtime.shutdown_background();
    ended
}

impl Demo {
    fn play(&self) -> anyhow::Result<()> {
        let client = Client::connect(&self.paths)?;
        self.make_history();
        self.start_hook(json!({"hook_event_name": "UserPromptSubmit", "prompt": PROMPT}))?.wait()?;
        let mut out = terminal::out();
        writeln!(
            out,
            "{BOLD}A pretend agent makes some calls.{BOLD:#} Sayso judges them; none is really run.\n"
        )?;
        for command in SAMPLES {
            let start = Instant::now();
            let (word, style) =
                if denial(self.send(command)?)?.is_none() { ("passed", GOOD) } else { ("denied", DANGER) };
            let took = start.elapsed().as_secs_f64() * 1000.0;
            writeln!(out, "  {style}{word}{style:#}  {command:<46}  {DIM}{took:.1} ms{DIM:#}")?;
        }

        let mut hook = self.send(RISKY)?;
        while hook.try_wait()?.is_none() {
            let pending: Vec<Request> = client.get("requests")?;
            if let Some(request) = pending.iter().find(|request| request.preview.is_some()) {
                self.invite(&mut out, &client, request)?;
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
        match denial(hook)? {
            None => writeln!(
                out,
                "\n{GOOD}Approved.{GOOD:#} A real agent would now run the command and carry on."
            )?,
            Some(why) => writeln!(
                out,
                "\n{DANGER}Denied.{DANGER:#} The model would be told:\n{}",
                visible_lines(&why)
            )?,
        }
        writeln!(out, "\nTo gate your agents for real: sayso setup")?;
        thread::sleep(LINGER);
        Ok(())
    }

    /// Without git the demo goes on, and its card has no preview.
    fn make_history(&self) {
        for arguments in HISTORY {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]).args(arguments);
            git.env_clear()
                .envs(env::var_os("PATH").map(|path| ("PATH", path)))
                .env("GIT_CONFIG_NOSYSTEM", "1");
            // Had `init` failed, the next step could find a repository above the demo's folder.
            if !git.current_dir(&self.project).output().is_ok_and(|done| done.status.success()) {
                return;
            }
        }
    }

    fn invite(&self, out: &mut impl Write, client: &Client, request: &Request) -> anyhow::Result<()> {
        writeln!(out, "\n{BOLD}This one waits for you.{BOLD:#}\n")?;
        card::print(out, request)?;
        writeln!(out, "Answer it in the app:  {BOLD}{}{BOLD:#}", devices::new_code(client)?.link)?;
        let (home, id) = (quoted(&self.paths.config)?, card::short_id(&request.ask.id));
        writeln!(
            out,
            "{DIM}Or in another terminal: SAYSO_HOME={home} sayso deny {id} -m 'Open a pull request'{DIM:#}"
        )?;
        Ok(())
    }

    fn send(&self, command: &str) -> anyhow::Result<Child> {
        self.start_hook(
            json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}),
        )
    }

    /// Starts the hook as Claude Code would.
    fn start_hook(&self, mut payload: Value) -> anyhow::Result<Child> {
        (payload["session_id"], payload["cwd"]) = (json!("demo"), json!(self.project));
        let mut hook = Command::new(&self.hook);
        hook.args(["claude", "--socket"]).arg(self.paths.socket()).env_clear();
        let hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut hook = hook.with_context(|| format!("cannot start {}", self.hook.display()))?;
        hook.stdin.take().context("the hook has no input")?.write_all(payload.to_string().as_bytes())?;
        Ok(hook)
    }
}

/// Waits for the hook. `None` if it allows the call.
fn denial(hook: Child) -> anyhow::Result<Option<String>> {
    let reply: Value =
        serde_json::from_slice(&hook.wait_with_output()?.stdout).context("the hook gave no answer")?;
    let answer = &reply["hookSpecificOutput"];
    let why = answer["permissionDecisionReason"].as_str().unwrap_or_default();
    Ok((answer["permissionDecision"] != "allow").then(|| why.to_owned()))
}

fn quoted(path: &Path) -> anyhow::Result<String> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}
