//! How much of a command, and of the disk, a verdict reads.

use std::fs::File;

use serde_json::Value;

use super::{KIB, MIB, OfSize, nested};
use crate::support::Home;

impl Home {
    #[track_caller]
    fn risk(&self, command: &str) -> String {
        self.write("command", command);
        let mut check = self.capped("check --json -");
        check.stdin(File::open(self.path("command")).unwrap()).env("PATH", env!("PATH"));
        let printed = self.printed(check);
        let verdict: Value = serde_json::from_str(&printed).unwrap_or_default();
        verdict["risk"].as_str().unwrap_or(&printed).into()
    }
}

/// Makes a command of a size. Then the sizes at which it passes and no longer does, and its risk there.
type Row<'a> = (OfSize<'a>, usize, [usize; 2], &'a str);

fn check(home: &Home, rows: &[Row]) {
    let tried = rows.iter().flat_map(|(command, within, past, risk)| {
        let sizes = [(*within, "read routine"), (past[0], *risk), (past[1], *risk)];
        sizes.map(|(size, wanted)| {
            let command = command(size);
            let risk = home.risk(&command);
            (!wanted.contains(&risk)).then(|| format!("{command:.30} at {size}: {risk:.200}"))
        })
    });
    assert_eq!(Vec::from_iter(tried.flatten()), [""; 0]);
}

#[test]
fn a_command_is_read_up_to_its_limits() {
    let variables = |count| String::from_iter((0..count).map(|number| format!("a{number}=1 "))) + "; ls";
    let words = |count| Vec::from_iter((0..count).map(|number| format!("a{number}"))).join(",");
    check(
        &Home::new(),
        &[
            (
                &|size| format!("echo '{}'", "a".repeat(size - 7)),
                256 * KIB,
                [256 * KIB + 1, 8 * MIB],
                "critical",
            ),
            (&|count| "ls;".repeat(count), 2000, [10_000, 80_000], "critical"),
            (&|depth| nested("( ", "ls", " )", depth), 15, [41, 50_000], "critical"),
            (&variables, 500, [1100, 20_000], "critical"),
            (&|count| format!("echo {{{}}}", words(count)), 1000, [1001, 30_000], "critical"),
            (
                &|size| format!("python3 -c '#{}'", "a".repeat(size - 1)),
                128 * KIB,
                [128 * KIB + 1, 250 * KIB],
                "critical",
            ),
            (
                &|count| format!("sqlite3 a.db 'select {}'", words(count / 2)),
                3900,
                [4100, 30_000],
                "sensitive",
            ),
            (
                &|depth| format!("python3 -c '{}'", nested("[", "", "]", depth)),
                100,
                [151, 20_000],
                "sensitive",
            ),
        ],
    );
}

#[test]
fn the_disk_is_read_up_to_its_limits() {
    let home = Home::new();
    let padded = |path: &str, text: &str, size: usize, command: &str| {
        home.write(path, &format!("{text}\n#{}", "a".repeat(size - text.len() - 2)));
        command.to_owned()
    };
    let files = |count| {
        (0..count).for_each(|number| home.write(&format!("project/{count}/{number}.md"), ""));
        format!("cat {count}/*")
    };
    check(
        &home,
        &[
            (&files, 2000, [2001, 2500], "sensitive"),
            (
                &|size| padded("project/frob.sh", "ls", size, "sh frob.sh"),
                256 * KIB,
                [256 * KIB + 1, 32 * MIB],
                "sensitive",
            ),
            (
                &|size| padded("project/Makefile", "frob:\n\tls", size, "make frob"),
                64 * KIB,
                [64 * KIB + 1, 32 * MIB],
                "sensitive",
            ),
        ],
    );
}
