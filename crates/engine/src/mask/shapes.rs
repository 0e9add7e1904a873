//! What secrets look like, and what stands before them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::values::is_words;

const NAME: &str = concat!(
    r"(?i:(?:token|secret|passw(?:or)?d|passphrase|pwd|credentials?|(?:\b|_|db|ssh|store|key|admin|user)pass|_(?:key|auth|pat|pw)",
    r"|(?:api|access|account|secret|private|auth|signing|encryption|master|subscription)-?key)",
    r"(?:[_-](?:base|value|prod|production|staging|dev|test|live|b64|base64|v?\d+))?)",
);
/// More words of the same command.
const WORDS: &str = r"(?:[^\n;|&]|&[^&\s]|\\\r?\n)*?";
pub const QUOTE: &str = r#"\\?["']?"#;
/// Where a word begins, also after an escape in JSON or in an address.
const START: &str = r"(?:\b|\\[nrt]|%[0-9A-F]{2})";
/// Prefixes that also begin the names of files and variables.
const COMMON_PREFIXES: [&str; 7] = ["sk-", "npm_", "hf_", "pypi-", "sayso_", "xai-", "r8_"];

/// Secrets that are known by their own shape. The one group that matches is the secret.
static TOKENS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (gap, common) = (r"(?:\s|\\[rn])+", COMMON_PREFIXES.join("|"));
    let begin = format!(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:{gap}[\w-]+: [\w ,.-]+){{0,4}}");
    let lines = format!("(?:{gap}[A-Za-z0-9+/=]{{16,}})+");
    let not_in_password = r#"\s/'"`;&|<>(){}\\"#;
    any_of(&[
        format!(
            r"{START}((?:{common}|gh[pousr]_|github_pat_|glpat-|dop_v1_|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|ya29\.|hvs\.|tskey-|shpat_|dckr_pat_|lin_api_|gsk_|pplx-|sbp_|figd_|ntn_|gl(?:rt|dt|ptt)-|glsa_|sntry[su]_|ATATT|PMAK-|nfp_|dp\.(?:st|pt)\.|sq0(?:atp|csp)-|shpss_|tvly-|AGE-SECRET-KEY-)[\w-]{{16,}})"
        ),
        format!(r"{START}((?:AKIA|ASIA)[A-Z0-9]{{16}})\b"),
        format!(r"{START}((?:eyJ\w{{8,}}\.[\w-]{{8,}}|SG\.[\w-]{{16,}})\.[\w-]*)"),
        r"\w:([\w!%*+=.-]+)@(?:tcp|unix)\(".into(),
        r#"\becho ["']?\w+:([\w!%*+=.@-]+)["']? *\| *(?:sudo )?chpasswd"#.into(),
        r"\d:(AA[\w-]{30,})".into(),
        r"(?:hooks\.slack\.com/services/\w+/\w+|/api/webhooks/\d+)/([\w-]+)".into(),
        format!("{begin}({lines}(?:{gap}[A-Za-z0-9+/=]+){{0,2}}){gap}-----END"),
        format!("{begin}({lines})"),
        r"://([A-Za-z0-9]{20,})(?::|:x-oauth-basic)?@".into(),
        r"://[\w.%+-]*:([A-Za-z][\w+=]*/[\w+=/]+)@".into(),
        // After a port, `?` and `#` end the host, and what looks like a password is none.
        format!(
            r"://[\w.%+-]*:([^{not_in_password}$?#][^{not_in_password}?#]*|[^{not_in_password}$?#\d][^{not_in_password}@]*)@"
        ),
        format!(
            r#"\b(?:echo|printf) (?:-n )?["']?([^{not_in_password}$]+)["']? *\| *(?:sudo -S|{WORDS}--(?:password-stdin|with-token))"#
        ),
    ])
});

/// What stands right before a secret, with the quote that opens it.
static LEADS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let leads = [
        format!(r#"{NAME}: &?[\w']{{1,12}}(?: str)? = "#),
        format!(r#"{NAME}{QUOTE}\]?(?:=|:[ \t]*| +(?:=|:=|=>) +)"#),
        format!(r#"{NAME}["']?,?\s+["']?(?i:value)["']?: *"#),
        format!(r"(?:--[\w-]*| -){NAME} +"),
        r"\b(?:KEY|AUTH)=|(?:TOKEN|SECRET|PASSWORD|API_KEY)_[A-Z0-9_]+=|--from-literal[ =][\w.-]+=".into(),
        format!(r"\bconfig(?:ure)? (?:set |--\w+ )?[^\s;|&]*{NAME} +"),
        r"(?i:\bbearer|authorization: *[a-z]+) +|(?i:authorization): +".into(),
        r"(?i:cookie: *[\w.-]+|[?&](?:key|sig|[\w-]*signature))=".into(),
        r"\blogin \S+\s+password +|<password>|-pass(?:in|out)? pass:|\bsshpass -p *".into(),
        r#"\bhttps? -a ["']?[\w.@-]+:|"auth": *|\b(?:ENV|setenv|set -[gU]?x) \w*(?:TOKEN|SECRET|PASSWORD|_KEY) +"#.into(),
        r"(?i:<(?:secret|token|api_?key)>)".into(),
        // In prose and in lists of words, these lead a secret only sometimes.
        format!(r#"(?:{NAME}|(?i:api key)) is:? +|{NAME}["'], *"#),
    ];
    any_of(&[format!("(?:{}){QUOTE}", leads.join("|")), r"(?i:\bpassword|identified by) +'".into()])
});

/// Whatever a command puts in a file of variables is a secret, whatever its name.
static FILLS_ENV_FILE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    any_of(&[
        r#"(?:>|\btee (?:-a )?) *["']?[\w./~-]*\.env(?:\.(?:local|prod\w*|staging|dev\w*))?(?:["'\s;]|$)"#
            .into(),
    ])
});
static VARIABLE: LazyLock<Option<Regex>> = LazyLock::new(|| any_of(&[format!(r"\b[A-Z][A-Z0-9_]*={QUOTE}")]));

static SECRET_NAME: LazyLock<Option<Regex>> =
    LazyLock::new(|| any_of(&[format!("(?:{NAME}|(?i:authorization|cookie))$")]));

/// A test sees to it that this succeeds.
pub fn any_of(patterns: &[String]) -> Option<Regex> {
    RegexBuilder::new(&patterns.join("|")).unicode(false).build().ok()
}

pub fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let is_name = |token: &[u8]| {
        COMMON_PREFIXES.iter().any(|prefix| token.starts_with(prefix.as_bytes())) && is_words(token)
    };
    (TOKENS.iter().flat_map(|tokens| tokens.captures_iter(text)))
        .filter_map(|groups| groups.iter().skip(1).flatten().next())
        .filter(|token| !is_name(token.as_bytes()))
        .map(|token| token.range())
        .collect()
}

/// In the order of their ends.
pub fn leads(text: &[u8]) -> Vec<Range<usize>> {
    let fills_env_file = FILLS_ENV_FILE.as_ref().is_some_and(|redirect| redirect.is_match(text));
    let patterns = LEADS.iter().chain(fills_env_file.then(|| VARIABLE.as_ref()).flatten());
    let mut leads = super::flags::leads(text);
    leads.extend(patterns.flat_map(|pattern| pattern.find_iter(text)).map(|lead| lead.range()));
    leads.sort_by_key(|lead| lead.end);
    leads
}

pub fn names_secret(key: &str) -> bool {
    SECRET_NAME.as_ref().is_some_and(|name| name.is_match(key.as_bytes()))
}
