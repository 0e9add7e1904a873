//! Calls against the real disk. The commands here are text and are never run.

#![cfg(test)]

mod bench;
mod cases;
mod catalogue;
mod disk;
mod laws;
mod learning;
mod limits;
mod overwrites;
mod parts;
mod sayso;
mod spelling;
mod tasks;

use bench::{Bench, cause};
use sayso_engine::{Analysis, Risk};

/// `expected` is a risk, `ask`, `allow`, or the reason code of one of the riskiest effects.
fn comes_to(analysis: &Analysis, expected: &str) -> bool {
    let risk = cause(analysis).map_or(Risk::Critical, |effect| effect.risk());
    match expected {
        "ask" => risk > Risk::Routine,
        "allow" => risk <= Risk::Routine,
        _ => {
            let mut riskiest = analysis.effects.iter().filter(|effect| effect.risk() == risk);
            risk.name() == expected || riskiest.any(|effect| effect.reason.code() == expected)
        }
    }
}

fn fault(analysis: &Analysis, expected: &str, call: &str) -> Option<String> {
    let found = cause(analysis).map(|effect| (effect.reason.code(), &effect.target));
    (!comes_to(analysis, expected)).then(|| format!("{call:.300}\n    wanted {expected}, found {found:?}\n"))
}

#[track_caller]
fn assert_no_faults(faults: impl IntoIterator<Item = String>) {
    let faults: String = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{faults}");
}

#[track_caller]
fn check(bench: &Bench, table: &[(&str, &str)]) {
    assert_no_faults(
        table.iter().filter_map(|(command, expected)| fault(&bench.shell(command), expected, command)),
    );
}

/// A bench whose project holds these files.
fn with_files(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::new().unwrap();
    for (path, content) in files {
        let path = bench.project.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    bench
}
