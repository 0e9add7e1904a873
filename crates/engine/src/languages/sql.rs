//! SQL as a database client takes it, the client's own commands included.

use std::ops::ControlFlow;

use sqlparser::ast::{Expr, ObjectName, Select, Statement, TableFactor, Visit, Visitor};
use sqlparser::dialect::{Dialect, DuckDbDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{Deed, listed, require};
use crate::Reason;

/// These bound the depth of the tree, which is dropped recursively, and the parser's backtracking.
const MAX_TOKENS: usize = 4_000;
const MAX_PARENTHESES: usize = 10;
/// Joins nest with no parentheses, and the parser does not count that as nesting.
const MAX_JOINS: usize = 100;
/// Even within its limit on nesting, the parser can need more stack than the caller has.
const STACK_BYTES: usize = 64 << 20;

const WRITING_VERBS: &str = "insert update delete merge replace upsert truncate drop create alter rename grant \
    revoke comment vacuum reindex cluster refresh call do load import optimize repair flush kill";
const PSQL_COMMANDS: &str = "l list x t a q z conninfo timing pset echo sf sv c connect encoding";
const SQLITE_COMMANDS: &str = "tables schema fullschema indexes indices databases dbinfo headers header mode width \
    dump show timer nullvalue separator print quit exit";
const WRITING_COMMANDS: &str = r".restore .import .read \i \ir \include";
const PRAGMAS_WITH_ARGUMENT: &str = "table_info table_xinfo table_list index_list index_info index_xinfo \
    foreign_key_list foreign_key_check integrity_check quick_check";
const PRAGMAS: &str = "database_list user_version schema_version journal_mode page_count page_size freelist_count \
    foreign_keys encoding compile_options synchronous busy_timeout auto_vacuum application_id";
/// These stand before a parenthesis and call nothing.
const SYNTAX: &str = "and as between by case cast decimal distinct else except exists extract filter from group having \
    in intersect join lateral like not numeric on or over select some then top union using values varchar when where";
const SECRET_TABLES: &str = "pg_shadow pg_authid pg_user_mapping pg_user_mappings mysql.user";
const FUNCTIONS: &str = "abs age any all array array_agg array_length array_position array_to_string ascii avg \
    bit_length bool_and bool_or btrim cardinality ceil ceiling char char_length character_length chr coalesce \
    col_description concat concat_ws corr count cume_dist curdate current_catalog current_database current_date \
    current_role current_schema current_setting current_time current_timestamp current_user database date date_add \
    date_bin date_diff date_format date_part date_sub date_trunc datediff datetime day decode dense_rank encode \
    every exp find_in_set first_value floor format format_type from_unixtime generate_series greatest \
    group_concat has_schema_privilege has_table_privilege hex hour if ifnull iif inet_server_addr inet_server_port \
    initcap instr isnull json json_agg json_array json_array_elements json_array_elements_text json_array_length \
    json_build_array json_build_object json_contains json_each json_each_text json_extract json_extract_path_text \
    json_extract_string json_group_array json_group_object json_keys json_length json_object json_object_agg \
    json_object_keys json_tree json_type json_typeof json_unquote json_valid jsonb_agg jsonb_array_elements \
    jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each jsonb_each_text \
    jsonb_extract_path_text jsonb_object_agg jsonb_object_keys jsonb_path_query jsonb_pretty jsonb_typeof julianday \
    lag last_value lead least left length ln localtime localtimestamp locate log lower lpad ltrim make_interval max \
    md5 median min minute mod mode month now nth_value ntile nullif obj_description octet_length percent_rank \
    percentile_cont percentile_disc pg_backend_pid pg_blocking_pids pg_column_size pg_current_wal_lsn \
    pg_database_size pg_get_constraintdef pg_get_expr pg_get_functiondef pg_get_indexdef pg_get_serial_sequence \
    pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_indexes_size pg_is_in_recovery pg_last_wal_receive_lsn \
    pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_postmaster_start_time pg_relation_size pg_size_pretty \
    pg_table_size pg_total_relation_size pg_typeof pg_wal_lsn_diff plainto_tsquery pow power pragma_index_list \
    pragma_table_info printf quote quote_ident quote_literal rand random rank regexp_match regexp_matches \
    regexp_replace regexp_split_to_array repeat replace reverse right round row row_number row_to_json rpad rtrim \
    session_user sign split_part sqlite_version sqrt starts_with stddev strftime string_agg string_to_array strpos \
    substr substring substring_index sum time timestampdiff timezone to_char to_date to_json to_jsonb to_number \
    to_regclass to_timestamp to_tsquery to_tsvector total translate trim trunc ts_rank typeof unix_timestamp \
    unixepoch unnest upper user variance version year";

pub fn read(program: &str, deeds: &mut Vec<Deed>) -> Option<()> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, || read_statements(program, deeds)).ok()?.join().ok()?
    })
}

fn read_statements(program: &str, deeds: &mut Vec<Deed>) -> Option<()> {
    // A semicolon stays in a command's place, so that the lines around it are not read as one statement.
    let lines: Vec<&str> =
        program.lines().map(|line| if is_harmless_client_command(line) { ";" } else { line }).collect();
    let writes =
        |line: &&str| line.split_whitespace().next().is_some_and(|first| listed(WRITING_COMMANDS, first));
    if lines.iter().any(writes) {
        deeds.push(Deed::Does(Reason::ChangeDatabase));
    }
    let sql = lines.join("\n").replace("\\G", ";");
    let (mut parsed, mut is_ambiguous) = (false, false);
    // Dialects disagree on what is a string or a comment, and we do not know which one is spoken.
    let dialects: [&dyn Dialect; 4] =
        [&PostgreSqlDialect {}, &MySqlDialect {}, &SQLiteDialect {}, &DuckDbDialect];
    for dialect in dialects {
        let Ok(tokens) = Tokenizer::new(dialect, &sql).tokenize() else { continue };
        if starts_a_write(&tokens) {
            deeds.push(Deed::Does(Reason::ChangeDatabase));
            return Some(());
        }
        require(is_small(&tokens) && !may_hide_statement(&sql, &tokens))?;
        is_ambiguous |= tokens.iter().any(may_start_unseparated_write);
        let may_hide_deed = has_disputed_marks(&sql) && may_do_more_than_read(&tokens);
        let Ok(statements) = Parser::new(dialect).with_tokens(tokens).parse_statements() else {
            // A server may parse it, and run what the other dialects took for a comment or a name.
            is_ambiguous |= may_hide_deed;
            continue;
        };
        require(statements.visit(&mut Reader { deeds }).is_continue())?;
        parsed = true;
    }
    require(!deeds.is_empty() || !is_ambiguous)?;
    // A client acts on a backslash or a leading dot, and MySQL runs what is inside `/*! */`.
    let for_the_client = sql.contains('\\') || lines.iter().any(|line| line.starts_with('.'));
    require(parsed && !for_the_client && !sql.contains("/*!") && !sql.contains("/*M!"))
}

/// A whole line that describes the database or shapes the output: `\dt`, `.schema`, `PRAGMA table_info(t);`.
fn is_harmless_client_command(line: &str) -> bool {
    let line = line.trim().trim_end_matches(';').to_ascii_lowercase();
    // Taking a line away must not change where a string or a comment ends.
    let quotes_pair_up = ['"', '\''].iter().all(|quote| line.matches(*quote).count().is_multiple_of(2));
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || " _.+*%()\"'".contains(c));
    let first_word = |text: &'_ str| text.split([' ', '+', '(']).next().unwrap_or_default().to_owned();
    let (text, is_known) = if let Some(command) = line.strip_prefix('\\') {
        (command, command.starts_with('d') || listed(PSQL_COMMANDS, &first_word(command)))
    } else if let Some(command) = line.strip_prefix('.') {
        (command, listed(SQLITE_COMMANDS, &first_word(command)))
    } else if let Some(pragma) = line.strip_prefix("pragma ") {
        (pragma, listed(PRAGMAS, pragma) || listed(PRAGMAS_WITH_ARGUMENT, &first_word(pragma)))
    } else {
        return false;
    };
    is_known && quotes_pair_up && is_plain(text)
}

/// Seen without the parser, which does not know every form of these statements.
fn starts_a_write(tokens: &[Token]) -> bool {
    tokens.split(|token| *token == Token::SemiColon).any(|statement| {
        let first = statement.iter().find(|token| !matches!(token, Token::Whitespace(_)));
        matches!(first, Some(Token::Word(word)) if listed(WRITING_VERBS, &word.value.to_ascii_lowercase()))
    })
}

/// SQL Server needs no semicolon between statements, so what parses as an alias here is a statement there.
fn may_start_unseparated_write(token: &Token) -> bool {
    matches!(token, Token::Word(word) if word.quote_style.is_none()
        && listed("delete drop exec execute shutdown checkpoint reconfigure", &word.value.to_ascii_lowercase()))
}

fn is_small(tokens: &[Token]) -> bool {
    let mut depth = 0_usize;
    let shallow = tokens.iter().all(|token| {
        match token {
            Token::LParen | Token::LBracket => depth += 1,
            Token::RParen | Token::RBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= MAX_PARENTHESES
    });
    let is_join = |token: &&Token| matches!(token, Token::Word(word) if word.value.to_ascii_lowercase().ends_with("join"));
    shallow
        && tokens.iter().filter(is_join).count() <= MAX_JOINS
        && tokens.iter().filter(|token| !matches!(token, Token::Whitespace(_))).count() <= MAX_TOKENS
}

/// Whether a semicolon lies in a string or comment that a server might not see as one.
fn may_hide_statement(sql: &str, tokens: &[Token]) -> bool {
    let separators = tokens.iter().filter(|token| **token == Token::SemiColon).count();
    separators != sql.matches(';').count() && has_disputed_marks(sql)
}

/// These begin a string, a name or a comment in some dialects only, or end in different places.
fn has_disputed_marks(sql: &str) -> bool {
    ["#", "$", "`", "[", "/*", "--"].iter().any(|mark| sql.contains(mark))
}

/// Seen without the parser: a word that writes, or the call of an unknown function.
fn may_do_more_than_read(tokens: &[Token]) -> bool {
    let mut tokens = tokens.iter().filter(|token| !matches!(token, Token::Whitespace(_))).peekable();
    while let Some(token) = tokens.next() {
        let Token::Word(word) = token else { continue };
        let word = word.value.to_ascii_lowercase();
        let is_call = tokens.peek() == Some(&&Token::LParen) && !listed(SYNTAX, &word);
        if listed("into update", &word) || is_call && !listed(FUNCTIONS, &word) {
            return true;
        }
    }
    false
}

/// Breaks at the first thing that it does not understand.
struct Reader<'a> {
    deeds: &'a mut Vec<Deed>,
}

fn go_on_if(understood: bool) -> ControlFlow<()> {
    if understood { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

fn catalog_name(name: &ObjectName) -> String {
    name.to_string()
        .to_ascii_lowercase()
        .replace(['"', '`', '\''], "")
        .trim_start_matches("pg_catalog.")
        .to_owned()
}

impl Visitor for Reader<'_> {
    type Break = ();

    fn pre_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Insert(_) | Statement::Update(_) | Statement::Delete(_) | Statement::Merge(_) => {
                self.deeds.push(Deed::Does(Reason::ChangeDatabase));
                go_on_if(true)
            }
            Statement::Pragma { name, value, is_eq: false } => {
                let name = catalog_name(name);
                go_on_if(listed(PRAGMAS_WITH_ARGUMENT, &name) || (value.is_none() && listed(PRAGMAS, &name)))
            }
            // The statement inside an `EXPLAIN` is visited next.
            Statement::Query(_) | Statement::Explain { .. } | Statement::ExplainTable { .. } => {
                go_on_if(true)
            }
            Statement::Use(_) | Statement::Commit { .. } | Statement::Rollback { .. } => go_on_if(true),
            Statement::StartTransaction { statements, .. } => go_on_if(statements.is_empty()),
            other => go_on_if(other.to_string().starts_with("SHOW ")),
        }
    }

    fn pre_visit_select(&mut self, select: &Select) -> ControlFlow<()> {
        if select.into.is_some() {
            self.deeds.push(Deed::Does(Reason::ChangeDatabase));
        }
        go_on_if(true)
    }

    fn pre_visit_table_factor(&mut self, table: &TableFactor) -> ControlFlow<()> {
        match table {
            TableFactor::Table { name, args: Some(_), .. } | TableFactor::Function { name, .. } => {
                go_on_if(listed(FUNCTIONS, &catalog_name(name)))
            }
            TableFactor::Table { name, .. } => {
                if listed(SECRET_TABLES, &catalog_name(name)) {
                    self.deeds.push(Deed::Does(Reason::ReadSecret));
                }
                // DuckDB takes a file or an address where a table would stand.
                let mut parts = name.0.iter().filter_map(|part| part.as_ident());
                let file = parts.find(|part| part.value.contains(['.', '/']));
                self.deeds.extend(file.map(|part| Deed::Reads(part.value.clone())));
                go_on_if(file.is_none_or(|part| !part.value.contains([':', '*', '~'])))
            }
            TableFactor::Derived { .. } | TableFactor::NestedJoin { .. } | TableFactor::UNNEST { .. } => {
                go_on_if(true)
            }
            _ => go_on_if(false),
        }
    }

    fn pre_visit_expr(&mut self, expression: &Expr) -> ControlFlow<()> {
        match expression {
            Expr::Function(function) => go_on_if(listed(FUNCTIONS, &catalog_name(&function.name))),
            // Oracle and Snowflake advance a sequence with what looks like a column.
            Expr::CompoundIdentifier(parts) => {
                go_on_if(!parts.iter().any(|part| part.value.eq_ignore_ascii_case("nextval")))
            }
            _ => go_on_if(true),
        }
    }
}
