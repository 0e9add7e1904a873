//! Holds the manual to the command line, and its links to its pages. `tests/gating/manual.rs` runs its examples.

#[path = "../../tests/support/pages.rs"]
mod pages;

use std::path::Path;

use clap::{Command, CommandFactory, Parser};

use self::pages::{Page, ROOT};
use super::{Cli, help};

/// On these pages, a flag that stands alone is usually another program's.
const ABOUT_OTHER_PROGRAMS: [&str; 8] =
    ["agents", "architecture", "catalogue", "development", "judging", "limits", "performance", "security"];
const OTHER_PROGRAMS_FLAGS: [&str; 3] = ["--bare", "--path", "--git"];

impl Page {
    fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    fn code_spans(&self) -> Vec<String> {
        self.prose().split('`').skip(1).step_by(2).map(|span| span.replace('\n', " ")).collect()
    }

    /// As GitHub makes them from the headings.
    fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
        };
        self.prose().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
    }
}

fn built(mut program: Command) -> Command {
    program.build();
    program
}

fn takes(command: &Command, flag: &str) -> bool {
    let name = flag.split(['=', '[', ']', ' ']).next().unwrap();
    command.get_arguments().any(|argument| {
        argument.get_long().is_some_and(|long| name == format!("--{long}"))
            || argument.get_short().is_some_and(|short| name == format!("-{short}"))
    })
}

fn is_taken_below(command: &Command, flag: &str) -> bool {
    takes(command, flag) || command.get_subcommands().any(|below| is_taken_below(below, flag))
}

/// Whether `mention` is `program`'s, with a subcommand or a flag that it lacks. Operands may be left out.
fn is_wrong(program: &Command, mention: &str) -> bool {
    let mut words = mention.split_whitespace().map(|word| word.trim_start_matches('['));
    if words.next() != Some(program.get_name()) {
        return false;
    }
    let (mut command, mut has_flags) = (program, false);
    for word in words.take_while(|word| !["--", "|", "&&", ">"].contains(word)) {
        if word.starts_with('-') {
            has_flags = true;
            if !takes(command, word) {
                return true;
            }
        } else if let Some(below) = command.find_subcommand(word) {
            command = below;
        } else if !has_flags && word.starts_with(char::is_lowercase) && command.get_positionals().count() == 0
        {
            return true;
        }
    }
    false
}

#[test]
fn every_command_in_a_shell_block_parses() {
    let mut parsed = 0;
    for page in Page::all() {
        for line in page.shell_lines() {
            let words = shlex::split(&line).unwrap();
            let commands = words.split(|word| ["&&", "|", ">", "&"].contains(&word.as_str()));
            for command in commands.filter(|words| words.first().is_some_and(|word| word == "sayso")) {
                let error = Cli::try_parse_from(command).err().filter(clap::Error::use_stderr);
                assert_eq!(error.map(|error| error.to_string()), None, "{}: {line}", page.name);
                parsed += 1;
            }
        }
    }
    assert!(parsed > 40);
}

#[test]
fn every_command_and_flag_in_the_prose_exists() {
    let programs = [Cli::command(), help::hook()].map(built);
    for wrong in ["sayso aprove ID", "sayso rule lst", "sayso log --lmit N", "sayso-hook claude --sock"] {
        assert!(programs.iter().any(|program| is_wrong(program, wrong)), "{wrong}");
    }
    let mut wrong = Vec::new();
    for page in Page::all() {
        let is_about_us = ABOUT_OTHER_PROGRAMS.iter().all(|other| page.name != format!("docs/{other}.md"));
        for span in page.code_spans() {
            let is_our_flag = is_about_us
                && span.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
                && !OTHER_PROGRAMS_FLAGS.iter().any(|flag| span.starts_with(flag));
            if programs.iter().any(|program| is_wrong(program, &span))
                || is_our_flag && !programs.iter().any(|program| is_taken_below(program, &span))
            {
                wrong.push(format!("{}: {span}", page.name));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_reference_names_every_command() {
    let spans = Page::read("docs/reference.md").code_spans();
    for command in Cli::command().get_subcommands() {
        let start = ["sayso", command.get_name()];
        assert!(spans.iter().any(|span| span.split(' ').take(2).eq(start)), "{start:?}");
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_to_every_page() {
    let (pages, mut broken) = (Page::all(), Vec::new());
    let place = |page: &Page| Path::new(ROOT).join(&page.name).canonicalize().unwrap();
    for page in &pages {
        let prose: String = page.prose().split('`').step_by(2).collect();
        let starts = prose.split("](").skip(1).chain(prose.split("src=\"").skip(1));
        for link in
            starts.filter_map(|rest| rest.split([')', '"']).next()).filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                Ok(place(page))
            } else {
                place(page).with_file_name(file).canonicalize()
            };
            let has_anchor = |target: &Path| {
                pages
                    .iter()
                    .any(|page| place(page) == target && page.anchors().iter().any(|known| known == anchor))
            };
            if !target.is_ok_and(|target| anchor.is_empty() || has_anchor(&target)) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    let readme = Page::read("README.md");
    let unlisted = pages
        .iter()
        .filter(|page| page.name != readme.name && !readme.text.contains(&format!("]({})", page.name)));
    broken.extend(unlisted.map(|page| format!("README.md lacks {}", page.name)));
    assert_eq!(broken, [""; 0]);
}
