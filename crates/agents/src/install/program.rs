//! Asks an agent's own program about itself. No model is called.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::Client;

const PATIENCE: Duration = Duration::from_secs(20);
const MAX_OUTPUT: u64 = 8 << 20;

#[derive(Debug, Clone)]
pub struct Program(pub PathBuf);

impl Program {
    /// Such as `2.1.358`. What the program writes as it starts goes to `scratch`.
    pub fn version(&self, client: Client, scratch: &Path) -> Option<String> {
        let lines = self.talk(
            |command| command.arg("--version").env(client.folder_variable, scratch),
            "",
            |_| false,
        )?;
        let mut words = lines.iter().flat_map(|line| line.split_whitespace());
        let word = words.find_map(|word| {
            let word = word.trim_start_matches('v');
            (word.contains('.') && word.starts_with(|first: char| first.is_ascii_digit())).then_some(word)
        });
        word.map(Into::into)
    }

    /// The lines that it prints, to the end or to the one that `is_last` picks. `None` if it fails to get there.
    pub(crate) fn talk(
        &self,
        prepare: impl FnOnce(&mut Command) -> &mut Command,
        input: &str,
        is_last: impl Fn(&str) -> bool,
    ) -> Option<Vec<String>> {
        let mut command = Command::new(&self.0);
        prepare(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        // A server stops at the end of its input, even before it has answered.
        let mut stdin = child.stdin.take().filter(|_| !input.is_empty());
        stdin.as_mut().and_then(|stdin| stdin.write_all(input.as_bytes()).ok());
        let (sender, printed) = mpsc::channel();
        let output = BufReader::new(child.stdout.take()?.take(MAX_OUTPUT));
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

        let (deadline, mut lines) = (Instant::now() + PATIENCE, Vec::<String>::new());
        let finished = loop {
            match printed.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => lines.push(line),
                Err(why) => break why == mpsc::RecvTimeoutError::Disconnected,
            }
            if lines.last().is_some_and(|line| is_last(line)) {
                break true;
            }
        };
        drop(stdin);
        // The program may be a launcher, whose child would outlive a kill. Both end with their input.
        while finished && printed.recv_timeout(Duration::from_secs(1)).is_ok() {}
        child.kill().ok();
        child.wait().ok();
        finished.then_some(lines)
    }
}
