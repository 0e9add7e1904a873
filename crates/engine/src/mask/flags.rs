//! The flags by which common programs take a password.
//!
//! A program and its flag are sought apart. One pattern for both would read a line again for each secret in it.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::Regex;

use super::shapes::{QUOTE, any_of};

/// How the programs' names begin, and what then stands right before the secret.
const FLAGS: [(&[&str], &str); 13] = [
    (
        &["curl"],
        r#" (?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =])["']?[\w.@+-]+:| (?:-b|--cookie) +["']?[\w.-]+="#,
    ),
    (&["mysql", "mariadb", "7z"], " -p"),
    (
        &["docker login", "podman login", "registry login", "az login", "oc login", "twine upload", "mongo"],
        " -p +",
    ),
    (&["redis-cli"], " -a[ =]"),
    (&["sqlcmd", "unzip", "zip"], " -P[ =]"),
    (&["gh secret set"], " (?:-b|--body)[ =]"),
    (&["ldap", "add-generic-password", "add-internet-password"], " -w +"),
    (&["smbclient"], r#" -U *["']?[\w.@-]+%"#),
    (&["openssl enc", "openssl aes"], " -k +"),
    (&["ssh-keygen"], " -[NP] +"),
    (&["ssm put-parameter", "keyvault secret set"], " --value[ =]"),
    (&["secretsmanager"], " --secret-string[ =]"),
    (&["htpasswd"], r"^ -\w*b\w* +\S+ +\S+ +"),
];

static PROGRAMS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let names = Vec::from_iter(FLAGS.iter().flat_map(|(names, _)| names.iter().copied())).join("|");
    any_of(&[format!(r"\b(?:{names})\w* ")])
});
static COMPILED: [OnceLock<Option<Regex>>; FLAGS.len()] = [const { OnceLock::new() }; FLAGS.len()];

/// Each flag, with the quote that opens its value.
pub fn leads(text: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut read_to) = (Vec::new(), [0; FLAGS.len()]);
    for program in PROGRAMS.iter().flat_map(|programs| programs.find_iter(text)) {
        let is_named = |name: &&str| program.as_bytes().starts_with(name.as_bytes());
        let row = FLAGS.iter().position(|(names, _)| names.iter().any(is_named));
        let Some(row) = row.filter(|row| read_to[*row] <= program.start()) else { continue };
        let start = program.end() - 1;
        read_to[row] = start + command_length(&text[start..]);
        let flag = COMPILED[row].get_or_init(|| any_of(&[format!("(?:{}){QUOTE}", FLAGS[row].1)]));
        let leads = flag.iter().flat_map(|flag| flag.find_iter(&text[start..read_to[row]]));
        found.extend(leads.map(|lead| start + lead.start()..start + lead.end()));
    }
    found
}

/// An `&` inside a word, as in an address, ends no command.
fn command_length(text: &[u8]) -> usize {
    let ends = |at: &usize| match text[*at] {
        b';' | b'|' => true,
        b'&' => text.get(at + 1).is_none_or(|next| *next == b'&' || next.is_ascii_whitespace()),
        b'\n' => !text[..*at].ends_with(b"\\") && !text[..*at].ends_with(b"\\\r"),
        _ => false,
    };
    (0..text.len()).find(ends).unwrap_or(text.len())
}
