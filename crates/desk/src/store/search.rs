//! Finds the quarters of an hour that can hold a call which History's filters match.
//!
//! The record's own query has the last word, so a quarter too many only costs time. Text is indexed on SQLite
//! alone, by its trigram index: PostgreSQL reads the quarters that the other filters leave.

use sayso_protocol::clock::Millis;
use sqlx::{AnyConnection, query, query_scalar};

use super::quarters::QUARTER;
use super::{Store, word};
use crate::Error;
use crate::views::RecordPage;

/// Holds no text, only where each run of three characters is. A row's id starts with its quarter.
pub(super) const TEXT_INDEX: &str = "CREATE VIRTUAL TABLE IF NOT EXISTS record_text
        USING fts5(text, sort, content = '', contentless_delete = 1, tokenize = 'trigram');
    CREATE VIRTUAL TABLE IF NOT EXISTS record_trigrams USING fts5vocab(record_text, 'row');";
const IDS_A_QUARTER: i64 = 1 << 32;
/// Calls in one write, for which a decision may have to wait.
const INDEXED_AT_ONCE: i64 = 200;
const FOUND_AT_ONCE: i64 = 64;
/// A search of one or two characters that starts more trigrams than this is common enough to need no index.
const MAX_TRIGRAMS: i64 = 64;

/// Newest first. They are all that there are down to `floor`.
pub(super) struct Candidates {
    pub quarters: Vec<i64>,
    pub floor: i64,
}

/// How the quarters are narrowed down.
pub(super) enum Guide {
    Sorts,
    /// An FTS5 query.
    Text(String),
}

impl Store {
    pub(super) async fn index_text(&self, quarter: i64) -> Result<(), Error> {
        if !self.is_sqlite() {
            return Ok(());
        }
        let (mut id, mut from, end) = (quarter * IDS_A_QUARTER, quarter * QUARTER, (quarter + 1) * QUARTER);
        let clear = query("DELETE FROM record_text WHERE rowid >= $1 AND rowid < $2");
        clear.bind(id).bind(id + IDS_A_QUARTER).execute(&self.pool).await?;
        while from < end {
            let edge = query_scalar(
                "SELECT judged_at FROM record WHERE judged_at > $1 AND judged_at < $2 ORDER BY judged_at LIMIT 1 OFFSET $3",
            );
            let edge = edge.bind(from).bind(end).bind(INDEXED_AT_ONCE).fetch_optional(&self.pool).await?;
            let until: Millis = edge.unwrap_or(end);
            // The last two spaces make every character the start of a trigram.
            let insert = query(
                "INSERT INTO record_text (rowid, text, sort)
                 SELECT $1 + ROW_NUMBER() OVER (), text, sort
                 FROM (SELECT DISTINCT subject || ' ' || tool || ' ' || cwd || '  ' AS text,
                              SUBSTR(outcome, 2, 1) || SUBSTR(risk, 3, 1) ||
                                CASE WHEN state IS NULL THEN '-' WHEN state = 'approved' THEN 'y' ELSE SUBSTR(state, 1, 1) END AS sort
                       FROM record LEFT JOIN requests ON requests.id = record.id
                       WHERE judged_at >= $2 AND judged_at < $3)",
            );
            let added = insert.bind(id).bind(from).bind(until).execute(&self.pool).await?.rows_affected();
            (id, from) = (id.saturating_add_unsigned(added), until);
        }
        Ok(())
    }

    /// `None` if nothing narrows the record down.
    pub(super) async fn guide(&self, page: &RecordPage) -> Result<Option<Guide>, Error> {
        let is_sorted = page.outcome.is_some() || page.risk.is_some() || page.state.is_some();
        // One session has few quarters.
        let search = page.search.as_deref().filter(|_| page.session.is_none() && self.is_sqlite());
        let Some(text) = self.phrases(search.unwrap_or_default()).await? else {
            return Ok((is_sorted || page.session.is_some()).then_some(Guide::Sorts));
        };
        let sorts = if is_sorted { format!(" AND sort: ({})", sorts(page)?) } else { String::new() };
        Ok(Some(Guide::Text(format!("text: ({text}){sorts}"))))
    }

    async fn phrases(&self, search: &str) -> Result<Option<String>, Error> {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        // Beyond ASCII, the index folds the case of letters in its own way.
        let has_case = |letter: char| !letter.is_ascii() && letter.to_uppercase().ne(letter.to_lowercase());
        if search.chars().count() >= 3 {
            return Ok(Some(quoted(search)));
        } else if search.is_empty() || search.contains(has_case) {
            return Ok(None);
        }
        let select =
            query_scalar("SELECT term FROM record_trigrams WHERE term >= $1 AND term <= $2 LIMIT $3");
        let start = search.to_ascii_lowercase();
        let select = select.bind(start.clone()).bind(format!("{start}{0}{0}", char::MAX)).bind(MAX_TRIGRAMS);
        let trigrams: Vec<String> = select.fetch_all(&self.pool).await?;
        let phrases = trigrams.iter().chain([&start]).map(|trigram| quoted(trigram));
        Ok(((trigrams.len() as i64) < MAX_TRIGRAMS).then(|| Vec::from_iter(phrases).join(" OR ")))
    }

    pub(super) async fn candidates(
        &self,
        space: &str,
        page: &RecordPage,
        guide: &Guide,
        before: i64,
    ) -> Result<Candidates, Error> {
        // First, so that a quarter which is closed meanwhile is in one list or the other.
        let stale = self.stale_quarters(before, FOUND_AT_ONCE).await?;
        let stale = Vec::from_iter(stale.iter().map(|stale| stale.quarter));
        let select = match guide {
            Guide::Sorts => query_scalar(
                "SELECT DISTINCT quarter FROM quarter_sorts
                 WHERE quarter < $1 AND space = $3 AND ($4 IS NULL OR session = $4) AND ($5 IS NULL OR outcome = $5)
                   AND ($6 IS NULL OR risk = $6) AND ($7 IS NULL OR state = $7)
                 ORDER BY quarter DESC LIMIT $2",
            )
            .bind(before)
            .bind(FOUND_AT_ONCE)
            .bind(space)
            .bind(page.session.as_deref().map(session_key))
            .bind(page.outcome.map(|outcome| outcome.name()))
            .bind(page.risk.map(|risk| risk.name()))
            .bind(page.state.map(word).transpose()?),
            Guide::Text(text) => query_scalar(
                "SELECT rowid / $4 FROM record_text WHERE rowid < $1 AND record_text MATCH $3 ORDER BY rowid DESC LIMIT $2",
            )
            .bind(before.saturating_mul(IDS_A_QUARTER))
            .bind(FOUND_AT_ONCE)
            .bind(text)
            .bind(IDS_A_QUARTER),
        };
        let found: Vec<i64> = select.fetch_all(&self.pool).await?;
        let cut_at = |list: &[i64]| list.get(FOUND_AT_ONCE as usize - 1).copied().unwrap_or(0);
        let floor = cut_at(&stale).max(cut_at(&found));
        let mut quarters = Vec::from_iter(stale.into_iter().chain(found).filter(|quarter| *quarter >= floor));
        quarters.sort_unstable_by(|one, other| other.cmp(one));
        quarters.dedup();
        Ok(Candidates { quarters, floor })
    }
}

pub(super) async fn store_sorts(connection: &mut AnyConnection, quarter: i64) -> Result<(), Error> {
    query("DELETE FROM quarter_sorts WHERE quarter = $1").bind(quarter).execute(&mut *connection).await?;
    let insert = query(
        "INSERT INTO quarter_sorts (quarter, space, session, outcome, risk, state)
         SELECT DISTINCT $1, record.space, SUBSTR(session, 1, 100), outcome, risk, COALESCE(state, '')
         FROM record LEFT JOIN requests ON requests.id = record.id WHERE judged_at >= $2 AND judged_at < $3",
    );
    insert.bind(quarter).bind(quarter * QUARTER).bind((quarter + 1) * QUARTER).execute(connection).await?;
    Ok(())
}

fn session_key(session: &str) -> String {
    session.chars().take(100).collect()
}

/// The index knows a call's outcome, risk and state as one trigram, of a letter that tells each from the others.
fn sorts(page: &RecordPage) -> Result<String, Error> {
    let state = page.state.map(word).transpose()?;
    let outcomes = page.outcome.map_or("lse", |outcome| &outcome.name()[1..2]);
    let risks = page.risk.map_or("auni", |risk| &risk.name()[2..3]);
    let states =
        state.as_deref().map_or("-pydewa", |state| if state == "approved" { "y" } else { &state[..1] });
    let mut sorts = Vec::new();
    for outcome in outcomes.chars() {
        for risk in risks.chars() {
            sorts.extend(states.chars().map(|state| format!("\"{outcome}{risk}{state}\"")));
        }
    }
    Ok(sorts.join(" OR "))
}
