//! Splits TOML into its headers and its `key = value` pairs, so that one can change and the rest keep their bytes.

use std::ops::Range;

use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

#[derive(Debug, Default)]
pub struct Statement {
    /// Without a comment at the end of its last line.
    pub span: Range<usize>,
    /// Its keys from the top of `text`, in lower case and with `_` for `-`.
    pub path: Vec<String>,
    /// How many of those keys are a header's.
    pub table_depth: usize,
}

/// `text` must be TOML that parses.
pub fn statements(text: &str) -> Vec<Statement> {
    let (mut found, mut table) = (Vec::new(), Vec::new());
    let (mut open, mut depth, mut in_value) = (None::<Statement>, 0_usize, false);
    for token in toml_parser::Source::new(text).lex() {
        let (kind, span) = (token.kind(), token.span().start()..token.span().end());
        match kind {
            TokenKind::Newline | TokenKind::Eof if depth == 0 => {
                let Some(mut statement) = open.take() else { continue };
                if std::mem::take(&mut in_value) {
                    statement.path.splice(0..0, table.iter().cloned());
                } else {
                    table.clone_from(&statement.path);
                }
                found.push(Statement { table_depth: table.len(), ..statement });
                continue;
            }
            TokenKind::Newline | TokenKind::Whitespace | TokenKind::Comment => continue,
            _ => {}
        }
        let statement = open.get_or_insert_with(|| Statement { span: span.clone(), ..Statement::default() });
        statement.span.end = span.end;
        match kind {
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => depth += 1,
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => depth = depth.saturating_sub(1),
            TokenKind::Equals => in_value = true,
            TokenKind::Dot => {}
            _ if in_value => {}
            _ => statement.path.extend(unquoted(&text[span]).as_deref().map(folded)),
        }
    }
    found
}

fn folded(key: &str) -> String {
    key.to_ascii_lowercase().replace('-', "_")
}

fn unquoted(key: &str) -> Option<String> {
    let pair = format!("{key} = 0");
    let table = DeTable::parse(&pair).ok()?;
    table.get_ref().keys().next().map(|key| key.get_ref().to_string())
}

/// The comments inside a value that spans lines, each as a line of its own.
pub fn comments(value: &str) -> String {
    let tokens = toml_parser::Source::new(value).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| [&value[token.span().start()..token.span().end()], "\n"].concat()).collect()
}
