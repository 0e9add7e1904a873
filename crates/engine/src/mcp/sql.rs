//! Finds the SQL in a tool's arguments. What is found can only make a call riskier, unless a person has
//! marked the tool as one that runs SQL.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use serde_json::Value;

use crate::Reason;
use crate::analysis::name_words;
use crate::languages::{self, Deed, Language};
use crate::wildcard::{listed, says};

/// Past these, a call's SQL counts as unclear.
const MAX_TEXTS: usize = 100;
const MAX_BYTES: usize = 256 << 10;
/// How often JSON may be wrapped in a string and still be looked into.
const MAX_ENCODINGS: usize = 3;

const SQL_KEYS: &str = "sql sqls ddl dml stmt";
const QUERY_KEYS: &str = "query queries statement statements q";
/// These hold a statement only on a database's server.
const COMMAND_KEYS: &str = "command commands cmd script code";
/// What people read, and what goes into a file.
const PROSE_KEYS: &str = "content contents body text message title subject description comment summary note \
    notes reason explanation thought prompt string str patch diff";
/// What is bound to a statement's placeholders, and what a model says about the statement.
const BESIDE_SQL: &str = "params parameters bindings binds values description explanation reason";
const DATABASES: &str = "*sql* db database postgres* pg mariadb duckdb motherduck clickhouse snowflake bigquery \
    redshift athena trino databricks oracle supabase neon planetscale cockroach* turso d1 warehouse";
/// A tool whose name has only these words runs what it is given.
const RUNNERS: &str = "query queries statement run execute exec read write raw batch";
const VERBS: &str = "select with values table show explain describe pragma insert update delete merge replace \
    upsert truncate drop create alter rename grant revoke comment vacuum analyze reindex cluster refresh call \
    do exec execute load copy import optimize repair flush kill begin start commit declare set reset lock \
    attach detach prepare use shutdown checkpoint backup restore notify undrop reassign export unload exchange \
    discard msck dbcc install uninstall purge";
/// Where a result is stored, or which action a tool takes.
const DESTINATION_KEYS: &str = "destination dest into outfile";
const ACTION_KEYS: &str = "action operation op method";

/// The openings of writes that no sentence is likely to share. `NAME` stands for a name, quoted or not.
const WRITE: &str = r"(?:
    delete \s+ from \s+ (?: only \s+ )? NAME
        (?: \s* (?: $ | ; ) | \s+ (?: using | returning | as | limit | order \s+ by ) \s | \s+ (?: \w+ \s+ )? where\b )
    | delete \s+ \w+ \s+ from \s+ NAME \s+ (?: \w+ \s+ ){0,3} join \s
    | (?: insert | replace | merge ) \s+ (?: [a-z]+ \s+ ){0,2} into \s+ NAME \s* (?: (?: as \s+ )? \w+ \s+ )?
        (?: \( | values | select | using | set\s )
    | update \s+ (?: NAME \s+ ){1,3} set \s+ NAME \s* =
    | (?: drop | truncate ) \s+ KIND \s+ (?: if \s+ exists \s+ )? NAME \s* (?: $ | ; | , | \( | cascade | restrict | on\s )
    | truncate \s+ NAME \s* (?: ; | cascade | restart \s+ identity )
    | alter \s+ KIND \s+ (?: if \s+ exists \s+ )? NAME \s+ (?: add | drop | alter | rename | modify | set | with | owner )
    | create \s+ (?: or \s+ replace \s+ | unique \s+ )? KIND \s+ (?: if \s+ not \s+ exists \s+ )? NAME \s*
        (?: \( | as \s+ select | on \s+ NAME \s* \( )
    | (?: grant | revoke ) \s+ (?: all | select | insert | update | delete | usage | execute ) \b [\w\s,]* \s on \s
    | with \s+ (?: recursive \s+ )? \S+ \s+ as \s* \( .* (?: delete \s+ from | insert \s+ into | update \s+ \S+ \s+ set ) \s
    | (?-i: (?: TRUNCATE | DELETE \s+ FROM | INSERT \s+ INTO ) \s | (?: DROP | ALTER | CREATE ) \s+ (?i: KIND ) \s )
)";
const NAME: &str = r#"(?: "[^"]*" | `[^`]*` | \[[^\]]*\] | \S )+"#;
const KIND: &str = r"(?: table | database | schema | (?: materialized \s+ )? view | index | role | user | sequence
    | function | procedure | trigger | policy | extension | type )";

/// A write at the start of a statement.
static UNMISTAKABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| write_after(r"(?: ^ | ; ) (?: \s | \( | --[^\n]*\n | /\*.*?\*/ )*"));
/// One that follows something else, such as `IF 1 = 1` or a label.
static EMBEDDED: LazyLock<Option<Regex>> = LazyLock::new(|| write_after(r"\b"));

fn write_after(start: &str) -> Option<Regex> {
    let write = WRITE.replace("NAME", NAME).replace("KIND", KIND);
    RegexBuilder::new(&format!("{start}{write}"))
        .unicode(false)
        .ignore_whitespace(true)
        .case_insensitive(true)
        .dot_matches_new_line(true)
        .build()
        .ok()
}

#[derive(Default)]
pub struct Found {
    /// Some argument was read as SQL.
    pub is_found: bool,
    /// What that SQL does besides reading.
    pub reasons: BTreeSet<Reason>,
}

/// What the names of the server and the tool say.
struct Names {
    is_database: bool,
    is_runner: bool,
    /// Its `text` or `body` is no prose.
    runs_queries: bool,
    /// The tool's own name says SQL, so a statement may be under any key.
    says_sql: bool,
    /// It searches documents or the web, where people ask about SQL.
    is_search: bool,
}

impl Names {
    fn of(server: &str, tool: &str) -> Self {
        let tool = name_words(tool);
        let is_database = says(&tool, DATABASES) || says(&name_words(server), DATABASES);
        let is_runner = tool.iter().all(|word| listed(RUNNERS, word));
        Self {
            is_database,
            is_runner,
            runs_queries: is_runner && says(&tool, QUERY_KEYS),
            says_sql: says(&tool, "sql"),
            is_search: says(&tool, "docs documentation") || !is_database && says(&tool, "*search"),
        }
    }

    /// Whether an argument of this name is likely to hold a statement, in some language.
    fn expects_statement(&self, key: &[String]) -> bool {
        !self.is_search
            && (ends_in(key, QUERY_KEYS) && (self.is_database || self.is_runner)
                || ends_in(key, COMMAND_KEYS) && self.is_database)
    }

    fn may_hold_write(&self, key: &[String]) -> bool {
        !self.is_search && (self.is_database || self.runs_queries || !says(key, PROSE_KEYS))
    }
}

pub fn is_meant_for_sql(server: &str, tool: &str, key: &str) -> bool {
    let key = name_words(key);
    names_sql(&key) || Names::of(server, tool).expects_statement(&key)
}

pub fn read(server: &str, tool: &str, input: &Value, is_marked: bool) -> Found {
    let names = Names::of(server, tool);
    let mut found = Found::default();
    let (mut texts, mut bytes) = (0, 0);
    for_each_text(input, &[], false, MAX_ENCODINGS, &mut |key, is_beside, text| {
        let is_sql = names_sql(key)
            || names.expects_statement(key) && (begins_like_sql(text) || holds(&EMBEDDED, text))
            || names.says_sql && !names.is_search && !is_beside && begins_like_sql(text) && !is_one_word(text)
            // A harmless statement in one argument must not vouch for another in the next.
            || is_marked && (ends_in(key, QUERY_KEYS) || !is_beside && !is_harmless_name(key, text))
|| is_marked && is_beside && !says(key, PROSE_KEYS) && is_bound_statement(key, text);
        if is_sql {
            (texts, bytes) = (texts + 1, bytes + text.len());
            found.is_found = true;
            let deeds = match texts <= MAX_TEXTS && bytes <= MAX_BYTES {
                true => languages::read(Language::Sql, text),
                false => vec![Deed::Does(Reason::TooComplex)],
            };
            found.reasons.extend(deeds.into_iter().map(reason));
        } else if names.may_hold_write(key) && begins_like_sql(text) && holds(&UNMISTAKABLE, text) {
            found.reasons.insert(Reason::ChangeDatabase);
        }
    });
    if found.reasons.contains(&Reason::ChangeDatabase) {
        found.reasons.remove(&Reason::UnclearSql);
    }
    found
}

/// Visits each text with the words of its nearest key. JSON's reader has limited the depth.
fn for_each_text(
    value: &Value,
    key: &[String],
    is_beside: bool,
    encodings: usize,
    visit: &mut impl FnMut(&[String], bool, &str),
) {
    match value {
        Value::String(text) if !text.trim().is_empty() => {
            visit(key, is_beside, text);
            if encodings > 0
                && !says(key, PROSE_KEYS)
                && text.trim_start().starts_with(['{', '['])
                && let Ok(inner) = serde_json::from_str(text)
            {
                for_each_text(&inner, key, is_beside, encodings - 1, visit);
            }
        }
        Value::Array(items) => {
            items.iter().for_each(|item| for_each_text(item, key, is_beside, encodings, visit))
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let key = name_words(key);
                for_each_text(field, &key, is_beside || says(&key, BESIDE_SQL), encodings, visit);
            }
        }
        _ => {}
    }
}

fn reason(deed: Deed) -> Reason {
    match deed {
        Deed::Does(reason @ (Reason::ChangeDatabase | Reason::ReadSecret)) => reason,
        _ => Reason::UnclearSql,
    }
}

fn names_sql(key: &[String]) -> bool {
    ends_in(key, SQL_KEYS) || says(key, SQL_KEYS) && (ends_in(key, QUERY_KEYS) || ends_in(key, COMMAND_KEYS))
}

/// The last word of a name says what it holds: `query_id` and `sql_dialect` hold no statement.
fn ends_in(key: &[String], list: &str) -> bool {
    let mut telling = key.iter().rev().skip_while(|word| listed("text string str", word));
    telling.next().is_some_and(|word| listed(list, word))
}

fn begins_like_sql(text: &str) -> bool {
    text.split(';').any(|statement| {
        let statement = statement.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '(');
        let first = statement.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
        statement.starts_with(['-', '/', '#', '\\', '\u{feff}'])
            || is_dot_command(statement)
            || first.is_some_and(is_verb)
    })
}

/// SQLite's own commands, such as `.restore old.db`.
fn is_dot_command(text: &str) -> bool {
    text.lines().any(|line| line.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic)))
}

/// Among a statement's parameters: a text that is more likely another statement than a value.
fn is_bound_statement(key: &[String], text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_shouted = is_verb(first) && first.chars().all(char::is_uppercase) && !is_one_word(text);
    is_shouted
        || begins_like_sql(text)
            && (ends_in(key, COMMAND_KEYS) || text.ends_with([';', ')']) || holds(&EMBEDDED, text))
}

fn is_verb(word: &str) -> bool {
    VERBS.split_ascii_whitespace().any(|verb| verb.eq_ignore_ascii_case(word))
}

/// Such as the name of a database or a format, but not a script to run, a table to fill or another action.
fn is_harmless_name(key: &[String], text: &str) -> bool {
    let names_action = ends_in(key, ACTION_KEYS) && name_words(text).iter().any(|word| is_verb(word));
    text.chars().all(|letter| letter.is_alphanumeric() || "_-.:@/".contains(letter))
        && !is_verb(text)
        && !names_action
        && !says(key, DESTINATION_KEYS)
        && !text.to_ascii_lowercase().ends_with(".sql")
}

fn is_one_word(text: &str) -> bool {
    !text.contains(char::is_whitespace)
}

/// Most calls never pay for compiling the pattern.
fn holds(write: &LazyLock<Option<Regex>>, text: &str) -> bool {
    !is_one_word(text) && write.as_ref().is_none_or(|pattern| pattern.is_match(text.as_bytes()))
}
