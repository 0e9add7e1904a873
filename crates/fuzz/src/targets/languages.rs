//! Inline programs. An input is the language's name on a line, and then the program.

use sayso_engine::Reason;
use sayso_engine::languages::{Deed, Language, read};

use super::{headed, under};
use crate::seeds::{self, Seeds};

/// With what follows a program to make it do more than print.
const LANGUAGES: [(&str, Language, &str); 9] = [
    ("sed", Language::Sed, "\n\nw zqx"),
    ("awk", Language::Awk, "\nEND { system(\"zqx\") }"),
    ("jq", Language::Jq, "\n\n| env"),
    ("python", Language::Python, "\n\nimport os\nos.system('zqx')"),
    ("javascript", Language::JavaScript, "\n;require('child_process').execSync('zqx')"),
    ("perl", Language::Perl, "\n;system('zqx')"),
    ("ruby", Language::Ruby, "\n;system('zqx')"),
    ("graphql", Language::GraphQl, "\nmutation { zqx }"),
    ("mongo", Language::Mongo, "\n;db.zqx.drop()"),
];

/// Each program of the readers' tables, in the languages that understand it.
pub fn seeds() -> Seeds {
    let programs = seeds::literals("crates/engine/src/languages");
    let of = |(name, language, _): &(&str, Language, &str)| {
        let is_understood = |program: &&Vec<u8>| {
            let deeds = read(*language, &String::from_utf8_lossy(program));
            !deeds.contains(&Deed::Does(Reason::InlineScript))
        };
        under(&[name], &programs.iter().filter(is_understood).cloned().collect())
    };
    LANGUAGES.iter().flat_map(of).collect()
}

pub fn check(input: &[u8]) {
    let Some((name, program)) = headed(input) else { return };
    let Some((_, language, harm)) = LANGUAGES.iter().find(|(known, ..)| *known == name) else { return };
    if read(*language, program).is_empty() {
        assert!(!read(*language, &format!("{program}{harm}")).is_empty(), "it hides what follows");
    }
}
