//! Reads the record a page at a time, newest first.

use sayso_protocol::clock::Millis;
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_as};

use super::quarters::QUARTER;
use super::record::entry;
use super::{Store, word};
use crate::Error;
use crate::export::Exported;
use crate::views::{RecordEntry, RecordPage};

/// SQLite fails on a much longer pattern.
const MAX_SEARCH_BYTES: usize = 1000;

/// The calls from a time up to a time and a sequence number.
type Span = (Millis, (Millis, i64));

impl Store {
    /// Starts after the call that `page` names.
    pub async fn recorded(
        &self,
        space: &str,
        limit: u32,
        page: &RecordPage,
    ) -> Result<Vec<RecordEntry>, Error> {
        self.page(space, limit, page).await?.iter().map(entry).collect()
    }

    pub async fn exported(&self, space: &str, limit: u32, page: &RecordPage) -> Result<Vec<Exported>, Error> {
        let mut calls = Vec::new();
        for row in self.page(space, limit, page).await? {
            let mut call = Exported::of(entry(&row)?, row.try_get("project")?, row.try_get("task")?);
            (call.device_id, call.channel) = (row.try_get("device_id")?, row.try_get("channel")?);
            if call.member.is_some() {
                let select = query_as(
                    "SELECT votes.member, devices.name FROM votes JOIN devices ON devices.id = device_id
                     WHERE request_id = $1 ORDER BY voted_at",
                );
                let votes: Vec<(String, String)> =
                    select.bind(row.try_get::<String, _>("id")?).fetch_all(&self.pool).await?;
                let named =
                    Vec::from_iter(votes.iter().map(|(member, device)| format!("{member} ({device})")));
                call.approvers = (!named.is_empty()).then(|| named.join("; "));
            }
            if let Some(grant) = &call.grant {
                // A grant has the id of the request whose approval made it.
                let select = query_as(
                    "SELECT devices.id, devices.name, devices.kind, devices.member
                     FROM requests JOIN devices ON devices.id = requests.device_id WHERE requests.id = $1",
                );
                let device: Option<(String, String, String, Option<String>)> =
                    select.bind(grant).fetch_optional(&self.pool).await?;
                if let Some((id, name, kind, member)) = device.filter(|_| call.device.is_none()) {
                    call.member = member;
                    (call.device_id, call.device, call.channel) = (Some(id), Some(name), Some(kind));
                }
            }
            calls.push(call);
        }
        Ok(calls)
    }

    async fn page(&self, space: &str, limit: u32, page: &RecordPage) -> Result<Vec<AnyRow>, Error> {
        if [&page.search, &page.session, &page.before].into_iter().flatten().any(|text| text.contains('\0')) {
            return Err(Error::Invalid("A filter holds a NUL character.".into()));
        }
        if page.search.as_ref().is_some_and(|text| text.len() > MAX_SEARCH_BYTES) {
            return Err(Error::Invalid(format!("A search is {MAX_SEARCH_BYTES} bytes at most.")));
        }
        let end: (Millis, i64) = match &page.before {
            None => (i64::MAX, 0),
            Some(id) => {
                let select = query_as("SELECT judged_at, seq FROM record WHERE id = $1 AND space = $2");
                select
                    .bind(id)
                    .bind(space)
                    .fetch_optional(&self.pool)
                    .await?
                    .ok_or(Error::NotFound("call"))?
            }
        };
        let Some(guide) = self.guide(page).await? else {
            return self.matching(space, limit.into(), page, (0, end)).await;
        };
        let (mut rows, mut before) = (Vec::new(), end.0 / QUARTER + 1);
        while before > 0 {
            let candidates = self.candidates(space, page, &guide, before).await?;
            // Quarters in a row are read as one.
            for run in candidates.quarters.chunk_by(|later, earlier| later - earlier == 1) {
                let (Some(last), Some(first)) = (run.first(), run.last()) else { continue };
                let span = (first * QUARTER, end.min(((last + 1) * QUARTER, i64::MIN)));
                rows.extend(self.matching(space, i64::from(limit) - rows.len() as i64, page, span).await?);
                if rows.len() >= limit as usize {
                    return Ok(rows);
                }
            }
            before = candidates.floor;
        }
        Ok(rows)
    }

    async fn matching(
        &self,
        space: &str,
        limit: i64,
        page: &RecordPage,
        (from, (until, seq)): Span,
    ) -> Result<Vec<AnyRow>, Error> {
        let select = query(
            "SELECT record.*, requests.state, requests.settled_at, requests.message, requests.edited, requests.scope,
                    requests.device_id, devices.name AS device, devices.kind AS channel, devices.member,
                    gates.name AS gate
             FROM record
             LEFT JOIN requests ON requests.id = record.id AND requests.gate_id = record.gate_id
             LEFT JOIN devices ON devices.id = requests.device_id
             LEFT JOIN gates ON gates.id = record.gate_id
             WHERE (record.judged_at, record.seq) <= ($1, $2) AND record.judged_at >= $9 AND record.space = $10
               AND (record.judged_at, record.seq, record.id) < ($1, $2, $11)
               AND ($4 IS NULL
                    OR LOWER(record.subject || ' ' || record.tool || ' ' || record.cwd) LIKE LOWER($4) ESCAPE '!')
               AND ($5 IS NULL OR record.outcome = $5)
               AND ($6 IS NULL OR record.risk = $6)
               AND ($7 IS NULL OR requests.state = $7)
               AND ($8 IS NULL OR record.session = $8)
             ORDER BY record.judged_at DESC, record.seq DESC, record.id DESC
             LIMIT $3",
        );
        let containing =
            |text: &String| format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        let select = (select.bind(until).bind(seq).bind(limit))
            .bind(page.search.as_ref().map(containing))
            .bind(page.outcome.map(|outcome| outcome.name()))
            .bind(page.risk.map(|risk| risk.name()))
            .bind(page.state.map(word).transpose()?)
            .bind(page.session.as_deref());
        // Two gates can give one time and one number.
        let id = page.before.as_deref().unwrap_or_default();
        Ok(select.bind(from).bind(space).bind(id).fetch_all(&self.pool).await?)
    }
}
