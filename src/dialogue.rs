//! The questions and the short reports of the commands that set Sayso up.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{bail, ensure};
use sayso_agents::install::{Finding, Level};
use sayso_protocol::paths::Paths;

use crate::terminal::{self, BOLD, CAUTION, DANGER, GOOD, visible, visible_lines};

const WIDTH: usize = 96;

/// Asks a question whose usual answer is yes. `yes` gives that answer without asking.
pub fn agrees(yes: bool, question: &str) -> anyhow::Result<bool> {
    if yes {
        return Ok(true);
    }
    ensure!(io::stdin().is_terminal(), "{question} There is no terminal to ask in; pass --yes.");
    loop {
        eprint!("{} [Y/n] ", wrapped(question, ""));
        let mut answer = String::new();
        if io::stdin().read_line(&mut answer)? == 0 {
            eprintln!();
            bail!("no answer was given");
        }
        match answer.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}

pub fn confirm(yes: bool, question: &str) -> anyhow::Result<()> {
    ensure!(agrees(yes, question)?, "nothing was changed");
    Ok(())
}

pub fn heading(text: &str) -> io::Result<()> {
    writeln!(terminal::out(), "{BOLD}{text}{BOLD:#}")
}

/// A heading that is set off from what came before.
pub fn step(title: &str) -> io::Result<()> {
    writeln!(terminal::out())?;
    heading(title)
}

pub fn done(text: impl Into<String>) -> io::Result<()> {
    report(&Finding::ok(text))
}

pub fn report(Finding { level, what, mend }: &Finding) -> io::Result<()> {
    let (style, sign) = match level {
        Level::Ok => (GOOD, '✓'),
        Level::Warning => (CAUTION, '!'),
        Level::Fault => (DANGER, '✗'),
    };
    let mut out = terminal::out();
    writeln!(out, "  {style}{sign}{style:#} {}", wrapped(&visible_lines(what), "    "))?;
    mend.iter().try_for_each(|mend| writeln!(out, "    {}", wrapped(&visible(mend), "    ")))
}

/// With `~` for the home folder.
pub fn short(paths: &Paths, path: &Path) -> String {
    let shown =
        path.strip_prefix(&paths.home).map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest));
    visible(&shown.to_string_lossy()).to_string()
}

/// Breaks lines between words for a terminal. Elsewhere they stay whole, to be searched.
fn wrapped(text: &str, indent: &str) -> String {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok().filter(|size| size.ws_col > 0);
    let width =
        size.map_or(usize::MAX, |size| usize::from(size.ws_col).min(WIDTH).saturating_sub(indent.len() + 1));
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if !line.is_empty() && line.chars().count() + word.trim_end().chars().count() > width {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
            }
            line.push_str(word);
        }
        lines.push(line);
    }
    lines.join(&format!("\n{indent}"))
}
