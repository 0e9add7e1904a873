//! Code that its reader does not understand. It asks anyway, so this only looks for what is critical in it.

use super::Walk;
use super::word::Word;
use crate::Reason;
use crate::languages::{self, Deed, Language};
use crate::wildcard::listed;

const MAX_STRINGS: usize = 200;
const STARTS_PROGRAMS: &str = "*subprocess* *system* *exec* *spawn* *open2* *open3* *popen* *shell* *$`*";
/// The ends of the names of functions, by what they do with their first argument.
const DELETES: &str = "*unlink *unlinksync *rmtree *rmsync *os.remove *file.delete *rm_rf *rm_r *rm_f";
const RUNS_SQL: &str = "*.execute *.executescript *.executemany *.exec *.query";

/// Calls that say what they do, whatever their arguments.
const TELLING: [(&str, Reason); 2] = [
    (
        "*.deletemany(* *.objects.*).delete()* *.drop_all(* *.destroy_all* *.dropdatabase(*",
        Reason::ChangeDatabase,
    ),
    ("*dotenv_values(*", Reason::ReadSecret),
];

impl Walk<'_> {
    pub(super) fn suspect_code(&mut self, code: &str) {
        let lower = code.to_lowercase();
        // A script that starts nothing may well be editing a page about Sayso.
        if listed(STARTS_PROGRAMS, &lower) {
            self.look_for_sayso(code);
        }
        for (calls, reason) in TELLING {
            if lower.lines().any(|line| listed(calls, line)) {
                self.note(reason);
            }
        }
        let pieces: Vec<&str> = code.split(['"', '\'']).take(MAX_STRINGS * 2).collect();
        for pair in pieces.chunks_exact(2) {
            let function =
                pair[0].trim_end_matches(['(', ' ']).rsplit([' ', '\n']).next().unwrap_or_default();
            self.suspect_string(&function.to_lowercase(), pair[1]);
        }
    }

    fn suspect_string(&mut self, function: &str, string: &str) {
        let is_write = |deed: &Deed| matches!(deed, Deed::Does(Reason::ChangeDatabase));
        if listed(DELETES, function) && !string.is_empty() {
            self.delete(&Word::literal(string));
        } else if string.contains(' ') {
            if listed(RUNS_SQL, function)
                && self.spend(super::COMMAND_COST * 10)
                && languages::read(Language::Sql, string).iter().any(is_write)
            {
                self.note(Reason::ChangeDatabase);
            }
        } else if string.contains('/') || string.starts_with(".env") {
            self.suspect(&Word::new(string));
        }
    }
}
