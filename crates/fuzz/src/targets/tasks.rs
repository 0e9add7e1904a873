//! The files of task runners, and scripts. An input is a command's line, and then the file.

use sayso_engine::Outcome;

use super::headed;
use crate::scene::{Scene, shell};
use crate::seeds::{self, Seeds};

const FILES: [(&str, &str); 7] = [
    ("make", "Makefile"),
    ("just", "justfile"),
    ("task", "Taskfile.yml"),
    ("mise", "mise.toml"),
    ("bash", "run.sh"),
    ("uv", "pyproject.toml"),
    ("", "package.json"),
];

pub fn seeds() -> Seeds {
    seeds::samples("tasks")
}

pub fn check(input: &[u8]) {
    let Some((command, text)) = headed(input) else { return };
    let (_, name) = FILES.iter().find(|(runner, _)| command.starts_with(runner)).unwrap();
    let passes = |text: &str| Scene(Some((name, text))).verdict(&shell(command)).outcome == Outcome::Allow;
    let as_saved = passes(text);
    if !text.contains('\r') {
        assert_eq!(passes(&text.replace('\n', "\r\n")), as_saved, "line endings count");
    }
}
